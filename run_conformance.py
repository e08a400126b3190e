#!/usr/bin/env python3
"""Runs clcheck with the given arguments, and exits as it does."""

import os
import sys
from pathlib import Path


def main() -> None:
    clcheck = Path(__file__).resolve().parent / "build" / "clcheck"
    if not clcheck.is_file():
        print(f"{clcheck} is not built yet; see README.md", file=sys.stderr)
        sys.exit(2)
    os.execv(clcheck, [str(clcheck), *sys.argv[1:]])


if __name__ == "__main__":
    main()
