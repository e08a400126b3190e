#include <algorithm>
#include <numeric>

#include "harness/base/text.hpp"
#include "test_conformance/barriers/placement.hpp"

// What people write with barriers, in the ways that they write it. Each works for any group size.
namespace clcheck {
namespace {

constexpr size_t strided_inputs = 16;

// An operation for which the order makes no difference, on the numbers that `draw` gives.
struct Combiner {
    // Of `$x` and `$y`.
    const char* code;
    int64_t (*apply)(int64_t, int64_t);
};

constexpr Combiner sum{"$x + $y", [](int64_t x, int64_t y) { return x + y; }};
constexpr Combiner lowest{"min($x, $y)", [](int64_t x, int64_t y) { return std::min(x, y); }};
constexpr Combiner highest{"max($x, $y)", [](int64_t x, int64_t y) { return std::max(x, y); }};

// Sums stay within 2^24, as no group has more than 2^14 work-items.
bool can_sum(Type type) { return size_of(type) >= 4 || !is_signed(type); }

using Numbers = std::vector<int64_t>;

Numbers draw(Type type, size_t count, bool is_summed, Random& random) {
    const int range = is_summed ? 50 : size_of(type) == 1 ? 127 : type == Type::Half ? 2000 : 30000;
    Numbers numbers(count);
    for (int64_t& number : numbers) number = random.between(is_signed(type) ? -range : 0, range);
    return numbers;
}

void record(Type type, const Numbers& given, const Numbers& expected, std::vector<Scalar>& inputs,
            Results& results) {
    for (const int64_t number : given) inputs.push_back(whole(type, number));
    for (const int64_t number : expected) results.emplace_back(exactly_whole(type, number));
}

struct Spelling {
    const char* name;
    const char* code;
};

// `$merge` takes element `to` with element `from`, and leaves the group's result in element 0.
constexpr std::array<Spelling, 8> reductions = {{
    {"reduce_modulo", R"(
for (size_t stride = 1; stride < get_local_size(0); stride *= 2) {
    if (lid % (2 * stride) == 0 && lid + stride < size) $merge(lid, lid + stride)
    $sync;
})"},
    {"reduce_masked", R"(
for (uint stride = 1; stride < size; stride <<= 1) {
    $sync;
    if ((lid & (2 * stride - 1)) != 0 || lid + stride >= size) continue;
    $merge(lid, lid + stride)
}
$sync;)"},
    {"reduce_strided", R"(
for (int stride = 1; stride < (int)size; stride *= 2) {
    const int index = 2 * stride * lid;
    if (index + stride < (int)size) $merge(index, index + stride)
    $sync;
})"},
    {"reduce_halving", R"(
for (uint stride = 1u << (32 - clz((uint)size - 1)) >> 1; stride > 0; stride >>= 1) {
    if (lid < stride && lid + stride < size) $merge(lid, lid + stride)
    $sync;
})"},
    {"reduce_folding", R"(
uint left = size;
while (left > 1) {
    const uint kept = (left + 1) / 2;
    if (lid + kept < left) $merge(lid, lid + kept)
    left = kept;
    $sync;
})"},
    {"reduce_do_while", R"(
uint stride = 1;
do {
    if (lid % (2 * stride) == 0 && lid + stride < size) $merge(lid, lid + stride)
    $sync;
} while ((stride *= 2) < size);)"},
    {"reduce_unrolled", R"(
if (size > 8) {
    if (lid < 8) for (uint k = lid + 8; k < size; k += 8) $merge(lid, k)
    $sync;
}
if (size > 4) {
    if (lid < 4 && lid + 4 < size) $merge(lid, lid + 4)
    $sync;
}
if (lid < 2 && lid + 2 < size) $merge(lid, lid + 2)
$sync;
if (lid == 0 && size > 1) $merge(0, 1)
$sync;)"},
    {"reduce_serially", R"(
if (lid == 0) {
    for (uint k = 1; k < size; ++k) $merge(0, k)
}
$sync;)"},
}};

// Each `$merge(to, from)` becomes a statement for each array.
std::string with_merges(std::string code, const std::vector<std::pair<std::string, Combiner>>& tiles) {
    constexpr std::string_view mark = "$merge(";
    for (size_t at = code.find(mark); at != std::string::npos; at = code.find(mark)) {
        const size_t end = code.find(')', at);
        const std::string operands = code.substr(at + mark.size(), end - at - mark.size());
        const std::vector<std::string_view> places = split(operands, ',');
        std::string block = "{ ";
        for (const auto& [tile, combiner] : tiles) {
            const std::string to = text("{}[{}]", tile, places[0]);
            block += text("{} = {}; ", to,
                          filled(combiner.code, {{"$x", to}, {"$y", text("{}[{}]", tile, trim(places[1]))}}));
        }
        code.replace(at, end + 1 - at, block + "}");
    }
    return code;
}

// A strided pass over the inputs, then the tree: for a sum in one array, for the extremes in two.
Routine reduction(const Spelling& spelling, Type type, bool is_summed) {
    std::vector<std::pair<std::string, Combiner>> tiles = {{"low", lowest}, {"high", highest}};
    if (is_summed) tiles = {{"total", sum}};
    Routine routine{"", {type}, strided_inputs, tiles.size()};
    std::array<std::string, 4> parts;
    for (const auto& [tile, combiner] : tiles) {
        parts[0] += text("$T own_{} = {};\n", tile, is_summed ? "0" : "source[lid]");
        parts[1] += text("    own_{} = {};\n", tile,
                         filled(combiner.code, {{"$x", "own_" + tile}, {"$y", "source[k]"}}));
        parts[2] += text("{0}[lid] = own_{0};\n", tile);
        parts[3] += text("    result[{}] = {}[0];\n", routine.tiles.size(), tile);
        routine.tiles.push_back(tile);
    }
    routine.body =
        text("{}for (uint k = lid; k < length; k += size) {{\n{}}}\n{}$sync;{}\nif (lid == 0) {{\n{}}}",
             parts[0], parts[1], parts[2], with_merges(spelling.code, tiles), parts[3]);
    routine.model = [=](const Shape& shape, Random& random, std::vector<Scalar>& inputs, Results& results) {
        Numbers given =
            draw(type, strided_inputs * shape.group_size() - shape.group_size() / 2, is_summed, random);
        // Only one input has each extreme.
        for (int64_t& number : given) number = is_summed ? number : number / 2 + 1;
        for (const int64_t extreme :
             {*std::ranges::min_element(given) - 1, *std::ranges::max_element(given) + 1})
            given[random.below(given.size())] = extreme;
        Numbers expected;
        for (const auto& [tile, combiner] : tiles)
            expected.push_back(std::accumulate(given.begin() + 1, given.end(), given[0], combiner.apply));
        // What follows the length would spoil any of the results.
        given.resize(strided_inputs * shape.group_size(), std::ranges::max(given) + 1);
        record(type, given, expected, inputs, results);
        results.resize(tiles.size() * shape.group_size());
    };
    return routine;
}

// Each leaves the inclusive scan in `result`.
constexpr std::array<Spelling, 3> scans = {{
    {"scan_two_barriers", R"(
for (uint offset = 1; offset < size; offset *= 2) {
    const $T before = tile[lid >= offset ? lid - offset : lid];
    $sync;
    if (lid >= offset) tile[lid] = $with_before;
    $sync;
}
result[lid] = tile[lid];)"},
    {"scan_two_buffers", R"(
uint now = 0;
for (uint offset = 1; offset < size; offset <<= 1) {
    const uint to = size - now + lid;
    tile[to] = tile[now + lid];
    if (lid >= offset) $merge(to, now + lid - offset)
    now = size - now;
    $sync;
}
result[lid] = tile[now + lid];)"},
    {"scan_two_sweeps", R"(
uint stride = 1;
for (; stride < size; stride *= 2) {
    const uint index = (lid + 1) * 2 * stride - 1;
    if (index < size) $merge(index, index - stride)
    $sync;
}
for (stride /= 2; stride > 0; stride /= 2) {
    const uint index = (lid + 1) * 2 * stride - 1;
    if (index + stride < size) $merge(index + stride, index)
    $sync;
}
result[lid] = tile[lid];)"},
}};

using Model = std::function<Numbers(Numbers, const Shape&)>;

Routine on_a_tile(const std::string& code, Type type, bool is_summed, const Model& model) {
    const Combiner& combiner = is_summed ? sum : highest;
    const std::string merged =
        filled(with_merges(code, {{"tile", combiner}}),
               {{"$with_before", combiner.code}, {"$x", "tile[lid]"}, {"$y", "before"}});
    return {"tile[lid] = source[lid];\n$sync;" + merged,
            {type},
            1,
            1,
            {"tile"},
            2,
            [=](const Shape& shape, Random& random, std::vector<Scalar>& inputs, Results& results) {
                const Numbers given = draw(type, shape.group_size(), is_summed, random);
                record(type, given, model(given, shape), inputs, results);
            }};
}

Routine scan(const Spelling& spelling, Type type, bool is_summed) {
    return on_a_tile(spelling.code, type, is_summed, [is_summed](Numbers numbers, const Shape&) {
        std::partial_sum(numbers.begin(), numbers.end(), numbers.begin(), (is_summed ? sum : highest).apply);
        return numbers;
    });
}

Routine reversal(Type type, bool /*is_summed*/) {
    return on_a_tile(
        "\nresult[lid] = tile[size - 1 - lid];", type, false,
        [](const Numbers& numbers, const Shape&) { return Numbers(numbers.rbegin(), numbers.rend()); });
}

Routine transposition(Type type, bool /*is_summed*/) {
    Routine routine =
        on_a_tile(R"(
const uint columns = get_local_size(0), rows = get_local_size(1);
tile[size + get_local_id(0) * rows + get_local_id(1)] = tile[(lid + 1) % size];
$sync;
result[get_local_id(1) * columns + get_local_id(0)] = tile[size + lid];)",
                  type, false, [](const Numbers& numbers, const Shape& shape) {
                      Numbers turned(numbers.size());
                      for (size_t index = 0; index < numbers.size(); ++index)
                          turned[index % shape.local[0] * shape.local[1] + index / shape.local[0]] =
                              numbers[(index + 1) % numbers.size()];
                      return turned;
                  });
    routine.is_planar = true;
    return routine;
}

Routine butterfly(Type type, bool is_summed) {
    return on_a_tile(
        R"(
for (uint bit = 1; bit < size; bit <<= 1) {
    const $T before = tile[(lid ^ bit) < size ? lid ^ bit : lid];
    $sync;
    if ((lid ^ bit) < size) tile[lid] = $with_before;
    $sync;
}
result[lid] = tile[lid];)",
        type, is_summed, [is_summed](Numbers numbers, const Shape&) {
            for (size_t bit = 1; bit < numbers.size(); bit *= 2) {
                for (size_t index = 0; index + bit < numbers.size(); ++index) {
                    if ((index & bit) == 0)
                        numbers[index] = numbers[index + bit] =
                            (is_summed ? sum : highest).apply(numbers[index], numbers[index + bit]);
                }
            }
            return numbers;
        });
}

