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
    bool ignores_zero_signs = false;

    void operator|=(const BuildOptions& more) {
        relaxed_math |= more.relaxed_math;
        rounds_divide_and_sqrt |= more.rounds_divide_and_sqrt;
        ignores_zero_signs |= more.ignores_zero_signs;
    }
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
    uint64_t printf_bytes = 0;
    bool non_uniform_groups = false;
    bool has_linker = false;
    // The highest of each, or 0: 120 for SPIR-V 1.2; 1 or 2021 for the driver's own C++ for OpenCL.
    int spir_v_version = 0;
    int cxx_version = 0;

    // How kernels reach it. C++ for OpenCL goes by the `language` that it is built on.
    std::string route = "source";
    bool is_cxx = false;
    std::string build_options;

    // What its queries say that the host API can do, in words: "out-of-order queues".
    std::set<std::string, std::less<>> abilities;

    bool has(std::string_view claim) const { return claims.contains(claim); }
    bool has(Type type) const;
    const FloatingConfig& config(Type floating) const;
    bool flushes(Type type) const { return is_floating(type) && !config(type).subnormals; }
};

// "1.2" for 120.
std::string version_name(int version);

// The local memory that one kernel may declare. Half is left to the driver, which may need some itself.
inline size_t local_budget(const Capabilities& device) { return device.local_bytes / 2; }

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

std::string first_unmet(const std::vector<Requirement>& requirements, const Capabilities& device);
std::string all_unmet(const std::vector<Requirement>& requirements, const Capabilities& device);

// The reasons that are not empty, each once and with "; " between them.
std::string all_of_them(const std::vector<std::string>& reasons);

std::string missing_type(Type type, const Capabilities& device);

inline const Requirement generic_address_space{{"__opencl_c_generic_address_space"}};

// What OpenCL C 3.0 made optional.
inline constexpr std::array<const char*, 7> features_of_opencl_c_2 = {
    "__opencl_c_generic_address_space",          "__opencl_c_work_group_collective_functions",
    "__opencl_c_program_scope_global_variables", "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",           "__opencl_c_atomic_scope_device",
    "__opencl_c_atomic_scope_all_devices"};

}  // namespace clcheck
