"""Faults that belong to a process and not to one pack: they come late, need earlier work, or come at the exit."""

import pytest
from driving import PAIR, QUAD, SCALAR, TRIO, fault, wrong_lane

ONE_BY_ONE = ["--pack", 1, "-j", 1]
SECOND_PROGRAM = {"call": "clBuildProgram", "action": "segfault", "nth": 2, "per_process": True}
LAST_RELEASE = {"call": "clReleaseContext", "when": {"context": "last-release"}, "action": "abort"}


def rerun(clcheck, result, faults):
    out = clcheck.new_path("out")
    return clcheck.execute(["sh", "-c", result["rerun"] + ' --repro-seconds 0 --out "$0"', out], out, faults=faults)


def baseline(clcheck, case):
    return "--baseline", clcheck.write("baseline.txt", f"{case},Crash\n")


def test_reproducer_of_a_death_in_a_release_is_run_and_shows_it(clcheck):
    run = clcheck.run(SCALAR, faults=[{"call": "clReleaseMemObject", "action": "segfault"}])
    result = run.results[SCALAR]
    assert (run.code, result["status"], result["reproducer_run"]) == (1, "Crash", "shows the fault"), run
    assert "It shows the fault." in run.stdout
    assert "shows the fault" in (run.out / "report.html").read_text()


def test_reproducer_that_misses_its_fault_is_reported(clcheck):
    # This compiler's programs find nothing wrong.
    compiler = clcheck.write("cc", '#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done\ncp /bin/true "$2"\n')
    compiler.chmod(0o755)
    run = clcheck.run(SCALAR, faults=[fault("build-error")], env={"CC": compiler})
    assert (run.code, run.results[SCALAR]["reproducer_run"]) == (1, "does not show the fault")
    assert "the fault did not show" in run.stdout + run.stderr


def test_reproducer_is_untried_without_a_compiler(clcheck):
    run = clcheck.run(SCALAR, faults=[fault("build-error")], env={"CC": "no-such-compiler"})
    assert (run.code, run.results[SCALAR]["reproducer_run"]) == (1, "is untried: there is no C compiler")


def test_death_on_the_drivers_own_thread_is_a_crash(clcheck):
    late = {"call": "clReleaseMemObject", "action": "segfault", "delay_ms": 20}
    # The first pack's death strikes the second, and the last one's the exit.
    run = clcheck.run(*TRIO, *ONE_BY_ONE, faults=[late])
    assert (run.code, run.statuses) == (1, dict.fromkeys(TRIO, "Crash")), run
    assert (run.results[SCALAR]["signal"], run.results[SCALAR]["reproducer_run"]) == ("SIGSEGV", "shows the fault")


def test_late_death_is_charged_to_its_cause_and_not_to_the_next_pack(clcheck):
    late = fault("segfault", QUAD, phase="release", delay_ms=20)
    run = clcheck.run(PAIR, QUAD, "integer.popcount.uchar8.buffer", *ONE_BY_ONE, "--repro-seconds", 0, faults=[late])
    assert [case for case, status in run.statuses.items() if status != "Pass"] == [QUAD], run


def test_death_at_each_second_program_is_a_crash_with_its_earlier_work(clcheck):
    run = clcheck.run(*TRIO, *ONE_BY_ONE, faults=[SECOND_PROGRAM])
    assert (run.code, run.statuses) == (1, {SCALAR: "Crash", PAIR: "Pass", QUAD: "Pass"}), run
    result = run.results[SCALAR]
    assert (result["after"], result["reproducer_run"]) == ([SCALAR], "shows the fault")
    assert "only after 1 earlier pack" in result["reason"]
    assert rerun(clcheck, result, [SECOND_PROGRAM]).statuses == {SCALAR: "Crash"}

    # In one pack no process would come to a second program by itself.
    gated = clcheck.run(*TRIO, *baseline(clcheck, SCALAR), faults=[SECOND_PROGRAM])
    assert (gated.code, gated.statuses) == (0, {SCALAR: "ExpectedFail", PAIR: "Pass", QUAD: "Pass"}), gated


def test_abort_in_the_last_release_fails_and_can_be_in_a_baseline(clcheck):
    run = clcheck.run(SCALAR, QUAD, faults=[LAST_RELEASE])
    assert (run.code, run.statuses) == (1, {SCALAR: "Crash", QUAD: "Pass"}), run
    result = run.results[SCALAR]
    assert (result["reason"], result["reproducer_run"]) == ("SIGABRT in the exit phase", "shows the fault")

    gated = clcheck.run(SCALAR, QUAD, "--pack", 1, "-j", 2, *baseline(clcheck, SCALAR), faults=[LAST_RELEASE])
    assert (gated.code, gated.statuses) == (0, {SCALAR: "ExpectedFail", QUAD: "Pass"}), gated


