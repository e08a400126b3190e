#include "harness/reproducer/complaint.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck {

std::string complaint_line(const std::string& build_log, const std::string& driver_output) {
    static const RE2 complaint(
        R"((?i)assert|abort|error\b|fatal|unreachable|panicked|exception|corrupt|invalid|undefined|unsupported)",
        RE2::Latin1);
    // A log's first error causes the others. Of the output only the end is kept.
    std::vector<std::string_view> lines = split(driver_output, '\n');
    std::ranges::reverse(lines);
    const std::vector<std::string_view> logged = split(build_log, '\n');
    lines.insert(lines.begin(), logged.begin(), logged.end());
    const auto found =
        std::ranges::find_if(lines, [](std::string_view line) { return RE2::PartialMatch(line, complaint); });
    return found == lines.end() ? "" : std::string(trim(*found));
}

std::string complaint_in(const std::string& build_log, const std::string& driver_output) {
    static const RE2 particular(R"(\S*/\S*|[%@][\w.]+|\b[a-zA-Z_]?\d\w*)", RE2::Latin1);
    std::string general = complaint_line(build_log, driver_output);
    RE2::GlobalReplace(&general, particular, "_");
    return general;
}

}  // namespace clcheck
