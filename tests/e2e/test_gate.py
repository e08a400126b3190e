"""Baselines, lists and diff."""

import pytest
from driving import PAIR, QUAD, SCALAR, TRIO, fault, rewrite, wrong_lane

WRONG_SCALAR = rewrite(r"const uchar r = popcount\(\w+\)", r"\0 + 1")


def test_the_whole_story(clcheck):
    first = clcheck.run(*TRIO, faults=[wrong_lane()])
    assert (first.code, (first.out / "failures.csv").read_text()) == (1, f"{QUAD},Fail\n")
    absent = "integer.popcount.long.buffer,Crash # not run today\n"
    baseline = clcheck.write("fails.csv", f"# ours\n{absent}{QUAD},Fail\n")

    green = clcheck.run(*TRIO, "--baseline", baseline, faults=[wrong_lane()])
    assert (green.code, green.statuses[QUAD]) == (0, "ExpectedFail")
    assert green.stdout.endswith("PASSED 3 of 3 tests.\n")

    red = clcheck.run(*TRIO, "--baseline", baseline, faults=[wrong_lane(), WRONG_SCALAR])
    assert (red.code, red.statuses) == (1, {SCALAR: "Fail", PAIR: "Pass", QUAD: "ExpectedFail"})
    assert red.stdout.endswith("FAILED 1 of 3 tests.\n")
    assert clcheck.reproduce(red, SCALAR, WRONG_SCALAR) == (1, 0)
    kernel = (red.out / f"repro/{SCALAR}.cl").read_text()
    assert "if (i < 1)" in kernel and PAIR not in kernel
    assert clcheck("diff", green.out, red.out).code == 1

    fixed = clcheck.run(*TRIO, "--baseline", baseline)
    assert (fixed.code, fixed.statuses[QUAD]) == (1, "UnexpectedImprovement(Pass)")
    assert clcheck.report(fixed.out, "--baseline", baseline, "--update-baseline").code == 0
    assert baseline.read_text().endswith(f"\n# ours\n{absent}")
    assert clcheck.run(*TRIO, "--baseline", baseline).code == 0


@pytest.mark.parametrize("spoiler", [
    fault("segfault", QUAD), fault("build-error", QUAD, message="*/ broken"), wrong_lane(SCALAR, QUAD),
    fault("segfault", QUAD, phase="kernel"),
], ids=["crash", "build error", "only in a pack", "crash in creating the kernel"])
def test_reproducer_fails_on_the_faulty_driver_alone(clcheck, spoiler):
    run = clcheck.run(SCALAR, QUAD, faults=[spoiler], device={"name": 'A "*/ chip'})
    assert clcheck.reproduce(run, QUAD, spoiler) == (1, 0)


@pytest.mark.parametrize("result, expected, status, code", [
    ("Fail", "Fail", "ExpectedFail", 0), ("Crash", "Crash", "ExpectedFail", 0),
    ("Timeout", "Timeout", "ExpectedFail", 0), ("Pass", "Fail", "UnexpectedImprovement(Pass)", 1),
    ("Warn", "Missing", "UnexpectedImprovement(Warn)", 1), ("Skip", "Crash", "UnexpectedImprovement(Skip)", 1),
    ("Fail", "Timeout", "UnexpectedImprovement(Fail)", 1), ("Crash", "Fail", "Crash", 1),
    ("Missing", "Missing", "Missing", 1), ("Warn", "Pass", "Warn", 0), ("Fail", "Pass", "Fail", 1),
])
def test_result_against_baseline(clcheck, result, expected, status, code):
    report = clcheck.report(clcheck.stored({SCALAR: "Pass", QUAD: result}), "--baseline",
                            clcheck.write("fails", f"{QUAD},{expected}\n"))
    assert (report.code, report.csv[QUAD]) == (code, status)


def test_result_that_changes_on_retry_fails_unless_listed(clcheck):
    once = [wrong_lane(QUAD, first=1)]
    run = clcheck.run(QUAD, faults=once)
    assert (run.code, run.statuses) == (1, {QUAD: "Flake"})
    listed = clcheck.run(QUAD, "--flakes", clcheck.write("flakes", "uchar4\\.\n"), faults=once)
    assert (listed.code, listed.statuses) == (0, {QUAD: "KnownFlake"})


