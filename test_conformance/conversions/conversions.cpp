#include "harness/base/text.hpp"
#include "harness/rows/leeway.hpp"
#include "harness/rows/row.hpp"
#include "harness/values/inputs.hpp"
#include "test_conformance/arithmetic.hpp"
#include "test_conformance/conversions/batches.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

constexpr unsigned sampling = 4;

Allowed to_integer(Scalar x, Type to, ConversionMode mode) {
    const auto exactly = [to](Wide value) { return Allowed::bits(Scalar::from_integer(to, value)); };
    if (!x.is_finite()) {
        if (!mode.saturates) return Allowed::anything(to);
        return exactly(x.is_nan() ? 0 : x.top_bit() ? min_of(to) : max_of(to));
    }
    if (!is_floating(x.type))
        return mode.saturates ? exactly(saturated(to, x.integer())) : truncated(to, x.integer());
    const Wide value = round_to_integer(x.exact(), mode.rounding.value_or(Rounding::Zero));
    if (mode.saturates) return exactly(saturated(to, value));
    if (!fits(to, value)) return Allowed::anything(to);
    // C99 asks whether the rounded value is in range, and OpenCL C whether the operand is.
    const bool operand_fits =
        fits(to, round_to_integer(x.exact(), x.top_bit() ? Rounding::Down : Rounding::Up));
    return operand_fits
               ? exactly(value)
               : exactly(value).or_warn("the operand is out of range, though its rounded value is not");
}

Allowed converted(const Query& query, Scalar x, ConversionMode mode) {
    const Type to = query.type();
    if (!is_floating(to)) return to_integer(x, to, mode);
    if (!x.is_finite()) return Allowed::value(x.to_floating(to));
    return rounded(x.exact(), mode.rounding.value_or(query.device.config(to).default_rounding()), query);
}

// The value of a type that is nearest to an exact one.
Scalar nearest(Type type, Exact value) {
    if (is_floating(type)) return {type, round_to_floating(value, type, Rounding::Nearest)};
    return Scalar::from_integer(type, saturated(type, round_to_integer(value, Rounding::Nearest)));
}

// The destination's limits and the points around them at which rounding turns, with both neighbours of each.
void add_boundaries(const Overload& overload, size_t /*argument*/, std::vector<Scalar>& values) {
    const Type from = overload.gentype.element;
    const Type to = overload.results.front().element;
    std::vector<Exact> points;
    if (is_floating(to)) {
        const Format format = format_of(to);
        const uint64_t last_exact_integer =
            round_to_floating({false, 2, format.fraction_bits}, to, Rounding::Zero);
        for (const uint64_t bits : {uint64_t{0}, uint64_t{1}, format.min_normal() - 1, format.min_normal(),
                                    format.infinity() - 1, last_exact_integer, last_exact_integer + 1}) {
            points.insert(points.end(), {exact_of(to, bits), midpoint_above({to, bits})});
        }
    } else {
        const auto most = static_cast<uint64_t>(max_of(to));
        points = {{false, most, 0}, {false, most / 2 + 1, 1}};
        if (size_of(to) < 8)
            points.insert(points.end(),
                          {{false, 2 * most + 1, -1}, {false, 2 * most + 3, -1}, {false, most + 2, 0}});
    }
    for (Exact point : points) {
        for (const bool negative : {false, true}) {
            point.negative = negative;
            for (const int steps : {-1, 0, 1}) values.push_back(nearest(from, point).stepped(steps));
        }
    }
}

// At or next to a value of the destination, or half-way between two, where a second rounding would spoil it.
void draw_boundary(const Overload& overload, std::span<Scalar> tuple, Random& random) {
    const Type from = overload.gentype.element;
    const Type to = overload.results.front().element;
    if (is_floating(to)) {
        const Scalar narrow = is_floating(from) ? random_value(to, random) : tuple[0].to_floating(to);
        if (narrow.is_finite()) tuple[0] = near_rounding_boundary(from, narrow, random);
        return;
    }
    Exact point = random_value(to, random).exact();
    if (random.one_in(2) && point.significand < top_bit_of(Type::ULong))
        point = {point.negative, 2 * point.significand + 1, -1};
    tuple[0] = nearest(from, point).stepped(random.between(-1, 1));
}

RowBuilder add_conversion(Suite& suite, const std::string& name, const std::string& signature,
                          ConversionMode mode) {
    return suite.builtin(name, signature)
        .over(all_types)
        .sampled(sampling)
        .specials(add_boundaries)
        .drawing(draw_boundary)
        .gives(text("the value, correctly rounded{}", mode.saturates ? " and clamped, and 0 for a NaN" : ""))
        .exactly([mode](const Query& query, Scalar x) { return converted(query, x, mode); })
        .in_batches([mode](Batch& batch) { convert_batch(batch, mode); })
        .same_for_vectors();
}

void add_converts(Suite& suite, Type to) {
    const std::string stem = text("convert_{}", name_of(to));
    for (const bool saturates : {false, true}) {
        if (saturates && is_floating(to)) continue;
        suite.section(saturates ? "out-of-range-behavior" : "explicit-conversions");
        std::vector<std::optional<Rounding>> roundings = {std::nullopt};
        roundings.insert(roundings.end(), all_roundings.begin(), all_roundings.end());
        for (const std::optional<Rounding> rounding : roundings) {
            add_conversion(
                suite, text("{}$n{}{}", stem, saturates ? "_sat" : "", rounding ? suffix_of(*rounding) : ""),
                text("{}n(gentype)", name_of(to)), {saturates, rounding})
                .family(stem)
                .family("convert");
        }
    }
}

