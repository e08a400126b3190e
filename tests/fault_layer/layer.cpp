#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "tests/fault_layer/bend.hpp"
#include "tests/fault_layer/device.hpp"
#include "tests/fault_layer/process.hpp"

namespace fault_layer {
namespace {

using Faults = std::vector<const Fault*>;

cl_icd_dispatch layer;

// Which faults each program's source matched. A read-back belongs to the program launched last.
class Programs {
  public:
    void add(cl_program program, Faults faults) {
        const std::lock_guard lock(mutex_);
        faults_[program] = std::move(faults);
    }
    Faults faults_of(cl_program program) {
        const std::lock_guard lock(mutex_);
        return faults_[program];
    }
    Faults launch(cl_program program) {
        const std::lock_guard lock(mutex_);
        return launched_ = faults_[program];
    }
    Faults launched() {
        const std::lock_guard lock(mutex_);
        return launched_;
    }

  private:
    std::mutex mutex_;
    std::map<cl_program, Faults> faults_;
    Faults launched_;
} programs;

Faults matching(const std::string& source) {
    Faults faults;
    for (const Fault& fault : plan().faults) {
        if (fault.calls.empty() && fault.matches(source)) faults.push_back(&fault);
    }
    return faults;
}

struct Effect {
    cl_int error = CL_SUCCESS;
    bool does_nothing = false;
};

Effect strike(const Faults& faults, std::string_view phase) {
    Effect effect;
    for (const Fault* fault : faults) {
        if (fault->phase != phase || !fault->is_due()) continue;
        harm_process(*fault);
        if (fault->action == "error") effect.error = fault->code;
        if (fault->action == "nothing") effect.does_nothing = true;
    }
    return effect;
}

cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                      cl_uint* count) {
    static const Effect start = strike(matching(""), "start");
    if (start.error != CL_SUCCESS) return start.error;
    return driver.clGetDeviceIDs(platform, type, room, devices, count);
}

cl_program create_program(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                          cl_int* error) {
    const auto as_given = [&] {
        return driver.clCreateProgramWithSource(context, count, strings, lengths, error);
    };
    if (count == 0 || strings == nullptr || std::count(strings, strings + count, nullptr) > 0)
        return as_given();
    std::string source;
    for (cl_uint index = 0; index < count; ++index) {
        const bool has_length = lengths != nullptr && lengths[index] != 0;
        source.append(strings[index], has_length ? lengths[index] : std::strlen(strings[index]));
    }
    check_source(source);
    Faults faults = matching(source);
    const std::string given = source;
    for (const Fault* fault : faults) {
        if (fault->phase == "source" && fault->is_due()) fault->rewrite(source);
    }
    const char* rewritten = source.c_str();
    cl_program program = source == given
                             ? as_given()
                             : driver.clCreateProgramWithSource(context, 1, &rewritten, nullptr, error);
    programs.add(program, std::move(faults));
    return program;
}

// The tests' offline compiler writes the magic number and then the source.
cl_program create_from_module(cl_context context, const void* module, size_t size, cl_int* error) {
    if (module == nullptr || size <= sizeof(cl_uint))
        return create_program(context, 0, nullptr, nullptr, error);
    const char* source = static_cast<const char*>(module) + sizeof(cl_uint);
    size -= sizeof(cl_uint);
    return create_program(context, 1, &source, &size, error);
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                     void (*notify)(cl_program, void*), void* data) {
    if (const cl_int error = check_options(options)) return error;
    const Effect effect = strike(programs.faults_of(program), "build");
    if (effect.error != CL_SUCCESS) return effect.error;
    return driver.clBuildProgram(program, count, devices, options, notify, data);
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* error) {
    const Effect effect = strike(programs.faults_of(program), "kernel");
    if (effect.error != CL_SUCCESS) {
        if (error != nullptr) *error = effect.error;
        return nullptr;
    }
    cl_kernel kernel = driver.clCreateKernel(program, name, error);
    if (plan().presents_device) forget_arguments(kernel);
    return kernel;
}

cl_int release_program(cl_program program) {
    strike(programs.faults_of(program), "release");
    return driver.clReleaseProgram(program);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint waits, const cl_event* wait_list,
              cl_event* event) {
    if (const cl_int error = check_launch(kernel, dimensions, offset, global, local)) return error;
    cl_program program = nullptr;
    driver.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
    const Effect effect = strike(programs.launch(program), "launch");
    if (effect.error != CL_SUCCESS) return effect.error;
    if (effect.does_nothing) return driver.clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list,
                                         event);
}

cl_int read_back(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                 void* host, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    const Effect effect = strike(programs.launched(), "read-back");
    if (effect.error != CL_SUCCESS) return effect.error;
    if (effect.does_nothing) return driver.clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
    return driver.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, waits, wait_list, event);
}

}  // namespace
}  // namespace fault_layer

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
    if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return fault_layer::answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
    using namespace fault_layer;
    const size_t entries = std::min<size_t>(num_entries, sizeof driver / sizeof(void*));
    std::memcpy(&driver, target_dispatch, entries * sizeof(void*));
    layer = driver;
    layer.clGetDeviceIDs = get_device_ids;
    if (plan().presents_device) present_device(layer);
    layer.clReleaseProgram = release_program;
    layer.clCreateProgramWithSource = create_program;
    if (plan().device.texts.contains(CL_DEVICE_IL_VERSION)) layer.clCreateProgramWithIL = create_from_module;
    layer.clBuildProgram = build_program;
    layer.clCreateKernel = create_kernel;
    layer.clEnqueueNDRangeKernel = launch;
    layer.clEnqueueReadBuffer = read_back;
    bend_calls(layer);
    *num_entries_ret = static_cast<cl_uint>(entries);
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}
