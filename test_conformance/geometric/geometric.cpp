#include <algorithm>

#include "test_conformance/math/functions.hpp"
#include "test_conformance/math/hard_inputs.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

const std::vector<unsigned> up_to_four = {1, 2, 3, 4};

// A bound of the form `constant + per_lane * n`.
struct Line {
    double constant;
    double per_lane;
};

struct Bounds {
    Line f16;
    Line f32;
    Line f64;
};

Tolerance tolerance_of(const Bounds& bounds, const Query& query, double unit = 0) {
    const Type type = query.type();
    if (query.device.embedded && type != Type::Double) return {unbounded};
    const Line line = type == Type::Half ? bounds.f16 : type == Type::Float ? bounds.f32 : bounds.f64;
    return {line.constant + line.per_lane * query.overload.gentype.width, unit};
}

Allowed through_sqrt(const Real& exact, const Bounds& bounds, const Query& query) {
    const Tolerance tolerance = tolerance_of(bounds, query);
    Allowed allowed = tolerated(exact, tolerance, query);
    if (query.type() != Type::Half) return allowed;
    // What sqrt and a division may add, where the result has the smaller ulps.
    constexpr double slack = 4;
    return allowed.add_doubtful(
        tolerated(exact, {tolerance.bound + slack}, query),
        "just beyond the bound for half, which assumes a tighter sqrt than is required");
}

bool all_finite(const Query& query) { return std::ranges::all_of(query.arguments, &Scalar::is_finite); }

// A sum of products, within a multiple of epsilon times the square of the largest operand.
Allowed sum_of_products(const Query& query, mpfr_srcptr exact, Line line) {
    const Type type = query.type();
    const Format format = format_of(type);
    double largest = 0;
    for (const Scalar value : query.arguments) largest = std::max(largest, magnitude(value));
    // The specification has FLT_EPSILON for double too.
    const double unit = largest * largest * (type == Type::Half ? 0x1p-10 : 0x1p-23);
    // No bound can hold where a product overflows or underflows.
    if (!all_finite(query) || largest * largest > power_of_two(format.max_exponent - 2) ||
        unit < power_of_two(format.min_exponent() + 2))
        return Allowed::anything(type);
    return tolerated(evaluate(mpfr_set, exact), tolerance_of({line, line, line}, query, unit), query);
}

Allowed dot(const Query& query) {
    const unsigned width = query.overload.gentype.width;
    const Working sum;
    for (unsigned lane = 0; lane < width; ++lane)
        mpfr_fma(sum, Operand64(query.arguments[lane]), Operand64(query.arguments[width + lane]), sum,
                 MPFR_RNDN);
    return sum_of_products(query, sum, {-1, 2});
}

Allowed cross(const Query& query) {
    if (query.lane == 3) return Allowed(query.type()).add_zeros();
    const auto operand = [&](unsigned side, unsigned offset) {
        return Operand64(query.arguments[side * query.overload.gentype.width + (query.lane + offset) % 3]);
    };
    const Working difference;
    mpfr_fmms(difference, operand(0, 1), operand(1, 2), operand(0, 2), operand(1, 1), MPFR_RNDN);
    return sum_of_products(query, difference, {3, 0});
}

// Of one vector, or of the difference of two.
void set_length(mpfr_ptr length, std::span<const Scalar> values, unsigned width) {
    const Working lane;
    for (unsigned index = 0; index < width; ++index) {
        mpfr_set(lane, Operand64(values[index]), MPFR_RNDN);
        if (values.size() > width) mpfr_sub(lane, lane, Operand64(values[width + index]), MPFR_RNDN);
        mpfr_fma(length, lane, lane, length, MPFR_RNDN);
    }
    mpfr_sqrt(length, length, MPFR_RNDN);
}

// The fast forms square their lanes as floats. So may relaxed math, as the care for that is an edge case.
bool loses_squares(const Query& query, mpfr_srcptr length, bool is_fast) {
    return (is_fast || query.device.options.relaxed_math) &&
           (mpfr_cmp_d(length, 0x1p-50) < 0 || mpfr_cmp_d(length, 0x1.fffp63) > 0);
}

