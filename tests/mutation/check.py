#!/usr/bin/env python3
"""Plants subtle faults in a real driver, which clcheck must catch, and legal oddities, which it must pass.

Inputs do not depend on the selection, so what the cases of one overload catch, the whole level catches.
"""

import argparse
import importlib
import json
import os
import re
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mutation import Runtime

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "e2e"))
driving = importlib.import_module("driving")
FAILURES = ("Fail", "Crash", "Timeout")


class Driver:
    """The cases that some mutations share, and what the driver does with them when nothing is planted."""

    def __init__(self, folder, pinned, mutation):
        self.clcheck = driving.Clcheck(folder, pinned)
        self.selectors = mutation.selectors
        self.options = ["-j", 1, *(["--known", driving.ROOT / "known_bugs"] if mutation.steers else [])]
        self.level, self.setting = mutation.level, mutation.setting
        self.reduced_to = {}
        self.unspoilt = self.run([], "--dump-kernels", "kernels")
        self.sources = [path.read_text() for path in folder.glob("kernels/*")]

    def run(self, faults, *options, cases=None, repro_seconds=0):
        setting = {**self.setting, "faults": [*self.setting.get("faults", []), *faults]}
        return self.clcheck.run(*(cases or self.selectors), *self.options, *options, "--repro-seconds", repro_seconds,
                                level=self.level, **setting)


def harm(result):
    return result["wrong"], result["status"] == "Fail"


def kernel_verdict(driver, mutation, is_fault):
    """What went wrong, or None. The driver may have bugs of its own, so only further wrong values count."""
    if not any(re.search(mutation.find, source) for source in driver.sources):
        return "the source has nothing to rewrite"
    before, after = driver.unspoilt.results, driver.run([mutation.as_fault()]).results
    for result in after.values():
        if "phase" in result and "phase" not in before[result["id"]]:
            return f"{result['id']}: {result['reason']}\n{result.get('build_log', '')}"
    worse = [result for case, result in after.items() if harm(result) > harm(before[case])]
    if is_fault:
        return None if worse else "SURVIVED"
    return f"ACCUSED: {worse[0]['id']}: {worse[0]['mismatches'][0]}" if worse else None


def reduction_verdict(driver, mutation, case):
    """What went wrong, or None. In the outline of a sequence, each command is a line that starts with its number."""
    # Where hundreds of commands must stay, the reducer soon has them, and then spends its time on trying each.
    # Only a busy machine needs the longer limit.
    for seconds in (8, 120):
        result = driver.run(mutation.faults, "--timeout", 5, cases=[case], repro_seconds=seconds).results[case]
        if result["status"] not in FAILURES:
            return f"{case} does not fail again"
        count = len(re.findall(r"(?m)^\d+:", result.get("source", "")))
        if 0 < count <= mutation.most_commands:
            driver.reduced_to[mutation.what] = count
            return None
    return f"NOT REDUCED to {mutation.most_commands} commands: {case} keeps {count}"


def runtime_verdict(driver, mutation, is_fault):
    """What went wrong, or None. The cases that the driver fails by itself prove nothing, and are not run."""
    own = [case for case, status in driver.unspoilt.statuses.items() if status in (*FAILURES, "Flake")]
    if len(own) == len(driver.unspoilt.statuses):
        return "the driver fails every selected case by itself"
    skips = driver.clcheck.write("skips.txt", "".join(f"^{re.escape(case)}$\n" for case in own))
    run = driver.run(mutation.faults, *(["--skips", skips] if own else []),
                     *(["--fail-fast", "--timeout", 5] if is_fault else []))
    if not (run.out / "results.jsonl").exists() or "fault layer: " in run.stdout + run.stderr:
        return run.stderr.strip()
    unmet = [fault for index, fault in enumerate(mutation.faults) if driver.clcheck.occasions(index) == 0]
    if len(unmet) == len(mutation.faults):
        return f"no selected case meets {unmet[0]}"
    if is_fault:
        failures = [case for case, status in run.statuses.items() if status in FAILURES]
        if not failures:
            return "SURVIVED"
        return reduction_verdict(driver, mutation, min(failures)) if mutation.most_commands else None
    worse = [result for result in run.results.values() if result["status"] in (*FAILURES, "Flake", "Missing")]
    if worse:
        return f"ACCUSED: {worse[0]['id']}: {worse[0]['status']}: {worse[0].get('reason', '')}"
    return None if run.code == 0 else f"ACCUSED: {run}"


def verdicts(pinned, planted):
    """For mutations that share their cases: a line for each, and whether it names a problem."""
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver(Path(folder), pinned, planted[0][0])
        lines = []
        for mutation, is_fault in planted:
            verdict = runtime_verdict if isinstance(mutation, Runtime) else kernel_verdict
            problem = repr(driver.unspoilt) if driver.unspoilt.code == 2 else verdict(driver, mutation, is_fault)
            outcome = problem or ("caught" if is_fault else "passed")
            if mutation.what in driver.reduced_to:
                outcome += f", and reduced to a length of {driver.reduced_to[mutation.what]}"
            lines.append((f"{title(mutation)}: {outcome}", problem is not None))
        return lines


def title(mutation):
    return f"{' '.join(mutation.selectors)}, {mutation.what}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", default="",
                        help="only the mutations that have this text in their selectors, description or list's name")
    parser.add_argument("--every", type=int, default=1, help="only one selection of cases in so many")
    parser.add_argument("--turn", type=int, default=0, help="which of them; successive numbers cover all")
    arguments = parser.parse_args()
    shared = defaultdict(list)
    for name in ["exact", "floating", "rare", "together", *sorted(path.stem for path in HERE.glob("runtime_*.py"))]:
        listed = importlib.import_module(name)
        for is_fault, mutations in ((True, listed.FAULTS), (False, listed.ODDITIES)):
            for mutation in mutations:
                if arguments.part in f"{name} {title(mutation)}":
                    cases = mutation.selectors, mutation.level, json.dumps(mutation.setting), mutation.steers
                    shared[cases].append((mutation, is_fault))
    batches = list(shared.values())[arguments.turn % arguments.every::arguments.every]
    problems = 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        pinned = driving.pinned_driver(Path(folder), Path(folder, "kernel-cache"))
        for lines in pool.map(lambda batch: verdicts(pinned, batch), batches):
            for line, is_problem in lines:
                print(line, flush=True)
                problems += is_problem
    kinds = [is_fault for batch in batches for _, is_fault in batch]
    print(f"{kinds.count(True)} faults and {kinds.count(False)} oddities, {problems} with a problem")
    return 1 if problems or not kinds else 0


if __name__ == "__main__":
    sys.exit(main())
