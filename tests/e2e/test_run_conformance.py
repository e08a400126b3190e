"""run_conformance.py, and what else clcheck does as the CTS does."""

import json
import runpy
import sys

import pytest
from driving import CLCHECK, QUAD, ROOT, SCALAR, wrong_lane

SCRIPT = ROOT / "run_conformance.py"


def run_plan(clcheck, plan, *arguments, **setting):
    out = clcheck.new_path("campaign")
    command = [sys.executable, SCRIPT, clcheck.write("plan.csv", plan), *arguments, "--level", "smoke", "--out", out]
    return clcheck.execute(command, out, env={"CLCHECK": CLCHECK}, **setting)


def test_rows_go_into_one_report_and_a_failure_is_exit_1(clcheck, tmp_path):
    plan = (f'\ufeff# ours\r\n\r\n One ; clcheck\xa0{SCALAR} \r\n"Two, quoted",CLCHECK {QUAD},\r\n'
            "CL_DEVICE_TYPE_ACCELERATOR, Three, clcheck abs_diff\r\n")
    run = run_plan(clcheck, plan, "CL_DEVICE_TYPE_ALL", "log=logs", faults=[wrong_lane()])
    assert (run.code, run.csv) == (1, {SCALAR: "Pass", QUAD: "Fail"})
    assert ">> TEST on CL_DEVICE_TYPE_ALL FAILED (1 FAILURES)" in run.stdout
    assert run.stdout.endswith("Testing complete.  1 failures for 2 tests.\n")
    (log,) = (tmp_path / "logs").glob("opencl_conformance_results_*.log")
    assert "popcount: gives a wrong value" in log.read_text()
    assert run_plan(clcheck, plan, "One", faults=[wrong_lane()]).csv == {SCALAR: "Pass"}


def test_row_of_the_cts_that_is_not_covered_never_passes(clcheck):
    plan = "Halves,half/test_half -w\nOpenGL,gl\\test_gl\nOffline,half/test_half --compilation-mode binary\n"
    run = run_plan(clcheck, plan, "--exclude", "vstore*", "--exclude", "vloada_half")
    verdicts = [line.split()[:2] for line in run.stdout.splitlines() if line.startswith("  ")]
    assert (run.code, verdicts) == (0, [["Halves", "PASSED"], ["OpenGL", "NOT"], ["Offline", "NOT"]])
    nothing = run_plan(clcheck, plan, "OpenGL")
    assert nothing.code == 2 and "PASSED" not in nothing.stdout


@pytest.mark.parametrize("plan, message", [
    ("A,clcheck\nno command\n", "plan.csv:2"), ("A,rm x\n", "plan.csv:1"), ("A,clcheck 'open\n", "plan.csv:1"),
    ("A,clcheck --level full\nB,clcheck\n", "one level"), ("#" * 2_000_000, "limit"),
], ids=lambda value: value[:20])
def test_bad_plan_is_refused_before_anything_runs(clcheck, plan, message):
    run = run_plan(clcheck, plan)
    assert run.code == 2 and message in run.stderr and not run.out.exists()


@pytest.mark.parametrize("level", ["quick", "full"])
def test_shipped_plan_holds_every_case_of_its_level(clcheck, level):
    rows = [row for row in runpy.run_path(str(SCRIPT))["read_plan"](level) if not row.arguments[0].startswith("--")]
    assert sorted(case for row in rows for case in clcheck.list(*row.arguments)) == sorted(
        clcheck.list("--level", level))


def test_host_cases_run_once_in_a_plan(clcheck):
    script = runpy.run_path(str(SCRIPT))
    rows = [row for row in script["read_plan"]("full") if "--route" in row.arguments][:1]
    script["take_levels"](rows)
    listed = clcheck.list(*rows[0].arguments[2:])
    host = clcheck.list(*(f"{suite}.*.*.*" for suite in script["HOST_SUITES"]))
    assert set(clcheck.list()) - set(listed) == set(host)


def test_row_of_a_newer_edition_is_skipped(clcheck):
    run = run_plan(clcheck, f"Old,clcheck {SCALAR}\nNew,clcheck buffers\n", "--edition", 1)
    assert (run.code, run.csv) == (0, {SCALAR: "Pass"}) and "1 skipped" in run.stdout


def test_selectors_that_stand_for_the_cts_exist(clcheck):
    script = runpy.run_path(str(SCRIPT))
    for selectors in [*script["COVERED"].values(), *script["PARTLY_COVERED"].values()]:
        assert clcheck.list(*selectors)


def test_variables_of_the_cts(clcheck, tmp_path):
    variables = {"CL_DEVICE_TYPE": "CL_DEVICE_TYPE_ALL", "CL_PLATFORM_INDEX": 0, "CL_DEVICE_INDEX": 0,
                 "CL_CONFORMANCE_RESULTS_FILENAME": "verdicts.json"}
    assert clcheck.run(SCALAR, QUAD, env=variables, faults=[wrong_lane()]).code == 1
    assert json.loads((tmp_path / "verdicts.json").read_text())["results"] == {SCALAR: "pass", QUAD: "fail"}
    for name in ("CL_DEVICE_TYPE", "CL_PLATFORM_INDEX", "CL_DEVICE_INDEX"):
        run = clcheck.run(SCALAR, env={**variables, name: 99})
        assert run.code == 2 and f"{name}='99'" in run.stderr
