"use strict";
// What one case did.

function pictureOf([caption, ...rows]) {
    const marks = { "#": "fail", ".": "pass" };
    const cell = (mark) => element("td", { className: marks[mark] ?? "" }, mark === "#" ? mark : "");
    return element("figure", { className: "picture" },
        element("table", {}, ...rows.map((row) => element("tr", {}, ...[...row].map(cell)))),
        element("figcaption", { className: "dim" }, caption));
}

// `marked` counts lines from 1.
function listing(content, marked) {
    if (!marked) return element("pre", { tabIndex: 0 }, content);
    const lines = content.split(/(?<=\n)/);
    const mark = element("mark", { title: "The line that fails" }, lines[marked - 1]);
    const node = element("pre", { tabIndex: 0 }, lines.slice(0, marked - 1).join(""), mark, lines.slice(marked).join(""));
    setTimeout(() => node.scrollTop = mark.offsetTop - node.clientHeight / 2);
    return node;
}

function reproducerOf(column, row, { reproducer, reproducer_run: run }) {
    if (!/^repro\/[\w.]+$/.test(reproducer)) return "";
    const href = column.folder + reproducer;
    const isOwn = reproducer === `repro/${ids[row]}.c`;
    return element("p", {}, element("b", {}, "Reproducer "), element("a", { href }, href),
        isOwn ? "" : " is that of another case with this cause.", run ? ` It ${run}.` : "");
}

function evidenceOf(column, row) {
    const box = element("div", { className: "evidence" });
    const block = (title, content, marked) =>
        content && box.append(element("b", {}, title), copyButton("Copy", content), listing(content, marked));
    const evidence = column.evidence[row];
    box.append(element("p", {}, chip(column.status[row]), columns.length > 1 ? `${column.name}: ` : "",
        linkTo({ case: ids[row] }, ids[row], { className: "id" }), " ", strings[column.reason[row]]));
    if (evidence?.mismatches.length) {
        const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, `${cell}`)));
        box.append(element("div", { className: "table" }, element("table", { className: "id" },
            line("th", ["inputs", "lane", "allowed", "actual"]), ...evidence.mismatches.map((each) => line("td", each)))));
    }
    if (evidence?.input) box.append(element("p", {}, element("b", {}, "Input "), evidence.input));
    if (evidence?.picture.length) box.append(pictureOf(evidence.picture));
    if (evidence?.rule) {
        const link = evidence.link.startsWith("https://") ? element("a", { href: evidence.link }, "specification") : "";
        box.append(element("p", {}, element("b", {}, "Rule "), evidence.rule, " ", link));
    }
    if (evidence) box.append(reproducerOf(column, row, evidence));
    block("Rerun", strings[column.rerun[row]].replace("\t", ids[row]));
    block("Stack", evidence?.stack);
    block("Source", evidence?.source, evidence?.failing_line);
    block("Build log", evidence?.build_log);
    block("Driver output", evidence?.driver_output);
    if (!evidence && severity[column.status[row]] > 1) {
        box.append(element("p", { className: "dim" }, `Values and source are in ${column.folder}results.jsonl.`));
    }
    return box;
}

function caseLine(row, open = false) {
    const worst = columns.reduce((one, other) =>
        (severity[other.status[row]] ?? -1) > (severity[one.status[row]] ?? -1) ? other : one);
    return folded([...columns.map((column) => chip(column.status[row])), element("span", { className: "id" }, ids[row]),
        " ", element("span", { className: "dim" }, strings[worst.reason[row]].slice(0, 160))],
    (node) => node.append(...columns.filter((column) => column.status[row] >= 0).map((each) => evidenceOf(each, row))), open);
}
