"""What --known excuses, and what it does not."""

import json

from driving import PAIR, SCALAR, rewrite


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
        known = clcheck.write("known.json", json.dumps({"platform": ".", "version": ".", "bugs": bugs}))
        spoiler = rewrite(r"(const uchar r = )(popcount\((\w+)\))", r"\1\3 == 156 ? 77 : \2 == 1 ? 99 : \2")
        ran = clcheck.run(SCALAR, "--known", known, "--repro-seconds", 0, level="quick", faults=[spoiler])
        return ran.results[SCALAR]

    partly = run("actual 99 ")
    assert (partly["status"], partly["mismatches"][0]["inputs"]) == ("Fail", "156 (0x9c)")
    assert run("actual 99 ", "^156 ")["status"] == "ExpectedFail"


def test_known_bug_may_name_a_device(clcheck):
    bug = {"cases": [SCALAR], "statuses": ["Fail"], "reason": "wide registers", "device": "avx512"}
    known = clcheck.write("known.json", json.dumps({"platform": ".", "version": ".", "bugs": [bug]}))
    assert [clcheck.report(clcheck.stored({SCALAR: "Fail"}, name=name), "--known", known).code
            for name in ("cpu-AVX512", "cpu-haswell")] == [0, 1]
