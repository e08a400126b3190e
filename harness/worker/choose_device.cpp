#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/worker/attempt.hpp"

namespace clcheck {
namespace {

bool fits(const Capabilities& device, size_t index, const std::string& wanted) {
    if (wanted.find_first_not_of("0123456789") == std::string::npos) return wanted == std::to_string(index);
    for (const std::string_view type : {"cpu", "gpu", "accelerator", "custom"}) {
        if (wanted == type) return lower_case(device.type) == type;
    }
    const std::string names = text("{}\n{}\n{}", device.name, device.platform, device.platform_version);
    return lower_case(names).find(wanted) != std::string::npos;
}

}  // namespace

size_t choose_device(const Inventory& inventory, const DeviceChoice& choice) {
    const std::vector<Capabilities>& devices = inventory.devices;
    if (devices.empty()) {
        const std::string found = inventory.empty_platforms.empty()
                                      ? "the loader finds no driver"
                                      : "these platforms have none: " + join(inventory.empty_platforms, ", ");
        throw UserError(
            text("no OpenCL device: {}. Install a driver, such as the package pocl-opencl-icd", found));
    }
    const std::string wanted = lower_case(trim(choice.wanted));
    const bool is_default = wanted.empty() || wanted == "default";
    std::string listing;
    for (size_t index = 0; index < devices.size(); ++index) {
        if (fits(devices[index], index, is_default ? "gpu" : wanted)) return index;
        listing += text("\n  {}: {} ({}, {})", index, devices[index].name, devices[index].type,
                        devices[index].platform);
    }
    if (is_default) return 0;
    throw UserError(text("no device matches '{}'. The devices are:{}", choice.wanted, listing));
}

}  // namespace clcheck
