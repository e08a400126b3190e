"""The driver is blamed for its own faults alone."""

import json

from driving import QUAD, SCALAR, fault


def test_known_hang_gets_a_short_deadline_and_a_pack_of_its_own(clcheck):
    bug = {"cases": [QUAD], "statuses": ["Timeout"], "reason": "spins"}
    known = clcheck.write("known.json", json.dumps({"platform": ".", "version": ".", "bugs": [bug]}))
    run = clcheck.run(SCALAR, QUAD, "--known", known, faults=[fault("hang", QUAD, phase="build")])
    assert (run.code, run.statuses) == (0, {SCALAR: "Pass", QUAD: "ExpectedFail"})
    assert "no progress for 5 s" in run.results[QUAD]["reason"]
