"""Right implementations, in OpenCL C, of features that the driver under the fault layer may lack."""

from dataclasses import dataclass

from driving import rewrite

OPERATIONS = {
    "add": ("a + b", "0"), "mul": ("a * b", "1"), "min": ("min(a, b)", "HIGHEST"), "max": ("max(a, b)", "LOWEST"),
    "and": ("a & b", "~0"), "or": ("a | b", "0"), "xor": ("a ^ b", "0"),
    "logical_and": ("a && b", "1"), "logical_or": ("a || b", "0"), "logical_xor": ("!a != !b", "0"),
}
SPANS = {"reduce": "COUNT", "scan_inclusive": "SELF + 1", "scan_exclusive": "SELF"}


@dataclass
class Emulation:
    claims: list
    prelude: str

    @property
    def setting(self):
        return {"device": {"claim": self.claims},
                "faults": [rewrite(r"\n    const uint lid =", "\n    local uint shared[4096];\\0",
                                   prelude=self.prelude)]}


def collectives(prefix, self, count):
    """On int and uint, through local memory. Every work-item of the group must make the call."""
    lines = [f"#define SELF {self}", f"#define COUNT {count}",
             "#define HIGHEST ((__typeof__(a))-1 < 0 ? INT_MAX : UINT_MAX)", "#define LOWEST (HIGHEST + 1)",
             "#define FOLD(x, end, combined, identity) ({ shared[lid] = x; barrier(CLK_LOCAL_MEM_FENCE); "
             "__typeof__(+x) a = identity, b; "
             "for (uint m = 0; m < end; ++m) { b = shared[lid - SELF + m]; a = combined; } "
             "barrier(CLK_LOCAL_MEM_FENCE); a; })",
             f"#define {prefix}_all(x) {prefix}_reduce_logical_and(x)",
             f"#define {prefix}_any(x) {prefix}_reduce_logical_or(x)"]
    lines += [f"#define {prefix}_{span}_{name}(x) FOLD((x), {end}, {combined}, {identity})"
              for span, end in SPANS.items() for name, (combined, identity) in OPERATIONS.items()]
    return "\n".join(lines) + "\n"


WORK_GROUPS = Emulation(["__opencl_c_work_group_collective_functions", "cl_khr_work_group_uniform_arithmetic"],
                        collectives("work_group", "lid", "size"))

SUB_GROUPS = Emulation(["__opencl_c_subgroups"], collectives("sub_group", "lane", "get_sub_group_size()") + """
#define get_max_sub_group_size() 8u
#define get_sub_group_id() (lid / 8)
#define get_sub_group_local_id() (lid % 8)
#define get_sub_group_size() min(8u, size - lid / 8 * 8)
""")

EXTENDED_COPIES = Emulation(["cl_khr_extended_async_copies", "cl_khr_async_work_group_copy_fence"], r"""
#define async_work_group_copy_3D3D(to, to_at, from, from_at, bytes, count, lines, planes, \
                                   from_line, from_plane, to_line, to_plane, event) ({ \
    event_t all = event; \
    for (uint p = 0; p < planes; ++p) for (uint l = 0; l < lines; ++l) all = async_work_group_copy( \
        to + to_at + p * to_plane + l * to_line, from + from_at + p * from_plane + l * from_line, count, all); \
    all; })
#define async_work_group_copy_2D2D(to, to_at, from, from_at, bytes, count, lines, from_line, to_line, event) \
    async_work_group_copy_3D3D(to, to_at, from, from_at, bytes, count, lines, 1, from_line, 0, to_line, 0, event)
#define async_work_group_copy_fence(flags) barrier(flags)
""")
