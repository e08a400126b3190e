"""Worst errors, the search near them, and the sweeps of `exhaustive`."""

import math
import struct

from browser import in_browser
from driving import rewrite

SQRT = "math.sqrt.float.buffer"


def with_sqrt(body):
    """The driver's own float sqrt takes no part, so its accuracy does not matter."""
    return rewrite(r"(const float r = )sqrt\(", r"\1own(",
                   prelude=f"float own(float x) {{ float r = sqrt((double)x); return {body}; }}")


def test_worst_error_is_recorded_plotted_and_compared(clcheck):
    good = clcheck.run(SQRT, level="quick", faults=[with_sqrt("r")])
    worse = clcheck.run(SQRT, level="quick", faults=[with_sqrt("x > 16 && x < 32 ? nextafter(r, 0) : r")])
    assert (good.code, worse.code) == (0, 0)
    assert 0.49 < good.results[SQRT]["worst_error"]["ulps"] <= 0.5
    error = worse.results[SQRT]["worst_error"]
    (x,) = struct.unpack("f", struct.pack("f", float(error["input"].split()[0])))
    (nearest,) = struct.unpack("f", struct.pack("f", math.sqrt(x)))
    assert error["bound"] == 3 and abs(error["ulps"] - (1 + (math.sqrt(x) - nearest) * 2**21)) < 1e-3
    assert error["ulps"] > 1.49

    diff = clcheck("diff", good.out, worse.out)
    assert diff.code == 0 and "ulp of 3, worse" in diff.stdout
    line, tallest = in_browser(
        clcheck, worse.out, "const line = $('#accuracy details')[0]; line.open = true; line.ontoggle()",
        "[line.firstChild.textContent, $('rect').sort((a, b) => a.y.baseVal.value - b.y.baseVal.value)[0].textContent]")
    assert line.startswith("math.sqrt float1.") and tallest.startswith("2^4 to 2^5")


def test_failure_that_the_search_finds_has_a_reproducer(clcheck):
    # The error climbs by an ulp at each of three ever narrower steps around 5.3.
    steps = " + ".join(f"(fabs(x - 5.3f) < {width})" for width in ("0.5f", "0.03f", "0.003f"))
    driver = with_sqrt(f"as_float(as_int(r) + {steps})")
    run = clcheck.run(SQRT, level="quick", faults=[driver])
    assert run.statuses == {SQRT: "Fail"} and run.results[SQRT]["mismatches"][0]["call"]
    assert clcheck.reproduce(run, SQRT, driver)[0] == 1


def test_native_function_that_is_another_function_warns(clcheck):
    case = "math.native_sqrt.float.buffer"
    close, sine = (clcheck.run(case, faults=[rewrite(r"(const float r = )native_sqrt\(", rf"\1{other}(")])
                   for other in ("1.01f * sqrt", "sin"))
    assert (close.statuses, sine.statuses) == ({case: "Pass"}, {case: "Warn"})


def test_compare_exchange_of_numbers_and_not_bits_warns(clcheck):
    case = "atomics.atomic_compare_exchange_strong_explicit.float_global.relaxed_work_group"
    by_bits, by_numbers = (
        clcheck.run(case, level="full", faults=[rewrite(
            r"const bool r = atomic_compare_exchange_strong_explicit\(p, expected, x, [^;]*;",
            "uint found = as_uint(*expected); const float held = atomic_load_explicit(p, memory_order_relaxed, "
            f"memory_scope_work_group); if ({equal}) found = as_uint(held);"
            "else if (found == as_uint(held)) found ^= 1;"
            "const uint old_bits = atomic_cmpxchg((volatile global uint*)p, found, as_uint(x));"
            "const bool r = old_bits == found; if (!r) *expected = as_float(old_bits);")])
        for equal in ("found == as_uint(held)", "held == *expected"))
    assert (by_bits.statuses, by_numbers.statuses) == ({case: "Pass"}, {case: "Warn"})


def test_sweep_finds_one_wrong_input_in_its_part(clcheck):
    assert len(clcheck.list("math.sqrt.float*.sweep*", "--level", "exhaustive")) == 16 * 6
    assert not [case for case in clcheck.list("math.sqrt", "--level", "full") if "sweep" in case]
    assert "sweep*" in clcheck.run("integer.popcount.uchar.literal", level="exhaustive").stderr
    case = "math.sqrt.float.sweep03"
    driver = with_sqrt("as_int(x) == 0x41312345 ? r * 1.000001f : r")
    run = clcheck.run(case, faults=[driver])
    result = run.results[case]
    assert (result["status"], result["values"], result["wrong"]) == ("Fail", 2**28, 1)
    assert "0x41312345" in result["mismatches"][0]["inputs"]
    assert clcheck.reproduce(run, case, driver)[0] == 1
