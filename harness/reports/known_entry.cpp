#include "harness/reports/known_entry.hpp"

#include <re2/re2.h>

#include "harness/base/json.hpp"
#include "harness/base/text.hpp"
#include "harness/reproducer/complaint.hpp"

namespace clcheck {
namespace {

// Unlike RE2's own, it leaves spaces and commas readable.
std::string literally(std::string words) {
    static const RE2 special(R"([\\.^$|?*+()\[\]{}])", RE2::Latin1);
    RE2::GlobalReplace(&words, special, R"(\\\0)");
    return words;
}

// Zeros, infinities and NaNs stay, as they mostly make the bug. Other numbers come with the seed.
std::string with_any_numbers(const std::string& words) {
    static const RE2 nan(R"(-?\bnan \\\(0x\w+\\\))", RE2::Latin1);
    static const RE2 special(R"((^|[ (])(-?(?:0|inf)) \\\(0x\w+\\\))", RE2::Latin1);
    static const RE2 value(R"(-?\b\d[\d\\.e+-]* \\\(0x\w+\\\))", RE2::Latin1);
    static const RE2 number(R"(\b(0x[0-9a-f]+|[1-9][\d,]*\d|[1-9])\b)", RE2::Latin1);
    std::string pattern = literally(words);
    RE2::GlobalReplace(&pattern, nan, R"(-?nan \\S+)");
    RE2::GlobalReplace(&pattern, special, R"(\1\2 \\S+)");
    RE2::GlobalReplace(&pattern, value, R"(-?\\d\\S* \\S+)");
    RE2::GlobalReplace(&pattern, number, R"([\\w,]+)");
    RE2::GlobalReplace(&pattern, "bytes? wrong", "bytes? wrong");
    return pattern;
}

std::string evidence_of(const Finding& finding) {
    std::set<std::string> patterns;
    std::set<std::string> actuals;
    std::vector<const Mismatch*> mismatches;
    for (const Result* result : finding.results) {
        for (const auto* list : {&result->mismatches, &result->further_mismatches}) {
            for (const Mismatch& each : *list) mismatches.push_back(&each);
        }
        if (!result->mismatches.empty()) continue;
        const std::string complaint = complaint_line(result->build_log, "");
        const std::string reason = result->reason.substr(0, result->reason.find(", only "));
        patterns.insert(complaint.empty() ? "^" + with_any_numbers(reason)
                                          : literally(complaint.substr(
                                                std::min(complaint.find("error"), complaint.size() - 1))));
    }
    for (const Mismatch* each : mismatches) actuals.insert(each->actual);
    // One wrong answer for many inputs is the bug's mark.
    const bool is_fixed = actuals.size() == 1 && mismatches.size() > 1;
    for (const Mismatch* each : mismatches) {
        patterns.insert(text("^{} allowed {} actual {}$", with_any_numbers(each->inputs),
                             with_any_numbers(each->allowed),
                             is_fixed ? literally(each->actual) : with_any_numbers(each->actual)));
    }
    return join({patterns.begin(), patterns.end()}, "|");
}

}  // namespace

std::string known_entry(const Finding& finding, const Capabilities& device) {
    const Result& example = finding.example();
    if (!is_fault(example.outcome)) return {};
    std::set<std::string> cases;
    double worst_ulps = 0;
    for (const Result* result : finding.results) {
        cases.insert(result->id);
        worst_ulps = std::max(worst_ulps, result->worst_error ? result->worst_error->ulps : immeasurable);
        for (const auto* list : {&result->mismatches, &result->further_mismatches}) {
            for (const Mismatch& each : *list) worst_ulps = std::max(worst_ulps, each.ulps);
        }
    }
    nlohmann::ordered_json bug = {
        {"cases", cases}, {"statuses", {name_of(example.outcome)}}, {"evidence", evidence_of(finding)}};
    // With room for the inputs of another seed.
    if (worst_ulps < 0x1p16) bug["max_ulps"] = std::ceil(1.5 * worst_ulps);
    if (example.phase == "build") bug["builds"] = false;
    bug["reason"] = finding.title;
    const nlohmann::ordered_json file = {{"platform", text("^{}$", literally(device.platform))},
                                         {"version", text("^{}$", literally(device.driver_version))},
                                         {"bugs", nlohmann::ordered_json::array({bug})}};
    return file.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace clcheck
