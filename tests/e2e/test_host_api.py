"""Cases that are sequences of API calls: how they are judged, reported and reproduced."""

import re

import pytest
from driving import ROOT, SCALAR

SUITES = ["platform.*.*.*", "buffers", "events", "builds",
          # A sample, as the C of all of them is slow to compile.
          "image_objects.*.image3d_padded_use_host_ptr", "image_objects.*.*.saturates_signed_int8",
          "image_objects.*.*.required_for_reading", "image_objects.*.sampler.every_state"]
NULL_EVENT = "buffers.clEnqueueCopyBuffer.CL_INVALID_EVENT_WAIT_LIST.null_in_wait_list"
PROFILE = "platform.clGetDeviceInfo.CL_DEVICE_PROFILE.short_buffer"


def turning(code, other, function="clEnqueueCopyBuffer"):
    return {"call": function, "when": {"code": code}, "action": "error", "code": other}


@pytest.mark.parametrize("case, spoiler, reason", [
    (NULL_EVENT, turning("CL_INVALID_EVENT_WAIT_LIST", "CL_INVALID_VALUE"),
     "clEnqueueCopyBuffer returns CL_INVALID_VALUE where CL_INVALID_EVENT_WAIT_LIST is due"),
    (NULL_EVENT, {"call": "clEnqueueCopyBuffer", "action": "error", "code": "CL_INVALID_EVENT_WAIT_LIST"},
     "returns CL_INVALID_EVENT_WAIT_LIST where CL_SUCCESS is due"),
    (NULL_EVENT, {"call": "clEnqueueReadBuffer", "action": "nothing"}, "a buffer after the refused call: byte"),
    (PROFILE, turning("CL_INVALID_VALUE", "CL_SUCCESS", "clGetDeviceInfo"), "returns CL_SUCCESS"),
], ids=["another code", "refuses the control too", "bytes", "short buffer"])
def test_failure_reads_like_a_bug_report_and_has_a_reproducer(clcheck, case, spoiler, reason):
    run = clcheck.run(case, faults=[spoiler])
    result = run.results[case]
    assert (run.code, result["status"]) == (1, "Fail") and reason in result["reason"]
    function = case.split(".")[1]
    assert f"{function}(" in run.stdout and f"OpenCL_API.html#{function}" in run.stdout
    assert "expect_chain" not in (run.out / result["reproducer"]).read_text()
    assert clcheck.reproduce(run, case, spoiler) == (1, 0)


def test_migration_may_read_its_list_of_objects_late(clcheck):
    run = clcheck.run("buffers.clEnqueueMigrateMemObjects.buffer.mixed_shapes_*", level="quick",
                      faults=[{"call": "clEnqueueMigrateMemObjects", "action": "read-late", "argument": "mem_objects"}])
    assert (run.code, set(run.statuses.values())) == (0, {"Pass"}) and clcheck.occasions(0) > 0, run


def test_c_of_every_host_case_compiles_and_agrees_with_the_interpreter(clcheck, tmp_path):
    run = clcheck.run(*SUITES, "--known", ROOT / "known_bugs", "--repro-seconds", 0, "--dump-kernels", "calls")
    assert "Missing" not in run.statuses.values(), run
    written, agreeing = set(), 0
    for source in sorted((tmp_path / "calls").iterdir()):
        cases = re.findall(r"/\* (\w+\.\w+\.\w+\.\w+) \*/", source.read_text())
        if written.issuperset(cases):
            continue
        written.update(cases)
        if all(run.statuses[case] == "Pass" and "note" not in run.results[case] for case in cases):
            ran = clcheck.execute([clcheck.compiled(source)])
            assert ran.code == 0, (source, ran)
            agreeing += 1
        else:
            assert clcheck.execute(["cc", "-Wall", "-Werror", "-fsyntax-only", source]).code == 0, source
    assert agreeing > 0 and written >= {case for case, status in run.statuses.items() if status != "Skip"}


