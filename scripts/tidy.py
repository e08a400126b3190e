"""Runs clang-tidy on C++ files: tidy.py BUILD_FOLDER FILE...

Parsing headers is most of the cost, so many files are checked as one translation unit. Files that seem to declare
the same name go into different units. Where a unit still does not compile, the files with errors are set apart.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / ".clang-tidy"
FILES_IN_A_UNIT = 24
# In formatted code, a declaration at namespace scope starts in the first column.
DECLARED = re.compile(r"(?m)^(?:(?:struct|class|enum class|enum|using) (?!namespace)"
                      r"|(?!namespace|template)\w(?:[^(){}=;\n<]|<[^;{}\n]*?>)*?[ *&])(\w+)(?=\(| ?[={;]| :)")


def flags_by_file(build: Path) -> dict[Path, list[str]]:
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = iter(shlex.split(entry["command"]))
        flags[Path(entry["file"]).resolve()] = [
            word + next(words) if word == "-isystem" else word
            for word in words
            if word.startswith(("-D", "-I", "-isystem", "-std="))
        ]
    return flags


@cache
def names_in(file: Path) -> frozenset[str]:
    return frozenset(DECLARED.findall(file.read_text()))


@cache
def headers_of(file: Path) -> frozenset[Path]:
    """Those of the project that the file includes, directly or not."""
    named = [ROOT / name for name in re.findall(r'(?m)^#include "(.*)"', file.read_text())]
    return frozenset().union(*({header} | headers_of(header) for header in named if header.exists()))


@cache
def public_names(file: Path) -> frozenset[str]:
    return frozenset().union(*map(names_in, headers_of(file)))


@cache
def opened_namespaces(file: Path) -> frozenset[str]:
    """A using-directive would reach the later files of its unit."""
    texts = [each.read_text() for each in (file, *headers_of(file))]
    return frozenset(name for text in texts for name in re.findall(r"(?m)^using namespace (.*);", text))


def clash(one: Path, other: Path) -> bool:
    return (opened_namespaces(one) != opened_namespaces(other)
            or not (names_in(one) - public_names(one)).isdisjoint(names_in(other) | public_names(other)))


def units_of(files: list[Path]) -> list[list[Path]]:
    units: list[list[Path]] = [[] for _ in files]
    for file in files:
        next(unit for unit in units if len(unit) < FILES_IN_A_UNIT
             and not any(clash(file, other) or clash(other, file) for other in unit)).append(file)
    return [unit for unit in units if unit]


def blamed(files: list[Path], output: str) -> list[Path]:
    """For each compiler error, the first of the files that it or its notes name."""
    names = {str(file) for file in files}
    found = set()
    for error in re.split(r"(?m)^(?=\S.*: error: )", output):
        if "[clang-diagnostic-error" in error:
            found.add(next((name for name in re.findall(r"(?m)^(/.*?):\d+:\d+: ", error) if name in names), None))
    return [file for file in files if str(file) in found]


def findings(files: list[Path], flags: dict[Path, list[str]]) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in files)
        unit.flush()
        merged = dict.fromkeys(flag for file in files for flag in flags[file])
        run = subprocess.run(["clang-tidy", "--quiet", f"--config-file={CONFIG}", unit.name, "--", *merged,
                              "-ferror-limit=0"],
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if "[clang-diagnostic-error" in run.stdout and len(files) > 1:
        apart = blamed(files, run.stdout)
        if len(apart) in (0, len(files)):
            apart = files[len(files) // 2:]
        return findings([file for file in files if file not in apart], flags) + findings(apart, flags)
    return "" if run.returncode == 0 else f"{run.stdout}clang-tidy ended with {run.returncode}\n"


def main() -> int:
    flags = flags_by_file(Path(sys.argv[1]))
    files = [Path(name).resolve() for name in sys.argv[2:]]
    for file in files:
        # An example has no entry, nor has a file of a folder that is built as one. They get the harness's flags.
        flags.setdefault(file, next(iter(flags.values())))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        report = "".join(pool.map(lambda unit: findings(unit, flags), sorted(units_of(files), key=len)[::-1]))
    print(report, end="")
    return 1 if report else 0


if __name__ == "__main__":
    sys.exit(main())
