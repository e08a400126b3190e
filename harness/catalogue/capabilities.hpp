#pragma once

#include <set>
#include <string>
#include <vector>

#include "harness/values/floating.hpp"

namespace clcheck {

struct FloatingConfig {
    bool supported = false;
    bool subnormals = false;
    bool infinities = false;
    bool round_to_nearest = false;
    bool correctly_rounded_divide_sqrt = false;

    Rounding default_rounding() const { return round_to_nearest ? Rounding::Nearest : Rounding::Zero; }
};

// The build options that change which results are allowed, beyond flushing.
struct BuildOptions {
    bool relaxed_math = false;
    bool rounds_divide_and_sqrt = false;
};

// What a device claims. Versions are written as OpenCL C does: 120, 300.
struct Capabilities {
    std::string platform;
    std::string platform_version;
    std::string name;
    std::string vendor;
    std::string type;
    std::string driver_version;
    std::string library;
    std::string build_id;
    unsigned platform_index = 0;

    int api_version = 0;
    std::vector<int> languages;
    // The one that kernels are compiled as.
    int language = 0;
    // Extensions, and the feature macros that hold in that language.
    std::set<std::string, std::less<>> claims;
    bool embedded = false;
    bool has_compiler = true;
    bool little_endian = true;
    unsigned address_bits = 64;
    FloatingConfig half;
    FloatingConfig single;
    FloatingConfig doubles;
    // Of the program at hand; no part of what the device claims.
    BuildOptions options;

    uint64_t max_group_size = 1;
    std::vector<uint64_t> max_item_sizes;
    uint64_t local_bytes = 0;
    uint64_t constant_bytes = 0;
    uint64_t parameter_bytes = 0;
    uint64_t allocation_bytes = 0;

    bool has(std::string_view claim) const { return claims.contains(claim); }
    bool has(Type type) const;
    const FloatingConfig& config(Type floating) const;
    bool flushes(Type type) const { return is_floating(type) && !config(type).subnormals; }
};

// "1.2" for 120.
std::string version_name(int version);

// The pragmas that open every program.
std::string preamble(const Capabilities& device);

// Something that a case needs of a device: a claim, or else a language version from which it is core.
struct Requirement {
    std::vector<std::string> any_claim{};
    int core_since = 0;
    // Of size_t, if it matters.
    unsigned address_bits = 0;

    // Empty if the device has it; else the reason for the Skip.
    std::string unmet_by(const Capabilities& device) const;
};

std::string missing_type(Type type, const Capabilities& device);

inline const Requirement generic_address_space{{"__opencl_c_generic_address_space"}};

}  // namespace clcheck
