#include "tests/fault_layer/device.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <mutex>
#include <sstream>

namespace fault_layer {
namespace {

struct Argument {
    size_t size;
    // Of the buffer, if it is one.
    size_t buffer_bytes;
    bool is_local;
};

// A sequence may make its calls from several threads.
std::mutex records_mutex;
std::map<cl_kernel, std::map<cl_uint, Argument>> arguments;
std::map<cl_mem, size_t> buffer_sizes;

cl_int violation(const std::string& what, cl_int error) {
    std::ofstream(plan().violations, std::ios::app) << what << "\n";
    return error;
}

cl_ulong limit_of(cl_device_info query) {
    const auto& limits = plan().device.limits;
    return limits.contains(query) ? limits.at(query) : CL_ULONG_MAX;
}

bool is_opencl_1() {
    const auto& texts = plan().device.texts;
    return texts.contains(CL_DEVICE_VERSION) && texts.at(CL_DEVICE_VERSION).starts_with("OpenCL 1.");
}

bool is_dropped(const std::string& name) { return std::ranges::count(plan().device.dropped, name) > 0; }

template <typename Element>
std::vector<Element> device_list(cl_device_id device, cl_device_info query) {
    size_t size = 0;
    driver.clGetDeviceInfo(device, query, 0, nullptr, &size);
    std::vector<Element> list(size / sizeof(Element));
    driver.clGetDeviceInfo(device, query, size, list.data(), nullptr);
    return list;
}

cl_int get_device_info(cl_device_id device, cl_device_info query, size_t room, void* value, size_t* size) {
    const DeviceOverrides& overrides = plan().device;
    if (device == nullptr) return driver.clGetDeviceInfo(device, query, room, value, size);
    const auto answer_list = [&](const auto& list) {
        return answer(list.data(), list.size() * sizeof list[0], room, value, size);
    };
    if (is_opencl_1() && query > CL_DEVICE_PRINTF_BUFFER_SIZE)
        return violation("the newer query " + std::to_string(query), CL_INVALID_VALUE);
    if (overrides.texts.contains(query)) return answer_list(overrides.texts.at(query) + '\0');
    if (overrides.limits.contains(query)) {
        // The driver knows the answer's size; on a little-endian host the low bytes come first.
        const size_t bytes = device_list<char>(device, query).size();
        return answer(&overrides.limits.at(query), std::min(bytes, sizeof(cl_ulong)), room, value, size);
    }
    if (query == CL_DEVICE_MAX_WORK_ITEM_SIZES) {
        auto sizes = device_list<size_t>(device, query);
        for (size_t& each : sizes) each = std::min<cl_ulong>(each, limit_of(CL_DEVICE_MAX_WORK_GROUP_SIZE));
        return answer_list(sizes);
    }
    if (query == CL_DEVICE_EXTENSIONS) {
        std::istringstream names(device_list<char>(device, query).data());
        std::string kept = overrides.claimed;
        for (std::string name; names >> name;) kept += is_dropped(name) ? "" : name + " ";
        return answer_list(kept + '\0');
    }
    if (!overrides.dropped.empty() &&
        (query == CL_DEVICE_OPENCL_C_FEATURES || query == CL_DEVICE_EXTENSIONS_WITH_VERSION)) {
        auto names = device_list<cl_name_version>(device, query);
        std::erase_if(names, [&](const cl_name_version& each) { return is_dropped(each.name); });
        return answer_list(names);
    }
    return driver.clGetDeviceInfo(device, query, room, value, size);
}

cl_int get_kernel_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query,
                             size_t room, void* value, size_t* size) {
    const cl_int error = driver.clGetKernelWorkGroupInfo(kernel, device, query, room, value, size);
    if (error == CL_SUCCESS && query == CL_KERNEL_WORK_GROUP_SIZE && value != nullptr) {
        size_t& limit = *static_cast<size_t*>(value);
        limit = std::min<cl_ulong>(limit, limit_of(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    }
    return error;
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* error) {
    if (size > limit_of(CL_DEVICE_MAX_MEM_ALLOC_SIZE)) {
        const cl_int code =
            violation("a buffer of " + std::to_string(size) + " bytes", CL_INVALID_BUFFER_SIZE);
        if (error != nullptr) *error = code;
        return nullptr;
    }
    cl_mem buffer = driver.clCreateBuffer(context, flags, size, host, error);
    const std::lock_guard lock(records_mutex);
    buffer_sizes[buffer] = size;
    return buffer;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    cl_mem buffer = nullptr;
    if (value != nullptr && size == sizeof(cl_mem)) std::memcpy(&buffer, value, size);
    {
        const std::lock_guard lock(records_mutex);
        const auto found = buffer_sizes.find(buffer);
        arguments[kernel][index] = {size, found == buffer_sizes.end() ? 0 : found->second, value == nullptr};
    }
    return driver.clSetKernelArg(kernel, index, size, value);
}

std::map<cl_uint, Argument> arguments_of(cl_kernel kernel) {
    const std::lock_guard lock(records_mutex);
    return arguments[kernel];
}

cl_int check_memory(cl_kernel kernel) {
    cl_ulong local_bytes = 0;
    cl_ulong parameter_bytes = 0;
    cl_ulong constants = 0;
    driver.clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                    &local_bytes, nullptr);
    if (local_bytes > limit_of(CL_DEVICE_LOCAL_MEM_SIZE))
        return violation(std::to_string(local_bytes) + " bytes of local memory", CL_OUT_OF_RESOURCES);
    for (const auto& [index, argument] : arguments_of(kernel)) {
        parameter_bytes += argument.is_local ? sizeof(void*) : argument.size;
        cl_kernel_arg_address_qualifier space = 0;
        driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                                  nullptr);
        if (space != CL_KERNEL_ARG_ADDRESS_CONSTANT) continue;
        if (++constants > limit_of(CL_DEVICE_MAX_CONSTANT_ARGS) ||
            argument.buffer_bytes > limit_of(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE))
            return violation("constant argument " + std::to_string(constants) + " of " +
                                 std::to_string(argument.buffer_bytes) + " bytes",
                             CL_OUT_OF_RESOURCES);
    }
    if (parameter_bytes > limit_of(CL_DEVICE_MAX_PARAMETER_SIZE))
        return violation(std::to_string(parameter_bytes) + " bytes of parameters", CL_OUT_OF_RESOURCES);
    return CL_SUCCESS;
}

}  // namespace

