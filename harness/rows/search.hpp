#pragma once

#include "harness/rows/table.hpp"

namespace clcheck {

// Lets a loaded step go on with inputs near its worst errors, if the row has an error bound. Those inputs
// depend on the seed, the case and the driver's answers alone.
void add_search(Step& step, const Row& row, const Overload& overload, const Context& context);

// The tuples of one call, from its bits as an Origin has them.
Tuples tuples_of_call(const Overload& overload, std::span<const uint64_t> call);

}  // namespace clcheck
