#include "harness/host/host_group.hpp"

namespace clcheck::host {

std::string api_link(std::string_view anchor) {
    return "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_API.html#" +
           std::string(anchor);
}

HostCase& HostCase::at(Level lowest) {
    level = lowest;
    return *this;
}

HostCase& HostCase::costs(float calls) {
    cost = calls;
    return *this;
}

HostCase& HostCase::only_warns(const std::string& why, int below_version) {
    doubt = why;
    is_clear_since = below_version;
    return *this;
}

HostGroup::HostGroup(std::vector<HostCase> described) : described_(std::move(described)) {
    is_host = true;
    weight = 0.25F;
    for (const HostCase& each : described_) {
        cases.push_back({each.id, each.level, each.cost, static_cast<uint32_t>(cases.size()), each.edition});
        functions_.push_back({std::string(parts_of(each.id)[1])});
    }
}

void HostGroup::write(const Case& member, const Context& context, Builder& builder) const {
    builder.write_case(member.id, context, described_[member.key].write);
}

Program HostGroup::program(std::span<const Case* const> /*members*/, const Context& /*context*/) const {
    throw std::logic_error("a host case has no program");
}

std::string HostGroup::doubt_about(const Case& member, const Capabilities& device) const {
    const HostCase& each = described_[member.key];
    return device.api_version < each.is_clear_since ? each.doubt : "";
}

}  // namespace clcheck::host
