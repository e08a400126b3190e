"use strict";
// Tables with a cell for each group of cases.

function gridCell(column, rows, isFirst, view) {
    const cell = element("td", { className: isFirst ? "first" : "" });
    const present = (rows ?? []).map((row) => column.status[row]).filter((status) => status >= 0);
    if (present.length === 0) return cell;
    const worst = present.reduce((one, other) => severity[other] > severity[one] ? other : one);
    const count = present.filter((status) => severity[status] === severity[worst]).length;
    const { kind, name } = statuses[worst];
    cell.append(linkTo(view, `${signs[kind]} ${count}${severity[worst] > 1 ? `/${present.length}` : ""}`,
        { className: kind, title: `${name}: ${count} of ${counted(present.length, "case")}` }));
    return cell;
}

const worstAmong = (rows) => rows.reduce((worst, row) => Math.max(worst, worstOf[row]), kinds.indexOf("pass"));
const worstFirst = (groups) => [...groups].map(([name, rows]) => [name, rows, worstAmong(rows)])
    .sort((one, other) => other[2] - one[2]);

// `viewOf` takes a line's name and a heading, and gives the view of that cell's cases.
function fillGrid(node, rows, lineOf, headingOf, headings, viewOf) {
    const seen = new Set(rows.map(headingOf));
    const used = headings.filter((each) => seen.has(each));
    const headLine = (...cells) => element("tr", {}, element("th"), ...cells);
    const head = element("thead", {}, headLine(...columns.flatMap(() => used.map((each) => element("th", {}, each)))));
    if (columns.length > 1) {
        head.prepend(headLine(...columns.map((column, index) =>
            element("th", { colSpan: used.length }, `${index + 1}: ${column.name}`))));
    }
    const body = element("tbody");
    node.append(element("div", { className: "table" }, element("table", {}, head, body)));
    paged(body, worstFirst(groupBy(rows, lineOf)), ([name, own]) => {
        const byHeading = groupBy(own, headingOf);
        return element("tr", {}, element("th", { className: "id", scope: "row" }, name), ...columns.flatMap((column) =>
            used.map((each, index) => gridCell(column, byHeading.get(each), index === 0, viewOf(name, each)))));
    }, 150, node);
}

function legend() {
    const meanings = { fail: "fails the gate", known: "known failure", warn: "warning", pass: "passed", skip: "skipped" };
    return element("p", { id: "legend" }, ...Object.entries(meanings).map(([kind, meaning]) =>
        element("span", { className: `chip ${kind}` }, `${signs[kind]} ${meaning}`)),
    element("span", { className: "dim" }, "A cell shows its worst status, and how many of its cases have that."));
}

function showGrid(rows, view) {
    byId("grid").replaceChildren(...rows.length > 0 ? [heading("Functions by type"), legend()] : []);
    const suites = worstFirst(groupBy(rows, (row) => parts[row][0]));
    paged(byId("grid"), suites, ([suite, own]) => {
        const failing = own.filter((row) => worstOf[row] === kinds.indexOf("fail")).length;
        const state = element("span", { className: "chip fail" }, `${grouped(failing)} failing`);
        return folded([element("b", {}, suite), ` ${counted(own.length, "case")} `, failing ? state : ""],
            (node) => fillGrid(node, own, functionOf, typeOf, types, (name, type) => ({ ...view, suite, function: name, type })),
            suite === suites[0][0]);
    }, 50);
}
