#include "test_conformance/collectives/collective.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

const std::vector<Type> types = {Type::Int,  Type::UInt,  Type::Long,  Type::ULong,
                                 Type::Half, Type::Float, Type::Double};

std::string missing_collectives(VectorType /*type*/, const Capabilities& device) {
    return Requirement{{"__opencl_c_work_group_collective_functions"}}.unmet_by(device);
}

std::string missing_arithmetic(VectorType /*type*/, const Capabilities& device) {
    return first_unmet({{{"cl_khr_work_group_uniform_arithmetic"}}, {.core_since = 200}}, device);
}

// Each byte of the random number names the member along one dimension.
Collective broadcast(size_t dimensions) {
    constexpr std::array calls = {
        "$f(x, k0 % size)", "$f(x, k0 % get_local_size(0), (k0 >> 8) % get_local_size(1))",
        "$f(x, k0 % get_local_size(0), (k0 >> 8) % get_local_size(1), (k0 >> 16) % get_local_size(2))"};
    const auto result = [](const Members& members, size_t, unsigned lane) {
        const std::vector<size_t>& sizes = members.stage.shape.local;
        size_t source = 0;
        for (size_t axis = sizes.size(); axis-- > 0;)
            source = source * sizes[axis] + (members.picks[0] >> 8 * axis) % sizes[axis];
        return members.value_of(source, lane);
    };
    return {"work_group_broadcast",
            calls.at(dimensions - 1),
            types,
            draw_any,
            result,
            "the value of the work-item that it names"};
}

std::vector<Shape> lines(const Limits& limits) {
    std::vector<Shape> shapes = {limits.grid({12}, {37})};
    if (limits.context.level >= Level::Quick)
        shapes.insert(shapes.end(), {limits.grid({5}, {256}), limits.grid({8}, {1})});
    if (limits.context.level >= Level::Full)
        shapes.insert(shapes.end(), {limits.grid({3}, {limits.group_size}), limits.grid({40}, {5})});
    return shapes;
}

void add_variant(Catalogue& catalogue, const std::string& variant, size_t dimensions, Shapes shapes) {
    const Section basic{"work_group", "work-group-functions", missing_collectives};
    const Section arithmetic{"work_group", "work-group-collective-uniform-arithmetic-functions",
                             missing_arithmetic};
    Team team{std::move(shapes)};
    add_pieces(team, basic, broadcast(dimensions), variant);
    for (const Collective& vote : votes("work_group")) add_pieces(team, basic, vote, variant);
    for (const Operation& operation : operations()) {
        for (const Collective& fold : folds("work_group", operation, types))
            add_pieces(team, operation.is_basic ? basic : arithmetic, fold, variant);
    }
    add_team(catalogue, std::move(team));
}

}  // namespace

void add_work_group(Catalogue& catalogue) {
    add_variant(catalogue, "buffer", 1, lines);
    add_variant(catalogue, "divergent", 1,
                [](const Limits& limits) { return std::vector{limits.grid({12}, {21})}; });
    add_variant(catalogue, "plane", 2, [](const Limits& limits) {
        return std::vector{limits.grid({3, 4}, {7, 5})};
    });
    add_variant(catalogue, "volume", 3, [](const Limits& limits) {
        return std::vector{limits.grid({2, 3, 2}, {4, 3, 5})};
    });
}

}  // namespace clcheck