void add_casts(Suite& suite) {
    suite.section("explicit-casts");
    for (const Type to : all_types) {
        // Of a variable, as `(int4)(1.5f)` would be a vector literal.
        add_conversion(suite, text("cast_{}$n", name_of(to)), text("{}(gentype)", name_of(to)), {})
            .also(text("{}4(gentype)", name_of(to)))
            .over(all_types, {1})
            .mixes_lanes()
            .family("cast")
            .written("($R)v", "const $T v = $0;");
    }
    suite.builtin("cast_bool", "int(gentype)")
        .over(all_types, {1})
        .family("cast")
        .written("(bool)$0")
        .gives("0 for zero and 1 for everything else")
        .exactly([](Scalar x) { return x.is_zero() ? 0 : 1; });
    RowBuilder from_bool = suite.builtin("bool_to_vector$n")
                               .over(integer_types, {1})
                               .mixes_lanes()
                               .family("cast")
                               .written("($R)v", "const bool v = $0 & 1;")
                               .gives("-1 in every lane for true")
                               .exactly([](Wide x) { return -(x & 1); });
    for (const unsigned width : vector_widths) from_bool.also(text("gentype{}(gentype)", width));
}

std::vector<Type> types_of_size(unsigned size) {
    std::vector<Type> types = all_types;
    std::erase_if(types, [size](Type type) { return size_of(type) != size; });
    return types;
}

Allowed reinterpreted(const Query& query) {
    const Scalar x = query.arguments[query.lane];
    const Scalar result{query.type(), x.bits};
    if (result.is_signalling()) return Allowed::copy_of(result);
    return x.is_signalling() ? Allowed::copy_of(x).as(query.type()) : Allowed::bits(result);
}

// The bytes as they lie in memory, in either byte order.
Allowed regrouped(const Query& query) {
    const size_t from = size_of(query.arguments.front().type);
    const size_t to = size_of(query.type());
    Allowed allowed(query.type());
    for (const bool is_little : {true, false}) {
        const auto shift = [&](size_t place, size_t size) {
            return 8 * (is_little ? place % size : size - 1 - place % size);
        };
        Scalar result{query.type(), 0};
        for (size_t place = query.lane * to; place < (query.lane + 1) * to; ++place) {
            const Scalar source = query.arguments[place / from];
            if (source.is_signalling()) return Allowed::anything(query.type());
            result.bits |= (source.bits >> shift(place, from) & 0xff) << shift(place, to);
        }
        allowed.add(Allowed::bits(result)).add(result);
    }
    return allowed.or_undefined("implementation-defined, but not the operand's bytes in their order");
}

RowBuilder add_reinterpretation(Suite& suite, const std::string& name, const std::string& signature,
                                Type to) {
    return suite.builtin(name, signature)
        .over(types_of_size(size_of(to)))
        .family("as")
        .moves_bits()
        .gives("the same bits")
        .exactly(reinterpreted)
        .in_batches(reinterpret_batch)
        .same_for_vectors();
}

// Between other numbers of lanes the result is implementation-defined, but for four to three.
void add_regroupings(Suite& suite, Type to) {
    RowBuilder row =
        add_reinterpretation(suite, text("as_{}$n", name_of(to)), "", to)
            .mixes_lanes()
            .sampled(sampling)
            .also(text("{}3(gentype)", name_of(to)), {}, {4})
            .exactly([](const Query& query) {
                return query.overload.results.front().width == 3 ? reinterpreted(query) : regrouped(query);
            });
    for (const unsigned width : {1U, 2U, 4U, 8U, 16U}) {
        for (const Type from : {Type::UChar, Type::Short, Type::Float, Type::ULong}) {
            const unsigned lanes = width * size_of(to) / size_of(from);
            if (lanes != width && lanes >= 1 && lanes <= 16)
                row.also(text("{}(gentype)", VectorType{to, width}.name()), {from}, {lanes});
        }
    }
}

void add_reinterpretations(Suite& suite) {
    suite.section("reinterpreting-types-using-as_type-and-as_typen");
    for (const Type to : all_types) {
        add_reinterpretation(suite, text("as_{}$n", name_of(to)), text("{}n(gentype)", name_of(to)), to)
            .sampled(2);
        add_regroupings(suite, to);
    }
    for (const auto& [name, has_sign] :
         {std::pair("size_t", false), {"ptrdiff_t", true}, {"intptr_t", true}, {"uintptr_t", false}}) {
        for (const unsigned size : {4U, 8U}) {
            const Type to = integer_type(size, has_sign);
            add_reinterpretation(suite, text("as_{}", name), text("{}(gentype)", name_of(to)), to)
                .over(types_of_size(size), {1})
                .needs({.address_bits = 8 * size})
                .sampled(3);
        }
    }
}

}  // namespace

void add_conversions(Catalogue& catalogue) {
    Suite suite("conversions");
    // As many as the CTS's mode -w takes.
    suite.values_in_full(uint64_t{1} << 25);
    for (const Type to : all_types) add_converts(suite, to);
    suite.values_in_full(Row().values_in_full);
    add_casts(suite);
    add_reinterpretations(suite);
    suite.add_to(catalogue);
}

}  // namespace clcheck
