#pragma once

#include "harness/reports/findings.hpp"

namespace clcheck {

// For a pull request's comment, which may hold 65,536 characters.
std::string summary_markdown(std::span<const RunResults> columns);

// For a bug tracker.
std::string bug_report(const Finding& finding, const RunRecord& record);

// That and the entry for --known, as the file `causes/ID.md` has them.
std::string cause_markdown(const Finding& finding, const RunRecord& record);

}  // namespace clcheck
