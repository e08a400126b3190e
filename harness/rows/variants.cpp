#include "harness/rows/variants.hpp"

#include <algorithm>

#include "harness/base/profile.hpp"
#include "harness/base/text.hpp"
#include "harness/rows/call.hpp"
#include "harness/rows/row_bulk.hpp"
#include "harness/rows/search.hpp"
#include "harness/rows/undefined_inputs.hpp"

namespace clcheck {
namespace {

Table table_of(const Subject& subject, Tuples tuples) {
    return timed_as(Activity::References, [&] {
        return tabulate(subject.row, subject.overload,
                        without_undefined_inputs(std::move(tuples), subject.row, subject.overload,
                                                 subject.context.device),
                        subject.context);
    });
}

Step loaded_step(const Subject& subject, Level level) {
    const auto& [row, overload, context, tables] = subject;
    const auto [entry, is_new] = tables.try_emplace(sharing_key(row, overload));
    if (is_new)
        entry->second =
            table_of(subject, loaded_tuples(row, overload, {context.device, level, context.seed}));
    return call_step(row, overload, entry->second);
}

// The many values of `full` are not for the variants that are about the code around the call.
Step loaded_step(const Subject& subject) {
    return loaded_step(subject, std::min(subject.context.level, Level::Quick));
}

std::vector<Step> searched_steps(const Subject& subject) {
    const auto& [row, overload, context, tables] = subject;
    if (!context.focus.call.empty())
        return {call_step(row, overload, table_of(subject, tuples_of_call(overload, context.focus.call)))};
    Step step = loaded_step(subject, context.level);
    add_search(step, row, overload, context);
    return {step};
}

std::vector<Step> buffer_steps(const Subject& subject) {
    const auto& [row, overload, context, tables] = subject;
    if (context.focus.bulk != Window())
        return {call_step(row, overload, table_of(subject, bulk_tuples(row, overload, context)))};
    std::vector<Step> steps = searched_steps(subject);
    if (context.focus.call.empty())
        add_bulk(steps.front(), row, overload, context, tables.at(sharing_key(row, overload)));
    return steps;
}

size_t special_literal_calls(const Overload& overload) {
    constexpr size_t tuples = 16;
    return std::max<size_t>(2, (tuples + overload.gentype.width - 1) / overload.gentype.width);
}

size_t hard_literal_calls(const Row& row, const Overload& overload) {
    return row.draw ? row.hard_literals * special_literal_calls(overload) / 2 : 0;
}

float literal_cost(const Row& row, const Overload& overload) {
    return static_cast<float>(special_literal_calls(overload) + hard_literal_calls(row, overload)) / 4;
}

std::vector<Step> literal_steps(const Subject& subject) {
    const auto& [row, overload, context, tables] = subject;
    const size_t times = context.level >= Level::Full && !overload.is_vector() ? 2 : 1;
    const Table table =
        table_of(subject, constant_tuples(row, overload, context, times * special_literal_calls(overload),
                                          times * hard_literal_calls(row, overload)));
    std::vector<Step> steps;
    for (size_t call = 0; call < table.tuples / overload.tuples_in_call(); ++call) {
        std::vector<Operand> operands;
        for (size_t argument = 0; argument < overload.parameters.size(); ++argument)
            operands.push_back(constant_operand(overload, table, argument, call));
        Step& step = steps.emplace_back(call_step(row, overload, table, operands));
        step.first_item = call;
        step.items = 1;
        step.is_apart = true;
    }
    return steps;
}

constexpr size_t constants_for_each_argument = 4;

// 8, and 16 and 24 where an integer argument is wider than that.
std::vector<unsigned> mask_sizes(const Overload& overload) {
    std::vector<unsigned> sizes = {8};
    for (const VectorType type : overload.parameters) {
        while (!is_floating(type.element) && sizes.back() < 24 && sizes.back() + 8 < bits_of(type.element))
            sizes.push_back(sizes.back() + 8);
    }
    return sizes;
}

// An integer keeps its low bits, but never its top one. A floating value loses its sign and half its
// fraction.
uint64_t mask_for(Type type, unsigned size) {
    const uint64_t magnitude = top_bit_of(type) - 1;
    return magnitude & (is_floating(type) ? ~low_bits(format_of(type).fraction_bits / 2) : low_bits(size));
}

float mixed_cost(const Row& /*row*/, const Overload& overload) {
    const size_t arguments = overload.parameters.size();
    return static_cast<float>((arguments > 1 ? arguments * constants_for_each_argument : 0) +
                              mask_sizes(overload).size()) /
           2;
}

std::vector<Step> mixed_steps(const Subject& subject) {
    const auto& [row, overload, context, tables] = subject;
    const size_t arguments = overload.parameters.size();
    const size_t constants =
        constants_for_each_argument * (context.level >= Level::Full && !overload.is_vector() ? 2 : 1);
    std::vector<Step> steps;
    // A lone constant argument is the variant `literal`.
    for (size_t argument = 0; argument < arguments && arguments > 1; ++argument) {
        for (const Tuples& tuples : tuples_with_constant(row, overload, context, argument, constants)) {
            const Table table = table_of(subject, tuples);
            std::vector<Operand> operands(arguments);
            operands[argument] = constant_operand(overload, table, argument, 0);
            steps.push_back(call_step(row, overload, table, operands));
        }
    }
    for (const unsigned size : mask_sizes(overload)) {
        Tuples tuples =
            varied_tuples(row, overload, context, text("masked to {}", size), varied_calls(overload));
        for (Scalar& value : tuples.scalars) value.bits &= mask_for(value.type, size);
        std::vector<Operand> operands;
        for (const VectorType type : overload.parameters)
            operands.push_back({.mask = mask_for(type.element, size)});
        steps.push_back(call_step(row, overload, table_of(subject, tuples), operands));
    }
    for (Step& step : steps) step.is_apart = true;
    return steps;
}

std::vector<Step> uniform_steps(const Subject& subject) {
    constexpr size_t launches = 64;
    constexpr size_t items = 4;
    const auto& [row, overload, context, tables] = subject;
    Tuples tuples = varied_tuples(row, overload, context, "uniform", launches);
    tuples.order.clear();
    const size_t lanes = overload.tuples_in_call();
    for (size_t index = 0; index < launches * items * lanes; ++index)
        tuples.order.push_back(static_cast<uint32_t>(index / (items * lanes) * lanes + index % lanes));
    Step step = call_step(row, overload, table_of(subject, tuples),
                          std::vector(overload.parameters.size(), Operand{.space = Space::Private}));
    step.items_in_launch = items;
    return {step};
}

// Of eight work-items, one makes its call in a branch, two make three and four in a loop, and five are idle.
std::vector<Step> divergent_steps(const Subject& subject) {
    Step step = loaded_step(subject);
    step.body = text(
        "const size_t calls = (0x40031 >> (4 * (i % 8))) & 15;\n"
        "if (calls == 1) {{\n{0}}}\n"
        "for (size_t next = i; calls > 1 && next < i + calls && next < $items; ++next) {{\n"
        "    const size_t i = next;\n{0}}}\n",
        indent(step.body, "    "));
    return {step};
}

std::vector<Step> alone_steps(const Subject& subject) {
    const auto& [row, overload, context, tables] = subject;
    constexpr size_t launches = 16;
    Step single =
        call_step(row, overload, table_of(subject, varied_tuples(row, overload, context, "alone", launches)));
    single.items_in_launch = 1;
    std::vector<Step> steps = {single, loaded_step(subject)};
    for (Step& step : steps) step.is_alone = true;
    return steps;
}

float one_call(const Row& /*row*/, const Overload& /*overload*/) { return 1; }
float two_calls(const Row& /*row*/, const Overload& /*overload*/) { return 2; }
float two_kernels(const Row& row, const Overload& overload) {
    return overload.is_vector() ? 0 : 2 + 8 / row.cost;
}

// The options do not reach half, and the specification has relaxed bounds for float alone.
float if_flushable(const Row& row, const Overload& overload) {
    return row.has_math_options && overload.gentype.element != Type::Half ? 1 : 0;
}
float if_relaxable(const Row& row, const Overload& overload) {
    return row.has_math_options && overload.gentype.element == Type::Float ? 1 : 0;
}
float if_roundable(const Row& row, const Overload& overload) {
    return row.has_rounded_variant ? if_relaxable(row, overload) : 0;
}

}  // namespace

std::string Variant::lacks(const Overload& overload, const Capabilities& device) const {
    if (passes_by_value) {
        size_t bytes = 2 * sizeof(uint64_t);
        for (const VectorType type : overload.parameters) bytes = aligned(bytes, type.size()) + type.size();
        if (bytes > device.parameter_bytes) return text("needs {} bytes of kernel arguments", bytes);
    }
    const BuildOptions& effects = mode.effects;
    if (effects.rounds_divide_and_sqrt && !device.single.correctly_rounded_divide_sqrt)
        return "needs CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT";
    return effects.relaxed_math ? Requirement{.core_since = 200}.unmet_by(device) : "";
}

Capabilities MathMode::applied_to(Capabilities device) const {
    device.options |= effects;
    if (flushes) device.single.subnormals = device.doubles.subnormals = false;
    return device;
}

std::span<const Variant> variants() {
    static constexpr std::array<Variant, 9> all = {{
        {"buffer", InQuick::All, one_call, buffer_steps},
        {"literal", InQuick::ScalarsAndOneVector, literal_cost, literal_steps},
        {"mixed", InQuick::Scalars, mixed_cost, mixed_steps},
        {"uniform", InQuick::None, one_call, uniform_steps, {}, true},
        {"divergent", InQuick::None, two_calls, divergent_steps},
        {"alone", InQuick::None, two_kernels, alone_steps},
        {"ftz", InQuick::None, if_flushable, searched_steps, {"-cl-denorms-are-zero", true}},
        {"relaxed",
         InQuick::None,
         if_relaxable,
         searched_steps,
         {"-cl-fast-relaxed-math", true, {.relaxed_math = true}}},
        {"rounded",
         InQuick::All,
         if_roundable,
         buffer_steps,
         {"-cl-fp32-correctly-rounded-divide-sqrt", false, {.rounds_divide_and_sqrt = true}}},
    }};
    return all;
}

}  // namespace clcheck
