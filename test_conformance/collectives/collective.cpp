#include "test_conformance/collectives/collective.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

enum class Span : uint8_t { Reduce, ScanInclusive, ScanExclusive };

constexpr const char* code = R"(
const uint first = $place - $member;
const $T x = ((global const $T*)$in0)[$place], x0 = ((global const $T*)$in0)[first];
const uint k = ((global const uint*)$in1)[$place], k0 = ((global const uint*)$in1)[first];
$guard{
    const $R r = $call;
    ((global $R*)$out0)[$place] = r;
}
)";

// A call that all members must reach is made by all of them or by none.
std::vector<bool> draw_active(size_t count, size_t ordinal, bool is_partial, Random& random) {
    std::vector<bool> active(count, ordinal % 3 != 1);
    const size_t chosen = random.below(count);
    for (size_t member = 0; member < count && is_partial; ++member) {
        const std::array<bool, 5> patterns = {!random.one_in(3), member % 2 == 1, member >= chosen,
                                              member == chosen, member != chosen};
        active[member] = patterns[ordinal % patterns.size()];
    }
    return active;
}

void fill(const Collective& collective, VectorType type, bool is_divergent, Stage& stage) {
    const VectorType result = collective.result_type.value_or(type);
    const size_t size = stage.shape.group_size();
    const size_t most = stage.sub_group == 0 ? size : stage.sub_group;
    Column values(type.element);
    Column picks(Type::UInt);
    Column active(Type::UChar);
    Results results;
    for (size_t place = 0, ordinal = 0; place < stage.shape.items(); ++ordinal) {
        Members members{stage, type, std::min(most, size - place % size), most};
        collective.draw(members, stage.random);
        for (size_t member = 0; member < members.count; ++member)
            members.picks.push_back(stage.random.bits() >> 32);
        members.active = is_divergent
                             ? draw_active(members.count, ordinal, collective.is_partial, stage.random)
                             : std::vector(members.count, true);
        for (size_t member = 0; member < members.count; ++member, ++place) {
            for (unsigned lane = 0; lane < type.padded_width(); ++lane)
                values.push(members.value(member, lane % type.width).bits);
            picks.push(members.picks[member]);
            active.push(members.active[member] ? 1 : 0);
            for (unsigned lane = 0; lane < result.padded_width(); ++lane) {
                results.push_back(!members.active[member] ? std::nullopt
                                  : lane < result.width
                                      ? std::optional(collective.result(members, member, lane))
                                      : Allowed::anything(result.element));
            }
        }
    }
    for (const Column* column : {&values, &picks, &active}) stage.input(*column);
    stage.output(result.element, std::move(results), [=](size_t index) {
        const size_t place = index / result.padded_width();
        return text("member {} of {} at most, whose value is {}; group {}, lane {}", place % size % most,
                    most, describe(values[place * type.padded_width()]), place / size,
                    index % result.padded_width());
    });
}

// Whole numbers whose magnitudes add up to no more than the type holds exactly.
void draw_terms(Members& members, Random& random) {
    const Type type = members.type.element;
    if (!is_signed(type)) return draw_any(members, random);
    uint64_t room = is_floating(type) ? format_of(type).min_normal() : static_cast<uint64_t>(max_of(type));
    for (size_t left = members.count; left > 0; --left) {
        const uint64_t magnitude = std::min(room, random.below(room / left + 2));
        room -= magnitude;
        members.values.push_back(whole(type, random.one_in(3) ? -Wide{magnitude} : magnitude));
    }
    random.shuffle(members.values);
}

void draw_factors(Members& members, Random& random) {
    const Type type = members.type.element;
    uint64_t room = is_floating(type) ? format_of(type).min_normal() : static_cast<uint64_t>(max_of(type));
    for (size_t member = 0; member < members.count; ++member) {
        const uint64_t magnitude = std::min(room, 1 + random.below(3));
        room /= magnitude;
        const Wide factor = random.one_in(2) ? -Wide{magnitude} : magnitude;
        members.values.push_back(whole(type, is_signed(type) ? factor : random.bits() | 1));
    }
    random.shuffle(members.values);
}

