#include "harness/rows/row_group.hpp"

#include <algorithm>
#include <utility>

#include "harness/route/route.hpp"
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
    // Its id without the variant.
    std::string stem;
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
            standings[end] = {
                ordinal, end == first, false, !overloads[first].is_vector(),
                case_id(row.suite, row.function(overloads[end]), overloads[end].signature(), "")};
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

// A program has a high fixed cost, so one holds several rows where they are small.
class RowGroup : public StepGroup {
  public:
    explicit RowGroup(const Variant& variant) : variant_(variant) {}

    void add(const std::shared_ptr<const Row>& row, const std::vector<Standing>& standings) {
        bool smoke_has_vector = false;
        for (size_t index = 0; index < row->overloads.size(); ++index) {
            const Overload& overload = row->overloads[index];
            const Standing& standing = standings[index];
            const float cost = row->cost * variant_.calls(*row, overload);
            if (cost == 0) continue;
            const bool is_sampled = (standing.type_ordinal + rows_.size()) % row->sampling == 0;
            Level level =
                is_in_quick(variant_.in_quick, overload, standing, is_sampled) ? Level::Quick : Level::Full;
            // Every device has the types of four bytes.
            const bool is_smoke_vector = standing.is_chosen_vector &&
                                         size_of(overload.gentype.element) == 4 &&
                                         !std::exchange(smoke_has_vector, true);
            if (is_plain() && (standing.is_first || is_smoke_vector)) level = Level::Smoke;
            std::string id;
            id.reserve(standing.stem.size() + variant_.name.size());
            id.append(standing.stem).append(variant_.name);
            cases.push_back({std::move(id), level, cost, static_cast<uint32_t>(cases.size())});
            calls_.push_back({row.get(), &overload});
        }
        rows_.push_back(row);
    }

    bool is_plain() const { return &variant_ == variants().data(); }
    const std::vector<std::shared_ptr<const Row>>& rows() const { return rows_; }
    const RowCase& call_of(const Case& member) const { return calls_[member.key]; }
    const std::vector<std::string>& families_of(const Case& member) const override {
        return call_of(member).row->families;
    }
    const Rule& rule_of(const Case& member) const override {
        return call_of(member).row->rule_for(*call_of(member).overload);
    }
    std::vector<VectorType> scaffolding(const Case& member) const override {
        return call_of(member).overload->types();
    }

    std::string lacks(const Case& member, const Capabilities& device) const override {
        const auto [row, overload] = call_of(member);
        return all_of_them({row->lacks(*overload, device), variant_.lacks(*overload, device)});
    }

    Program program(std::span<const Case* const> members, const Context& context) const override {
        const auto device =
            std::make_shared<const Capabilities>(variant_.mode.applied_to(with_math_options(context.device)));
        Program program = StepGroup::program(
            members, {*device, context.level, context.seed, context.focus, context.avoided, context.values});
        program.options = variant_.mode.option;
        program.follows_math_options = true;
        // Its kernels refer to the device.
        program.run = [device, run = std::move(program.run)](Runner& runner) { run(runner); };
        return program;
    }

  private:
    std::vector<std::vector<Step>> steps(std::span<const Case* const> members,
                                         const Context& context) const override {
        std::map<std::string, Table> tables;
        std::vector<std::vector<Step>> steps;
        for (const Case* member : members) {
            const auto [row, overload] = call_of(*member);
            steps.push_back(variant_.steps({*row, *overload, context, tables}));
        }
        return steps;
    }

    const Variant& variant_;
    std::vector<std::shared_ptr<const Row>> rows_;
    std::vector<RowCase> calls_;
};

}  // namespace

void add_variants(Catalogue& catalogue, const std::vector<std::shared_ptr<const Row>>& rows) {
    std::vector<std::unique_ptr<RowGroup>> groups;
    for (const Variant& variant : variants()) groups.push_back(std::make_unique<RowGroup>(variant));
    for (const auto& row : rows) {
        const std::vector<Standing> standings = standings_in(*row);
        for (const auto& group : groups) group->add(row, standings);
    }
    for (auto& group : groups) catalogue.add(std::move(group));
}

RowCase row_case(const Catalogue& catalogue, CaseRef place) {
    const auto* group = dynamic_cast<const RowGroup*>(&catalogue.group(place.group));
    return group == nullptr ? RowCase() : group->call_of(catalogue[place]);
}

std::vector<const Row*> rows_in(const Catalogue& catalogue) {
    std::vector<const Row*> rows;
    for (const auto& each : catalogue.groups()) {
        const auto* group = dynamic_cast<const RowGroup*>(each.get());
        if (group == nullptr || !group->is_plain()) continue;
        for (const auto& row : group->rows()) rows.push_back(row.get());
    }
    return rows;
}

}  // namespace clcheck
