#pragma once

#include "harness/rows/row.hpp"

namespace clcheck {

// Adds a group for each variant, with a case for each of the row's overloads. The row's place in its suite
// moves the samples on, so that those of neighbouring rows cover every type between them.
void add_variants(Catalogue& catalogue, const std::shared_ptr<const Row>& row, unsigned ordinal);

// Null for a group that is no row's.
const Row* row_of(const Group& group);

}  // namespace clcheck
