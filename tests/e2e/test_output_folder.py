"""Old results never stand for a new run, and no file of the user's is lost."""

import json
import resource
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from driving import CLCHECK, IS_SANITIZED, PAIR, QUAD, ROOT, SCALAR, TRIO, fault, wait_until, wrong_lane


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def junit_errors(folder):
    return [error.get("message") for error in ElementTree.parse(folder / "junit.xml").iter("error")]


@pytest.fixture(scope="module")
def kept_runs():
    return {}


@pytest.fixture
def green(clcheck, tmp_path, kept_runs):
    """The folder of a run that passed."""
    if not kept_runs:
        kept_runs["green"] = clcheck.run(SCALAR).out
    return shutil.copytree(kept_runs["green"], tmp_path / "green")


@pytest.mark.parametrize("words", [["--icd", ""], ["--icd="], ["--device", ""], ["--device", " "], ["--device="],
                                   ["--offline-compiler", ""], ["--edition", ""]], ids=str)
def test_unset_variable_does_not_choose_the_default(clcheck, words):
    run = clcheck(*words, SCALAR)
    assert run.code == 2 and words[0].rstrip("=") in run.stderr and "Device:" not in run.stdout


@pytest.mark.parametrize("flag", ["--overwrite", "--resume"])
@pytest.mark.parametrize("words, why, has_begun", [
    (["--icd", "libabsent.so"], "libabsent.so", True), (["--icd", "/absent/lib.so"], "no such file", True),
    (["--icd", ""], "it is empty", False), (["popcuont"], "no case matches", False),
    (["--baseline", "absent.csv"], "absent.csv", False),
], ids=lambda value: str(value)[:30])
def test_old_results_do_not_stand_for_a_run_with_no_verdict(clcheck, green, flag, words, why, has_begun):
    log = (green / "results.jsonl").read_text()
    cts = clcheck.write("cts.json", json.dumps({"results": {SCALAR: "pass"}}))
    assert clcheck.run(SCALAR, *words, flag, out=green, env={"CL_CONFORMANCE_RESULTS_FILENAME": cts}).code == 2
    assert why in junit_errors(green)[0] and why in (green / "report.html").read_text()
    assert "NO VERDICT" in (green / "summary.md").read_text()
    assert set(json.loads(cts.read_text())["results"].values()) == {"fail"}
    if flag == "--overwrite" and has_begun:
        assert set(files_in(green)) == {"no-verdict.txt", "junit.xml", "report.html", "summary.md"}
    else:
        assert (green / "results.jsonl").read_text() == log
    other = clcheck.stored({SCALAR: "Pass"})
    for refused in (clcheck.report(green), clcheck("diff", other, green), clcheck.report(other, "--baseline", green)):
        assert refused.code == 2 and why in refused.stderr


def test_next_start_clears_the_lack_of_a_verdict(clcheck, green):
    assert clcheck.run("--resume", "--icd", "libabsent.so", out=green).code == 2
    assert clcheck.run("--resume", out=green).code == 0
    assert (clcheck.report(green).code, junit_errors(green)) == (0, [])


def test_junit_is_not_green_where_no_case_was_executed(clcheck):
    report = clcheck.report(clcheck.stored({SCALAR: "Skip"}))
    assert report.code == 2 and "no case was executed" in junit_errors(report.out)[0]


def test_report_that_cannot_be_made_withdraws_the_old_one(clcheck):
    old = clcheck.report(clcheck.stored({SCALAR: "Pass"})).out
    assert clcheck("report", "absent", "--out", old, "--overwrite").code == 2
    assert "absent" in junit_errors(old)[0]


@pytest.mark.parametrize("option, name", [("--baseline", ""), ("--baseline", "failures.csv"), ("--baseline", "../link"),
                                          ("--baseline", "results.csv"), ("--skips", "cases.txt")])
