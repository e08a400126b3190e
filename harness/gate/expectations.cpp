#include "harness/gate/expectations.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <unordered_set>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/gate/regression.hpp"
#include "harness/results/folder.hpp"

namespace clcheck {
namespace {

bool expects_fault(Status baseline) { return is_fault(baseline) || baseline == Status::ExpectedFail; }

Status against(Status outcome, Status baseline) {
    if (is_fault(outcome) && (outcome == baseline || baseline == Status::ExpectedFail))
        return Status::ExpectedFail;
    if (!expects_fault(baseline) && baseline != Status::Missing) return outcome;
    if (outcome == Status::Pass) return Status::ImprovedToPass;
    if (outcome == Status::Warn) return Status::ImprovedToWarn;
    if (outcome == Status::Skip) return Status::ImprovedToSkip;
    return outcome == Status::Fail && baseline != Status::Missing ? Status::ImprovedToFail : outcome;
}

Path folder_of(const Path& file) { return std::filesystem::absolute(file).parent_path(); }

void add_differences(const Terms& then, const Terms& now, std::vector<std::string>& warnings) {
    if (then.level != now.level) {
        warnings.push_back(
            text("the baseline was recorded at the level {0}, and this run is at {1}; pass --level {0}, or "
                 "record it again",
                 name_of(then.level), name_of(now.level)));
    }
    if (then.seed != now.seed)
        warnings.push_back(
            text("the baseline was recorded with seed {}, and this run has seed {}", then.seed, now.seed));
    if (then.level == now.level && then.values != now.values)
        warnings.push_back(text("the baseline was recorded with {}, and this run has {}",
                                describe_values(then.values), describe_values(now.values)));
    if (then.edition > now.edition)
        warnings.push_back(
            text("the baseline is of edition {}, and this run has only the cases of edition {}", then.edition,
                 now.edition));
    if (lower_case(then.claims.route) != lower_case(now.claims.route))
        warnings.push_back(text("the baseline was recorded for {}, and this run is for {}", then.claims.route,
                                now.claims.route));
}

}  // namespace

Expectations::Expectations(const GateOptions& options, const CaseIndex& index)
    : index_(index), is_updating_(options.update_baseline) {
    for (const Path path : options.baselines) {
        if (std::filesystem::is_directory(path)) {
            read_folder(path);
            continue;
        }
        files_.push_back(path);
        if (!is_updating_ || std::filesystem::exists(path)) read_file_of_entries(path);
    }
    if (!is_updating_) return;
    if (files_.empty()) throw UserError("--update-baseline needs --baseline FILE");
    // Better now than after the run.
    for (const Path& path : files_) TemporaryFolder proof_of_access(folder_of(path));
}

void Expectations::read_file_of_entries(const Path& path) {
    std::map<size_t, std::string> unknown;
    for (const auto& [key, entry] : read_baseline(path)) {
        entries_.insert_or_assign(key, Expected{entry.status});
        if (!index_.find(std::string_view(key))) unknown.emplace(entry.line, entry.id);
    }
    std::vector<std::string> names;
    names.reserve(unknown.size());
    for (const auto& [line, id] : unknown) names.push_back(text("{}:{}: {}", path.string(), line, id));
    std::ranges::move(warnings_of_unknown(path.string(), names), std::back_inserter(warnings_));
    if (std::optional<Terms> terms = read_terms(path)) terms_ = std::move(terms);
}

void Expectations::read_folder(const Path& path) {
    if (is_updating_)
        throw UserError(text("--update-baseline rewrites files, and {} is a folder", path.string()));
    refuse_without_verdict(path);
    const RunResults& run = *earlier_runs_.emplace_back(std::make_unique<RunResults>(read_results(path)));
    for (const Result& result : run.results) {
        if (result.outcome != Status::Skip || is_unsupported(result))
            entries_.insert_or_assign(lower_case(result.id), Expected{result.outcome, &run, &result});
    }
}

std::vector<std::string> Expectations::bind(RunRecord& record) {
    run_ = record;
    std::vector<std::string> warnings = warnings_;
    const Terms now = terms_of(record);
    record.lost_claims.clear();
    const auto compare_with = [&](const Terms& then) {
        add_differences(then, now, warnings);
        record.lost_claims.merge(lost_claims(then.claims, now.claims));
    };
    for (const auto& earlier : earlier_runs_) {
        compare_with(terms_of(earlier->record));
        if (!have_same_inputs(earlier->record, record))
            warnings.emplace_back("the baseline had other inputs, so failures that got worse go unseen");
        if (std::string other = other_device(earlier->record, record); !other.empty())
            warnings.push_back("the baseline is of another device: " + other);
    }
    if (terms_) {
        compare_with(*terms_);
        const std::set<std::string> gained = lost_claims(now.claims, terms_->claims);
        earlier_device_ = without(record.device, gained);
        if (!gained.empty() && !is_updating_) {
            warnings.push_back(
                text("the device has new claims, which --update-baseline would guard from then on: {}",
                     shortened(join({gained.begin(), gained.end()}, ", "), 300)));
        }
    } else if (!files_.empty() && earlier_runs_.empty() && !is_updating_) {
        warnings.push_back(
            text("{} records no level, claims or warnings, so a lost feature passes the gate; run once with "
                 "--update-baseline to add them",
                 files_.back().string()));
    }
    return warnings;
}

// A failure may need inputs that a lower level does not have.
bool Expectations::is_at_lower_level(const Expected& expected) const {
    if (expected.run != nullptr) return run_.options.level < expected.run->record.options.level;
    return terms_ && !is_updating_ && run_.options.level < terms_->level;
}

std::string Expectations::against_folder(const Result& result, const Expected& expected) const {
    if (result.status == Status::Skip && expected.status != Status::Skip)
        return "it ran in the baseline, so the driver dropped a feature";
    const std::string worse = regression(*expected.result, expected.run->record, result, run_);
    return worse.empty() ? "" : "worse than in the baseline: " + worse;
}

bool Expectations::would_have_been_listed(const Result& warning) const {
    const std::optional<CaseRef> place = terms_ ? index_.find(std::string_view(warning.id)) : std::nullopt;
    if (!place || (terms_->values != run_.options.bulk() && warning.is_flawed_in_bulk_only())) return false;
    const Case& member = index_.catalogue()[*place];
    return terms_->covers(member) &&
           index_.catalogue().group(place->group).lacks(member, earlier_device_).empty();
}

bool Expectations::has_no_bulk() const {
    if (is_updating_) return false;
    if (!earlier_runs_.empty()) return earlier_runs_.back()->record.options.values == 0;
    return terms_ ? terms_->values == 0 : !files_.empty();
}

const Expectations::Expected* Expectations::entry_for(std::string_view id) const {
    if (entries_.empty()) return nullptr;
    const auto entry = entries_.find(lower_case(id));
    return entry == entries_.end() ? nullptr : &entry->second;
}

bool Expectations::expects_trouble(std::string_view id) const {
    const Expected* entry = entry_for(id);
    if (entry == nullptr) return false;
    const auto& [status, run, result] = *entry;
    if (result == nullptr) return status == Status::Crash || status == Status::Timeout;
    return is_fault(status) && !result->phase.empty() &&
           result->pack.find_first_of(",-") == std::string::npos;
}

bool Expectations::expects_hang(std::string_view id) const {
    return expects_trouble(id) && entry_for(id)->status == Status::Timeout;
}

bool Expectations::apply(Result& result) const {
    const Expected* entry = entry_for(result.id);
    const Expected expected = entry == nullptr ? Expected{Status::Pass} : *entry;
    std::string objection;
    result.status = against(result.outcome, expected.status);
    if (result.status != result.outcome || expects_fault(expected.status))
        result.note = text("the baseline has {}", name_of(expected.status));
    if (expects_fault(expected.status) && result.outcome <= Status::Warn && is_at_lower_level(expected)) {
        result.status = result.outcome;
        result.note += ", at a higher level";
    } else if (expected.run != nullptr) {
        objection = against_folder(result, expected);
    } else if (expected.status == Status::Pass && result.warns_of_values() &&
               would_have_been_listed(result)) {
        objection = "worse than in the baseline: it passed there without a warning";
    }
    if (objection.empty()) return entry != nullptr;
    result.status = Status::Fail;
    result.note = objection;
    return true;
}

std::vector<std::string> Expectations::advice(std::span<const Result> results) const {
    if (files_.empty() && earlier_runs_.empty()) return {};
    // A file without terms may be older than any edition but the first.
    const Terms then = terms_                  ? *terms_
                       : earlier_runs_.empty() ? Terms{.level = run_.options.level, .claims = {}}
                                               : terms_of(earlier_runs_.back()->record);
    size_t failures = 0;
    size_t newer = 0;
    size_t in_bulk = 0;
    for (const Result& result : results) {
        if (passes_gate(result.status) || result.outcome == Status::Missing) continue;
        ++failures;
        in_bulk += result.is_flawed_in_bulk_only() ? 1 : 0;
        const std::optional<CaseRef> place = index_.find(std::string_view(result.id));
        if (place && index_.catalogue()[*place].edition > then.edition && entry_for(result.id) == nullptr)
            ++newer;
    }
    std::vector<std::string> lines;
    if (newer > 0) {
        lines.push_back(
            text("{} of {} in cases newer than the baseline, which is of edition {}. Pass --edition {} to "
                 "gate as before, or adopt the new cases with --update-baseline.",
                 grouped(newer), counted(failures, "failure") + (newer == 1 ? " is" : " are"), then.edition,
                 then.edition));
    }
    if (in_bulk > 0 && then.level == run_.options.level && then.values &&
        then.values != run_.options.bulk()) {
        lines.push_back(
            text("The baseline has other random inputs, so {} need not be new. Pass {} to gate as before, or "
                 "adopt these inputs with --update-baseline.",
                 counted(in_bulk, "failure"), describe_values(then.values)));
    }
    if (failures > 0 && then.level != run_.options.level) {
        lines.push_back(
            text("The baseline is of the level {0}, so these failures at {1} need not be new. Pass --level "
                 "{0}, or move it to {1} with --update-baseline.",
                 name_of(then.level), name_of(run_.options.level)));
    }
    return lines;
}

// A run of a few cases adds to what the baseline covers, and moves it to a newer edition only by running
// cases of that edition.
Terms Expectations::terms_after(std::span<const Result> results) const {
    std::optional<Terms> before =
        std::filesystem::exists(files_.back()) ? read_terms(files_.back()) : std::nullopt;
    if (!before) before = terms_;
    Terms after = terms_of(run_);
    if (before) after.edition = before->edition;
    std::unordered_set<std::string_view> ran;
    for (const Result& result : results) {
        const std::optional<CaseRef> place = index_.find(std::string_view(result.id));
        if (!place || result.outcome == Status::Missing) continue;
        ran.insert(result.id);
        after.edition = std::max(after.edition, index_.catalogue()[*place].edition);
    }
    after.cover(index_.catalogue(),
                [&](const Case& each) { return ran.contains(each.id) || (before && before->covers(each)); });
    return after;
}

// The other files serve other labels too, so the last says where this one differs from them, and no more.
BaselineChanges Expectations::as_overrides(BaselineChanges changes, std::span<const Result> results) const {
    std::unordered_map<std::string, Status> shared;
    for (const Path& file : std::span(files_).first(files_.size() - 1)) {
        if (!std::filesystem::exists(file)) write_file(file, "");
        for (const auto& [key, entry] : read_baseline(file)) shared.insert_or_assign(key, entry.status);
    }
    for (const Result& result : results) {
        const std::string key = lower_case(result.id);
        const Status own = entries_.contains(key) ? entries_.at(key).status : Status::Pass;
        const Status theirs = shared.contains(key) ? shared.at(key) : Status::Pass;
        if (own == theirs || changes.contains(key))
            changes[key] = {result.id, own == theirs ? std::nullopt : std::optional(own)};
    }
    return changes;
}

size_t Expectations::record(std::span<const Result> results) {
    BaselineChanges changes;
    for (const Result& result : results) {
        const std::string key = lower_case(result.id);
        const auto entry = entries_.find(key);
        const bool was_warning = entry != entries_.end() && entry->second.status == Status::Warn;
        const bool is_unexpected = !passes_gate(result.status) && result.outcome != Status::Missing &&
                                   result.outcome != Status::Flake;
        const bool changes_warning = result.status <= Status::Warn && result.warns_of_values() != was_warning;
        if (!is_unexpected && !changes_warning) continue;
        const bool is_listed = is_fault(result.outcome) || result.warns_of_values();
        changes[key] = {result.id, is_listed ? std::optional(result.outcome) : std::nullopt};
        entries_.erase(key);
        if (is_listed) entries_.emplace(key, Expected{result.outcome});
    }
    // Shards may update one file at the same time.
    const Descriptor turn(open(folder_of(files_.back()).c_str(), O_RDONLY | O_CLOEXEC));
    flock(turn.number(), LOCK_EX);
    terms_ = terms_after(results);
    earlier_device_ = run_.device;
    if (run_.options.label.empty()) {
        update_baselines(files_, changes, lines_of(*terms_));
    } else {
        update_baselines({files_.back()}, as_overrides(changes, results), lines_of(*terms_));
    }
    return changes.size();
}

}  // namespace clcheck