// Every comparison puts the smaller first, so the missing elements of a power of two need not be there.
Routine bitonic_sort(Type type, bool /*is_summed*/) {
    return on_a_tile(R"(
for (uint run = 2; run / 2 < size; run *= 2) {
    for (uint step = run / 2; step > 0; step /= 2) {
        const uint partner = step == run / 2 ? lid ^ (run - 1) : lid ^ step;
        if (lid < partner && partner < size && tile[partner] < tile[lid]) {
            const $T held = tile[lid];
            tile[lid] = tile[partner];
            tile[partner] = held;
        }
        $sync;
    }
}
result[lid] = tile[lid];)",
                     type, false, [](Numbers numbers, const Shape&) {
                         std::ranges::sort(numbers);
                         return numbers;
                     });
}

struct Algorithm {
    std::string name;
    const char* family;
    std::function<Routine(Type, bool is_summed)> routine;
};

std::vector<Algorithm> algorithms() {
    std::vector<Algorithm> all = {{"reverse", "permutation", reversal},
                                  {"transpose", "permutation", transposition},
                                  {"butterfly", "permutation", butterfly},
                                  {"bitonic_sort", "permutation", bitonic_sort}};
    for (const Spelling& each : reductions)
        all.push_back({each.name, "tree_reduction", std::bind_front(reduction, each)});
    for (const Spelling& each : scans) all.push_back({each.name, "prefix_scan", std::bind_front(scan, each)});
    return all;
}

