#!/usr/bin/env python3
"""Measures how well failures are grouped into causes, on the results of a run that had --known.

The entry that explained a failure is its label. The labels are taken off, `report` groups what is left, and the
groups are compared with the labels."""

import argparse
import collections
import json
import subprocess
import tempfile
import xml.etree.ElementTree as ElementTree
from pathlib import Path

LABEL_START = "known bug:"


def strip_labels(source: Path, folder: Path) -> dict[str, str]:
    """Copies the labelled failures without their labels, and returns those by case."""
    folder.mkdir()
    record = json.loads((source / "run.json").read_text())
    del record["selected"]
    (folder / "run.json").write_text(json.dumps(record))
    labels = {}
    with open(source / "results.jsonl", encoding="utf-8") as lines, \
            open(folder / "results.jsonl", "w", encoding="utf-8") as stripped:
        for result in map(json.loads, lines):
            if result["status"] == "ExpectedFail" and result["note"].startswith(LABEL_START):
                labels[result["id"]] = result.pop("note")
                result["status"] = result["outcome"]
                print(json.dumps(result), file=stripped)
    return labels


def titles_by_case(clcheck: Path, folder: Path) -> dict[str, str]:
    subprocess.run([clcheck, "report", folder, "--out", folder / "report"], capture_output=True, check=False)
    cases = ElementTree.parse(folder / "report" / "junit.xml").iter("testcase")
    return {case.attrib["name"]: case[0].attrib["message"] for case in cases if len(case) > 0}


def measure(clcheck: Path, source: Path, lists_all: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        labels = strip_labels(source, Path(scratch) / "run")
        titles = titles_by_case(clcheck, Path(scratch) / "run")
    bugs_by_cause = collections.defaultdict(set)
    causes_by_bug = collections.defaultdict(set)
    for case, label in labels.items():
        bugs_by_cause[titles[case]].add(label)
        causes_by_bug[label].add(titles[case])
    mixed = {title: bugs for title, bugs in bugs_by_cause.items() if len(bugs) > 1}
    print(f"{source}: {len(labels)} failures, {len(causes_by_bug)} bugs, {len(bugs_by_cause)} causes "
          f"({len(bugs_by_cause) / max(1, len(causes_by_bug)):.2f} a bug), of which {len(mixed)} mix bugs")
    split = {label: causes for label, causes in causes_by_bug.items() if len(causes) > 1}
    for heading, groups in (("mixed", mixed), ("split", split)) if lists_all else ():
        for name, members in groups.items():
            print(f"{heading}: {name}", *sorted(members), sep="\n    ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clcheck", type=Path)
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument("--list", action="store_true", help="show the causes that mix, and the bugs that are split")
    arguments = parser.parse_args()
    for source in arguments.results:
        measure(arguments.clcheck, source, arguments.list)


if __name__ == "__main__":
    main()
