#pragma once

#include "harness/outcome/attempt.hpp"

namespace clcheck {

// Cuts the code of a failing case down while it still fails in the same way, if its group can.
// The result then has the smaller code and its mismatches.
void simplify(Result& failure, Request alone, const Catalogue& catalogue, const Capabilities& device,
              const std::function<Attempt(const Request&)>& run, double seconds);

}  // namespace clcheck
