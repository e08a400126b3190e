#include "harness/worker/choose_device.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

bool fits(const Capabilities& device, size_t index, const std::string& wanted) {
    if (wanted.find_first_not_of("0123456789") == std::string::npos) return wanted == std::to_string(index);
    for (const std::string_view type : {"cpu", "gpu", "accelerator", "custom"}) {
        if (wanted == type) return lower_case(device.type) == type;
    }
    return is_named(device, wanted);
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : lower_case(trim(value));
}

std::string listing_of(const std::vector<Capabilities>& devices) {
    std::string listing = "The devices are:";
    for (size_t index = 0; index < devices.size(); ++index) {
        const Capabilities& device = devices[index];
        listing += text("\n  {}: {} ({}, platform {}: {})", index, device.name, device.type,
                        device.platform_index, device.platform);
    }
    return listing;
}

size_t choose_as_the_cts_does(const std::vector<Capabilities>& devices, const DeviceChoice& choice) {
    const bool any_type = choice.cts_type.empty() || choice.cts_type == "default" || choice.cts_type == "all";
    std::vector<size_t> candidates;
    for (size_t index = 0; index < devices.size(); ++index) {
        const std::string platform = std::to_string(devices[index].platform_index);
        if ((any_type || lower_case(devices[index].type) == choice.cts_type) &&
            (choice.cts_platform_index.empty() || choice.cts_platform_index == platform)) {
            candidates.push_back(index);
        }
    }
    if (choice.cts_device_index.empty() && !candidates.empty()) {
        const auto gpu =
            std::ranges::find(candidates, "GPU", [&](size_t index) { return devices[index].type; });
        return gpu != candidates.end() ? *gpu : candidates.front();
    }
    for (size_t place = 0; place < candidates.size(); ++place) {
        if (std::to_string(place) == choice.cts_device_index) return candidates[place];
    }
    throw UserError(
        text("no device matches CL_DEVICE_TYPE='{}', CL_PLATFORM_INDEX='{}', CL_DEVICE_INDEX='{}'. {}",
             choice.cts_type, choice.cts_platform_index, choice.cts_device_index, listing_of(devices)));
}

// The loader passes over a library that does not load, and does not say why.
std::string why_no_device(const Inventory& inventory, const std::string& icd) {
    if (!inventory.empty_platforms.empty())
        return "these platforms have none: " + join(inventory.empty_platforms, ", ");
    if (icd.empty()) return "the loader finds no driver. Install one, such as the package pocl-opencl-icd";
    return dlopen(icd.c_str(), RTLD_LAZY) == nullptr ? dlerror() : icd + " gives the loader no platform";
}

}  // namespace

DeviceChoice device_choice(const std::string& wanted, const std::string& icd) {
    if (!wanted.empty()) return {.wanted = wanted, .icd = icd};
    return {.wanted = "",
            .cts_type = replace_all(variable("CL_DEVICE_TYPE"), "cl_device_type_", ""),
            .cts_platform_index = variable("CL_PLATFORM_INDEX"),
            .cts_device_index = variable("CL_DEVICE_INDEX"),
            .icd = icd};
}

bool is_named(const Capabilities& device, std::string_view part) {
    return lower_case(text("{}\n{}\n{}", device.name, device.platform, device.platform_version)).find(part) !=
           std::string::npos;
}

size_t choose_device(const Inventory& inventory, const DeviceChoice& choice) {
    const std::vector<Capabilities>& devices = inventory.devices;
    if (devices.empty()) throw UserError("no OpenCL device: " + why_no_device(inventory, choice.icd));
    const std::string wanted = lower_case(trim(choice.wanted));
    if (wanted.empty() || wanted == "default") return choose_as_the_cts_does(devices, choice);
    for (size_t index = 0; index < devices.size(); ++index) {
        if (fits(devices[index], index, wanted)) return index;
    }
    throw UserError(text("no device matches '{}'. {}", choice.wanted, listing_of(devices)));
}

}  // namespace clcheck
