#include "harness/gate/gate.hpp"

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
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

bool expects(const KnownBug& bug, Status outcome) {
    return std::ranges::find(bug.statuses, outcome) != bug.statuses.end();
}

std::string describe(const KnownBug& bug) {
    return bug.link.empty() ? bug.reason : text("{} ({})", bug.reason, bug.link);
}

}  // namespace

std::string worsening(const Result& before, const Result& now) {
    if (before.outcome != Status::Fail || now.outcome != Status::Fail) return {};
    if (now.wrong > before.wrong)
        return text("{} where there were {}", counted(now.wrong, "wrong value"), grouped(before.wrong));
    if (now.values == 0 && before.values > 0) return "no result at all where there were wrong ones";
    if (now.worst_error && before.worst_error && now.worst_error->ulps > before.worst_error->ulps) {
        return text("an error of {:.4g} ulp where it was {:.4g}", now.worst_error->ulps,
                    before.worst_error->ulps);
    }
    return {};
}

Gate::Gate(const GateOptions& options, const CaseIndex& index)
    : index_(index),
      skips_(Patterns::read(options.skips)),
      flakes_(Patterns::read(options.flakes)),
      known_(read_known_bugs(options.known)) {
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

void Gate::warn_of_unknown(const std::string& source, const std::vector<std::string>& names) {
    constexpr size_t shown = 10;
    for (size_t index = 0; index < std::min(shown, names.size()); ++index)
        warnings_.push_back(names[index] + " names no case");
    if (names.size() > shown)
        warnings_.push_back(text("{}: {} more name no case", source, grouped(names.size() - shown)));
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
    warn_of_unknown(path.string(), names);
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
    std::vector<std::string> unknown;
    for (const KnownBug& bug : known_) {
        if (!bug.is_in(record.device)) continue;
        own_bugs_.push_back(&bug);
        for (const Selector& selector : bug.cases) {
            const std::vector<CaseIndex::Hit> hits = index_.find(selector);
            if (hits.empty()) unknown.push_back(text("{}: {}", bug.where, selector.written()));
            for (const CaseIndex::Hit& hit : hits)
                known_by_id_.emplace(index_.catalogue()[hit.place].id, &bug);
        }
    }
    warn_of_unknown("--known", unknown);
}

std::vector<const KnownBug*> Gate::bugs_of(std::string_view id) const {
    std::vector<const KnownBug*> bugs;
    for (auto [entry, end] = known_by_id_.equal_range(id); entry != end; ++entry)
        bugs.push_back(entry->second);
    // In the order of the files.
    std::ranges::sort(bugs);
    return bugs;
}

bool Gate::expects_hang(std::string_view id) const {
    return std::ranges::any_of(bugs_of(id),
                               [](const KnownBug* bug) { return expects(*bug, Status::Timeout); });
}

bool Gate::expects_trouble(std::string_view id) const {
    return std::ranges::any_of(bugs_of(id), [](const KnownBug* bug) {
        return bug->stops_builds || expects(*bug, Status::Crash) || expects(*bug, Status::Timeout);
    });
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

std::string Gate::known_mismatches(std::string_view id) const {
    std::vector<std::string> expressions;
    for (const KnownBug* bug : bugs_of(id)) {
        if (bug->evidence) expressions.push_back(bug->evidence->expression());
    }
    return join(expressions, "|");
}

const KnownBug* Gate::bug_in_reduced_program(const Result& result) const {
    const auto found = std::ranges::find_if(own_bugs_, [&](const KnownBug* bug) {
        return expects(*bug, result.outcome) && bug->reduced.matches(result.source);
    });
    return found == own_bugs_.end() ? nullptr : *found;
}

void Gate::apply_known_bugs(Result& result) const {
    const std::vector<const KnownBug*> bugs = bugs_of(result.id);
    const KnownBug* cause = explanation_of(result, bugs);
    if (cause == nullptr && !result.cuts.empty()) cause = bug_in_reduced_program(result);
    if (cause != nullptr) {
        result.status = Status::ExpectedFail;
        result.note = "known bug: " + describe(*cause);
    } else if (!bugs.empty() && result.outcome <= Status::Warn) {
        result.note = "known bug not seen: " + describe(*bugs.back());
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
        apply_known_bugs(result);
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
