#!/usr/bin/env python3
"""Runs a plan of clcheck commands over one or more devices, into one report. It is no Khronos certification."""

import argparse
import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import NoReturn, Optional, TextIO

HERE = Path(__file__).resolve().parent
MAX_PLAN_BYTES = 1 << 20
DEVICE_TYPES = [f"CL_DEVICE_TYPE_{name}" for name in ("DEFAULT", "CPU", "GPU", "ACCELERATOR", "ALL")]
FORWARDED_OPTIONS = ["--level", "--edition", "--icd", "--jobs", "--seed", "--timeout", "--exclude", "--baseline",
                     "--skips", "--flakes", "--known", "--offline-compiler", "--offline-cache"]

# The selectors that test what a binary of the CTS tests.
COVERED = {
    "test_half": ["vload_half", "vloada_half", "vstore_half", "vstorea_half"],
    "test_integer_ops": ["integer", "operators"],
    "test_conversions": ["conversions.convert", "conversions.cast"],
    "test_relationals": ["relational", "vectors"],
    "test_select": ["relational.select"],
    "test_bruteforce": ["math", "operators.*.half*", "operators.*.float*", "operators.*.double*", "relational"],
    "test_commonfns": ["common"],
    "test_geometrics": ["geometric"],
    "test_atomics": ["atomics.*.*.across_groups", "atomics.atom*.*.buffer"],
    "test_cl_khr_kernel_clock": ["clocks"],
    "test_workgroups": ["work_group"],
    "test_pipes": ["pipes"],
    "test_device_execution": ["device_enqueue"],
    "test_printf": ["printf"],
    "test_computeinfo": ["platform.clGetPlatformInfo", "platform.clGetDeviceInfo"],
    "test_device_partition": ["platform.clCreateSubDevices"],
    "test_image_streams": ["images.read_image*", "images.write_image*"],
    "test_samplerless_reads": ["images.read_image*.*.no_sampler", "images.read_image*.*.every_code"],
    "test_cl_get_info": ["image_objects.clGetImageInfo", "image_objects.clGetMemObjectInfo"],
    "test_cl_read_write_images": ["image_objects.clEnqueueReadImage", "image_objects.clEnqueueWriteImage"],
    "test_cl_copy_images": ["image_objects.clEnqueueCopyImage"],
    "test_cl_fill_images": ["image_objects.clEnqueueFillImage"],
    "test_kernel_image_methods": ["images.get_image_*"],
    "test_device_timer": ["platform.clGetHostTimer", "platform.clGetDeviceAndHostTimer"],
    "test_multiples": ["platform.clCreateContext"],
}
# These test much else too, so their rows never count as passed.
PARTLY_COVERED = {
    "test_basic": ["vload", "vstore", "conversions.as", "work_items", "async_copy", "barriers", "address_spaces",
                   "language"],
    "test_c11_atomics": ["atomics"],
    "test_subgroups": ["sub_group"],
    "test_generic_address_space": ["address_spaces"],
    "test_non_uniform_work_group": ["work_items.*.*.non_uniform"],
    "test_vectors": ["vec_step", "vec_step_of_type", "sizeof", "member_offset", "alignment"],
    "test_api": ["platform.*.*.*", "builds", "buffers.clCreate*", "buffers.clGet*", "events.clCreate*"],
    "test_buffers": ["buffers"],
    "test_svm": ["svm"],
    "test_mem_host_flags": ["buffers.*.CL_INVALID_OPERATION"],
    "test_allocations": ["buffers.clCreateBuffer"],
    "test_events": ["events"],
    "test_profiling": ["events.clGetEventProfilingInfo"],
    "test_cl_khr_command_buffer": ["command_buffers"],
    "test_compiler": ["builds.cl*Program*"],
    "test_thread_dimensions": ["builds.clEnqueueNDRangeKernel", "work_items"],
}
# Their cases are the same on every route, so a row of a whole route leaves them out.
HOST_SUITES = ["platform", "buffers", "events", "builds", "command_buffers", "svm", "pipes", "device_enqueue", "clocks",
               "image_objects", "images", "sequences"]

PASSED, FAILED, SKIPPED, NO_VERDICT = "PASSED", "FAILED", "SKIPPED", "NO VERDICT"
PARTLY, NOT_COVERED = "PARTLY COVERED", "NOT COVERED"


@dataclass
class Row:
    name: str
    command: str
    device_type: Optional[str]
    # For clcheck. None where it does not cover the row.
    arguments: Optional[list[str]] = None
    is_partial: bool = False
    level: str = "quick"
    has_route: bool = False


@dataclass
class Device:
    name: str
    type: Optional[str]
    options: list[str]


def refuse(message: str) -> NoReturn:
    print(f"run_conformance.py: {message}", file=sys.stderr)
    sys.exit(2)


