#!/usr/bin/env python3
"""Prints tests/fixtures/case-ids.txt: every id that the given clcheck lists, as products of lists of parts."""

import subprocess
import sys
from collections import defaultdict


def merged(rows: list[tuple[str, ...]], part: int) -> list[tuple[str, ...]]:
    """Rows that differ in that part alone become one."""
    lists = defaultdict(list)
    for row in rows:
        lists[row[:part], row[part + 1:]].append(row[part])
    return [(*before, ",".join(sorted(names)), *after) for (before, after), names in lists.items()]


def main() -> None:
    ids = subprocess.check_output([sys.argv[1], "list", "--level", "exhaustive"], text=True).split()
    rows = [tuple(case.split(".")) for case in ids]
    for part in (3, 2, 1):
        rows = merged(rows, part)
    print(*sorted(".".join(row) for row in rows), sep="\n")


if __name__ == "__main__":
    main()
