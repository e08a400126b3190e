#include <algorithm>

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

// An absolute bound, which is for float in the full profile alone.
Allowed blended(const Query& query, mpfr_srcptr exact, double bound) {
    if (query.type() == Type::Half || query.device.embedded) return Allowed::anything(query.type());
    const char* doubt = query.type() == Type::Double
                            ? "double has no bound here, but the CTS applies that of float"
                            : nullptr;
    return tolerated(evaluate(mpfr_set, exact), {1, bound, doubt}, query);
}

// No implementation can keep an absolute bound for large values.
constexpr double largest_blended = 256;

Allowed mix(const Query& query, Scalar x, Scalar y, Scalar a) {
    if (!(a.real() >= 0 && a.real() <= 1 && magnitude(x) <= largest_blended &&
          magnitude(y) <= largest_blended))
        return Allowed::anything(x.type);
    const Working exact;
    mpfr_sub(exact, Operand64(y), Operand64(x), MPFR_RNDN);
    mpfr_fma(exact, exact, Operand64(a), Operand64(x), MPFR_RNDN);
    return blended(query, exact, 1e-3);
}

Allowed smoothstep(const Query& query, Scalar low, Scalar high, Scalar x) {
    // The formula that defines it overflows or underflows outside this.
    const double span = high.real() - low.real();
    if (!(span > 0x1p-100 && span < 0x1p100 && magnitude(x) < 0x1p100)) return Allowed::anything(x.type);
    const Working t;
    const Working other;
    mpfr_sub(t,
             Operand64(x.real() < low.real()    ? low
                       : x.real() > high.real() ? high
                                                : x),
             Operand64(low), MPFR_RNDN);
    mpfr_sub(other, Operand64(high), Operand64(low), MPFR_RNDN);
    mpfr_div(t, t, other, MPFR_RNDN);
    mpfr_mul_si(other, t, -2, MPFR_RNDN);
    mpfr_add_ui(other, other, 3, MPFR_RNDN);
    mpfr_sqr(t, t, MPFR_RNDN);
    mpfr_mul(t, t, other, MPFR_RNDN);
    return blended(query, t, 1e-5);
}

void draw_blend(const Overload& /*overload*/, std::span<Scalar> tuple, Random& random) {
    const double reach = random.one_in(2) ? 1 : largest_blended;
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
            .within({{2, 2, 2}, exact, screen_named(name), {}, never_prescribed});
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
        .gives("x + (y - x) * a within 1e-3, for a in [0, 1]")
        .drawing(draw_blend)
        .exactly(mix)
        .same_for_vectors();
    suite.builtin("smoothstep", three_arguments)
        .also("gentype(sgentype, sgentype, gentype)")
        .over(floating_types)
        .gives("the Hermite interpolation between the edges, within 1e-5")
        .drawing(draw_edges)
        .exactly(smoothstep)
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
