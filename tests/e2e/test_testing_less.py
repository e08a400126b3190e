"""A driver that claims less, or a run that tests less, does not pass for the one in the baseline."""

import json
import re
from xml.etree import ElementTree

import pytest
from driving import PAIR, QUAD, SCALAR, TRIO, rewrite

DOUBLE = "vload_vstore.vload2.double2_global.buffer"
CONFIG = dict(supported=True, subnormals=True, infinities=True, round_to_nearest=True,
              correctly_rounded_divide_sqrt=False)
DEVICE = {"claims": ["cl_khr_fp64", "__opencl_c_subgroups"], "float": CONFIG, "double": CONFIG, "api_version": 300,
          "languages": [120, 300], "language": 300, "parameter_bytes": 1024, "local_bytes": 1 << 20}


def run_on(clcheck, results, level="quick", **claims):
    out = clcheck.stored(results, level=level)
    record = json.loads((out / "run.json").read_text())
    record["device"].update({**DEVICE, **claims})
    (out / "run.json").write_text(json.dumps(record))
    return out


def recorded(clcheck, *runs):
    baseline = clcheck.new_path("fails")
    for run in runs:
        assert clcheck.report(run, "--baseline", baseline, "--update-baseline").code == 0
    return baseline


def gates(clcheck, old, new):
    """The exit codes with a file as the baseline, with the folder, and of diff."""
    return [clcheck.report(new, "--baseline", recorded(clcheck, old)).code, clcheck.report(new, "--baseline", old).code,
            clcheck("diff", old, new).code]


@pytest.mark.parametrize("claims, code", [
    ({"claims": ["__opencl_c_subgroups"]}, 1), ({"claims": ["cl_khr_fp64"]}, 1), ({"embedded": True}, 1),
    ({"float": {**CONFIG, "subnormals": False}}, 1), ({"double": {**CONFIG, "supported": False}}, 1),
    ({"api_version": 120}, 1), ({"languages": [120], "language": 120}, 1), ({"parameter_bytes": 256}, 1),
    ({}, 0), ({"local_bytes": 1 << 18}, 0), ({"half": CONFIG}, 0), ({"language": 120, "claims": ["cl_khr_fp64"]}, 0),
], ids=str)
def test_lost_claim_fails_whatever_was_selected(clcheck, claims, code):
    assert gates(clcheck, run_on(clcheck, {SCALAR: "Pass"}), run_on(clcheck, {SCALAR: "Pass"}, **claims)) == [code] * 3


def test_dropped_fp64_fails_a_shard_and_its_report_until_the_baseline_is_updated(clcheck):
    baseline = clcheck.folder / "fails.csv"
    assert clcheck.run(SCALAR, DOUBLE, "--baseline", baseline, "--update-baseline").code == 0
    assert "# clcheck: claim cl_khr_fp64\n" in baseline.read_text()
    assert all(re.fullmatch(r"#.*|[^,]+,\w+", line) for line in baseline.read_text().splitlines())
    run = clcheck.run(SCALAR, DOUBLE, "--baseline", baseline, device={"drop": ["cl_khr_fp64"]})
    assert run.code == 1 and "  cl_khr_fp64\n" in run.stdout and run.stdout.splitlines()[-1].startswith("FAILED")
    report = clcheck.report(run.out)
    failures = [each.get("message") for each in ElementTree.parse(report.out / "junit.xml").iter("failure")]
    assert report.code == 1 and any("cl_khr_fp64" in each for each in failures)
    assert clcheck.report(run.out, "--baseline", baseline, "--update-baseline").code == 0
    assert "fp64" not in baseline.read_text() and clcheck.report(run.out, "--baseline", baseline).code == 0


def test_printf_that_prints_nothing_fails(clcheck):
    case = "printf.printf.int.signed_d"
    old = clcheck.run(case)
    new = clcheck.run(case, faults=[rewrite(r"\bprintf\(", "silent(", prelude="#define silent(...) 0")])
    assert (new.code, new.statuses) == (0, {case: "Warn"})
    if old.statuses[case] != "Pass":
        old.out = clcheck.stored({case: "Pass"}, level="smoke")
    assert gates(clcheck, old.out, new.out) == [1, 1, 1]


@pytest.mark.parametrize("before, now, code", [
    ("Pass", "Warn", 1), ("Warn", "Warn", 0), ("Warn", "Pass", 0), ("Pass", {"status": "Warn", "phase": "launch"}, 0),
    ({"status": "Warn", "phase": "launch"}, "Warn", 1),
], ids=str)
def test_values_that_become_doubtful_fail(clcheck, before, now, code):
    assert gates(clcheck, run_on(clcheck, {SCALAR: before}), run_on(clcheck, {SCALAR: now})) == [code] * 3


