#include "harness/reports/files.hpp"

#include "harness/base/json.hpp"
#include "harness/base/text.hpp"
#include "harness/reports/findings.hpp"
#include "harness/reports/html.hpp"
#include "harness/reports/junit.hpp"
#include "harness/reports/markdown.hpp"
#include "harness/results/ownership.hpp"

namespace clcheck {

namespace {

void write_causes(const Path& folder, const RunResults& column) {
    constexpr size_t most_files = 1000;
    clear_markdown(folder);
    size_t files = 0;
    for (const Finding& finding : findings_in(column.results)) {
        const Result& example = finding.example();
        const Path file = folder / "causes" / (example.id + ".md");
        if (passes_gate(example.status) || !is_fault(example.outcome) || ++files > most_files) continue;
        make_folder(file.parent_path());
        if (may_write_markdown(file)) write_file(file, cause_markdown(finding, column.record));
    }
}

}  // namespace

void write_reports(const Path& folder, std::span<const RunResults> columns, const Differences* comparison) {
    for (const RunResults& column : columns) {
        write_causes(folder / column.folder, column);
        std::string all;
        std::string failures;
        for (const Result& result : column.results) {
            all += text("{},{},{:.6f}\n", result.id, name_of(result.status), result.seconds);
            if (!passes_gate(result.status)) failures += text("{},{}\n", result.id, name_of(result.status));
        }
        write_file(folder / column.folder / "results.csv", all);
        write_file(folder / column.folder / "failures.csv", failures);
    }
    write_summaries(folder, columns, comparison);
}

void write_summaries(const Path& folder, std::span<const RunResults> columns, const Differences* comparison) {
    if (may_write_markdown(folder / "summary.md"))
        write_file(folder / "summary.md", summary_markdown(columns));
    write_file(folder / "junit.xml", junit_xml(columns));
    write_file(folder / "report.html", html_report(columns, comparison));
}

void write_cts_results(std::span<const RunResults> columns) {
    const char* path = std::getenv("CL_CONFORMANCE_RESULTS_FILENAME");
    if (path == nullptr || *path == '\0') return;
    Json verdicts = Json::object();
    for (const RunResults& column : columns) {
        for (const Result& objection : objections_to(column)) verdicts[objection.id] = "fail";
        for (const Result& result : column.results) {
            Json& verdict = verdicts[result.id];
            if (verdict == "fail" || (verdict == "pass" && passes_gate(result.status))) continue;
            verdict = result.status == Status::Skip ? "skip" : passes_gate(result.status) ? "pass" : "fail";
        }
    }
    const Json file = {{"cmd", "clcheck"},
                       {"args", join(columns.front().record.options.selectors, " ")},
                       {"results", verdicts}};
    write_file(path, to_text(file, 1) + "\n");
}

}  // namespace clcheck
