"""The Debian package, and a vendor's suite built against it."""

import re
import subprocess

import pytest
from driving import CLCHECK, ROOT, SCALAR, rewrite


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    subprocess.run(["cpack", "--config", CLCHECK.parent / "CPackConfig.cmake", "-B", folder], check=True)
    (package,) = folder.glob("clcheck_*.deb")
    subprocess.run(["dpkg-deb", "--extract", package, folder / "root"], check=True)
    return folder / "root/usr"


def test_installed_script_finds_its_plan_and_its_clcheck(clcheck, prefix, tmp_path):
    run = clcheck.execute([prefix / "bin/run_conformance.py", "quick", "Reductions", "--level", "smoke", "--known",
                           prefix / "share/clcheck/known_bugs", "--out", "out"], tmp_path / "out",
                          env={"CLCHECK": None})
    assert run.code in (0, 1) and sorted(run.csv) == sorted(clcheck.list("reductions", "--level", "smoke"))


def test_man_page_has_every_option(clcheck, prefix):
    page = (prefix / "share/man/man1/clcheck.1").read_text().replace("\\-", "-")
    assert set(re.findall("--[a-z-]+", page)) == set(re.findall("--[a-z-]+", clcheck("--help").stdout))


@pytest.mark.parametrize("typed, offered", [("--base", "--baseline"), ("--level sm", "smoke"), ("popco", "popcount"),
                                            ("list integer.popcount.uchar16.b", "integer.popcount.uchar16.buffer")])
def test_completion(clcheck, prefix, typed, offered):
    script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _clcheck "$1" "${@: -1}" "${@: -2:1}"; '
              'echo "${COMPREPLY[*]}"')
    run = clcheck.execute(["bash", "-c", script, prefix / "share/bash-completion/completions/clcheck",
                           prefix / "bin/clcheck", *typed.split()])
    assert run.stdout.split() == [offered]


def test_driver_shares_the_allocator_but_not_the_standard_library(clcheck):
    defined, exported = (set(clcheck.execute(["nm", "--defined-only", "-j", *table, CLCHECK]).stdout.split())
                         for table in ([], ["--dynamic"]))
    assert "_ZSt9terminatev" in defined - exported
    # A sanitizer brings its own.
    assert ("malloc" in exported) == ("malloc" in defined)


def test_vendor_builds_a_suite_outside_the_tree(clcheck, prefix, tmp_path):
    # Libraries that were built with a sanitizer link only with it.
    toolchain = re.findall("(?m)^CMAKE_CXX_(?:COMPILER|FLAGS):.*", (CLCHECK.parent / "CMakeCache.txt").read_text())
    for step in (["-S", ROOT / "examples/vendor_suite", "-B", "own", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}",
                  *(f"-D{setting}" for setting in toolchain)], ["--build", "own"]):
        built = clcheck.execute(["cmake", *step])
        assert built.code == 0, built
    case = "example.example_gray_code.uint4.buffer"
    for shift, claims, status in ((1, [], "Skip"), (1, ["cl_example_gray_code"], "Pass"),
                                  (2, ["cl_example_gray_code"], "Fail")):
        out = clcheck.new_path("out")
        driver = rewrite("", "", prelude=f"#define example_gray_code(x) (x ^ (x >> {shift}))")
        run = clcheck.execute([tmp_path / "own/vendor_check", case, SCALAR, "--out", out], out, faults=[driver],
                              device={"claim": claims})
        assert run.statuses == {case: status, SCALAR: "Pass"}
