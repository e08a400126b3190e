#include <algorithm>

#include "harness/base/text.hpp"
#include "test_conformance/collectives/collective.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

using Collectives = std::vector<Collective>;

constexpr size_t largest_group = 96;

// The member whose value a member gets.
using Source = size_t (*)(const Members&, size_t self);

Collective moving(const char* name, std::string call, const char* whose, Source source,
                  std::vector<unsigned> widths = {1}) {
    return {name,
            std::move(call),
            all_types,
            draw_any,
            [source](const Members& members, size_t self, unsigned lane) {
                return members.value_of(source(members, self), lane);
            },
            text("the value of {}", whose),
            std::move(widths)};
}

size_t picked_by_first(const Members& members, size_t /*self*/) { return members.picks[0] % members.count; }

size_t first_active(const Members& members, size_t /*self*/) {
    return static_cast<size_t>(std::find(members.active.begin(), members.active.end(), true) -
                               members.active.begin());
}

Collectives basic() {
    Collectives all = votes("sub_group");
    all.push_back(moving("sub_group_broadcast", "$f(x, k0 % get_sub_group_size())",
                         "the member that it names", picked_by_first, all_widths));
    for (const Operation& operation : operations()) {
        if (operation.is_basic)
            std::ranges::move(folds("sub_group", operation, all_types), std::back_inserter(all));
    }
    return all;
}

Collectives arithmetic() {
    Collectives all;
    for (const Operation& operation : operations())
        std::ranges::move(folds("sub_group_non_uniform", operation, all_types), std::back_inserter(all));
    return all;
}

Collectives voting() {
    Collectives all = votes("sub_group_non_uniform");
    all.push_back({"sub_group_elect",
                   "$f()",
                   {Type::Int},
                   draw_any,
                   [](const Members& members, size_t self, unsigned) {
                       return truth(self == first_active(members, self));
                   },
                   "true for the first active member alone"});
    const auto draw = [](Members& members, Random& random) {
        draw_any(members, random);
        const Scalar common = members.values[0];
        members.values.assign(members.count, common);
        // In its lowest bit or its highest, which leaves a floating zero equal.
        Scalar& odd_one = members.values[random.below(members.count)];
        if (random.one_in(2))
            odd_one.bits ^= common.is_zero() || random.one_in(2) ? top_bit_of(common.type) : 1;
    };
    const auto all_equal = [](const Members& members, size_t self, unsigned) {
        const Scalar own = members.value(self);
        for (size_t member = 0; member < members.count; ++member) {
            const Scalar other = members.value(member);
            if (members.active[member] && other != own && !(other.is_zero() && own.is_zero()))
                return truth(false);
        }
        return truth(true);
    };
    all.push_back({"sub_group_non_uniform_all_equal",
                   "$f(x)",
                   all_types,
                   draw,
                   all_equal,
                   "whether the active members' values are equal",
                   {1},
                   VectorType{Type::Int}});
    return all;
}

bool bit_of(const Members& members, size_t member, size_t bit) {
    return bit < 128 && (members.value(member, static_cast<unsigned>(bit / 32)).bits >> bit % 32 & 1) != 0;
}

Allowed bits_below(const Members& members, size_t self, size_t end) {
    uint64_t count = 0;
    for (size_t bit = 0; bit < end; ++bit) count += bit_of(members, self, bit) ? 1 : 0;
    return Allowed::bits({Type::UInt, count});
}

// A member's own bit is set in half the cases, and some bit of a member always.
void draw_ballots(Members& members, Random& random) {
    for (size_t index = 0; index < 4 * members.count; ++index)
        members.values.push_back(whole(Type::UInt, random.bits()));
    for (size_t member = 0; member < members.count; ++member) {
        const size_t bit = random.below(std::min<size_t>(members.count, 128));
        members.values[4 * member + bit / 32].bits |= uint64_t{1} << bit % 32;
    }
}

using HasBit = bool (*)(const Members&, size_t self, size_t bit);

Collective mask(const char* name, const char* call, const char* which, HasBit has_bit) {
    const auto result = [has_bit](const Members& members, size_t self, unsigned lane) {
        uint64_t word = 0;
        for (size_t bit = 0; bit < 32; ++bit)
            word |= uint64_t{has_bit(members, self, 32 * size_t{lane} + bit)} << bit;
        return Allowed::bits({Type::UInt, word});
    };
    return {name,        call,
            {Type::Int}, draw_predicates,
            result,      text("a bit for {}", which),
            {1},         VectorType{Type::UInt, 4}};
}

Collective of_ballot(const char* name, const char* call, Type type, const char* gives,
                     Allowed (*result)(const Members&, size_t)) {
    return {name,
            call,
            {Type::UInt},
            draw_ballots,
            [result](const Members& members, size_t self, unsigned) { return result(members, self); },
            gives,
            {4},
            VectorType{type}};
}

template <bool IsHighest>
Allowed outermost_bit(const Members& members, size_t self) {
    size_t bit = IsHighest ? members.most - 1 : 0;
    while (!bit_of(members, self, bit)) bit = IsHighest ? bit - 1 : bit + 1;
    return Allowed::bits({Type::UInt, bit});
}

