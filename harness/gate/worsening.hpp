#pragma once

#include "harness/outcome/result.hpp"

namespace clcheck {

// Empty, or how a failure is worse than it was. The runs must have had the same inputs.
std::string worsening(const Result& before, const Result& now);

}  // namespace clcheck
