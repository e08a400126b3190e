#pragma once

// But for SPIR-V only 1.2 calls are made; newer devices are asked newer questions.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "harness/outcome/attempt.hpp"

namespace clcheck {

// "clFinish returned CL_OUT_OF_RESOURCES (-5)".
std::string describe(const cl::Error& error);

struct FoundDevices {
    Inventory inventory;
    std::vector<cl::Device> handles;
};

FoundDevices find_devices();

}  // namespace clcheck
