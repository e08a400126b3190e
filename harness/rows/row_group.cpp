#include "harness/rows/row_group.hpp"

#include <algorithm>
#include <utility>

#include "harness/rows/variants.hpp"

namespace clcheck {
namespace {

// Where an overload stands among those of its type.
struct Standing {
    // The type's place in the row.
    unsigned type_ordinal = 0;
    // The first, which is the scalar where there is one.
    bool is_first = false;
    bool is_chosen_vector = false;
    bool type_has_scalar = false;
};

// The chosen vector moves on with the type and differs between rows, so that a suite's samples cover every
// width.
std::vector<Standing> standings_in(const Row& row) {
    const std::vector<Overload>& overloads = row.overloads;
    std::vector<Standing> standings(overloads.size());
    uint64_t turn = Random(0, row.name).below(60);
    for (unsigned first = 0, end = 0, ordinal = 0; first < overloads.size(); first = end, ++ordinal) {
        std::vector<size_t> vectors;
        for (; end < overloads.size() && overloads[end].gentype.element == overloads[first].gentype.element;
             ++end) {
            standings[end] = {ordinal, end == first, false, !overloads[first].is_vector()};
            if (overloads[end].is_vector() && overloads[end].pointer_space != Space::Generic)
                vectors.push_back(end);
        }
        if (!vectors.empty()) standings[vectors[turn++ % vectors.size()]].is_chosen_vector = true;
    }
    return standings;
}

bool is_in_quick(InQuick rule, const Overload& overload, const Standing& standing, bool is_sampled) {
    if (rule == InQuick::All || rule == InQuick::None) return rule == InQuick::All;
    const bool takes_vector = rule == InQuick::ScalarsAndOneVector || !standing.type_has_scalar;
    // Constants meet the compiler in the same way wherever the pointer leads.
    const bool is_scalar =
        !overload.is_vector() && overload.pointer_space.value_or(Space::Private) == Space::Private;
    return is_sampled && (is_scalar || (takes_vector && standing.is_chosen_vector));
}

class RowGroup : public StepGroup {
  public:
    RowGroup(std::shared_ptr<const Row> row, const Variant& variant)
        : row_(std::move(row)), variant_(variant) {
        families = row_->families;
        rule = row_->rule;
    }

    const Row& row() const { return *row_; }

    std::string lacks(const Case& member, const Capabilities& device) const override {
        for (const VectorType type : scaffolding(member)) {
            if (std::string reason = missing_type(type.element, device); !reason.empty()) return reason;
        }
        const bool is_generic = row_->overloads[member.key].pointer_space == Space::Generic;
        const std::string reason = row_->requirement.unmet_by(device);
        return reason.empty() && is_generic ? generic_address_space.unmet_by(device) : reason;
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

void add_variants(Catalogue& catalogue, const std::shared_ptr<const Row>& row, unsigned ordinal) {
    const std::vector<Standing> standings = standings_in(*row);
    std::vector<std::string> stems;
    for (const Overload& overload : row->overloads) {
        stems.push_back(case_id(row->suite, row->function(overload), overload.signature(), ""));
    }
    for (const Variant& variant : variants()) {
        auto group = std::make_unique<RowGroup>(row, variant);
        group->cases.reserve(stems.size());
        bool smoke_has_vector = false;
        for (uint32_t index = 0; index < stems.size(); ++index) {
            const Overload& overload = row->overloads[index];
            const Standing& standing = standings[index];
            const float cost = row->cost * variant.calls(*row, overload);
            if (cost == 0) continue;
            const bool is_sampled = (standing.type_ordinal + ordinal) % row->sampling == 0;
            Level level =
                is_in_quick(variant.in_quick, overload, standing, is_sampled) ? Level::Quick : Level::Full;
            // Every device has the types of four bytes.
            const bool is_smoke_vector = standing.is_chosen_vector &&
                                         size_of(overload.gentype.element) == 4 &&
                                         !std::exchange(smoke_has_vector, true);
            if (variant.in_quick == InQuick::All && (standing.is_first || is_smoke_vector))
                level = Level::Smoke;
            std::string id;
            id.reserve(stems[index].size() + variant.name.size());
            group->cases.push_back(
                {std::move(id.append(stems[index]).append(variant.name)), level, cost, index});
        }
        catalogue.add(std::move(group));
    }
}

const Row* row_of(const Group& group) {
    const auto* own = dynamic_cast<const RowGroup*>(&group);
    return own == nullptr ? nullptr : &own->row();
}

}  // namespace clcheck
