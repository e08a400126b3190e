#pragma once

#include "harness/outcome/attempt.hpp"

namespace clcheck {

// Those of ASan, LSan, MSan, TSan, UBSan and Valgrind. Each leak is one.
std::vector<Report> reports_in(std::string_view output);

}  // namespace clcheck
