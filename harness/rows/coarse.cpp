#include "harness/rows/coarse.hpp"

#include <algorithm>

namespace clcheck {

int binade_of(const Real& value) { return value.is_zero() ? no_binade : value.value.binade(); }

Allowed coarsely_near(const Real& exact, Type floating, int least_binade) {
    constexpr int kept_bits = 4;
    const Format format = format_of(floating);
    if (exact.kind != Real::Kind::Finite) return Allowed::anything(floating);
    const int binade = std::max({binade_of(exact), least_binade, format.min_exponent() + kept_bits + 2});
    if (binade > format.max_exponent) return Allowed::anything(floating);
    Allowed allowed = within(exact.value, {1, power_of_two(binade - kept_bits)}, floating, false);
    // This is no bound of the specification, so no error is recorded against it.
    allowed.accuracy = {};
    return allowed;
}

}  // namespace clcheck
