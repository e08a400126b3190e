"""Every variant of a row judges its results, and stays within the device's limits."""

import pytest
from driving import fault, rewrite

VARIANTS = ["buffer", "literal", "mixed", "uniform", "divergent", "alone"]


def test_each_variant_passes_a_right_driver_and_fails_a_wrong_one(clcheck):
    cases = [f"operators.bitwise_xor.uint.{variant}" for variant in VARIANTS]
    assert clcheck.run(*cases).statuses == dict.fromkeys(cases, "Pass")
    wrong = clcheck.run(*cases, "--repro-seconds", 0, faults=[rewrite(r"(const uint r = .*) \^ ", r"\1 | ")])
    assert wrong.statuses == dict.fromkeys(cases, "Fail")


@pytest.mark.parametrize("space", ["private", "global", "local"])
def test_result_that_is_never_stored_through_the_pointer_fails(clcheck, space):
    cases = [f"math.frexp.float{width}_{space}.buffer" for width in ("", 3)]
    driver = rewrite(r"const float(3?) r = frexp\(a0, p\)", r"int\1 other; const float\1 r = frexp(a0, &other)")
    run = clcheck.run(*cases, "--repro-seconds", 0, faults=[driver])
    assert run.statuses == dict.fromkeys(cases, "Fail")
    assert all("through the pointer" in run.results[case]["mismatches"][0]["inputs"] for case in cases)


def test_kernel_arguments_stay_within_a_small_limit(clcheck, tmp_path):
    run = clcheck.run("bitwise_xor.uint16*.uniform", "--dump-kernels", "kernels", device={"parameter_bytes": 256})
    (program,) = (tmp_path / "kernels").iterdir()
    assert set(run.statuses.values()) == {"Pass"} and program.read_text().count("kernel void") == len(run.statuses)
    too_large = clcheck.run("relational.bitselect.long16.uniform", "relational.bitselect.long8.uniform",
                            device={"parameter_bytes": 256})
    assert list(too_large.statuses.values()) == ["Skip", "Pass"]


def test_constant_that_a_compiler_takes_for_undefined_costs_only_its_case(clcheck):
    guilty, innocent = cases = ["operators.bitwise_xor.int.literal", "operators.bitwise_xor.uint.literal"]
    run = clcheck.run(*cases, "--repro-seconds", 0, faults=[rewrite(r"const int r = ", r"return; \0")])
    assert run.statuses == {guilty: "Fail", innocent: "Pass"}


def test_constant_that_a_compiler_takes_for_undefined_hides_no_other_call(clcheck):
    case = "math.rint.float.literal"
    undefined = rewrite(r"const float r = rint\(as_float\(2143289344U\)\)", r"return; \0")
    wrong = rewrite(r"rint\(\(0x1\.4p\+1f\)\)", "3.0f")
    result = clcheck.run(case, "--repro-seconds", 0, level="quick", faults=[undefined, wrong]).results[case]
    seen = {each["inputs"].split()[0]: each["actual"]
            for each in result["mismatches"] + result.get("further_mismatches", [])}
    assert seen["2.5"].startswith("3 ") and result["wrong"] < result["values"] / 2


def test_crash_in_a_pack_of_several_functions_names_its_own(clcheck):
    guilty, innocent = cases = ["integer.clz.int.buffer", "integer.popcount.int.buffer"]
    run = clcheck.run(*cases, "--repro-seconds", 0, faults=[fault("abort", guilty, phase="build")])
    assert run.statuses == {guilty: "Crash", innocent: "Pass"}
    assert run.results[guilty]["cause"].startswith("integer.clz:") and run.results[guilty]["rule"].startswith("clz")
