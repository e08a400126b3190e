"""A driver that is no ICD, and the reports of sanitizers."""

import re
import subprocess
from pathlib import Path

import pytest
from driving import IS_SANITIZED, PAIR, QUAD, SCALAR, TRIO

POCL = Path("/etc/OpenCL/vendors/pocl.icd")
FUNCTIONS = """clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clRetainDevice clReleaseDevice clCreateContext
    clReleaseContext clCreateCommandQueueWithProperties clCreateCommandQueue clReleaseCommandQueue clBuildProgram
    clReleaseProgram clCreateKernel clReleaseKernel clGetKernelWorkGroupInfo clCreateBuffer clReleaseMemObject
    clSetKernelArg clEnqueueNDRangeKernel clFinish clFlush clGetEventInfo clReleaseEvent clEnqueueReadBuffer
    clGetExtensionFunctionAddressForPlatform""".split()


@pytest.fixture
def bare_driver(clcheck):
    if not POCL.exists() or IS_SANITIZED:
        pytest.skip("needs PoCL, and a clcheck without a sanitizer of its own")

    def build(*flags):
        library = clcheck.folder / "libbare.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-g", "-w", *flags, f'-DWRAPPED="{POCL.read_text().strip()}"',
                        "-DPASSED_ON=" + " ".join(f"PASS_ON({name})" for name in FUNCTIONS),
                        Path(__file__).with_name("bare_driver.c"), "-o", library], check=True)
        return ["--icd", library]

    return build


def test_library_that_is_no_icd_is_tested_and_named(clcheck, bare_driver):
    driver = bare_driver()
    for launcher in ([], ["--launcher", "env"]):
        run = clcheck.run(SCALAR, *driver, *launcher)
        assert run.statuses == {SCALAR: "Pass"} and run.record["driver"]["library"] == str(driver[1])


@pytest.mark.parametrize("sanitizer, bug, told", [
    ("address", "overflow", "AddressSanitizer: heap-buffer-overflow in misbehave"),
    ("undefined", "undefined", "UndefinedBehaviorSanitizer: an error at bare_driver.c")])
def test_report_fails_its_case_and_can_be_baselined(clcheck, bare_driver, sanitizer, bug, told):
    driver = bare_driver(f"-fsanitize={sanitizer}")
    env = {"ASAN_OPTIONS": "detect_leaks=0", "UBSAN_OPTIONS": None, "BUG": bug, "BUG_IN": PAIR}
    run = clcheck.run(*TRIO, *driver, "--repro-seconds", 0, env=env)
    assert run.statuses == {SCALAR: "Pass", PAIR: "Crash", QUAD: "Pass"}
    assert run.results[PAIR]["reason"].startswith(told) and "misbehave" in run.results[PAIR]["driver_output"]
    gated = clcheck.run(*TRIO, *driver, "--baseline", run.out / "failures.csv", env=env)
    assert (gated.code, gated.statuses[PAIR]) == (0, "ExpectedFail")


def test_leak_is_narrowed_to_its_case(clcheck, bare_driver):
    others = clcheck.write("leaks.txt", "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libstdc++\nleak:<unknown\n")
    run = clcheck.run(*TRIO, *bare_driver("-fsanitize=leak"), "--repro-seconds", 0,
                      env={"LSAN_OPTIONS": f"suppressions={others}", "BUG": "leak", "BUG_IN": QUAD})
    assert run.results[QUAD]["reason"].startswith("LeakSanitizer: a leak in misbehave"), run
    assert run.statuses[PAIR] == "Pass"


def test_memory_that_a_sanitizer_keeps_aside_is_no_leak(clcheck, bare_driver):
    case = "buffers.clReleaseMemObject.unused_buffers.no_leak"
    run = clcheck.run(case, *bare_driver("-fsanitize=address"), env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert run.statuses == {case: "Pass"}, run


def test_stack_has_the_functions_that_the_library_does_not_export(clcheck, bare_driver):
    result = clcheck.run(PAIR, *bare_driver(), env={"BUG": "null", "BUG_IN": PAIR}).results[PAIR]
    assert [frame.split("+")[0] for frame in result["stack"]] == [
        "misbehave (libbare.so", "clCreateProgramWithSource (libbare.so"]
    assert "input" not in result and "driver_output" not in result


def test_valgrinds_report_counts_too(clcheck, bare_driver):
    run = clcheck.run(*TRIO, *bare_driver(), "--launcher", "env", "--repro-seconds", 0,
                      env={"BUG": "valgrind", "BUG_IN": PAIR})
    assert run.statuses == {SCALAR: "Pass", PAIR: "Crash", QUAD: "Pass"}
    assert run.results[PAIR]["reason"] == "Valgrind: Invalid read in fetch"


def test_reproducer_names_its_command_and_notices_another_driver(clcheck, bare_driver):
    env = {"ASAN_OPTIONS": "detect_leaks=0", "BUG": "overflow", "BUG_IN": PAIR}
    run = clcheck.run(PAIR, *bare_driver("-fsanitize=address"), env=env)
    file = run.out / run.results[PAIR]["reproducer"]
    command = re.search(r"(?m)^ \* +(cc .*)", file.read_text())[1]
    assert clcheck.execute(["sh", "-c", f"cd {file.parent} && {command}"], env=env).code == 1
    elsewhere = clcheck.execute([file.parent / "a.out"], env=env)
    assert elsewhere.code == 0 and "this is another driver than" in elsewhere.stdout
