#include "harness/steps/step.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/steps/kernel.hpp"
#include "harness/values/inputs.hpp"

namespace clcheck {
namespace {

// A step that is too short for the window keeps its last items, so that the pack stays whole.
void narrow(Step& step, Window items) {
    const size_t count = std::min(items.count, step.items);
    step.first_item += std::min(items.first, step.items - count);
    step.items = count;
}

// A compiler's bug may leave every call of a case unwritten. This tells that from a launch that did nothing,
// and is no value of the case.
Step sign_of_life() {
    auto mark = std::make_shared<Expectation>(*expect({Allowed::bits({Type::UChar, 1})}));
    mark->counts = {0};
    Step step;
    step.body = "$out0[i] = 1;\n";
    step.items = 1;
    step.outputs = {{std::move(mark), 1}};
    step.is_apart = true;
    step.origin = [](size_t, size_t) { return Origin{"the mark of a work-item that makes no call"}; };
    return step;
}

}  // namespace

std::string_view name_of(Space space) {
    constexpr std::array<std::string_view, 5> names = {"global", "local", "constant", "private", "generic"};
    return names[static_cast<size_t>(space)];
}

bool needs_small_kernels(const Capabilities& device) { return device.platform == "rusticl"; }

// Three lanes go one by one: vload3 and vstore3 are under test, and must not block other cases.
std::string load_item(VectorType type, std::string_view bytes, size_t stride) {
    if (type.width == 3) {
        const std::string array = text("((global const {}*){})", name_of(type.element), bytes);
        return text("({0})({1}[3 * i], {1}[3 * i + 1], {1}[3 * i + 2])", type.name(), array);
    }
    const std::string index = stride == type.width ? "i" : text("{} * i", stride);
    return text("((global const {}*){})[{}]", type.name(), bytes, index);
}

std::string store_item(VectorType type, std::string_view bytes, std::string_view variable) {
    if (type.width != 3) return text("((global {}*){})[i] = {};\n", type.name(), bytes, variable);
    const std::string array = text("((global {}*){})", name_of(type.element), bytes);
    return text("{0}[3 * i] = {1}.s0;\n{0}[3 * i + 1] = {1}.s1;\n{0}[3 * i + 2] = {1}.s2;\n", array,
                variable);
}

Program StepGroup::program(std::span<const Case* const> members, const Context& context) const {
    std::vector<std::string> ids;
    for (const Case* member : members) ids.push_back(member->id);
    return assemble(ids, steps(members, context), context);
}

Program assemble(const std::vector<std::string>& ids, std::vector<std::vector<Step>> steps,
                 const Context& context) {
    auto kernels = std::make_shared<std::vector<Kernel>>();
    std::set<std::string> declarations;
    Program program;
    for (size_t member = 0; member < steps.size(); ++member) {
        if (std::ranges::any_of(steps[member], &Step::is_apart)) {
            program.can_isolate = !context.focus.isolates;
            if (context.focus.isolates) steps[member].push_back(sign_of_life());
        }
        for (size_t ordinal = 0; ordinal < steps[member].size(); ++ordinal) {
            if (!context.focus.steps.holds(ordinal)) continue;
            Step& step = steps[member][ordinal];
            step.member = member;
            step.ordinal = ordinal;
            narrow(step, context.focus.items);
            declarations.insert(step.declarations.begin(), step.declarations.end());
            if (kernels->empty() || !kernels->back().has_room_for(step)) {
                kernels->emplace_back(text("check{}", kernels->size()), context.device,
                                      context.focus.isolates);
            }
            kernels->back().add(std::move(step));
        }
    }

    program.source = preamble(context.device);
    for (const std::string& declaration : declarations) program.source += declaration + "\n";
    program.excerpts.resize(ids.size());
    for (Kernel& kernel : *kernels) program.source += "\n" + kernel.write(ids, program.excerpts);
    program.run = [kernels](Runner& runner) {
        for (const Kernel& kernel : *kernels) kernel.run(runner);
    };
    return program;
}

Program canary(VectorType type, const Context& context) {
    constexpr size_t items = 48;
    Random random(context.seed, "canary");
    auto values = std::make_shared<Column>(type.element);
    std::vector<Allowed> copies;
    for (size_t index = 0; index < items * type.width; ++index) {
        copies.push_back(Allowed::copy_of(random_value(type.element, random)));
        values->push(copies.back().likely());
    }
    Step step;
    step.body = text("const {} value = {};\n{}", type.name(), load_item(type, "$in0", type.width),
                     store_item(type, "$out0", "value"));
    step.items = items;
    step.inputs = {{values, type.width}};
    step.outputs = {{expect(std::move(copies)), type.width}};
    step.origin = [values, type](size_t, size_t index) {
        return Origin{describe((*values)[index]), static_cast<unsigned>(index % type.width)};
    };
    return assemble({"canary for " + type.name()}, {{step}}, {context.device, context.level, context.seed});
}

}  // namespace clcheck
