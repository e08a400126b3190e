"""The sequences hold on a driver that runs commands as late, and as far out of order, as the rules allow."""

import json
import sys
from pathlib import Path

import pytest
from driving import ROOT

OPTIONS = ["--known", ROOT / "known_bugs", "--repro-seconds", 0]
SAMPLES = {"needed": ["sequences.*.n0003.*", "sequences.writer_and_reader.fill_buffer.*"],
           "newest": ["sequences.*.n0002.*", "sequences.writer_and_reader.map_buffer_for_writing.*"],
           "random": ["sequences.*.n0000.*", "sequences.*.n0001.*"]}


def reorder(order):
    return {"call": "cl.*", "action": "reorder", "order": order, "seed": 7}


def failures(run):
    return {case for case, status in run.statuses.items() if status not in ("Pass", "Skip", "Warn", "ExpectedFail")}


@pytest.mark.parametrize("order", SAMPLES)
def test_sequences_pass_in_any_legal_order(clcheck, order):
    run = clcheck.run(*SAMPLES[order], *OPTIONS, level="quick", faults=[reorder(order)])
    assert clcheck.occasions() > 1000, run
    assert list(run.statuses.values()).count("Pass") > len(run.statuses) / 2, run
    if failures(run):
        # The driver beneath may have a bug that no list has, but then it has it without the layer too.
        assert failures(clcheck.run(*failures(run), *OPTIONS, level="quick")) == failures(run), run


@pytest.mark.parametrize("order, unordered", [("needed", [1]), ("newest", [1]), ("random", range(2, 20))])
def test_mock_reorders_only_what_nothing_orders(clcheck, order, unordered):
    run = clcheck.execute([sys.executable, Path(__file__).with_name("order_probe.py")], faults=[reorder(order)])
    assert run.code == 0, run
    last = json.loads(run.stdout)
    assert (last["in order"], last["chained"]) == (20, 20) and last["unordered"] in unordered


@pytest.mark.parametrize("order, action", [("needed", "drop-waits"), ("newest", "drop-last-wait")])
def test_a_missing_dependency_gives_wrong_bytes(clcheck, order, action):
    cases = ["sequences.*_queues.n0000", "sequences.*_queues.n0004", *OPTIONS]
    whole = clcheck.run(*cases, level="quick", faults=[reorder(order)])
    spoilt = clcheck.run(*cases, level="quick", faults=[{"call": "clEnqueue.*", "action": action}, reorder(order)])
    assert "Fail" in [spoilt.statuses[case] for case in failures(spoilt) - failures(whole)], spoilt


def test_a_missing_flush_shows(clcheck):
    case = "sequences.two_queues.n0000.aliased_buffers"
    run = clcheck.run(case, *OPTIONS, "--timeout", 1, level="quick",
                      faults=[{"call": "clFlush", "action": "nothing"}, reorder("needed")])
    # A wait never ends, or a callback never comes.
    assert run.statuses[case] in ("Timeout", "Fail"), run
