#include "harness/base/text.hpp"
#include "harness/teams/team.hpp"
#include "test_conformance/programs/evaluate.hpp"
#include "test_conformance/programs/generate.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

using namespace programs;

constexpr unsigned in_smoke = 2;
// These are the same with every seed, so that an id names one program.
constexpr unsigned in_quick = 16;
constexpr unsigned in_full = 100;

constexpr std::array<Kind, 6> kinds = {{
    {.name = "scalars"},
    {.name = "lanes", .has_vectors = true},
    {.name = "control", .has_control = true},
    {.name = "arrays", .has_vectors = true, .has_control = true, .has_arrays = true},
    {.name = "exchanges", .has_vectors = true, .has_control = true, .has_barriers = true},
    {.name = "reals", .has_vectors = true, .has_control = true, .has_floating = true},
}};

// The same for every device with the types, so that a program does not change with a device's subnormals.
Capabilities weakest(Capabilities device) {
    device.single.subnormals = device.doubles.subnormals = false;
    return device;
}

struct Subject {
    const Kind& kind;
    unsigned number;
    std::shared_ptr<const Vocabulary> vocabulary;

    Tree tree(const Context& context) const {
        const Random random(number < in_quick ? 0 : context.seed, text("{} {}", kind.name, number));
        Tree made = generate(kind, *vocabulary, weakest(context.device), random);
        for (const uint32_t cut : context.focus.cuts) apply_cut(made, cut);
        return made;
    }
};

// Three lanes take the room of four.
Column padded(VectorType type, const std::vector<Scalar>& lanes) {
    Column column(type.element);
    for (size_t index = 0; index < lanes.size(); ++index) {
        column.push(lanes[index].bits);
        if (type.width == 3 && index % 3 == 2) column.push(0);
    }
    return column;
}

// A whole program has too many inputs for them to tell anything.
Describe inputs_of(const std::shared_ptr<const Tree>& tree, std::vector<size_t> inputs, unsigned width) {
    if (inputs.size() > 3) inputs.clear();
    return [=](size_t index) {
        const size_t item = index / width;
        std::string words = text("work-item {}, lane {}", item, index % width);
        for (const size_t variable : inputs) {
            const size_t count = tree->variables[variable].length * tree->variables[variable].type.width;
            words += text("; v{} =", variable);
            for (size_t at = item * count; at < (item + 1) * count; ++at)
                words += " " + describe(tree->inputs[variable][at]);
        }
        return words;
    };
}

void fill(Tree tree, Stage& stage) {
    tree.group_size = stage.shape.group_size();
    tree.items = stage.shape.items();
    const Capabilities device = weakest(stage.context.device);
    Machine machine(tree, device);
    if (!machine.run(tree.statements))
        throw std::logic_error("a random program is undefined at this group size");
    const Listing listing = listing_of(tree);
    for (const size_t variable : listing.inputs)
        stage.input(padded(tree.variables[variable].type, tree.inputs[variable]));
    const auto kept = std::make_shared<const Tree>(tree);
    for (const Statement* statement : listing.outputs) {
        const VectorType type = statement->operands[0].type;
        Results results;
        for (const std::optional<Scalar>& value : machine.observed[statement->number])
            results.push_back(value ? std::optional(Allowed::bits(*value)) : std::nullopt);
        results.resize(tree.items * type.width);
        stage.output(type.element, std::move(results), inputs_of(kept, listing.inputs, type.width));
    }
}

Script script_of(const Tree& tree) {
    const Listing listing = listing_of(tree);
    return {{listing.statements},
            [tree](Stage& stage) { fill(tree, stage); },
            "#pragma OPENCL FP_CONTRACT OFF",
            listing.locals,
            listing.local_bytes,
            [items = tree.items, size = tree.group_size](const Limits& limits) {
                const size_t fitting = std::min(size, limits.group_size);
                return std::vector{limits.grid({items / fitting}, {fitting})};
            }};
}

// A cut that leaves a call undefined, or no result at all, would fail on any driver.
std::optional<uint32_t> next_cut(const Tree& tree, const Capabilities& device,
                                 const std::set<uint32_t>& tried) {
    for (const uint32_t cut : cuts_of(tree)) {
        if (tried.contains(cut)) continue;
        Tree smaller = tree;
        apply_cut(smaller, cut);
        Machine machine(smaller, device);
        if (machine.run(smaller.statements) && !machine.observed.empty()) return cut;
    }
    return std::nullopt;
}

}  // namespace

void add_programs(Catalogue& catalogue) {
    const auto vocabulary = std::make_shared<const Vocabulary>(vocabulary_of(catalogue));
    for (const Kind& kind : kinds) {
        const auto about = topic({std::string(kind.name)}, "operators",
                                 "a program gives what its calls and statements give, one after another");
        Team team{.is_fuzzed = true};
        for (unsigned number = 0; number < in_full; ++number) {
            const Subject subject{kind, number, vocabulary};
            team.pieces.push_back(
                {case_id("programs", kind.name, text("n{:04}", number), "buffer"),
                 number < in_smoke   ? Level::Smoke
                 : number < in_quick ? Level::Quick
                                     : Level::Full,
                 12,
                 about,
                 Type::UInt,
                 [subject](const Context& context) { return script_of(subject.tree(context)); },
                 {},
                 [subject](const Context& context, const std::set<uint32_t>& tried) {
                     return next_cut(subject.tree(context), weakest(context.device), tried);
                 }});
        }
        add_team(catalogue, std::move(team));
    }
}

}  // namespace clcheck