def test_skipped_case_never_reaches_the_driver(clcheck):
    run = clcheck.run(SCALAR, QUAD, "--skips", clcheck.write("skips", "uchar4"), faults=[fault("abort", QUAD)])
    assert (run.code, run.statuses, clcheck.occasions()) == (0, {SCALAR: "Pass", QUAD: "Skip"}, 0)


def test_lists_as_editors_save_them(clcheck):
    stored = clcheck.stored(dict.fromkeys(TRIO, "Fail"))
    lists = {"baseline": f" {SCALAR.upper()} ; fail ", "skips": " uchar2 ", "flakes": "uchar4 # racy"}
    options = [word for name, line in lists.items()
               for word in (f"--{name}", clcheck.write(name, f"\ufeff{line}\r\n\r\n# note\r\n"))]
    report = clcheck.report(stored, *options)
    assert (report.code, report.csv) == (0, {SCALAR: "ExpectedFail", PAIR: "Skip", QUAD: "KnownFlake"})


@pytest.mark.parametrize("option, line", [
    ("--baseline", QUAD), ("--baseline", f"{QUAD},Broken"), ("--baseline", f"{SCALAR},Crash"), ("--skips", "a("),
    ("--flakes", "x" * 5000),
], ids=lambda value: value[:40])
def test_malformed_line_is_named_and_nothing_is_rewritten(clcheck, option, line):
    content = f"{SCALAR},Fail\n{line}\n" if option == "--baseline" else f"fine\n{line}\n"
    bad, good = clcheck.write("bad", content), clcheck.write("good", f"{PAIR},Fail\n")
    run = clcheck.run(*TRIO, "--baseline", good, option, bad, "--update-baseline")
    assert run.code == 2 and f"{bad}:2" in run.stderr
    assert (bad.read_text(), good.read_text()) == (content, f"{PAIR},Fail\n")


def test_entry_that_names_no_case_gets_a_warning(clcheck):
    report = clcheck.report(clcheck.stored({SCALAR: "Pass"}), "--baseline", clcheck.write("old", "a.b.c.d,Fail"))
    assert report.code == 0 and "old:1: a.b.c.d names no case" in report.stderr


FAILURE = {"status": "Fail", "values": 100, "wrong": 5, "worst_error": {"ulps": 9, "bound": 4, "input": "1"}}


@pytest.mark.parametrize("now, seed, code", [
    (FAILURE, 1, 0), ({**FAILURE, "wrong": 4}, 1, 0), ({**FAILURE, "wrong": 6}, 1, 1), ({**FAILURE, "wrong": 6}, 2, 0),
    ({**FAILURE, "worst_error": {"ulps": 10, "bound": 4, "input": "1"}}, 1, 1),
])
def test_folder_as_baseline_sees_a_failure_get_worse(clcheck, now, seed, code):
    old, new = clcheck.stored({QUAD: FAILURE}), clcheck.stored({QUAD: now}, seed=seed)
    assert clcheck.report(new, "--baseline", old).code == code
    assert clcheck("diff", old, new).code == code


def test_lost_feature_fails_though_nothing_ran(clcheck):
    case = "vload_vstore.vload2.double2_global.buffer"
    old = clcheck.stored({case: "Pass"}, level="smoke")
    run = clcheck.run(case, "--baseline", old, device={"drop": ["cl_khr_fp64"]})
    assert run.code == 1 and "dropped a feature" in run.stdout
    assert "Lost features" in clcheck("diff", old, run.out).stdout
    gained = clcheck("diff", run.out, old)
    assert gained.code == 0 and "Gained features" in gained.stdout


def test_bisect_cannot_judge_a_build_that_does_not_load(clcheck):
    library = clcheck.write("libbroken.so", "no library")
    assert [clcheck(SCALAR, "--icd", library, *flag).code for flag in ([], ["--bisect"])] == [2, 125]


def test_icd_runs_that_library_whatever_the_loader_is_told(clcheck, tmp_path):
    driver = clcheck.run(SCALAR).record["driver"]
    (tmp_path / "none").mkdir()
    run = clcheck.run(SCALAR, "--icd", driver["library"],
                      env={"OCL_ICD_VENDORS": tmp_path / "none", "OCL_ICD_FILENAMES": "libabsent.so"})
    assert (run.code, run.record["driver"]) == (0, driver)
    assert driver["build_id"]
