#pragma once

#include "tests/fault_layer/faults.hpp"

// Presents the device that the plan describes, and holds the caller to it.
namespace fault_layer {

void present_device(cl_icd_dispatch& layer);
// For a new kernel, which may have the address of a dead one.
void forget_arguments(cl_kernel kernel);

// These record what the presented device would not have accepted.
void check_source(const std::string& source);
cl_int check_options(const char* options);
cl_int check_launch(cl_kernel kernel, cl_uint dimensions, const size_t* offset, const size_t* global,
                    const size_t* local);

}  // namespace fault_layer
