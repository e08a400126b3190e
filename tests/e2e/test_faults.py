"""Each fault of a driver gives the right status to the right cases, and to no others."""

import re

import pytest
from driving import PAIR, QUAD, SCALAR, TRIO, fault, rewrite, wrong_lane

ONLY_QUAD_FAILS = {SCALAR: "Pass", PAIR: "Pass", QUAD: "Fail"}
QUAD_STORE = r"(\(\(global uchar4\*\)\(out \+ \d+\)\))\[i\] = \w+"


def test_wrong_lane(clcheck):
    run = clcheck.run(*TRIO, faults=[wrong_lane()])
    assert (run.code, run.statuses) == (1, ONLY_QUAD_FAILS)
    result = run.results[QUAD]
    assert 4 * result["wrong"] == result["values"]
    assert {mismatch["lane"] for mismatch in result["mismatches"]} == {2}
    assert "canary" not in result["reason"]


def test_wrong_value_for_one_input_is_found_and_shown(clcheck):
    wrong = rewrite(r"(const uchar r = )(popcount\((\w+)\))", r"\1\3 == 156 ? 9 : \2")
    run = clcheck.run(*TRIO, level="quick", faults=[wrong])
    assert (run.code, run.statuses) == (1, {SCALAR: "Fail", PAIR: "Pass", QUAD: "Pass"})
    result = run.results[SCALAR]
    shown = {(each["inputs"], each["allowed"], each["actual"]) for each in result["mismatches"]}
    assert shown == {("156 (0x9c)", "4 (0x04)", "9 (0x09)")}
    assert result["link"].endswith("OpenCL_C.html#integer-functions")
    count = f"{result['wrong']:,} of {result['values']:,}"
    for part in (*shown.pop(), count, result["rule"], result["link"], result["rerun"]):
        assert part in run.stdout


def test_write_past_the_end(clcheck):
    block = rf"(?s)if \(i < (\d+)\) \{{ +// {re.escape(QUAD)}.*?{QUAD_STORE};"
    run = clcheck.run(*TRIO, faults=[rewrite(block, r"\0 if (i + 1 == \1) \2[i + 1] = (uchar4)(0);")])
    assert run.statuses == ONLY_QUAD_FAILS
    assert run.results[QUAD]["wrong"] == 0
    assert "past the end" in run.results[QUAD]["mismatches"][0]["inputs"]


def test_no_case_passes_when_launches_do_nothing(clcheck):
    areas = ["abs_diff", "popcount", "vload_vstore", "reductions", "native_sin", "lgamma", "frexp", "exp", "alignment",
             "struct_argument", "as_uchar", "operators.add", "geometric.dot", "math.NAN.float.literal"]
    run = clcheck.run(*areas, faults=[fault("nothing")])
    assert run.code == 1
    assert sorted(run.statuses) == sorted(clcheck.list(*areas, "--level", "smoke"))
    assert set(run.statuses.values()) - {"Skip"} == {"Fail"}
    failed = {case.split(".")[1] for case, status in run.statuses.items() if status == "Fail"}
    assert failed >= {"abs_diff", "popcount", "vload_half", "vstore_half", "isamax", "rmsd", "compare_buffers"}


def test_read_back_that_does_nothing_cannot_reuse_earlier_answers(clcheck):
    run = clcheck.run(QUAD, "--repeat", 2, faults=[fault("nothing", QUAD, phase="read-back", nth=2)])
    assert run.statuses == {QUAD: "Flake"}
    assert "never written" in run.results[QUAD]["reason"]


def test_broken_store_is_one_shared_cause(clcheck):
    blocked = [QUAD, "integer.abs_diff.char4.buffer", "vload_vstore.vload4.uchar4_global.buffer"]
    run = clcheck.run(SCALAR, *blocked, faults=[rewrite(QUAD_STORE, r"\0 ^ (uchar4)(1)")])
    assert run.statuses == {SCALAR: "Pass", **dict.fromkeys(blocked, "Fail")}
    (cause,) = {run.results[case]["cause"] for case in blocked}
    assert "canary" in cause and "uchar4" in cause
    assert f"{cause} (3 cases)" in run.stdout


