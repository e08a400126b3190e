"""Workers, signals and the terminal."""

import os
import pty
import re
import signal
from pathlib import Path

import pytest
from driving import QUAD, SCALAR, fault, wait_until

HANG = fault("hang", phase="build")


def children_of(process):
    children = []
    for status in Path("/proc").glob("[0-9]*/status"):
        try:
            if f"\nPPid:\t{process.pid}\n" in status.read_text():
                children.append(status.parent)
        except OSError:
            continue
    return children


def is_running(child):
    try:
        return "\nState:\tZ" not in (child / "status").read_text()
    except OSError:
        return False


def start_hanging(clcheck, *arguments, workers=1, **setting):
    process = clcheck.start(*arguments, "--level", "smoke", faults=[HANG], **setting)
    wait_until(lambda: clcheck.occasions() >= workers or process.poll() is not None)
    assert process.poll() is None
    return process


@pytest.mark.parametrize("sent, code", [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_no_worker_outlives_the_supervisor(clcheck, sent, code):
    process = start_hanging(clcheck, SCALAR, QUAD, "--pack", 1, "-j", 2, workers=2)
    workers = children_of(process)
    assert len(workers) == 2
    process.send_signal(sent)
    assert process.wait() == code
    wait_until(lambda: not any(map(is_running, workers)))


def test_ctrl_c_keeps_finished_results_and_blames_nobody(clcheck, tmp_path):
    out = tmp_path / "out"
    process = clcheck.start(SCALAR, QUAD, "--pack", 1, "-j", 1, "--out", out, faults=[{**HANG, "nth": 2}])
    wait_until(lambda: clcheck.occasions() == 2)
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait() == 130
    statuses = [line.split(",")[1] for line in (out / "results.csv").read_text().splitlines()]
    assert [status for status in statuses if status != "Missing"] == ["Pass"]


def test_in_process_starts_no_worker(clcheck):
    assert children_of(start_hanging(clcheck, SCALAR, "--in-process")) == []


@pytest.mark.parametrize("flags, is_kept", [([], False), (["--driver-cache"], True)])
def test_driver_cache_is_kept_only_on_request(clcheck, tmp_path, flags, is_kept):
    process = start_hanging(clcheck, SCALAR, *flags, env={"POCL_CACHE_DIR": tmp_path, "POCL_KERNEL_CACHE": 1})
    (worker,) = children_of(process)
    variables = (worker / "environ").read_bytes().split(b"\0")
    assert (b"POCL_CACHE_DIR=" + bytes(tmp_path) in variables) == is_kept
    assert (b"POCL_KERNEL_CACHE=1" in variables) == is_kept


@pytest.mark.parametrize("no_color", [None, "1"])
def test_terminal_gets_a_bar_with_the_time_left(clcheck, no_color):
    screen, terminal = pty.openpty()
    # One pack ends at once, and the other keeps the bar on the screen.
    faults = [fault("error", SCALAR, phase="build"), fault("hang", QUAD, phase="build")]
    clcheck.start(SCALAR, QUAD, "--pack", 1, "-j", 1, stdout=terminal, faults=faults,
                  env={"TERM": "xterm", "NO_COLOR": no_color})
    os.close(terminal)
    shown = b""
    while not re.search(rb"\r\[#+ +\] 1/2 cases.* \d+:\d\d left", shown):
        shown += os.read(screen, 4096)
    os.close(screen)
    assert SCALAR.encode() in shown
    assert bool(re.search(rb"\x1b\[[\d;]*m", shown)) == (no_color is None)


def test_pipe_gets_plain_lines(clcheck, tmp_path):
    with open(tmp_path / "log", "wb") as log:
        assert clcheck.start(SCALAR, stdout=log, faults=[fault("error", phase="build")]).wait() == 1
    shown = (tmp_path / "log").read_bytes()
    assert f"\nFail {SCALAR}\n".encode() in shown
    assert re.search(rb"\ninteger +0 +0 +1 ", shown)
    assert b"\r" not in shown and b"\x1b" not in shown


@pytest.mark.parametrize("leaks, starts", [([], 1), ([fault("leak", phase="build", first=1)], 2)])
def test_worker_whose_driver_leaks_starts_again(clcheck, leaks, starts):
    harmless_start = fault("error", phase="start", code=0)
    run = clcheck.run(SCALAR, QUAD, "--pack", 1, "-j", 1, faults=[harmless_start, *leaks])
    assert (run.code, clcheck.occasions()) == (0, starts)
