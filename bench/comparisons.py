"""Which cases of clcheck stand against which tests of the CTS."""

from dataclasses import dataclass


@dataclass
class Comparison:
    name: str
    selectors: list[str]
    # Each is a binary's name and its arguments.
    cts: list[list[str]]


THREADS = ["--num-worker-threads", "{jobs}"]

TABLES: dict[str, list[Comparison]] = {
    "core": [
        Comparison("integer", ["integer.abs_diff.*.buffer", "integer.popcount.*.buffer"],
                   [["test_integer_ops", *THREADS, "popcount", "integer_abs_diff"]]),
        Comparison("vload_vstore", ["vload_vstore.*.*.buffer"],
                   [["test_basic", "vload_global", "vload_local", "vload_constant", "vload_private",
                     "vstore_global", "vstore_local", "vstore_private"],
                    ["test_half", "-w"]]),
    ],
}
