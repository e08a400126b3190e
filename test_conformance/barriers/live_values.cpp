#include "harness/base/text.hpp"
#include "test_conformance/barriers/placement.hpp"

// Values that a work-item holds across a barrier. A CPU driver must save them for each work-item, or compute
// them again.
namespace clcheck {
namespace {

struct State {
    int64_t u;
    int64_t v;
    int64_t c;
};

// Each step keeps small whole numbers exact in every type: they start within 3, and two steps stay within
// 127.
struct Arithmetic {
    const char* name;
    const char* code;
    State (*step)(State);
    bool takes_integers = true;
    bool takes_floating = true;
};

State crossed(State s) { return {s.u + s.v * s.c, s.u - s.v * s.c, s.c}; }

constexpr std::array<Arithmetic, 6> arithmetics = {{
    {"live_fma", "w = fma(v, c, u); v = fma(v, -c, u); u = w;", crossed, false},
    {"live_multiply_add", "w = u + v * c; v = u - v * c; u = w;", crossed},
    {"live_swap", "w = u; u = v + c; v = w;",
     [](State s) {
         return State{s.v + s.c, s.u, s.c};
     }},
    {"live_min_max", "w = max(u, v); v = min(u, v) + c + c; u = w;",
     [](State s) {
         return State{std::max(s.u, s.v), std::min(s.u, s.v) + 2 * s.c, s.c};
     }},
    {"live_conditional", "w = u < v ? c : u; v = v + w; u = u + c;",
     [](State s) {
         return State{s.u + s.c, s.v + (s.u < s.v ? s.c : s.u), s.c};
     }},
    {"live_bits", "w = u ^ v; v = (v << 1) | c; u = w + c;",
     [](State s) {
         return State{(s.u ^ s.v) + s.c, s.v * 2 | s.c, s.c};
     },
     true, false},
}};

// Where `c` comes from.
constexpr std::array<const char*, 3> factors = {"source[2 * size + lid]", "source[2 * size]", "($T)2"};

Routine live_routine(const Arithmetic& arithmetic, VectorType type, size_t factor, bool exchanges) {
    Routine routine{text("$T u = source[lid], v = source[size + lid], w;\nconst $T c = "
                         "{0};\n{1}\n{2}$sync;\n{3}{1}\nresult[lid] = u;\nresult[size + lid] = v;",
                         factors.at(factor), arithmetic.code, exchanges ? "tile[lid] = v;\n" : "",
                         exchanges ? "v = tile[size - 1 - lid];\n" : ""),
                    type, 3, 2};
    if (exchanges) routine.tiles = {"tile"};
    routine.model = [=, &arithmetic](const Shape& shape, Random& random, std::vector<Scalar>& inputs,
                                     Results& results) {
        const size_t count = shape.group_size() * type.width;
        const int lowest =
            is_floating(type.element) || (is_signed(type.element) && arithmetic.takes_floating) ? -3 : 0;
        std::vector<State> states(count);
        for (State& state : states)
            state = {random.between(lowest, 3), random.between(lowest, 3), random.between(1, 3)};
        for (const auto part : {&State::u, &State::v, &State::c}) {
            for (const State& state : states) inputs.push_back(whole(type.element, state.*part));
        }
        std::vector<State> halfway;
        for (size_t index = 0; index < count; ++index)
            halfway.push_back(
                arithmetic.step({states[index].u, states[index].v,
                                 factor == 2 ? 2 : states[factor == 0 ? index : index % type.width].c}));
        for (size_t index = 0; index < count; ++index) {
            states[index] = halfway[index];
            if (exchanges)
                states[index].v =
                    halfway[count - type.width - index / type.width * type.width + index % type.width].v;
            states[index] = arithmetic.step(states[index]);
        }
        for (const auto part : {&State::u, &State::v}) {
            for (const State& state : states) results.emplace_back(exactly_whole(type.element, state.*part));
        }
    };
    return routine;
}

}  // namespace

// `quick` has every floating type under the two multiplications in each plain form, and a sample of the rest.
void add_live_values(Team& team) {
    size_t turn = 0;
    for (const Arithmetic& arithmetic : arithmetics) {
        const auto about = topic({arithmetic.name, "live_values"}, "synchronization-functions",
                                 "a barrier leaves a work-item's private values as they are");
        for (const Type element : all_types) {
            if (!(is_floating(element) ? arithmetic.takes_floating : arithmetic.takes_integers)) continue;
            const auto add = [&](VectorType type, std::string_view variant, Level level,
                                 const Placement& placement, size_t factor, bool exchanges) {
                const std::vector<size_t> sizes = {
                    &placement == placements().data() ? 64 : sampled_sizes(turn)[turn % 2]};
                team.pieces.push_back({case_id("barriers", arithmetic.name, type.name(), variant), level, 8,
                                       about, element, [=, &arithmetic, &placement](const Context& context) {
                                           return placed(live_routine(arithmetic, type, factor, exchanges),
                                                         placement, {}, sizes, context);
                                       }});
            };
            const auto sampled = [&](size_t one_in) {
                return ++turn % one_in == 0 ? Level::Quick : Level::Full;
            };
            const bool is_fused = is_floating(element) && arithmetic.step == crossed;
            const Placement& plain = placements()[0];
            add({element}, "buffer",
                element == Type::Float       ? Level::Smoke
                : arithmetic.step == crossed ? Level::Quick
                                             : sampled(2),
                plain, 0, false);
            add({element}, "shared_factor", is_fused ? Level::Quick : Level::Full, plain, 1, false);
            add({element}, "constant_factor", is_fused ? Level::Quick : Level::Full, plain, 2, false);
            add({element}, "exchanged", is_fused ? Level::Quick : sampled(5), plain, 0, true);
            const size_t number =
                static_cast<size_t>(&arithmetic - arithmetics.data()) + static_cast<size_t>(element);
            add({element, std::array{2U, 4U, 8U, 16U}[number % 4]}, "buffer", sampled(5), plain, 0, false);
            const Placement& other = placements()[1 + number % (placements().size() - 1)];
            add({element}, other.name, sampled(5), other, 0, number % 2 == 0);
        }
    }
}

}  // namespace clcheck
