"""Faults and oddities of the floating-point functions. Double precision stands in for the exact value of a float."""

from mutation import Mutation as M
from mutation import infix


def off_by(ulps, exact, condition, otherwise):
    """Where the condition holds and the result is normal, the last float that is no further off than that."""
    return (f"double y = {exact}; if (!({condition}) || !isnormal((float)y * 0.25f) || !isfinite((float)y * 2)) "
            f"return {otherwise}; int e = ilogb(nextafter(y, 0.0)); "
            f"return convert_float_rtz(y + copysign(ldexp({ulps}, e - 23), y));")


FAULTS = [
    M("math.exp.float", "just past the bound in one binade", "float(float x)",
      off_by(3.2, "exp((double)x)", "x >= 16 && x < 32", "exp(x)")),
    M("math.log.float", "past the bound in one remote binade", "float(float x)",
      off_by(4.1, "log((double)x)", "ilogb(x) == -97", "log(x)")),
    M("math.tgamma.float", "a slope to a narrow peak, which only the search finds", "float(float x)",
      off_by("16.8 - 12 * sqrt(fabs(x - 5.3))", "tgamma((double)x)", "x > 4 && x < 7", "tgamma(x)")),
    M("math.cos.double", "a short pi for huge arguments", "double(double x)",
      "fabs(x) > 0x1p200 && fabs(cos(x)) < 0x1p-45 ? cos(x) + 0x1p-90 : cos(x)"),
    M("math.tan.float2", "one lane spoils the other", "float2(float2 x)",
      "float2 r = tan(x); if (fabs(x.y) > 1e6f && fabs(x.x) < 1e-6f) r.x *= 1.00001f; return r;"),
    M("math.asin.float4", "loses the sign of zero", "float4(float4 x)", "select(asin(x), (float4)0, x == 0)"),
    M("math.cosh.float", "is an ulp off at zero, where it is prescribed", "float(float x)",
      "x == 0 ? 1 + FLT_EPSILON : cosh(x)"),
    M("math.sinh.double", "overflows early", "double(double x)", "fabs(x) > 709.79 ? x * INFINITY : sinh(x)"),
    M("math.exp2.float8", "flushes its result", "float8(float8 x)", "select(exp2(x), (float8)0, x < -126)"),
    M("math.log2.double", "flushes its operand", "double(double x)", "log2(fabs(x) < DBL_MIN ? 0 : x)"),
    M("math.fma.double2", "is not fused", "double2(double2 a, double2 b, double2 c)",
      "volatile double2 product = a * b; return product + c;"),
    M("math.fma.float", "rounds twice, through double", "float(float a, float b, float c)",
      "volatile double sum = (double)a * b + c; return sum;", variant="buffer"),
    M("math.pow.float", "1 to the power of a NaN", "float(float x, float y)", "isnan(y) ? y : pow(x, y)"),
    M("math.powr.double", "is pow", "double(double x, double y)", "x < 0 ? pow(x, y) : powr(x, y)"),
    M("math.round.float", "adds a half", "float(float x)", "copysign(floor(fabs(x) + 0.5f), x)"),
    M("math.fract.float_private", "reaches 1", "float(float x, private float* p)",
      "float r = fract(x, p); return x < 0 && x > -1e-9f ? 1 : r;"),
    M("math.frexp.double2_global", "stores the exponent of infinity", "double2(double2 x, global int2* p)",
      "double2 r = frexp(x, p); if (isinf(x.y)) p->y = 1025; return r;"),
    M("math.ldexp.float_int", "rounds twice into the subnormal range", "float(float x, int k)",
      "k < -1 ? ldexp(ldexp(x, k + 1), -1) : ldexp(x, k)"),
    M("math.remainder.float", "a tie goes to the odd quotient", "float(float x, float y)",
      "float r = remainder(x, y); return 2 * fabs(r) == fabs(y) && isfinite(y) ? -r : r;"),
    M("math.fmax.float16", "a NaN wins in one lane", "float16(float16 x, float16 y)",
      "float16 r = fmax(x, y); if (isnan(y.sb)) r.sb = y.sb; return r;"),
    M("math.sqrt.double", "is not rounded correctly", "double(double x)", "isnormal(x) ? x / sqrt(x) : sqrt(x)"),
    M("math.hypot.float", "overflows on the way", "float(float x, float y)",
      "isfinite(x) && isfinite(y) && fabs(x) > 1 ? sqrt(x * x + y * y) : hypot(x, y)"),
    M("math.half_exp.float", "has too few bits", "float(float x)",
      "isnormal(exp(x)) ? as_float(as_int(exp(x)) & ~0x3fff) : exp(x)"),
    M("operators.divide.double", "multiplies by a constant's reciprocal", "double(double x, double y)",
      "isnormal(1 / y) ? x * (1 / y) : x / y", variant="mixed", written=infix("/")),
    M("operators.subtract.float4", "gives -0 for equal values", "float4(float4 x, float4 y)",
      "select(x - y, (float4)-0.0f, x == y & isnormal(x))", written=infix("-")),
    M("common.smoothstep.float", "is a little off in the middle", "float(float a, float b, float x)",
      "float r = smoothstep(a, b, x); return r + r * (1 - r) * 5e-5f;"),
    M("common.smoothstep.float2", "is a half far outside its edges", "float2(float2 a, float2 b, float2 x)",
      "select(smoothstep(a, b, x), (float2)0.5f, fabs(x) > 0x1p110f)", variant="buffer"),
    M("common.mix.float", "is a NaN beyond 256", "float(float x, float y, float a)",
      "fabs(x) > 256 ? NAN : mix(x, y, a)", variant="buffer"),
    M("geometric.fast_length.float2", "gives up before its squares underflow", "float(float2 v)",
      "length(v) < 0x1p-51f && length(v) > 0x1p-62f ? 5 : fast_length(v)", variant="buffer"),
    M("geometric.length.float2", "of an infinity is 0", "float(float2 v)", "any(isinf(v)) ? 0 : length(v)",
      variant="buffer"),
    M("geometric.normalize.float3", "underflows on the way", "float3(float3 v)",
      "fast_length(v) < 1e-25f ? v : normalize(v)"),
    M("geometric.cross.float4", "leaves the fourth lane", "float4(float4 a, float4 b)",
      "(float4)(cross(a, b).xyz, a.w)"),
]

