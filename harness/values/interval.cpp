#include "harness/values/interval.hpp"

#include <algorithm>
#include <limits>

namespace clcheck {
namespace {

// The rest of a bound is left to the estimate's own error.
constexpr double cleared_share = 15.0 / 16;

Scalar scalar_of(float value) { return {Type::Float, std::bit_cast<uint32_t>(value)}; }
Scalar scalar_of(double value) { return {Type::Double, std::bit_cast<uint64_t>(value)}; }

template <typename Result, typename Work>
Interval around(Work centre, Work distance) {
    const Work low = centre - distance * cleared_share;
    const Work high = centre + distance * cleared_share;
    const auto near_low = static_cast<Result>(low);
    const auto near_high = static_cast<Result>(high);
    const uint64_t first = rank_of(scalar_of(near_low)) + (near_low < low ? 1 : 0);
    const uint64_t end = rank_of(scalar_of(near_high)) + (near_high > high ? 0 : 1);
    return {first, std::max(first, end) - first};
}

template <typename Result, typename Work>
Interval around_in_ulps(Work estimate, double ulps, Work doubt) {
    using Limits = std::numeric_limits<Result>;
    const Work smallest = estimate * (1 - doubt);
    if (ulps == 0 || estimate == 0 || !(std::abs(smallest) / 2 <= Limits::max())) {
        const Interval rounded = Interval::of(scalar_of(static_cast<Result>(smallest)));
        const bool is_sure = rounded == Interval::of(scalar_of(static_cast<Result>(estimate * (1 + doubt))));
        return is_sure ? rounded : Interval();
    }
    // Next to a power of two, the exact value may lie on the side with the smaller ulp.
    const auto scale = static_cast<double>(
        std::clamp<Work>(std::abs(estimate) * (1 - 0x1p-36), Limits::min(), Limits::max()));
    const auto power =
        std::bit_cast<double>(std::bit_cast<uint64_t>(scale) & format_of(Type::Double).infinity());
    return around<Result>(estimate, Work{power} * Limits::epsilon() * ulps);
}

// Without it, no estimate is good enough for a double.
constexpr bool has_extended_precision = std::numeric_limits<long double>::digits >= 64;

bool allows_all_between(const Allowed& allowed, uint64_t low, uint64_t high) {
    return std::ranges::any_of(allowed.ranges(), [&](const Allowed::Range& range) {
        return !range.doubtful && range.low <= low && range.high >= high;
    });
}

}  // namespace

Interval Interval::among(const Allowed& allowed) {
    const Scalar likely{allowed.type(), allowed.likely()};
    const std::span<const Allowed::Range> ranges = allowed.ranges();
    if (!ranges.empty() && ranges[0].low == ranges[0].high && !ranges[0].doubtful &&
        ranges[0].low == likely.bits)
        return {rank_of(likely), 1};
    const uint64_t sign = top_bit_of(likely.type);
    for (const auto& [low, high, is_doubtful] : allowed.ranges()) {
        if (is_doubtful || likely.bits < low || likely.bits > high) continue;
        if (high - low == mask_of(likely.type)) return anything(likely.type);
        if (!is_floating(likely.type)) return {low, high - low + 1};
        const uint64_t first_nan = format_of(likely.type).infinity() + 1;
        if (likely.is_nan() && allows_all_between(allowed, first_nan, sign - 1) &&
            allows_all_between(allowed, sign | first_nan, mask_of(likely.type)))
            return of(likely);
        // Bits follow the ranks within one sign only.
        const Scalar least{likely.type, std::max(low, likely.bits & sign)};
        const Scalar most{likely.type, std::min(high, likely.bits | (sign - 1))};
        return {std::min(rank_of(least), rank_of(most)), most.bits - least.bits + 1};
    }
    return {};
}

Interval within_ulps(Type floating, long double estimate, double ulps) {
    if (floating == Type::Float) return around_in_ulps<float>(static_cast<double>(estimate), ulps, 0x1p-44);
    return has_extended_precision ? around_in_ulps<double>(estimate, ulps, 0x1p-60L) : Interval();
}

Interval within_distance(Type floating, long double estimate, long double distance) {
    if (!has_extended_precision || !std::isfinite(estimate)) return {};
    return floating == Type::Float ? around<float>(estimate, distance) : around<double>(estimate, distance);
}

}  // namespace clcheck
