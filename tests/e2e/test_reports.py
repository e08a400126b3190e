"""junit.xml, and report.html in a browser."""

from xml.etree import ElementTree

import pytest
from browser import in_browser
from driving import PAIR, QUAD, SCALAR, TRIO, fault, wrong_lane

MARKUP = "=1+1 </script><img src=x onerror=alert(1)>]]><!-- & \" @data@"


def test_junit_fails_what_fails_the_gate(clcheck):
    statuses = ["Pass", "Warn", "Skip", "ExpectedFail", "KnownFlake", "Fail", "Flake", "UnexpectedImprovement(Pass)",
                "Crash", "Timeout", "Missing"]
    report = clcheck.report(clcheck.stored({f"s.f.t{10 + index}.v": each for index, each in enumerate(statuses)}))
    root = ElementTree.parse(report.out / "junit.xml").getroot()
    assert [[child.tag for child in case] for case in root.iter("testcase")] == [
        [], ["system-out"], *[["skipped"]] * 3, *[["failure"]] * 3, *[["error"]] * 3]
    assert [root[0].get(count) for count in ("tests", "failures", "errors", "skipped")] == ["11", "3", "3", "3"]


def test_junit_of_100000_failures_is_small_enough_for_gitlab(clcheck):
    failure = {"status": "Fail", "reason": '"<&>" ' * 20}
    cases = [f"conversions.convert_ushort16_sat_rte.double16_{index}.divergent" for index in range(100_000)]
    junit = clcheck.report(clcheck.stored(dict.fromkeys(cases, failure))).out / "junit.xml"
    assert junit.stat().st_size < 30_000_000
    assert len(ElementTree.parse(junit).findall("*/testcase/failure")) == len(cases)


def test_junit_of_more_cases_than_fit_keeps_every_failure(clcheck):
    cases = [f"conversions.convert_ushort16_sat_rte.double16_{index}.divergent" for index in range(300_000)]
    junit = clcheck.report(clcheck.stored({**dict.fromkeys(cases, "Pass"), "z.z.z.z": "Fail"})).out / "junit.xml"
    assert [case.get("name") for case in ElementTree.parse(junit).iter("testcase")] == [
        "conversions.unlisted.300000_cases.Pass", "z.z.z.z"]


def test_page_says_why_there_is_no_verdict(clcheck):
    run = clcheck.run(SCALAR, "--icd", "libabsent.so")
    verdict, columns = in_browser(clcheck, run.out, "", "$('h1, #columns').map((each) => each.textContent)")
    assert verdict == "NO VERDICT" and "libabsent.so" in columns


def test_stopped_run_does_not_look_whole(clcheck):
    run = clcheck.run(*TRIO, "--pack", 1, "-j", 1, "--fail-fast", faults=[fault("error", phase="build")])
    assert "2 cases not run" in ElementTree.parse(run.out / "junit.xml").find("*/testcase/error").get("message")


def test_markup_from_a_driver_stays_text(clcheck):
    run = clcheck.run(QUAD, faults=[fault("build-error", QUAD, message=MARKUP)], device={"name": f"{MARKUP}\x01\uffff"})
    junit = ElementTree.parse(run.out / "junit.xml")
    assert MARKUP in junit.find("*/properties/property").get("value")
    assert "</script><img" in junit.find("*/testcase/failure").text
    assert "=" not in (run.out / "results.csv").read_text() + (run.out / "failures.csv").read_text()
    images, device, evidence = in_browser(
        clcheck, run.out, "", "[$('img').length, ...$('#columns, #findings').map((each) => each.textContent)]")
    assert images == 0 and MARKUP in device and "</script><img" in evidence


def test_page_shows_the_verdict_the_grid_and_a_failure(clcheck):
    run = clcheck.run(*TRIO, "integer.popcount.int.buffer", faults=[wrong_lane()])
    verdict, cells, evidence = in_browser(clcheck, run.out, "", """[$('h1')[0].textContent,
        $('#grid td a').map((cell) => [cell.className, cell.textContent]), $('#findings')[0].textContent]""")
    assert (verdict, cells) == ("FAILED: 1 of 4 cases", [["fail", "✗ 1/3"], ["pass", "✓ 1"]])
    result = run.results[QUAD]
    for part in (result["rerun"], result["source"], result["mismatches"][0]["actual"], result["reproducer"]):
        assert part in evidence


def test_page_has_a_grid_of_the_formats_that_were_tried(clcheck):
    stored = clcheck.stored({
        "images.read_imagef.image2d_rgba_float.no_sampler": "Pass",
        "images.read_imagef.image2d_array_rgba_float.no_sampler": "Pass",
        "images.write_imagef.image2d_array_rgba_float.every_step": "Fail",
        "images.read_imagef.image2d_r_half_float.no_sampler": "Skip",
        "images.get_image_dim.image2d_array_depth.each_access": "Pass",
        "image_objects.clEnqueueFillImage.image1d_buffer_r_unorm_int8.colours": "Pass"})
    lines = in_browser(clcheck, clcheck.report(stored).out, "",
                       "$('#formats tr').map((line) => [...line.children].map((cell) => cell.textContent))")
    assert sorted(lines) == [["", "image1d_buffer", "image2d", "image2d_array"], ["r_unorm_int8", "✓ 1", "", ""],
                             ["rgba_float", "", "✓ 1", "✗ 1/2"]]


@pytest.mark.parametrize("actions, shown", [
    ("$('#search')[0].value = 'POP*char2'; $('form')[0].oninput()", [PAIR]),
    ("$('#status')[0].value = 'failing'; $('form')[0].oninput()", [QUAD]),
    ("$('#grid td a')[0].click()", [QUAD, SCALAR, PAIR]),
], ids=["search", "status", "cell"])
def test_page_filters(clcheck, actions, shown):
    stored = clcheck.stored({SCALAR: "Pass", PAIR: "Pass", QUAD: "Fail", "other.f.int.buffer": "Skip"})
    out = clcheck.report(stored).out
    assert in_browser(clcheck, out, actions, "$('#cases summary .id').map((id) => id.textContent)") == shown
