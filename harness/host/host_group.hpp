#pragma once

#include "harness/host/builder.hpp"

namespace clcheck::host {

// For a Rule: the address of a place in the specification of the API.
std::string api_link(std::string_view anchor);

struct HostCase {
    static constexpr int any_version = 10000;

    HostCase& at(Level lowest);
    // A build of its own costs about 16.
    HostCase& costs(float calls);
    // The specification is unclear, at least before that version, so whatever goes wrong only warns.
    HostCase& only_warns(const std::string& why, int below_version = any_version);

    std::string id;
    Rule rule;
    std::function<void(Builder&)> write;
    Level level = Level::Smoke;
    float cost = 1;
    unsigned edition = 2;
    std::string doubt{};
    int is_clear_since = 0;
};

// Cases that are sequences of API calls. Whether the device can run one is found when it is written.
class HostGroup : public Group {
  public:
    explicit HostGroup(std::vector<HostCase> described);

    // Throws Lacks.
    void write(const Case& member, const Context& context, Builder& builder) const;

    std::string lacks(const Case& /*member*/, const Capabilities& /*device*/) const override { return {}; }
    Program program(std::span<const Case* const> members, const Context& context) const override;
    std::vector<VectorType> scaffolding(const Case& /*member*/) const override { return {{Type::UInt}}; }
    const std::vector<std::string>& families_of(const Case& member) const override {
        return functions_[member.key];
    }
    const Rule& rule_of(const Case& member) const override { return described_[member.key].rule; }
    std::string doubt_about(const Case& member, const Capabilities& device) const override;

  private:
    std::vector<HostCase> described_;
    std::vector<std::vector<std::string>> functions_;
};

}  // namespace clcheck::host
