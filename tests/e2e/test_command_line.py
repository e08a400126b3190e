"""Selectors, options, result files and exit codes."""

import re

import pytest
from driving import PAIR, QUAD, SCALAR, TRIO, fault, rewrite, wrong_lane


@pytest.fixture
def no_driver(tmp_path):
    (tmp_path / "vendors").mkdir()
    return {"OCL_ICD_VENDORS": tmp_path / "vendors", "OCL_ICD_FILENAMES": None}


@pytest.mark.parametrize("selector, functions", [
    ("abs_diff", {"abs_diff"}),
    ("iamax", {"isamax", "idamax", "icamax", "izamax"}),
    ("vload", {"vload2", "vload3", "vload4", "vload8", "vload16"}),
    ("integer.popc?unt.u*", {"popcount"}),
])
def test_selector_takes_just_its_functions(clcheck, selector, functions):
    assert {case.split(".")[1] for case in clcheck.list(selector)} == functions


def test_list_needs_no_driver(clcheck, no_driver):
    run = clcheck("list", "integer.popcount.uchar16.buffer", env=no_driver)
    assert (run.code, run.stdout) == (0, "integer.popcount.uchar16.buffer\n")


def test_levels_nest(clcheck):
    smoke, quick, full = (set(clcheck.list("--level", level)) for level in ("smoke", "quick", "full"))
    assert smoke < quick < full


def test_exclude(clcheck):
    assert clcheck.list(*TRIO, "--exclude", "uchar2", "--exclude", QUAD) == [SCALAR]


def test_caselist_as_editors_save_it(clcheck, tmp_path):
    (tmp_path / "cases").write_bytes(f"\ufeff{QUAD}\r\n\r\n# note\r\n  {SCALAR.upper()} \r\n{PAIR},Fail".encode())
    assert clcheck.list("--caselist", "cases") == TRIO


@pytest.mark.parametrize("content, message", [
    (f"{SCALAR}\npopcuont\n".encode(), "cases:2"),
    (SCALAR.encode("utf-16"), "UTF-8"),
    (b"# nothing\n", "no case"),
])
def test_bad_caselist_names_its_fault(clcheck, tmp_path, content, message):
    (tmp_path / "cases").write_bytes(content)
    run = clcheck("--caselist", "cases")
    assert run.code == 2 and message in run.stderr


@pytest.mark.parametrize("arguments, message", [
    (["popcuont"], "popcount"),
    (["a..b"], "a..b"),
    ([SCALAR, "--no-such-option"], "--no-such-option"),
    ([SCALAR, "--level", "fast"], "fast"),
    ([SCALAR, "-j", "0"], "'0'"),
    ([SCALAR, "--seed", "-1"], "'-1'"),
    ([SCALAR, "--timeout", "nan"], "'nan'"),
    ([SCALAR, "--timeout", "5x"], "5x"),
    ([SCALAR, "--repeat", "two"], "'two'"),
    ([SCALAR, "--device", "no such device"], "The devices are"),
    ([SCALAR, "--exclude", SCALAR], "leaves no case"),
    (["--caselist", "absent"], "absent"),
    ([SCALAR, "--out", "file/results"], "file/results"),
    ([SCALAR, "--dump-kernels", "file/kernels"], "file/kernels"),
])
def test_bad_usage_is_exit_2(clcheck, tmp_path, arguments, message):
    (tmp_path / "file").touch()
    run = clcheck(*arguments)
    assert run.code == 2 and message in run.stderr


@pytest.mark.parametrize("command", [SCALAR, "devices"])
def test_missing_driver_is_exit_2(clcheck, no_driver, command):
    run = clcheck(command, env=no_driver)
    assert run.code == 2 and "no OpenCL device" in run.stderr


def test_driver_that_dies_at_the_start_is_exit_2(clcheck):
    run = clcheck(SCALAR, faults=[fault("abort", phase="start", message="no firmware")])
    assert run.code == 2 and "SIGABRT" in run.stderr and "no firmware" in run.stderr


def test_nothing_executed_is_exit_2(clcheck):
    run = clcheck("vload2.double2_global", device={"drop": ["cl_khr_fp64"]})
    assert run.code == 2 and "no case was executed" in run.stderr


def test_devices_shows_what_the_driver_claims(clcheck):
    run = clcheck("devices", device={"name": "Test chip", "drop": ["cl_khr_fp64"]})
    assert run.code == 0 and "Test chip (the default)" in run.stdout
    assert re.search(r"double +no\n", run.stdout)


def test_results_are_written_and_replaced_only_on_request(clcheck):
    run = clcheck.run(QUAD, SCALAR, "--seed", 5, env={"SECRET_TOKEN": "hidden", "POCL_MAX_PTHREAD_COUNT": 2})
    assert (run.code, run.record["seed"]) == (0, 5)
    assert run.record["environment"]["POCL_MAX_PTHREAD_COUNT"] == "2" and "SECRET_TOKEN" not in str(run.record)
    assert run.record["device"]["name"] in run.stdout
    assert re.fullmatch(rf"{SCALAR},Pass,[\d.]+\n{QUAD},Pass,[\d.]+\n", (run.out / "results.csv").read_text())

    (run.out / "notes.txt").write_text("mine")
    refused = clcheck.run(PAIR, out=run.out)
    assert refused.code == 2 and "--overwrite" in refused.stderr
    assert refused.statuses == {SCALAR: "Pass", QUAD: "Pass"}
    assert clcheck.run(PAIR, "--overwrite", "--in-process", out=run.out).statuses == {PAIR: "Pass"}
    assert (run.out / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("flags, programs", [([], [TRIO]), (["--pack", 1], [[case] for case in TRIO])])
def test_dump_kernels_shows_the_packs(clcheck, tmp_path, flags, programs):
    assert clcheck.run(*TRIO, *flags, "-j", 1, "--dump-kernels", "kernels").code == 0
    sources = [path.read_text() for path in (tmp_path / "kernels").iterdir()]
    assert sorted([case for case in TRIO if case in source] for source in sources) == programs


def test_fail_fast_stops_at_the_first_failure(clcheck):
    run = clcheck.run(*TRIO, "--pack", 1, "-j", 1, "--fail-fast", faults=[fault("error", phase="build")])
    assert run.code == 1
    assert [status for status in run.statuses.values() if status != "Missing"] == ["Fail"]


def test_repeat_finds_a_rare_failure(clcheck):
    run = clcheck.run(SCALAR, QUAD, "--repeat", 3, faults=[wrong_lane(QUAD, nth=3)])
    assert (run.code, run.statuses) == (1, {SCALAR: "Pass", QUAD: "Flake"})


def test_inputs_depend_on_the_seed_and_not_on_jobs_or_selection(clcheck):
    case = "integer.popcount.uint4.buffer"
    # Wrong for a share of the random inputs, so the evidence is a fingerprint of them.
    faults = [rewrite(r"const uint4 r = popcount\((\w+)\)", r"\0 + ((\1 >> 7) & (\1 >> 12) & 1)")]

    def evidence(*arguments):
        result = clcheck.run(*arguments, level="quick", faults=faults).results[case]
        assert result["status"] == "Fail"
        return result["values"], result["wrong"], result["mismatches"]

    alone = evidence(case, "-j", 1)
    assert evidence(case, SCALAR, "popcount.int4.buffer", "popcount.uint.buffer", "-j", 2, "--pack", 2) == alone
    assert evidence(case, "--seed", 2) != alone
