#include "test_conformance/vectors/layout.hpp"

#include "harness/base/text.hpp"
#include "harness/steps/expressions.hpp"
#include "harness/values/inputs.hpp"

namespace clcheck {
namespace {

std::vector<VectorType> every_type() {
    std::vector<VectorType> types;
    for (const Type element : all_types) {
        for (const unsigned width : all_widths) types.push_back({element, width});
    }
    return types;
}

Level level_of(VectorType type) {
    return type.width == 1 || type == VectorType{Type::Int, 3} ? Level::Smoke : Level::Quick;
}

struct Measure {
    const char* name;
    Rule rule;
    // `$T` is the type.
    const char* statements;
    const char* code;
    unsigned (*value)(VectorType);
};

void add_measures(Catalogue& catalogue) {
    const Rule steps{"miscellaneous-vector-functions", "vec_step gives the number of lanes, and 4 for 3"};
    const Rule aligned_to_size{"alignment-of-types", "a type is aligned to its size"};
    const auto lanes = [](VectorType type) { return type.padded_width(); };
    const auto size = [](VectorType type) { return type.size(); };
    for (const Measure& measure : std::initializer_list<Measure>{
             {"vec_step", steps, "$T v;\n", "vec_step(v)", lanes},
             {"vec_step_of_type", steps, "", "vec_step($T)", lanes},
             {"sizeof",
              {"operators-sizeof", "a vector has the size of its lanes, and of 4 for 3"},
              "",
              "sizeof($T)",
              size},
             {"member_offset", aligned_to_size, "struct { char before; $T member; } s;\n",
              "(private char*)&s.member - (private char*)&s", size},
             // Through a volatile pointer, or the compiler would answer from the type.
             {"alignment", aligned_to_size,
              "volatile char before = 1;\n$T v[2];\nprivate $T* volatile address = &v[before];\n",
              "(size_t)address % sizeof($T)", [](VectorType) { return 0U; }}}) {
        std::vector<Expression> cases;
        for (const VectorType type : every_type()) {
            cases.push_back({case_id("vectors", measure.name, type.name(), "buffer"),
                             replace_all(measure.code, "$T", type.name()),
                             Allowed::bits({Type::UInt, measure.value(type)}), type.element,
                             replace_all(measure.statements, "$T", type.name()), level_of(type)});
        }
        add_expressions(catalogue, measure.name, measure.rule, std::move(cases));
    }
}

// A vector as a kernel argument after a char: by itself, or as the member of a struct.
class ArgumentGroup : public StepGroup {
  public:
    explicit ArgumentGroup(bool in_struct) : in_struct_(in_struct) {
        families = {in_struct ? "struct_argument" : "kernel_argument"};
        rule = {"alignment-of-types",
                "a kernel gets the argument that the host has set, aligned to its size"};
        for (uint32_t index = 0; index < types_.size(); ++index) {
            // Older versions of the specification forbid a kernel argument of the type half.
            if (types_[index] == VectorType{Type::Half}) continue;
            cases.push_back({case_id("vectors", families.front(), types_[index].name(), "uniform"),
                             level_of(types_[index]), 2, index});
        }
    }

    std::string lacks(const Case& member, const Capabilities& device) const override {
        const VectorType type = types_[member.key];
        const size_t bytes = in_struct_ ? 3 * type.size() : 2 * type.size();
        return bytes > device.parameter_bytes ? text("needs {} bytes of kernel arguments", bytes)
                                              : missing_type(type.element, device);
    }

    std::vector<VectorType> scaffolding(const Case& member) const override { return {types_[member.key]}; }

  private:
    Step step_for(VectorType type, const Context& context) const {
        constexpr size_t launches = 8;
        Random random(context.seed, type.name());
        // The struct's char is padded to the size of the vector.
        const unsigned lead = in_struct_ ? type.padded_width() : 0;
        auto values = std::make_shared<Column>(type.element);
        auto chars = std::make_shared<Column>(Type::Char);
        std::vector<Allowed> copies;
        for (size_t launch = 0; launch < launches; ++launch) {
            chars->push(random.bits());
            for (unsigned place = 0; place < lead + type.width; ++place) {
                const Scalar value = random_value(type.element, random);
                values->push(value.bits);
                if (place >= lead) copies.push_back(Allowed::copy_of(value));
            }
        }
        const std::string name = in_struct_ ? "argument_" + type.name() : type.name();
        Step step;
        if (in_struct_)
            step.declarations = {text("typedef struct {{ char before; {} member; }} {};", type.name(), name)};
        step.body = text("const {} r = $in1{};\n{}", type.name(), in_struct_ ? ".member" : "",
                         store_item(type, "$out0", "r"));
        step.items = launches;
        step.items_in_launch = 1;
        step.inputs = {
            {chars, 1, Space::Private, {"char", 1}},
            {values, lead + type.width, Space::Private, {name, (in_struct_ ? 2 : 1) * type.size()}}};
        step.origin = [copies, type](size_t, size_t index) {
            return Origin{describe(Scalar{type.element, copies[index].likely()}),
                          static_cast<unsigned>(index % type.width)};
        };
        step.outputs = {{expect(std::move(copies)), type.width}};
        return step;
    }

    std::vector<std::vector<Step>> steps(std::span<const Case* const> members,
                                         const Context& context) const override {
        std::vector<std::vector<Step>> steps;
        for (const Case* member : members) steps.push_back({step_for(types_[member->key], context)});
        return steps;
    }

    bool in_struct_;
    std::vector<VectorType> types_ = every_type();
};

}  // namespace

void add_layouts(Catalogue& catalogue) {
    add_measures(catalogue);
    for (const bool in_struct : {false, true}) catalogue.add(std::make_unique<ArgumentGroup>(in_struct));
}

}  // namespace clcheck