def test_input_that_the_run_would_replace_is_refused(clcheck, green, tmp_path, option, name):
    (tmp_path / "link").symlink_to(green / "failures.csv")
    before = files_in(green)
    other = clcheck.stored({SCALAR: "Pass"})
    for command in ([SCALAR, "--overwrite"], [SCALAR, "--resume"], ["report", other, "--overwrite"]):
        run = clcheck(*command, option, green / name, "--out", green)
        assert run.code == 2 and "would replace" in run.stderr
    assert files_in(green) == before


def test_resume_refuses_another_setting_of_the_driver(clcheck, green):
    run = clcheck.run("--resume", out=green, env={"POCL_WORK_GROUP_METHOD": "loops"})
    assert run.code == 2 and 'POCL_WORK_GROUP_METHOD is unset and "loops"' in run.stderr
    assert clcheck.run("--resume", out=green, env={"CUDA_VISIBLE_DEVICES": "3", "EDITOR": "ed"}).code == 0


def test_only_what_clcheck_wrote_is_deleted(clcheck, tmp_path):
    out = tmp_path / "repo"
    own = {"devices/cpu/driver.c": b"int x;", "devices/1-gpu/run.json": b"{}", "repro/bug.c": b"int y;"}
    for name, content in own.items():
        (out / name).parent.mkdir(parents=True)
        (out / name).write_bytes(content)
    failed = clcheck.run(QUAD, "--resume", out=out, faults=[wrong_lane()])
    own["repro/mine.c"] = (out / failed.results[QUAD]["reproducer"]).read_bytes()
    (out / "repro/mine.c").write_bytes(own["repro/mine.c"])
    columns = [clcheck.stored({QUAD: "Pass"}, name=name) for name in ("One", "Other")]
    assert clcheck("report", *columns, "--out", out, "--overwrite").code == 0
    assert clcheck("report", columns[0], "--out", out, "--overwrite").code == 0
    assert {name: content for name, content in files_in(out).items() if "/" in name} == own


@pytest.mark.parametrize("name", ["results.csv", "junit.xml", "run.json", "cases.txt"])
@pytest.mark.parametrize("flag", ["--overwrite", "--resume"])
def test_another_tools_file_is_not_replaced(clcheck, tmp_path, name, flag):
    (tmp_path / "out").mkdir()
    clcheck.write(f"out/{name}", "{}")
    run = clcheck.run(SCALAR, flag, out=tmp_path / "out")
    assert run.code == 2 and name in run.stderr
    assert files_in(tmp_path / "out") == {name: b"{}"}


def test_folder_is_locked_and_a_killed_run_leaves_nothing_green_or_temporary(clcheck, green, tmp_path):
    process = clcheck.start(QUAD, "--level", "smoke", "--out", green, "--overwrite", faults=[fault("hang", QUAD)])
    wait_until(lambda: clcheck.occasions() > 0)
    stored = clcheck.stored({SCALAR: "Pass"})
    for command in ([SCALAR], [SCALAR, "--overwrite"], [SCALAR, "--resume"], ["report", stored, "--overwrite"]):
        second = clcheck(*command, "--out", green)
        assert second.code == 2 and "in use" in second.stderr
    (temporary,) = tmp_path.glob("clcheck-*")
    (tmp_path / "clcheck-source/vendors").mkdir(parents=True)
    assert clcheck("devices").code == 0 and temporary.exists()

    process.kill()
    process.wait()
    assert "killed" in junit_errors(green)[0]
    assert clcheck.report(green).csv == {QUAD: "Missing"}
    assert clcheck("devices").code == 0
    assert [path.name for path in tmp_path.glob("clcheck-*")] == ["clcheck-source"]


@pytest.mark.parametrize("named", ["../outside.c", "../outside.txt", "ABSOLUTE", "repro/link.c", "repro/kernel.c"])
def test_report_copies_nothing_from_outside_its_folders(clcheck, named):
    secret = clcheck.write("outside.c", "top secret")
    clcheck.write("outside.txt", "top secret")
    stored = clcheck.stored({QUAD: {"status": "Fail", "reproducer": named.replace("ABSOLUTE", str(secret))}})
    (stored / "repro").mkdir()
    (stored / "repro/kernel.c").touch()
    for link in ("link.c", "kernel.cl"):
        (stored / "repro" / link).symlink_to(secret)
    report = clcheck.report(stored)
    assert report.code == 1 and not any(b"top secret" in content for content in files_in(report.out).values())


