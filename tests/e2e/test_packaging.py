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


def test_installed_headers_include_only_each_other(prefix):
    headers = prefix / "include/clcheck"
    included = {name for header in headers.rglob("*.hpp") for name in re.findall('#include "(.*)"', header.read_text())}
    assert included and [name for name in included if not (headers / name).exists()] == []


def build_against(clcheck, prefix, source):
    """Builds a project of its own into the folder `own`."""
    # Libraries that were built with a sanitizer link only with it.
    toolchain = re.findall("(?m)^CMAKE_CXX_(?:COMPILER|FLAGS):.*", (CLCHECK.parent / "CMakeCache.txt").read_text())
    for step in (["-S", ROOT / source, "-B", "own", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}",
                  *(f"-D{setting}" for setting in toolchain)], ["--build", "own"]):
        built = clcheck.execute(["cmake", *step])
        assert built.code == 0, built


def test_suite_of_the_first_release_still_builds_and_judges(clcheck, prefix, tmp_path):
    build_against(clcheck, prefix, "tests/fixtures/suite-1")

    def statuses(*selectors, faults=()):
        out = clcheck.new_path("out")
        run = clcheck.execute([tmp_path / "own/frozen", *selectors, "--repro-seconds", 0, "--out", out], out,
                              faults=faults)
        return {(case.split(".")[1], status) for case, status in run.statuses.items()}

    slips = {"hadd": (r"\bhadd\(", "rhadd("), "mirror": ("size - 1 - lid", "lid"), "counter": ("_inc", "_dec"),
             "greeting": ("%d", "%d!"), "twice": (r"\* factor", "+ factor"), "stepped": ("11u", "12u"),
             "observing": ("FACTOR", "5"), "streaming": ("9u", "8u")}
    assert statuses("*.buffer") == {("absent", "Skip"), *((function, "Pass") for function in (
        *slips, "quotient", "reversed", "isnan", "sqrt", "native_sqrt"))}
    assert statuses(*(f"{function}.uint.buffer" for function in slips),
                    faults=[rewrite(*slip) for slip in slips.values()]) == {(function, "Fail") for function in slips}


def test_vendor_builds_a_suite_outside_the_tree(clcheck, prefix, tmp_path):
    build_against(clcheck, prefix, "examples/vendor_suite")
    case = "example.example_gray_code.uint4.buffer"
    for shift, claims, status in ((1, [], "Skip"), (1, ["cl_example_gray_code"], "Pass"),
                                  (2, ["cl_example_gray_code"], "Fail")):
        out = clcheck.new_path("out")
        driver = rewrite("", "", prelude=f"#define example_gray_code(x) (x ^ (x >> {shift}))")
        run = clcheck.execute([tmp_path / "own/vendor_check", case, SCALAR, "--out", out], out, faults=[driver],
                              device={"claim": claims})
        assert run.statuses == {case: status, SCALAR: "Pass"}


def test_drivers_project_adds_the_gate_to_ctest(clcheck, prefix, tmp_path):
    library = clcheck.run(SCALAR).record["driver"]["library"]
    for step in (["-S", ROOT / "examples/ctest", "-B", "own", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}",
                  f"-DDRIVER={library}"], ["--build", "own", "--target", "clcheck-update-baseline"]):
        done = clcheck.execute(["cmake", *step])
        assert done.code == 0, done
    ctest = ["ctest", "--test-dir", "own", "--no-tests=error"]
    assert clcheck.execute(ctest).code == 0
    assert clcheck.execute(ctest, faults=[rewrite(r"= popcount\(", "= 1 + popcount(")]).code != 0
    assert (tmp_path / "own/clcheck-results/report.html").exists()
