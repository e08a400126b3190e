"""The routes into the compiler, the offline compiler and its cache."""

import re
import shutil
import subprocess
import time

import pytest
from driving import PAIR, QUAD, SCALAR, TRIO, fault, wrong_lane

# A driver that takes SPIR-V is not always at hand, so the layer claims it. Its modules hold their source.
SPIR_V = {"il_version": "SPIR-V_1.2"}
COMPILER = r"""#!/bin/sh
[ "$1" != --version ] || exec cat version
echo "$CLCHECK_SPIRV_VERSION $3" >>calls
! grep -q "$(cat refused)" "$1" || . ./refusal
{ printf '\003\002\043\007'; cat "$1"; } >"$2"
"""


@pytest.fixture
def offline(clcheck):
    clcheck.write("compile it", COMPILER).chmod(0o755)
    clcheck.write("version", "1")
    clcheck.write("refused", "nothing at all")
    clcheck.write("refusal", "echo cannot translate >&2; exit 1")
    return ["--route", "spir-v", "--offline-compiler", "'./compile it'", "--offline-cache", "cache", "--std", "CL1.2"]


@pytest.mark.parametrize("route", ["binary", "link", "spir-v"])
def test_route_is_recorded_and_its_reproducer_takes_it_too(clcheck, offline, route):
    run = clcheck.run(SCALAR, QUAD, *(offline if route == "spir-v" else ["--route", route]), faults=[wrong_lane()],
                      device=SPIR_V)
    assert (run.statuses, run.record["device"]["route"]) == ({SCALAR: "Pass", QUAD: "Fail"}, route), run
    assert f"--route={route}" in run.results[QUAD]["rerun"]
    assert clcheck.reproduce(run, QUAD, wrong_lane(), device=SPIR_V) == (1, 0)


def test_offline_compiler_is_paid_once_for_each_version(clcheck, offline, tmp_path):
    def calls():
        assert clcheck.run(SCALAR, *offline, device=SPIR_V).code == 0
        return (tmp_path / "calls").read_text().splitlines()

    assert calls() == calls() == ["1.2 -cl-std=CL1.2"]
    (entry,) = (tmp_path / "cache").iterdir()
    entry.write_bytes(entry.read_bytes()[:-9])
    assert len(calls()) == 2
    clcheck.write("version", "2")
    assert len(calls()) == 3


def test_what_the_offline_compiler_cannot_translate_is_a_skip_that_names_it(clcheck, offline):
    clcheck.write("refused", PAIR)
    run = clcheck.run(*TRIO, *offline, device=SPIR_V)
    assert (run.code, run.statuses) == (0, {SCALAR: "Pass", PAIR: "Skip", QUAD: "Pass"}), run
    assert "compile it" in run.results[PAIR]["reason"] and "cannot translate" in run.results[PAIR]["build_log"]

    run = clcheck.run(*TRIO, *offline, device=SPIR_V, faults=[wrong_lane()])
    assert (run.code, run.statuses) == (1, {SCALAR: "Pass", PAIR: "Skip", QUAD: "Fail"}), run
    assert (run.out / run.results[QUAD]["reproducer"]).exists()


def test_refusal_that_does_not_return_skips_nothing(clcheck, offline):
    clcheck.write("refused", SCALAR)
    clcheck.write("refusal", "echo nothing at all >refused; exit 1")
    assert clcheck.run(SCALAR, *offline, device=SPIR_V).statuses == {SCALAR: "Pass"}


@pytest.mark.parametrize("refused, refusal", [
    ("kernel", "exit 1"), (QUAD, "kill -SEGV $$"), (QUAD, "kill -KILL $$"), (QUAD, "./no-such-tool; exit"),
    (QUAD, "exit 0"), (QUAD, "LC_ALL=C cat \"$1\" >/dev/full; exit 1"),
], ids=["takes nothing", "crashes", "is killed", "lacks a tool", "writes nothing", "meets a full disk"])
def test_broken_offline_compiler_leaves_no_verdict(clcheck, offline, refused, refusal):
    # The cache lets one case pass whatever becomes of the compiler.
    assert clcheck.run(SCALAR, *offline, device=SPIR_V).code == 0
    clcheck.write("refused", refused)
    clcheck.write("refusal", refusal)
    run = clcheck.run(SCALAR, QUAD, *offline, device=SPIR_V)
    assert (run.code, run.statuses) == (2, {SCALAR: "Pass", QUAD: "Missing"}), run


