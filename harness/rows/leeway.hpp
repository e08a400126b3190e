#pragma once

#include "harness/rows/reference.hpp"

namespace clcheck {

// A reference's answer, widened by what a lesser device may do with floating values: flush subnormal operands
// and results, and give anything where it has no infinities or math is relaxed.
Allowed with_leeway(const std::function<Allowed(const Query&)>& reference, const Query& query);

// The exact value, rounded once. Where it is subnormal before that, a device that flushes may also give zero.
Allowed rounded(Exact value, Rounding rounding, const Query& query);

// The same for a row that only moves bits.
Allowed moved(const std::function<Allowed(const Query&)>& reference, const Query& query);

}  // namespace clcheck
