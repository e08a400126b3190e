"""Devices that claim little: clcheck asks no more of them, and judges them by their claims."""

import json

import pytest
from driving import ROOT, SCALAR, rewrite

CLAIMS_ROUND_TO_ZERO, CLAIMS_NO_SUBNORMALS = 0b1011, 0b0110
PRODUCT = "operators.multiply.float.buffer"
MULTIPLICATION = r"(const float r = )(\w+) \* (\w+);"


def least(name):
    return json.loads((ROOT / f"tests/fault_layer/devices/{name}.json").read_text())["device"]


@pytest.mark.parametrize("name, skips", [
    ("opencl-1.2", {"math.sin.double.buffer": "double", "integer.ctz.int.buffer": "OpenCL C 2.0",
                    "atomics.atomic_fetch_add.int_global.buffer": "OpenCL C 2.0",
                    "conversions.as_size_t.ulong.buffer": "64-bit addresses"}),
    ("embedded", {"math.sin.double.buffer": "double", "integer.abs.long.buffer": "64-bit integers"}),
])
def test_least_device_is_asked_only_what_it_claims(clcheck, name, skips):
    clcheck.write("past_limits_on_purpose.txt", r"\.CL_INVALID_")
    # Without the optimiser the driver is quicker, and its verdicts are not the point.
    run = clcheck.run(*skips, "*", "--repro-seconds", 0, "--known", ROOT / "known_bugs",
                      "--skips", "past_limits_on_purpose.txt",
                      "--build-options=-cl-opt-disable", device=least(name))
    assert clcheck.violations() == []
    assert "Missing" not in run.statuses.values()
    for case, lack in skips.items():
        assert run.statuses[case] == "Skip" and lack in run.results[case]["reason"]
    suites = {case.split(".")[0] for case, status in run.statuses.items() if status == "Pass"}
    lacking = {"command_buffers", "svm", "pipes", "device_enqueue", "clocks", "work_group", "sub_group"}
    assert suites >= {case.split(".")[0] for case in run.statuses} - lacking


def test_layer_notices_what_a_device_would_not_accept(clcheck):
    clcheck.run(SCALAR, device={"forbidden": "popcount", "local_bytes": 1024},
                faults=[rewrite(r"kernel void .*\{",
                                r"\0 volatile local int big[999]; big[get_local_id(0) % 999] = 1;")])
    assert [line.split()[-1] for line in clcheck.violations()][0] == "memory"
    assert any("popcount" in line for line in clcheck.violations())


@pytest.mark.parametrize("config, product", [
    (CLAIMS_ROUND_TO_ZERO, r"convert_float_rtz((double)\2 * \3)"),
    (CLAIMS_NO_SUBNORMALS, r"fabs(\2 * \3) < FLT_MIN ? 0 : \2 * \3"),
], ids=["round toward zero", "no subnormals"])
def test_arithmetic_is_judged_by_the_claim(clcheck, config, product):
    lesser = {"faults": [rewrite(MULTIPLICATION, rf"\1{product};")], "level": "quick"}
    assert clcheck.run(PRODUCT, device={"profile": "EMBEDDED_PROFILE", "single_config": config}, **lesser).code == 0
    assert clcheck.run(PRODUCT, "--repro-seconds", 0, device={"single_config": 0b0111}, **lesser).code == 1


@pytest.mark.parametrize("device, why", [
    ({"little_endian": 0}, "big-endian"), ({"version": "OpenCL 1.1 old", "c_version": "OpenCL C 1.1"}, "OpenCL 1.2"),
])
def test_device_that_cannot_be_tested_is_refused(clcheck, device, why):
    run = clcheck.run(SCALAR, device=device)
    assert run.code == 2 and why in run.stderr and clcheck.violations() == []
