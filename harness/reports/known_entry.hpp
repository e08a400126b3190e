#pragma once

#include "harness/reports/findings.hpp"

namespace clcheck {

// A file for --known that excuses these cases for just this kind of fault. Empty unless they are at fault.
std::string known_entry(const Finding& finding, const Capabilities& device);

}  // namespace clcheck
