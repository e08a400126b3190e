#pragma once

#include "harness/route/offline.hpp"
#include "harness/worker/opencl.hpp"

namespace clcheck {

// The context and queues that a worker keeps for its whole life.
struct OpenDevice {
    OpenDevice(cl::Device device, Capabilities capabilities, const RouteOptions& route);

    cl::Device handle;
    Capabilities capabilities;
    cl::Context context;
    std::vector<cl::CommandQueue> queues;
    // On the route spir-v.
    std::optional<OfflineCompiler> offline;
};

// All that the compiler is given.
std::string build_options(const Program& program, const Capabilities& device);

// By the device's route. Throws cl::Error, and OfflineFailure.
cl::Program build(const OpenDevice& device, Observer& observer, const Program& program);

}  // namespace clcheck