def test_build_error_keeps_its_log(clcheck):
    run = clcheck.run(*TRIO, faults=[fault("build-error", QUAD, message="no registers left")])
    assert (run.code, run.statuses) == (1, ONLY_QUAD_FAILS)
    assert run.results[QUAD]["phase"] == "build"
    assert "no registers left" in run.results[QUAD]["build_log"]
    assert "no registers left" in run.stdout


@pytest.mark.parametrize("action, phase, status, signal, reason", [
    ("segfault", "launch", "Crash", "SIGSEGV", "SIGSEGV"),
    ("abort", "build", "Crash", "SIGABRT", "SIGABRT"),
    ("exit", "build", "Crash", None, "exited with code 0"),
    ("error", "read-back", "Fail", None, "CL_OUT_OF_RESOURCES"),
])
def test_trouble_costs_only_its_case(clcheck, action, phase, status, signal, reason):
    run = clcheck.run(SCALAR, QUAD, faults=[fault(action, QUAD, phase=phase, message="last words")])
    assert (run.code, run.statuses) == (1, {SCALAR: "Pass", QUAD: status})
    result = run.results[QUAD]
    assert (result["phase"], result.get("signal")) == (phase, signal)
    assert reason in result["reason"]
    assert "last words" in result["driver_output"]


def test_hang_costs_only_its_case(clcheck, tmp_path):
    # From a warm cache, so that a slow machine does not time the sound case out too.
    cached = {"XDG_CACHE_HOME": tmp_path, "POCL_CACHE_DIR": tmp_path}
    assert clcheck.run(SCALAR, "--driver-cache", env=cached).code == 0
    run = clcheck.run(SCALAR, QUAD, "--driver-cache", "--timeout", 2.5, env=cached,
                      faults=[fault("hang", QUAD, phase="build", message="spinning")])
    assert (run.code, run.statuses) == (1, {SCALAR: "Pass", QUAD: "Timeout"})
    assert run.results[QUAD]["phase"] == "build"
    assert "spinning" in run.results[QUAD]["driver_output"]


def test_pack_that_exceeds_resources_is_split_and_warns(clcheck):
    run = clcheck.run(SCALAR, QUAD, faults=[fault("error", SCALAR, QUAD, phase="build")])
    assert (run.code, run.statuses) == (0, {SCALAR: "Warn", QUAD: "Warn"})
    assert "CL_OUT_OF_RESOURCES" in run.results[QUAD]["reason"] and "pack of 2" in run.results[QUAD]["reason"]


@pytest.mark.parametrize("action, reason", [("hang", "no progress"), ("error", "CL_OUT_OF_RESOURCES"),
                                            ("kill", "SIGKILL")])
def test_trouble_that_does_not_return_is_a_warning(clcheck, action, reason):
    run = clcheck.run(QUAD, "--timeout", 4, faults=[fault(action, phase="build", first=1, message="last words")])
    assert (run.code, run.statuses) == (0, {QUAD: "Warn"})
    assert run.results[QUAD]["phase"] == "build"
    assert reason in run.stdout and "last words" in run.stdout


@pytest.mark.parametrize("cases, nth", [([QUAD], 1), ([SCALAR, QUAD], 2)])
def test_trouble_that_does_not_return_is_a_flake_under_repeat(clcheck, cases, nth):
    run = clcheck.run(*cases, "--repeat", 3, faults=[fault("error", phase="build", nth=nth)])
    assert (run.code, run.statuses) == (1, dict.fromkeys(cases, "Flake"))
    assert "CL_OUT_OF_RESOURCES" in run.results[QUAD]["reason"]


