#include "harness/gate/version_range.hpp"

#include <re2/re2.h>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

const RE2& dotted_number() {
    static const RE2 expression(R"((\d{1,18}(?:\.\d{1,18})*))");
    return expression;
}

// With as many numbers as the bound has.
std::vector<uint64_t> cut_like(const std::vector<uint64_t>& bound, std::vector<uint64_t> version) {
    version.resize(bound.size());
    return version;
}

}  // namespace

std::vector<uint64_t> version_bound(const std::string& written) {
    if (!RE2::FullMatch(written, dotted_number()))
        throw UserError(text("\"{}\" is no version such as \"7.1\"", printable(written)));
    std::vector<uint64_t> numbers;
    for (const std::string_view part : split(written, '.')) numbers.push_back(std::stoull(std::string(part)));
    return numbers;
}

bool VersionRange::holds(const std::string& driver_version) const {
    std::string found;
    if (!RE2::PartialMatch(driver_version, dotted_number(), &found)) return since.empty() && until.empty();
    const std::vector<uint64_t> version = version_bound(found);
    return cut_like(since, version) >= since && cut_like(until, version) <= until;
}

bool VersionRange::is_empty() const { return cut_like(until, since) > until; }

}  // namespace clcheck
