"""What becomes of a generated sequence that fails: its reproducer, the known bugs that cover it, and `fuzz`."""

import json
import re

from driving import ROOT

SHIPPED = ["--known", ROOT / "known_bugs"]
LOST_FILL = {"call": "clEnqueueFillBuffer", "action": "nothing"}
LOST_FILL_OF_A_THREAD = {**LOST_FILL, "when": {"thread": "nonzero"}}


def failing_case(clcheck, selector, spoiler):
    """The first that fails only because of the spoiler."""
    options = [selector, *SHIPPED, "--repro-seconds", 0, "-j", 1]
    whole, spoilt = clcheck.run(*options, level="quick"), clcheck.run(*options, level="quick", faults=[spoiler])
    cases = [case for case, status in spoilt.statuses.items() if (whole.statuses[case], status) == ("Pass", "Fail")]
    assert cases, spoilt
    return cases[0]


def known(clcheck, **keys):
    return [*SHIPPED, "--known", clcheck.known({"statuses": ["Fail"], "reason": "fills are lost", **keys})]


def test_reproducer_of_a_sequence_with_threads_tells_a_faulty_driver_from_a_right_one(clcheck):
    case = failing_case(clcheck, "sequences.host_threads.n000*.aliased_buffers", LOST_FILL_OF_A_THREAD)
    run = clcheck.run(case, *SHIPPED, level="quick", faults=[LOST_FILL_OF_A_THREAD])
    source = (run.out / run.results[case]["reproducer"]).read_text()
    assert "pthread_create" in source
    assert len(re.findall(r"\bclEnqueue\w+\(", source)) <= 20
    assert clcheck.reproduce(run, case, LOST_FILL_OF_A_THREAD) == (1, 0)


def test_known_bug_covers_a_sequence_by_what_is_left_of_it(clcheck):
    case = failing_case(clcheck, "sequences.one_queue.n000*.aliased_buffers", LOST_FILL)

    def result(*options):
        return clcheck.run(case, *options, level="quick", faults=[LOST_FILL]).results[case]

    whole = result(*known(clcheck, sequence="clEnqueueFillBuffer"), "--repro-seconds", 0)
    reduced = result(*known(clcheck, sequence="clEnqueueFillBuffer"))
    assert (whole["status"], reduced["status"]) == ("Fail", "ExpectedFail")
    assert "fills are lost" in reduced["note"]
    cut = set(re.findall(r"clEnqueue\w+", whole["source"])) - set(re.findall(r"clEnqueue\w+", reduced["source"]))
    assert cut
    assert result(*known(clcheck, sequence="|".join(rf"{name}\b" for name in cut)))["status"] == "Fail"


def test_sequences_steer_around_a_known_bug_and_still_find_the_next(clcheck):
    case = failing_case(clcheck, "sequences.one_queue.n000*.aliased_buffers", LOST_FILL)
    options = [case, *known(clcheck, avoid="clEnqueueFillBuffer"), "--repro-seconds", 0]
    steered = clcheck.run(*options, level="quick", faults=[LOST_FILL])
    assert (steered.code, steered.statuses, clcheck.occasions()) == (0, {case: "Pass"}, 0), steered
    assert "steered around known bugs" in steered.results[case]["reason"]
    lost_copy = {"call": "clEnqueueCopyBuffer", "action": "nothing"}
    assert clcheck.run(*options, level="quick", faults=[LOST_FILL, lost_copy]).statuses == {case: "Fail"}


def test_fuzz_takes_selectors(clcheck, tmp_path):
    options = ["--minutes", 0.001, "--seed", 900, "--repro-seconds", 0, "--out", "found", "-j", 1, *SHIPPED]
    run = clcheck("fuzz", "sequences.two_queues.*.aliased_buffers", *options,
                  faults=[{"call": "clEnqueueReadBuffer", "action": "nothing"}])
    assert run.code == 1 and run.stdout.endswith("failures in found/seed-900\n"), run
    cases = [json.loads(line)["id"] for line in (tmp_path / "found/seed-900/results.jsonl").read_text().splitlines()]
    assert cases and all(re.fullmatch(r"sequences\.two_queues\.\w+\.aliased_buffers", case) for case in cases)
    fixed = clcheck("fuzz", "sequences.writer_and_reader", *options)
    assert fixed.code == 2 and "follows the seed" in fixed.stderr
