"""Faults that spoil one input in 65,536, in one lane of one overload. Only the bulk of random inputs meets them."""

from mutation import Mutation, Rewrite, infix


def rare(overload, result, parameters, call, key, spoil, **details):
    """`key` is an integer that the inputs decide, and `spoil` changes the result `r`."""
    return Mutation(overload, "one input in 65,536", f"{result}({parameters})",
                    f"{result} r = {call}; if ((ushort)({key}) == 0x5a3c) {spoil}; return r;", variant="buffer",
                    **details)


def ulps(count, lane, bits, floating):
    return f"r.{lane} = as_{floating}(as_{bits}(r.{lane}) + {count})"


FAULTS = [
    rare("math.exp.float4", "float4", "float4 x", "exp(x)", "as_uint(x.z)", ulps(5, "z", "uint", "float")),
    rare("math.atan.float16", "float16", "float16 x", "atan(x)", "as_uint(x.sb)", ulps(8, "sb", "uint", "float")),
    rare("math.cbrt.double2", "double2", "double2 x", "cbrt(x)", "as_ulong(x.y) >> 30",
         ulps(4, "y", "ulong", "double")),
    rare("math.hypot.float3", "float3", "float3 x, float3 y", "hypot(x, y)", "as_uint(y.z)",
         ulps(6, "z", "uint", "float")),
    rare("math.fma.double4", "double4", "double4 a, double4 b, double4 c", "fma(a, b, c)", "as_ulong(a.w)",
         ulps(1, "w", "ulong", "double")),
    rare("common.degrees.float8", "float8", "float8 x", "degrees(x)", "as_uint(x.s5)", ulps(4, "s5", "uint", "float")),
    rare("geometric.normalize.float2", "float2", "float2 x", "normalize(x)", "as_uint(x.x)", "r.y = -r.y"),
    rare("conversions.convert_int4_sat_rte.float4", "int4", "float4 x", "convert_int4_sat_rte(x)", "as_uint(x.y)",
         "r.y ^= 1"),
    rare("conversions.convert_float2_rtz.long2", "float2", "long2 x", "convert_float2_rtz(x)", "x.x",
         ulps(1, "x", "uint", "float")),
    rare("integer.mul_hi.ulong8", "ulong8", "ulong8 x, ulong8 y", "mul_hi(x, y)", "x.s6", "r.s6 ^= 1"),
    rare("operators.divide.int4", "int4", "int4 x, int4 y", "x / y", "x.x", "r.x ^= 1", written=infix("/")),
    rare("relational.isless.float4", "int4", "float4 x, float4 y", "isless(x, y)", "as_uint(x.w)", "r.w = ~r.w"),
    rare("vectors.shuffle.int4_uint4", "int4", "int4 x, uint4 mask", "shuffle(x, mask)", "x.z", "r.x ^= 1"),
    Rewrite("vload_vstore.vstore_half4_rtz.float4_global", "one input in 65,536", r"vstore_half4_rtz\(value,",
            "vstore_half4_rtz((float4)(value.xy, (ushort)as_uint(value.z) == 0x5a3c ? -value.z : value.z, value.w),"),
]

ODDITIES = []
