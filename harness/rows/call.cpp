#include "harness/rows/call.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

std::shared_ptr<const Column> with_noise(const Column& column, uint64_t kept) {
    Random random(column.size(), "noise");
    auto noisy = std::make_shared<Column>(column);
    for (size_t index = 0; index < column.size(); ++index)
        noisy->set(index, column[index].bits | (random.bits() & ~kept));
    return noisy;
}

std::string masked(const std::string& value, VectorType type, uint64_t mask) {
    if (!is_floating(type.element)) return text("{} & {}", value, literal_of({type.element, mask}));
    const VectorType bits{unsigned_of(type.element), type.width};
    return text("as_{0}(({1})(as_{1}({2}) & {3}))", type.name(), bits.name(), value,
                literal_of({bits.element, mask}));
}

// Adds the input and the statement that reads it, and gives the variable.
std::string read_operand(Step& step, const Overload& overload, const Table& table, size_t argument,
                         const Operand& operand) {
    const VectorType type = overload.parameters[argument];
    const std::string place = text("$in{}", step.inputs.size());
    StepInput& input = step.inputs.emplace_back(
        StepInput{table.arguments[argument], overload.scalars_in_call(type), operand.space});
    std::string value = load_item(type, place, input.stride);
    if (operand.space == Space::Private) {
        // Older versions of the specification forbid a kernel argument of the type half.
        const bool as_bits = type == VectorType{Type::Half};
        input.parameter = {as_bits ? "ushort" : type.name(), type.size()};
        value = as_bits ? text("as_half({})", place) : place;
    }
    if (operand.mask < mask_of(type.element)) {
        input.column = with_noise(*input.column, operand.mask);
        value = masked(value, type, operand.mask);
    }
    step.body += text("const {} a{} = {};\n", type.name(), argument, value);
    return text("a{}", argument);
}

// Gives the expression for it. The variable is not const, as a front end sees through those that are.
std::string place_constant(Step& step, const Overload& overload, const Table& table, size_t argument,
                           const Operand& operand) {
    if (!table.holds_constants_in_variables) return operand.constant;
    step.body += text("{} a{} = {};\n", overload.parameters[argument].name(), argument, operand.constant);
    return text("a{}", argument);
}

// Global memory for a vector of three, whose place in an output has neither its size nor its alignment.
std::string global_scratch(Step& step, VectorType type) {
    const Allowed anything = Allowed::anything(type.element);
    auto unjudged = std::make_shared<Expectation>(type.element, step.items * type.padded_width());
    unjudged->allowed = [anything](size_t) { return anything; };
    step.outputs.push_back({std::move(unjudged), type.padded_width()});
    return text("(global {}*)$out{} + i", type.name(), step.outputs.size() - 1);
}

// Declares `p`, pointing at poison. Gives the statements that bring what it points at to the output.
std::string declare_pointer(Step& step, VectorType type, Space space) {
    const std::string name = type.name();
    if (space == Space::Global && type.width != 3) {
        step.body += text("global {0}* const p = (global {0}*)$out1 + i;\n", name);
        return "";
    }
    if (space == Space::Local || space == Space::Generic) step.local = {type.element, type.padded_width()};
    if (space == Space::Private || space == Space::Generic) step.body += text("{} own;\n", name);
    const std::string local = text("(local {}*)$local", name);
    std::string target = space == Space::Private ? "&own" : local;
    if (space == Space::Global) target = global_scratch(step, type);
    if (space == Space::Generic) {
        target = text("i % 3 == 0 ? ({0}*)&own : i % 3 == 1 ? ({0}*){1} : ({0}*)({2})", name, local,
                      global_scratch(step, type));
    }
    step.body +=
        text("{}{}* const p = {};\n*p = {};\n", space == Space::Generic ? "" : text("{} ", name_of(space)),
             name, target, load_item(type, "$out1", type.width));
    return text("const {} pointee = *p;\n{}", name, store_item(type, "$out1", "pointee"));
}

// Whether a result that is never written fails, and does not just pass or warn. The first few tell.
bool fails_unwritten(const std::shared_ptr<const Expectation>& results) {
    size_t tries = 16;
    for (size_t index = 0; index < results->counts.size() && tries > 0; ++index) {
        if (results->counts[index] == 0) continue;
        if (results->allowed(index).verdict(results->poison[index].bits) == Verdict::Wrong) return true;
        --tries;
    }
    return false;
}

