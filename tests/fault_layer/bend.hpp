#pragma once

#include "tests/fault_layer/faults.hpp"

// Applies the faults that name an API function.
namespace fault_layer {

// Whether the function has all that the fault speaks of.
bool can_bend(const Function& function, const Fault& fault);

// Puts stand-ins in front of the entries that the plan's faults need.
void bend_calls(cl_icd_dispatch& layer);

}  // namespace fault_layer
