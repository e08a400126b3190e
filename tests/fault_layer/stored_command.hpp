#pragma once

#include <functional>

#include "tests/fault_layer/call.hpp"

// Commands that the real driver gets to see only when they are to run. One thread at a time may call these.
namespace fault_layer {

// Follows the arguments of kernels, which a stored launch has to keep.
void follow_kernel(const Call& call);

// Answers the call, and gives what makes it on the idle `queue` and waits for its end. The wait list and the
// event are left to the caller.
std::function<void()> store_command(Call& call, cl_command_queue queue);

}  // namespace fault_layer
