"""Whatever a driver does to its worker, the supervisor gives a verdict, keeps its files small and passes nothing."""

import json
from xml.etree import ElementTree

import pytest
from driving import QUAD, SCALAR, fault, wrong_lane

NOT_TEXT = {"parts": ["x", 255, 195, 1], "times": 2_000_000}
EMPTY_ANSWER = json.dumps([5, {"results": [], "reproducer": "", "seconds": 0, "profile": [0] * 9}]) + "\n"


def assert_small_and_well_formed(run):
    assert len(run.stdout + run.stderr) < 1 << 16
    assert sum(path.stat().st_size for path in run.out.rglob("*")) < 1 << 20
    ElementTree.parse(run.out / "junit.xml")
    json.dumps([run.record, run.results])


@pytest.mark.parametrize("action, details", [
    ("scribble", {"message": "no message\n"}), ("scribble", {"message": "half a line"}),
    ("scribble", {"message": EMPTY_ANSWER}),
    ("scribble", {"message": {"parts": ["[" * 1000], "times": 70_000}}),
    ("close", {"phase": "build"}), ("exit", {"phase": "read-back"}), ("segfault", {"phase": "release"}),
], ids=["a line", "half a line", "an empty answer", "no end", "closed files", "exit", "death at release"])
def test_corrupt_worker_costs_only_its_case(clcheck, action, details):
    run = clcheck.run(SCALAR, QUAD, "--repro-seconds", 0, faults=[fault(action, QUAD, **details)])
    assert run.code != 0 and run.statuses[SCALAR] == "Pass" and run.statuses[QUAD] in ("Crash", "Missing"), run
    assert_small_and_well_formed(run)


def test_flood_changes_no_verdict(clcheck):
    run = clcheck.run(SCALAR, QUAD, "--repro-seconds", 0, faults=[fault("flood", phase="build"), wrong_lane()])
    assert run.statuses == {SCALAR: "Pass", QUAD: "Fail"}
    assert_small_and_well_formed(run)


def test_flood_is_no_progress(clcheck):
    run = clcheck.run(QUAD, "--timeout", 1, "--repro-seconds", 0, faults=[fault("endless-flood", phase="build")])
    assert run.statuses == {QUAD: "Timeout"}
    assert_small_and_well_formed(run)


def test_flood_into_the_output_of_printf_fails(clcheck):
    run = clcheck.run("printf.printf.int.signed_d", "--repro-seconds", 0, faults=[fault("flood")])
    assert run.code == 1
    assert_small_and_well_formed(run)


def test_huge_texts_that_are_not_utf8_are_cut(clcheck):
    run = clcheck.run(SCALAR, QUAD, faults=[fault("error", QUAD, phase="build", message=NOT_TEXT)],
                      device=dict.fromkeys(["name", "vendor", "driver_version", "extensions"], NOT_TEXT))
    assert run.statuses == {SCALAR: "Pass", QUAD: "Fail"}
    assert_small_and_well_formed(run)


def test_endless_list_of_extensions_is_refused(clcheck):
    run = clcheck.run(SCALAR, device={"claim": [f"cl_{number}" for number in range(100_000)]})
    assert run.code == 2 and "extensions" in run.stderr and len(run.stderr) < 1000


@pytest.mark.parametrize("action", ["exit", "segfault", "close"])
def test_driver_that_ends_while_it_starts_gives_no_verdict(clcheck, action):
    run = clcheck.run(SCALAR, faults=[fault(action, phase="start")])
    assert run.code == 2 and "did not start" in run.stderr and "PASSED" not in run.stdout
