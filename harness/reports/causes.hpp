#pragma once

#include "harness/reports/findings.hpp"

namespace clcheck {

// Groups results of one status by their evidence alone, and says of each group what is wrong.
std::vector<Finding> causes_of(const std::vector<const Result*>& results);

}  // namespace clcheck
