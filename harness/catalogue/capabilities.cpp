#include "harness/catalogue/capabilities.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck {

bool Capabilities::has(Type type) const {
    if (is_floating(type)) return config(type).supported;
    return size_of(type) < 8 || !embedded || has("cles_khr_int64") || has("__opencl_c_int64") ||
           doubles.supported;
}

const FloatingConfig& Capabilities::config(Type floating) const {
    if (floating == Type::Half) return half;
    return floating == Type::Float ? single : doubles;
}

std::string version_name(int version) { return text("{}.{}", version / 100, version / 10 % 10); }

// These come with types, so any case may use them.
std::string preamble(const Capabilities& device) {
    std::string pragmas;
    for (const std::string_view extension : {"cl_khr_byte_addressable_store", "cl_khr_fp16", "cl_khr_fp64"}) {
        if (device.has(extension)) pragmas += text("#pragma OPENCL EXTENSION {} : enable\n", extension);
    }
    return pragmas;
}

std::string Requirement::unmet_by(const Capabilities& device) const {
    if (address_bits != 0 && address_bits != device.address_bits)
        return text("needs {}-bit addresses", address_bits);
    if (any_claim.empty() && core_since == 0) return {};
    if (core_since != 0 && device.language >= core_since) return {};
    if (std::ranges::any_of(any_claim, [&](const std::string& claim) { return device.has(claim); }))
        return {};
    std::vector<std::string> ways = any_claim;
    if (core_since != 0) ways.push_back("OpenCL C " + version_name(core_since));
    return "needs " + join(ways, " or ");
}

std::string first_unmet(const std::vector<Requirement>& requirements, const Capabilities& device) {
    for (const Requirement& requirement : requirements) {
        if (std::string reason = requirement.unmet_by(device); !reason.empty()) return reason;
    }
    return {};
}

std::string all_unmet(const std::vector<Requirement>& requirements, const Capabilities& device) {
    std::vector<std::string> reasons;
    reasons.reserve(requirements.size());
    for (const Requirement& requirement : requirements) reasons.push_back(requirement.unmet_by(device));
    return all_of_them(reasons);
}

std::string all_of_them(const std::vector<std::string>& reasons) {
    std::vector<std::string> distinct;
    for (const std::string& reason : reasons) {
        for (const std::string_view part : split(reason, ';')) {
            if (!part.empty() && std::ranges::count(distinct, trim(part)) == 0)
                distinct.emplace_back(trim(part));
        }
    }
    return join(distinct, "; ");
}

std::string missing_type(Type type, const Capabilities& device) {
    if (device.has(type)) return {};
    if (type == Type::Half) return "needs cl_khr_fp16";
    return type == Type::Double ? "needs double precision" : "needs 64-bit integers";
}

}  // namespace clcheck
