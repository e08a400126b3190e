#pragma once

#include "harness/outcome/attempt.hpp"

namespace clcheck {

// Without `wanted`, the CTS's variables choose.
DeviceChoice device_choice(const std::string& wanted, const std::string& icd);

// Whether the device's or its platform's name has this part, which is in lower case.
bool is_named(const Capabilities& device, std::string_view part);

// Throws UserError, with the devices that there are, if none fits.
size_t choose_device(const Inventory& inventory, const DeviceChoice& choice);

}  // namespace clcheck
