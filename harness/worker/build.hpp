#pragma once

#include "harness/host/lowering.hpp"
#include "harness/outcome/attempt.hpp"
#include "harness/route/offline.hpp"
#include "harness/worker/interpreter.hpp"

namespace clcheck {

// An error code where a program or a trial needs success: "clFinish returned CL_OUT_OF_RESOURCES (-5)".
struct ApiFailure : std::runtime_error {
    explicit ApiFailure(const Flaw& flaw);

    int64_t code;
    std::string build_log;
};

std::string describe_return(std::string_view call, int64_t code);
bool is_lack_of_resources(int64_t code);

// Throws ApiFailure.
void run_or_throw(Interpreter& interpreter, const host::Sequence& steps);

// The context and queue that a worker keeps for its whole life.
class OpenDevice {
  public:
    // `claimed` is the device as it is, and `capabilities` as the route leaves it.
    OpenDevice(cl_platform_id platform, cl_device_id device, Capabilities claimed, Capabilities capabilities,
               const RouteOptions& route);
    OpenDevice(const OpenDevice&) = delete;
    OpenDevice& operator=(const OpenDevice&) = delete;
    ~OpenDevice();

    // For a pack of host cases, which make their own contexts.
    host::Builder host_builder();

    const Capabilities claimed;
    const Capabilities capabilities;
    HostMemory memory;
    host::Builder opened;
    Interpreter interpreter;
    // On the route spir-v.
    std::optional<OfflineCompiler> offline;

  private:
    const Bytes& fact(cl_device_info query);
    const std::vector<cl_image_format>& image_formats(cl_mem_flags flags, cl_mem_object_type type);

    cl_device_id device_;
    std::map<cl_device_info, Bytes> facts_;
    std::map<std::pair<cl_mem_flags, cl_mem_object_type>, std::vector<cl_image_format>> image_formats_;
};

// All that the compiler is given.
std::string build_options(const Program& program, const Capabilities& device);

// By the device's route. Throws OfflineFailure.
host::Recipe recipe_of(const OpenDevice& device, Observer& observer, const Program& program);

}  // namespace clcheck
