"use strict";
// Text from a driver reaches the page through `element` alone, and so never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const { ids, columns, statuses, strings } = data;
const parts = ids.map((id) => id.split("."));
const byId = (id) => document.getElementById(id);
const grouped = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
}

function groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.has(key)) groups.set(key, []);
        groups.get(key).push(item);
    }
    return groups;
}

// Only what is looked at is built, which keeps a large report quick.
function paged(container, items, render, pageSize, buttonParent = container) {
    let shown = 0;
    const button = element("button", { className: "more", onclick: showMore });
    function showMore() {
        button.remove();
        container.append(...items.slice(shown, shown += pageSize).map(render));
        button.textContent = `Show more (${grouped(items.length - shown)} left)`;
        if (shown < items.length) buttonParent.append(button);
    }
    showMore();
}

function folded(summary, fill, open = false) {
    const node = element("details", { open }, element("summary", {}, ...summary));
    let filled = false;
    node.ontoggle = () => {
        if (node.open && !filled) fill(node);
        filled ||= node.open;
    };
    node.ontoggle();
    return node;
}

// From the mildest to the worst.
const kinds = ["skip", "pass", "warn", "known", "fail"];
for (const status of statuses) {
    status.kind = !status.passes ? "fail" : kinds.find((kind) => kind === status.name.toLowerCase()) ?? "known";
}
const severity = statuses.map((status) => kinds.indexOf(status.kind));
const worstOf = ids.map((_, row) =>
    columns.reduce((worst, column) => Math.max(worst, severity[column.status[row]] ?? 0), 0));
const fails = (status) => status >= 0 && !statuses[status].passes;
const chip = (status, suffix = "") => status < 0 ? element("span", { className: "chip dim" }, "-")
    : element("span", { className: `chip ${statuses[status].kind}` }, statuses[status].name + suffix);

function showVerdict() {
    let judged = 0, failing = 0, hasEmptyColumn = false;
    const rows = columns.map((column, index) => {
        const counts = statuses.map(() => 0);
        for (const status of column.status) if (status >= 0) ++counts[status];
        const before = judged;
        counts.forEach((count, status) => {
            if (statuses[status].kind !== "skip") judged += count;
            if (fails(status)) failing += count;
        });
        hasEmptyColumn ||= judged === before;
        const about = `${column.library}, build ${column.build}; level ${column.level}, seed ${column.seed}, ` +
            `${counted(column.values, "value")} judged`;
        return element("tr", {}, element("th", {}, columns.length > 1 ? `${index + 1}` : ""),
            element("td", {}, column.device, element("div", { className: "dim" }, about),
                ...column.objections.map((each) => element("p", { className: "objection" }, each.text))),
            element("td", {}, ...counts.flatMap((count, status) => count ? chip(status, ` ${grouped(count)}`) : [])));
    });
    const objections = columns.flatMap((column) => column.objections);
    const lost = objections.filter((each) => each.fails).length;
    const losses = lost > 0 ? [`${counted(lost, "claim")} lost`] : [];
    const [kind, verdict] = failing > 0 ? ["fail", [`FAILED: ${grouped(failing)} of ${counted(judged, "case")}`, ...losses].join("; ")]
        : lost > 0 ? ["fail", `FAILED: ${losses}`]
        : objections.length > 0 || hasEmptyColumn ? ["warn", "NO VERDICT"]
        : ["pass", `PASSED: ${counted(judged, "case")}`];
    Object.assign(byId("verdict"), { className: kind, textContent: verdict });
    document.title = `clcheck: ${verdict}`;
    byId("columns").append(...rows);
    byId("about").append(`clcheck ${data.version}. This is no Khronos certification.`);
}

function pictureOf([caption, ...rows]) {
    const kinds = { "#": "fail", ".": "pass" };
    const cell = (mark) => element("td", { className: kinds[mark] ?? "" }, mark === "#" ? mark : "");
    return element("figure", { className: "picture" },
        element("table", {}, ...rows.map((row) => element("tr", {}, ...[...row].map(cell)))),
        element("figcaption", { className: "dim" }, caption));
}

