#include <algorithm>

#include "harness/base/text.hpp"
#include "test_conformance/rich_programs/generate.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck::rich {
namespace {

// These are the same with every seed, so that an id names one program.
constexpr unsigned fixed_programs = 6;
constexpr unsigned all_programs = 26;
// It fills a pack. These programs often crash a compiler, and then none need be built again for another's
// sake.
constexpr float cost_of_a_program = 96;
// Two local arrays, with any padding, take at most so much for each work-item.
constexpr size_t local_bytes_per_item = 256;

struct ProgramKind {
    std::string_view name;
    std::vector<Feature> stressed;
};

std::vector<ProgramKind> program_kinds() {
    using enum Feature;
    return {{"jumps", {Switch, Goto, Do, Exit, Branch, Barrier}},
            {"loops", {For, Do, RaggedLoop, Exit, Barrier, Array}},
            {"records", {Struct, Union, Vector, Array, Pointer, Copy}},
            {"routines", {Call, Struct, Pointer, Exit, Barrier}},
            {"sharing", {LocalMemory, GlobalMemory, Exchange, Atomic, Barrier}}};
}

bool has_fixed_size(const Case& member) { return member.key % 2 == 1; }
bool has_longs(const Case& member) { return member.key % 3 == 2; }

Column initial_content(const Tree& tree, size_t array, size_t count) {
    Column column(integer_of(tree.element_type(array)));
    for (size_t index = 0; index < count; ++index) column.push(tree.variables[array].content[index]);
    return column;
}

BufferHandle add_judged_array(Trial& trial, const Tree& tree, size_t array, const Column& last) {
    auto expectation = std::make_shared<Expectation>(last.type(), last.size());
    expectation->likely = last;
    expectation->poison = initial_content(tree, array, last.size());
    std::ranges::fill(expectation->counts, 1);
    expectation->allowed = [last](size_t index) { return Allowed::bits(last[index]); };
    const BufferHandle buffer = trial.output(std::move(expectation), "");
    trial.checks.back().origin = [name = tree.variables[array].name](size_t index) {
        return Origin{text("{}[{}]", name, index)};
    };
    return buffer;
}

Trial trial_of(const Tree& tree, const std::string& kernel) {
    const Outcome outcome = outcome_of(tree);
    if (!outcome.flaw.empty()) throw std::logic_error("a random program is undefined: " + outcome.flaw);
    const Grid& grid = tree.grid;
    Trial trial;
    Launch launch{kernel, {}, {grid.width * grid.groups}, {grid.width}};
    if (grid.height > 1) {
        launch.global.push_back(grid.height);
        launch.local.push_back(grid.height);
    }
    for (const size_t array : tree.functions.back().arrays) {
        const Variable& variable = tree.variables[array];
        if (variable.space == Space::Global)
            launch.arguments.emplace_back(add_judged_array(trial, tree, array, outcome.arrays.at(array)));
        if (variable.space == Space::Input)
            launch.arguments.emplace_back(
                trial.input(initial_content(tree, array, variable.content.size()).bytes()));
        if (variable.is_argument)
            launch.arguments.emplace_back(
                LocalBytes{grid.group_size() * tree.types[tree.element_type(array)].size});
    }
    trial.launches = {launch};
    return trial;
}

std::string suffix_for(size_t member) { return member == 0 ? "" : text("_{}", member); }

class RichPrograms : public Group {
  public:
    explicit RichPrograms(ProgramKind kind) : kind_(std::move(kind)) {
        families = {std::string(kind_.name)};
        rule = {"the-opencl-c-programming-language",
                "a program without races or undefined behaviour gives what its statements give"};
        is_fuzzed = true;
        weight = 0.25;
        for (uint32_t number = 0; number < all_programs; ++number) {
            const Level level = number == 0               ? Level::Smoke
                                : number < fixed_programs ? Level::Quick
                                                          : Level::Full;
            Case member{"", level, cost_of_a_program, number, 3};
            member.id = case_id("rich_programs", kind_.name, text("n{:04}", number),
                                has_fixed_size(member) ? "fixed_group" : "any_group");
            cases.push_back(std::move(member));
        }
    }

    std::string lacks(const Case& member, const Capabilities& device) const override {
        return has_longs(member) ? missing_type(Type::Long, device) : "";
    }

    std::vector<VectorType> scaffolding(const Case& /*member*/) const override { return {{Type::UInt}}; }

    Program program(std::span<const Case* const> members, const Context& context) const override {
        // Random code earns many warnings.
        Program program{preamble(context.device), "-w", {}, {}};
        std::vector<Tree> trees;
        for (const Case* member : members) {
            trees.push_back(tree_of(*member, context));
            program.excerpts.push_back(listing_of(trees.back(), suffix_for(trees.size() - 1)));
            program.source += text("\n// {}\n{}", member->id, program.excerpts.back());
        }
        program.run = [trees](Runner& runner) {
            for (size_t member = 0; member < trees.size(); ++member) {
                Tree tree = trees[member];
                const std::string kernel = std::string(kernel_name) + suffix_for(member);
                const size_t limit = runner.group_limit(kernel);
                if (!tree.is_size_fixed && tree.grid.group_size() > limit) {
                    tree.grid.height = std::min(tree.grid.height, limit);
                    tree.grid.width = limit / tree.grid.height;
                }
                Trial trial = trial_of(tree, kernel);
                trial.assign(member, 0);
                runner.run(trial);
            }
        };
        return program;
    }

    std::optional<uint32_t> next_cut(const Case& member, const Context& context,
                                     const std::set<uint32_t>& tried) const override {
        return next_cut_of(tree_of(member, context), tried);
    }

  private:
    Tree tree_of(const Case& member, const Context& context) const {
        const Capabilities& device = context.device;
        const size_t capacity =
            std::min<uint64_t>({largest_group, device.max_group_size, device.max_item_sizes.at(0),
                                local_budget(device) / local_bytes_per_item});
        const Random random(member.key < fixed_programs ? 0 : context.seed,
                            text("{} {}", kind_.name, member.key));
        Tree tree = generate(
            {kind_.stressed, has_fixed_size(member), has_longs(member), std::max<size_t>(capacity, 1)},
            random);
        if (tree.grid.height > device.max_item_sizes.at(1))
            tree.grid = {tree.grid.group_size(), 1, tree.grid.groups};
        for (const uint32_t cut : context.focus.cuts) apply_cut(tree, cut);
        return tree;
    }

    ProgramKind kind_;
};

}  // namespace
}  // namespace clcheck::rich

namespace clcheck {

void add_rich_programs(Catalogue& catalogue) {
    for (rich::ProgramKind& kind : rich::program_kinds())
        catalogue.add(std::make_unique<rich::RichPrograms>(std::move(kind)));
}

}  // namespace clcheck
