#pragma once

#include "harness/outcome/result.hpp"

namespace clcheck {

// Of a case's source, the part that has this step, if the step would be cut off from so many bytes.
std::string excerpt_for(const std::string& source, size_t step, size_t most_bytes);

// The line of the result's source that gave its first wrong value or code, counted from 1; or 0.
size_t failing_line(const Result& result);

}  // namespace clcheck
