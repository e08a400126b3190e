#include "harness/rows/row_group.hpp"

#include <algorithm>

#include "harness/rows/variants.hpp"

namespace clcheck {
namespace {

// Marks one vector overload of each type. The choice moves on with the type and differs between rows,
// so that the samples of a suite cover every width.
std::vector<bool> chosen_vectors(const Row& row) {
    std::vector<bool> chosen(row.overloads.size());
    uint64_t turn = Random(0, row.name).below(60);
    for (const Type type : row.types) {
        std::vector<size_t> candidates;
        for (size_t index = 0; index < row.overloads.size(); ++index) {
            const Overload& overload = row.overloads[index];
            if (overload.gentype.element == type && overload.is_vector() &&
                overload.pointer_space != Space::Generic) {
                candidates.push_back(index);
            }
        }
        if (!candidates.empty()) chosen[candidates[turn++ % candidates.size()]] = true;
    }
    return chosen;
}

// One overload of each type, the scalar where there is one, and one vector of a type that every device has.
std::vector<bool> smoke_overloads(const Row& row, const std::vector<bool>& chosen) {
    std::vector<bool> smoke(row.overloads.size());
    std::set<Type> seen;
    bool has_vector = false;
    for (size_t index = 0; index < smoke.size(); ++index) {
        const Type type = row.overloads[index].gentype.element;
        smoke[index] = seen.insert(type).second;
        if (chosen[index] && !has_vector && size_of(type) == 4) smoke[index] = has_vector = true;
    }
    return smoke;
}

class RowGroup : public StepGroup {
  public:
    RowGroup(std::shared_ptr<const Row> row, const Variant& variant)
        : row_(std::move(row)), variant_(variant) {
        families = row_->families;
        rule = row_->rule;
    }

    std::string lacks(const Case& member, const Capabilities& device) const override {
        for (const VectorType type : scaffolding(member)) {
            if (std::string reason = missing_type(type.element, device); !reason.empty()) return reason;
        }
        return row_->requirement.unmet_by(device);
    }

    std::vector<VectorType> scaffolding(const Case& member) const override {
        const Overload& overload = row_->overloads[member.key];
        std::vector<VectorType> types = overload.parameters;
        types.insert(types.end(), overload.results.begin(), overload.results.end());
        return types;
    }

  private:
    std::vector<std::vector<Step>> steps(std::span<const Case* const> members,
                                         const Context& context) const override {
        std::map<std::string, Table> tables;
        std::vector<std::vector<Step>> steps;
        for (const Case* member : members) {
            steps.push_back(variant_.steps({*row_, row_->overloads[member->key], context, tables}));
        }
        return steps;
    }

    std::shared_ptr<const Row> row_;
    const Variant& variant_;
};

}  // namespace

void add_variants(Catalogue& catalogue, const std::shared_ptr<const Row>& row) {
    const std::vector<bool> chosen = chosen_vectors(*row);
    const std::vector<bool> smoke = smoke_overloads(*row, chosen);
    std::vector<std::string> stems;
    for (const Overload& overload : row->overloads) {
        stems.push_back(case_id(row->suite, row->function(overload), overload.signature(), ""));
    }
    for (const Variant& variant : variants()) {
        auto group = std::make_unique<RowGroup>(row, variant);
        for (uint32_t index = 0; index < row->overloads.size(); ++index) {
            const Overload& overload = row->overloads[index];
            Level level = variant.in_quick(overload, chosen[index]) ? Level::Quick : Level::Full;
            if (variant.name == "buffer" && smoke[index]) level = Level::Smoke;
            group->cases.push_back(
                {stems[index] + std::string(variant.name), level, variant.calls(overload), index});
        }
        catalogue.add(std::move(group));
    }
}

}  // namespace clcheck
