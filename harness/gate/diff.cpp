#include "harness/gate/diff.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/gate/claims.hpp"
#include "harness/gate/regression.hpp"
#include "harness/gate/worsening.hpp"

namespace clcheck {
namespace {

bool has_verdict(const Result& result) {
    return result.outcome != Status::Missing && (result.outcome != Status::Skip || is_unsupported(result));
}

int severity(Status outcome) {
    if (outcome <= Status::Skip) return 0;
    if (outcome == Status::Flake) return 1;
    return outcome == Status::Fail ? 2 : 3;
}

void compare_values(const Result& before, const Result& now, Differences& differences) {
    if (!worsening(now, before).empty() && worsening(before, now).empty()) {
        differences.other_changes.push_back(text("{}: still fails, but less: {}", now.id, now.reason));
    }
    if (before.worst_error && now.worst_error && before.worst_error->ulps != now.worst_error->ulps) {
        differences.error_changes.push_back(text(
            "{}: {:.4g} -> {:.4g} ulp of {:g}, {}", now.id, before.worst_error->ulps, now.worst_error->ulps,
            now.worst_error->bound, now.worst_error->ulps > before.worst_error->ulps ? "worse" : "better"));
    }
}

// `worse` is what `regression` has found.
void compare(const Result& before, const Result& now, const std::string& worse, Differences& differences) {
    ++differences.compared;
    if (!worse.empty() && now.outcome == Status::Warn) {
        differences.regressions.push_back(text("{}: Pass -> Warn: {}", now.id, now.reason));
        return;
    }
    if (!worse.empty()) differences.regressions.push_back(text("{}: {}", now.id, worse));
    if (before.outcome == now.outcome) {
        if (differences.same_inputs) compare_values(before, now, differences);
        return;
    }
    if (now.outcome == Status::Skip) {
        ++differences.lost_features[now.reason];
        return;
    }
    if (before.outcome == Status::Skip) ++differences.gained_features[before.reason];
    const std::string change = text("{}: {} -> {}{}{}", now.id, name_of(before.outcome), name_of(now.outcome),
                                    now.reason.empty() ? "" : ": ", now.reason);
    if (severity(now.outcome) == 0 && severity(before.outcome) > 0) {
        differences.fixes.push_back(change);
    } else if (severity(now.outcome) > 0 && severity(now.outcome) >= severity(before.outcome)) {
        differences.regressions.push_back(change);
    } else if (before.outcome != Status::Skip) {
        differences.other_changes.push_back(change);
    }
}

std::vector<std::string> feature_lines(const std::map<std::string, size_t>& features) {
    std::vector<std::string> lines;
    lines.reserve(features.size());
    for (const auto& [need, cases] : features) lines.push_back(text("{}: {}", counted(cases, "case"), need));
    return lines;
}

}  // namespace

std::vector<std::pair<std::string, std::vector<std::string>>> Differences::sections() const {
    return {{"Regressions", regressions},
            {"Lost features", feature_lines(lost_features)},
            {"Lost claims", {lost_claims.begin(), lost_claims.end()}},
            {"Fixes", fixes},
            {"Gained features", feature_lines(gained_features)},
            {"Changes in worst error", error_changes},
            {"Other changes", other_changes}};
}

Differences diff(const RunResults& old_run, const RunResults& new_run) {
    Differences differences;
    differences.same_inputs = have_same_inputs(old_run.record, new_run.record);
    // A record that names no version says nothing of what its device claims.
    if (new_run.record.device.api_version != 0 || old_run.record.device.api_version == 0)
        differences.lost_claims =
            lost_claims(claims_of(old_run.record.device), claims_of(new_run.record.device));
    for (const Result& before : old_run.results) {
        const auto now = std::ranges::lower_bound(new_run.results, before.id, {}, &Result::id);
        if (!has_verdict(before)) continue;
        if (now == new_run.results.end() || now->id != before.id) {
            differences.untested.push_back(before.id);
        } else if (has_verdict(*now)) {
            compare(before, *now, regression(before, old_run.record, *now, new_run.record), differences);
        }
    }
    for (const Result& now : new_run.results) {
        if (now.outcome == Status::Missing) differences.untested.push_back(now.id);
    }
    differences.only_old = std::ranges::count_if(old_run.results, has_verdict) - differences.compared;
    differences.only_new = std::ranges::count_if(new_run.results, has_verdict) - differences.compared;
    return differences;
}

}  // namespace clcheck
