#pragma once

#include "harness/host/host_group.hpp"
#include "harness/worker/build.hpp"

namespace clcheck {

// Runs a pack's cases one after the other, and adds each result to the attempt as it ends. Throws ApiFailure
// if the driver runs out of resources.
void run_host_pack(OpenDevice& device, const host::HostGroup& group, const Request& request,
                   Observer& observer, Attempt& attempt);

// The calls that it would make, as a block for c_program. Empty if they take more bytes than that.
std::string write_host_pack(OpenDevice& device, const host::HostGroup& group, const Request& request,
                            size_t most_bytes = SIZE_MAX);

}  // namespace clcheck