void present_device(cl_icd_dispatch& layer) {
    layer.clGetDeviceInfo = get_device_info;
    layer.clGetKernelWorkGroupInfo = get_kernel_group_info;
    layer.clCreateBuffer = create_buffer;
    layer.clSetKernelArg = set_argument;
}

void forget_arguments(cl_kernel kernel) {
    const std::lock_guard lock(records_mutex);
    arguments.erase(kernel);
}

void check_source(const std::string& source) {
    if (plan().device.forbidden.empty()) return;
    std::string code = source;
    RE2::GlobalReplace(&code, R"("(?:\\.|[^"\\])*"|//.*)", "");
    for (const std::string& expression : plan().device.forbidden) {
        std::string line;
        if (RE2::PartialMatch(code, "(.{0,60}(?:" + expression + ").{0,60})", &line))
            violation("the source " + line, CL_SUCCESS);
    }
}

cl_int check_options(const char* options) {
    if (options == nullptr || !is_opencl_1() || !RE2::PartialMatch(options, "-cl-std=CL[^1]|-cl-uniform"))
        return CL_SUCCESS;
    return violation(std::string("the options ") + options, CL_INVALID_BUILD_OPTIONS);
}

cl_int check_launch(cl_kernel kernel, cl_uint dimensions, const size_t* offset, const size_t* global,
                    const size_t* local) {
    if (!plan().presents_device || kernel == nullptr || global == nullptr || dimensions > 3)
        return CL_SUCCESS;
    size_t group_size = 1;
    for (cl_uint axis = 0; axis < dimensions; ++axis) {
        if (local != nullptr) group_size *= local[axis];
        if (local != nullptr && is_opencl_1() && local[axis] != 0 && global[axis] % local[axis] != 0)
            return violation("groups that are not uniform", CL_INVALID_WORK_GROUP_SIZE);
        if (limit_of(CL_DEVICE_ADDRESS_BITS) == 32 &&
            global[axis] + (offset == nullptr ? 0 : offset[axis]) > CL_UINT_MAX)
            return violation("an id past 32 bits", CL_INVALID_GLOBAL_OFFSET);
    }
    if (group_size > limit_of(CL_DEVICE_MAX_WORK_GROUP_SIZE))
        return violation("a group of " + std::to_string(group_size), CL_INVALID_WORK_GROUP_SIZE);
    return check_memory(kernel);
}

}  // namespace fault_layer
