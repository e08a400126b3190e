#include "harness/base/text.hpp"
#include "harness/teams/team.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

using Dimensions = std::array<uint32_t, 3>;

struct Variant {
    const char* name;
    Shapes shapes;
    Level level = Level::Quick;
    // The dimension is a constant, and does not come from a buffer.
    bool is_literal = false;
    // Dimensions that no launch has are variants of their own, so that they hide nothing.
    bool is_out_of_range = false;
    bool is_non_uniform = false;
    bool is_driver_sized = false;
};

// One work-item along one dimension. As it stands, it is what a dimension out of range gives.
struct Axis {
    uint64_t index = 0;
    uint64_t global = 1;
    uint64_t enqueued = 1;
    uint64_t offset = 0;

    uint64_t local() const { return std::min(enqueued, global - index / enqueued * enqueued); }
};

struct Item {
    size_t dimensions;
    std::array<Axis, 4> axes;
};

Item item_of(const Shape& shape, size_t index) {
    Item item{shape.global.size(), {}};
    for (size_t axis = 0; axis < item.dimensions; ++axis) {
        item.axes[axis] = {index % shape.global[axis], shape.global[axis],
                           shape.local.empty() ? 1 : shape.local[axis],
                           shape.offset.empty() ? 0 : shape.offset[axis]};
        index /= shape.global[axis];
    }
    return item;
}

uint64_t global_linear_id(const Item& item, Axis /*axis*/) {
    const auto& [x, y, z, none] = item.axes;
    return x.index + x.global * (y.index + y.global * z.index);
}

uint64_t local_linear_id(const Item& item, Axis /*axis*/) {
    const auto& [x, y, z, none] = item.axes;
    return x.index % x.enqueued + x.local() * (y.index % y.enqueued + y.local() * (z.index % z.enqueued));
}

struct Query {
    const char* name;
    const char* gives;
    uint64_t (*value)(const Item&, Axis);
    bool takes_dimension = true;
    int since = 0;
    // Where the driver chooses the groups: an expression that gives what groups of one would.
    const char* for_any_groups = "$call";
};

// `$size` is the size of a whole group.
const std::array<Query, 11> queries = {{
    {"get_work_dim", "the number of dimensions",
     [](const Item& item, Axis) -> uint64_t { return item.dimensions; }, false},
    {"get_global_size", "the global size, or 1", [](const Item&, Axis axis) { return axis.global; }},
    {"get_global_id", "the id with its offset, or 0",
     [](const Item&, Axis axis) { return axis.offset + axis.index; }},
    {"get_global_offset", "the offset, or 0", [](const Item&, Axis axis) { return axis.offset; }},
    {"get_local_size", "the size of this group, or 1", [](const Item&, Axis axis) { return axis.local(); },
     true, 0, "get_local_id($d) < $call && $call <= $size"},
    {"get_enqueued_local_size", "the size of a whole group, or 1",
     [](const Item&, Axis axis) { return axis.enqueued; }, true, 200, "get_local_size($d) <= $call"},
    {"get_local_id", "the id in the group, or 0",
     [](const Item&, Axis axis) { return axis.index % axis.enqueued; }, true, 0,
     "$call - (get_global_id($d) - get_global_offset($d)) % $size"},
    {"get_num_groups", "the number of groups, or 1",
     [](const Item&, Axis axis) { return (axis.global + axis.enqueued - 1) / axis.enqueued; }, true, 0,
     "$call - (get_global_size($d) + $size - 1) / $size + get_global_size($d)"},
    {"get_group_id", "the group's id, or 0",
     [](const Item&, Axis axis) { return axis.index / axis.enqueued; }, true, 0,
     "$call * $size + get_local_id($d)"},
    {"get_global_linear_id", "the linear id without the offset", global_linear_id, false, 200},
    {"get_local_linear_id", "the linear id in the group", local_linear_id, false, 200,
     "$call - (get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * "
     "get_local_id(2)))"},
}};

// A work-item finds its place without the function under test, unless that is get_global_id.
constexpr const char* located = R"(
global const uint* const given = (global const uint*)$in0;
const uint x = (uint)get_global_id(0) - given[0], y = (uint)get_global_id(1) - given[1], z = (uint)get_global_id(2) - given[2];
if (x < given[3] && y < given[4] && z < given[5]) {
    global uint* const words = (global uint*)$out0 + 2 * $count * (x + given[3] * (y + given[4] * z));
$calls}
)";

