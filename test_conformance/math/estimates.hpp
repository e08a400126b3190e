#pragma once

#include "harness/rows/row.hpp"

namespace clcheck {

// The estimate of a math function or an arithmetic operator, by its name.
Estimate estimate_named(std::string_view name);

// For the functions that have no single bound in ulps.
Interval fract_shortcut(const Query& query);
Interval modf_shortcut(const Query& query);
Interval remquo_shortcut(const Query& query);
Interval lgamma_shortcut(const Query& query);
Interval fma_shortcut(const Query& query);
Interval mad_shortcut(const Query& query);

}  // namespace clcheck
