"""What --known excuses, and what it does not."""

import json

import pytest
from driving import PAIR, ROOT, SCALAR, fault, rewrite


def test_known_bug_is_for_its_driver_and_statuses_alone(clcheck):
    bug = {"cases": ["popcount"], "statuses": ["Fail"], "reason": "counts\xa0wrongly"}
    known = clcheck.write("known.json", json.dumps({"platform": "^Platform$", "version": "^1\\.0", "bugs": [bug]}))
    stored = clcheck.stored({SCALAR: "Fail", PAIR: "Pass"})
    report = clcheck.report(stored, "--known", known)
    assert (report.code, report.csv) == (0, {SCALAR: "ExpectedFail", PAIR: "Pass"})
    assert "known bug: counts wrongly" in report.stdout and "known bug not seen" in report.stdout
    assert clcheck.report(clcheck.stored({SCALAR: "Crash"}), "--known", known).code == 1
    assert clcheck.report(stored, "--known", known, "--baseline", clcheck.write("b", f"{PAIR},Fail")).code == 1
    clcheck.write("known.json", known.read_text().replace("^1", "^2"))
    assert clcheck.report(stored, "--known", known).code == 1


def test_evidence_must_explain_every_wrong_value_and_not_just_the_first(clcheck):
    def run(*evidence):
        bugs = [{"cases": [SCALAR], "statuses": ["Fail"], "reason": "miscounts", "evidence": each} for each in evidence]
        known = clcheck.known(*bugs)
        spoiler = rewrite(r"(const uchar r = )(popcount\((\w+)\))", r"\1\3 == 156 ? 77 : \2 == 1 ? 99 : \2")
        ran = clcheck.run(SCALAR, "--known", known, "--repro-seconds", 0, level="quick", faults=[spoiler])
        return ran.results[SCALAR]

    partly = run("actual 99 ")
    assert (partly["status"], partly["mismatches"][0]["inputs"]) == ("Fail", "156 (0x9c)")
    assert run("actual 99 ", "^156 ")["status"] == "ExpectedFail"


def test_known_bug_may_name_a_device(clcheck):
    bug = {"cases": [SCALAR], "statuses": ["Fail"], "reason": "wide registers", "device": "avx512"}
    known = clcheck.known(bug)
    assert [clcheck.report(clcheck.stored({SCALAR: "Fail"}, name=name), "--known", known).code
            for name in ("cpu-AVX512", "cpu-haswell")] == [0, 1]


def test_driver_without_entries_is_told_so_and_entries_hold_for_a_range(clcheck):
    def report(file, entry):
        bug = {"cases": [SCALAR], "statuses": ["Fail"], "reason": "miscounts", **entry}
        known = clcheck.write("known.json", json.dumps({"platform": ".", "bugs": [bug], **file}))
        ran = clcheck.report(clcheck.stored({SCALAR: "Fail"}), "--known", known)
        return ran.code, 'nothing for this driver, so it excuses no failure: the platform is "Platform"' in repr(ran)

    assert report({"since": "0.9", "until": "1"}, {}) == report({"version": "."}, {"since": "1.0"}) == (0, False)
    assert report({"version": "^6"}, {}) == report({"since": "1.1"}, {"until": "2"}) == (1, True)
    assert report({"until": "3"}, {"until": "0.10"}) == (1, True)
    assert report({}, {})[0] == report({"since": "new"}, {})[0] == report({"since": "2", "until": "1"}, {})[0] == 2


@pytest.mark.parametrize("case, planted", [
    ("math.sin.float4.buffer", rewrite(r"r = sin\(a0\)", "r = fabs(a0) < 1.0f ? (float4)42 : sin(a0)")),
    ("operators.divide.float4.relaxed",
     rewrite(r"r = (.*);", r"r = as_float4(as_int4(\1) | (as_int4(a0) == 0x3f800000 & 0x7fc00000));")),
    ("math.floor.float.literal", fault("nothing")),
    ("math.floor.float16.literal", fault("nothing", "math.floor.float16.literal")),
    ("printf.printf.int16.signed_d", fault("build-error", "printf.printf.int16.signed_d", message="error: new")),
], ids=lambda each: each if isinstance(each, str) else "")
def test_shipped_entry_hides_no_other_fault(clcheck, case, planted):
    run = clcheck.run(case, "--known", ROOT / "known_bugs", "--repro-seconds", 0, level="quick", faults=[planted])
    assert (run.code, run.statuses) == (1, {case: "Fail"})
    assert planted["action"] == "build-error" or run.results[case]["wrong"] > 0


def test_report_sees_a_late_fault_of_another_kind_and_says_what_it_cannot_see(clcheck):
    def report(*evidence):
        bugs = [{"cases": [SCALAR], "statuses": ["Fail"], "reason": "miscounts", "evidence": each} for each in evidence]
        return clcheck.report(run.out, "--known", clcheck.known(*bugs))

    spoiler = rewrite(r"(const uchar r = )(popcount\((\w+)\))", r"\1\3 == 156 ? 0 : \2 == 1 ? 99 : \2")
    run = clcheck.run(SCALAR, "--repro-seconds", 0, level="quick", faults=[spoiler])
    assert report("actual 99 ").code == 1
    whole = report("actual 99 ", "^156 ")
    assert whole.code == 0 and "only the stored wrong values were compared" in whole.stdout


def test_new_stray_write_in_a_failing_case_is_a_regression(clcheck):
    wrong = {"status": "Fail", "values": 9, "wrong": 1, "reason": "1 of 9 values wrong"}
    # As it was stored before results had the key "stray".
    strays = {**wrong, "reason": "wrote outside its results in 1 place; 1 of 9 values wrong"}
    before, older, now = (clcheck.stored({SCALAR: each}) for each in (wrong, strays, {**strays, "stray": 1}))
    assert [clcheck.report(now, "--baseline", each).code for each in (before, older)] == [1, 0]
    assert [clcheck("diff", each, now).code for each in (before, older)] == [1, 0]
