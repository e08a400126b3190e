#pragma once

#include "harness/catalogue/capabilities.hpp"

namespace clcheck {

// A whole file but for the comment about its fault. It opens the device as a worker does, runs each block of
// statements, and closes the device.
std::string c_program(const Capabilities& device, const std::vector<std::string>& blocks,
                      unsigned deadline_seconds);

}  // namespace clcheck
