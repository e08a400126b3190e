#!/usr/bin/env python3
"""Times `report`, `diff` and the opening of report.html on made-up results, one case in 50 of which fails."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Union

ROOT = Path(__file__).resolve().parent.parent
TYPES = "char uchar short ushort int uint long ulong float double".split()


def write_run(folder: Path, cases: int, failing_place: int) -> None:
    folder.mkdir()
    (folder / "run.json").write_text(json.dumps({
        "format_version": 1, "clcheck_version": "0", "environment": {}, "seed": 1, "options": {"level": "full"},
        "device": {"name": "Made up"}, "driver": {"library": "none", "build_id": str(failing_place)}}))
    with open(folder / "results.jsonl", "w", encoding="utf-8") as log:
        for index in range(cases):
            case = f"suite{index % 11}.function_{index // 300}.{TYPES[index % 10]}{index // 10 % 30}.buffer"
            result = {"id": case, "status": "Pass", "seconds": 0.0123, "values": 12345, "wrong": 0, "reason": "",
                      "pack": "0-47"}
            if index % 50 == failing_place:
                mismatch = {"inputs": "1 (0x01), 2 (0x02)", "lane": 0, "allowed": "3", "actual": "4", "step": 0,
                            "item": 0}
                result.update(status="Fail", reason=f"{index} values wrong", cause=f"cause {index // 300}",
                              mismatches=[mismatch] * 3, source="x = y;\n" * 60, rerun=f"clcheck {case}")
            print(json.dumps(result), file=log)


def measure(name: str, *command: Union[str, Path]) -> None:
    start = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    print(f"  {name:<22}{time.monotonic() - start:>6.1f} s{usage.ru_maxrss / 1024:>7.0f} MB"
          f"   exit {os.waitstatus_to_exitcode(status)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--clcheck", default=str(ROOT / "build" / "clcheck"), help="the executable")
    arguments = parser.parse_args()
    for cases in arguments.cases:
        print(f"{cases:,} cases")
        with tempfile.TemporaryDirectory() as name:
            old, new, report = (Path(name, each) for each in ("old", "new", "report"))
            write_run(old, cases, 0)
            write_run(new, cases, 1)
            measure("report", arguments.clcheck, "report", new, "--out", report)
            measure("diff", arguments.clcheck, "diff", old, new)
            for label, page in (("Chromium, empty page", "about:blank"),
                                ("Chromium, report.html", (report / "report.html").as_uri())):
                measure(label, "chromium", "--headless", "--no-sandbox", "--disable-background-networking",
                        f"--user-data-dir={name}/profile", f"--screenshot={name}/page.png", page)
            for file in ("junit.xml", "report.html"):
                print(f"  {file:<30}{(report / file).stat().st_size / 1e6:>7.1f} MB")


if __name__ == "__main__":
    main()