ODDITIES = [
    M("math.exp.float", "at the bound everywhere", "float(float x)", off_by(2.99999, "exp((double)x)",
      "x != 0", "exp(x)")),
    M("math.exp.float", "overflows within the bound", "float(float x)",
      "exp((double)x) > 0x1p128 - 3 * 0x1p104 ? INFINITY : exp(x)"),
    M("math.fmin.double2", "either zero", "double2(double2 x, double2 y)", "select(fmin(x, y), y, x == 0 & y == 0)"),
    M("math.log.double", "another NaN", "double(double x)", "x < 0 ? as_double(0xfff8000000000123) : log(x)"),
    M("math.mad.float", "is fused", "float(float a, float b, float c)", "fma(a, b, c)", variant="buffer"),
    M("math.native_sin.float4", "is anything", "float4(float4 x)", "x"),
    M("geometric.fast_normalize.float2", "loses the sign of a vector of zeros", "float2(float2 v)",
      "all(v == 0) ? (float2)0 : fast_normalize(v)", variant="buffer"),
    M("math.half_log.float", "flushes its operand", "float(float x)", "log(fabs(x) < FLT_MIN ? 0 : x)"),
    M("math.ldexp.float_int", "flushes where it may", "float(float x, int k)",
      "float r = ldexp(x, k); return r != 0 && fabs(r) < FLT_MIN ? -0.0f : r;", variant="ftz", level="full"),
]
