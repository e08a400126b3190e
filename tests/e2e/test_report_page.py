"""Finding one's way in report.html, in a browser."""

import pytest
from browser import in_browser
from driving import QUAD, TRIO, wrong_lane, wrong_value

CASES = "texts('#cases summary .id')"
FAILING = "math.zeta.double.buffer"


@pytest.fixture
def out(clcheck):
    results = {f"math.f{index:03}.{kind}.buffer": "Pass" for index in range(200) for kind in ("float", "int")}
    results |= {FAILING: wrong_value("-0", "-0", "0"),
                "common.step.float.buffer": wrong_value("nan", "1", "-2147483648"),
                "math.f000.half.buffer": {"status": "Skip", "reason": "needs cl_khr_fp16"},
                "atomics.add.half.buffer": {"status": "Skip", "reason": "needs cl_khr_fp16; needs atomics"}}
    return clcheck.report(clcheck.stored(results)).out


def test_filters_are_in_the_address_and_back_restores_them(clcheck, out):
    state = f"[location.hash, byId('suite').value, byId('type').value, {CASES}]"
    narrow, back = in_browser(clcheck, out, f"""choose('suite', 'common'); choose('type', 'double');
        var narrow = {state}; history.back(); await pause()""", f"[narrow, {state}]")
    assert narrow == ["#suite=common&type=double", "common", "double", []]
    assert back == ["#suite=common", "common", "", ["common.step.float.buffer"]]


@pytest.mark.parametrize("address", [f"#case={FAILING}", f"#cause={FAILING}", "#search=math+double", "#type=double",
                                     "#search=wrong+sign"])
def test_address_opens_its_view(clcheck, out, address):
    cases, causes = in_browser(clcheck, out, "", f"[{CASES}, texts('#findings > details > summary')]", address)
    assert cases == [FAILING]
    assert ["zero of the wrong sign" in each for each in causes] == ([] if "#case" in address else [True])


def test_skips_are_counted_by_each_thing_that_is_lacking(clcheck, out):
    reasons, cases = in_browser(clcheck, out, "var reasons = texts('#skips div'); $('#skips a')[1].click()",
                                f"[reasons, {CASES}]")
    assert reasons == ["2 cases: needs cl_khr_fp16", "1 case: needs atomics"] and cases == ["atomics.add.half.buffer"]


def test_grid_starts_with_what_fails_and_keeps_its_headings(clcheck, out):
    first, moved, legend = in_browser(clcheck, out, """const box = $('#grid .table')[0];
        const top = () => $('#grid thead')[0].getBoundingClientRect().top, before = top();
        box.scrollTop = 500; var moved = [box.scrollTop, Math.round(top() - before)]""",
                                      "[texts('#grid tbody th')[0], moved, texts('#legend .chip')]", "#suite=math")
    assert first == "zeta" and moved == [500, 0]
    assert len({chip[0] for chip in legend}) == len(legend) == 5


def test_focus_follows_a_cell_and_show_more(clcheck, out):
    more, cell = in_browser(clcheck, out, """$('#cases .more')[0].focus(); $('#cases .more')[0].click();
        var more = $('#cases summary').indexOf(document.activeElement);
        $('#grid td a')[0].focus(); $('#grid td a')[0].click()""", "[more, document.activeElement.textContent]")
    assert (more, cell) == (100, "1 case")


def test_page_fits_a_phone(clcheck, out):
    # Chromium's window is never this narrow, but a frame is.
    spill, lines = in_browser(clcheck, out, """const frame = element('iframe', {width: 400});
        $('#findings details').forEach((each) => each.open = true); await pause();
        $('script').forEach((each) => each.remove()); frame.srcdoc = document.documentElement.outerHTML;
        document.body.append(frame); await pause(); var page = frame.contentDocument;
        var range = page.createRange();
        const cells = [...page.querySelectorAll('td')];
        range.selectNodeContents(cells.find((each) => each.textContent === '-2147483648'))""",
                              "[page.documentElement.scrollWidth - page.documentElement.clientWidth,"
                              " range.getClientRects().length]")
    assert (spill, lines) == (0, 1)


def test_failure_has_a_date_a_marked_line_and_texts_to_copy(clcheck):
    run = clcheck.run(*TRIO, faults=[wrong_lane()])
    actions = """var copied = [];
        document.execCommand = () => document.dispatchEvent(Object.assign(new Event('copy'),
            {clipboardData: {setData: (_, words) => copied.push(words)}}));
        $('#findings .copy').forEach((each) => each.click());
        scrollTo(0, 300); const bar = byId('filters').getBoundingClientRect()"""
    answer = """[texts('header')[0], texts('#findings mark'), copied,
        document.elementFromPoint(bar.left + 5, bar.top + 5).closest('form') !== null]"""
    header, marked, copied, covers = in_browser(clcheck, run.out, actions, answer)
    assert run.record["started"] in header and covers
    assert len(marked) == 1 and "uchar4 r = popcount(" in marked[0]
    assert run.results[QUAD]["rerun"] in copied and any(each.startswith("## popcount") for each in copied)


def test_comparison_opens_on_what_changed(clcheck):
    same = {"a.f.int.buffer": "Pass", "a.g.int.buffer": "Fail"}
    old = clcheck.stored({**same, "a.h.int.buffer": "Pass"})
    new = clcheck.stored({**same, "a.h.int.buffer": "Crash"}, build="def")
    assert clcheck("diff", old, new, "--out", "compared").code == 1
    changes, cases = in_browser(clcheck, clcheck.folder / "compared", "", f"[texts('#changes')[0], {CASES}]")
    assert "a.h.int.buffer" in changes and cases == ["a.h.int.buffer"]
