"use strict";
// The view, which is what the page shows of the cases. The address holds all of it, so any view can be linked.

const controls = ["search", "status", "suite", "type", "variant"];
// These have no control, and are set by links.
const narrowings = ["function", "format", "image", "lacks", "cause", "case"];

const types = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double", "other"];
const typeOf = (row) =>
    /(?:^|_)(u?(?:char|short|int|long)|half|float|double)\d*(?:_|$)/.exec(parts[row][2])?.[1] ?? "other";

// vload2 to vload16 share a line of the grid; log2 and log do not.
const functionOf = (() => {
    const stem = (name) => name.replace(/(?<=[a-z])(2|3|4|8|16)(?=_|$)/, "");
    const stems = new Map();
    for (const [shared, names] of groupBy(new Set(parts.map((id) => id[1] ?? "")), stem)) {
        for (const name of names) stems.set(name, names.length > 3 ? shared : name);
    }
    return (row) => stems.get(parts[row][1] ?? "");
})();

const imageOf = (row) => /^(image[123]d(?:_buffer|_array)?)_(\w+_(?:[us]norm|(?:un)?signed|half|float)\w*)$/.exec(parts[row][2]);
const isSkipped = (column, row) => statuses[column.status[row]]?.kind === "skip";
const lacksOf = (column, row) => isSkipped(column, row) ? strings[column.reason[row]].split("; ") : [];

for (const column of columns) {
    column.findingOf = new Map(column.findings.flatMap((finding) => finding.rows.map((row) => [row, finding])));
    // A cause goes by the id of its first case.
    for (const finding of column.findings) Object.assign(finding, { column, id: ids[finding.rows[0]] });
}

const changedRows = new Set(data.comparison?.changes.flatMap(([, lines]) => lines.map(([row]) => row)));
const hasChanged = (row) => changedRows.has(row) || columns.some((column) => column.status[row] !== columns[0].status[row]);

function currentView() {
    const isPlain = location.hash.length <= 1;
    return isPlain && data.comparison ? { status: "changed" } : Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function addressOf(view) {
    const given = [...controls, ...narrowings].filter((key) => view[key]).map((key) => [key, view[key]]);
    return `#${given.length > 0 ? new URLSearchParams(given) : "all"}`;
}

const linkTo = (view, words, properties = {}) => element("a", { href: addressOf(view), ...properties }, words);

// Each word must be found, and * in a word stands for anything.
function wordMatcher(word) {
    const pieces = word.split("*");
    return (words) => {
        const lowered = words.toLowerCase();
        let at = 0;
        return pieces.every((piece) => (at = lowered.indexOf(piece, at)) >= 0 && (at += piece.length) >= 0);
    };
}

// Tells whether a column's result for a case is in the view.
function selectorFor(view) {
    const words = (view.search ?? "").toLowerCase().split(/\s+/).filter(Boolean).map(wordMatcher)
        .map((matches) => ({ matches, inString: strings.map(matches) }));
    const wanted = statuses.map((each) =>
        !view.status || view.status === "changed" || each.name === view.status || (view.status === "failing" && !each.passes));
    const tests = Object.entries({
        suite: (row) => parts[row][0], variant: (row) => parts[row][3], type: typeOf, function: functionOf,
        format: (row) => imageOf(row)?.[2], image: (row) => imageOf(row)?.[1], case: (row) => ids[row],
        cause: (row, column) => column.findingOf.get(row)?.id,
    }).filter(([key]) => view[key]);
    return (column, row) => wanted[column.status[row]] && (view.status !== "changed" || hasChanged(row)) &&
        tests.every(([key, valueOf]) => valueOf(row, column) === view[key]) &&
        (!view.lacks || lacksOf(column, row).includes(view.lacks)) &&
        words.every(({ matches, inString }) =>
            inString[column.reason[row]] || inString[column.findingOf.get(row)?.title] || matches(ids[row]));
}

function showView(view) {
    for (const id of controls) {
        const control = byId(id);
        const value = view[id] ?? "";
        if (control.options && ![...control.options].some((option) => option.value === value)) control.add(new Option(value));
        if (control.value !== value) control.value = value;
    }
    byId("narrowed").replaceChildren(...narrowings.filter((key) => view[key]).flatMap((key) =>
        [linkTo({ ...view, [key]: "" }, `✕ ${key} ${view[key]}`, { title: "Remove this filter" }), " "]));
}

function setUpFilters(show) {
    const offer = (id, all, values) =>
        byId(id).append(new Option(all, ""), ...[...new Set(values)].slice(0, 2000).map((value) => new Option(value)));
    const present = statuses.filter((_, status) => columns.some((column) => column.status.includes(status)));
    offer("status", "Any status", ["failing", ...columns.length > 1 ? ["changed"] : [], ...present.map((status) => status.name)]);
    offer("suite", "Any suite", parts.map((id) => id[0]));
    offer("type", "Any type", types);
    offer("variant", "Any variant", parts.map((id) => id[3]).sort());
    let isTyping = false;
    const go = (view, isTyped) => {
        // Back undoes a whole search, and not its last letter.
        history[isTyped && isTyping ? "replaceState" : "pushState"](null, "", addressOf(view));
        isTyping = isTyped;
        show();
    };
    const form = byId("filters");
    form.oninput = (event) => go({ ...currentView(), ...Object.fromEntries(controls.map((id) => [id, byId(id).value])) },
        event?.target.id === "search");
    form.onreset = (event) => {
        event.preventDefault();
        go({}, false);
    };
    form.onsubmit = (event) => event.preventDefault();
    onhashchange = () => {
        isTyping = false;
        show(true);
    };
}