function evidenceOf(column, row) {
    const box = element("div", { className: "evidence" });
    const block = (title, content) => content && box.append(element("b", {}, title), element("pre", {}, content));
    const evidence = column.evidence[row];
    box.append(element("p", {}, chip(column.status[row]), columns.length > 1 ? `${column.name}: ` : "",
        element("span", { className: "id" }, ids[row]), " ", strings[column.reason[row]]));
    if (evidence?.mismatches.length) {
        const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, `${cell}`)));
        box.append(element("table", { className: "id" }, line("th", ["inputs", "lane", "allowed", "actual"]),
            ...evidence.mismatches.map((mismatch) => line("td", mismatch))));
    }
    if (evidence?.picture.length) box.append(pictureOf(evidence.picture));
    if (evidence?.rule) {
        const link = evidence.link.startsWith("https://") ? element("a", { href: evidence.link }, "specification") : "";
        box.append(element("p", {}, element("b", {}, "Rule "), evidence.rule, " ", link));
    }
    if (/^repro\/[\w.]+$/.test(evidence?.reproducer ?? "")) {
        const href = column.folder + evidence.reproducer;
        box.append(element("p", {}, element("b", {}, "Reproducer "), element("a", { href }, href),
            evidence.reproducer_run ? ` ${evidence.reproducer_run}` : ""));
    }
    block("Rerun", strings[column.rerun[row]].replace("\t", ids[row]));
    block("Source", evidence?.source);
    block("Build log", evidence?.build_log);
    block("Driver output", evidence?.driver_output);
    if (!evidence && severity[column.status[row]] > 1) {
        box.append(element("p", { className: "dim" }, `Values and source are in ${column.folder}results.jsonl.`));
    }
    return box;
}

function caseLine(row) {
    const worst = columns.reduce((one, other) =>
        (severity[other.status[row]] ?? -1) > (severity[one.status[row]] ?? -1) ? other : one);
    return folded([...columns.map((column) => chip(column.status[row])), element("span", { className: "id" }, ids[row]),
        " ", element("span", { className: "dim" }, strings[worst.reason[row]].slice(0, 120))],
    (node) => node.append(...columns.filter((column) => column.status[row] >= 0).map((each) => evidenceOf(each, row))));
}

function showFindings() {
    const findings = columns.flatMap((column) => column.findings.map(([title, rows]) =>
        ({ column, title: strings[title], rows, status: column.status[rows[0]] })));
    if (findings.length === 0) return;
    findings.sort((one, other) => severity[other.status] - severity[one.status]);
    byId("findings").append(element("h2", {}, counted(findings.length, "cause")));
    paged(byId("findings"), findings, (finding) => folded(
        [chip(finding.status), columns.length > 1 ? `${finding.column.name}: ` : "", finding.title, " ",
            element("span", { className: "dim" }, `(${counted(finding.rows.length, "case")})`)],
        (node) => {
            const others = element("div", { className: "evidence" });
            node.append(evidenceOf(finding.column, finding.rows[0]), others);
            paged(others, finding.rows.slice(1), caseLine, 5);
        }, finding === findings[0] && fails(finding.status)), 12);
}

const types = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double", "other"];
const typeOf = (row) => /u?(char|short|int|long)|half|float|double/.exec(parts[row][2])?.[0] ?? "other";

// vload2 to vload16 share a line of the grid; log2 and log do not.
const functionOf = (() => {
    const stem = (name) => name.replace(/(?<=[a-z])(2|3|4|8|16)(?=_|$)/, "");
    const stems = new Map();
    for (const [shared, names] of groupBy(new Set(parts.map((id) => id[1] ?? "")), stem)) {
        for (const name of names) stems.set(name, names.length > 3 ? shared : name);
    }
    return (row) => stems.get(parts[row][1] ?? "");
})();

