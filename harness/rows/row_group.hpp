#pragma once

#include "harness/rows/row.hpp"

namespace clcheck {

// Adds a group for each variant, with a case for each of the row's overloads.
void add_variants(Catalogue& catalogue, const std::shared_ptr<const Row>& row);

}  // namespace clcheck
