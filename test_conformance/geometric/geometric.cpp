#include <algorithm>

#include "harness/rows/coarse.hpp"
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

bool has_bounds(const Query& query) { return !query.device.embedded || query.type() == Type::Double; }

double bound_of(Line line, const Query& query) {
    return line.constant + line.per_lane * query.overload.gentype.width;
}

double bound_of(const Bounds& bounds, const Query& query) {
    const Type type = query.type();
    return bound_of(type == Type::Half ? bounds.f16 : type == Type::Float ? bounds.f32 : bounds.f64, query);
}

// `binade` tells the size of the whole result, for a device that has no bounds.
Allowed through_sqrt(const Real& exact, const Bounds& bounds, const Query& query, int binade = no_binade) {
    const Type type = query.type();
    if (!has_bounds(query)) return roughly(exact, type, binade);
    const double bound = bound_of(bounds, query);
    // What sqrt and a division may add, where the result has the smaller ulps.
    constexpr double slack = 4;
    return tolerated(exact, {bound}, query)
        .add_doubtful(tolerated(exact, {bound + slack}, query),
                      "just beyond the bound, which a sqrt and a division that keep their own can exceed");
}

// The same for every value from one exact value to another of the same sign.
Allowed through_sqrt(const Real& exact, const Real& other, const Bounds& bounds, const Query& query,
                     int binade = no_binade) {
    Allowed allowed = through_sqrt(exact, bounds, query, binade);
    std::array ends = {exact.rounded(query.type()), other.rounded(query.type())};
    if (ends[0] == ends[1]) return allowed;
    std::ranges::sort(ends, {}, &Scalar::real);
    return allowed.add(through_sqrt(other, bounds, query, binade)).add_between(ends[0], ends[1]);
}

bool all_finite(const Query& query) { return std::ranges::all_of(query.arguments, &Scalar::is_finite); }

double largest_operand(const Query& query) {
    double largest = 0;
    for (const Scalar value : query.arguments) largest = std::max(largest, magnitude(value));
    return largest;
}

using Product = std::pair<Scalar, Scalar>;

// Within a multiple of epsilon times the square of the largest operand.
Allowed sum_of_products(const Query& query, std::span<const Product> products, Line line) {
    const Type type = query.type();
    const Format format = format_of(type);
    const Working sum;
    int binade = no_binade;
    for (const auto& [left, right] : products) {
        mpfr_fma(sum, Operand64(left), Operand64(right), sum, MPFR_RNDN);
        binade = std::max(binade, binade_of(left) + binade_of(right) + 2);
    }
    const Real exact = evaluate(mpfr_set, sum);
    if (exact.kind != Real::Kind::Finite)
        return nonfinite(type).or_warn("a finite sum of an infinity or a NaN");
    const double largest = largest_operand(query);
    if (!has_bounds(query) || !all_finite(query) ||
        largest * largest > power_of_two(format.max_exponent - 2)) {
        const bool may_overflow = binade + 2 > format.max_exponent;
        return may_overflow ? Allowed::anything(type) : roughly(exact, type, binade);
    }
    // The specification has FLT_EPSILON for double too. Each step may also lose what underflows.
    const double unit = std::max(largest * largest * (type == Type::Half ? 0x1p-10 : 0x1p-23),
                                 power_of_two(format.min_exponent() + 2));
    return tolerated(exact, {bound_of(line, query), unit}, query);
}

Interval sum_of_products_shortcut(const Query& query, std::span<const Product> products, Line line) {
    const Format format = format_of(query.type());
    long double sum = 0;
    long double largest_product = 0;
    for (const auto& [left, right] : products) {
        const long double product = static_cast<long double>(left.real()) * right.real();
        sum += product;
        largest_product = std::max(largest_product, std::abs(product));
    }
    const double largest = largest_operand(query);
    if (has_bounds(query) && largest * largest <= power_of_two(format.max_exponent - 2)) {
        const double unit = std::max(largest * largest * 0x1p-23, power_of_two(format.min_exponent() + 2));
        return within_distance(query.type(), sum, bound_of(line, query) * unit);
    }
    if (largest_product >= power_of_two(format.max_exponent - 1)) return Interval::anything(query.type());
    return within_distance(query.type(), sum, largest_product / 64);
}

// `judge` is one of the two above.
template <auto judge>
auto dot(const Query& query) {
    const unsigned width = query.overload.gentype.width;
    std::array<Product, 4> products;
    for (unsigned lane = 0; lane < width; ++lane)
        products[lane] = {query.arguments[lane], query.arguments[width + lane]};
    return judge(query, std::span(products).first(width), {-1, 2});
}

template <auto judge>
auto first_lanes_of_cross(const Query& query) {
    const auto operand = [&](unsigned side, unsigned offset) {
        return query.arguments[side * query.overload.gentype.width + (query.lane + offset) % 3];
    };
    const std::array products = {Product{operand(0, 1), operand(1, 2)},
                                 Product{operand(0, 2).negated(), operand(1, 1)}};
    return judge(query, products, {3, 0});
}

