"""Runs clang-tidy on C++ files: tidy.py BUILD_FOLDER FILE...

Parsing headers is most of the cost, so the files of a folder are checked as one translation unit. Where
they do not compile as one, since two of them use the same private name, each half is checked by itself.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIG = Path(__file__).resolve().parent.parent / ".clang-tidy"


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


def findings(files: list[Path], flags: dict[Path, list[str]]) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in files)
        unit.flush()
        merged = dict.fromkeys(flag for file in files for flag in flags[file])
        run = subprocess.run(["clang-tidy", "--quiet", f"--config-file={CONFIG}", unit.name, "--", *merged],
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if "[clang-diagnostic-error" in run.stdout and len(files) > 1:
        middle = len(files) // 2
        return findings(files[:middle], flags) + findings(files[middle:], flags)
    return "" if run.returncode == 0 else f"{run.stdout}clang-tidy ended with {run.returncode}\n"


def main() -> int:
    flags = flags_by_file(Path(sys.argv[1]))
    folders = defaultdict(list)
    for name in sys.argv[2:]:
        file = Path(name).resolve()
        # A file outside the build, such as an example, is compiled as the harness is.
        flags.setdefault(file, next(iter(flags.values())))
        folders[file.parent].append(file)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        report = "".join(pool.map(lambda files: findings(files, flags), sorted(folders.values(), key=len)[::-1]))
    print(report, end="")
    return 1 if report else 0


if __name__ == "__main__":
    sys.exit(main())