// So few bits differ from the identity that each member can change the result.
template <bool IsInverted>
void draw_sparse_bits(Members& members, Random& random) {
    const Type type = members.type.element;
    for (size_t member = 0; member < members.count; ++member) {
        const bool has_bit = random.below(2 * members.count) < bits_of(type);
        const uint64_t bit = has_bit ? uint64_t{1} << random.below(bits_of(type)) : 0;
        members.values.push_back(Scalar::from_integer(type, IsInverted ? ~bit : bit));
    }
}

bool is_less(Scalar x, Scalar y) {
    return is_floating(x.type) ? x.real() < y.real() : x.integer() < y.integer();
}

Scalar highest(Type type) {
    return is_floating(type) ? Scalar{type, format_of(type).infinity()} : whole(type, max_of(type));
}
Scalar lowest(Type type) { return is_floating(type) ? highest(type).negated() : whole(type, min_of(type)); }
Scalar zero(Type type) { return whole(type, 0); }
Scalar one(Type type) { return whole(type, 1); }

Scalar folded(const Members& members, const Operation& operation, size_t end) {
    if (members.prefixes.empty()) {
        members.prefixes = {operation.identity(members.type.element)};
        for (size_t member = 0; member < members.count; ++member) {
            const Scalar so_far = members.prefixes.back();
            members.prefixes.push_back(
                members.active[member] ? operation.combine(so_far, members.value(member)) : so_far);
        }
    }
    return members.prefixes[end];
}

const Operation& operation_named(std::string_view name) {
    return *std::ranges::find(operations(), name, &Operation::name);
}

}  // namespace

Allowed Members::value_of(size_t member, unsigned lane) const {
    return member < count && active[member] ? Allowed::bits(value(member, lane))
                                            : Allowed::anything(type.element);
}

Allowed truth(bool holds) {
    return holds ? Allowed(Type::Int).add_bits(1, mask_of(Type::Int)) : Allowed::bits({Type::Int, 0});
}

void draw_any(Members& members, Random& random) {
    const Column values = plain_values(members.type.element, members.count * members.type.width, random);
    for (size_t index = 0; index < values.size(); ++index) members.values.push_back(values[index]);
}

// All alike, all but one, or mixed; and true is not always 1.
void draw_predicates(Members& members, Random& random) {
    const uint64_t kind = random.below(5);
    const size_t odd_one = random.one_in(3) ? members.count - 1 : random.below(members.count);
    for (size_t member = 0; member < members.count; ++member) {
        const bool holds = kind == 4 ? random.one_in(2) : (kind % 2 == 0) != (kind >= 2 && member == odd_one);
        const uint64_t nonzero =
            random.pick(std::array<uint64_t, 6>{1, 2, 0x100, 0x10000, 0x80000000, 0xffffffff});
        members.values.push_back({Type::Int, holds ? nonzero : 0});
    }
}

std::vector<Type> Operation::among(const std::vector<Type>& types) const {
    std::vector<Type> own = is_logical() ? std::vector{Type::Int} : types;
    if (!takes_floating) std::erase_if(own, is_floating);
    return own;
}

Allowed Operation::allowed(Scalar result, const Capabilities& device) const {
    if (is_logical()) return truth(result.bits != 0);
    if (!result.is_finite() && !device.config(result.type).infinities) return Allowed::anything(result.type);
    return result.is_zero() ? exactly_whole(result.type, 0) : Allowed::bits(result);
}

const std::vector<Operation>& operations() {
    static const std::vector<Operation> all = {
        {"add", true, zero,
         [](Scalar x, Scalar y) {
             return is_floating(x.type) ? Scalar::from_real(x.type, x.real() + y.real())
                                        : whole(x.type, x.bits + y.bits);
         },
         draw_terms, true},
        {"min", true, highest, [](Scalar x, Scalar y) { return is_less(y, x) ? y : x; }, draw_any, true},
        {"max", true, lowest, [](Scalar x, Scalar y) { return is_less(x, y) ? y : x; }, draw_any, true},
        {"mul", true, one,
         [](Scalar x, Scalar y) {
             return is_floating(x.type) ? Scalar::from_real(x.type, x.real() * y.real())
                                        : whole(x.type, x.bits * y.bits);
         },
         draw_factors},
        {"and", false, [](Type type) { return whole(type, -1); },
         [](Scalar x, Scalar y) { return whole(x.type, x.bits & y.bits); }, draw_sparse_bits<true>},
        {"or", false, zero, [](Scalar x, Scalar y) { return whole(x.type, x.bits | y.bits); },
         draw_sparse_bits<false>},
        {"xor", false, zero, [](Scalar x, Scalar y) { return whole(x.type, x.bits ^ y.bits); }, draw_any},
        {"logical_and", false, one,
         [](Scalar x, Scalar y) { return whole(x.type, x.bits != 0 && y.bits != 0); }, draw_predicates},
        {"logical_or", false, zero,
         [](Scalar x, Scalar y) { return whole(x.type, x.bits != 0 || y.bits != 0); }, draw_predicates},
        {"logical_xor", false, zero,
         [](Scalar x, Scalar y) { return whole(x.type, (x.bits != 0) != (y.bits != 0)); }, draw_predicates},
    };
    return all;
}

