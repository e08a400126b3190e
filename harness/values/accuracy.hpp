#pragma once

#include <algorithm>
#include <cmath>

#include "harness/values/scalar.hpp"

namespace clcheck {

// Where the exact result lies, so that a result's error can be measured without asking the oracle again.
struct Accuracy {
    // One ulp of the exact result, or the measure of an absolute bound.
    double unit = 0;
    // From the likely result to the exact one, in units.
    float residual = 0;
    // In units. Zero where no error is measured.
    float bound = 0;
    bool is_absolute = false;

    double error(Scalar likely, Scalar actual) const {
        return std::abs((actual.real() - likely.real()) / unit - residual);
    }
    // An error up to this is allowed, though it was measured against an estimate.
    double surely_allowed() const { return bound * (1 - 0x1p-10); }
};

// Errors are kept apart by the sign and the magnitude of the first argument. These are the exponents at which
// the regions of one sign start, after the one that starts at zero.
inline constexpr std::array<int, 31> region_exponents = {
    -1022, -256, -126, -64, -32, -24, -16, -12, -8, -6, -4, -3, -2, -1,  0,  1,
    2,     3,    4,    5,   6,   7,   8,   10,  12, 16, 24, 32, 64, 128, 512};
inline constexpr size_t regions = 2 * (region_exponents.size() + 1);

// From the most negative to the most positive.
inline size_t region_of(Scalar value) {
    const int binade = value.is_zero() ? -2000 : value.exact().binade();
    const auto step =
        static_cast<size_t>(std::upper_bound(region_exponents.begin(), region_exponents.end(), binade) -
                            region_exponents.begin());
    return value.top_bit() ? regions / 2 - 1 - step : regions / 2 + step;
}

}  // namespace clcheck
