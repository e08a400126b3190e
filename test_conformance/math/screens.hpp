#pragma once

#include "harness/rows/approximation.hpp"

namespace clcheck {

// The screen for a math function of one argument, by its name.
Screen screen_named(std::string_view name);

}  // namespace clcheck
