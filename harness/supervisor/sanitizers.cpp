#include "harness/supervisor/sanitizers.hpp"

#include <re2/re2.h>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr size_t most_report_bytes = 6144;
constexpr const char* leak = "LeakSanitizer: a leak";
constexpr const char* indirect_leak = "LeakSanitizer: an indirect leak";

// Empty unless a report starts with this line.
std::string kind_of_report(std::string_view line) {
    static const RE2 sanitizer(
        R"((?:ERROR|WARNING): ((?:Address|HWAddress|Memory|Thread|UndefinedBehavior)Sanitizer): )"
        R"(((?:attempting )?[A-Za-z-]+(?: race| leak| lock| unlock| call inside of a signal)?))",
        RE2::Latin1);
    static const RE2 undefined(R"(([^\s/:]+:\d+)(?::\d+)?: runtime error: )", RE2::Latin1);
    static const RE2 lost(R"(^(Direct|Indirect) leak of \d+ byte)", RE2::Latin1);
    static const RE2 valgrind(
        R"(^==\d+== (?:(Invalid (?:read|write|free)|Mismatched free|Conditional jump or move depends on uninitialised value|)"
        R"(Use of uninitialised value|Syscall param|Source and destination overlap|Jump to the invalid address|)"
        R"(Possible data race|Conflicting (?:load|store))|[\d,]+ .*blocks are (definitely lost) ))",
        RE2::Latin1);
    std::string first;
    std::string second;
    // A sanitizer's warning that it has returned null is no fault.
    if (RE2::PartialMatch(line, sanitizer, &first, &second))
        return second == "failed" ? "" : text("{}: {}", first, second);
    if (RE2::PartialMatch(line, undefined, &first)) return "UndefinedBehaviorSanitizer: an error at " + first;
    if (RE2::PartialMatch(line, lost, &first)) return first == "Direct" ? leak : indirect_leak;
    return RE2::PartialMatch(line, valgrind, &first, &second) ? text("Valgrind: {}{}", first, second) : "";
}

// The innermost that are not the tool's or the C library's. An allocation mostly goes through a wrapper.
std::vector<std::string> places_in(const std::string& report, size_t count) {
    static const RE2 frame(
        R"((?m)^(?: +#\d+ (?:0x\w+ +)?(?:in )?|==\d+== +(?:at|by) 0x\w+: )(?:\(?\S*/)?(\(anonymous namespace\)[^\s()]+|[^\s()]+))",
        RE2::Latin1);
    static const RE2 plumbing(
        R"(__.*|operator|\?\?\?|<null>|lib(.*san|c)[.-].*|(m|c|re|aligned_)alloc|free|(posix_)?mem(align|cpy|move|set|cmp)|str[a-z]+|pthread_.*|std::.*)");
    std::vector<std::string> places;
    re2::StringPiece rest(report);
    for (std::string name; places.size() < count && RE2::FindAndConsume(&rest, frame, &name);) {
        if (!RE2::FullMatch(name, plumbing)) places.push_back(shortened(name, 80));
    }
    return places;
}

bool ends_report(std::string_view line, const Report& report) {
    static const RE2 valgrinds_gap(R"(==\d+== *)");
    return line.starts_with("SUMMARY: ") || RE2::FullMatch(line, valgrinds_gap) ||
           (line.empty() &&
            (report.signature.starts_with("Leak") || report.signature.starts_with("Undefined")));
}

}  // namespace

std::vector<Report> reports_in(std::string_view output) {
    std::vector<Report> reports;
    bool is_open = false;
    for (const std::string_view line : split(output, '\n')) {
        if (std::string kind = kind_of_report(line); !kind.empty()) {
            reports.push_back({std::move(kind), ""});
            is_open = true;
        }
        if (!is_open) continue;
        reports.back().text.append(line) += '\n';
        is_open = !ends_report(line, reports.back());
    }
    // They only follow from the direct ones, unless objects hold each other.
    if (std::ranges::count(reports, leak, &Report::signature) > 0)
        std::erase_if(reports, [](const Report& report) { return report.signature == indirect_leak; });
    for (auto& [signature, words] : reports) {
        const bool is_leak = signature.starts_with("Leak") || signature.ends_with("lost");
        const std::vector<std::string> places = places_in(words, is_leak ? 2 : 1);
        if (!places.empty() && !signature.starts_with("Undefined"))
            signature += " in " + join(places, " from ");
        signature = printable(signature);
        words = printable(shortened(trim(words), most_report_bytes));
    }
    return reports;
}

}  // namespace clcheck
