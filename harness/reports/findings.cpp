#include "harness/reports/findings.hpp"

#include <algorithm>
#include <map>

#include "harness/base/text.hpp"
#include "harness/reports/causes.hpp"
#include "harness/route/route.hpp"

namespace clcheck {
namespace {

int urgency_of(Status status) {
    if (passes_gate(status)) return status == Status::Warn ? 3 : 4;
    if (status == Status::Crash || status == Status::Timeout) return 0;
    return status == Status::Fail ? 1 : 2;
}

// What the gate has to say of a result is its cause, unless it just adds to a fault.
bool is_told_by_the_gate(const Result& result) {
    return result.note.starts_with("known bug:") ||
           (!is_fault(result.outcome) && result.outcome != Status::Warn && result.outcome != Status::Flake) ||
           result.cause.empty();
}

}  // namespace

std::vector<Finding> findings_in(std::span<const Result> results) {
    std::map<std::pair<Status, std::string>, Finding> told;
    std::map<Status, std::vector<const Result*>> others;
    for (const Result& result : results) {
        if (result.status == Status::Pass || result.status == Status::Skip) continue;
        if (!is_told_by_the_gate(result)) {
            others[result.status].push_back(&result);
            continue;
        }
        const std::string title = result.note.starts_with("known bug:") ? result.note : result.full_reason();
        Finding& finding = told[{result.status, title}];
        finding.title = title;
        finding.results.push_back(&result);
    }
    std::vector<Finding> findings;
    for (const auto& [status, own] : others) std::ranges::move(causes_of(own), std::back_inserter(findings));
    for (auto& [key, finding] : told) findings.push_back(std::move(finding));
    for (Finding& finding : findings) {
        // The plainest case explains a cause best.
        std::ranges::sort(finding.results, {}, [](const Result* result) {
            return std::tuple(!result->reproducer.ends_with("/" + result->id + ".c"),
                              !result->id.ends_with(".buffer"), result->id.size(),
                              std::string_view(result->id));
        });
    }
    std::ranges::sort(findings, {}, [](const Finding& finding) {
        return std::tuple(urgency_of(finding.example().status), -std::ssize(finding.results),
                          std::string_view(finding.example().id));
    });
    return findings;
}

std::string totals_of(std::span<const Result> results, std::span<const Finding> findings) {
    std::map<Status, size_t> counts;
    for (const Result& result : results) ++counts[passes_gate(result.status) ? result.status : Status::Fail];
    const auto causes = std::ranges::count_if(
        findings, [](const Finding& each) { return !passes_gate(each.example().status); });
    return text("{} passed, {} failed{}, {}, {}, {} skipped", grouped(counts[Status::Pass]),
                grouped(counts[Status::Fail]), causes == 0 ? "" : text(" ({})", counted(causes, "cause")),
                counted(counts[Status::ExpectedFail] + counts[Status::KnownFlake], "known failure"),
                counted(counts[Status::Warn], "warning"), grouped(counts[Status::Skip]));
}

std::vector<Result> objections_to(const RunResults& run) {
    std::vector<Result> objections;
    const auto add = [&](std::string id, Status status, std::string reason) {
        objections.emplace_back().id = std::move(id);
        objections.back().conclude(status, std::move(reason));
    };
    for (std::string claim : run.record.lost_claims) {
        const std::string reason = text("the device no longer claims {}, as it did in the baseline", claim);
        std::ranges::replace_if(
            claim, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
        add(case_id("clcheck", "claims", claim, "kept"), Status::Fail, reason);
    }
    if (run.unfinished > 0)
        add("clcheck.run.all.finished", Status::Missing,
            text("stopped with {} not run", counted(run.unfinished, "case")));
    if (!run.no_verdict.empty())
        add("clcheck.run.all.verdict", Status::Missing, "no verdict: " + run.no_verdict);
    return objections;
}

std::string explain(const Result& result) {
    std::string lines = text("{}: {}\n", result.id, result.full_reason());
    for (const Mismatch& mismatch : result.mismatches) {
        const std::string lane = result.is_host_case ? "" : text("    lane     {}\n", mismatch.lane);
        lines += text("  inputs   {}\n{}    allowed  {}\n    actual   {}\n", mismatch.inputs, lane,
                      mismatch.allowed, mismatch.actual);
    }
    for (const std::string& row : result.picture)
        lines += &row == result.picture.data() ? text("  where    {}\n", row) : text("    |{}|\n", row);
    if (result.is_host_case ? !result.source.empty() : !result.cuts.empty())
        lines += (result.is_host_case ? "  calls\n" : "  reduced to\n") + indent(result.source, "    | ");
    if (result.worst_error)
        lines += text("  worst    {}, at {}\n", describe(*result.worst_error), result.worst_error->input);
    if (!result.input.empty()) lines += text("  input    {}\n", result.input);
    if (!result.stack.empty()) lines += "  stack\n" + indent(join(result.stack, "\n"), "    | ");
    if (!result.build_log.empty()) lines += "  build log\n" + indent(result.build_log, "    | ");
    if (!result.driver_output.empty()) lines += "  driver output\n" + indent(result.driver_output, "    | ");
    if (!result.rule.empty()) lines += text("  rule     {}\n           {}\n", result.rule, result.link);
    if (!result.rerun.empty()) lines += text("  rerun    {}\n", result.rerun);
    if (!result.reproducer.empty()) {
        const bool is_own = result.reproducer.ends_with("/" + result.id + ".c");
        lines += text("  see      {}{}\n", result.reproducer,
                      is_own ? "" : ", which is of another case with this cause");
        if (!result.reproducer_run.empty()) lines += text("           It {}.\n", result.reproducer_run);
    }
    return printable(lines);
}

std::string describe(const WorstError& error) {
    if (error.unit == 0) return text("{:.4g} ulp of {:g}", error.ulps, error.bound);
    return text("{:.4g} of {:.4g}", error.ulps * error.unit, error.bound * error.unit);
}

std::string describe(const RunRecord& record) {
    const std::string& label = record.options.label;
    return (label.empty() ? "" : label + ": ") + describe(record.device);
}

std::string describe(const Capabilities& device) {
    return text("{} ({}), {} {}, {}", device.name, device.type, device.platform, device.driver_version,
                describe_route(device));
}

}  // namespace clcheck