def parse_row(line: str) -> Optional[Row]:
    separator = re.search(r"[,;\t|]", re.sub(r'"[^"]*"', "", line).replace("\t,", ","))
    cells = next(csv.reader([line], delimiter=separator[0] if separator else ",", skipinitialspace=True))
    fields = [cell.strip() for cell in cells if cell.strip()]
    if not fields or fields[0].startswith("#"):
        return None
    device_type = fields.pop(0).upper() if fields[0].upper() in DEVICE_TYPES else None
    if len(fields) != 2:
        raise ValueError("expected 'name,command' or 'CL_DEVICE_TYPE_...,name,command'")
    row = Row(fields[0], fields[1], device_type)
    program, words = row.command.split()[0], shlex.split(row.command)[1:]
    binary = PureWindowsPath(program).name.lower()
    if binary == "clcheck":
        row.arguments = words
    elif not binary.startswith("test_"):
        raise ValueError(f"{program!r} is neither clcheck nor a test of the CTS")
    elif "--compilation-mode" not in row.command:
        row.arguments = COVERED.get(binary) or PARTLY_COVERED.get(binary)
        row.is_partial = binary in PARTLY_COVERED
    return row


def read_plan(name: str) -> list[Row]:
    shipped = [folder / f"{Path(name).stem}.csv" for folder in (HERE / "plans", HERE.parent / "share/clcheck/plans")]
    path = next((each for each in [Path(name), *shipped * (os.sep not in name)] if each.is_file()), None)
    if path is None:
        refuse(f"there is no plan {name}; give a CSV file, 'quick' or 'full'")
    if path.stat().st_size > MAX_PLAN_BYTES:
        refuse(f"{path} is larger than the limit of {MAX_PLAN_BYTES >> 20} MiB")
    rows = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            entry = line.decode("utf-8-sig").replace("\N{NO-BREAK SPACE}", " ").strip()
            row = None if entry.startswith("#") else parse_row(entry)
        except (ValueError, csv.Error) as error:
            refuse(f"{path}:{number}: {error}")
        if row:
            rows.append(row)
    return rows


def chosen_rows(rows: list[Row], filters: list[str]) -> list[Row]:
    def matches(row: Row, part: str) -> bool:
        return part.lower() in f"{row.name}\n{row.command}".lower()

    for part in filters:
        if not any(matches(row, part) for row in rows):
            refuse(f"no row of the plan has {part!r} in its name or command")
    return [row for row in rows if not filters or any(matches(row, part) for part in filters)]


def take_levels(rows: list[Row]) -> None:
    """A column of a report has one route and one level, so the rows of a route must agree."""
    level, route = (argparse.ArgumentParser("a row of the plan", add_help=False, allow_abbrev=False) for _ in range(2))
    level.add_argument("--level", type=str.lower)
    for option in ("--route", "--std", "--build-options"):
        route.add_argument(option, type=str.lower)
    levels: dict[tuple[str, ...], str] = {}
    for row in rows:
        if row.arguments is None:
            continue
        own, row.arguments = level.parse_known_args(row.arguments)
        found, others = route.parse_known_args(row.arguments)
        row.level = own.level or "quick"
        row.has_route = bool(found.route or found.std)
        if (row.has_route or found.build_options) and not others:
            row.arguments += [f"--exclude={suite}.*.*.*" for suite in HOST_SUITES]
        other = levels.setdefault((found.route, found.std, found.build_options), row.level)
        if other != row.level:
            refuse(f"the rows of one route must have one level, and these have {other} and {row.level}")


def find_clcheck() -> str:
    places = os.pathsep.join([str(HERE / "build"), str(HERE), os.environ.get("PATH", "")])
    return shutil.which(os.environ.get("CLCHECK", "clcheck"), path=places) or refuse(
        "clcheck is neither built nor installed; see README.md, or name it in CLCHECK")


