#include "harness/select/selection.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column < row.size(); ++column) {
            const size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

// The selectors of as many parts that do match a case, nearest first. Wildcards stay where they match.
std::vector<std::string> nearest_selectors(const Catalogue& catalogue, const Selector& selector) {
    constexpr size_t suggestions = 3;
    const std::vector<std::string>& wanted = selector.parts();
    std::vector<std::unordered_map<std::string_view, size_t>> distances(wanted.size());
    std::set<std::pair<size_t, std::string>> best;
    const auto consider = [&](const IdParts& id, size_t start) {
        size_t total = 0;
        for (size_t part = 0; part < wanted.size(); ++part) {
            const auto [entry, is_new] = distances[part].try_emplace(id[start + part]);
            if (is_new && !glob_matches(wanted[part], entry->first))
                entry->second = edit_distance(wanted[part], entry->first);
            total += entry->second;
        }
        if (best.size() == suggestions && total >= best.rbegin()->first) return;
        std::vector<std::string> parts = wanted;
        for (size_t part = 0; part < wanted.size(); ++part) {
            if (distances[part][id[start + part]] > 0) parts[part] = id[start + part];
        }
        best.emplace(total, join(parts, "."));
        if (best.size() > suggestions) best.erase(std::prev(best.end()));
    };
    for (const auto& group : catalogue.groups()) {
        for (const Case& member : group->cases) {
            IdParts id = parts_of(member.id);
            for (size_t start = 0; start + wanted.size() <= id.size(); ++start) consider(id, start);
            for (const std::string& family : group->families_of(member)) {
                if (wanted.size() == 1) consider({family}, 0);
            }
        }
    }
    std::vector<std::string> names;
    for (const auto& [distance, name] : best) {
        if (distance <= best.begin()->first + 1) names.push_back(name);
    }
    return names;
}

// The bit that it ignores is the one that tells letter case.
size_t hash_of(std::string_view id) {
    size_t hash = 0;
    for (const char letter : id) hash = 131 * hash + (static_cast<unsigned char>(letter) | 0x20U);
    return hash;
}

std::vector<CaseIndex::Hit> hits_of(const CaseIndex& index, const std::string& written) {
    const Selector selector(written);
    std::vector<CaseIndex::Hit> hits = index.find(selector);
    if (hits.empty()) {
        throw UserError(text("no case matches '{}'; the nearest: {}", selector.written(),
                             join(nearest_selectors(index.catalogue(), selector), ", ")));
    }
    return hits;
}

std::vector<CaseRef> wished_cases(const CaseIndex& index, const Wish& wish, Level level, unsigned edition) {
    std::vector<CaseIndex::Hit> hits = hits_of(index, wish.selector);
    std::erase_if(hits,
                  [&](const CaseIndex::Hit& hit) { return index.catalogue()[hit.place].edition > edition; });
    if (hits.empty()) return {};
    std::vector<CaseRef> cases;
    Level lowest = Level::Exhaustive;
    for (const auto [place, at_any_level] : hits) {
        lowest = std::min(lowest, index.catalogue()[place].level);
        if (at_any_level || index.catalogue()[place].level <= level) cases.push_back(place);
    }
    if (cases.empty()) {
        throw UserError(text("'{}' matches no case of the level {}; try --level {}", wish.selector,
                             name_of(level), name_of(lowest)));
    }
    return cases;
}

}  // namespace

std::optional<CaseRef> CaseIndex::find(std::string_view id) const {
    std::call_once(indexed_, [this] {
        for (uint32_t group = 0; group < catalogue_.groups().size(); ++group) {
            for (uint32_t member = 0; member < catalogue_.group(group).cases.size(); ++member) {
                by_hash_.emplace_back(hash_of(catalogue_[{group, member}].id), CaseRef{group, member});
            }
        }
        std::ranges::sort(by_hash_);
    });
    const size_t hash = hash_of(id);
    auto entry = std::ranges::lower_bound(by_hash_, std::pair(hash, CaseRef{0, 0}));
    for (; entry != by_hash_.end() && entry->first == hash; ++entry) {
        if (lower_case(catalogue_[entry->second].id) == lower_case(id)) return entry->second;
    }
    return std::nullopt;
}

std::vector<CaseIndex::Hit> CaseIndex::find(const Selector& selector) const {
    if (selector.could_be_an_id()) {
        if (const auto place = find(std::string_view(selector.written()))) return {{*place, true}};
    }
    std::vector<Hit> hits;
    for (uint32_t index = 0; index < catalogue_.groups().size(); ++index) {
        const Group& group = catalogue_.group(index);
        // A group's cases are of one suite.
        if (!selector.admits_suite(parts_of(group.cases.front().id)[0])) continue;
        for (uint32_t member = 0; member < group.cases.size(); ++member) {
            const Case& each = group.cases[member];
            const Selector::Match match = selector.match(each.id, group.families_of(each));
            if (match != Selector::Match::No)
                hits.push_back({{index, member}, match == Selector::Match::NamesVariant});
        }
    }
    return hits;
}

std::vector<std::string> warnings_of_unknown(const std::string& list, const std::vector<std::string>& entries,
                                             std::string_view verb, std::string_view plural_verb) {
    constexpr size_t shown = 10;
    std::vector<std::string> warnings;
    for (size_t index = 0; index < std::min(shown, entries.size()); ++index)
        warnings.push_back(text("{} {} no case", entries[index], verb));
    if (entries.size() > shown)
        warnings.push_back(
            text("{}: {} more {} no case", list, grouped(entries.size() - shown), plural_verb));
    return warnings;
}

unsigned latest_edition(const Catalogue& catalogue) {
    unsigned latest = 1;
    for (const auto& group : catalogue.groups()) {
        for (const Case& each : group->cases) latest = std::max(latest, each.edition);
    }
    return latest;
}

std::vector<CaseRef> select_cases(const CaseIndex& index, const std::vector<Wish>& wishes,
                                  const std::vector<std::string>& exclusions, Level level, unsigned edition) {
    std::vector<CaseRef> cases;
    std::unordered_set<std::string> seen;
    for (const Wish& wish : wishes.empty() ? std::vector<Wish>{{"*"}} : wishes) {
        if (!seen.insert(wish.selector).second) continue;
        try {
            std::ranges::copy(wished_cases(index, wish, level, edition), std::back_inserter(cases));
        } catch (const UserError& error) {
            throw UserError(wish.origin.empty() ? error.what() : text("{}: {}", wish.origin, error.what()));
        }
    }
    if (cases.empty()) throw UserError(text("all selected cases are newer than edition {}", edition));
    std::ranges::sort(cases);
    cases.erase(std::unique(cases.begin(), cases.end()), cases.end());

    for (const std::string& exclusion : exclusions) {
        const std::vector<CaseIndex::Hit> hits = hits_of(index, exclusion);
        std::erase_if(cases, [&](CaseRef place) {
            return std::ranges::binary_search(hits, place, {}, &CaseIndex::Hit::place);
        });
    }
    if (cases.empty()) throw UserError("--exclude leaves no case");
    return cases;
}

}  // namespace clcheck
