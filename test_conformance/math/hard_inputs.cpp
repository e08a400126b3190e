#include "test_conformance/math/hard_inputs.hpp"

#include <algorithm>
#include <utility>

#include "harness/values/inputs.hpp"
#include "harness/values/precise.hpp"

namespace clcheck {
namespace {

Scalar nearest(Type type, Exact value) { return {type, round_to_floating(value, type, Rounding::Nearest)}; }

Scalar of_either_sign(Scalar value, Random& random) { return random.one_in(2) ? value : value.negated(); }

// Every order of distance is as likely.
Scalar strayed(Scalar point, Random& random) {
    const auto steps = static_cast<int64_t>(
        random.below(uint64_t{2} << random.between(0, format_of(point.type).fraction_bits - 2)));
    return point.stepped(random.one_in(2) || point.is_zero() ? steps : -steps);
}

// The logarithm to base 2 of a result: often close to where it overflows, turns subnormal or vanishes.
double result_exponent(Type type, Random& random) {
    const Format format = format_of(type);
    const double top = format.max_exponent + 1;
    const double bottom = format.tiniest_exponent() - 1;
    const uint64_t kind = random.below(4);
    if (kind == 0) return bottom + random.fraction() * (format.fraction_bits + 2);
    if (kind == 1) return bottom + random.fraction() * (top - bottom);
    const double limit =
        random.pick(std::array{top, top, bottom, bottom + 1, static_cast<double>(format.min_exponent())});
    const double offset = random.fraction() - 0.5;
    return limit + offset / static_cast<double>(uint64_t{1} << random.between(0, format.fraction_bits));
}

// The odd factor that makes the product end in these bits.
uint64_t cofactor(uint64_t odd, uint64_t ending, unsigned bits) {
    uint64_t inverse = odd;
    for (int round = 0; round < 5; ++round) inverse *= 2 - odd * inverse;
    return inverse * ending & low_bits(bits);
}

}  // namespace

Draw one_of(std::vector<Draw> draws) {
    return [draws = std::move(draws)](const Overload& overload, std::span<Scalar> tuple, Random& random) {
        draws[random.below(draws.size())](overload, tuple, random);
    };
}

Draw between(double low, double high) {
    return [=](const Overload&, std::span<Scalar> tuple, Random& random) {
        tuple[0] = Scalar::from_real(tuple[0].type, low + random.fraction() * (high - low));
    };
}

Draw around(std::vector<double> points) {
    return [points = std::move(points)](const Overload&, std::span<Scalar> tuple, Random& random) {
        tuple[0] = strayed(Scalar::from_real(tuple[0].type, random.pick(points)), random);
    };
}

Draw around_multiples(double step, double most) {
    return [=](const Overload&, std::span<Scalar> tuple, Random& random) {
        const int digits = random.between(1, format_of(tuple[0].type).fraction_bits + 3);
        const uint64_t multiple = random.below(uint64_t{1} << digits) % (static_cast<uint64_t>(most) + 1);
        const Scalar point =
            of_either_sign(Scalar::from_real(tuple[0].type, step * static_cast<double>(multiple)), random);
        tuple[0] = random.one_in(2) ? point.stepped(point.is_zero() ? 0 : random.between(-1, 1))
                                    : strayed(point, random);
    };
}

// The closest are the denominators in the continued fraction of 2^exponent / (pi / 2).
void draw_angle(const Overload& /*overload*/, std::span<Scalar> tuple, Random& random) {
    const Format format = format_of(tuple[0].type);
    const int binade =
        random.between(0, random.one_in(2) ? format.max_exponent : std::min(format.max_exponent, 40));
    const int exponent = binade - format.fraction_bits;
    const Precise<1280> turns;
    mpfr_const_pi(turns, MPFR_RNDN);
    mpfr_ui_div(turns, 2, turns, MPFR_RNDN);
    mpfr_mul_2si(turns, turns, exponent, MPFR_RNDN);
    const Working rest;
    mpfr_frac(rest, turns, MPFR_RNDN);
    uint64_t before = 0;
    uint64_t denominator = 1;
    const uint64_t limit = 2 * format.min_normal();
    while (true) {
        mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
        const Wide next =
            Wide{std::min<uint64_t>(mpfr_get_uj(rest, MPFR_RNDZ), limit)} * denominator + before;
        if (next >= limit) break;
        before = std::exchange(denominator, static_cast<uint64_t>(next));
        mpfr_frac(rest, rest, MPFR_RNDN);
    }
    // A sum of the last two is not quite so close, but there are many.
    if (random.one_in(2)) {
        const uint64_t times = random.below(4);
        denominator = (denominator * times + before * (1 + random.below(64))) % limit;
    }
    const Scalar angle = of_either_sign(nearest(tuple[0].type, {false, denominator, exponent}), random);
    tuple[0] = random.one_in(4) ? strayed(angle, random) : angle;
}

Draw exponential(double scale) {
    return [scale](const Overload&, std::span<Scalar> tuple, Random& random) {
        const double exponent = result_exponent(tuple[0].type, random);
        // The hyperbolic functions overflow one binade later, and on both sides.
        const double shifted = random.one_in(4) ? exponent + 1 : exponent;
        tuple[0] = Scalar::from_real(tuple[0].type, shifted * (random.one_in(4) ? -scale : scale));
    };
}

void draw_power(const Overload& /*overload*/, std::span<Scalar> tuple, Random& random) {
    const Type type = tuple[0].type;
    const Operand64 exponent(Scalar::from_real(Type::Double, result_exponent(type, random)));
    const Operand64 step;
    if (is_floating(tuple[1].type) && random.one_in(2)) {
        if (random.one_in(2)) tuple[0] = strayed(Scalar::from_real(type, 1), random);
        tuple[0].bits = tuple[0].magnitude_bits();
        mpfr_log2(step, Operand64(tuple[0]), MPFR_RNDN);
        tuple[1] = evaluate(mpfr_div, exponent, step).rounded(type);
        return;
    }
    const Wide count = 1 + random.below(uint64_t{1} << random.between(1, random.one_in(2) ? 6 : 30));
    const Scalar power = of_either_sign(Scalar::from_integer(Type::Int, count), random);
    mpfr_div(step, exponent, Operand64(power), MPFR_RNDN);
    tuple[0] = of_either_sign(evaluate(mpfr_exp2, step).rounded(type), random);
    tuple[1] = is_floating(tuple[1].type) ? power.to_floating(type) : power;
}

void draw_root(const Overload& /*overload*/, std::span<Scalar> tuple, Random& random) {
    tuple[1] =
        Scalar::from_integer(Type::Int, random.one_in(2) ? random.between(-4, 4) : random.between(-300, 300));
}

void draw_scaling(const Overload& /*overload*/, std::span<Scalar> tuple, Random& random) {
    const auto target = static_cast<int>(result_exponent(tuple[0].type, random));
    tuple[1] = Scalar::from_integer(Type::Int, target - tuple[0].exact().binade() + random.between(-1, 1));
}

void draw_square(const Overload& /*overload*/, std::span<Scalar> tuple, Random& random) {
    const Type type = tuple[0].type;
    const Format format = format_of(type);
    const Scalar root = random_in_binade(
        type, random.between(format.tiniest_exponent() / 2, format.max_exponent / 2), random);
    const Exact point = random.one_in(2) ? root.exact() : midpoint_above(root);
    const Operand64 wide;
    mpfr_set_uj_2exp(wide, point.significand, point.exponent, MPFR_RNDN);
    tuple[0] = evaluate(mpfr_sqr, wide).rounded(type).stepped(random.between(0, 1));
}

void draw_like_sizes(const Overload& /*overload*/, std::span<Scalar> tuple, Random& random) {
    const Type type = tuple[0].type;
    const int binade =
        random.one_in(2) ? random.between(-4, 8) : static_cast<int>(result_exponent(type, random));
    const int spread = random.one_in(2) ? 1 : format_of(type).fraction_bits / 2;
    for (Scalar& value : tuple) value = random_in_binade(type, binade - random.between(0, spread), random);
}

void draw_sum(const Overload& overload, std::span<Scalar> tuple, Random& random) {
    draw_like_sizes(overload, tuple, random);
    if (random.one_in(2)) return;
    const Exact half_ulps{random.one_in(2), 2 * random.below(4) + 1, tuple[0].exact().exponent - 1};
    tuple[1] = nearest(tuple[0].type, half_ulps).stepped(random.between(0, 1));
}

void draw_product(const Overload& /*overload*/, std::span<Scalar> tuple, Random& random) {
    const Type type = tuple[0].type;
    const Format format = format_of(type);
    const auto digits = static_cast<unsigned>(format.fraction_bits + 1);
    const uint64_t kind = random.below(6);
    // The result's last place is worth 2^dropped of the product's.
    unsigned dropped = digits + static_cast<unsigned>(random.below(4));
    uint64_t left = 0;
    uint64_t right = 0;
    if (kind == 0) {
        // Just under half a last place of the addend, by less than a wider format holds.
        const uint64_t offset = 1 + random.below(3);
        left = format.min_normal() + offset;
        right = 2 * (format.min_normal() - offset);
        dropped = 2 * digits;
    } else {
        // A tie but for the product's very last bit.
        do {
            left = (random.bits() & low_bits(digits)) | format.min_normal() | 1;
            const uint64_t half = uint64_t{1} << (dropped - 1);
            right = cofactor(left, random.one_in(2) ? half + 1 : half - 1, dropped);
        } while (right >> (digits - 1) != 1);
    }
    const bool is_subnormal = kind >= 3;
    const int last_place =
        is_subnormal ? format.tiniest_exponent() : random.between(-8, 2) - format.fraction_bits;
    const int left_exponent =
        (is_subnormal ? random.between(-8, -2) : random.between(-2, 2)) - format.fraction_bits;
    tuple[0] = of_either_sign(nearest(type, {false, left, left_exponent}), random);
    tuple[1] = of_either_sign(
        nearest(type, {false, right, last_place - static_cast<int>(dropped) - left_exponent}), random);
    if (tuple.size() < 3) return;
    uint64_t places = (random.bits() & low_bits(digits)) | format.min_normal();
    if (is_subnormal) places >>= random.between(2, format.fraction_bits);
    tuple[2] = of_either_sign(nearest(type, {false, places, last_place}), random);
    if (kind == 1) {
        const Scalar product = evaluate(mpfr_mul, Operand64(tuple[0]), Operand64(tuple[1])).rounded(type);
        tuple[2] = product.negated().stepped(random.between(-1, 1));
    }
}

void draw_quotient(const Overload& /*overload*/, std::span<Scalar> tuple, Random& random) {
    const Type type = tuple[0].type;
    const uint64_t kind = random.below(4);
    if (kind == 3) {
        // Just under a power of two, a relative error is worth the most ulps.
        tuple[1] = random_in_binade(type, random.between(-8, 8), random);
        tuple[0] = Scalar::from_real(type, tuple[1].real() * (2 - random.fraction() / 8));
        return;
    }
    const Scalar any = random_in_binade(
        type, kind == 0 ? random.between(-4, 4) : static_cast<int>(result_exponent(type, random)), random);
    Exact quotient = random.one_in(2) ? any.exact() : midpoint_above(any);
    if (kind == 2) quotient = {false, random.below(uint64_t{1} << random.between(1, 12)), -1};
    if (tuple[1].is_finite() && random.one_in(2))
        tuple[1].bits &= ~low_bits(format_of(type).fraction_bits / 2 + 2);
    const Operand64 wide;
    mpfr_set_uj_2exp(wide, quotient.significand, quotient.exponent, MPFR_RNDN);
    const Scalar dividend = evaluate(mpfr_mul, wide, Operand64(tuple[1])).rounded(type);
    tuple[0] = of_either_sign(dividend.stepped(random.one_in(2) ? 0 : random.between(-1, 1)), random);
}

}  // namespace clcheck
