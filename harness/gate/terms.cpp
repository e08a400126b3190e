#include "harness/gate/terms.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>

#include "harness/base/error.hpp"
#include "harness/base/lines.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr std::string_view all_cases = "*";
constexpr std::string_view by_the_level = "default";

// "*", "suite", "suite.function", and so on to the whole id.
std::vector<std::string> leading_parts(const std::string& written) {
    const std::string id = lower_case(written);
    std::vector<std::string> parts = {std::string(all_cases)};
    for (size_t dot = id.find('.'); dot != std::string::npos; dot = id.find('.', dot + 1))
        parts.push_back(id.substr(0, dot));
    parts.push_back(id);
    return parts;
}

// A spreadsheet may have quoted the line, and filled it up with separators.
bool parse(std::string_view line, std::string& key, std::string& value) {
    static const RE2 form(
        R"((?i)[\s"]*#\s*clcheck\s*:\s*(level|seed|values|edition|route|cases|claim)\b\s*(.*?)[\s",;]*)",
        RE2::Latin1);
    return line.find('#') != std::string_view::npos &&
           RE2::FullMatch(with_plain_spaces(line), form, &key, &value);
}

template <typename Whole>
Whole whole_number(const std::string& digits) {
    Whole number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || *end != '\0') throw std::invalid_argument(digits + " is no whole number");
    return number;
}

void take(const std::string& key, const std::string& value, Terms& terms) {
    if (value.empty()) throw std::invalid_argument(key + " has no value");
    if (key == "level") terms.level = level_named(lower_case(value));
    if (key == "seed") terms.seed = whole_number<uint64_t>(value);
    if (key == "values")
        terms.values =
            lower_case(value) == by_the_level ? std::nullopt : std::optional(whole_number<uint64_t>(value));
    if (key == "edition") terms.edition = whole_number<unsigned>(value);
    if (key == "route") terms.claims.route = value;
    if (key == "cases") terms.cases.insert(lower_case(value));
    if (key == "claim") terms.claims.names.insert(value);
}

}  // namespace

bool Terms::covers(const Case& member) const {
    const std::vector<std::string> parts = leading_parts(member.id);
    if (member.level > level || member.edition > edition) return cases.contains(parts.back());
    return std::ranges::any_of(parts, [this](const std::string& part) { return cases.contains(part); });
}

void Terms::cover(const Catalogue& catalogue, const std::function<bool(const Case&)>& has_run) {
    std::set<std::string> incomplete;
    std::vector<const Case*> ran;
    for (const auto& group : catalogue.groups()) {
        for (const Case& each : group->cases) {
            if (each.level > level || each.edition > edition) continue;
            if (has_run(each)) {
                ran.push_back(&each);
            } else {
                std::ranges::move(leading_parts(each.id), std::inserter(incomplete, incomplete.end()));
            }
        }
    }
    cases.clear();
    for (const Case* each : ran) {
        const std::vector<std::string> parts = leading_parts(each->id);
        cases.insert(*std::ranges::find_if(
            parts, [&](const std::string& part) { return !incomplete.contains(part); }));
    }
}

Terms terms_of(const RunRecord& record) {
    const RunOptions& options = record.options;
    return {options.level, options.seed, options.recorded_edition(), claims_of(record.device), {},
            options.bulk()};
}

std::optional<Terms> read_terms(const Path& baseline) {
    std::optional<Terms> terms;
    size_t number = 0;
    for_each_line(read_file(baseline), [&](std::string_view line) {
        ++number;
        std::string key;
        std::string value;
        if (!parse(line, key, value)) return;
        try {
            take(lower_case(key), value, terms ? *terms : terms.emplace());
        } catch (const std::invalid_argument& error) {
            throw UserError(text("{}:{}: {}", baseline.string(), number, shortened(error.what(), 200)));
        }
    });
    return terms;
}

bool is_line_of_terms(std::string_view line) {
    std::string key;
    std::string value;
    return parse(line, key, value);
}

std::vector<std::string> lines_of(const Terms& terms) {
    std::vector<std::string> lines;
    const auto add = [&](std::string_view key, const auto& value) {
        lines.push_back(text("# clcheck: {} {}", key, value));
    };
    add("level", name_of(terms.level));
    add("edition", terms.edition);
    add("seed", terms.seed);
    if (terms.values != 0)
        add("values", terms.values ? std::to_string(*terms.values) : std::string(by_the_level));
    add("route", terms.claims.route);
    for (const std::string& part : terms.cases) add("cases", part);
    for (const std::string& name : terms.claims.names) {
        // A spreadsheet would take what follows a separator for a cell, and so perhaps for a formula.
        const std::vector<std::string_view> words = fields_of(name);
        if (!words.empty()) add("claim", join({words.begin(), words.end()}, " "));
    }
    return lines;
}

}  // namespace clcheck
