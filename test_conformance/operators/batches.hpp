#pragma once

#include "harness/rows/batch.hpp"

namespace clcheck {

// Of integers, by the operator's first letter. It serves the compound assignment too.
void operate_on_batch(Batch& batch, char symbol);

// `truths` are the results for less, equal and greater.
void compare_batch(Batch& batch, std::array<bool, 3> truths);

}  // namespace clcheck
