#pragma once

#include "harness/rows/row.hpp"

namespace clcheck {

// For a function of one 32-bit argument, the cases of `exhaustive`: all 2^32 inputs at each width, in parts
// `sweep00` and so on. Each part is a pack, so workers, shards and a resumed run share a function between
// them.
void add_sweeps(Catalogue& catalogue, const std::shared_ptr<const Row>& row);

}  // namespace clcheck
