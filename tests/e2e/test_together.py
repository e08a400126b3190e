"""The suites in which work-items work together, and the random programs."""

import json

import emulation
import pytest
from driving import rewrite

LOST_UPDATE = rewrite(r"(time\];\n.*\n *const uint r = )(atomic_xchg\(p, x\))", r"\1gid == 7 && time == 1 ? *p : \2")


@pytest.mark.parametrize("feature, selectors", [
    (emulation.WORK_GROUPS, ["work_group_scan_exclusive.*int.buffer", "work_group_all.int.buffer"]),
    (emulation.SUB_GROUPS, ["sub_group_scan_inclusive.*int.buffer", "get_sub_group_size.void.buffer"]),
    (emulation.EXTENDED_COPIES, ["async_work_group_copy_?D?D", "async_work_group_copy_fence"]),
], ids=["work-groups", "sub-groups", "copies"])
def test_right_implementation_of_an_optional_feature_passes(clcheck, feature, selectors):
    assert set(clcheck.run(*selectors, **feature.setting).statuses.values()) == {"Pass"}


@pytest.mark.parametrize("case, spoiler", [
    ("atomics.atomic_xchg.uint_local.buffer", LOST_UPDATE),
    ("printf.printf.int.signed_d", rewrite("%d", "%u")),
    ("vload_vstore.vload3.int3_global.page_end", rewrite(r"vload3\(i, data \+ first\)",
                                                         "(*(volatile global int*)&data[first + 3 * i + 3], \\0)")),
])
def test_reproducer_tells_a_faulty_driver_from_a_right_one(clcheck, case, spoiler):
    run = clcheck.run(case, faults=[spoiler])
    assert run.code == 1, run
    assert clcheck.reproduce(run, case, spoiler) == (1, 0)


def test_printf_to_another_stream_only_warns(clcheck):
    run = clcheck.run("printf.printf.int.signed_d", faults=[rewrite(r"printf\(.*\);", ";")])
    assert (run.code, set(run.statuses.values())) == (0, {"Warn"})


def test_printf_is_captured_in_process_too(clcheck):
    run = clcheck.run("printf.printf.int.signed_d", "--in-process")
    assert run.code == 0 and "-42;" not in run.stdout


def test_failing_program_is_reduced_and_a_known_bug_may_name_what_is_left(clcheck):
    case, spoiler = "programs.scalars.n0001.buffer", rewrite(r"mul_hi\(", "max(")
    result = clcheck.run(case, faults=[spoiler]).results[case]
    assert result["status"] == "Fail" and "mul_hi(" in result["source"] and result["source"].count("\n") <= 8
    for source, status in [("mul_hi", "ExpectedFail"), ("popcount.*popcount.*popcount", "Fail")]:
        known = clcheck.known({"cases": ["mul_hi"], "statuses": ["Fail"], "reason": "low", "reduced": source})
        assert clcheck.run(case, "--known", known, faults=[spoiler]).statuses == {case: status}


def test_fuzz_stops_in_time_and_keeps_the_seed_that_failed(clcheck, tmp_path):
    run = clcheck("fuzz", "--minutes", 0.001, "--seed", 900, "--repro-seconds", 0, "--out", "found", "-j", 1,
                  faults=[rewrite(r"\[gid\] = v\d+", r"\0 + 1")])
    assert run.code == 1 and run.stdout.endswith("Fuzzed with 1 seed from 900: failures in found/seed-900\n")
    results = (tmp_path / "found/seed-900/results.jsonl").read_text().splitlines()
    assert 0 < len(results) < json.loads((tmp_path / "found/seed-900/run.json").read_text())["selected"]
    assert all("--seed 900" in json.loads(line).get("rerun", "--seed 900") for line in results)
    assert clcheck("fuzz").code == 2
