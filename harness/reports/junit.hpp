#pragma once

#include "harness/results/record.hpp"

namespace clcheck {

// A test suite for each column and suite. What fails the gate is a failure or an error, and nothing else is.
std::string junit_xml(std::span<const RunResults> columns);

}  // namespace clcheck