Collectives ballots() {
    using M = const Members&;
    return {
        moving("sub_group_non_uniform_broadcast", "$f(x, k0 % get_sub_group_size())",
               "the member that it names", picked_by_first, all_widths),
        moving("sub_group_broadcast_first", "$f(x)", "the first active member", first_active),
        mask("sub_group_ballot", "$f(x)", "each active member whose predicate holds",
             [](M members, size_t, size_t bit) {
                 return bit < members.count && members.active[bit] && members.value(bit).bits != 0;
             }),
        mask("get_sub_group_eq_mask", "$f()", "this member",
             [](M, size_t self, size_t bit) { return bit == self; }),
        mask("get_sub_group_ge_mask", "$f()", "each id from this one to the largest size",
             [](M members, size_t self, size_t bit) { return bit >= self && bit < members.most; }),
        mask("get_sub_group_gt_mask", "$f()", "each id after this one, to the largest size",
             [](M members, size_t self, size_t bit) { return bit > self && bit < members.most; }),
        mask("get_sub_group_le_mask", "$f()", "each id up to this one",
             [](M, size_t self, size_t bit) { return bit <= self; }),
        mask("get_sub_group_lt_mask", "$f()", "each id before this one",
             [](M, size_t self, size_t bit) { return bit < self; }),
        of_ballot("sub_group_inverse_ballot", "$f(x0)", Type::Int, "this member's bit",
                  [](M members, size_t self) { return truth(bit_of(members, 0, self)); }),
        of_ballot("sub_group_ballot_bit_extract", "$f(x, k % get_sub_group_size())", Type::Int,
                  "the bit that it names",
                  [](M members, size_t self) {
                      return truth(bit_of(members, self, members.picks[self] % members.count));
                  }),
        of_ballot("sub_group_ballot_bit_count", "$f(x)", Type::UInt,
                  "the number of bits set below the largest size",
                  [](M members, size_t self) { return bits_below(members, self, members.most); }),
        of_ballot("sub_group_ballot_inclusive_scan", "$f(x)", Type::UInt,
                  "the number of bits set up to this member's",
                  [](M members, size_t self) { return bits_below(members, self, self + 1); }),
        of_ballot("sub_group_ballot_exclusive_scan", "$f(x)", Type::UInt,
                  "the number of bits set below this member's",
                  [](M members, size_t self) { return bits_below(members, self, self); }),
        of_ballot("sub_group_ballot_find_lsb", "$f(x)", Type::UInt, "the lowest bit that is set",
                  outermost_bit<false>),
        of_ballot("sub_group_ballot_find_msb", "$f(x)", Type::UInt,
                  "the highest bit that is set below the largest size", outermost_bit<true>),
    };
}

// A cluster's size is a constant, so the call is one of several, which the first member's number chooses.
std::string clustered(std::string_view arguments) {
    std::string call;
    for (unsigned power = 5; power > 0; --power)
        call += text("k0 % 6 >= {0} && get_max_sub_group_size() >= {1} ? $f({2}, {1})\n        : ", power,
                     1 << power, arguments);
    return call + text("$f({}, 1)", arguments);
}

constexpr float clustered_cost = 8;

size_t cluster_size(const Members& members) {
    return std::min(size_t{1} << members.picks[0] % 6, std::bit_floor(members.most));
}

Collectives clustered_reductions() {
    Collectives all;
    for (const Operation& operation : operations()) {
        const auto result = [&operation](const Members& members, size_t self, unsigned) {
            const size_t size = cluster_size(members);
            Scalar total = operation.identity(members.type.element);
            for (size_t member = self / size * size;
                 member < std::min(members.count, (self / size + 1) * size); ++member) {
                if (members.active[member]) total = operation.combine(total, members.value(member));
            }
            return operation.allowed(total, members.stage.context.device);
        };
        all.push_back({"sub_group_clustered_reduce_" + operation.name,
                       clustered("x"),
                       operation.among(all_types),
                       operation.draw,
                       result,
                       text("the {} of the cluster's active members", operation.name),
                       {1},
                       {},
                       "sub_group_clustered_reduce"});
        all.back().cost = clustered_cost;
    }
    return all;
}

Collectives rotations() {
    Collectives both = {
        moving("sub_group_rotate", "$f(x, (int)(k0 >> 25))",
               "the member so many further on, modulo the largest size",
               [](const Members& members, size_t self) {
                   return (self + (members.picks[0] >> 25)) % members.most;
               }),
        moving("sub_group_clustered_rotate", clustered("x, (int)(k0 >> 25)"),
               "the member so many further on in its cluster", [](const Members& members, size_t self) {
                   const size_t size = cluster_size(members);
                   return self / size * size + (self + (members.picks[0] >> 25)) % size;
               })};
    both.back().cost = clustered_cost;
    return both;
}

