#pragma once

#include "tests/fault_layer/faults.hpp"

// The action `reorder`: a driver that runs commands as late, and as far out of order, as the rules allow.
namespace fault_layer {

bool concerns_scheduler(const Function& function);
void schedule(Call& call, const Fault& fault);

}  // namespace fault_layer
