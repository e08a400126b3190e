#pragma once

#include "harness/catalogue/capabilities.hpp"

// What a device claims, in words. A device that claims less is tested less, or held to less.
namespace clcheck {

struct Claims {
    // As describe_route has it. Feature macros hold in one language only.
    std::string route;
    std::set<std::string> names;
};

Claims claims_of(const Capabilities& device);

// The names of `before` that `now` lacks, but for those that another route or language explains.
std::set<std::string> lost_claims(const Claims& before, const Claims& now);

// The device without these types, extensions and features.
Capabilities without(Capabilities device, const std::set<std::string>& names);

}  // namespace clcheck
