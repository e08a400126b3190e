"""The host API's part of docs/coverage.md. It fails if something has neither a case nor a reason."""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SUITES = ROOT / "test_conformance"


@dataclass
class Function:
    name: str
    codes: list[str]
    queries: list[str]

    @property
    def is_core(self) -> bool:
        return not self.name.endswith("KHR")


def read_functions() -> list[Function]:
    constants: dict[str, list[str]] = defaultdict(list)
    for kind, names in re.findall(r"^\w+\((\w+), (.*?)\)", (ROOT / "harness/host/constants.def").read_text("utf-8"),
                                  re.MULTILINE | re.DOTALL):
        constants[kind] += re.findall(r"\w+", names)
    asked = dict(re.findall(r"(clGet\w+Info),[^)]*?(\w+) param_name",
                            (ROOT / "harness/host/functions.def").read_text("utf-8")))
    inventory = (SUITES / "api_inventory.txt").read_text("utf-8")
    return [Function(name, codes.split(), constants[asked.get(name, "")])
            for listed in re.findall(r"^\[.*\]\n([^\[]*)", inventory, re.MULTILINE)
            for name, codes in re.findall(r"(cl\w+):([A-Z_\s]*)", listed)]


def read_reasons() -> dict[tuple[str, str], str]:
    rows = [line.split("\t") for path in sorted(SUITES.glob("*/left_out.txt"))
            for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")]
    return {(function, subject): reason for function, subject, reason in reversed(rows)}


def api_coverage(cases: dict[str, set[str]]) -> list[str]:
    """`cases` has the ids of each function."""
    functions, reasons = read_functions(), read_reasons()
    rows = []
    left_out: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    covered = {"codes": 0, "queries": 0}
    for function in functions:
        subjects = {case.split(".")[2] for case in cases[function.name]}
        shares = []
        for sort, wanted in (("codes", function.codes), ("queries", function.queries)):
            count = len(subjects.intersection(wanted))
            covered[sort] += count * function.is_core
            shares.append(f"{count} of {len(wanted)}" if wanted else "")
        if subjects:
            rows.append(f"| `{function.name}` | {len(cases[function.name]):,} | {shares[0]} | {shares[1]} |")
        absent = [each for each in [*function.codes, *function.queries] if each not in subjects]
        for subject in absent if subjects or absent else ["*"]:
            keys = [(function.name, subject), (function.name, "*"), ("*", subject)]
            reason = next((reasons[key] for key in keys if key in reasons), None)
            if reason is None:
                print(f"{function.name} has neither a case nor a reason for {subject}", file=sys.stderr)
            left_out[reason or ""][function.name] += [subject] * (subject != "*")
    if "" in left_out:
        sys.exit(1)

    core = [function for function in functions if function.is_core]
    return [
        "## The host API\n",
        f"There are cases for {sum(bool(cases[each.name]) for each in core)} of the {len(core)} core functions, for "
        f"{covered['codes']} of the {sum(len(each.codes) for each in core)} pairs of a core function\nand one of its "
        f"error codes, and for {covered['queries']} of the {sum(len(each.queries) for each in core)} core queries. A "
        "case is skipped on a device that cannot be\nbrought to its situation.\n",
        "| Function | Cases | Error codes | Queries |\n|---|--:|--:|--:|", *rows,
        "\n## What is left out of the host API\n",
        "| Reason | Functions, with their error codes and queries |\n|---|---|",
        *(f"| {reason} | {describe(of_reason)} |" for reason, of_reason in sorted(left_out.items()))]


def describe(subjects_by_function: dict[str, list[str]]) -> str:
    functions = defaultdict(list)
    for function, subjects in subjects_by_function.items():
        functions[", ".join(f"`{subject}`" for subject in subjects)].append(f"`{function}`")
    return "; ".join(", ".join(names) + (f": {subjects}" if subjects else "") for subjects, names in functions.items())
