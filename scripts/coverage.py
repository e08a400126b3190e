#!/usr/bin/env python3
"""Prints docs/coverage.md: the specification's built-ins and API against the cases that the given clcheck lists."""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from api_coverage import api_coverage

INVENTORY = Path(__file__).resolve().parents[1] / "test_conformance/inventory.txt"
UNMET = INVENTORY.with_name("unmet_cases.md")
WIDTH = re.compile(r"(?<=[a-z])(2|3|4|8|16)(?=_|$)")

HEAD = """# Coverage

`scripts/coverage.py build/clcheck` writes this page from the catalogue,
[the list of built-ins](../test_conformance/inventory.txt),
[the list of API functions](../test_conformance/api_inventory.txt), each host suite's `left_out.txt`, and
[the list of cases that no driver runs](../test_conformance/unmet_cases.md).

## Built-ins that are covered

| Section of the specification | Functions | Suites | Cases in `quick` | In `full` |
|---|--:|---|--:|--:|"""


def cases_by_function(clcheck: str, level: str) -> dict[str, set[str]]:
    cases = defaultdict(set)
    for case in subprocess.check_output([clcheck, "list", "--level", level], text=True).split():
        function = case.split(".")[1]
        for name in (function, WIDTH.sub("", function), re.sub(r"^(convert_[a-z]+).*", r"\1", function)):
            cases[name].add(case)
    return cases


def main() -> None:
    quick, full = (cases_by_function(sys.argv[1], level) for level in ("quick", "full"))
    covered, missing = [], []
    for section, listed in re.findall(r"^\[(.*)\]\n([^\[]*)", INVENTORY.read_text("utf-8"), re.MULTILINE):
        names = listed.split()
        in_quick, in_full = ({case for name in names for case in cases[name]} for cases in (quick, full))
        absent = [f"`{name}`" for name in names if not quick[name]]
        suites = ", ".join(sorted({f"`{case.split('.')[0]}`" for case in in_full}))
        if in_quick:
            covered.append(f"| {section} | {len(names) - len(absent)} of {len(names)} | {suites} | "
                           f"{len(in_quick):,} | {len(in_full):,} |")
        if absent:
            missing.append(f"| {section} | {', '.join(absent)} |")
    print(HEAD, *covered, "\n## Built-ins that are not covered\n\n| Section of the specification | Functions |",
          "|---|---|", *missing, "", UNMET.read_text("utf-8"), *api_coverage(full), sep="\n")


if __name__ == "__main__":
    main()
