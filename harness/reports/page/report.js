"use strict";
// The sections of the page.

function columnBox(column, index) {
    const counts = statuses.map(() => 0);
    for (const status of column.status) if (status >= 0) ++counts[status];
    const about = `${column.library}, build ${column.build}; level ${column.level}, seed ${column.seed}, ` +
        `${counted(column.values, "value")} judged${column.started ? `; started ${column.started}` : ""}`;
    return element("div", {}, element("b", {}, columns.length > 1 ? `${index + 1}: ` : ""), column.device,
        element("div", { className: "dim" }, about),
        ...column.objections.map((each) => element("p", { className: "objection" }, each.text)),
        ...counts.flatMap((count, status) => count ? linkTo({ status: statuses[status].name }, chip(status, ` ${grouped(count)}`)) : []));
}

function showVerdict() {
    const count = (column, wanted) => column.status.filter((status) => wanted(statuses[status]?.kind)).length;
    const sum = (wanted) => columns.reduce((total, column) => total + count(column, wanted), 0);
    const isJudged = (kind) => kind !== undefined && kind !== "skip";
    const [judged, failing, known] = [sum(isJudged), sum((kind) => kind === "fail"), sum((kind) => kind === "known")];
    const objections = columns.flatMap((column) => column.objections);
    const lost = objections.filter((each) => each.fails).length;
    const losses = lost > 0 ? [`${counted(lost, "claim")} lost`] : [];
    const [kind, verdict] = data.comparison?.verdict ?? (
        failing > 0 ? ["fail", [`FAILED: ${grouped(failing)} of ${counted(judged, "case")}`, ...losses].join("; ")]
            : lost > 0 ? ["fail", `FAILED: ${losses}`]
            : objections.length > 0 || columns.some((column) => count(column, isJudged) === 0) ? ["warn", "NO VERDICT"]
            : ["pass", `PASSED: ${counted(judged - known, "case")}${known > 0 ? `, beside ${counted(known, "known failure")}` : ""}`]);
    Object.assign(byId("verdict"), { className: kind, textContent: verdict });
    document.title = `clcheck: ${verdict}`;
    if (columns.length === 1) byId("totals").append(columns[0].totals);
    byId("columns").append(...columns.map(columnBox));
    byId("about").append(`clcheck ${data.version}. This is no Khronos certification.`);
}

function findingLine({ finding, rows }, open) {
    const { column, id, title, report, entry } = finding;
    const share = rows.length < finding.rows.length ? `${grouped(rows.length)} of ` : "";
    return folded([chip(column.status[rows[0]]), columns.length > 1 ? `${column.name}: ` : "", strings[title], " ",
        element("span", { className: "dim" }, `(${share}${counted(finding.rows.length, "case")})`)], (node) => {
        const others = element("div", { className: "evidence" });
        node.append(element("div", { className: "evidence" }, linkTo({ cause: id }, "Link to this cause", { className: "cause" }),
            report ? copyButton("Copy a bug report", report) : "", entry ? copyButton("Copy a known-bug entry", entry) : ""),
        evidenceOf(column, rows[0]), others);
        paged(others, rows.slice(1), (row) => caseLine(row), 5);
    }, open);
}

function showFindings(selects, view) {
    const shown = columns.flatMap((column) => column.findings.map((finding) =>
        ({ finding, rows: finding.rows.filter((row) => selects(column, row)) }))).filter(({ rows }) => rows.length > 0);
    const byKind = groupBy(shown, ({ finding, rows }) => statuses[finding.column.status[rows[0]]].kind);
    for (const [section, kind, noun] of [["findings", "fail", "cause"], ["warnings", "warn", "warning"], ["known", "known", "known bug"]]) {
        const own = byKind.get(kind) ?? [];
        byId(section).replaceChildren(...own.length > 0 ? [heading(counted(own.length, noun))] : []);
        // One that is open would push the others out of sight.
        paged(byId(section), own, (each) => findingLine(each, Boolean(view.cause) || (kind === "fail" && own.length === 1)),
            kind === "fail" ? 30 : 8);
    }
}

function showChanges(rows) {
    const shown = new Set(rows);
    byId("changes").replaceChildren();
    for (const [title, lines] of data.comparison?.changes ?? []) {
        const own = lines.filter(([row]) => row < 0 || shown.has(row));
        if (own.length === 0) continue;
        byId("changes").append(heading(`${title} (${grouped(own.length)})`));
        paged(byId("changes").appendChild(element("div")), own, ([row, words]) =>
            element("div", {}, row < 0 ? words : linkTo({ case: ids[row] }, words)), 20);
    }
}

function showSkips(rows, selects, view) {
    const counts = new Map();
    for (const row of rows) {
        for (const lack of new Set(columns.flatMap((column) => selects(column, row) ? lacksOf(column, row) : []))) {
            counts.set(lack, (counts.get(lack) ?? 0) + 1);
        }
    }
    byId("skips").replaceChildren(...counts.size > 0 ? [heading("Why cases were skipped")] : []);
    paged(byId("skips"), [...counts].sort((one, other) => other[1] - one[1]), ([lacks, count]) =>
        element("div", {}, linkTo({ ...view, lacks }, counted(count, "case")), `: ${lacks}`), 10);
}

function showCases(rows) {
    const sorted = [...rows].sort((one, other) => worstOf[other] - worstOf[one]);
    byId("cases").replaceChildren(heading(counted(rows.length, "case")));
    paged(byId("cases"), sorted, (row) => caseLine(row, rows.length === 1), 100);
}

function show(isByAddress = false) {
    const view = currentView();
    const selects = selectorFor(view);
    const rows = [...ids.keys()].filter((row) => columns.some((column) => selects(column, row)));
    showView(view);
    showChanges(rows);
    showFindings(view.case ? () => false : selects, view);
    showGrid(rows, view);
    showFormats(rows, view);
    showSkips(rows, selects, view);
    showAccuracy(rows);
    showCases(rows);
    // The link that had the focus is gone.
    const isNarrowed = narrowings.some((key) => view[key]);
    if (isByAddress) document.querySelector(isNarrowed && !view.cause ? "#cases h2" : "main h2").focus();
}

showVerdict();
setUpFilters(show);
show(narrowings.some((key) => currentView()[key]));
