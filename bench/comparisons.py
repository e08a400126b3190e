"""Which cases of clcheck stand against which tests of the CTS."""

from dataclasses import dataclass
from itertools import product


@dataclass
class Comparison:
    name: str
    selectors: list[str]
    # Each is a binary's name and its arguments.
    cts: list[list[str]]


THREADS = ["--num-worker-threads", "{jobs}"]
INTEGER_TYPES = "char uchar short ushort int uint long ulong".split()
INTEGER_FUNCTIONS = ("abs abs_diff add_sat sub_sat hadd rhadd min max clamp clz ctz mul_hi mad_hi mad_sat mul24 mad24 "
                     "rotate upsample").split()
OPERATORS = ("add subtract multiply divide remainder bitwise_and bitwise_or bitwise_xor bitwise_not shift_left "
             "shift_right conditional logical_and logical_or logical_not less greater less_equal greater_equal equal "
             "not_equal").split()
COMPARISONS = "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater".split()


def buffer_cases(suite: str, functions: list[str]) -> list[str]:
    return [f"{suite}.{function}.*.buffer" for function in functions]


def sampled_conversions() -> Comparison:
    """Every 14th of the 900 conversions without half, which reaches each type, each mode and `_sat`."""
    types = [*INTEGER_TYPES, "float", "double"]
    modes = ["", "_rte", "_rtp", "_rtn", "_rtz"]
    every = [(to, saturated + mode, source)
             for to, source, saturated, mode in product(types, types, ["", "_sat"], modes)
             if to in INTEGER_TYPES or not saturated]
    sample = every[::14]
    return Comparison("conversions",
                      [f"conversions.convert_{to}{width}{suffix}.{source}{width}.buffer"
                       for to, suffix, source in sample for width in ("", 2, 3, 4, 8, 16)],
                      [["test_conversions", "-w", *(f"{to}{suffix}_{source}" for to, suffix, source in sample)]])


def image_tests() -> list[list[str]]:
    """The image rows of the CTS's quick plan for a CPU without mipmaps. Those that run kernels come first."""
    sizes: list[list[str]] = [[], ["use_pitches"], ["max_images"]]
    tests = [["test_image_streams", *size, f"CL_FILTER_{kind}"] for size in sizes for kind in ("NEAREST", "LINEAR")]
    tests += [[f"test_{name}", *size] for name in ("samplerless_reads", "cl_read_write_images", "cl_fill_images")
              for size in sizes]
    return tests + [["test_cl_copy_images"], ["test_cl_copy_images", "max_images"], ["test_kernel_image_methods"],
                    ["test_cl_get_info"]]


TABLES: dict[str, list[Comparison]] = {
    "core": [
        Comparison("integer", buffer_cases("integer", ["abs_diff", "popcount"]),
                   [["test_integer_ops", *THREADS, "popcount", "integer_abs_diff"]]),
        Comparison("vload_vstore", ["vload_vstore.*.*.buffer"],
                   [["test_basic", "vload_global", "vload_local", "vload_constant", "vload_private",
                     "vstore_global", "vstore_local", "vstore_private"],
                    ["test_half", "-w"]]),
    ],
    "exact": [
        Comparison("integer", buffer_cases("integer", [*INTEGER_FUNCTIONS, "popcount"]),
                   [["test_integer_ops", *THREADS, "popcount", *(f"integer_{name}" for name in INTEGER_FUNCTIONS)]]),
        Comparison("operators", buffer_cases("operators", OPERATORS),
                   [["test_integer_ops", *(f"quick_{name}_{kind}" for kind in ("math", "logic", "shift", "compare"))]
                    for name in INTEGER_TYPES]),
        Comparison("relational", buffer_cases("relational", [*COMPARISONS, "any", "all", "bitselect", "select"]),
                   [["test_relationals", *THREADS, *(f"relational_{name}" for name in [
                       *COMPARISONS, "any", "all", "bitselect", "select_signed", "select_unsigned"])]]),
        Comparison("vectors", ["vectors.*.*.buffer"],
                   [["test_relationals", *THREADS, *(f"shuffle_{name}" for name in [
                       "copy", "function_call", "array_cast", "built_in", "built_in_dual_input"])]]),
        sampled_conversions(),
    ],
    "floating": [
        Comparison("math", ["math.*.*.buffer"], [["test_bruteforce", "-w", "-r"]]),
        Comparison("common", ["common.*.*.buffer"], [["test_commonfns"]]),
        Comparison("geometric", ["geometric.*.*.buffer"], [["test_geometrics"]]),
    ],
    "images": [Comparison("images", ["images", "image_objects"], image_tests())],
}