def test_list_of_cases_outside_the_folder_is_not_read(clcheck):
    stored = clcheck.stored({QUAD: "Pass"})
    (stored / "cases.txt").symlink_to(clcheck.write("outside", "secret"))
    report = clcheck.report(stored)
    assert report.code == 2 and "cases.txt" in report.stderr


def test_partial_results_never_pass(clcheck, green):
    whole, part = clcheck.stored(dict.fromkeys(TRIO, "Pass")), clcheck.stored({SCALAR: "Pass"})
    assert [clcheck("diff", *runs).code for runs in ((whole, part), (part, whole))] == [2, 0]
    (part / "cases.txt").write_text("\n".join(TRIO))
    unfinished = clcheck("diff", part, part)
    assert unfinished.code == 2 and "No regression" not in unfinished.stdout and PAIR in unfinished.stderr

    shard = clcheck.report(clcheck.stored({SCALAR: "Pass"}, options={"shard": 1, "shards": 2}))
    assert shard.code == 2 and "absent shards: 2/2" in shard.stderr
    merged = clcheck.report(whole).out
    (merged / "cases.txt").unlink()
    assert clcheck.report(merged).code == 0
    (merged / "results.jsonl").write_text((merged / "results.jsonl").read_text().splitlines()[0])
    assert clcheck.report(merged).code == 2


@pytest.mark.parametrize("name", ["known.json", "run.json", "results.jsonl"])
def test_deeply_nested_json_is_refused(clcheck, name):
    stored = clcheck.stored({SCALAR: "Pass"})
    nest = "[" * 200_000 + "]" * 200_000
    (stored / name).write_text({"known.json": '{"platform": ".", "version": ".", "bugs": [{"cases": %s}]}',
                                "run.json": '{"format_version": %s}',
                                "results.jsonl": '{"id": "a.b.c.d", "status": "Pass", "cuts": %s}'}[name] % nest)
    report = clcheck.report(stored, *["--known", stored / name] * (name == "known.json"))
    assert report.code == 2 and name in report.stderr and "nested" in report.stderr


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer reserves more than any limit")
def test_empty_lines_take_no_memory(clcheck):
    baseline = clcheck.write("fails.csv", "\n" * (30 << 20) + f"{QUAD},Fail\n")
    command = [CLCHECK, "report", clcheck.stored({QUAD: "Fail"}), "--baseline", baseline, "--update-baseline", "--out",
               clcheck.new_path("out")]
    limit = 400 << 20
    process = subprocess.run(command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))
    assert process.returncode == 0


def test_slurm_example_never_reports_an_earlier_submission(clcheck, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/clcheck").symlink_to(CLCHECK)
    clcheck.write("bin/sbatch", """#!/bin/sh
        [ -z "$QUEUE_IS_DOWN" ] || exit 1
        while [ "${1#--}" != "$1" ]; do shift; done
        worst=0
        for task in 1 2; do SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_COUNT=2 "$@" || worst=$?; done
        exit $worst""").chmod(0o755)

    def submit(*arguments, faults=(), **variables):
        command = [ROOT / "examples/ci/slurm.sh", 2, "jobs", QUAD, "--level", "smoke", "--repro-seconds", 0, *arguments]
        return clcheck.execute(command, faults=faults, env={"PATH": f"{tmp_path}/bin:/usr/bin:/bin", **variables}).code

    assert submit() == 0
    assert submit(QUEUE_IS_DOWN="1") == 2 and junit_errors(tmp_path / "jobs/report")
    assert submit(faults=[wrong_lane()]) == 1
    assert submit("--icd", "libabsent.so") == 2 and "libabsent.so" in junit_errors(tmp_path / "jobs/report")[0]
