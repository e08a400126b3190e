#!/usr/bin/env python3
"""Plants subtle faults in a real driver, which clcheck must catch, and legal oddities, which it must pass.

Inputs do not depend on the selection, so what the cases of one overload catch, the whole level catches.
"""

import argparse
import importlib
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
driving = importlib.import_module("driving")
LISTS = [importlib.import_module(name) for name in ("exact", "floating", "together")]


def harm(result):
    return result["wrong"], result["status"] == "Fail"


def verdict(mutation, is_fault):
    """What went wrong, or None. The driver may have bugs of its own, so only further wrong values count."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clcheck = driving.Clcheck(folder, driving.pinned_driver(folder))
        selector = f"{mutation.overload}.*" if mutation.level == "quick" else f"{mutation.overload}.{mutation.variant}"
        options = [selector, "-j", 1, "--repro-seconds", 0]
        setting = mutation.emulation.setting if mutation.emulation else {"faults": []}
        before = clcheck.run(*options, "--dump-kernels", "kernels", level=mutation.level, **setting)
        if before.code == 2:
            return before.stderr.strip()
        if not any(re.search(mutation.find, path.read_text()) for path in (folder / "kernels").iterdir()):
            return "the source has nothing to rewrite"
        setting["faults"].append(mutation.as_fault())
        after = clcheck.run(*options, level=mutation.level, **setting).results
        for result in after.values():
            if "phase" in result and "phase" not in before.results[result["id"]]:
                return f"{result['id']}: {result['reason']}\n{result.get('build_log', '')}"
        worse = [result for case, result in after.items() if harm(result) > harm(before.results[case])]
    if is_fault:
        return None if worse else "SURVIVED"
    return f"ACCUSED: {worse[0]['id']}: {worse[0]['mismatches'][0]}" if worse else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", default="", help="only the overloads whose ids have this part")
    parser.add_argument("--every", type=int, default=1, help="only one in so many")
    arguments = parser.parse_args()
    planted = [(mutation, is_fault) for each in LISTS for is_fault in (True, False)
               for mutation in (each.FAULTS if is_fault else each.ODDITIES) if arguments.part in mutation.overload]
    planted = planted[::arguments.every]
    problems = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for (mutation, is_fault), problem in zip(planted, pool.map(lambda each: verdict(*each), planted)):
            outcome = problem or ("caught" if is_fault else "passed")
            print(f"{mutation.overload}, {mutation.what}: {outcome}", flush=True)
            problems += problem is not None
    faults = sum(is_fault for _, is_fault in planted)
    print(f"{faults} faults and {len(planted) - faults} oddities, {problems} with a problem")
    return 1 if problems or not planted else 0


if __name__ == "__main__":
    sys.exit(main())
