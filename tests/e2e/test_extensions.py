"""A compiler starts with every extension disabled, and may refuse to enable one that it lacks."""

import re

from driving import SCALAR, fault

REVERSE = "integer.bit_reverse.uint.buffer"
BIT_OPS = "cl_khr_extended_bit_ops"


def enabling(extension):
    return f"#pragma OPENCL EXTENSION {extension} : enable"


def strict_about(extension, use):
    return fault("build-error", match=use, unless=re.escape(enabling(extension)), message=f"{extension} is disabled")


def test_strict_compiler_builds_what_uses_an_extension(clcheck):
    # The driver need not have this extension, so the layer supplies the function.
    supplied = fault("rewrite", REVERSE, find=r"bit_reverse\(", replace="reversed(", prelude=f"""
        #define {BIT_OPS} 1
        uint reversed(uint x) {{ uint r = 0; for (int i = 0; i < 32; ++i) r = r << 1 | (x >> i & 1); return r; }}
    """)
    strict = [strict_about(BIT_OPS, r"bit_reverse\("),
              strict_about("cl_khr_byte_addressable_store", "uchar"),
              fault("build-error", match=re.escape(enabling("cl_khr_icd")))]
    run = clcheck.run(REVERSE, SCALAR, "--build-options=-Werror", "--repro-seconds", 0,
                      faults=[*strict, supplied], device={"claim": [BIT_OPS, "cl_khr_icd"]})
    assert (run.code, run.statuses[REVERSE]) == (0, "Pass"), run