Allowed cross(const Query& query) {
    return query.lane == 3 ? Allowed(query.type()).add_zeros() : first_lanes_of_cross<sum_of_products>(query);
}

Interval cross_shortcut(const Query& query) {
    return query.lane == 3 ? Interval::of({query.type(), 0})
                           : first_lanes_of_cross<sum_of_products_shortcut>(query);
}

// Of one vector, or of the difference of two, without the lanes that are smaller than `least`.
void set_length(mpfr_ptr length, std::span<const Scalar> values, unsigned width, double least = 0) {
    const Working lane;
    for (unsigned index = 0; index < width; ++index) {
        mpfr_set(lane, Operand64(values[index]), MPFR_RNDN);
        if (values.size() > width) mpfr_sub(lane, lane, Operand64(values[width + index]), MPFR_RNDN);
        mpfr_abs(lane, lane, MPFR_RNDN);
        if (mpfr_nan_p(lane) || mpfr_cmp_d(lane, least) >= 0) mpfr_fma(length, lane, lane, length, MPFR_RNDN);
    }
    mpfr_sqrt(length, length, MPFR_RNDN);
}

// The fast forms square their lanes as floats. So may relaxed math, as the care for that is an edge case.
bool squares_plainly(const Query& query, bool is_fast) {
    return is_fast || query.device.options.relaxed_math;
}

// Between these, with a margin for rounding, a square is a normal float.
constexpr double least_squared = 0x1.001p-63;
constexpr double most_squared = 0x1.fffp63;

// A device that flushes may lose a smaller lane: as a square, or as a difference.
double least_kept_lane(const Query& query, bool is_fast) {
    if (!query.flushes(query.type())) return 0;
    if (squares_plainly(query, is_fast)) return least_squared;
    return query.overload.parameters.size() == 2 ? power_of_two(format_of(query.type()).min_exponent()) : 0;
}

constexpr const char* nan_for_infinity = "a NaN for an infinite length, as from scaling by the largest lane";

Allowed nonfinite_length(const Query& query, const Real& exact) {
    const Type type = query.type();
    const Scalar infinity{type, format_of(type).infinity()};
    if (exact.kind == Real::Kind::Infinite)
        return Allowed::value(infinity).add_doubtful(Allowed(type).add_nan(), nan_for_infinity);
    Allowed allowed = Allowed(type).add_nan();
    // As hypot does.
    if (std::ranges::count(query.arguments, infinity.bits, &Scalar::magnitude_bits) > 0)
        allowed.add(infinity);
    return allowed.or_warn("a number for the length of a NaN, which no rule prescribes");
}

Allowed length(const Query& query, const Bounds& bounds, bool is_fast) {
    const Type type = query.type();
    const unsigned width = query.overload.gentype.width;
    const Working whole;
    set_length(whole, query.arguments, width);
    const Real exact = evaluate(mpfr_set, whole);
    if (exact.kind != Real::Kind::Finite) return nonfinite_length(query, exact);
    const Working kept;
    set_length(kept, query.arguments, width, least_kept_lane(query, is_fast));
    Allowed allowed = through_sqrt(exact, evaluate(mpfr_set, kept), bounds, query);
    if (!squares_plainly(query, is_fast) || exact.is_zero()) return allowed;
    if (mpfr_cmp_d(whole, most_squared) > 0) {
        if (!query.device.config(type).round_to_nearest) return Allowed::anything(type);
        return allowed.add({type, format_of(type).infinity()})
            .add_doubtful(Allowed(type).add_nan(), nan_for_infinity);
    }
    if (mpfr_cmp_d(whole, least_squared) >= 0) return allowed;
    // The sum of squares is subnormal, and half_sqrt may flush it.
    allowed.add_between({type, 0}, Scalar::from_real(type, 0x1.01p-63));
    return query.device.options.relaxed_math ? allowed.or_warn(grossly_wrong) : allowed;
}

// Where the sum of squares underflows, the lane may come back as it is, or divided by what is left of the
// sum.
Allowed& add_underflowed(Allowed& allowed, Scalar lane) {
    const Scalar zero{lane.type, 0};
    const Scalar most = Scalar::from_real(lane.type, lane.is_zero() ? 0 : 2);
    allowed.add_between(lane.top_bit() ? most.negated() : zero, lane.top_bit() ? zero : most);
    return allowed.add_doubtful(nonfinite(lane.type),
                                "not finite where the sum of squares underflows: the formula gives that, and "
                                "the bound forbids it");
}

