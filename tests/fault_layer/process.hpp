#pragma once

#include "tests/fault_layer/faults.hpp"

namespace fault_layer {

// Prints the fault's message, and does what its action does to the process as a whole, if anything.
void harm_process(const Fault& fault);

}  // namespace fault_layer