// Where no result can fail, this shows that the kernel got past the call.
void add_marker(Step& step) {
    step.body += text("$out{}[i] = 1;\n", step.outputs.size());
    step.outputs.push_back({expect(std::vector(step.items, Allowed::bits({Type::UChar, 1}))), 1});
}

Origin origin_of(const Overload& overload, const std::vector<std::shared_ptr<const Column>>& columns,
                 size_t output, size_t index) {
    if (output >= overload.results.size()) return {"the mark that follows the call"};
    const VectorType result = overload.results[output];
    std::vector<std::string> values;
    for (size_t argument = 0; argument < columns.size(); ++argument) {
        const unsigned count = overload.scalars_in_tuple(overload.parameters[argument]);
        std::vector<std::string> lanes;
        for (unsigned lane = 0; lane < count; ++lane)
            lanes.push_back(
                describe((*columns[argument])[index / overload.scalars_in_tuple(result) * count + lane]));
        values.push_back(count == 1 ? lanes.front() : text("({})", join(lanes, ", ")));
    }
    Origin origin{join(values, ", ") + (output > 0 ? "; through the pointer" : ""),
                  static_cast<unsigned>(index % result.width)};
    const size_t first_tuple = index / result.width * overload.tuples_in_call();
    for (size_t tuple = first_tuple; tuple < first_tuple + overload.tuples_in_call(); ++tuple) {
        for (size_t argument = 0; argument < columns.size(); ++argument) {
            const unsigned count = overload.scalars_in_tuple(overload.parameters[argument]);
            for (unsigned lane = 0; lane < count; ++lane)
                origin.call.push_back((*columns[argument])[tuple * count + lane].bits);
        }
    }
    return origin;
}

}  // namespace

Code code_of(const Row& row, const Overload& overload, std::vector<std::string> arguments) {
    if (!row.code) {
        if (overload.results.size() > 1) arguments.emplace_back("p");
        return {text("{}({})", row.function(overload), join(arguments, ", "))};
    }
    Code code = row.code(overload);
    for (std::string* part : {&code.expression, &code.statements, &code.declaration}) {
        for (size_t index = 0; index < arguments.size(); ++index)
            *part = replace_all(*part, text("${}", index), arguments[index]);
        *part = replace_all(replace_all(*part, "$p", "p"), "$R", overload.results.front().name());
        *part = replace_all(replace_all(*part, "$T", overload.gentype.name()), "$S",
                            name_of(overload.gentype.element));
    }
    return code;
}

Step call_step(const Row& row, const Overload& overload, const Table& table, std::vector<Operand> operands) {
    Step step;
    step.items = table.tuples / overload.tuples_in_call();
    step.lane_cost = row.cost * static_cast<float>(overload.gentype.width);
    for (size_t result = 0; result < overload.results.size(); ++result)
        step.outputs.push_back({table.results[result], overload.results[result].width});
    step.origin = [&overload, columns = table.arguments](size_t output, size_t index) {
        return origin_of(overload, columns, output, index);
    };

    operands.resize(overload.parameters.size());
    std::vector<std::string> arguments;
    for (const Operand& operand : operands) {
        arguments.push_back(operand.constant.empty()
                                ? read_operand(step, overload, table, arguments.size(), operand)
                                : place_constant(step, overload, table, arguments.size(), operand));
    }
    const std::string copy_out =
        overload.results.size() == 1
            ? ""
            : declare_pointer(step, overload.results[1], overload.pointer_space.value_or(Space::Private));
    const Code code = code_of(row, overload, std::move(arguments));
    if (!code.declaration.empty()) step.declarations.push_back(code.declaration);
    if (!code.statements.empty()) step.body += code.statements + "\n";
    step.body += text("const {} r = {};\n{}{}", overload.results[0].name(), code.expression,
                      store_item(overload.results[0], "$out0", "r"), copy_out);
    if (std::ranges::none_of(table.results, fails_unwritten)) add_marker(step);
    return step;
}

Operand constant_operand(const Overload& overload, const Table& table, size_t argument, size_t call) {
    const VectorType type = overload.parameters[argument];
    std::vector<std::string> lanes;
    for (unsigned lane = 0; lane < type.width; ++lane)
        lanes.push_back(
            literal_of((*table.arguments[argument])[call * overload.scalars_in_call(type) + lane]));
    return {type.width == 1 ? lanes.front() : text("(({})({}))", type.name(), join(lanes, ", "))};
}

}  // namespace clcheck
