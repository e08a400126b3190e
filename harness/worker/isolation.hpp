#pragma once

#include "harness/judge/judge.hpp"
#include "harness/outcome/attempt.hpp"

namespace clcheck {

// Gives a tally for each member of the request's pack.
using RunRequest = std::function<std::vector<Tally>(const Request&)>;

// A compiler that takes one constant for undefined behaviour drops the case's other calls too. So the cases
// with unwritten results run again under Focus::isolates, which is too slow to compile for all.
void isolate_constants(const Request& request, std::vector<Tally>& tallies, const RunRequest& run);

}  // namespace clcheck
