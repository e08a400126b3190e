#pragma once

#include "tests/fault_layer/faults.hpp"

// Presents the device that the plan describes, and holds the caller to it.
namespace fault_layer {

// The real driver's entry points.
inline cl_icd_dispatch driver;

cl_int answer(const void* content, size_t size, size_t room, void* value, size_t* size_out);

void present_device(cl_icd_dispatch& layer);

// These record what the presented device would not have accepted.
void check_source(const std::string& source);
cl_int check_options(const char* options);
cl_int check_launch(cl_kernel kernel, cl_uint dimensions, const size_t* offset, const size_t* global,
                    const size_t* local);

}  // namespace fault_layer
