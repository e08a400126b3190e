#include "harness/base/text.hpp"
#include "harness/teams/team.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

// The numbers that a copy is given, as `n[0]` and so on, and the elements that it then moves.
struct Plan {
    std::vector<uint64_t> numbers;
    // From where, to where.
    std::vector<std::pair<size_t, size_t>> moves{};
};

struct Copy {
    std::string function;
    std::string variant;
    // From `source` to `target`, which each hold `$room` elements. All work-items read on without a barrier.
    std::string code;
    Plan (*plan)(size_t room, bool is_to_local, size_t round, Random&);
    std::string gives;
    Requirement requirement{};
    const char* anchor = "async-copies";
};

// `n[0]` elements from `n[1]` to `n[2]`: all, one, then any.
Plan plain(size_t room, bool /*is_to_local*/, size_t round, Random& random) {
    const size_t count = round == 0 ? room : round == 1 ? 1 : 1 + random.below(room);
    const size_t from = random.below(room - count + 1);
    Plan plan{{count, from, random.below(room - count + 1)}};
    for (size_t index = 0; index < count; ++index)
        plan.moves.emplace_back(from + index, plan.numbers[2] + index);
    return plan;
}

// `n[0]` elements, `n[1]` apart in global memory.
Plan strided(size_t room, bool is_to_local, size_t round, Random& random) {
    const size_t stride = round == 0 ? 3 : round == 1 ? 1 : 1 + random.below(room);
    Plan plan{{(room - 1) / stride + 1, stride}};
    for (size_t index = 0; index < plan.numbers[0]; ++index)
        plan.moves.emplace_back(index * (is_to_local ? stride : 1), index * (is_to_local ? 1 : stride));
    return plan;
}

// Elements, lines and planes; then for each side its offset, line and plane.
template <bool HasPlanes>
Plan boxed(size_t room, bool /*is_to_local*/, size_t /*round*/, Random& random) {
    while (true) {
        Plan plan{{1 + random.below(4), 1 + random.below(3), HasPlanes ? 1 + random.below(3) : 1}};
        std::vector<uint64_t>& n = plan.numbers;
        for (int side = 0; side < 2; ++side) {
            n.push_back(random.below(3));
            n.push_back(n[0] + random.below(3));
            n.push_back(n.back() * n[1] + random.below(3));
        }
        for (size_t index = 0; index < n[0] * n[1] * n[2]; ++index) {
            const auto place = [&](size_t side) {
                return n[side] + index % n[0] + index / n[0] % n[1] * n[side + 1] +
                       index / n[0] / n[1] * n[side + 2];
            };
            plan.moves.emplace_back(place(3), place(6));
        }
        if (std::max(n[3] + n[2] * n[5], n[6] + n[2] * n[8]) <= room) return plan;
    }
}

constexpr const char* waiting = ";\nwait_group_events(1, &event);";

std::vector<Copy> copies_of_every_type() {
    return {{"async_work_group_copy", "buffer",
             text("event_t event = $f(target + n[2], source + n[1], n[0], 0){}", waiting), plain,
             "copies the elements and no others"},
            {"async_work_group_strided_copy", "buffer",
             text("event_t event = $f(target, source, n[0], n[1], 0){}", waiting), strided,
             "gathers from global memory, or scatters into it"}};
}

std::vector<Copy> copies_of_some_types() {
    const std::string gives = "returns when the copies of its events are complete";
    const std::string first_half = "async_work_group_copy(target + n[2], source + n[1], (n[0] + 1) / 2, 0)";
    const std::string second_half =
        "async_work_group_copy(target + n[2] + (n[0] + 1) / 2, source + n[1] + (n[0] + 1) / 2, n[0] / 2, ";
    const Requirement extended{{"cl_khr_extended_async_copies"}};
    return {
        {"wait_group_events", "buffer",
         text("event_t events[2];\nevents[0] = {};\nevents[1] = {}0);\n$f(2, events);", first_half,
              second_half),
         plain, gives},
        {"wait_group_events", "shared_event",
         text("event_t event = {};\nevent = {}event){}", first_half, second_half, waiting), plain, gives},
        {"wait_group_events", "loop",
         "for (uint done = 0; done < n[0]; done += 5) {\n"
         "    event_t event = async_work_group_copy(target + n[2] + done, source + n[1] + done, min(5u, n[0] "
         "- done), 0);\n"
         "    $f(1, &event);\n}",
         plain, gives},
        // The second copy puts right what the first has put into the last element.
        {"async_work_group_copy_fence",
         "buffer",
         text("event_t event = async_work_group_copy(target + n[2] + n[0] - 1, source, 1, "
              "0);\n$f(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
              "event = async_work_group_copy(target + n[2], source + n[1], n[0], event){}",
              waiting),
         plain,
         "orders the copies before it and after it",
         {{"cl_khr_async_work_group_copy_fence"}}},
        {"async_work_group_copy_2D2D", "buffer",
         text("event_t event = $f(target, n[6], source, n[3], sizeof *source, n[0], n[1], n[4], n[7], 0){}",
              waiting),
         boxed<false>, "copies the lines and nothing between them", extended, "extended-async-copies"},
        {"async_work_group_copy_3D3D", "buffer",
         text("event_t event = $f(target, n[6], source, n[3], sizeof *source, n[0], n[1], n[2], n[4], n[5], "
              "n[7], n[8], 0){}",
              waiting),
         boxed<true>, "copies the planes and nothing between them", extended, "extended-async-copies"},
    };
}

constexpr const char* filling =
    "for (uint k = lid; k < $room; k += size) $tile[k] = ((global const $P*)$in1)[group * $room + k];";

