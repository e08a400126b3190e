#include "harness/catalogue/extensions.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr std::string_view feature_prefix = "__opencl_c_";

// Takes the claims away one by one, and keeps those that a case misses. Features sort first, so where either
// a feature or an extension will do, the extension stays.
std::vector<std::string> needed_claims(const Group& group, std::span<const Case* const> members,
                                       const Capabilities& device) {
    Capabilities lesser = device;
    const auto is_skipped = [&](const Case* member) { return !group.lacks(*member, lesser).empty(); };
    lesser.claims.clear();
    std::vector<const Case*> demanding;
    std::ranges::copy_if(members, std::back_inserter(demanding), is_skipped);
    if (demanding.empty()) return {};

    lesser.claims = device.claims;
    for (const std::string& claim : device.claims) {
        lesser.claims.erase(claim);
        if (std::ranges::any_of(demanding, is_skipped)) lesser.claims.insert(claim);
    }
    return {lesser.claims.begin(), lesser.claims.end()};
}

// An extension's features are named after it, as __opencl_c_integer_dot_product_input_4x8bit is.
bool brings(std::string_view extension, std::string_view claim) {
    constexpr std::string_view prefix = "cl_khr_";
    if (!claim.starts_with(feature_prefix)) return claim == extension;
    return extension.starts_with(prefix) &&
           claim.substr(feature_prefix.size()).starts_with(extension.substr(prefix.size()));
}

}  // namespace

std::string extension_pragmas(const Group& group, std::span<const Case* const> members,
                              const Capabilities& device) {
    const std::vector<std::string> needed = needed_claims(group, members, device);
    const std::string enabled = preamble(device);
    std::string pragmas;
    for (const std::string& extension : device.claims) {
        const std::string pragma = text("#pragma OPENCL EXTENSION {} : enable\n", extension);
        const auto is_brought = [&](const std::string& claim) { return brings(extension, claim); };
        // To enable one that the compiler lacks in this language is an error, and its macro tells.
        if (std::ranges::any_of(needed, is_brought) && enabled.find(pragma) == std::string::npos)
            pragmas += text("#ifdef {}\n{}#endif\n", extension, pragma);
    }
    if (pragmas.empty()) return {};
    // Clang warns of a pragma that it does not need, which -Werror would make a failure.
    return "#ifdef __clang__\n#pragma clang diagnostic ignored \"-Wignored-pragmas\"\n#endif\n" + pragmas;
}

}  // namespace clcheck
