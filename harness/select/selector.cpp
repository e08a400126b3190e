#include "harness/select/selector.hpp"

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr size_t function_part = 1;
constexpr size_t id_parts = std::tuple_size_v<IdParts>;

bool has_wildcard(std::string_view part) { return part.find_first_of("*?") != std::string_view::npos; }

}  // namespace

bool glob_matches(std::string_view lower_case_pattern, std::string_view name) {
    const std::string_view pattern = lower_case_pattern;
    size_t at = 0;
    size_t after_star = std::string_view::npos;
    size_t star_end = 0;
    for (size_t next = 0; next < name.size();) {
        const char letter =
            name[next] >= 'A' && name[next] <= 'Z' ? static_cast<char>(name[next] - 'A' + 'a') : name[next];
        if (at < pattern.size() && pattern[at] == '*') {
            after_star = ++at;
            star_end = next;
        } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == letter)) {
            ++at;
            ++next;
        } else if (after_star != std::string_view::npos) {
            at = after_star;
            next = ++star_end;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

Selector::Selector(std::string_view written) : written_(trim(written)), lowered_(lower_case(written_)) {
    constexpr size_t max_length = 256;
    for (const std::string_view part : split(lowered_, '.')) parts_.emplace_back(part);
    if (lowered_.size() > max_length || parts_.size() > id_parts ||
        std::ranges::any_of(parts_, &std::string::empty) ||
        lowered_.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.*?") != std::string::npos) {
        throw UserError(
            text("'{}' is no selector: write one to four parts of suite.function.signature.variant, such as "
                 "popcount.uchar16, with * and ? as wildcards",
                 printable(shortened(written_, max_length))));
    }
}

bool Selector::could_be_an_id() const { return parts_.size() == id_parts && !has_wildcard(written_); }

bool Selector::admits_suite(std::string_view suite) const {
    return parts_.size() < id_parts || glob_matches(parts_.front(), suite);
}

Selector::Match Selector::match(std::string_view whole_id, const std::vector<std::string>& families) const {
    // Lists of known bugs hold hundreds of such selectors, and most ids differ from one within a few letters.
    if (parts_.size() == id_parts && std::ranges::find(families, parts_[function_part]) == families.end() &&
        !glob_matches(lowered_, whole_id))
        return Match::No;
    const IdParts id = parts_of(whole_id);
    const auto part_matches = [&](const std::string& pattern, size_t place) {
        return glob_matches(pattern, id[place]) ||
               (place == function_part && std::ranges::find(families, pattern) != families.end());
    };
    // From the right, where it may name a variant.
    for (size_t start = id_parts - parts_.size() + 1; start-- > 0;) {
        size_t matched = 0;
        while (matched < parts_.size() && part_matches(parts_[matched], start + matched)) ++matched;
        if (matched < parts_.size()) continue;
        return start + matched == id_parts && !has_wildcard(parts_.back()) ? Match::NamesVariant : Match::Yes;
    }
    return Match::No;
}

}  // namespace clcheck
