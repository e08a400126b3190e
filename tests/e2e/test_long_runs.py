"""Resuming, shards and merging."""

import random
import time

import pytest
from driving import CLCHECK, PAIR, QUAD, SCALAR, TRIO, fault, wait_until, wrong_lane

CASES = [*TRIO, "integer.abs_diff.uint.buffer", "integer.abs_diff.uint.literal", "reductions.isamax.float.buffer"]


def test_killed_and_sharded_runs_agree_with_a_plain_one(clcheck, tmp_path):
    faults = [wrong_lane()]
    plain = clcheck.run(*CASES, faults=faults)
    assert (plain.csv[QUAD], plain.csv[PAIR]) == ("Fail", "Pass")

    out = tmp_path / "killed"
    log = out / "results.jsonl"
    delays = random.Random(1)
    for finished in (1, 2, 4):
        process = clcheck.start(*CASES, "--level", "smoke", "-j", 1, "--pack", 1, "--out", out, "--resume",
                                faults=faults)
        wait_until(lambda: process.poll() is not None or log.exists() and log.read_text().count("\n") >= finished)
        time.sleep(delays.random() * 0.15)
        process.kill()
        process.wait()
        kept = log.read_text().splitlines()[:finished]
        log.write_text(log.read_text() + '{"id":"integer.torn')
    resumed = clcheck.run(*CASES, "--resume", out=out, faults=faults)
    assert (resumed.code, resumed.csv) == (1, plain.csv)
    assert all(line in log.read_text() for line in kept if '"Pass"' in line)

    shards = [clcheck.run(*CASES, "--shard", f"{index}/3", faults=faults) for index in (1, 2, 3)]
    assert sum(len(shard.csv) for shard in shards) == len(CASES)
    merged = clcheck.report(*(shard.out for shard in shards))
    assert (merged.code, merged.csv) == (1, plain.csv)
    assert (merged.out / merged.results[QUAD]["reproducer"]).exists()
    partial = clcheck.report(shards[0].out, shards[2].out)
    assert (partial.code, partial.csv) == (1, {**plain.csv, **dict.fromkeys(shards[1].csv, "Missing")})


def test_case_that_takes_the_machine_down_ends_as_a_crash(clcheck, tmp_path):
    out = tmp_path / "out"
    for _ in range(3):
        process = clcheck.start(SCALAR, QUAD, "--level", "smoke", "--out", out, "--resume",
                                faults=[fault("hang", QUAD)])
        wait_until(lambda: clcheck.occasions() > 0)
        process.kill()
        process.wait()
    run = clcheck.run(SCALAR, QUAD, "--resume", out=out, faults=[fault("hang", QUAD)])
    assert (run.code, run.csv, clcheck.occasions()) == (1, {SCALAR: "Pass", QUAD: "Crash"}, 0)


def test_full_disk_is_exit_2_and_can_be_resumed(clcheck, tmp_path):
    # Skips need no compiler, which the limit would hit too.
    arguments = ["abs_diff", "popcount", SCALAR, "--skips", clcheck.write("skips", "abs_diff|short|int\\d|long|r\\d")]
    out = tmp_path / "out"
    full = clcheck.execute(["sh", "-c", 'ulimit -f 16; exec "$@"', "sh", CLCHECK, *arguments, "--out", out])
    assert full.code == 2 and "results.jsonl" in full.stderr
    resumed = clcheck.run("--resume", level="quick", out=out)
    assert sorted(resumed.csv) == sorted(clcheck.list("abs_diff", "popcount"))
    assert resumed.csv[SCALAR] == "Pass"


def test_resume_refuses_another_seed_or_driver(clcheck):
    first = clcheck.run(SCALAR)
    for arguments, device, difference in ((["--seed", 2], None, "seed"), ([], {"driver_version": "0"}, "driver build")):
        run = clcheck.run(SCALAR, "--resume", *arguments, out=first.out, device=device)
        assert run.code == 2 and difference in run.stderr
        assert run.statuses == {SCALAR: "Pass"}


@pytest.mark.parametrize("change, difference", [({"seed": 2}, "seed"), ({"level": "full"}, "level"),
                                                ({"build": "def"}, "driver build")])
def test_shards_that_disagree_are_refused(clcheck, change, difference):
    one = clcheck.stored({SCALAR: "Pass"}, options={"shard": 1, "shards": 2})
    other = clcheck.stored({QUAD: "Pass"}, options={"shard": 2, "shards": 2}, **change)
    report = clcheck.report(one, other)
    assert report.code == 2 and difference in report.stderr


def test_empty_shard_passes(clcheck):
    assert clcheck.run(SCALAR, "--shard", "2/2").code == 0


def test_each_column_has_its_own_baseline(clcheck):
    runs = [clcheck.stored({QUAD: "Fail"}, name="Old chip"), clcheck.stored({QUAD: "Pass"}, name="New chip")]
    baseline = clcheck.write("fails", f"{QUAD},Fail")
    assert clcheck.report(*runs, "--baseline", baseline).code == 1
    report = clcheck.report(*runs, "--baseline", f"old={baseline}")
    assert report.code == 0
    assert (report.out / "devices/1-old-chip/results.csv").read_text().startswith(f"{QUAD},ExpectedFail")