def test_new_cases_can_be_adopted_after_an_upgrade(clcheck):
    spoiler = [turning("CL_INVALID_EVENT_WAIT_LIST", "CL_INVALID_VALUE")]
    gate = [SCALAR, NULL_EVENT, "--baseline", "fails.csv", "--repro-seconds", 0]
    assert clcheck.run(SCALAR, "--edition", 1, "--baseline", "fails.csv", "--update-baseline").code == 0
    red = clcheck.run(*gate, faults=spoiler)
    assert red.code == 1 and "1 of 1 failure is in cases newer than the baseline" in red.stdout
    assert clcheck.run(*gate, "--edition", 1, faults=spoiler).statuses == {SCALAR: "Pass"}
    assert clcheck.run(*gate, "--update-baseline", faults=spoiler).code == 0
    assert clcheck.run(*gate, faults=spoiler).code == 0


def test_host_feature_that_is_dropped_fails_the_gate(clcheck):
    def gate(properties, *options):
        claim = {"call": "clGetDeviceInfo", "when": {"param_name": "CL_DEVICE_QUEUE_PROPERTIES"}, "action": "change",
                 "set": {"answer": properties}}
        return clcheck.run(PROFILE, "--baseline", "fails.csv", *options, faults=[claim]).code

    assert gate("CL_QUEUE_PROFILING_ENABLE|CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "--update-baseline") == 0
    assert "out-of-order queues" in (clcheck.folder / "fails.csv").read_text()
    assert gate("CL_QUEUE_PROFILING_ENABLE") == 1


AS_GPU = {"call": "clGetDeviceInfo", "when": {"param_name": "CL_DEVICE_TYPE"}, "action": "change",
          "set": {"answer": "CL_DEVICE_TYPE_GPU"}}
PAST_THE_END = ["buffers.clEnqueueCopyBuffer.CL_INVALID_VALUE.*", "-j", 1, "--repro-seconds", 0]


def test_gpu_is_not_opened_again_for_each_known_command_that_it_takes(clcheck):
    spoilers = [turning("CL_INVALID_VALUE", "CL_SUCCESS"), AS_GPU]
    unknown = clcheck.run(*PAST_THE_END, faults=spoilers)
    failing = [case for case, status in unknown.statuses.items() if status == "Fail"]
    bug = {"cases": failing, "statuses": ["Fail"], "evidence": "actual CL_SUCCESS$", "reason": "It takes them."}
    starts = {"phase": "start", "action": "error", "code": 0}
    known = clcheck.run(*PAST_THE_END, "--known", clcheck.known(bug), faults=[starts, *spoilers])
    assert len(failing) > 4 and {known.statuses[case] for case in failing} == {"ExpectedFail"}
    assert clcheck.occasions(0) <= 2


def test_crash_in_the_wake_of_a_failing_case_is_not_charged_to_the_next(clcheck):
    takes_all = turning("CL_INVALID_VALUE", "CL_SUCCESS")
    dies_later = {"call": "clEnqueueCopyBuffer", "when": {"code": "CL_INVALID_VALUE"}, "action": "segfault", "nth": 2,
                  "per_process": True}
    run = clcheck.run(*PAST_THE_END, faults=[dies_later, takes_all, AS_GPU])
    assert set(run.statuses.values()) == {"Fail"}


def test_exit_after_a_wrong_refusal_does_not_change_its_verdict(clcheck):
    dies_at_exit = {"call": "clEnqueueCopyBuffer", "when": {"code": "CL_INVALID_EVENT_WAIT_LIST"},
                    "action": "die-at-exit"}
    spoilers = [dies_at_exit, turning("CL_INVALID_EVENT_WAIT_LIST", "CL_INVALID_VALUE")]
    assert clcheck.run(NULL_EVENT, "--repro-seconds", 0, faults=[dies_at_exit]).statuses == {NULL_EVENT: "Crash"}
    assert clcheck.run(NULL_EVENT, "--repro-seconds", 0, faults=spoilers).statuses == {NULL_EVENT: "Fail"}
