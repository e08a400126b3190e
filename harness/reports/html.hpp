#pragma once

#include "harness/gate/diff.hpp"

namespace clcheck {

// One file that needs no other: the page under page/, with the results inside it as JSON.
// With a `comparison` of its two columns, the page has that for its verdict.
std::string html_report(std::span<const RunResults> columns, const Differences* comparison = nullptr);

}  // namespace clcheck
