#include "harness/gate/known_bug_list.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

bool expects(const KnownBug& bug, Status outcome) {
    return std::ranges::find(bug.statuses, outcome) != bug.statuses.end();
}

std::string describe(const KnownBug& bug) {
    return bug.link.empty() ? bug.reason : text("{} ({})", bug.reason, bug.link);
}

}  // namespace

std::vector<std::string> KnownBugList::bind(const Capabilities& device) {
    std::vector<std::string> unknown;
    for (const KnownBug& bug : bugs_) {
        if (!bug.is_in(device)) continue;
        own_bugs_.push_back(&bug);
        for (const Selector& selector : bug.cases) {
            const std::vector<CaseIndex::Hit> hits = index_.find(selector);
            if (hits.empty()) unknown.push_back(text("{}: {}", bug.where, selector.written()));
            for (const CaseIndex::Hit& hit : hits)
                known_by_id_.emplace(index_.catalogue()[hit.place].id, &bug);
        }
    }
    if (own_bugs_.empty() && !paths_.empty()) {
        return {printable(
            text("--known {} has nothing for this driver, so it excuses no failure: the platform is \"{}\" "
                 "and the driver's version \"{}\"",
                 join(paths_, ", "), device.platform, device.driver_version))};
    }
    return warnings_of_unknown("--known", unknown);
}

std::vector<const KnownBug*> KnownBugList::bugs_of(std::string_view id) const {
    std::vector<const KnownBug*> bugs;
    for (auto [entry, end] = known_by_id_.equal_range(id); entry != end; ++entry)
        bugs.push_back(entry->second);
    // In the order of the files.
    std::ranges::sort(bugs);
    return bugs;
}

bool KnownBugList::expects_hang(std::string_view id) const {
    return std::ranges::any_of(bugs_of(id),
                               [](const KnownBug* bug) { return expects(*bug, Status::Timeout); });
}

bool KnownBugList::expects_trouble(std::string_view id) const {
    return std::ranges::any_of(bugs_of(id), [](const KnownBug* bug) {
        return bug->stops_builds || expects(*bug, Status::Crash) || expects(*bug, Status::Timeout);
    });
}

std::vector<Symptom> KnownBugList::known_mismatches(std::string_view id) const {
    std::vector<Symptom> symptoms;
    for (const KnownBug* bug : bugs_of(id)) {
        if (expects(*bug, Status::Fail) || expects(*bug, Status::Flake)) {
            if (!bug->stops_builds && bug->shows.symptom() != Symptom())
                symptoms.push_back(bug->shows.symptom());
        }
    }
    return symptoms;
}

std::vector<std::string> KnownBugList::avoided() const {
    std::vector<std::string> expressions;
    for (const KnownBug* bug : own_bugs_) {
        if (!bug->avoided.empty()) expressions.push_back(bug->avoided);
    }
    return expressions;
}

// A run that had other entries, or none, cannot have shown these all its wrong values.
std::string KnownBugList::unseen_values(const Result& result, const KnownBug& cause) const {
    const size_t stored = result.mismatches.size() + result.further_mismatches.size();
    if (stored == 0 || stored >= result.wrong + result.stray || !result.cuts.empty() ||
        cause.shows.symptom() == Symptom() || result.compared_with == digest_of(known_mismatches(result.id)))
        return {};
    return "; only the stored wrong values were compared, as the run did not have these entries";
}

const KnownBug* KnownBugList::bug_in_reduced_program(const Result& result) const {
    if (!is_fault(result.outcome) && result.cuts.empty()) return nullptr;
    const std::optional<CaseRef> place = index_.find(std::string_view(result.id));
    const Catalogue& catalogue = index_.catalogue();
    // The random programs from edition 3 on are long, and the time for their reduction may run out.
    const bool is_long_program = place && !result.is_host_case && catalogue.group(place->group).is_fuzzed &&
                                 catalogue[*place].edition > 2;
    const bool is_reduced = !result.cuts.empty() && (!is_long_program || has_short_source(result));
    const auto found = std::ranges::find_if(own_bugs_, [&](const KnownBug* bug) {
        // The driver's complaint alone tells such a bug, which saves the reduction.
        const bool holds_for_any_code = is_long_program && bug->reduced && bug->reduced->matches("");
        return (is_reduced || holds_for_any_code) && bug->explains_reduced_program(result);
    });
    return found == own_bugs_.end() ? nullptr : *found;
}

void KnownBugList::apply(Result& result) const {
    const std::vector<const KnownBug*> bugs = bugs_of(result.id);
    const KnownBug* cause = explanation_of(result, bugs);
    if (cause == nullptr) cause = bug_in_reduced_program(result);
    if (cause != nullptr) {
        result.status = Status::ExpectedFail;
        result.note = "known bug: " + describe(*cause) + unseen_values(result, *cause);
    } else if (!bugs.empty() && result.outcome <= Status::Warn) {
        result.note = "known bug not seen: " + describe(*bugs.back());
    }
}

}  // namespace clcheck