class Campaign:
    def __init__(self, clcheck: str, options: list[str], out: Path, log: TextIO) -> None:
        self.clcheck, self.options, self.out, self.log = clcheck, options, out, log
        self.folders: list[Path] = []
        self.verdicts: Counter[str] = Counter()

    def say(self, line: str) -> None:
        line = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "?", line)
        print(line, flush=True)
        print(line, file=self.log, flush=True)

    def run_row(self, row: Row, device: Device) -> str:
        if row.arguments is None:
            return NOT_COVERED
        folder = self.out / "runs" / f"{self.verdicts.total() + 1}"
        command = [self.clcheck, *row.arguments, *device.options, *self.options, "--out", str(folder)]
        if not any(option.startswith("--level=") for option in self.options):
            command += ["--level", row.level]
        print(shlex.join(command), file=self.log, flush=True)
        environment = {**os.environ, "CL_CONFORMANCE_RESULTS_FILENAME": ""}
        if device.type:
            environment["CL_DEVICE_TYPE"] = device.type
        process = subprocess.run(command, env=environment, stdout=self.log, stderr=subprocess.PIPE, text=True,
                                 errors="replace", check=False)
        if process.returncode == 130:
            raise KeyboardInterrupt
        if row.has_route and process.returncode == 2 and " does not claim " in process.stderr:
            return SKIPPED
        if process.returncode == 2 and " newer than edition " in process.stderr:
            return SKIPPED
        if (folder / "run.json").exists():
            self.folders.append(folder)
        results = folder / "results.csv"
        if results.exists() and process.returncode != 1:
            if {line.split(",")[1] for line in results.read_text("utf-8").splitlines()} == {"Skip"}:
                return SKIPPED
        if process.stderr:
            self.say(process.stderr.rstrip())
        return {0: PARTLY if row.is_partial else PASSED, 1: FAILED}.get(process.returncode, NO_VERDICT)

    def run_device(self, rows: list[Row], device: Device) -> None:
        self.say(f"Testing on {device.name}")
        before = self.failures()
        verdicts = []
        for row in rows:
            if row.device_type not in (None, device.type):
                self.say(f"  {row.name:<44} {SKIPPED}: only for {row.device_type}")
                continue
            start = time.monotonic()
            verdicts.append(self.run_row(row, device))
            self.verdicts[verdicts[-1]] += 1
            ran = f" ({shlex.join(row.arguments)}; {time.monotonic() - start:.0f} s)" if row.arguments else ""
            self.say(f"  {row.name:<44} {verdicts[-1]}{ran}")
        if {PASSED, PARTLY, FAILED, NO_VERDICT}.isdisjoint(verdicts):
            self.say("  clcheck ran no row on this device")
            self.verdicts[NO_VERDICT] += 1
        failures = self.failures() - before
        self.say(f">> TEST on {device.name} " + (f"FAILED ({failures} FAILURES)" if failures else PASSED))

    def failures(self) -> int:
        return self.verdicts[FAILED] + self.verdicts[NO_VERDICT]

    def finish(self) -> int:
        code = 2
        if self.folders:
            code = subprocess.run([self.clcheck, "report", *self.folders, "--out", self.out], stdout=self.log,
                                  check=False).returncode
            self.say(f"Report: {self.out / 'report.html'}")
        self.say(f"Log: {self.log.name}")
        self.say("Rows: " + ", ".join(f"{count} {verdict.lower()}" for verdict, count in self.verdicts.items()))
        self.say(f"({time.strftime('%d-%b %H:%M:%S')}) Testing complete.  {self.failures()} failures for "
                 f"{self.verdicts.total() - self.verdicts[NOT_COVERED]} tests.")
        return 2 if self.verdicts[NO_VERDICT] or code not in (0, 1) else int(code == 1 or self.failures() > 0)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("plan", nargs="?", default="quick", help="a CSV file, the CTS's too; or quick, or full")
    parser.add_argument("words", nargs="*", metavar="CL_DEVICE_TYPE_...|NAME_PART|log=DIR",
                        help="the device types to test, the rows to run, and the folder for the log")
    parser.add_argument("--device", action="append", default=[], help="a device to test, as clcheck names it")
    parser.add_argument("--out", type=Path, help="a new folder for the report (beside the log)")
    for option in FORWARDED_OPTIONS:
        parser.add_argument(*["-j"] * (option == "--jobs"), option, action="append", default=[], help="as for clcheck")
    return parser.parse_intermixed_args()


def main() -> int:
    arguments = parse_arguments()
    types = list(dict.fromkeys(word.upper() for word in arguments.words if word.upper() in DEVICE_TYPES))
    log_folders = [word[4:] for word in arguments.words if word.startswith("log=")]
    filters = [word for word in arguments.words if word.upper() not in DEVICE_TYPES and not word.startswith("log=")]
    rows = chosen_rows(read_plan(arguments.plan), filters)
    take_levels(rows)
    options = [f"{option}={value}" for option in FORWARDED_OPTIONS
               for value in getattr(arguments, option[2:].replace("-", "_"))]
    devices = [Device(name, name, []) for name in types]
    devices += [Device(name, None, [f"--device={name}"]) for name in arguments.device]
    default_type = os.environ.get("CL_DEVICE_TYPE") or DEVICE_TYPES[0]
    clcheck = find_clcheck()

    stem = Path(*log_folders[-1:], time.strftime("opencl_conformance_results_%Y-%m-%d_%H-%M-%S"))
    out = arguments.out or stem
    if out.exists() and any(out.iterdir()):
        refuse(f"{out} is not empty; choose another folder")
    out.mkdir(parents=True, exist_ok=True)
    stem.parent.mkdir(parents=True, exist_ok=True)
    with open(stem.with_suffix(".log"), "a", encoding="utf-8") as log:
        campaign = Campaign(clcheck, options, out, log)
        for device in devices or [Device(default_type, default_type, [])]:
            campaign.run_device(rows, device)
        return campaign.finish()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as problem:
        refuse(str(problem))