Allowed length(const Query& query, const Bounds& bounds, bool is_fast) {
    const Type type = query.type();
    const Working exact;
    set_length(exact, query.arguments, query.overload.gentype.width);
    if (!all_finite(query) || (!mpfr_zero_p(exact) && loses_squares(query, exact, is_fast)))
        return Allowed::anything(type);
    // A lane of a difference may be flushed, though no operand is subnormal.
    const Format format = format_of(type);
    const bool loses_lanes =
        query.overload.parameters.size() == 2 && query.flushes(type) &&
        mpfr_cmp_d(exact, power_of_two(format.min_exponent() + format.fraction_bits / 2 + 2)) < 0;
    return loses_lanes ? Allowed::anything(type) : through_sqrt(evaluate(mpfr_set, exact), bounds, query);
}

Allowed normalize(const Query& query, const Bounds& bounds, bool is_fast) {
    const Type type = query.type();
    std::vector<Scalar> lanes(query.arguments.begin(), query.arguments.end());
    if (std::ranges::all_of(lanes, &Scalar::is_zero)) return Allowed::value(lanes[query.lane]);
    if (is_fast && !all_finite(query)) return Allowed::anything(type);
    if (std::ranges::any_of(lanes, &Scalar::is_nan)) return Allowed(type).add_nan();
    if (!all_finite(query)) {
        for (Scalar& lane : lanes)
            lane.bits = (lane.bits & top_bit_of(type)) | (lane.is_finite() ? 0 : format_of(type).one());
    }
    const Working exact;
    set_length(exact, lanes, query.overload.gentype.width);
    if (loses_squares(query, exact, is_fast)) return Allowed::anything(type);
    Allowed allowed = through_sqrt(evaluate(mpfr_div, Operand64(lanes[query.lane]), exact), bounds, query);
    return is_fast && query.flushes(type) && magnitude(lanes[query.lane]) < 0x1p-63 ? allowed.add_zeros()
                                                                                    : allowed;
}

void add_norms(Suite& suite, bool is_fast) {
    const auto add = [&](const std::string& name, const char* signature, const char* statement, Bounds bounds,
                         Line fast, auto reference) {
        if (is_fast) bounds.f32 = fast;
        suite.builtin((is_fast ? "fast_" : "") + name, signature)
            .over(is_fast ? std::vector{Type::Float} : floating_types, up_to_four)
            .mixes_lanes()
            .costs(3)
            .drawing(draw_like_sizes)
            .gives(std::string(statement) + (is_fast ? "" : ", without overflow or underflow on the way") +
                   ", within its bound in ulps")
            .exactly([=](const Query& query) { return reference(query, bounds, is_fast); });
    };
    add("length", "sgentype(gentype)", "the length", {{0.25, 0.5}, {2.75, 0.5}, {5.5, 1}}, {8191.5, 1},
        length);
    add("distance", "sgentype(gentype, gentype)", "the distance", {{0, 2}, {2.5, 2}, {5.5, 2}}, {8191.5, 2},
        length);
    add("normalize", one_argument, "the vector of length 1", {{1, 1}, {2, 1}, {4.5, 1}}, {8192, 1},
        normalize);
}

}  // namespace

void add_geometric(Catalogue& catalogue) {
    Suite suite("geometric", Suite::WithMathOptions);
    suite.section("geometric-functions");
    suite.builtin("dot", "sgentype(gentype, gentype)")
        .over(floating_types, up_to_four)
        .mixes_lanes()
        .drawing(draw_like_sizes)
        .gives("the dot product within (2n - 1) * max^2 * epsilon")
        .exactly(dot);
    suite.builtin("cross", two_arguments)
        .over(floating_types, {3, 4})
        .mixes_lanes()
        .drawing(draw_like_sizes)
        .gives("the cross product within 3 * max^2 * epsilon, and 0 in a fourth lane")
        .exactly(cross);
    add_norms(suite, false);
    add_norms(suite, true);
    suite.add_to(catalogue);
}

}  // namespace clcheck
