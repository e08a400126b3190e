#include "harness/worker/opencl.hpp"

#include <CL/cl_icd.h>
#include <dlfcn.h>

#include <algorithm>
#include <map>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/worker/library.hpp"
#include "harness/worker/native.hpp"

namespace clcheck {
namespace {

constexpr size_t max_name_bytes = 256;
constexpr size_t max_claims = 2000;

std::string clean_name(const std::string& name) {
    return replace_all(printable(shortened(trim(name.c_str()), max_name_bytes)), "\n", " ");
}

// 120 for "OpenCL 1.2 ..." and for "OpenCL C 1.2 ...".
int version_in(const std::string& description) {
    const size_t dot = description.find('.');
    if (dot == std::string::npos || dot == 0 || dot + 1 == description.size()) return 0;
    return 100 * (description[dot - 1] - '0') + 10 * (description[dot + 1] - '0');
}

std::vector<cl_name_version> versioned_names(const cl::Device& device, cl_device_info query) {
    size_t size = 0;
    cl::detail::errHandler(clGetDeviceInfo(device(), query, 0, nullptr, &size), "clGetDeviceInfo");
    std::vector<cl_name_version> names(size / sizeof(cl_name_version));
    if (!names.empty()) {
        cl::detail::errHandler(clGetDeviceInfo(device(), query, size, names.data(), nullptr),
                               "clGetDeviceInfo");
    }
    return names;
}

void read_languages(const cl::Device& handle, Capabilities& device) {
    std::set<int> languages = {std::min(120, version_in(handle.getInfo<CL_DEVICE_OPENCL_C_VERSION>()))};
    if (device.api_version >= 300) {
        for (const cl_name_version& language : versioned_names(handle, CL_DEVICE_OPENCL_C_ALL_VERSIONS)) {
            languages.insert(static_cast<int>(100 * CL_VERSION_MAJOR(language.version) +
                                              10 * CL_VERSION_MINOR(language.version)));
        }
    } else if (version_in(handle.getInfo<CL_DEVICE_OPENCL_C_VERSION>()) >= 200) {
        languages.insert(200);
    }
    device.languages.assign(languages.begin(), languages.end());
    device.language = device.languages.back();

    if (device.language >= 300) {
        for (const cl_name_version& feature : versioned_names(handle, CL_DEVICE_OPENCL_C_FEATURES)) {
            device.claims.insert(clean_name({feature.name, strnlen(feature.name, sizeof feature.name)}));
        }
    } else if (device.language == 200) {
        device.claims.insert(features_of_opencl_c_2.begin(), features_of_opencl_c_2.end());
    }
}

// For what the bindings, at version 1.2, do not ask.
template <typename Value>
Value newer_info(const cl::Device& handle, cl_device_info query) {
    Value value{};
    handle.getInfo(query, &value);
    return value;
}

void read_routes(const cl::Device& handle, Capabilities& device) {
    device.has_linker = newer_info<cl_bool>(handle, CL_DEVICE_LINKER_AVAILABLE) != 0;
    if (device.api_version >= 210 || device.has("cl_khr_il_program")) {
        const auto languages = newer_info<std::string>(handle, CL_DEVICE_IL_VERSION);
        for (const std::string_view language : split(languages, ' ')) {
            if (language.starts_with("SPIR-V_"))
                device.spir_v_version = std::max(device.spir_v_version, version_in(std::string(language)));
        }
    }
    if (device.has("cl_ext_cxx_for_opencl")) {
        device.cxx_version = static_cast<int>(
            CL_VERSION_MAJOR(newer_info<cl_version>(handle, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT)));
    }
}

// A query that the driver refuses counts as a no here, and fails in its own case.
void read_abilities(const cl::Platform& platform, const cl::Device& handle, Capabilities& device) {
    const auto add = [&](const char* ability, cl_device_info query, uint64_t bits) {
        std::array<uint64_t, 32> answer{};
        clGetDeviceInfo(handle(), query, sizeof answer, answer.data(), nullptr);
        if ((answer[0] & bits) != 0) device.abilities.emplace(ability);
    };
    add("out-of-order queues", CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    add("native kernels", CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL);
    add("sub-devices", CL_DEVICE_PARTITION_PROPERTIES, UINT64_MAX);
    add("images", CL_DEVICE_IMAGE_SUPPORT, CL_TRUE);
    if (device.api_version < 200) return;
    add("shared virtual memory", CL_DEVICE_SVM_CAPABILITIES, UINT64_MAX);
    add("queues on the device", CL_DEVICE_MAX_ON_DEVICE_QUEUES, UINT32_MAX);
    cl_ulong resolution = 0;
    if (device.api_version >= 210)
        clGetPlatformInfo(platform(), CL_PLATFORM_HOST_TIMER_RESOLUTION, sizeof resolution, &resolution,
                          nullptr);
    if (resolution != 0) device.abilities.emplace("a host timer");
}

FloatingConfig floating_config(const cl::Device& device, cl_device_info query) {
    // A device without the type may refuse the query.
    cl_device_fp_config bits = 0;
    clGetDeviceInfo(device(), query, sizeof bits, &bits, nullptr);
    return {bits != 0, (bits & CL_FP_DENORM) != 0, (bits & CL_FP_INF_NAN) != 0,
            (bits & CL_FP_ROUND_TO_NEAREST) != 0, (bits & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0};
}

std::string type_name(cl_device_type type) {
    if ((type & CL_DEVICE_TYPE_GPU) != 0) return "GPU";
    if ((type & CL_DEVICE_TYPE_CPU) != 0) return "CPU";
    return (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? "accelerator" : "custom";
}

Library library_of(const cl::Platform& platform, const cl::Device& handle) {
    const bool is_installable =
        platform.getInfo<CL_PLATFORM_EXTENSIONS>().find("cl_khr_icd") != std::string::npos;
    if (native::api_library() != nullptr)
        return library_holding(dlsym(native::api_library(), "clGetDeviceInfo"));
    if (!is_installable) return library_holding(dlsym(RTLD_DEFAULT, "clGetDeviceInfo"));
    // Every object of an installable driver starts with its table of entry points.
    const auto* entries = *reinterpret_cast<const cl_icd_dispatch* const*>(handle());
    return library_holding(reinterpret_cast<const void*>(entries->clGetDeviceInfo));
}

Capabilities capabilities_of(const cl::Platform& platform, const cl::Device& handle) {
    Capabilities device;
    device.platform = clean_name(platform.getInfo<CL_PLATFORM_NAME>());
    device.platform_version = clean_name(platform.getInfo<CL_PLATFORM_VERSION>());
    device.name = clean_name(handle.getInfo<CL_DEVICE_NAME>());
    device.vendor = clean_name(handle.getInfo<CL_DEVICE_VENDOR>());
    device.type = type_name(handle.getInfo<CL_DEVICE_TYPE>());
    device.driver_version = clean_name(handle.getInfo<CL_DRIVER_VERSION>());
    const Library library = library_of(platform, handle);
    device.library = library.path;
    device.build_id = library.build_id;

    device.api_version = version_in(handle.getInfo<CL_DEVICE_VERSION>());
    device.has_compiler = handle.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != 0;
    read_languages(handle, device);
    const std::string extensions = handle.getInfo<CL_DEVICE_EXTENSIONS>();
    for (const std::string_view extension : split(extensions, ' '))
        device.claims.insert(clean_name(std::string(extension)));
    device.claims.erase("");
    if (device.claims.size() > max_claims)
        throw UserError(
            text("{} lists more than the limit of {} extensions and features", device.name, max_claims));
    device.embedded = handle.getInfo<CL_DEVICE_PROFILE>().starts_with("EMBEDDED");
    device.little_endian = handle.getInfo<CL_DEVICE_ENDIAN_LITTLE>() != 0;
    device.address_bits = handle.getInfo<CL_DEVICE_ADDRESS_BITS>();

    device.single = floating_config(handle, CL_DEVICE_SINGLE_FP_CONFIG);
    device.single.supported = true;
    device.doubles = floating_config(handle, CL_DEVICE_DOUBLE_FP_CONFIG);
    if (device.has("cl_khr_fp16")) {
        device.half = floating_config(handle, CL_DEVICE_HALF_FP_CONFIG);
        device.half.supported = true;
    }

    device.max_group_size = handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    for (const size_t size : handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>())
        device.max_item_sizes.push_back(size);
    device.local_bytes = handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    device.constant_bytes = handle.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>();
    device.parameter_bytes = handle.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>();
    device.allocation_bytes = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    // An older device is refused, but it is listed.
    if (device.api_version < 120) return device;
    device.printf_bytes = newer_info<size_t>(handle, CL_DEVICE_PRINTF_BUFFER_SIZE);
    device.non_uniform_groups =
        device.api_version >= 300 ? newer_info<cl_bool>(handle, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != 0
                                  : device.api_version >= 200;
    read_routes(handle, device);
    read_abilities(platform, handle, device);
    return device;
}

}  // namespace

FoundDevices find_devices() {
    FoundDevices found;
    std::vector<cl::Platform> platforms;
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) cl::Platform::get(&platforms);
    for (unsigned index = 0; index < platforms.size(); ++index) {
        std::vector<cl::Device> handles;
        if (clGetDeviceIDs(platforms[index](), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) == CL_SUCCESS &&
            count > 0) {
            platforms[index].getDevices(CL_DEVICE_TYPE_ALL, &handles);
        } else {
            found.inventory.empty_platforms.push_back(
                clean_name(platforms[index].getInfo<CL_PLATFORM_NAME>()));
        }
        for (const cl::Device& handle : handles) {
            found.handles.emplace_back(platforms[index](), handle());
            found.inventory.devices.push_back(capabilities_of(platforms[index], handle));
            found.inventory.devices.back().platform_index = index;
        }
    }
    return found;
}

}  // namespace clcheck