std::vector<Collective> folds(const std::string& prefix, const Operation& operation,
                              const std::vector<Type>& types) {
    std::vector<Collective> all;
    for (const auto& [span, word, whose] :
         {std::tuple(Span::Reduce, "reduce", "all members"),
          {Span::ScanInclusive, "scan_inclusive", "the members up to this one"},
          {Span::ScanExclusive, "scan_exclusive", "the members before this one, or its identity"}}) {
        const auto result = [&operation, span = span](const Members& members, size_t self, unsigned) {
            const size_t end =
                span == Span::Reduce ? members.count : self + (span == Span::ScanInclusive ? 1 : 0);
            return operation.allowed(folded(members, operation, end), members.stage.context.device);
        };
        all.push_back({text("{}_{}_{}", prefix, word, operation.name), "$f(x)", operation.among(types),
                       operation.draw, result, text("the {} of {}", operation.name, whose)});
        all.back().family = text("{}_{}", prefix, word);
    }
    return all;
}

std::vector<Collective> votes(const std::string& prefix) {
    std::vector<Collective> both;
    for (const auto& [name, operation] : {std::pair("all", "logical_and"), {"any", "logical_or"}}) {
        both.push_back(folds(prefix, operation_named(operation), {}).front());
        both.back().name = text("{}_{}", prefix, name);
        both.back().family.clear();
    }
    return both;
}

void add_pieces(Team& team, const Section& section, const Collective& given, const std::string& variant) {
    const auto collective = std::make_shared<const Collective>(given);
    std::vector<std::string> families = {given.name};
    if (!given.family.empty()) families.push_back(given.family);
    const auto about = topic(families, section.anchor, text("{} gives {}", given.name, given.gives));
    const bool is_divergent = variant == "divergent";
    const bool in_sub_groups = team.has_sub_groups;
    uint64_t turn = Random(0, given.name).below(60);
    for (const Type element : given.types) {
        for (const unsigned width : given.widths) {
            const VectorType type{element, width};
            const auto write = [collective, type, is_divergent, in_sub_groups](const Context&) {
                std::string phase = filled(code, {{"$call", collective->call},
                                                  {"$f", collective->name},
                                                  {"$guard", is_divergent ? "if ($in2[$place]) " : ""},
                                                  {"$place", in_sub_groups ? "place" : "gid"},
                                                  {"$member", in_sub_groups ? "lane" : "lid"},
                                                  {"$T", type.name()},
                                                  {"$R", collective->result_type.value_or(type).name()}});
                // The next case's members must be together again.
                if (is_divergent && collective->is_partial)
                    phase += "sub_group_barrier(CLK_LOCAL_MEM_FENCE);";
                return Script{{phase}, [=](Stage& stage) { fill(*collective, type, is_divergent, stage); }};
            };
            const bool is_plainest = width == given.widths.front() && element == given.types.front();
            Level level = variant == "buffer" && width == given.widths.front() ? Level::Smoke : Level::Quick;
            if (variant != "buffer" && !is_plainest && turn++ % 3 != 0) level = Level::Full;
            const bool has_argument = given.call != "$f()";
            team.pieces.push_back(
                {case_id(section.suite, given.name, has_argument ? type.name() : "void", variant), level,
                 given.cost, about, element, write,
                 [lacks = section.lacks, type](const Capabilities& device) { return lacks(type, device); }});
        }
    }
}

}  // namespace clcheck
