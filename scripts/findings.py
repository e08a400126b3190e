#!/usr/bin/env python3
"""Prints docs/findings.md, or with the argument `runtime` docs/runtime-findings.md, from known_bugs/."""

import json
import re
import sys
from pathlib import Path
from typing import Any

KNOWN_BUGS = Path(__file__).resolve().parent.parent / "known_bugs"
# A file's name is a driver's, and then perhaps a part of clcheck.
DRIVERS = {"pocl": "PoCL, in several versions", "pocl-3.1": "PoCL 3.1", "pocl-7.1": "PoCL 7.1",
           "intel-cpu": "Intel's CPU runtime 2026", "rusticl": "rusticl 22.3 on llvmpipe", "nvidia": "NVIDIA 580",
           "oclgrind": "Oclgrind 21.10"}
COMPILER_PARTS = ("", "language", "language_units", "rich_programs")
CTS_VERDICTS = {True: "yes", False: "no", None: "–"}

SOURCE = """`scripts/findings.py` writes this page from [known_bugs/](../known_bugs), where each bug also has its
cases. The bugs are model-labelled from the specification, and only those with a link have an upstream
report."""

COMPILERS = f"""# Findings

These are the bugs that clcheck finds in the compilers and the built-in functions of today's drivers.
[runtime-findings.md](runtime-findings.md) has those of the host API and images.

{SOURCE}

They were seen on AMD EPYC and Intel Xeon processors with AVX2 or AVX-512, and on NVIDIA's H100
and H200. Oclgrind's list is complete for the level `smoke` only.

Each row states the rule, with its anchor in the OpenCL C specification, and then what the driver does.
An input shows the bug only in the form that the row gives. Where it speaks of no constant, load the
arguments from a buffer, or the compiler will work out the result itself. That a saturating conversion
turns NaN into 0 became a "shall" only in the specification of 2026, so an older driver that fails it may
have kept to the text of its day.

The column *CTS* says whether the Khronos CTS's test of that function (commit b8f8906c) fails on that
driver. A dash means that it has no such test, or was not run to a verdict. Math and conversions ran with
`-w`, on Oclgrind and for rusticl's math at one width, and with `-z` for the bugs of
`-cl-denorms-are-zero`. Their long modes may catch more. For the bugs that several versions of PoCL have,
the CTS ran on 3.1.
"""

RUNTIMES = f"""# Findings in the host API and images

These are the bugs that clcheck finds in the runtimes of today's drivers. [findings.md](findings.md) has
those of the compilers.

{SOURCE}

The Khronos CTS was not run against them.

The page lists what goes wrong in a *valid* program. The other entries, which it only counts, are errors
that a driver does not detect, or detects with another code. Each item states the rule, with a function
or an anchor of the specification, and then what the driver does.

The entries of PoCL 5.0, and those of NVIDIA's driver that come only now and then, rest on clcheck's own
runs and have no reproducer that was run there. The suites of optional features have not run on PoCL 5.0.
Oclgrind's list is complete for the level `smoke` only.

A race cannot be reduced, so no entry covers it. On rusticl, an unmap in `sequences.host_threads` is refused
in rare runs, which is a `Flake`. Use [`--flakes`](gate.md#skips-and-flakes) to let such a case pass the gate.
"""


def bugs_of(driver: str, of_compiler: bool) -> list[dict[str, Any]]:
    bugs = []
    for file in sorted(KNOWN_BUGS.glob("*.json"), key=lambda each: each.stem):
        owner = max((name for name in DRIVERS if file.stem.startswith(name)), key=len)
        if owner == driver and (file.stem[len(owner) + 1:] in COMPILER_PARTS) == of_compiler:
            bugs += json.loads(file.read_text(encoding="utf-8"))["bugs"]
    return bugs


def not_yet_told(bugs: list[dict[str, Any]], told: set[str]) -> list[dict[str, Any]]:
    """Entries with one reason are one bug, which the first of them stands for. Adds their reasons to `told`."""
    first: dict[str, dict[str, Any]] = {}
    for bug in bugs:
        if bug["reason"] not in told:
            first.setdefault(bug["reason"], bug)
    told.update(first)
    return list(first.values())


def describe(bug: dict[str, Any]) -> str:
    words = re.sub(r"[\\`*|<~\[]|(?<![a-zA-Z0-9])_", r"\\\g<0>", bug["reason"])
    return words + (f" ([report]({bug['link']}))" if "link" in bug else "")


def is_of_a_misuse(bug: dict[str, Any]) -> bool:
    return "cases" in bug and all(re.search(r"\.(CL_(INVALID|MEM_COPY|EXEC_STATUS)\w*|refused)\b", case)
                                  for case in bug["cases"])


def main() -> None:
    of_compiler = sys.argv[1:] != ["runtime"]
    print(COMPILERS if of_compiler else RUNTIMES, end="")
    told: dict[str, set[str]] = {}
    for driver, title in DRIVERS.items():
        bugs = not_yet_told(bugs_of(driver, of_compiler), told.setdefault(driver.split("-")[0], set()))
        print(f"\n## {title}\n")
        if of_compiler:
            print("| Bug | CTS |\n|---|---|")
            print(*(f"| {describe(bug)} | {CTS_VERDICTS[bug.get('cts')]} |" for bug in bugs), sep="\n")
        else:
            print(*(f"- {describe(bug)}" for bug in bugs if not is_of_a_misuse(bug)), sep="\n")
            print(f"\nAnother {sum(map(is_of_a_misuse, bugs))} entries are about errors.")


if __name__ == "__main__":
    main()
