"use strict";
// The run's data, and the parts that every section is made of. Text from a driver reaches the page through
// `element` alone, and so never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const { ids, columns, statuses, strings } = data;
const parts = ids.map((id) => id.split("."));
const byId = (id) => document.getElementById(id);
const grouped = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

// From the mildest to the worst. Each has a sign, for those who cannot tell the colours apart.
const kinds = ["skip", "pass", "warn", "known", "fail"];
const signs = { skip: "–", pass: "✓", warn: "!", known: "≈", fail: "✗" };
for (const status of statuses) {
    status.kind = !status.passes ? "fail" : kinds.find((kind) => kind === status.name.toLowerCase()) ?? "known";
}
const severity = statuses.map((status) => kinds.indexOf(status.kind));
const worstOf = ids.map((_, row) =>
    columns.reduce((worst, column) => Math.max(worst, severity[column.status[row]] ?? 0), 0));

function element(tag, properties, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
}

const chip = (status, suffix = "") => status < 0 ? element("span", { className: "chip dim" }, "-")
    : element("span", { className: `chip ${statuses[status].kind}` }, statuses[status].name + suffix);

// It can take the focus, so that a link can lead the keyboard to its section.
const heading = (words) => element("h2", { tabIndex: -1 }, words);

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
    const button = element("button", { className: "more" });
    function showMore() {
        button.remove();
        const added = items.slice(shown, shown += pageSize).map(render);
        container.append(...added);
        button.textContent = `Show more (${grouped(items.length - shown)} left)`;
        if (shown < items.length) buttonParent.append(button);
        return added;
    }
    button.onclick = () => showMore()[0].querySelector("summary, a")?.focus();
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

function copyButton(label, words) {
    const button = element("button", { className: "copy", type: "button" }, label);
    button.onclick = () => {
        // Unlike the newer interface, this one also serves a page that came over plain HTTP.
        document.addEventListener("copy", (event) => {
            event.clipboardData.setData("text/plain", words);
            event.preventDefault();
        }, { once: true });
        button.textContent = document.execCommand("copy") ? "Copied" : "Cannot copy";
        setTimeout(() => button.textContent = label, 1500);
    };
    return button;
}
