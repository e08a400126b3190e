"use strict";
// Each function's margin, and its error against its first argument.

function shape(tag, attributes, ...children) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
}

// Where a region starts, from the most negative to the most positive.
function regionStart(region) {
    const exponents = data.region_exponents;
    const steps = region - exponents.length - 1;
    const exponent = exponents[Math.abs(steps) - 1];
    if (steps === 0) return "0";
    return (steps < 0 ? "-" : "") + (exponent === undefined ? "inf" : exponent === 0 ? "1" : `2^${exponent}`);
}

function plot(profile) {
    const [left, step, top, base] = [50, 11, 14, 134];
    const right = left + step * profile.length;
    // Errors past the bound are cut off a little above it.
    const height = (share) => (base - top) * Math.min(share, 1.1);
    const bars = profile.flatMap((share, region) => share < 0 ? [] : shape("rect",
        { x: left + step * region, y: base - height(share), width: step - 1, height: Math.max(1, height(share)),
            class: share > 1 ? "over" : "" },
        shape("title", {}, `${regionStart(region)} to ${regionStart(region + 1)}: ${(100 * share).toPrecision(3)}%`)));
    const ticks = [4, 11, 16, 23, 28, 32, 36, 41, 48, 53, 60].map((region) =>
        shape("text", { x: left + step * region, y: base + 14, "text-anchor": "middle" }, regionStart(region)));
    const label = (y, words) => shape("text", { x: left - 6, y: y + 4, "text-anchor": "end" }, words);
    return shape("svg", { viewBox: `0 0 ${right + 6} ${base + 20}`, role: "img" }, ...bars, ...ticks,
        shape("line", { x1: left, x2: right, y1: base, y2: base }), label(base, "0"),
        shape("line", { x1: left, x2: right, y1: top, y2: top, class: "bound" }), label(top, "bound"));
}

function accuracyLine(name) {
    const margin = ({ accuracy: { [name]: own } }) => element("span", { className: "margin" }, ...own
        ? [element("meter", { value: own.share, low: 0.9, high: 0.9999, optimum: 0 }), own.error] : []);
    return folded([element("span", { className: "id" }, name), ...columns.map(margin)], (node) => {
        for (const { name: device, accuracy: { [name]: own } } of columns.filter((each) => each.accuracy[name])) {
            node.append(element("div", { className: "evidence" },
                element("p", {}, `${device}: worst in ${ids[own.row]}, at ${own.input}`),
                own.profile.length > 0 ? plot(own.profile) : ""));
        }
    });
}

function showAccuracy(rows) {
    const shown = new Set(rows.map((row) => `${parts[row][0]}.${parts[row][1]}`));
    const share = (name) => Math.max(...columns.map((column) => column.accuracy[name]?.share ?? 0));
    const names = [...new Set(columns.flatMap((column) => Object.keys(column.accuracy)))]
        .filter((name) => shown.has(name.split(" ")[0])).sort((one, other) => share(other) - share(one));
    byId("accuracy").replaceChildren(names.length > 0 ? heading("Accuracy, the smallest margin first") : "");
    paged(byId("accuracy"), names, accuracyLine, 20);
}