void fill(const Query& query, size_t calls, Dimensions dimensions, Stage& stage) {
    std::vector<uint64_t> given;
    const Item first = item_of(stage.shape, 0);
    for (size_t axis = 0; axis < 6; ++axis)
        given.push_back(axis < 3 ? first.axes[axis].offset : first.axes[axis - 3].global);
    given.insert(given.end(), dimensions.begin(), dimensions.end());
    stage.input(column_of(Type::UInt, given));
    Results words;
    for (size_t index = 0; index < stage.shape.items() * calls; ++index) {
        const Item item = item_of(stage.shape, index / calls);
        const uint64_t value = query.value(item, item.axes[std::min(dimensions[index % calls], 3U)]);
        for (const uint64_t word : {value & 0xffffffff, (value >> 16 ^ value >> 48) & 0xffffffff})
            words.push_back(Allowed::bits({Type::UInt, word}));
    }
    stage.output(Type::UInt, std::move(words), [calls, dimensions](size_t index) {
        return text("{}work-item {}, the {} bits",
                    calls == 1 ? "" : text("dimension {}, ", dimensions[index / 2 % calls]),
                    index / 2 / calls, index % 2 == 0 ? "low 32" : "higher");
    });
}

Script script_of(const Query& query, const Variant& variant, const Capabilities& device) {
    const Dimensions dimensions =
        variant.is_out_of_range ? Dimensions{3, 64, 0xffffffff} : Dimensions{0, 1, 2};
    const size_t calls = query.takes_dimension ? dimensions.size() : 1;
    std::string statements;
    for (size_t call = 0; call < calls; ++call) {
        const std::string value = filled(
            variant.is_driver_sized ? query.for_any_groups : "$call",
            {{"$call", text("{}({})", query.name, query.takes_dimension ? "$d" : "")},
             {"$size", device.language >= 200 ? "get_enqueued_local_size($d)" : "get_local_size($d)"},
             {"$d", variant.is_literal ? text("{}u", dimensions[call]) : text("given[{}]", 6 + call)}});
        // The shift shows a compiler that takes the result for small.
        statements +=
            text("    {{ const size_t r = {}; words[{}] = r; words[{}] = r >> 16 ^ r >> 24 >> 24; }}\n",
                 value, 2 * call, 2 * call + 1);
    }
    return {{filled(located, {{"$count", std::to_string(calls)}, {"$calls", statements}})},
            [=, &query](Stage& stage) { fill(query, calls, dimensions, stage); }};
}

Shape from(std::vector<size_t> offset, Shape shape) {
    shape.offset = std::move(offset);
    return shape;
}

std::vector<Shape> even_shapes(const Limits& limits) {
    std::vector<Shape> shapes = {limits.grid({3}, {7}), from({1000003}, limits.grid({5}, {7})),
                                 from({5, 70000}, limits.grid({2, 3}, {5, 3})),
                                 from({11, 0, 17}, limits.grid({3, 2, 4}, {2, 5, 3}))};
    if (limits.context.level >= Level::Full) {
        shapes.insert(shapes.end(), {limits.grid({2}, {limits.group_size}), limits.grid({2, 3, 2}, {1, 1, 1}),
                                     limits.grid({1, 2}, {1, 61}), limits.grid({1, 1, 2}, {1, 1, 37})});
    }
    return shapes;
}

// Past what 31 bits hold, and past 32 where size_t has more.
std::vector<Shape> far_shapes(const Limits& limits) {
    const size_t offset = limits.context.device.address_bits > 32 ? (size_t{1} << 32) - 9 : 0xf0000001;
    return {from({0x7ffffffb}, limits.grid({3}, {7})), from({offset}, limits.grid({3}, {7}))};
}

std::vector<Shape> non_uniform_shapes(const Limits& limits) {
    std::vector<Shape> shapes = even_shapes(limits);
    shapes.resize(4);
    for (Shape& shape : shapes) {
        for (size_t axis = 0; axis < shape.global.size(); ++axis) shape.global[axis] -= shape.local[axis] / 2;
    }
    return shapes;
}

std::vector<Shape> driver_sized_shapes(const Limits& /*limits*/) {
    return {{{1031}, {}}, {{12, 7, 5}, {}, {3, 2, 1}}};
}

std::vector<Shape> volume_shapes(const Limits& limits) {
    return {from({1, 2, 3}, limits.grid({2, 3, 2}, {2, 2, 3}))};
}

std::string missing_for(const Variant& variant, const Capabilities& device) {
    // Its built-in variables are vectors of three, so no module can ask the driver about a fourth.
    if (variant.is_out_of_range && device.route == "spir-v")
        return "SPIR-V has three dimensions, so the offline compiler would answer for the others";
    return variant.is_non_uniform && !device.non_uniform_groups ? "needs non-uniform work-groups" : "";
}

void add_queries(Catalogue& catalogue, const Variant& variant) {
    Team team{variant.shapes};
    for (const Query& query : queries) {
        if ((variant.is_literal || variant.is_out_of_range) && !query.takes_dimension) continue;
        team.pieces.push_back(
            {case_id("work_items", query.name, query.takes_dimension ? "uint" : "void", variant.name),
             variant.level, 2,
             topic({query.name}, "work-item-functions", text("{} gives {}", query.name, query.gives)),
             Type::UInt,
             [&query, variant](const Context& context) { return script_of(query, variant, context.device); },
             [&query, variant](const Capabilities& device) {
                 const std::string reason = missing_for(variant, device);
                 return reason.empty() ? Requirement{.core_since = query.since}.unmet_by(device) : reason;
             }});
    }
    add_team(catalogue, std::move(team));
}

