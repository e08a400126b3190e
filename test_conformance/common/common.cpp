#include <algorithm>
#include <utility>

#include "harness/rows/coarse.hpp"
#include "test_conformance/math/estimates.hpp"
#include "test_conformance/math/functions.hpp"
#include "test_conformance/math/hard_inputs.hpp"
#include "test_conformance/math/screens.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

Allowed clamp(Scalar x, Scalar low, Scalar high) {
    if (low.real() > high.real()) return Allowed::anything(x.type);
    const Scalar raised = x.is_nan() || x.real() < low.real() ? low : x;
    Allowed allowed = picked(raised, high, high.real() < raised.real());
    if (Scalar{x.type, allowed.likely()}.is_zero()) {
        if (x.is_zero() && low.is_zero()) allowed.add(x).add(low);
        allowed.add_doubtful(Allowed(x.type).add_zeros(), "the other zero, which is 0 ulp away");
    }
    // A signalling NaN may come out of the first step as a NaN.
    return x.is_signalling() || low.is_signalling() ? allowed.add_nan().add(high) : allowed;
}

bool has_absolute_bound(const Query& query) { return query.type() != Type::Half && !query.device.embedded; }

// An absolute bound, which is for float in the full profile alone. `binade` tells the size of the terms.
Allowed blended(const Query& query, const Real& exact, double bound, int binade) {
    if (!has_absolute_bound(query)) return roughly(exact, query.type(), binade);
    const char* doubt = query.type() == Type::Double
                            ? "double has no bound here, but the CTS applies that of float"
                            : nullptr;
    return tolerated(exact, {1, bound, doubt}, query);
}

Allowed mix(const Query& query, Scalar x, Scalar y, Scalar a) {
    if (!(a.real() >= 0 && a.real() <= 1)) return Allowed::anything(x.type);
    if (!x.is_finite() || !y.is_finite()) {
        Allowed allowed = nonfinite(x.type);
        if (a.is_zero() || a.real() == 1) allowed.add(a.is_zero() ? x : y);
        return allowed.or_warn("a finite blend of an infinity or a NaN");
    }
    const Working exact;
    mpfr_sub(exact, Operand64(y), Operand64(x), MPFR_RNDN);
    mpfr_fma(exact, exact, Operand64(a), Operand64(x), MPFR_RNDN);
    // For large values the formula that defines it cannot keep 1e-3. It stays within 8 ulp of the larger.
    const int binade = std::max(binade_of(x), binade_of(y));
    const double bound = std::max(1e-3, power_of_two(std::max(binade, 0) - 20));
    Allowed allowed = blended(query, evaluate(mpfr_set, exact), bound, binade);
    const bool may_overflow = binade == format_of(x.type).max_exponent;
    return may_overflow ? allowed.add(nonfinite(x.type)) : allowed;
}

Interval mix_shortcut(const Query& query) {
    const long double x = query.arguments[0].real();
    const long double y = query.arguments[1].real();
    const double a = query.arguments[2].real();
    if (a < 0 || a > 1) return Interval::anything(query.type());
    if (!has_absolute_bound(query)) return {};
    return within_distance(query.type(), x + (y - x) * a,
                           std::max({1e-3L, std::abs(x) * 0x1p-21, std::abs(y) * 0x1p-21}));
}

constexpr double smoothstep_bound = 1e-5;

// Whether the formula that defines smoothstep may overflow, or lose too much to flushing.
bool breaks_formula(const Query& query, double span, Scalar x) {
    const Format format = format_of(x.type);
    if (query.device.options.relaxed_math && std::max(span, magnitude(x)) >= 0x1p100) return true;
    const int needed_bits = x.type == Type::Half ? 6 : 26;
    return span > power_of_two(format.max_exponent - 1) ||
           (query.flushes(x.type) && span <= power_of_two(format.min_exponent() + needed_bits));
}

// At and beyond the edges the result is stated, also for the types that have no bound.
Allowed beyond_edge(const Query& query, bool is_above, bool is_broken) {
    const Type type = query.type();
    const Real stated = Real::of(Scalar::from_real(type, is_above ? 1 : 0));
    Allowed allowed = coarsely_near(stated, type, 0);
    if (has_absolute_bound(query)) {
        const Allowed coarse = std::exchange(allowed, tolerated(stated, {1, smoothstep_bound}, query));
        if (type == Type::Double)
            allowed.add_doubtful(coarse, "near the stated 0 or 1, and double has no bound");
    }
    if (!is_broken) return allowed;
    allowed.add_zeros().add(Scalar::from_real(type, 1));
    return allowed.add_doubtful(Allowed(type).add_nan(), "a NaN, where the formula overflows or underflows");
}

