#!/usr/bin/env python3
"""Times clcheck beside a build of the Khronos CTS: one device, cold kernel caches, one after the other."""

import argparse
import json
import os
import re
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from comparisons import TABLES, Comparison

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Measurement:
    wall: float = 0.0
    cpu: float = 0.0
    cases: int = 0
    # The CTS does not say how many it judged.
    values: Optional[int] = None

    def __add__(self, other: "Measurement") -> "Measurement":
        values = None if other.values is None else (self.values or 0) + other.values
        return Measurement(self.wall + other.wall, self.cpu + other.cpu, self.cases + other.cases, values)


@dataclass
class Device:
    name: str
    type: str
    platform_index: int


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str], environment: dict[str, str]) -> tuple[Measurement, "subprocess.CompletedProcess[str]"]:
    cpu, wall = cpu_seconds_of_children(), time.monotonic()
    process = subprocess.run(command, env={**os.environ, **environment}, stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT, text=True, errors="replace", check=False)
    return Measurement(time.monotonic() - wall, cpu_seconds_of_children() - cpu), process


def run_clcheck(command: list[str]) -> tuple[Measurement, Device]:
    with tempfile.TemporaryDirectory() as folder:
        measurement, process = timed([*command, "--out", folder], {})
        if process.returncode not in (0, 1):
            sys.exit(f"{shlex.join(command)} gave no verdict:\n{process.stdout}")
        results = [json.loads(line) for line in Path(folder, "results.jsonl").read_text("utf-8").splitlines()]
        device = json.loads(Path(folder, "run.json").read_text("utf-8"))["device"]
    measurement.cases = sum(result["status"] != "Skip" for result in results)
    measurement.values = sum(result["values"] for result in results)
    return measurement, Device(device["name"], device["type"], device["platform_index"])


def find_binary(cts: Path, name: str) -> str:
    for path in cts.rglob(name):
        if path.is_file():
            return str(path)
    sys.exit(f"there is no {name} under {cts}")


def run_cts(test: list[str], device: Device, log: Path, limit: Optional[int]) -> Measurement:
    """The log keeps the output and the times. Where one of the same command and device is there, it is read."""
    command = test if limit is None else ["timeout", "--foreground", str(limit), "stdbuf", "-oL", *test]
    heading = f"{shlex.join(command)} on {device.name}\n"
    if not log.exists() or not log.read_text("utf-8").startswith(heading):
        with tempfile.TemporaryDirectory() as cache:
            times, process = timed(command, {
                "CL_PLATFORM_INDEX": str(device.platform_index),
                "CL_DEVICE_TYPE": f"CL_DEVICE_TYPE_{device.type.upper()}",
                "XDG_CACHE_HOME": cache, "POCL_CACHE_DIR": cache, "POCL_KERNEL_CACHE": "0", "CUDA_CACHE_DISABLE": "1",
                "MESA_SHADER_CACHE_DISABLE": "true", "NEO_CACHE_PERSISTENT": "0"})
        log.write_text(f"{heading}{times.wall} {times.cpu}\n{process.stdout}", "utf-8")
    _, seconds, output = log.read_text("utf-8").split("\n", 2)
    closing = re.findall(r"^(?:PASSED|FAILED) (?:\d+ of (\d+) tests|test)\.$", output, re.MULTILINE)
    wall, cpu = map(float, seconds.split())
    is_stopped = limit is not None and wall >= limit
    if not (closing or is_stopped) or device.name not in output:
        sys.exit(f"{shlex.join(command)} did not run to its end on {device.name}:\n{output[-2000:]}")
    if is_stopped:
        print(f"{'':<16}stopped: {shlex.join(test)}")
    return Measurement(wall, cpu, int(closing[-1] or 1) if closing else 0)


def print_row(name: str, tool: str, measurement: Measurement) -> None:
    values = "not told" if measurement.values is None else f"{measurement.values:,}"
    print(f"{name:<16}{tool:<10}{measurement.wall:>9.1f}{measurement.cpu:>9.1f}{measurement.cases:>8,}{values:>16}",
          flush=True)


def print_ratio(ours: Measurement, theirs: Measurement) -> None:
    print(f"{'':<16}{'ratio':<10}{theirs.wall / ours.wall:>9.1f}{theirs.cpu / ours.cpu:>9.1f}", flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cts", type=Path, help="the folder of a CTS build")
    parser.add_argument("--table", choices=TABLES, default="core", help="what to compare (core)")
    parser.add_argument("--row", action="append", help="only this row of the table")
    parser.add_argument("--clcheck", default=str(ROOT / "build" / "clcheck"), help="the executable")
    parser.add_argument("--device", help="as for clcheck")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="workers on both sides")
    parser.add_argument("--cts-logs", type=Path, help="keep the CTS's output and times here, and reuse what is there")
    parser.add_argument("--stop-after", type=int, metavar="SECONDS",
                        help="stop each test of the CTS then and count it as that, which makes the ratio a lower bound")
    parser.add_argument("--cts-tests", type=int, metavar="N",
                        help="run only the first N tests of the CTS in each row; likewise a lower bound")
    return parser.parse_args()


def compare(arguments: argparse.Namespace, logs: Path) -> None:
    rows: list[Comparison] = [row for row in TABLES[arguments.table] if not arguments.row or row.name in arguments.row]
    if not rows:
        sys.exit("the rows of this table are " + ", ".join(row.name for row in TABLES[arguments.table]))
    binaries = {command[0]: find_binary(arguments.cts, command[0]) for row in rows
                for command in row.cts[:arguments.cts_tests]}
    options = ["-j", str(arguments.jobs), "--known", str(ROOT / "known_bugs"), "--repro-seconds", "0"]
    options += ["--device", arguments.device] if arguments.device else []

    print(f"{'':<26}{'wall s':>9}{'CPU s':>9}{'cases':>8}{'values':>16}")
    all_ours, all_theirs = Measurement(), Measurement()
    for row in rows:
        ours, device = run_clcheck([arguments.clcheck, *row.selectors, *options])
        print_row(row.name, "clcheck", ours)
        theirs = Measurement()
        for number, (binary, *words) in enumerate(row.cts[:arguments.cts_tests]):
            theirs += run_cts([binaries[binary], *(word.format(jobs=arguments.jobs) for word in words)], device,
                              logs / f"{arguments.table}-{row.name}-{number}.log", arguments.stop_after)
        print_row("", "CTS", theirs)
        print_ratio(ours, theirs)
        all_ours, all_theirs = all_ours + ours, all_theirs + theirs
    print_row("sum", "clcheck", all_ours)
    print_row("", "CTS", all_theirs)
    print_ratio(all_ours, all_theirs)
    print(f"on {device.name}, with {arguments.jobs} jobs")


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        logs = arguments.cts_logs or Path(folder)
        logs.mkdir(parents=True, exist_ok=True)
        compare(arguments, logs)


if __name__ == "__main__":
    main()
