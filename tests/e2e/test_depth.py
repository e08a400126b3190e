"""The bulk of random inputs, --values, and the gate across them."""

import pytest
from driving import rewrite

CASE = "integer.clz.uint4.buffer"
CALL = r"const uint4 r = clz\(a0\)"
RARE = rewrite(CALL, r"\0 + (uint4)(0, 0, (ushort)a0.z == 0x5a3c, 0)")


def test_values_sets_the_number_of_random_inputs(clcheck):
    none, some, default = (clcheck.run(CASE, *values, level="quick").results[CASE]["values"]
                           for values in (["--values", 0], ["--values", 4800], []))
    assert some == none + 4800 and default >= none + 2**20


def test_rare_fault_is_found_in_any_pack_and_has_a_reproducer(clcheck):
    assert clcheck.run(CASE, "--values", 0, level="quick", faults=[RARE]).code == 0
    alone, packed = (clcheck.run(selector, level="quick", faults=[RARE]).results[CASE]
                     for selector in (CASE, "integer.clz.*.buffer"))
    assert (alone["status"], alone["reproducer_run"]) == ("Fail", "shows the fault")
    assert "5a3c)" in alone["mismatches"][0]["inputs"] and alone["mismatches"][0]["lane"] == 2
    assert [alone[key] for key in ("values", "wrong")] == [packed[key] for key in ("values", "wrong")]


def test_bulk_that_is_never_written_fails(clcheck):
    idle = {"call": "clEnqueueNDRangeKernel", "when": {"work_dim": 2}, "action": "nothing"}
    assert "never written" in clcheck.run(CASE, level="quick", faults=[idle]).results[CASE]["reason"]


def test_crash_names_its_stack_and_the_one_input_that_causes_it(clcheck):
    trap = rewrite(CALL, r"if ((ushort)a0.z == 0x5a3c) *(volatile global uint*)(out - (size_t)out + 16) = 1; \0")
    run = clcheck.run(CASE, level="quick", faults=[trap])
    result = run.results[CASE]
    assert result["status"] == "Crash" and "5a3c)" in result["input"] and result["stack"]
    assert run.stdout.index("Seen: SIGSEGV") < run.stdout.index(f"Crash {CASE}")


@pytest.mark.parametrize("is_folder", [False, True])
def test_baseline_without_a_bulk_gates_as_before_at_its_edition(clcheck, is_folder):
    options = [] if is_folder else ["--baseline", "old.csv", "--update-baseline"]
    old = clcheck.run(CASE, "--values", 0, *options, level="quick", faults=[RARE])
    baseline = ["--baseline", old.out if is_folder else "old.csv"]
    assert clcheck.run(CASE, *baseline, "--edition", 1, level="quick", faults=[RARE]).code == 0
    deeper = clcheck.run(CASE, *baseline, level="quick", faults=[RARE])
    assert deeper.code == 1 and "Pass --values 0" in deeper.stdout


def test_runs_of_other_depths_do_not_merge(clcheck):
    runs = [clcheck.run(CASE, "--values", values).out for values in (48, 96)]
    assert "--values 48 and --values 96" in clcheck.report(*runs).stderr
