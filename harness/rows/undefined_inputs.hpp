#pragma once

#include "harness/rows/tuples.hpp"

namespace clcheck {

// Where OpenCL C leaves only an integer's value open, as it does for a zero divisor, SPIR-V may leave the
// whole kernel undefined. So on that route, a tuple of integers with no result to judge gets a 1 that gives
// it one.
Tuples without_undefined_inputs(Tuples tuples, const Row& row, const Overload& overload,
                                const Capabilities& device);

}  // namespace clcheck
