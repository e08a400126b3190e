"""Opens report.html in Chromium."""

import html
import json
import re
import shutil

import pytest

# `await pause()` lets the page answer a click or a change of its address.
PRELUDE = """const $ = (what) => [...document.querySelectorAll(what)];
const texts = (what) => $(what).map((each) => each.textContent);
const pause = () => new Promise((done) => setTimeout(done, 100));
const choose = (id, value) => {
    byId(id).value = value;
    byId(id).dispatchEvent(new Event('input', {bubbles: true}));
};"""


def in_browser(clcheck, out, actions, answer, address=""):
    """Opens the page, runs the statements, and gives the value of the expression."""
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    script = (f"<script>{PRELUDE} (async () => {{ {actions}; await pause();"
              f"document.title = 'answer ' + JSON.stringify({answer}); }})();</script>")
    page = clcheck.write("page.html", (out / "report.html").read_text() + script)
    run = clcheck.execute(["chromium", "--headless", "--no-sandbox", "--disable-background-networking",
                           f"--user-data-dir={clcheck.new_path('profile')}", "--virtual-time-budget=5000", "--dump-dom",
                           page.as_uri() + address], env={"TMPDIR": None})
    return json.loads(html.unescape(re.search("<title>answer (.*?)</title>", run.stdout)[1]))
