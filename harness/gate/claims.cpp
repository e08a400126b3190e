#include "harness/gate/claims.hpp"

#include "harness/base/files.hpp"
#include "harness/base/lines.hpp"
#include "harness/base/text.hpp"
#include "harness/route/route.hpp"

namespace clcheck {
namespace {

constexpr std::string_view non_uniform_groups = "non-uniform work-groups";

bool depends_on_route(std::string_view name) {
    return name.starts_with("__opencl_c_") || name == non_uniform_groups || name == "cles_khr_int64";
}

// The same for every way in which a file may spell a name.
std::string key_of(std::string_view name) {
    const std::string plain = with_plain_spaces(name);
    const std::vector<std::string_view> words = fields_of(plain);
    return lower_case(join({words.begin(), words.end()}, " "));
}

}  // namespace

Claims claims_of(const Capabilities& device) {
    Claims claims{describe_route(device), {device.claims.begin(), device.claims.end()}};
    const auto add = [&](bool holds, std::string_view name) {
        if (holds) claims.names.emplace(name);
    };
    claims.names.insert(device.abilities.begin(), device.abilities.end());
    add(!device.embedded, "full profile");
    add(device.has_compiler, "compiler");
    add(device.has_linker, "linker");
    add(device.non_uniform_groups, non_uniform_groups);
    add(device.address_bits == 64, "64-bit addresses");
    add(device.has(Type::Long), "long");
    add(device.cxx_version != 0, "C++ for OpenCL");
    for (const Type type : floating_types) {
        const FloatingConfig& config = device.config(type);
        if (!config.supported) continue;
        add(true, name_of(type));
        add(config.subnormals, text("{} subnormals", name_of(type)));
        add(config.infinities, text("{} infinities and NaNs", name_of(type)));
        add(config.round_to_nearest, text("{} rounding to nearest", name_of(type)));
        add(config.correctly_rounded_divide_sqrt,
            text("{} correctly rounded divide and sqrt", name_of(type)));
    }
    for (const int language : device.languages) add(true, "OpenCL C " + version_name(language));
    // An amount claims every step below it, so that more is never a loss.
    for (const int version : {200, 210, 220, 300, 310})
        add(device.api_version >= version, "OpenCL " + version_name(version));
    for (int version = 100; version <= 160; version += 10)
        add(device.spir_v_version >= version, "SPIR-V " + version_name(version));
    // Up to the full profile's minima, past which no case is skipped and limits vary with the machine.
    for (const uint64_t bytes : {512, 1024})
        add(device.parameter_bytes >= bytes, text("{} bytes of kernel arguments", bytes));
    for (const uint64_t kib : {4, 16, 32})
        add(device.local_bytes >= kib << 10, text("{} KiB of local memory", kib));
    return claims;
}

std::set<std::string> lost_claims(const Claims& before, const Claims& now) {
    std::set<std::string> kept;
    for (const std::string& name : now.names) kept.insert(key_of(name));
    const bool is_same_route = key_of(before.route) == key_of(now.route);
    std::set<std::string> lost;
    for (const std::string& name : before.names) {
        const std::string key = key_of(name);
        if (!kept.contains(key) && (is_same_route || !depends_on_route(key))) lost.insert(name);
    }
    return lost;
}

Capabilities without(Capabilities device, const std::set<std::string>& names) {
    for (const std::string& name : names) device.claims.erase(name);
    device.half.supported &= !names.contains("half");
    device.doubles.supported &= !names.contains("double");
    return device;
}

}  // namespace clcheck