Collectives shuffles() {
    const Source picked = [](const Members& members, size_t self) {
        return members.picks[self] % members.count;
    };
    return {
        moving("sub_group_shuffle", "$f(x, k % get_sub_group_size())", "the member that it names", picked),
        moving("sub_group_shuffle_xor", "$f(x, lane ^ k % get_sub_group_size())",
               "the member whose id differs by the mask", picked)};
}

Collectives relative_shuffles() {
    return {
        moving("sub_group_shuffle_up", "$f(x, k % (lane + 1))", "the member so many before",
               [](const Members& members, size_t self) { return self - members.picks[self] % (self + 1); }),
        moving("sub_group_shuffle_down", "$f(x, k % (get_sub_group_size() - lane))",
               "the member so many after", [](const Members& members, size_t self) {
                   return self + members.picks[self] % (members.count - self);
               })};
}

std::vector<Shape> shapes(const Limits& limits) {
    std::vector<Shape> all = {limits.grid({6}, {37})};
    if (limits.context.level >= Level::Quick)
        all.insert(all.end(), {limits.grid({6}, {64}), limits.grid({10}, {5})});
    if (limits.context.level >= Level::Full)
        all.insert(all.end(), {limits.grid({20}, {largest_group}), limits.grid({10}, {1})});
    return all;
}

// A member takes the value of the next, through memory.
Piece barrier_piece(std::string_view space, bool has_scope) {
    const auto fill = [](Stage& stage) {
        const Column values = plain_values(Type::UInt, stage.shape.items(), stage.random);
        const size_t size = stage.shape.group_size();
        Results results;
        for (size_t place = 0; place < values.size(); ++place) {
            const size_t lane = place % size % stage.sub_group;
            const size_t count = std::min(stage.sub_group, size - (place % size - lane));
            results.push_back(Allowed::bits(values[place - lane + (lane + 1) % count]));
        }
        stage.input(values);
        stage.output(Type::UInt, std::move(results));
        stage.scratch(Column(Type::UInt, values.size()));
    };
    const auto write = [=](const Context&) {
        const bool is_local = space == "local";
        return Script{
            {text("{} uint* const shared = {} - lane;\nshared[lane] = ((global const uint*)$in0)[place];\n"
                  "sub_group_barrier(CLK_{}_MEM_FENCE{});\n"
                  "((global uint*)$out0)[place] = shared[(lane + 1) % get_sub_group_size()];",
                  space, is_local ? "$tile + slot" : "(global uint*)$out1 + place",
                  is_local ? "LOCAL" : "GLOBAL", has_scope ? ", memory_scope_sub_group" : "")},
            fill,
            "",
            is_local ? text("local uint $tile[{}];", largest_group) : "",
            4 * largest_group};
    };
    return {
        case_id("sub_group", "sub_group_barrier", text("uint_{}", space), has_scope ? "scoped" : "buffer"),
        has_scope ? Level::Quick : Level::Smoke,
        3,
        topic({"sub_group_barrier"}, "synchronization-functions",
              "what a member stored before the barrier, its sub-group sees after it"),
        Type::UInt,
        write};
}

}  // namespace

void add_sub_group(Catalogue& catalogue) {
    const auto add = [&](const char* anchor, const Requirement& requirement, const Collectives& collectives) {
        const bool is_basic = requirement.any_claim.empty();
        const Section section{
            "sub_group", anchor, [requirement, is_basic](VectorType type, const Capabilities& device) {
                const bool is_extended =
                    type.width > 1 || (size_of(type.element) < 4 && !is_floating(type.element));
                return (is_basic && is_extended ? Requirement{{"cl_khr_subgroup_extended_types"}, 310}
                                                : requirement)
                    .unmet_by(device);
            }};
        for (const char* variant : {"buffer", "divergent"}) {
            Team team{shapes, true};
            for (Collective collective : collectives) {
                collective.is_partial = !is_basic;
                add_pieces(team, section, collective, variant);
            }
            add_team(catalogue, std::move(team));
        }
    };
    add("sub-group-functions", {}, basic());
    add("table-non-uniform-math-functions", {{"cl_khr_subgroup_non_uniform_arithmetic"}}, arithmetic());
    add("table-non-uniform-vote-functions", {{"cl_khr_subgroup_non_uniform_vote"}}, voting());
    add("sub-group-ballot-functions", {{"cl_khr_subgroup_ballot"}}, ballots());
    add("sub-group-clustered-reduction-functions", {{"cl_khr_subgroup_clustered_reduce"}},
        clustered_reductions());
    add("sub-group-rotate-functions", {{"cl_khr_subgroup_rotate"}, 310}, rotations());
    add("table-shuffle-functions", {{"cl_khr_subgroup_shuffle"}, 310}, shuffles());
    add("table-shuffle-relative-functions", {{"cl_khr_subgroup_shuffle_relative"}, 310}, relative_shuffles());
    add_team(catalogue, {shapes,
                         true,
                         false,
                         {barrier_piece("local", false), barrier_piece("global", false),
                          barrier_piece("local", true), barrier_piece("global", true)}});
}

}  // namespace clcheck
