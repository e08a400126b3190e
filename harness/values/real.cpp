#include "harness/values/real.hpp"

#include <algorithm>

namespace clcheck {
namespace {

// The arithmetic below is on integers that have so many bits beneath the unit.
constexpr int guard_bits = 40;

// Bits that fall off the end leave the last one set.
Wide sticky_shift(Wide magnitude, int right) {
    if (right <= 0) return magnitude << -right;
    const Wide kept = right > 120 ? 0 : magnitude >> right;
    return kept | ((right > 120 ? magnitude : magnitude - (kept << right)) != 0 ? 1 : 0);
}

Wide scaled(Exact value, int scale) {
    const Wide magnitude =
        value.significand == 0 ? 0 : sticky_shift(value.significand, scale - value.exponent);
    return value.negative ? -magnitude : magnitude;
}

Exact unscaled(Wide value, int scale) {
    const Wide magnitude = value < 0 ? -value : value;
    const auto excess = static_cast<int>(std::bit_width(static_cast<uint64_t>(magnitude >> 64)));
    return {value < 0, static_cast<uint64_t>(sticky_shift(magnitude, excess)), scale + excess};
}

// At a power of two the ulp is the smaller gap, below it.
int ulp_exponent(Exact value, Format format) {
    if (value.significand == 0) return format.tiniest_exponent();
    const int binade = value.binade() - (std::has_single_bit(value.significand) ? 1 : 0);
    return std::clamp(binade, format.min_exponent(), format.max_exponent) - format.fraction_bits;
}

}  // namespace

double power_of_two(int exponent) {
    return Real{Real::Kind::Finite, {false, 1, exponent}}.rounded(Type::Double).real();
}

Real Real::of(Scalar scalar) {
    if (scalar.is_nan()) return {};
    return scalar.is_finite() ? Real{Kind::Finite, scalar.exact()}
                              : Real{Kind::Infinite, {scalar.top_bit(), 0, 0}};
}

Scalar Real::rounded(Type floating, Rounding rounding) const {
    const Format format = format_of(floating);
    if (kind == Kind::Finite) return {floating, round_to_floating(value, floating, rounding)};
    return {floating, kind == Kind::NaN ? format.nan()
                                        : format.infinity() | (value.negative ? top_bit_of(floating) : 0)};
}

Allowed within(Exact value, Tolerance tolerance, Type floating, bool may_flush) {
    const Format format = format_of(floating);
    const Scalar nearest{floating, round_to_floating(value, floating, Rounding::Nearest)};
    Allowed allowed = Allowed::bits(nearest);
    if (value.significand != 0 && value.binade() > format.max_exponent + 1) return allowed;

    const bool is_absolute = tolerance.unit != 0;
    const int exponent = is_absolute ? Scalar::from_real(Type::Double, tolerance.unit).exact().binade()
                                     : ulp_exponent(value, format);
    const double unit = is_absolute ? tolerance.unit : power_of_two(exponent);
    const int scale = exponent - guard_bits;
    const double steps_in_unit = unit / power_of_two(exponent) * 0x1p40;
    // A bound in ulps lies on the grid. An absolute one need not, and is rounded outward.
    const Wide reach =
        static_cast<Wide>(std::min(tolerance.bound, 0x1p30) * steps_in_unit) + (is_absolute ? 2 : 0);
    const Wide centre = scaled(value, scale);

    // Rounded toward the centre, unless it reaches the place of infinity.
    const auto end = [&](Wide point, Rounding inward) {
        const Exact exact = unscaled(point, scale);
        const bool is_infinite = point != 0 && exact.binade() > format.max_exponent;
        return Scalar{floating, round_to_floating(exact, floating, is_infinite ? Rounding::Nearest : inward)};
    };
    const Scalar low = end(centre - reach, Rounding::Up);
    const Scalar high = end(centre + reach, Rounding::Down);
    if (low.real() <= high.real()) allowed.add_between(low, high);

    const Wide least = (centre < 0 ? -centre : centre) - reach;
    if (may_flush && (least <= 0 || unscaled(least, scale).binade() < format.min_exponent()))
        allowed.add_zeros();
    if (nearest.is_finite()) {
        const double residual = static_cast<double>(centre - scaled(nearest.exact(), scale)) / steps_in_unit;
        allowed.accuracy = {unit, static_cast<float>(residual),
                            static_cast<float>(std::min(tolerance.bound, 0x1p30)), is_absolute};
    }
    return allowed;
}

}  // namespace clcheck
