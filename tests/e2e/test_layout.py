"""The harness's folders depend on each other as docs/architecture.md says."""

import re

from driving import ROOT

HARNESS = ROOT / "harness"
SOURCES = [path for path in HARNESS.rglob("*") if path.suffix in (".cpp", ".hpp")]


def test_each_folder_includes_only_those_above_it():
    table = (ROOT / "docs/architecture.md").read_text().split("| Folder | Job |")[1].split("\n\n")[0]
    order = re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE)
    assert sorted(order) == sorted(path.name for path in HARNESS.iterdir())
    for source in SOURCES:
        allowed = order[:order.index(source.relative_to(HARNESS).parts[0]) + 1]
        for included in re.findall(r'#include "(.*)"', source.read_text()):
            assert included.split("/")[0] == "harness" and included.split("/")[1] in allowed, (source, included)


def test_only_the_worker_calls_opencl():
    for source in [*SOURCES, *(ROOT / "test_conformance").rglob("*.?pp")]:
        code = re.sub(r'R"(\w*)\(.*?\)\1"|//[^\n]*|"(\\.|[^"\\\n])*"', "", source.read_text(), flags=re.DOTALL)
        assert source.parent.name == "worker" or not re.search(r"\bcl[A-Z]\w+\(|\bcl::", code), source
