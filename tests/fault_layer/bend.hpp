#pragma once

#include "tests/fault_layer/faults.hpp"

// Applies the faults that name an API function.
namespace fault_layer {

// Whether the function has all that the fault speaks of.
bool can_bend(const Function& function, const Fault& fault);

// Puts a stand-in in front of every entry, if any of the plan's faults names a function.
void bend_calls(cl_icd_dispatch& layer);

}  // namespace fault_layer
