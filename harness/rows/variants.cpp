#include "harness/rows/variants.hpp"

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr size_t min_literal_tuples = 16;

// A step that makes one call for each item of the table, on the given expressions.
Step call_step(const Subject& subject, const Table& table, const std::vector<std::string>& arguments) {
    const Overload& overload = subject.overload;
    const unsigned width = overload.gentype.width;
    Step step;
    step.items = table.tuples / width;
    step.body = text("const {} r = {}({});\n", overload.results[0].name(), subject.row.function(overload),
                     join(arguments, ", "));
    step.body += store_item(overload.results[0], "$out0", "r");
    step.outputs = {{table.results[0], width}};
    step.origin = [columns = table.arguments, width](size_t, size_t index) {
        std::vector<std::string> values;
        values.reserve(columns.size());
        for (const auto& column : columns) values.push_back(describe((*column)[index]));
        return Origin{join(values, ", "), static_cast<unsigned>(index % width)};
    };
    return step;
}

std::string literal_argument(VectorType type, const Column& column, size_t first) {
    if (type.width == 1) return literal_of(column[first]);
    std::vector<std::string> lanes;
    for (unsigned lane = 0; lane < type.width; ++lane) lanes.push_back(literal_of(column[first + lane]));
    return text("({})({})", type.name(), join(lanes, ", "));
}

std::vector<Step> buffer_steps(const Subject& subject) {
    const auto& [row, overload, context, tables] = subject;
    const auto [entry, is_new] = tables.try_emplace(sharing_key(row, overload));
    if (is_new) entry->second = tabulate(row, overload, loaded_tuples(row, overload, context), context);
    const Table& table = entry->second;

    std::string loads;
    std::vector<std::string> names;
    std::vector<StepInput> inputs;
    for (const VectorType parameter : overload.parameters) {
        const size_t index = names.size();
        names.push_back(text("a{}", index));
        inputs.push_back({table.arguments[index], overload.gentype.width});
        loads += text("const {} {} = {};\n", parameter.name(), names.back(),
                      load_item(parameter, text("$in{}", index), overload.gentype.width));
    }
    Step step = call_step(subject, table, names);
    step.body.insert(0, loads);
    step.inputs = std::move(inputs);
    return {step};
}

size_t literal_calls(const Overload& overload) {
    return std::max<size_t>(2, (min_literal_tuples + overload.gentype.width - 1) / overload.gentype.width);
}

std::vector<Step> literal_steps(const Subject& subject) {
    const auto& [row, overload, context, tables] = subject;
    const size_t calls = literal_calls(overload) * (context.level >= Level::Full ? 2 : 1);
    const Table table = tabulate(row, overload, constant_tuples(row, overload, context, calls), context);
    std::vector<Step> steps;
    for (size_t call = 0; call < calls; ++call) {
        std::vector<std::string> arguments;
        for (size_t index = 0; index < overload.parameters.size(); ++index) {
            arguments.push_back(literal_argument(overload.parameters[index], *table.arguments[index],
                                                 call * overload.gentype.width));
        }
        Step& step = steps.emplace_back(call_step(subject, table, arguments));
        step.first_item = call;
        step.items = 1;
    }
    return steps;
}

}  // namespace

std::span<const Variant> variants() {
    static const std::array<Variant, 2> all = {{
        {"buffer", [](const Overload&) { return 1.0F; }, [](const Overload&, bool) { return true; },
         buffer_steps},
        {"literal", [](const Overload& overload) { return static_cast<float>(literal_calls(overload)) / 4; },
         [](const Overload& overload, bool is_chosen) { return !overload.is_vector() || is_chosen; },
         literal_steps},
    }};
    return all;
}

}  // namespace clcheck