constexpr const char* to_local = R"(
global const uint* const n = (global const uint*)$in0;
global const $T* const source = (global const $T*)$in2 + group * $room;
local $T* const target = (local $T*)$tile;
$code
for (uint k = lid; k < $room; k += size) ((global $P*)$out0)[group * $room + k] = $tile[k];
)";

constexpr const char* to_global = R"(
global const uint* const n = (global const uint*)$in0;
local const $T* const source = (local const $T*)$tile;
global $T* const target = (global $T*)$out0 + group * $room;
$code
)";

void fill(const Copy& copy, VectorType type, bool is_to_local, size_t room, Stage& stage) {
    const Plan plan = copy.plan(room, is_to_local, stage.round, stage.random);
    const size_t lanes = type.padded_width();
    const Column in_local = plain_values(type.element, stage.shape.groups() * room * lanes, stage.random);
    const Column in_global = plain_values(type.element, in_local.size(), stage.random);
    const Column& source = is_to_local ? in_global : in_local;
    Results results = is_to_local ? results_of(in_local) : Results(in_local.size());
    for (size_t group = 0; group < stage.shape.groups(); ++group) {
        for (const auto& [from, to] : plan.moves) {
            for (size_t lane = 0; lane < lanes; ++lane) {
                Allowed copied = Allowed::bits(source[(group * room + from) * lanes + lane]);
                if (lane == type.width)
                    copied.or_warn(
                        "the padding of three lanes was not copied; they are to behave as four, but padding "
                        "has no value");
                results[(group * room + to) * lanes + lane] = copied;
            }
        }
    }
    std::vector<std::string> numbers;
    for (const uint64_t number : plan.numbers) numbers.push_back(std::to_string(number));
    stage.input(column_of(Type::UInt, plan.numbers));
    stage.input(in_local);
    stage.input(in_global);
    stage.output(type.element, std::move(results), [=](size_t index) {
        return text("n = {}; element {}, lane {}, of group {}", join(numbers, ", "), index / lanes % room,
                    index % lanes, index / lanes / room);
    });
}

Piece copy_piece(const Copy& copy, VectorType type, bool is_to_local) {
    const auto write = [=](const Context& context) {
        const size_t room = std::clamp<size_t>(local_budget(context.device) / type.size(), 4, 23);
        const auto resolve = [&](const std::string& code) {
            return filled(code, {{"$code", copy.code},
                                 {"$f", copy.function},
                                 {"$room", std::to_string(room)},
                                 {"$T", type.name()},
                                 {"$P", VectorType{type.element, type.padded_width()}.name()}});
        };
        return Script{{resolve(filling), resolve(is_to_local ? to_local : to_global)},
                      [=](Stage& stage) { fill(copy, type, is_to_local, room, stage); },
                      "",
                      resolve("local $P $tile[$room];"),
                      room * type.size()};
    };
    const bool is_in_smoke =
        is_to_local && copy.variant == "buffer" && (type.width == 1 || type == VectorType{Type::Float, 4});
    return {case_id("async_copy", copy.function, type.name() + (is_to_local ? "_local" : "_global"),
                    copy.variant),
            is_in_smoke ? Level::Smoke : Level::Quick,
            4,
            topic({copy.function}, copy.anchor, text("{} {}", copy.function, copy.gives)),
            type.element,
            write,
            needs({copy.requirement})};
}

Piece prefetch_piece(VectorType type, std::string_view variant) {
    const auto fill = [type](Stage& stage) {
        const Column values =
            plain_values(type.element, stage.shape.items() * type.padded_width(), stage.random);
        stage.input(values);
        stage.output(type.element, results_of(values));
    };
    const auto write = [=](const Context&) {
        return Script{{filled("prefetch((global const $T*)$in0 + gid, $count);\n((global $P*)$out0)[gid] = "
                              "((global const $P*)$in0)[gid];",
                              {{"$count", variant == "buffer" ? "(size_t)(size - lid)" : "size - lid"},
                               {"$T", type.name()},
                               {"$P", VectorType{type.element, type.padded_width()}.name()}})},
                      fill};
    };
    return {case_id("async_copy", "prefetch", type.name() + "_global", variant),
            type.width == 1 ? Level::Smoke : Level::Quick,
            1,
            topic({"prefetch"}, "async-copies", "prefetch changes nothing"),
            type.element,
            write};
}

std::vector<Shape> shapes(const Limits& limits) {
    std::vector<Shape> all(by_level<size_t>(limits.context.level, 1, 4, 16), limits.grid({2, 1}, {3, 3}));
    if (limits.context.level >= Level::Full)
        all.insert(all.end(), {limits.grid({3}, {1}), limits.grid({3}, {64})});
    return all;
}

}  // namespace

void add_async_copy(Catalogue& catalogue) {
    Team team{shapes};
    const auto add = [&](const Copy& copy, VectorType type) {
        for (const bool is_to_local : {true, false})
            team.pieces.push_back(copy_piece(copy, type, is_to_local));
    };
    for (const Copy& copy : copies_of_every_type()) {
        for (const Type element : all_types) {
            for (const unsigned width : all_widths) add(copy, {element, width});
        }
    }
    for (const Copy& copy : copies_of_some_types()) {
        for (const VectorType type : {VectorType{Type::UChar}, {Type::Short, 3}, {Type::Float, 4}})
            add(copy, type);
    }
    for (const Type element : all_types) {
        for (const unsigned width : all_widths)
            team.pieces.push_back(prefetch_piece({element, width}, "buffer"));
    }
    team.pieces.push_back(prefetch_piece({Type::Float}, "uint_count"));
    add_team(catalogue, std::move(team));
}

}  // namespace clcheck