struct SubGroupQuery {
    const char* name;
    size_t (*value)(size_t slot, size_t group_size, size_t sub_group);
};

size_t sub_groups_in(size_t /*slot*/, size_t group_size, size_t sub_group) {
    return (group_size + sub_group - 1) / sub_group;
}

constexpr std::array<SubGroupQuery, 6> sub_group_queries = {{
    {"get_enqueued_num_sub_groups", sub_groups_in},
    {"get_num_sub_groups", sub_groups_in},
    {"get_sub_group_size",
     [](size_t slot, size_t size, size_t sub_group) {
         return std::min(sub_group, size - slot / sub_group * sub_group);
     }},
    {"get_max_sub_group_size", [](size_t, size_t, size_t sub_group) { return sub_group; }},
    {"get_sub_group_id", [](size_t slot, size_t, size_t sub_group) { return slot / sub_group; }},
    {"get_sub_group_local_id", [](size_t slot, size_t, size_t sub_group) { return slot % sub_group; }},
}};

// A result stands where the two ids lead, so each pair of them must occur just once.
void add_sub_group_queries(Catalogue& catalogue, const Variant& variant) {
    const bool is_uniform = !variant.is_non_uniform;
    Team team{variant.shapes, true};
    for (const SubGroupQuery& query :
         std::span(sub_group_queries).first(is_uniform ? sub_group_queries.size() : 1)) {
        const auto fill = [&query](Stage& stage) {
            const size_t size = stage.shape.group_size();
            Results results;
            for (size_t place = 0; place < stage.shape.items(); ++place)
                results.push_back(
                    Allowed::bits({Type::UInt, query.value(place % size, size, stage.sub_group)}));
            stage.output(Type::UInt, std::move(results), [size, sub_group = stage.sub_group](size_t place) {
                return text("member {} of sub-group {}, of {} at most", place % size % sub_group,
                            place % size / sub_group, sub_group);
            });
        };
        const auto write = [&query, fill, is_uniform](const Context&) {
            return Script{{text("const uint r = {}();\n{} = r;", query.name,
                                is_uniform ? "if (slot < size) ((global uint*)$out0)[place]"
                                           : "((global uint*)$out0)[get_global_id(0)]")},
                          fill};
        };
        team.pieces.push_back(
            {case_id("work_items", query.name, "void", variant.name), variant.level, 1,
             topic({query.name}, "work-item-functions",
                   "a group's sub-groups are numbered from 0, and all but the last have one size"),
             Type::UInt, write,
             [variant](const Capabilities& device) { return missing_for(variant, device); }});
    }
    add_team(catalogue, std::move(team));
}

std::vector<Shape> sub_group_lines(const Limits& limits) {
    return {limits.grid({2}, {1}), limits.grid({3}, {37}), limits.grid({2}, {256})};
}

std::vector<Shape> sub_group_grids(const Limits& limits) {
    return {limits.grid({2, 2}, {32, 2}), limits.grid({2, 1}, {19, 3}), limits.grid({1, 2, 2}, {2, 5, 3})};
}

std::vector<Shape> non_uniform_line(const Limits& limits) {
    Shape shape = limits.grid({3}, {70});
    shape.global[0] -= shape.local[0] * 5 / 7;
    return {shape};
}

}  // namespace

void add_work_items(Catalogue& catalogue) {
    add_queries(catalogue, {"buffer", even_shapes, Level::Smoke});
    add_queries(catalogue, {.name = "literal", .shapes = even_shapes, .is_literal = true});
    add_queries(catalogue, {.name = "out_of_range", .shapes = volume_shapes, .is_out_of_range = true});
    add_queries(catalogue, {.name = "literal_out_of_range",
                            .shapes = volume_shapes,
                            .is_literal = true,
                            .is_out_of_range = true});
    add_queries(catalogue, {"far", far_shapes});
    add_queries(catalogue, {.name = "non_uniform", .shapes = non_uniform_shapes, .is_non_uniform = true});
    add_queries(catalogue, {.name = "driver_sized", .shapes = driver_sized_shapes, .is_driver_sized = true});
    add_sub_group_queries(catalogue, {"buffer", sub_group_lines, Level::Smoke});
    add_sub_group_queries(catalogue, {"grid", sub_group_grids});
    add_sub_group_queries(catalogue,
                          {.name = "non_uniform", .shapes = non_uniform_line, .is_non_uniform = true});
}

}  // namespace clcheck