def modules_for(clcheck, case, *options, il_version="SPIR-V_1.2"):
    """The listings of what the default offline compiler hands to the driver."""
    clcheck.run(case, "--route", "spir-v", *options, "--offline-cache", "cache", "--repro-seconds", 0,
                device={"il_version": il_version}, faults=[fault("error", phase="build")])
    assert clcheck.occasions() > 0
    entries = [entry.read_bytes() for entry in (clcheck.folder / "cache").iterdir()]
    return [subprocess.run(["spirv-dis", "-"], input=entry[entry.index(b"\x03\x02\x23\x07"):], capture_output=True,
                           check=True).stdout.decode() for entry in entries if case.encode() in entry]


needs_translator = pytest.mark.skipif(not shutil.which("llvm-spirv-15"), reason="needs llvm-spirv-15")


@needs_translator
@pytest.mark.parametrize("language, il_version", [
    ("CL1.2", "SPIR-V_1.0"), ("CLC++2021", "SPIR-V_1.4 SPIR-V_1.5"), ("CL3.0", "SPIR-V_1.6 SPIR-V_1.0")])
def test_default_offline_compiler_hands_the_driver_a_module(clcheck, language, il_version):
    (module,) = modules_for(clcheck, SCALAR, "--std", language, il_version=il_version)
    assert "OpenCL.std" in module


@needs_translator
def test_default_offline_compiler_falls_back_to_a_version_that_has_the_instruction(clcheck):
    (module,) = modules_for(clcheck, "atomics.atomic_compare_exchange_weak_explicit.uint_local.relaxed_work_group",
                            "--std", "CL3.0", il_version="SPIR-V_1.4")
    assert "OpAtomicCompareExchange" in module


@needs_translator
def test_default_offline_compiler_leaves_a_call_of_constants_to_the_driver(clcheck):
    (module,) = modules_for(clcheck, "operators.logical_and.int2.literal")
    # Clang may emit the operation and still store a result of its own.
    results = re.findall(r"OpStore (%\w+) (%\w+)", module)
    selected = set(re.findall(r"(%\w+) = OpSelect %v2uint", module))
    variables = {variable for variable, value in results if value in selected}
    assert variables and variables <= set(re.findall(r"OpLoad %v2uint (%\w+)", module))


@pytest.mark.parametrize("options, message", [
    (["--route", "spir-v"], "does not claim the route spir-v"), (["--std", "CL3.0"], "does not claim CL3.0"),
    (["--build-options=-no-such-option"], "nothing builds with"),
])
def test_what_the_device_does_not_take_is_no_verdict(clcheck, options, message):
    run = clcheck.run(SCALAR, *options, device={"version": "OpenCL 1.2 plain", "c_version": "OpenCL C 1.2",
                                                "extensions": ""})
    assert run.code == 2 and message in run.stderr


def test_each_route_is_a_column_and_a_known_bug_may_name_one(clcheck):
    runs = [clcheck.run(QUAD, "--route", route, "--repro-seconds", 0, faults=[wrong_lane()]).out
            for route in ("source", "link")]
    known = clcheck.known({"cases": [QUAD], "statuses": ["Fail"], "reason": "the linker's", "routes": [" Link"]})
    assert [clcheck.report(run, "--known", known).code for run in runs] == [1, 0]
    assert len(list((clcheck.report(*runs).out / "devices").iterdir())) == 2


def test_profile_charges_each_pause_to_its_activity(clcheck):
    """A pause gives a lower bound on any machine, and the one worker cannot have spent more than the run."""
    pauses = {"starting drivers": ("clGetDeviceIDs", 0.5), "building": ("clBuildProgram", 2.0),
              "first launches": ("clEnqueueNDRangeKernel", 1.5), "transfers": ("clEnqueueReadBuffer", 1.0)}
    faults = [{"call": call, "action": "pause", "delay_ms": int(1000 * seconds), "nth": 1, "per_process": True}
              for call, seconds in pauses.values()]
    start = time.monotonic()
    shown = clcheck.run(SCALAR, "--profile", "-j", 1, faults=faults).stdout
    elapsed = time.monotonic() - start
    rows = {name: (float(seconds), int(share))
            for name, seconds, share in re.findall(r"(?m)^  ([a-z ]+?) +([\d.]+) s +(\d+)%$", shown)}
    assert len(rows) == 9 and rows["compiling offline"] == (0, 0), shown
    for name, (_, seconds) in pauses.items():
        assert rows[name][0] >= seconds, shown
    total = float(re.search(r"([\d.]+) s in all", shown)[1])
    assert total <= elapsed + 0.05, shown
    assert all(abs(share - 100 * seconds / total) < 3 for seconds, share in rows.values()), shown
