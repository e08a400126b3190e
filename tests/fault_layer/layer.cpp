#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <mutex>
#include <sstream>

#include "tests/fault_layer/faults.hpp"

namespace fault_layer {
namespace {

using Faults = std::vector<const Fault*>;

cl_icd_dispatch driver;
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
        if (fault.matches(source)) faults.push_back(&fault);
    }
    return faults;
}

// Past the handlers that a driver's compiler may have installed.
void die_of(int signal) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

struct Effect {
    cl_int error = CL_SUCCESS;
    bool does_nothing = false;
};

Effect strike(const Faults& faults, std::string_view phase) {
    Effect effect;
    for (const Fault* fault : faults) {
        if (fault->phase != phase || !fault->is_due()) continue;
        if (!fault->message.empty()) std::fprintf(stderr, "%s\n", fault->message.c_str());
        if (fault->action == "segfault") die_of(SIGSEGV);
        if (fault->action == "abort") die_of(SIGABRT);
        if (fault->action == "exit") std::exit(0);
        if (fault->action == "error") effect.error = fault->code;
        if (fault->action == "nothing") effect.does_nothing = true;
        while (fault->action == "hang") pause();
    }
    return effect;
}

cl_int answer(const void* content, size_t size, size_t room, void* value, size_t* size_out) {
    if (value != nullptr && room < size) return CL_INVALID_VALUE;
    if (value != nullptr && size > 0) std::memcpy(value, content, size);
    if (size_out != nullptr) *size_out = size;
    return CL_SUCCESS;
}

cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                      cl_uint* count) {
    static const Effect start = strike(matching(""), "start");
    if (start.error != CL_SUCCESS) return start.error;
    return driver.clGetDeviceIDs(platform, type, room, devices, count);
}

template <typename Element>
std::vector<Element> device_list(cl_device_id device, cl_device_info query) {
    size_t size = 0;
    driver.clGetDeviceInfo(device, query, 0, nullptr, &size);
    std::vector<Element> list(size / sizeof(Element));
    driver.clGetDeviceInfo(device, query, size, list.data(), nullptr);
    return list;
}

cl_int get_device_info(cl_device_id device, cl_device_info query, size_t room, void* value, size_t* size) {
    const auto& [texts, limits, dropped, claimed] = plan().device;
    const auto is_dropped = [](const std::string& name) {
        return std::ranges::count(plan().device.dropped, name) > 0;
    };
    const auto answer_text = [&](const std::string& text) {
        return answer(text.c_str(), text.size() + 1, room, value, size);
    };
    if (texts.contains(query)) return answer_text(texts.at(query));
    if (limits.contains(query)) {
        // The driver knows the answer's size; on a little-endian host the low bytes come first.
        const size_t bytes = device_list<char>(device, query).size();
        return answer(&limits.at(query), std::min(bytes, sizeof(cl_ulong)), room, value, size);
    }
    if (query == CL_DEVICE_EXTENSIONS) {
        std::istringstream names(device_list<char>(device, query).data());
        std::string kept = claimed;
        for (std::string name; names >> name;) kept += is_dropped(name) ? "" : name + " ";
        return answer_text(kept);
    }
    if (!dropped.empty() &&
        (query == CL_DEVICE_OPENCL_C_FEATURES || query == CL_DEVICE_EXTENSIONS_WITH_VERSION)) {
        auto names = device_list<cl_name_version>(device, query);
        std::erase_if(names, [&](const cl_name_version& each) { return is_dropped(each.name); });
        return answer(names.data(), names.size() * sizeof(cl_name_version), room, value, size);
    }
    return driver.clGetDeviceInfo(device, query, room, value, size);
}

size_t group_limit() {
    const auto& limits = plan().device.limits;
    return limits.contains(CL_DEVICE_MAX_WORK_GROUP_SIZE) ? limits.at(CL_DEVICE_MAX_WORK_GROUP_SIZE)
                                                          : SIZE_MAX;
}

cl_int get_kernel_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query,
                             size_t room, void* value, size_t* size) {
    const cl_int error = driver.clGetKernelWorkGroupInfo(kernel, device, query, room, value, size);
    if (error == CL_SUCCESS && query == CL_KERNEL_WORK_GROUP_SIZE && value != nullptr) {
        size_t& limit = *static_cast<size_t*>(value);
        limit = std::min(limit, group_limit());
    }
    return error;
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* error) {
    const auto& limits = plan().device.limits;
    if (limits.contains(CL_DEVICE_MAX_MEM_ALLOC_SIZE) && size > limits.at(CL_DEVICE_MAX_MEM_ALLOC_SIZE)) {
        if (error != nullptr) *error = CL_INVALID_BUFFER_SIZE;
        return nullptr;
    }
    return driver.clCreateBuffer(context, flags, size, host, error);
}

cl_program create_program(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                          cl_int* error) {
    std::string source;
    for (cl_uint index = 0; index < count; ++index) {
        const bool has_length = lengths != nullptr && lengths[index] != 0;
        source.append(strings[index], has_length ? lengths[index] : std::strlen(strings[index]));
    }
    Faults faults = matching(source);
    for (const Fault* fault : faults) {
        if (fault->phase == "source" && fault->is_due()) fault->rewrite(source);
    }
    const char* rewritten = source.c_str();
    cl_program program = driver.clCreateProgramWithSource(context, 1, &rewritten, nullptr, error);
    programs.add(program, std::move(faults));
    return program;
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                     void (*notify)(cl_program, void*), void* data) {
    const Effect effect = strike(programs.faults_of(program), "build");
    if (effect.error != CL_SUCCESS) return effect.error;
    return driver.clBuildProgram(program, count, devices, options, notify, data);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
              const size_t* global, const size_t* local, cl_uint waits, const cl_event* wait_list,
              cl_event* event) {
    size_t group_size = 1;
    for (cl_uint axis = 0; local != nullptr && axis < dimensions; ++axis) group_size *= local[axis];
    if (group_size > group_limit()) return CL_INVALID_WORK_GROUP_SIZE;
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
    layer.clGetDeviceInfo = get_device_info;
    layer.clGetKernelWorkGroupInfo = get_kernel_group_info;
    layer.clCreateBuffer = create_buffer;
    layer.clCreateProgramWithSource = create_program;
    layer.clBuildProgram = build_program;
    layer.clEnqueueNDRangeKernel = launch;
    layer.clEnqueueReadBuffer = read_back;
    *num_entries_ret = static_cast<cl_uint>(entries);
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}