Allowed normalize(const Query& query, const Bounds& bounds, bool is_fast) {
    const Type type = query.type();
    const unsigned width = query.overload.gentype.width;
    std::vector<Scalar> lanes(query.arguments.begin(), query.arguments.end());
    if (std::ranges::all_of(lanes, &Scalar::is_zero)) {
        if (query.device.options.relaxed_math) return Allowed::anything(type);
        // Only for normalize is this result prescribed, and with it the sign.
        return is_fast ? Allowed::value(lanes[query.lane]).add_zeros() : Allowed::value(lanes[query.lane]);
    }
    if (std::ranges::any_of(lanes, &Scalar::is_nan)) {
        Allowed allowed = Allowed(type).add_nan();
        if (!is_fast) return allowed;
        return allowed.add_between(Scalar::from_real(type, -1), Scalar::from_real(type, 1))
            .or_warn("neither a NaN nor a lane of a unit vector, from a NaN");
    }
    if (!all_finite(query)) {
        if (is_fast) return Allowed::anything(type);
        for (Scalar& lane : lanes)
            lane.bits = (lane.bits & top_bit_of(type)) | (lane.is_finite() ? 0 : format_of(type).one());
    }
    const Scalar lane = lanes[query.lane];
    const Working whole;
    set_length(whole, lanes, width);
    const Real exact = evaluate(mpfr_div, Operand64(lane), whole);
    if (!squares_plainly(query, is_fast)) return through_sqrt(exact, bounds, query, 0);
    if (mpfr_cmp_d(whole, most_squared) > 0) return Allowed::anything(type);
    const double least = least_kept_lane(query, is_fast);
    const Working kept;
    set_length(kept, lanes, width, least);
    if (mpfr_cmp_d(kept, least_squared) < 0) {
        // The formula passes through an infinity.
        if (query.device.options.relaxed_math) return Allowed::anything(type);
        Allowed allowed = through_sqrt(exact, bounds, query, 0);
        return add_underflowed(allowed, lane);
    }
    Allowed allowed = through_sqrt(exact, evaluate(mpfr_div, Operand64(lane), kept), bounds, query, 0);
    return magnitude(lane) < least ? allowed.add_zeros() : allowed;
}

long double estimated_length(const Query& query) {
    const unsigned width = query.overload.gentype.width;
    long double squares = 0;
    for (unsigned index = 0; index < width; ++index) {
        long double lane = query.arguments[index].real();
        if (query.arguments.size() > width) lane -= query.arguments[width + index].real();
        squares += lane * lane;
    }
    return std::sqrt(squares);
}

Interval length_shortcut(const Query& query, const Bounds& bounds, bool is_fast) {
    const long double length = estimated_length(query);
    // Where the squares overflow, that is the likeliest result.
    if (is_fast && length > 0x1p65) return Interval::of({query.type(), format_of(query.type()).infinity()});
    return within_ulps(query.type(), length, bound_of(bounds, query));
}

Interval normalize_shortcut(const Query& query, const Bounds& bounds, bool is_fast) {
    const long double length = estimated_length(query);
    if (is_fast && length > 0x1p65) return Interval::anything(query.type());
    return within_ulps(query.type(), query.arguments[query.lane].real() / length, bound_of(bounds, query));
}

void add_norms(Suite& suite, bool is_fast) {
    const auto add = [&](const std::string& name, const char* signature, const char* statement, Bounds bounds,
                         Line fast, auto reference, auto shortcut) {
        if (is_fast) bounds.f32 = fast;
        suite.builtin((is_fast ? "fast_" : "") + name, signature)
            .over(is_fast ? std::vector{Type::Float} : floating_types, up_to_four)
            .mixes_lanes()
            .costs(3)
            .drawing(draw_like_sizes)
            .gives(std::string(statement) + (is_fast ? "" : ", without overflow or underflow on the way") +
                   ", within its bound in ulps")
            .exactly([=](const Query& query) { return reference(query, bounds, is_fast); })
            .shortcut([=](const Query& query) {
                return has_bounds(query) ? shortcut(query, bounds, is_fast) : Interval();
            });
    };
    add("length", "sgentype(gentype)", "the length", {{0.25, 0.5}, {2.75, 0.5}, {5.5, 1}}, {8191.5, 1},
        length, length_shortcut);
    add("distance", "sgentype(gentype, gentype)", "the distance", {{0, 2}, {2.5, 2}, {5.5, 2}}, {8191.5, 2},
        length, length_shortcut);
    add("normalize", one_argument, "the vector of length 1", {{1, 1}, {2, 1}, {4.5, 1}}, {8192, 1}, normalize,
        normalize_shortcut);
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
        .exactly(dot<sum_of_products>)
        .shortcut(dot<sum_of_products_shortcut>);
    suite.builtin("cross", two_arguments)
        .over(floating_types, {3, 4})
        .mixes_lanes()
        .drawing(draw_like_sizes)
        .gives("the cross product within 3 * max^2 * epsilon, and 0 in a fourth lane")
        .exactly(cross)
        .shortcut(cross_shortcut);
    add_norms(suite, false);
    add_norms(suite, true);
    suite.add_to(catalogue);
}

}  // namespace clcheck
