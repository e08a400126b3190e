#include "harness/reports/markdown.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/reports/known_entry.hpp"
#include "harness/results/ownership.hpp"

namespace clcheck {
namespace {

constexpr size_t most_summary_bytes = 60000;
constexpr size_t most_named_cases = 20;

// A driver's text is to make no markup, no link, and no mention of a user or an issue.
std::string escaped(std::string_view foreign) {
    std::string inert;
    for (const char letter : replace_all(printable(foreign), "\n", " ")) {
        if (std::string_view("\\`*_[]<>&|~!$").find(letter) != std::string_view::npos) inert += '\\';
        inert += letter;
        if (letter == '@' || letter == '#') inert += "&#8203;";
    }
    return replace_all(inert, "://", ":&#8203;//");
}

std::string fenced(const std::string& lines, std::string_view language = "text") {
    std::string fence = "```";
    while (lines.find(fence) != std::string::npos) fence += '`';
    return text("{0}{1}\n{2}\n{0}\n", fence, language, printable(trim(lines)));
}

std::string table_of(const RunResults& column, std::span<const Finding> findings, size_t most_bytes) {
    std::string table = "\n| Status | Cause | Cases | First case |\n|---|---|--:|---|\n";
    size_t left_out = 0;
    for (const Finding& finding : findings) {
        if (table.size() > most_bytes) {
            ++left_out;
            continue;
        }
        table += text("| {} | {} | {} | `{}` |\n", name_of(finding.example().status),
                      escaped(shortened(finding.title, 300)), grouped(finding.results.size()),
                      finding.example().id);
    }
    if (left_out > 0) table += text("\n`report.html` has {} more.\n", grouped(left_out));
    return table + text("\n`{}causes/` has a bug report for each fault, under the id of its first case.\n",
                        column.folder);
}

}  // namespace

std::string summary_markdown(std::span<const RunResults> columns) {
    std::string sections;
    bool has_failed = false;
    bool lacks_verdict = false;
    for (const RunResults& column : columns) {
        std::vector<Finding> findings = findings_in(column.results);
        const RunOptions& options = column.record.options;
        sections += text("\n**{}**, at the level {} with seed {}: {}.\n", escaped(describe(column.record)),
                         name_of(options.level), options.seed, totals_of(column.results, findings));
        for (const Result& objection : objections_to(column)) {
            if (sections.size() < most_summary_bytes / 4)
                sections += text("\n- {}\n", escaped(shortened(objection.reason, 500)));
            (is_fault(objection.status) ? has_failed : lacks_verdict) = true;
        }
        lacks_verdict |=
            std::ranges::count(column.results, Status::Skip, &Result::status) == std::ssize(column.results);
        std::erase_if(findings, [](const Finding& each) { return passes_gate(each.example().status); });
        has_failed |= !findings.empty();
        if (!findings.empty())
            sections += table_of(column, findings, most_summary_bytes / 2 / columns.size());
    }
    return text("{}\n## clcheck: {}\n{}", markdown_mark,
                has_failed      ? "FAILED"
                : lacks_verdict ? "NO VERDICT"
                                : "PASSED",
                shortened(sections, most_summary_bytes));
}

std::string bug_report(const Finding& finding, const RunRecord& record) {
    Result example = finding.example();
    example.note.clear();
    std::string report = text("## {}\n\nFound by clcheck {} on {}, build {}.\n\n{}", escaped(finding.title),
                              escaped(record.version), escaped(describe(record)),
                              escaped(record.device.build_id), fenced(explain(example)));
    if (!example.is_host_case && example.cuts.empty() && !example.source.empty())
        report += "\nThe case's part of the kernel:\n\n" + fenced(example.source, "c");
    if (!example.reproducer.empty())
        report +=
            "\nThe reproducer is one C file, which needs only OpenCL. Its heading says how to run it.\n";
    if (finding.results.size() == 1) return report;
    std::string ids;
    for (const Result* each :
         std::span(finding.results).first(std::min(finding.results.size(), most_named_cases)))
        ids += each->id + "\n";
    return report + text("\n{} fail in this way{}:\n\n{}", counted(finding.results.size(), "case"),
                         finding.results.size() > most_named_cases ? ", among them" : "", fenced(ids));
}

std::string cause_markdown(const Finding& finding, const RunRecord& record) {
    return text(
        "{}\n{}\n---\n\nTo accept this failure for now, save the following for `--known`, and put the rule "
        "and the smallest input into its reason.\n\n{}",
        markdown_mark, bug_report(finding, record), fenced(known_entry(finding, record.device), "json"));
}

}  // namespace clcheck
