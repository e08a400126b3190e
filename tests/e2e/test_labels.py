"""One driver build under several settings."""

import pytest
from driving import PAIR, QUAD, SCALAR, TRIO, wrong_lane

BASELINES = ["--baseline", "shared.csv", "--baseline", "{label}.csv"]


def matrix(clcheck, **statuses):
    return [clcheck.stored(dict(zip(TRIO, own)), options={"label": label}) for label, own in statuses.items()]


def entries(clcheck, name):
    return sorted(line for line in (clcheck.folder / f"{name}.csv").read_text().splitlines() if line[0] != "#")


def test_labels_are_columns(clcheck):
    report = clcheck.report(*matrix(clcheck, cbs=["Pass"] * 3, loopvec=["Pass", "Fail", "Pass"]))
    assert sorted(path.name for path in (report.out / "devices").iterdir()) == ["1-cbs", "2-loopvec"]
    assert "FAILED 1 of 6" in report.stdout


def test_report_shares_what_all_labels_agree_on(clcheck):
    runs = matrix(clcheck, cbs=["Fail", "Pass", "Pass"], loopvec=["Fail", "Crash", "Pass"])
    assert clcheck.report(*runs, *BASELINES, "--update-baseline").code == 0
    assert [entries(clcheck, name) for name in ("shared", "cbs", "loopvec")] == [
        [f"{SCALAR},Fail"], [], [f"{PAIR},Crash"]]
    assert clcheck.report(*runs, *BASELINES).code == 0

    half_fixed = matrix(clcheck, cbs=["Pass"] * 3, loopvec=["Fail", "Crash", "Pass"])
    assert clcheck.report(*half_fixed, *BASELINES).code == 1
    clcheck.report(half_fixed[0], *BASELINES, "--update-baseline")
    assert [entries(clcheck, name) for name in ("shared", "cbs")] == [[f"{SCALAR},Fail"], [f"{SCALAR},Pass"]]
    assert clcheck.report(*half_fixed, *BASELINES).code == 0

    clcheck.report(*matrix(clcheck, cbs=["Pass"] * 3, loopvec=["Pass"] * 3), *BASELINES, "--update-baseline")
    assert [entries(clcheck, name) for name in ("shared", "cbs", "loopvec")] == [[], [], []]


def test_run_updates_only_its_own_file(clcheck):
    clcheck.write("shared.csv", f"{SCALAR},Fail\n")
    run = clcheck.run(*TRIO, "--label", " cbs ", *BASELINES, "--update-baseline", faults=[wrong_lane()])
    assert run.code == 0 and run.record["options"]["label"] == "cbs"
    assert [entries(clcheck, name) for name in ("shared", "cbs")] == [
        [f"{SCALAR},Fail"], [f"{SCALAR},Pass", f"{QUAD},Fail"]]


@pytest.mark.parametrize("options, why", [([], "needs a run with a --label"), (["--label", "../x"], "a file's name"),
                                          (["--label", " "], "it is empty"), (["--label", "a\nb"], "one line")])
def test_label_that_cannot_serve_is_refused(clcheck, options, why):
    run = clcheck.run(SCALAR, *options, *BASELINES)
    assert run.code == 2 and why in run.stderr


def test_runs_of_unlike_settings_without_labels_merge_with_a_warning(clcheck):
    runs = [clcheck.run(SCALAR, env={"POCL_WORK_GROUP_METHOD": method}).out for method in ("loops", "loopvec")]
    assert "--label keeps runs apart" in clcheck.report(*runs).stderr
