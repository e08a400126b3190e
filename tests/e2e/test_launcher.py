"""Workers behind --launcher. A script stands in for ssh: it joins its arguments for a shell."""

import json
import subprocess

import pytest
from driving import CLCHECK, PAIR, QUAD, SCALAR, TRIO, fault, wait_until, wrong_lane

HOST_CASE = "buffers.clEnqueueCopyBuffer.CL_MEM_COPY_OVERLAP.sibling_sub_buffers"
# While the file `down` is there, nothing answers. Like ssh, it tells no signal from a lost connection.
BOARD = """#!/bin/sh
[ -e down ] && echo "no route to the board" >&2 && exit 255
echo "Welcome to the board"
echo $$ >>connections
sh -c "$*" || exit 255
"""


@pytest.fixture
def board(clcheck):
    script = clcheck.write("board", BOARD)
    script.chmod(0o755)
    return ["--launcher", script]


def cut_connections(clcheck):
    for process in (clcheck.folder / "connections").read_text().split():
        subprocess.run(["pkill", "-KILL", "-P", process])


def test_statuses_and_evidence_are_those_of_a_local_run(clcheck, board):
    faults = [wrong_lane(), fault("segfault", SCALAR, message="last words")]
    here, there = (clcheck.run(*TRIO, HOST_CASE, *options, "--dump-kernels", "kernels", faults=faults)
                   for options in ([], board))
    assert there.statuses == here.statuses and there.statuses[SCALAR] == "Crash"
    assert [there.results[SCALAR][key] for key in ("signal", "driver_output")] == ["SIGSEGV", "last words"]
    assert (there.out / there.results[QUAD]["reproducer"]).exists() and "--launcher" in there.results[QUAD]["rerun"]


def test_hang_is_a_timeout_and_leaves_no_temporary_folder(clcheck, board):
    run = clcheck.run(SCALAR, PAIR, *board, "--timeout", 2, "--repro-seconds", 0, faults=[fault("hang", SCALAR)])
    assert run.statuses == {SCALAR: "Timeout", PAIR: "Pass"}
    assert not list(clcheck.folder.glob("clcheck-*"))


@pytest.mark.parametrize("has_shell", [True, False])
def test_arguments_stay_text(clcheck, board, has_shell):
    worker = clcheck.folder / "a worker; $(touch spoilt) 'x'"
    worker.symlink_to(CLCHECK)
    run = clcheck.run(SCALAR, *(board if has_shell else ["--launcher", "env A=1"]), "--worker", worker,
                      "--build-options", "-DX=$(touch_spoilt)")
    assert run.statuses == {SCALAR: "Pass"} and not (clcheck.folder / "spoilt").exists()


def test_worker_of_another_version_is_refused(clcheck):
    other = clcheck.write("other", "#!/bin/sh\necho \"clcheck's keeper, version 9.9\"\nread -r line\n")
    other.chmod(0o755)
    run = clcheck.run(SCALAR, "--worker", other)
    assert run.code == 2 and "the worker is of version 9.9" in run.stderr


def test_machine_that_never_answers_is_no_verdict_at_once(clcheck, board):
    clcheck.write("down", "")
    run = clcheck.run(SCALAR, *board)
    assert run.code == 2 and "no route to the board" in run.stderr and "waiting" not in run.stderr


def start_and_cut(clcheck, board, *options):
    out = clcheck.new_path("out")
    process = clcheck.start(*TRIO, *board, "--level", "smoke", "--pack", 1, "-j", 1, "--out", out, *options,
                            faults=[fault("hang", PAIR, first=1)])
    wait_until(clcheck.occasions)
    clcheck.write("down", "")
    cut_connections(clcheck)
    return process, out


def test_lost_connection_costs_no_result_and_blames_nobody(clcheck, board):
    process, out = start_and_cut(clcheck, board)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(2)
    (clcheck.folder / "down").unlink()
    assert process.wait() == 0
    assert [json.loads(line)["status"] for line in (out / "results.jsonl").open()] == ["Pass"] * 3


def test_machine_that_stays_away_ends_the_run_which_can_resume(clcheck, board):
    process, out = start_and_cut(clcheck, board, "--reconnect", 1)
    assert process.wait() == 2 and "did not come back within 1 s" in (out / "junit.xml").read_text()
    (clcheck.folder / "down").unlink()
    assert clcheck("--resume", "--out", out, faults=[fault("hang", "no such case")]).code == 0


def test_case_that_takes_its_machine_down_costs_that_case(clcheck):
    # The keeper's last words never arrive.
    script = clcheck.write("board", '#!/bin/sh\n"$@" | sed -u "/power is gone/Q"\n')
    script.chmod(0o755)
    run = clcheck.run(*TRIO, "--launcher", script, "--repro-seconds", 0,
                      faults=[fault("hang", PAIR, message="power is gone")])
    assert run.statuses == {SCALAR: "Pass", PAIR: "Crash", QUAD: "Pass"}
    assert "connection to the machine was lost" in run.results[PAIR]["reason"]


def test_devices_asks_the_other_machine(clcheck, board):
    assert clcheck("devices", *board).stdout == clcheck("devices").stdout
    assert (clcheck.folder / "connections").exists()