def test_warning_of_a_case_that_never_passed_in_the_baseline_passes(clcheck):
    def code(case, **claims):
        return clcheck.report(run_on(clcheck, {case: "Warn"}, **claims), "--baseline", baseline).code

    half = "math.sqrt.half.buffer"
    baseline = recorded(clcheck, run_on(clcheck, {SCALAR: "Pass", half: "Skip"}), run_on(clcheck, {PAIR: "Pass"}))
    assert [code(case) for case in TRIO] == [1, 1, 0]
    assert code(half, half=CONFIG, claims=[*DEVICE["claims"], "cl_khr_fp16"]) == 0


def test_whole_level_is_recorded_in_one_line_and_an_update_changes_nothing_twice(clcheck):
    run = run_on(clcheck, {**dict.fromkeys(clcheck.list("--level", "smoke"), "Pass"), QUAD: "Warn"}, level="smoke")
    baseline = recorded(clcheck, run)
    content = baseline.read_text()
    assert re.findall("cases (.*)", content) == ["*"] and content.endswith(f"\n{QUAD},Warn\n")
    assert content == recorded(clcheck, run, run).read_text()


def test_terms_as_editors_and_spreadsheets_save_them(clcheck):
    old = run_on(clcheck, {SCALAR: "Pass", QUAD: "Fail"})
    baseline = recorded(clcheck, old)
    *terms, entry = baseline.read_text().splitlines()
    clcheck.write(baseline.name, "\ufeff" + "".join(f' "{line.upper()}";\xa0\r\n' for line in terms) + entry)
    same = clcheck.report(old, "--baseline", baseline)
    assert (same.code, same.stderr) == (0, "")
    assert clcheck.report(run_on(clcheck, {SCALAR: "Pass"}, embedded=True), "--baseline", baseline).code == 1
    bad = clcheck.report(old, "--baseline", clcheck.write("bad", "\n# clcheck: level fast\n"))
    assert bad.code == 2 and "bad:2" in bad.stderr


def test_old_baseline_works_as_before_with_a_note(clcheck):
    report = clcheck.report(run_on(clcheck, {SCALAR: "Warn", QUAD: "Fail"}, embedded=True), "--baseline",
                            clcheck.write("fails.csv", f"{QUAD},Fail\n"))
    assert report.code == 0 and "--update-baseline" in report.stderr


def test_run_at_another_level_says_so(clcheck):
    smoke, quick = run_on(clcheck, {QUAD: "Pass"}, level="smoke"), run_on(clcheck, {QUAD: "Fail"})
    for baseline in (recorded(clcheck, smoke), smoke):
        higher = clcheck.report(quick, "--baseline", baseline)
        assert higher.code == 1 and "--level smoke" in higher.stderr and "--level smoke" in higher.stdout
    for baseline in (recorded(clcheck, quick), quick):
        lower = clcheck.report(smoke, "--baseline", baseline)
        assert lower.code == 0 and "--level quick" in lower.stderr


def test_folder_of_another_device_gets_a_warning(clcheck):
    old, new = (clcheck.stored({SCALAR: "Pass"}, name=name) for name in ("Old chip", "New chip"))
    for run in (clcheck.report(new, "--baseline", old), clcheck("diff", old, new)):
        assert run.code == 0 and "another device: Old chip" in run.stderr


def test_edition_that_does_not_exist_is_refused(clcheck):
    assert clcheck.list(*TRIO, "--edition", 1) == TRIO
    for edition in (0, 999):
        run = clcheck("list", "--edition", edition)
        assert run.code == 2 and "--edition" in run.stderr


@pytest.mark.parametrize("option", ["--skips", "--flakes"])
def test_pattern_that_matches_nothing_or_everything_is_named(clcheck, option):
    patterns = clcheck.write("list", "uchar4\npopcuont\nuchar2|\n")
    warnings = clcheck.report(clcheck.stored({SCALAR: "Pass"}), option, patterns).stderr
    assert "list:2: popcuont matches no case" in warnings and "list:3: uchar2| matches every case" in warnings
    assert "list:1" not in warnings


def test_lists_with_no_break_spaces_and_mesas_names(clcheck):
    other = "spec@!opengl 1.1@depthstencil-default_fb-blit samples=2"
    baseline = clcheck.write("fails", f"{other},Fail\n\xa0{QUAD}\xa0,\u200bCrash\n")
    report = clcheck.report(clcheck.stored(dict.fromkeys(TRIO, "Fail")), "--baseline", baseline, "--update-baseline",
                            "--skips", clcheck.write("skips", f"{other}\nuchar2\xa0\n"))
    assert report.csv == {SCALAR: "ExpectedFail", PAIR: "Skip", QUAD: "ExpectedFail"}
    assert baseline.read_text().endswith(f"\n{other},Fail\n\xa0{QUAD},Fail\n{SCALAR},Fail\n")


def test_expected_crash_in_a_results_csv_stays_expected(clcheck):
    stored = clcheck.stored({SCALAR: "Crash", PAIR: "Timeout", QUAD: "Fail"})
    green = clcheck.report(stored, "--baseline", clcheck.report(stored).out / "failures.csv")
    assert clcheck.report(stored, "--baseline", green.out / "results.csv").code == 0
    assert clcheck.report(clcheck.stored({SCALAR: "Pass"}), "--baseline", green.out / "results.csv").code == 1
