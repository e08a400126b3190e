#pragma once

#include "harness/results/record.hpp"

namespace clcheck {

// One file that needs no other: the page under page/, with the results inside it as JSON.
std::string html_report(std::span<const RunResults> columns);

}  // namespace clcheck
