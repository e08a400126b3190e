"""What earlier releases have stored or promised. The fixtures gain files and ids, and never lose any."""

import hashlib
import json
import shutil
from itertools import product

import pytest
from driving import ROOT

FIXTURES = ROOT / "tests/fixtures"
FIRST = FIXTURES / "format-1"
STATUSES = ["Pass", "Crash", "Fail", "Fail", "Skip", "Pass"]


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_every_case_id_stays(clcheck):
    promised = {".".join(parts) for line in (FIXTURES / "case-ids.txt").read_text().split()
                for parts in product(*(part.split(",") for part in line.split(".")))}
    listed = set(clcheck.list("--level", "exhaustive"))
    assert not promised - listed
    assert not listed - promised, "add the new ids with scripts/case_ids.py"


@pytest.mark.parametrize("edition, count, digest", [
    (1, 146041, "56dc48b720150d9d55d3ed34b5b4de2c67619dc10b0ff36d47e279baf8a0eb57"),
    (2, 165806, "2f0392e5a3009a7c17edd6423ba044ac8e6a7aad175dfe49ccf3f6350849e5f1"),
    (3, 169020, "0e4624601cebece90d1a504c8c09a63ea4fddcd53e6be924854e599034b2ca7e"),
])
def test_released_edition_keeps_its_cases(clcheck, edition, count, digest):
    """A new case gets a later edition. These numbers never change."""
    ids = sorted(clcheck.list("--edition", edition, "--level", "exhaustive"))
    assert len(ids) == count
    assert hashlib.sha256("\n".join(ids).encode()).hexdigest() == digest


def test_results_open_whole(clcheck):
    report = clcheck.report(FIRST / "run")
    assert report.code == 1, report
    for stored in lines_of(FIRST / "run/results.jsonl"):
        assert stored.items() <= report.results[stored["id"]].items()
    for name in ("results.csv", "failures.csv", "cases.txt"):
        assert sorted((report.out / name).read_text().split()) == sorted((FIRST / "run" / name).read_text().split())
    for key, stored in json.loads((FIRST / "run/run.json").read_text()).items():
        read = report.record[key]
        assert stored.items() <= read.items() if isinstance(stored, dict) else stored == read


def test_lists_keep_their_meaning(clcheck):
    def statuses(*options):
        return list(clcheck.report(FIRST / "run", *options).csv.values())

    assert statuses() == STATUSES
    expected = ["ExpectedFail" if status in ("Fail", "Crash") else status for status in STATUSES]
    for option, name in [("--baseline", "baseline.csv"), ("--baseline", "run/results.csv"), ("--baseline", "run"),
                         ("--known", "known.json")]:
        assert statuses(option, FIRST / name) == expected, name
    assert statuses("--flakes", FIRST / "skips.txt") == [status.replace("Crash", "KnownFlake") for status in STATUSES]


def test_unfinished_run_opens_with_the_rest_missing(clcheck, tmp_path):
    shutil.copytree(FIRST / "run", tmp_path / "cut")
    log = (FIRST / "run/results.jsonl").read_text()
    (tmp_path / "cut/results.jsonl").write_text(log[:-20])
    shutil.copy(FIRST / "running.txt", tmp_path / "cut")
    assert list(clcheck.report(tmp_path / "cut").csv.values()) == [*STATUSES[:-1], "Missing"]


@pytest.mark.parametrize("count", [-1, 1.5, 1e20])
def test_count_that_is_no_count_is_refused(clcheck, count):
    report = clcheck.report(clcheck.stored({"a.b.c.d": {"status": "Pass", "values": count}, "a.b.c.e": "Pass"}))
    assert report.code == 2 and "results.jsonl" in report.stderr and "whole number" in report.stderr