constexpr const char* statement =
    "no work-item passes a barrier before all have reached it, and all then see what was stored before it";

void add_spellings_of_the_barrier(Team& team) {
    for (const std::string_view memory : {"local", "global"}) {
        for (const Sharing sharing :
             {Sharing{memory}, {memory, "work_group_barrier"}, {memory, "work_group_barrier", true}}) {
            team.pieces.push_back(
                {case_id("barriers", sharing.barrier, text("uint_{}", memory),
                         sharing.names_scope ? "scoped" : "buffer"),
                 Level::Smoke, 12,
                 topic({std::string(sharing.barrier)}, "synchronization-functions", statement), Type::UInt,
                 [sharing](const Context& context) {
                     return placed(reversal(Type::UInt, false), placements()[0], sharing, {61, 0}, context);
                 },
                 needs({{.core_since = sharing.barrier == "barrier" ? 0 : 200}})});
        }
    }
}

}  // namespace

// `quick` has each algorithm plainly on float, and in each placement on one type and memory that move on.
// `full` has it in each placement on every third type.
void add_algorithms(Team& team) {
    add_spellings_of_the_barrier(team);
    const std::vector<Type> types = {Type::Float, Type::Int,   Type::UChar, Type::Double, Type::UInt,
                                     Type::Short, Type::ULong, Type::Half,  Type::UShort};
    constexpr std::array<std::string_view, 4> memories = {"local", "argument", "local", "global"};
    constexpr std::array<std::string_view, 5> indexes = {"calls", "size_t", "uint", "int", ""};
    size_t turn = 0;
    for (const Algorithm& algorithm : algorithms()) {
        const auto about = topic({algorithm.name, algorithm.family}, "synchronization-functions", statement);
        for (const Placement& placement : placements()) {
            const bool is_plain = &placement == placements().data();
            for (size_t sample = 0; sample < 3; ++sample) {
                const size_t number = turn + 3 * sample;
                const Type type = types[(is_plain ? 3 * sample : number + turn / 6) % types.size()];
                const Sharing sharing{
                    is_plain && sample == 0 ? "local" : memories[(turn / 7 + number) % memories.size()],
                    "barrier", false, indexes[(is_plain ? sample : number + turn / 6) % indexes.size()]};
                const bool is_summed = can_sum(type) && (is_plain ? sample > 0 : number % 3 != 0);
                const std::vector<size_t> sizes = is_plain ? std::vector<size_t>{256, sampled_sizes(turn)[1]}
                                                           : sampled_sizes(turn + turn / 7);
                team.pieces.push_back(
                    {case_id("barriers", algorithm.name, text("{}_{}", name_of(type), sharing.memory),
                             placement.name),
                     sample > 0 ? Level::Full
                     : is_plain ? Level::Smoke
                                : Level::Quick,
                     16, about, type, [=, &placement, routine = algorithm.routine](const Context& context) {
                         return placed(routine(type, is_summed), placement, sharing, sizes, context);
                     }});
            }
            ++turn;
        }
    }
}

}  // namespace clcheck
