"""scripts/run, against mocks of the package manager and of CMake, and the scripts that write pages of docs/."""

import shutil
import subprocess
import sys

import pytest
from driving import CLCHECK, ROOT

MOCKS = {
    "apt-get": 'echo "apt-get $*" >> "$LOG"; [ -z "$APT_FAILS" ]',
    "dpkg-query": 'for name; do :; done; case " $ABSENT " in *" $name "*) echo not-installed;; *) echo installed; esac',
    "cmake": 'echo "cmake $*" | tee -a "$LOG"',
    "sudo": 'echo "sudo $*" >> "$LOG"; "$@"',
    "id": 'echo "${USER_ID:-0}"',
    "../build/clcheck": 'printf "<%s>" "$@"; exit 1',
}


@pytest.fixture
def run_script(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for folder in ("bin", "build", "vendors"):
        (tmp_path / folder).mkdir()
    for name, body in MOCKS.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    def run(*arguments, **variables):
        env = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "LOG": tmp_path / "log", "ABSENT": "pocl-opencl-icd",
               "OPENCL_VENDOR_PATH": tmp_path / "vendors", **variables}
        process = subprocess.run([tmp_path / "scripts/run", *arguments], env=env, capture_output=True, text=True)
        return process, (tmp_path / "log").read_text()

    return run


def test_pocl_is_installed_where_no_driver_exists(run_script):
    _, log = run_script()
    (install,) = [line.split() for line in log.splitlines() if line.startswith("apt-get install")]
    assert {"pocl-opencl-icd", "--no-remove", "--no-install-recommends"} <= set(install)
    assert "cmake" not in install and "sudo" not in log


@pytest.mark.parametrize("variable", [None, "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"])
def test_users_driver_is_left_alone(run_script, tmp_path, variable):
    if variable is None:
        (tmp_path / "vendors/own.icd").write_text("libown.so\n")
    _, log = run_script(ABSENT="pocl-opencl-icd libfmt-dev", **({variable: "own"} if variable else {}))
    assert "libfmt-dev" in log and "pocl" not in log


def test_arguments_output_and_exit_code_are_clchecks(run_script):
    process, log = run_script("list", "two words", "*", ABSENT="")
    assert (process.returncode, process.stdout) == (1, "<list><two words><*>")
    assert "apt-get" not in log


def test_runs_get_the_known_bugs(run_script, tmp_path):
    assert run_script("abs_diff")[0].stdout == f"<abs_diff><--known><{tmp_path}/known_bugs>"


def test_other_users_install_through_sudo(run_script):
    assert "sudo apt-get update" in run_script(USER_ID="1000")[1]


def test_failed_install_is_exit_2(run_script):
    process, log = run_script(APT_FAILS="1")
    assert process.returncode == 2 and "cannot install pocl-opencl-icd" in process.stderr
    assert "cmake" not in log


@pytest.mark.parametrize("is_configured", [False, True])
def test_configured_folder_keeps_its_generator(run_script, tmp_path, is_configured):
    if is_configured:
        (tmp_path / "build/CMakeCache.txt").touch()
    assert ("-G Ninja" in run_script()[1]) != is_configured


@pytest.mark.parametrize("page, arguments", [("findings.md", []), ("runtime-findings.md", ["runtime"])])
def test_pages_of_findings_follow_the_known_bugs(clcheck, page, arguments):
    printed = clcheck.execute([ROOT / "scripts/findings.py", *arguments]).stdout
    assert printed == (ROOT / "docs" / page).read_text(), "write the page with scripts/findings.py"


def test_coverage_page_is_current_and_lacks_only_what_it_says(clcheck):
    page = clcheck.execute([sys.executable, ROOT / "scripts/coverage.py", CLCHECK]).stdout
    assert page == (ROOT / "docs/coverage.md").read_text()
    missing = page.split("## Built-ins that are not covered")[1].split("##")[0]
    assert [line.split("|")[1].strip() for line in missing.splitlines() if "`" in line] == [
        "image-read-and-write-functions"]