function gridCell(column, rows, isFirst) {
    const cell = element("td", { className: isFirst ? "first" : "" });
    const present = (rows ?? []).map((row) => column.status[row]).filter((status) => status >= 0);
    if (present.length === 0) return cell;
    const worst = present.reduce((one, other) => severity[other] > severity[one] ? other : one);
    const count = present.filter((status) => severity[status] === severity[worst]).length;
    const onclick = () => {
        showCases(rows);
        byId("cases").firstChild.scrollIntoView();
    };
    cell.append(element("button", { className: statuses[worst].kind, title: statuses[worst].name, onclick },
        severity[worst] > 1 ? `${count}/${present.length}` : `${count}`));
    return cell;
}

function fillGrid(node, rows, lineOf, headingOf, headings) {
    const seen = new Set(rows.map(headingOf));
    const used = headings.filter((type) => seen.has(type));
    const heading = (...cells) => element("tr", {}, element("th"), ...cells);
    const head = element("thead", {}, heading(...columns.flatMap(() => used.map((type) => element("th", {}, type)))));
    if (columns.length > 1) {
        head.prepend(heading(...columns.map((column, index) =>
            element("th", { colSpan: used.length }, `${index + 1}: ${column.name}`))));
    }
    const body = element("tbody");
    node.append(element("table", {}, head, body));
    paged(body, [...groupBy(rows, lineOf)], ([name, own]) => {
        const byType = groupBy(own, headingOf);
        return element("tr", {}, element("th", { className: "id" }, name), ...columns.flatMap((column) =>
            used.map((type, index) => gridCell(column, byType.get(type), index === 0))));
    }, 150, node);
}

function showGrid(rows) {
    byId("grid").replaceChildren(element("h2", {}, "Functions by type"));
    const suites = [...groupBy(rows, (row) => parts[row][0])].map(([suite, own]) =>
        ({ suite, own, failing: own.filter((row) => worstOf[row] === kinds.indexOf("fail")).length }));
    const opened = suites.find((each) => each.failing > 0) ?? suites[0];
    paged(byId("grid"), suites, ({ suite, own, failing }) => {
        const state = element("span", { className: "chip fail" }, `${grouped(failing)} failing`);
        return folded([element("b", {}, suite), ` ${counted(own.length, "case")} `, failing ? state : ""],
            (node) => fillGrid(node, own, functionOf, typeOf, types), suite === opened.suite);
    }, 30);
}

function showCases(rows) {
    const sorted = [...rows].sort((one, other) => worstOf[other] - worstOf[one]);
    byId("cases").replaceChildren(element("h2", {}, counted(rows.length, "case")));
    paged(byId("cases"), sorted, caseLine, 100);
}

function matcher(search) {
    const pieces = search.trim().toLowerCase().split("*");
    return (words) => {
        const lowered = words.toLowerCase();
        let at = 0;
        return pieces.every((piece) => (at = lowered.indexOf(piece, at)) >= 0 && (at += piece.length) >= 0);
    };
}

function applyFilters() {
    const [search, status, suite, variant] = ["search", "status", "suite", "variant"].map((id) => byId(id).value);
    const matches = matcher(search);
    const matchingStrings = strings.map(matches);
    const wanted = statuses.map((each) => !status || each.name === status || (status === "failing" && !each.passes));
    const rows = [...ids.keys()].filter((row) =>
        (!suite || parts[row][0] === suite) && (!variant || parts[row][3] === variant) &&
        columns.some((column) =>
            wanted[column.status[row]] && (matchingStrings[column.reason[row]] || matches(ids[row]))));
    showGrid(rows);
    showFormats(rows);
    showAccuracy(rows);
    showCases(rows);
}

function showFilters() {
    const offer = (id, all, values) =>
        byId(id).append(new Option(all, ""), ...[...new Set(values)].slice(0, 200).map((value) => new Option(value)));
    const present = statuses.filter((_, status) => columns.some((column) => column.status.includes(status)));
    offer("status", "Any status", ["failing", ...present.map((status) => status.name)]);
    offer("suite", "Any suite", parts.map((id) => id[0]));
    offer("variant", "Any variant", parts.map((id) => id[3]));
    byId("filters").oninput = applyFilters;
    byId("filters").onreset = () => setTimeout(applyFilters);
    byId("filters").onsubmit = (event) => event.preventDefault();
}

showVerdict();
showFindings();
showFilters();
applyFilters();