def test_death_in_an_exit_handler_hides_no_wrong_value(clcheck):
    faults = [fault("die-at-exit", phase="start"), wrong_lane()]
    run = clcheck.run(QUAD, "integer.popcount.uint.buffer", "--repro-seconds", 0, faults=faults)
    assert run.statuses == {QUAD: "Fail", "integer.popcount.uint.buffer": "Crash"}, run


def test_hang_at_the_exit_is_a_timeout(clcheck):
    run = clcheck.run(SCALAR, "--timeout", 4, "--repro-seconds", 0, faults=[{**LAST_RELEASE, "action": "hang"}])
    assert (run.code, run.statuses, run.results[SCALAR]["phase"]) == (1, {SCALAR: "Timeout"}, "exit"), run


@pytest.mark.parametrize("is_folder", [False, True])
def test_crash_in_the_baseline_is_met_once(clcheck, is_folder):
    crash = {"status": "Crash", "phase": "build", "pack": "8"}
    flags = ("--baseline", clcheck.stored({QUAD: crash}, level="smoke")) if is_folder else baseline(clcheck, QUAD)
    run = clcheck.run(*TRIO, *flags, faults=[fault("segfault", QUAD, phase="build")])
    assert (run.code, run.statuses) == (0, {SCALAR: "Pass", PAIR: "Pass", QUAD: "ExpectedFail"}), run
    assert clcheck.occasions() == 1


def test_hang_in_the_baseline_is_met_once_and_briefly(clcheck):
    listed = clcheck.write("baseline.txt", f"{QUAD},Timeout\n")
    run = clcheck.run(*TRIO, "--baseline", listed, faults=[fault("hang", QUAD)])
    assert (run.code, clcheck.occasions()) == (0, 1), run
    assert "no progress for 5 s" in run.results[QUAD]["reason"]


@pytest.mark.parametrize("arguments", [[SCALAR, "--after", "nothing"], [SCALAR, QUAD, "--after", PAIR]])
def test_earlier_work_needs_one_case_and_a_real_pack(clcheck, arguments):
    run = clcheck.run(*arguments)
    assert run.code == 2 and "--after" in run.stderr


def test_death_in_clchecks_own_code_blames_no_driver(clcheck):
    broken = clcheck.write("broken.c", "int mpfr_gamma(void) { return *(volatile int*)0; }\n")
    assert clcheck.execute(["cc", "-shared", "-fPIC", broken, "-o", "broken.so"]).code == 0
    run = clcheck.run("math.tgamma.double.buffer", env={"LD_PRELOAD": clcheck.folder / "broken.so"})
    assert run.code == 2 and "an error in clcheck: SIGSEGV" in run.stderr, run


COPY_ERRORS = "buffers.clEnqueueCopyBuffer.CL_INVALID_MEM_OBJECT.null_*_buffer"
NULL_SOURCE = "buffers.clEnqueueCopyBuffer.CL_INVALID_MEM_OBJECT.null_src_buffer"
AT_NULL_SOURCE = {"call": "clEnqueueCopyBuffer", "when": {"src_buffer": 0}}


def test_crash_of_a_host_case_names_its_call_and_costs_no_halving(clcheck):
    run = clcheck.run(COPY_ERRORS, "--repro-seconds", 0, level="quick", faults=[{**AT_NULL_SOURCE, "action": "abort"}])
    assert sorted(run.statuses.values()) == ["Crash", "Pass"], run
    assert run.results[NULL_SOURCE]["reason"] == "SIGABRT at clEnqueueCopyBuffer in the host phase"
    assert "  calls\n" in run.stdout
    assert clcheck.occasions() == 2


def test_expected_hang_of_a_host_case_has_the_short_deadline(clcheck):
    listed = clcheck.write("baseline.txt", f"{NULL_SOURCE},Timeout\n")
    run = clcheck.run(COPY_ERRORS, "--baseline", listed, level="quick", faults=[{**AT_NULL_SOURCE, "action": "hang"}])
    assert (run.code, clcheck.occasions()) == (0, 1), run
    assert "no progress for 5 s at clEnqueueCopyBuffer" in run.results[NULL_SOURCE]["reason"]
