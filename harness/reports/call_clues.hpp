#pragma once

#include "harness/reports/clues.hpp"

namespace clcheck {

// Of a case of the host API, whether it ran to its end or not.
Clues clues_in_calls(const Result& result);

}  // namespace clcheck
