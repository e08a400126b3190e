#pragma once

#include "harness/rows/row.hpp"

namespace clcheck {

// The estimate of a math function or an arithmetic operator, by its name.
Estimate estimate_named(std::string_view name);

// For the functions that have no single bound in ulps.
Shortcut shortcut_named(std::string_view name);

}  // namespace clcheck