Allowed smoothstep(const Query& query, Scalar low, Scalar high, Scalar x) {
    if (!(low.real() < high.real()) || x.is_nan()) return Allowed::anything(x.type);
    const bool is_broken = breaks_formula(query, high.real() - low.real(), x);
    if (x.real() <= low.real() || x.real() >= high.real())
        return beyond_edge(query, x.real() >= high.real(), is_broken);
    if (is_broken) {
        return Allowed(x.type)
            .add_between({x.type, 0}, Scalar::from_real(x.type, 1.0625))
            .or_warn("not between 0 and 1, where the formula overflows or underflows");
    }
    const Working t;
    const Working other;
    mpfr_sub(t, Operand64(x), Operand64(low), MPFR_RNDN);
    mpfr_sub(other, Operand64(high), Operand64(low), MPFR_RNDN);
    mpfr_div(t, t, other, MPFR_RNDN);
    mpfr_mul_si(other, t, -2, MPFR_RNDN);
    mpfr_add_ui(other, other, 3, MPFR_RNDN);
    mpfr_sqr(t, t, MPFR_RNDN);
    mpfr_mul(t, t, other, MPFR_RNDN);
    return blended(query, evaluate(mpfr_set, t), smoothstep_bound, 0);
}

Interval smoothstep_shortcut(const Query& query) {
    const double low = query.arguments[0].real();
    const double high = query.arguments[1].real();
    if (low >= high) return Interval::anything(query.type());
    if (!has_absolute_bound(query) || breaks_formula(query, high - low, query.arguments[2])) return {};
    const double t = std::clamp((query.arguments[2].real() - low) / (high - low), 0.0, 1.0);
    return within_distance(query.type(), t * t * (3 - 2 * t), smoothstep_bound);
}

void draw_blend(const Overload& /*overload*/, std::span<Scalar> tuple, Random& random) {
    const double reach = random.one_in(2) ? 1 : 256;
    for (Scalar& value : tuple.first(2))
        value = Scalar::from_real(value.type, reach * (2 * random.fraction() - 1));
    tuple[2] = Scalar::from_real(tuple[2].type, random.fraction());
}

void draw_edges(const Overload& overload, std::span<Scalar> tuple, Random& random) {
    draw_like_sizes(overload, tuple, random);
    std::ranges::sort(tuple, {}, &Scalar::real);
    if (!random.one_in(4)) std::swap(tuple[1], tuple[2]);
}

void add_angles(Suite& suite) {
    for (const bool to_degrees : {true, false}) {
        const char* name = to_degrees ? "degrees" : "radians";
        const Evaluation exact = [to_degrees](const Query& query) {
            const Working factor;
            mpfr_const_pi(factor, MPFR_RNDN);
            mpfr_div_ui(factor, factor, 180, MPFR_RNDN);
            return evaluate(to_degrees ? mpfr_div : mpfr_mul, Operand64(query.arguments[0]), factor);
        };
        suite.builtin(name, one_argument)
            .over(floating_types)
            .within({{2, 2, 2}, exact, screen_named(name), {}, never_prescribed})
            .estimated(estimate_named(name));
    }
}

}  // namespace

void add_common(Catalogue& catalogue) {
    Suite suite("common", Suite::WithMathOptions);
    suite.section("common-functions");
    suite.builtin("clamp", three_arguments)
        .also("gentype(gentype, sgentype, sgentype)")
        .over(floating_types)
        .gives("fmin(fmax(x, low), high) where low <= high")
        .drawing([](const Overload&, std::span<Scalar> tuple, Random&) {
            if (tuple[1].real() > tuple[2].real()) std::swap(tuple[1], tuple[2]);
        })
        .exactly(clamp);
    for (const bool is_max : {true, false}) {
        suite.builtin(is_max ? "max" : "min", two_arguments)
            .also("gentype(gentype, sgentype)")
            .over(floating_types)
            .gives(is_max ? "the larger of two finite values" : "the smaller of two finite values")
            .exactly([is_max](Scalar x, Scalar y) {
                if (!x.is_finite() || !y.is_finite()) return Allowed::anything(x.type);
                return picked(x, y, is_max ? x.real() < y.real() : y.real() < x.real());
            });
    }
    add_angles(suite);
    suite.builtin("mix", three_arguments)
        .also("gentype(gentype, gentype, sgentype)")
        .over(floating_types)
        .gives("x + (y - x) * a within 1e-3, or 8 ulp of a large operand, for a in [0, 1]")
        .drawing(draw_blend)
        .exactly(mix)
        .shortcut(mix_shortcut)
        .same_for_vectors();
    suite.builtin("smoothstep", three_arguments)
        .also("gentype(sgentype, sgentype, gentype)")
        .over(floating_types)
        .gives("0 and 1 beyond the edges, and the Hermite interpolation between them, within 1e-5")
        .drawing(draw_edges)
        .exactly(smoothstep)
        .shortcut(smoothstep_shortcut)
        .same_for_vectors();
    suite.builtin("step", two_arguments)
        .also("gentype(sgentype, gentype)")
        .over(floating_types)
        .gives("0 if x < edge, else 1")
        .exactly([](double edge, double x) { return x < edge ? 0.0 : 1.0; });
    suite.builtin("sign", one_argument)
        .over(floating_types)
        .gives("1 or -1; a zero as it is; 0 for a NaN")
        .exactly([](Scalar x) {
            if (x.is_nan()) return Allowed(x.type).add_zeros();
            return Allowed::value(x.is_zero() ? x : Scalar::from_real(x.type, x.top_bit() ? -1 : 1));
        });
    suite.add_to(catalogue);
}

}  // namespace clcheck
