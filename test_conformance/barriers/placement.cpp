#include "test_conformance/barriers/placement.hpp"

#include "harness/base/text.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

constexpr size_t groups = 3;
constexpr size_t largest = 0;

// As square as its factors allow.
std::vector<size_t> plane_of(size_t size) {
    size_t rows = 1;
    for (size_t factor = 1; factor * factor <= size; ++factor) rows = size % factor == 0 ? factor : rows;
    return {size / rows, rows};
}

std::string with_ids(const std::string& body, std::string_view index) {
    if (index != "calls")
        return text("const {} lid = get_local_id(0), size = get_local_size(0);\n{}", index, body);
    std::string spelt = replace_all(body, "lid", "get_local_id(0)");
    for (const char* before : {" ", "(", ")", "["})
        spelt = replace_all(spelt, text("{}size", before), text("{}get_local_size(0)", before));
    return replace_all(spelt, "get_local_size(0)_t", "size_t");
}

void fill(const Routine& routine, bool skips, std::string_view memory, Stage& stage) {
    Column given(Type::UInt);
    given.push(2);
    given.push(routine.inputs * stage.shape.group_size() - stage.shape.group_size() / 2);
    given.push(stage.shape.group_size());
    Column inputs(routine.type.element);
    Results results;
    for (size_t group = 0; group < stage.shape.groups(); ++group) {
        std::vector<Scalar> own;
        Results expected;
        routine.model(stage.shape, stage.random, own, expected);
        given.push(group % 3 == 1 ? 0 : 1);
        if (skips && group % 3 == 1) expected.assign(expected.size(), std::nullopt);
        for (const Scalar value : own) inputs.push(value.bits);
        results.insert(results.end(), expected.begin(), expected.end());
    }
    const size_t each = results.size() / stage.shape.groups();
    const size_t shared = routine.tiles.size() * routine.tile_elements * routine.type.width;
    stage.input(given);
    stage.input(inputs);
    stage.output(routine.type.element, std::move(results),
                 [each](size_t index) { return text("result {} of group {}", index % each, index / each); });
    if (memory == "global") stage.scratch(Column(routine.type.element, shared * stage.shape.items()));
    if (memory == "argument")
        stage.local_argument(shared * size_of(routine.type.element) * stage.shape.group_size());
}

}  // namespace

const std::vector<Placement>& placements() {
    static const std::vector<Placement> all = {
        {"buffer", "$body"},
        {"in_loop", "for (uint pass = 0; pass < given[0]; ++pass) {\n$body    $sync;\n}"},
        {"in_branch", "if (given[3 + get_group_id(0)]) {\n$body} else {\n    $sync;\n}", true},
        {"after_return", "if (!given[3 + get_group_id(0)]) return;\n$body", true},
        {"in_function", "$body", false, true},
        {"in_loop_with_exits",
         "for (uint pass = 0;; ++pass) {\n    $sync;\n    if (pass > given[0]) break;\n    if (pass == 1 || "
         "!given[3 + get_group_id(0)]) continue;\n$body}",
         true},
    };
    return all;
}

std::vector<size_t> sampled_sizes(size_t number) {
    constexpr std::array<size_t, 7> large = {256, 61, largest, 64, 127, 100, 32};
    constexpr std::array<size_t, 5> small = {5, 1, 13, 2, 3};
    return {large[number % large.size()], small[number % small.size()]};
}

Script placed(const Routine& routine, const Placement& placement, const Sharing& sharing,
              std::vector<size_t> sizes, const Context& context) {
    const bool is_global = sharing.memory == "global";
    const size_t bytes_each =
        std::max<size_t>(1, routine.tiles.size() * routine.tile_elements * routine.type.size());
    const size_t capacity =
        std::clamp<size_t>(local_budget(context.device) / bytes_each, 1, context.device.max_group_size);
    if (context.level == Level::Smoke) sizes = {13};
    if (context.level >= Level::Full) sizes.insert(sizes.end(), {1, 7, 251, largest});

    Script script;
    // It asks for no size: a call that comes first changes what a compiler makes of the routine's own.
    std::string opening = text(
        "global const uint* const given = (global const uint*)$in0;\nconst uint length = given[1];\n"
        "global const $T* const source = (global const $T*)$in1 + get_group_id(0) * given[2] * {};\n"
        "global $T* const result = (global $T*)$out0 + get_group_id(0) * given[2] * {};\n",
        routine.inputs, routine.outputs);
    const bool has_own_ids = !sharing.index.empty() && !routine.is_planar;

    std::string parameters = text("global const $T* source, global $T* result, uint length{}",
                                  has_own_ids ? "" : ", uint lid, uint size");
    std::string arguments = has_own_ids ? "source, result, length" : "source, result, length, lid, size";
    for (size_t index = 0; index < routine.tiles.size(); ++index) {
        const std::string& tile = routine.tiles[index];
        const std::string pointer = text("{} $T* const {}", is_global ? "global" : "local", tile);
        parameters += ", " + pointer;
        arguments += ", " + tile;
        if (sharing.memory == "local") {
            script.locals += text("local $T {}[{}];\n", tile, capacity * routine.tile_elements);
        } else {
            opening += text("{} = {} + given[2] * {};\n", pointer,
                            is_global ? text("(global $T*)$out1 + get_group_id(0) * given[2] * {}",
                                             routine.tiles.size() * routine.tile_elements)
                                      : "shared",
                            index * routine.tile_elements);
        }
    }
    if (sharing.memory == "argument") script.local_argument = "local $T* shared";
    std::string body = std::string(trim(routine.body)) + "\n";
    if (has_own_ids) body = with_ids(body, sharing.index);
    if (placement.is_called) {
        script.declarations = text("void $work({}) {{\n{}}}", parameters, indent(body, "    "));
        body = text("$work({});\n", arguments);
    }
    const bool is_nested = std::string_view(placement.code).ends_with("}");
    script.phases = {opening + replace_all(placement.code, "$body", is_nested ? indent(body, "    ") : body)};
    const std::string barrier =
        text("{}(CLK_{}_MEM_FENCE{})", sharing.barrier, is_global ? "GLOBAL" : "LOCAL",
             sharing.names_scope ? ", memory_scope_work_group" : "");
    for (std::string* code :
         {&script.phases[0], &script.declarations, &script.locals, &script.local_argument})
        *code = filled(*code, {{"$sync", barrier}, {"$T", routine.type.name()}});

    script.fill = [routine, skips = placement.skips, memory = sharing.memory](Stage& stage) {
        fill(routine, skips, memory, stage);
    };
    script.shapes = [sizes, capacity, is_planar = routine.is_planar](const Limits& limits) {
        std::vector<Shape> shapes;
        for (const size_t wanted : sizes) {
            const size_t size =
                std::min({wanted == largest ? capacity : wanted, capacity, limits.group_size});
            shapes.push_back(is_planar ? limits.grid({groups, 1}, plane_of(size))
                                       : limits.grid({groups}, {size}));
        }
        return shapes;
    };
    return script;
}

void add_barriers(Catalogue& catalogue) {
    for (const auto add : {add_algorithms, add_live_values, add_guards}) {
        Team team;
        add(team);
        add_team(catalogue, std::move(team));
    }
}

}  // namespace clcheck