def test_trouble_in_the_retry_of_a_failure_is_kept(clcheck):
    faults = [wrong_lane(), fault("error", SCALAR, QUAD, phase="build", nth=2)]
    run = clcheck.run(SCALAR, QUAD, "--repro-seconds", 0, faults=faults)
    assert run.statuses == {SCALAR: "Warn", QUAD: "Fail"}
    assert "CL_OUT_OF_RESOURCES" in run.results[QUAD]["reason"] and "phase" not in run.results[QUAD]


def test_trouble_is_kept_when_folders_are_merged(clcheck):
    calm = clcheck.stored({QUAD: "Pass"})
    troubled = clcheck.stored({QUAD: {"status": "Warn", "phase": "launch", "reason": "one hang"}})
    for folder in (calm, troubled):
        (folder / "cases.txt").write_text(f"{QUAD}\n")
    assert clcheck.report(calm, troubled).csv == clcheck.report(troubled, calm).csv == {QUAD: "Warn"}


def test_build_error_that_takes_five_cases_fails_them(clcheck):
    five = [f"integer.popcount.uchar{width}.buffer" for width in ("", 2, 3, 4, 8)]
    run = clcheck.run(*five, "--repro-seconds", 0, faults=[fault("build-error", *five, message="no")])
    assert (run.code, run.statuses) == (1, dict.fromkeys(five, "Fail"))
    assert "does not build, only in a pack of 5" in run.results[QUAD]["reason"]


def test_crash_only_in_a_pack_is_charged_to_the_cases_that_it_takes(clcheck):
    faults = [fault("segfault", SCALAR, QUAD, phase="build")]
    run = clcheck.run(*TRIO, faults=faults)
    assert run.statuses == {SCALAR: "Crash", PAIR: "Pass", QUAD: "Crash"}
    assert "only in a pack" in run.results[QUAD]["reason"]


def test_crash_that_happens_once_is_a_flake(clcheck):
    run = clcheck.run(QUAD, faults=[fault("segfault", QUAD, phase="build", first=1)])
    assert (run.code, run.statuses) == (1, {QUAD: "Flake"})
    assert run.results[QUAD]["signal"] == "SIGSEGV"


def test_rerun_command_reproduces_a_failure_that_needs_its_pack(clcheck):
    faults = [wrong_lane(SCALAR, QUAD)]
    first = clcheck.run(*TRIO, "--seed", 77, faults=faults)
    assert first.statuses == ONLY_QUAD_FAILS
    (command,) = re.findall(r"^ *rerun +(.*)$", first.stdout, re.MULTILINE)
    out = clcheck.new_path("out")
    again = clcheck.execute(["sh", "-c", command + ' --out "$0"', out], out, faults=faults, env={"OPENCL_LAYERS": None})
    assert (again.code, again.statuses) == (1, {QUAD: "Fail"})
    assert again.results[QUAD]["mismatches"] == first.results[QUAD]["mismatches"]


def test_feature_that_is_not_claimed_is_a_skip(clcheck):
    double = "vload_vstore.vload2.double2_global.buffer"
    device = {"drop": ["cl_khr_fp64"], "name": "Odd \x1b[31m<chip>", "driver_version": "9.8.7"}
    run = clcheck.run(SCALAR, double, device=device)
    assert (run.code, run.statuses) == (0, {SCALAR: "Pass", double: "Skip"})
    assert "double" in run.results[double]["reason"]
    assert run.record["driver"]["version"] == "9.8.7"
    assert "<chip>" in run.stdout and "\x1b" not in run.stdout


def test_small_limits_are_respected_and_lose_no_value(clcheck):
    cases = ["integer.popcount.ushort4.buffer", "reductions.isamax.float.buffer"]
    small = clcheck.run(*cases, level="quick", device={"max_group_size": 8, "allocation_bytes": 1 << 16})
    assert small.statuses == dict.fromkeys(cases, "Pass")
    assert small.results[cases[0]]["values"] == clcheck.run(cases[0], level="quick").results[cases[0]]["values"]
