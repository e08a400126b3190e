// The math functions whose results are exact or correctly rounded.
#include "harness/rows/coarse.hpp"
#include "test_conformance/math/estimates.hpp"
#include "test_conformance/math/functions.hpp"
#include "test_conformance/math/hard_inputs.hpp"

namespace clcheck {
namespace {

Scalar with_sign(Scalar value, bool negative) {
    return {value.type, value.magnitude_bits() | (negative ? top_bit_of(value.type) : 0)};
}

bool is_integral_or_special(Scalar x) { return !x.is_finite() || x.exact().exponent >= 0; }

Scalar integer_with_sign(Wide value, Scalar like) {
    return with_sign(Scalar::from_integer(Type::Long, value).to_floating(like.type), like.top_bit());
}

Scalar integral(Scalar x, Rounding rounding) {
    return is_integral_or_special(x) ? x : integer_with_sign(round_to_integer(x.exact(), rounding), x);
}

Scalar rounded_away(Scalar x) {
    if (is_integral_or_special(x)) return x;
    const Wide halves =
        round_to_integer({false, x.exact().significand, x.exact().exponent + 1}, Rounding::Zero);
    return integer_with_sign((halves + 1) / 2, x);
}

Real difference(Scalar x, Scalar y) { return evaluate(mpfr_sub, Operand64(x), Operand64(y)); }

Allowed rounded_once(const Real& exact, const Query& query) {
    return tolerated(exact, {correctly_rounded}, query);
}

Allowed integer(Wide value) { return Allowed::bits(Scalar::from_integer(Type::Int, value)); }

Allowed fract(const Query& query, Scalar x) {
    const Scalar floor = integral(x, Rounding::Down);
    if (query.result == 1 || x.is_nan() || x.is_zero()) return Allowed::value(floor);
    if (!x.is_finite()) return Allowed::value(with_sign({x.type, 0}, x.top_bit()));
    const Real fraction = difference(x, floor);
    const Scalar below_one{x.type, format_of(x.type).one() - 1};
    return fraction.rounded(x.type).bits > below_one.bits ? Allowed::value(below_one)
                                                          : rounded_once(fraction, query);
}

Scalar modf(const Query& query, Scalar x) {
    const Scalar whole = integral(x, Rounding::Zero);
    if (query.result == 1 || x.is_nan()) return whole;
    return with_sign(x.is_finite() ? difference(x, whole).rounded(x.type) : Scalar{x.type, 0}, x.top_bit());
}

Allowed frexp(const Query& query, Scalar x) {
    const bool is_regular = x.is_finite() && !x.is_zero();
    Exact value = x.exact();
    const int exponent = is_regular ? value.binade() + 1 : 0;
    if (query.result == 1) return integer(exponent);
    value.exponent -= exponent;
    return Allowed::value(is_regular ? Real{Real::Kind::Finite, value}.rounded(x.type) : x);
}

// The second result has bit 0 set where the first is FP_ILOGB0, and bit 1 where it is FP_ILOGBNAN.
Allowed ilogb(const Query& query, Scalar x) {
    if (query.result == 1) {
        if (!x.is_zero() && !x.is_nan()) return Allowed::anything(Type::Int);
        return integer(x.is_zero() ? 1 : 2).add(integer(3));
    }
    const Wide most = max_of(Type::Int);
    if (x.is_zero() || x.is_nan()) return integer(-most - 1).add(integer(x.is_zero() ? -most : most));
    return integer(x.is_finite() ? x.exact().binade() : most);
}

Scalar logb(Scalar x) {
    if (x.is_zero()) return with_sign({x.type, format_of(x.type).infinity()}, true);
    return x.is_finite() ? Scalar::from_integer(Type::Int, x.exact().binade()).to_floating(x.type)
                         : with_sign(x, false);
}

Allowed nextafter(const Query& query, Scalar x, Scalar y) {
    if (x.is_nan() || y.is_nan()) return Allowed(x.type).add_nan();
    if (x.is_zero() && y.is_zero() && x != y) {
        return Allowed::value(y).add_doubtful(Allowed::value(x),
                                              "the zero of x: C99 gives y, but the two are 0 ulp apart");
    }
    if (x.real() == y.real()) return Allowed::value(y);
    if (!x.is_zero()) return Allowed::value(x.stepped((x.real() < y.real()) == x.top_bit() ? -1 : 1));
    Allowed allowed = Allowed::value(with_sign({x.type, 1}, y.top_bit()));
    return query.flushes(x.type)
               ? allowed.add(with_sign({x.type, format_of(x.type).min_normal()}, y.top_bit()))
               : allowed;
}

// The kernel keeps the quotient's sign and its low seven bits, as more are allowed.
Allowed remquo(const Query& query, Scalar x, Scalar y) {
    long quotient = 0;
    const Real rest = evaluate([&](mpfr_ptr result, mpfr_rnd_t rounding) {
        return mpfr_remquo(result, &quotient, Operand64(x), Operand64(y), rounding);
    });
    if (query.result == 0) return Allowed::value(rest.rounded(x.type));
    return integer(rest.kind == Real::Kind::NaN || !y.is_finite() ? 0 : quotient % 128);
}

Allowed lgamma(const Query& query, Scalar x) {
    const bool is_pole = x.is_finite() && x.real() <= 0 && integral(x, Rounding::Zero) == x;
    if (query.result == 1) {
        if (!x.is_finite() || (is_pole && query.device.options.relaxed_math))
            return Allowed::anything(Type::Int);
        const bool is_negative =
            x.top_bit() && !is_pole && round_to_integer(x.exact(), Rounding::Down) % 2 != 0;
        return integer(is_pole ? 0 : is_negative ? -1 : 1);
    }
    if (x.is_nan()) return Allowed::value(x);
    if (is_pole || !x.is_finite()) return Allowed::value({x.type, format_of(x.type).infinity()});
    const bool is_root = (x.real() == 1 || x.real() == 2) && !query.device.options.relaxed_math;
    if (is_root) return Allowed::value({x.type, 0});
    int sign = 0;
    // Near a root, only the absolute error is small.
    return roughly(evaluate(mpfr_lgamma, &sign, Operand64(x)), x.type, 0);
}

Real fused(const Query& query) {
    const std::span<const Scalar> operands = query.arguments;
    return evaluate(mpfr_fma, Operand64(operands[0]), Operand64(operands[1]), Operand64(operands[2]));
}

Allowed fma(const Query& query) {
    const Real exact = fused(query);
    Allowed allowed = rounded_once(exact, query);
    if (query.type() != Type::Half || exact.kind != Real::Kind::Finite) return allowed;
    return allowed.add_doubtful(
        Allowed::value(exact.rounded(Type::Float).to_floating(Type::Half)),
        "rounded twice, through float: a note allows that for half, and the table does not");
}

// The product may be cut short or overflow, and hardware for it may flush where nothing else does.
Allowed unbounded_mad(const Query& query, Scalar a, Scalar b, Scalar c) {
    if (a.is_subnormal() || b.is_subnormal()) return Allowed::anything(a.type);
    return roughly(fused(query), a.type, std::max(binade_of(a) + binade_of(b) + 2, binade_of(c)));
}

Allowed mad(const Query& query, Scalar a, Scalar b, Scalar c) {
    if (a.type != Type::Float || query.device.embedded) return unbounded_mad(query, a, b, c);
    Allowed allowed = rounded_once(fused(query), query);
    const Real product = evaluate(mpfr_mul, Operand64(a), Operand64(b));
    const Allowed products = rounded_once(product, query);
    const Scalar nearest = product.rounded(a.type);
    if (!nearest.is_finite() && query.device.options.relaxed_math) return Allowed::anything(a.type);
    for (const Scalar each : {nearest, Scalar{a.type, 0}, with_sign({a.type, 0}, true)}) {
        if (products.verdict(each.bits) == Verdict::Right)
            allowed.add(rounded_once(evaluate(mpfr_add, Operand64(each), Operand64(c)), query));
    }
    return allowed;
}

RowBuilder add(Suite& suite, const char* name, const char* signature, const char* statement = "") {
    return suite.builtin(name, signature).over(floating_types).costs(2).gives(statement);
}

void add_integer_parts(Suite& suite) {
    const Draw draw = around_multiples(0.5, 0x1p56);
    for (const auto& [name, rounding, statement] :
         {std::tuple("ceil", Rounding::Up, "x rounded up to an integer"),
          {"floor", Rounding::Down, "x rounded down to an integer"},
          {"trunc", Rounding::Zero, "x rounded toward zero to an integer"},
          {"rint", Rounding::Nearest, "the nearest integer, the even one at a tie"}}) {
        add(suite, name, one_argument, statement).drawing(draw).exactly([rounding = rounding](Scalar x) {
            return integral(x, rounding);
        });
    }
    add(suite, "round", one_argument, "the nearest integer, away from zero at a tie")
        .drawing(draw)
        .exactly(rounded_away);
    add(suite, "fract", "gentype(gentype, gentype*)", "x - floor(x), kept below 1, and stores floor(x)")
        .drawing(draw)
        .exactly(fract)
        .shortcut(fract_shortcut)
        .same_for_vectors();
    add(suite, "modf", "gentype(gentype, gentype*)",
        "the fraction and stores the integer part, both signed as x")
        .drawing(draw)
        .exactly(modf)
        .shortcut(modf_shortcut)
        .same_for_vectors();
}

void add_exponents(Suite& suite) {
    add(suite, "frexp", "gentype(gentype, intn*)",
        "a magnitude in [1/2, 1) and stores the exponent, which is 0 where there is none")
        .exactly(frexp)
        .same_for_vectors();
    add(suite, "ilogb", "intn(gentype, intn&)",
        "the exponent; FP_ILOGB0 for zero, FP_ILOGBNAN for a NaN, INT_MAX for infinity")
        .written("v",
                 "const $R v = ilogb($0);\n*$p = (v == FP_ILOGB0 ? ($R)1 : ($R)0) | (v == FP_ILOGBNAN ? "
                 "($R)2 : ($R)0);")
        .exactly(ilogb)
        .same_for_vectors();
    add(suite, "logb", one_argument, "the exponent").exactly(logb);
    const Evaluation scaled = [](const Query& query) {
        return evaluate(mpfr_mul_2si, Operand64(query.arguments[0]),
                        static_cast<long>(query.arguments[1].integer()));
    };
    add(suite, "ldexp", "gentype(gentype, intn)")
        .also("gentype(gentype, int)")
        .drawing(draw_scaling)
        .within({always_rounded, scaled})
        .estimated(estimate_named("ldexp"));
}

void add_selections(Suite& suite) {
    add(suite, "fabs", one_argument, "x without its sign").exactly([](Scalar x) {
        return with_sign(x, false);
    });
    add(suite, "copysign", two_arguments, "x with the sign of y").exactly([](Scalar x, Scalar y) {
        return Allowed::value(with_sign(x, y.top_bit())).add(with_sign(x, y.top_bit() != y.is_signalling()));
    });
    add(suite, "fmax", two_arguments, "the larger, or the one that is no NaN")
        .also("gentype(gentype, sgentype)")
        .exactly([](Scalar x, Scalar y) { return picked(x, y, x.real() < y.real()); });
    add(suite, "fmin", two_arguments, "the smaller, or the one that is no NaN")
        .also("gentype(gentype, sgentype)")
        .exactly([](Scalar x, Scalar y) { return picked(x, y, y.real() < x.real()); });
    add(suite, "maxmag", two_arguments, "the one of larger magnitude, else fmax(x, y)")
        .exactly([](Scalar x, Scalar y) {
            return picked(x, y, std::pair(magnitude(x), x.real()) < std::pair(magnitude(y), y.real()));
        });
    add(suite, "minmag", two_arguments, "the one of smaller magnitude, else fmin(x, y)")
        .exactly([](Scalar x, Scalar y) {
            return picked(x, y, std::pair(magnitude(y), y.real()) < std::pair(magnitude(x), x.real()));
        });
    add(suite, "nextafter", two_arguments, "the next value after x in the direction of y")
        .exactly(nextafter)
        .same_for_vectors();
    add(suite, "nan", "gentype(ugentype)", "a quiet NaN").exactly([](Type type) {
        const uint64_t sign = top_bit_of(type);
        return Allowed(type)
            .add_bits(format_of(type).nan(), sign - 1)
            .add_bits(sign | format_of(type).nan(), mask_of(type));
    });
}

void add_arithmetic(Suite& suite) {
    add(suite, "fdim", two_arguments)
        .drawing(draw_sum)
        .within({always_rounded, by(mpfr_dim)})
        .estimated(estimate_named("fdim"));
    add(suite, "fma", three_arguments, "a * b + c, rounded once")
        .drawing(draw_product, 6)
        .exactly(fma)
        .shortcut(fma_shortcut)
        .same_for_vectors();
    add(suite, "mad", three_arguments, "for float, a * b + c rounded once or twice")
        .drawing(draw_product)
        .exactly(mad)
        .shortcut(mad_shortcut)
        .same_for_vectors();
    add(suite, "fmod", two_arguments)
        .costs(5)
        .drawing(draw_quotient)
        .within({always_rounded, by(mpfr_fmod)})
        .estimated(estimate_named("fmod"));
    add(suite, "remainder", two_arguments)
        .costs(5)
        .drawing(draw_quotient)
        .within({always_rounded, by(mpfr_remainder)})
        .estimated(estimate_named("remainder"));
    add(suite, "remquo", "gentype(gentype, gentype, intn*)",
        "the remainder, and stores the quotient's low seven bits with its sign, or 0 with a NaN")
        .written("v", "const $R v = remquo($0, $1, $p);\n*$p %= 128;")
        .costs(5)
        .drawing(draw_quotient)
        .exactly(remquo)
        .shortcut(remquo_shortcut)
        .same_for_vectors();
}

}  // namespace

void add_exact_functions(Suite& suite) {
    suite.section("math-functions");
    add_integer_parts(suite);
    add_exponents(suite);
    add_selections(suite);
    add_arithmetic(suite);
    suite.section("edge-case-behavior");
    const Draw poles = around_multiples(0.5, 400);
    add(suite, "lgamma", one_argument, "the results that C99 prescribes; elsewhere it has no bound")
        .costs(8)
        .drawing(poles)
        .exactly(lgamma)
        .shortcut(lgamma_shortcut)
        .same_for_vectors();
    add(suite, "lgamma_r", "gentype(gentype, intn*)",
        "lgamma(x), and stores the sign of gamma, or 0 at zero and the negative integers")
        .costs(8)
        .drawing(poles)
        .exactly(lgamma)
        .shortcut(lgamma_shortcut)
        .same_for_vectors();
}

}  // namespace clcheck
