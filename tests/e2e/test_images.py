"""How a wrong read or write of an image is reported and reproduced."""

import re

import pytest
from browser import in_browser

READ = "images.read_imagef.image2d_rgba_float.nearest_clamp_to_edge"
FILTER = "images.read_imagef.image2d_rgba_float.linear_repeat"
WRITE = "images.write_imageui.image2d_rgba_unsigned_int8.scattered_texels"
BORDER_FOR_EDGE = {"call": "clCreateSampler", "action": "change", "set": {"addressing_mode": "CL_ADDRESS_CLAMP"}}
NO_FILTER = {"call": "clCreateSampler", "action": "change", "set": {"filter_mode": "CL_FILTER_NEAREST"}}
NO_SATURATION = {"action": "rewrite", "find": r"as_uint4\(colours\[i\]\)", "replace": r"\0 & 255"}


@pytest.mark.parametrize("case, fault, words", [
    (READ, BORDER_FOR_EDGE,
     r"read_imagef\(image2d rgba_float \d+x5, normalised nearest_clamp_to_edge, float \(.*\)\)\.\w "
     r"from texel \(\d+, \d\) = \(.*as in the border"),
    (FILTER, NO_FILTER,
     r"normalised linear_repeat, .* from (texel \(\d+, \d\) = \([^)]*\),? ){4}is .* should be \S+ to "),
    (WRITE, NO_SATURATION, r"after write_imageui\(image2d rgba_unsigned_int8 \d+x5, \(\d+, \d\), .* should be 255$"),
], ids=["read", "filter", "write"])
def test_failure_names_its_inputs_and_has_a_short_reproducer(clcheck, case, fault, words):
    run = clcheck.run(case, faults=[fault], level="quick")
    result = run.results[case]
    assert (run.code, result["status"]) == (1, "Fail") and re.search(words, result["reason"]), run
    assert len((run.out / result["reproducer"]).read_text()) < 40_000
    assert clcheck.reproduce(run, case, fault) == (1, 0)


def test_picture_shows_that_only_reads_outside_the_image_are_wrong(clcheck):
    run = clcheck.run(READ, "--repro-seconds", 0, faults=[BORDER_FOR_EDGE], level="quick")
    caption, *rows = run.results[READ]["picture"]
    inside = "".join(row[1:-1] for row in rows[1:-1])
    assert "#" in rows[0] and "#" in rows[-1] and "." in inside and "#" not in inside
    assert caption in run.stdout and f"|{rows[0]}|" in run.stdout
    shown = in_browser(clcheck, run.out, "", "$('#findings .picture td').map((cell) => cell.textContent).join('')")
    assert shown == "#" * "".join(rows).count("#")


def test_pass_has_a_worst_error_and_no_picture(clcheck):
    result = clcheck.run(FILTER, level="quick").results[FILTER]
    assert result["status"] == "Pass" and "picture" not in result
    assert result["worst_error"]["ulps"] <= result["worst_error"]["bound"]


def test_coarse_filter_only_warns(clcheck):
    shifted = {"action": "rewrite", "find": r"as_float4\(coordinates\[i\]\)\.xy",
               "replace": r"\0 + 0.04f / convert_float2(get_image_dim(image))"}
    run = clcheck.run(FILTER, faults=[shifted], level="quick")
    assert (run.code, run.statuses[FILTER]) == (0, "Warn") and "no precision" in run.results[FILTER]["reason"]


def test_many_failures_of_one_cause_do_not_each_build_again(clcheck):
    counting = {"call": "clBuildProgram", "action": "pause", "delay_ms": 0}
    run = clcheck.run("images.read_imageui.image2d_*.nearest_clamp_to_edge", "--exclude", "image2d_array*",
                      "images.read_imagef.image2d_*.nearest_clamp_to_edge", "--repro-seconds", 0, "-j", 1,
                      faults=[counting, BORDER_FOR_EDGE], level="quick")
    failures = list(run.statuses.values()).count("Fail")
    assert failures > 16 and clcheck.occasions(0) < failures


def test_pack_that_is_too_long_to_dump_gets_a_file_for_each_case(clcheck, tmp_path):
    run = clcheck.run("images.read_imagef.image2d_rgba_*.*", "--pack", 1000, "-j", 1, "--repro-seconds", 0,
                      "--dump-kernels", "calls", level="quick")
    assert not {"Missing", "Flake"} & set(run.statuses.values()), run
    assert (tmp_path / "calls" / f"{READ}.c").exists()
