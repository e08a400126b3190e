#include "harness/gate/gate.hpp"

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/gate/worsening.hpp"
#include "harness/results/folder.hpp"

namespace clcheck {
namespace {

Status against(Status outcome, Status baseline) {
    if (is_fault(outcome) && outcome == baseline) return Status::ExpectedFail;
    if (!is_fault(baseline) && baseline != Status::Missing) return outcome;
    if (outcome == Status::Pass) return Status::ImprovedToPass;
    if (outcome == Status::Warn) return Status::ImprovedToWarn;
    if (outcome == Status::Skip) return Status::ImprovedToSkip;
    return outcome == Status::Fail && baseline != Status::Missing ? Status::ImprovedToFail : outcome;
}

}  // namespace

Gate::Gate(const GateOptions& options, const CaseIndex& index)
    : index_(index),
      skips_(Patterns::read(options.skips)),
      flakes_(Patterns::read(options.flakes)),
      known_(options.known, index) {
    for (const Path path : options.baselines) {
        if (!std::filesystem::is_directory(path)) {
            baseline_files_.push_back(path);
            if (!options.update_baseline || std::filesystem::exists(path)) read_baseline_file(path);
            continue;
        }
        if (options.update_baseline)
            throw UserError(text("--update-baseline rewrites files, and {} is a folder", path.string()));
        const RunResults& run = *earlier_runs_.emplace_back(std::make_unique<RunResults>(read_results(path)));
        for (const Result& result : run.results) {
            if (result.outcome != Status::Skip || is_unsupported(result)) {
                baseline_.insert_or_assign(lower_case(result.id),
                                           Expected{result.outcome, &run.record, &result});
            }
        }
    }
    if (!options.update_baseline) return;
    if (baseline_files_.empty()) throw UserError("--update-baseline needs --baseline FILE");
    // Better now than after the run.
    for (const Path& path : baseline_files_)
        TemporaryFolder proof_of_access(std::filesystem::absolute(path).parent_path());
}

void Gate::read_baseline_file(const Path& path) {
    std::map<size_t, std::string> unknown;
    for (const auto& [key, entry] : read_baseline(path)) {
        baseline_.insert_or_assign(key, Expected{entry.status});
        if (!index_.find(std::string_view(key))) unknown.emplace(entry.line, entry.id);
    }
    std::vector<std::string> names;
    names.reserve(unknown.size());
    for (const auto& [line, id] : unknown) names.push_back(text("{}:{}: {}", path.string(), line, id));
    std::ranges::move(warnings_of_unknown(path.string(), names), std::back_inserter(warnings_));
}

void Gate::bind(const RunRecord& record) {
    run_ = record.options;
    for (const auto& earlier : earlier_runs_) {
        const RunOptions& then = earlier->record.options;
        if (then.seed == run_.seed && then.level == run_.level) continue;
        warnings_.push_back(
            text("the baseline ran at the level {} with seed {}, so failures that got worse go unseen",
                 name_of(then.level), then.seed));
    }
    std::ranges::move(known_.bind(record.device), std::back_inserter(warnings_));
}

void Gate::apply_baseline(Result& result, const Expected& expected) const {
    result.status = against(result.outcome, expected.status);
    if (result.status != result.outcome || is_fault(expected.status))
        result.note = text("the baseline has {}", name_of(expected.status));
    if (expected.result == nullptr) return;
    if (result.status == Status::Skip && expected.status != Status::Skip) {
        result.status = Status::Fail;
        result.note = "it ran in the baseline, so the driver dropped a feature";
    }
    const RunOptions& then = expected.run->options;
    const std::string worse =
        then.seed == run_.seed && then.level == run_.level ? worsening(*expected.result, result) : "";
    if (!worse.empty()) {
        result.status = Status::Fail;
        result.note = "worse than in the baseline: " + worse;
    }
}

void Gate::apply(Result& result) const {
    result.status = result.outcome;
    result.note.clear();
    if (result.outcome == Status::Skip && !is_unsupported(result)) return;
    if (skips(result.id)) {
        result.status = Status::Skip;
        result.note = skipped_on_request;
        return;
    }
    if (const auto entry = baseline_.empty() ? baseline_.end() : baseline_.find(lower_case(result.id));
        entry != baseline_.end()) {
        apply_baseline(result, entry->second);
    } else {
        known_.apply(result);
    }
    // Neither the lack of a verdict nor a lost feature comes and goes.
    const bool ran = result.outcome != Status::Missing && result.outcome != Status::Skip;
    if (!passes_gate(result.status) && ran && flakes_.matches(result.id)) {
        result.status = Status::KnownFlake;
        result.note = "listed in --flakes";
    }
}

size_t Gate::record(std::span<const Result> results) {
    BaselineChanges changes;
    for (const Result& result : results) {
        if (passes_gate(result.status) || result.outcome == Status::Missing ||
            result.outcome == Status::Flake)
            continue;
        const std::string key = lower_case(result.id);
        changes[key] = {result.id, is_fault(result.outcome) ? std::optional(result.outcome) : std::nullopt};
        baseline_.erase(key);
        if (is_fault(result.outcome)) baseline_.emplace(key, Expected{result.outcome});
    }
    update_baselines(baseline_files_, changes);
    return changes.size();
}

}  // namespace clcheck
