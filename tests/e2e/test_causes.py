"""Failures are grouped by their evidence, and each cause comes with what it takes to report it."""

import re
import shlex
from xml.etree import ElementTree

from driving import PAIR, QUAD, SCALAR, TRIO, fault, rewrite, wrong_lane, wrong_value


def crash(function, frame):
    return {"status": "Crash", "reason": f"SIGSEGV at {function} in the host phase", "phase": "host", "host": True,
            "cause": f"buffers.{function}: SIGSEGV at {function} in the host phase", "signal": "SIGSEGV",
            "stack": [f"{frame} (libchip.so+0x10)"]}


def test_one_bug_is_one_cause_and_the_worst_comes_first(clcheck):
    results = {f"conversions.convert_{target}_sat{mode}.double.buffer": wrong_value("nan (0x7ff8)", "0", "-128 (0x80)")
               for target in ("char", "uint4") for mode in ("", "_rte", "_rtn")}
    results |= {"math.fract.float.buffer": wrong_value("-0", "-0", "0"),
                "math.fract.double.buffer": wrong_value("-inf", "-0", "0"),
                "math.fract.double.literal": wrong_value("-inf", "-0", "0"),
                "math.fract.half.buffer": wrong_value("nan", "any NaN", "0.9995"),
                "buffers.clEnqueueReadBuffer.sub_buffer.mixed_shapes": crash("clEnqueueReadBuffer", "find_parent"),
                "buffers.clEnqueueMapBuffer.sub_buffer.mixed_shapes": crash("clEnqueueMapBuffer", "find_parent"),
                "math.sin.float.buffer": {"status": "Warn", "reason": "doubtful"}, "math.cos.float.buffer": "Pass",
                "math.tan.float.buffer": "ExpectedFail"}
    report = clcheck.report(clcheck.stored(results))
    summary = (report.out / "summary.md").read_text()
    rows = [line.split(" | ") for line in summary.replace("\\", "").splitlines() if line.endswith("` |")]
    assert [int(row[2]) for row in rows] == [2, 6, 3, 1]
    titles = [row[1] for row in rows]
    assert "find_parent" in titles[0] and titles[1] == "saturating conversions: NaN becomes the top bit, where 0 is due"
    assert {each.get("message") for each in ElementTree.parse(report.out / "junit.xml").findall("*/testcase/*")
            if each.tag in ("failure", "error")} == set(titles)
    assert sorted(titles, key=report.stdout.index) == titles
    assert "1 passed, 12 failed (4 causes), 1 known failure, 1 warning" in summary


def test_rerun_and_reproducer_show_the_failure_that_they_stand_with(clcheck):
    other = "integer.clz.uchar.buffer"
    faults = [wrong_lane(), fault("segfault", SCALAR), rewrite(r"const uchar r = clz\(\w+\)", r"\0 + 1")]
    run = clcheck.run(*TRIO, other, faults=faults)
    assert run.statuses == {SCALAR: "Crash", PAIR: "Pass", QUAD: "Fail", other: "Fail"}
    for case in (SCALAR, QUAD, other):
        result = run.results[case]
        out = clcheck.new_path("again")
        again = clcheck.execute(["env", *shlex.split(result["rerun"]), "--out", out], out, faults=faults)
        assert [again.results[case].get(key) for key in ("status", "mismatches", "signal")] == [
            result.get(key) for key in ("status", "mismatches", "signal")]
        assert (result["reproducer"], result["reproducer_run"]) == (f"repro/{case}.c", "shows the fault")


def test_offered_entry_excuses_its_failure_and_no_other(clcheck):
    run = clcheck.run(*TRIO, faults=[wrong_lane()])
    entry = re.search("```json\n(.*)```", (run.out / "causes" / f"{QUAD}.md").read_text(), re.S)[1]
    known = clcheck.write("known.json", entry)
    assert clcheck.run(*TRIO, "--known", known, faults=[wrong_lane()]).statuses[QUAD] == "ExpectedFail"
    unwritten = rewrite(r"const uchar4 r = popcount\(\w+\)", r"return; \0")
    assert clcheck.run(QUAD, "--known", known, faults=[unwritten]).statuses[QUAD] == "Fail"
