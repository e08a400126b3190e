#pragma once

// Finding devices takes only 1.2 calls; newer devices are asked newer questions.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "harness/outcome/attempt.hpp"

namespace clcheck {

struct FoundDevices {
    Inventory inventory;
    std::vector<std::pair<cl_platform_id, cl_device_id>> handles;
};

FoundDevices find_devices();

}  // namespace clcheck
