#include "harness/steps/expressions.hpp"

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

class ExpressionGroup : public StepGroup {
  public:
    explicit ExpressionGroup(std::vector<Expression> expressions) : expressions_(std::move(expressions)) {
        for (const Expression& each : expressions_)
            cases.push_back({each.id, each.level, 0.25, static_cast<uint32_t>(cases.size())});
    }

    std::string lacks(const Case& member, const Capabilities& device) const override {
        return missing_type(expressions_[member.key].about, device);
    }

    std::vector<VectorType> scaffolding(const Case& member) const override {
        return {{expressions_[member.key].allowed.type()}};
    }

  private:
    std::vector<std::vector<Step>> steps(std::span<const Case* const> members,
                                         const Context& /*context*/) const override {
        std::vector<std::vector<Step>> steps;
        for (const Case* member : members) {
            const Expression& each = expressions_[member->key];
            const VectorType type{each.allowed.type()};
            Step step;
            step.body = text("{}const {} r = {};\n{}", each.statements, type.name(), each.code,
                             store_item(type, "$out0", "r"));
            step.items = 1;
            step.outputs = {{expect({each.allowed})}};
            step.origin = [&each](size_t, size_t) { return Origin{each.code}; };
            steps.push_back({step});
        }
        return steps;
    }

    std::vector<Expression> expressions_;
};

}  // namespace

void add_expressions(Catalogue& catalogue, const std::string& family, const Rule& rule,
                     std::vector<Expression> expressions) {
    auto group = std::make_unique<ExpressionGroup>(std::move(expressions));
    group->families = {family};
    group->rule = rule;
    catalogue.add(std::move(group));
}

}  // namespace clcheck
