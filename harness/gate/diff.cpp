#include "harness/gate/diff.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/gate/gate.hpp"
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
    if (const std::string worse = worsening(before, now); !worse.empty()) {
        differences.regressions.push_back(text("{}: {}", now.id, worse));
    } else if (const std::string better = worsening(now, before); !better.empty()) {
        differences.other_changes.push_back(text("{}: still fails, but less: {}", now.id, now.reason));
    }
    if (before.worst_error && now.worst_error && before.worst_error->ulps != now.worst_error->ulps) {
        differences.error_changes.push_back(text(
            "{}: {:.4g} -> {:.4g} ulp of {:g}, {}", now.id, before.worst_error->ulps, now.worst_error->ulps,
            now.worst_error->bound, now.worst_error->ulps > before.worst_error->ulps ? "worse" : "better"));
    }
}

void compare(const Result& before, const Result& now, Differences& differences) {
    ++differences.compared;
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

}  // namespace

Differences diff(const RunResults& old_run, const RunResults& new_run) {
    Differences differences;
    const RunOptions& then = old_run.record.options;
    differences.same_inputs =
        then.seed == new_run.record.options.seed && then.level == new_run.record.options.level;
    auto before = old_run.results.begin();
    for (const Result& now : new_run.results) {
        while (before != old_run.results.end() && before->id < now.id) ++before;
        if (before != old_run.results.end() && before->id == now.id && has_verdict(*before) &&
            has_verdict(now)) {
            compare(*before, now, differences);
        }
    }
    differences.only_old = std::ranges::count_if(old_run.results, has_verdict) - differences.compared;
    differences.only_new = std::ranges::count_if(new_run.results, has_verdict) - differences.compared;
    return differences;
}

}  // namespace clcheck
