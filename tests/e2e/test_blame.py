"""The driver is blamed for its own faults alone."""

import os
import subprocess

import pytest
from driving import CLCHECK, IS_SANITIZED, QUAD, SCALAR, fault

pytestmark = pytest.mark.cold
OWN_MOUNTS = ["unshare", "--user", "--map-root-user", "--mount"]
needs_plain_build = pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer reserves terabytes of memory")


def known_hang(clcheck):
    bug = {"cases": [QUAD], "statuses": ["Timeout"], "evidence": "^no progress .* in the launch", "reason": "spins"}
    return ["--known", clcheck.known(bug)]


def run_after(clcheck, preparation, *arguments, within=(), **setting):
    """Runs QUAD from a shell that has carried out `preparation`."""
    command = [CLCHECK, QUAD, "--level", "smoke", "--repro-seconds", 0, *arguments]
    return clcheck.execute([*within, "bash", "-c", preparation + ' && exec "$@"', "bash", *command], **setting)


def assert_no_verdict(run, cause, code=2):
    assert run.code == code and cause in run.stderr, run
    assert "Crash" not in run.stdout and "FAILED" not in run.stdout, run


def test_known_hang_gets_a_short_deadline_and_a_pack_of_its_own(clcheck):
    run = clcheck.run(SCALAR, QUAD, *known_hang(clcheck), faults=[fault("spin", QUAD)])
    assert (run.code, run.statuses) == (0, {SCALAR: "Pass", QUAD: "ExpectedFail"})
    assert "no progress for 5 s" in run.results[QUAD]["reason"]


def test_short_deadline_of_a_known_hang_does_not_time_the_compiler(clcheck):
    faults = [fault("slow", phase="build"), fault("compile", first=1)]
    run = clcheck.run(QUAD, *known_hang(clcheck), faults=faults)
    assert (run.code, run.statuses) == (0, {QUAD: "Pass"})


@pytest.mark.parametrize("limit", ["-f 16", "-n 9", pytest.param("-v 450000", marks=needs_plain_build),
                                   pytest.param("-d 100000", marks=needs_plain_build)])
def test_tight_limit_gives_no_verdict_and_enters_no_baseline(clcheck, limit):
    baseline = clcheck.write("baseline.csv", "")
    # Whether the driver would get by depends on the machine.
    run = run_after(clcheck, f"ulimit {limit}", "--baseline", baseline, "--update-baseline", faults=[fault("abort")])
    assert_no_verdict(run, f"ulimit {limit[:2]}")
    assert QUAD not in baseline.read_text()


def test_end_of_the_cpu_time_cannot_be_bisected(clcheck):
    run = run_after(clcheck, "ulimit -t 2", "--bisect", faults=[fault("spin", phase="build")])
    assert_no_verdict(run, "ulimit -t", code=125)


@needs_plain_build
def test_generous_limits_excuse_no_crash(clcheck):
    kibibytes = (4 << 20) + os.cpu_count() * (128 << 10)
    run = run_after(clcheck, f"ulimit -v {kibibytes} -d {kibibytes} -f 100000 -n 256 -t 600",
                    faults=[fault("abort", phase="build")])
    assert run.code == 1 and f"Crash {QUAD}" in run.stdout, run


@pytest.mark.parametrize("variable, flags, cause", [("TMPDIR", [], "(TMPDIR)"),
                                                    ("POCL_CACHE_DIR", ["--driver-cache"], "cache folder")])
def test_full_disk_gives_no_verdict(clcheck, tmp_path, variable, flags, cause):
    small = tmp_path / "small"
    small.mkdir()
    mount = f"mount -t tmpfs -o size=64k none '{small}'"
    if subprocess.run([*OWN_MOUNTS, "sh", "-c", mount], capture_output=True).returncode != 0:
        pytest.skip("this user cannot mount a small disk")
    run = run_after(clcheck, mount, *flags, within=OWN_MOUNTS, env={variable: small},
                    faults=[fault("build-error", message="silent")])
    assert_no_verdict(run, cause)


def test_compiler_that_finds_no_space_gives_no_verdict(clcheck):
    run = clcheck.run(SCALAR, QUAD, faults=[fault("build-error", message="No space left on device")])
    assert (run.code, run.statuses) == (2, {SCALAR: "Missing", QUAD: "Missing"})
    assert "no space left" in run.results[QUAD]["reason"]
