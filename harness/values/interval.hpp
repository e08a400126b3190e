#pragma once

#include "harness/values/allowed.hpp"

namespace clcheck {

// A value's place among those of its type. An integer's is its bits. Floating values follow each other by
// size, and the NaNs of both signs lie together beyond the infinities, where the places wrap around.
inline uint64_t rank_of(Scalar value) {
    if (!is_floating(value.type)) return value.bits;
    return value.top_bit() ? ~value.bits & mask_of(value.type) : value.bits | top_bit_of(value.type);
}

// Results of consecutive ranks that are surely allowed. Others may be allowed too, so it only ever clears.
struct Interval {
    uint64_t first = 0;
    uint64_t size = 0;

    // Any NaN for a NaN.
    static Interval of(Scalar value) {
        if (!value.is_nan()) return {rank_of(value), 1};
        const Format format = format_of(value.type);
        return {rank_of({value.type, format.infinity() + 1}), 2 * (format.min_normal() - 1)};
    }
    // It lacks one value, as its size must fit the type.
    static Interval anything(Type type) { return {0, mask_of(type)}; }
    // The allowed neighbours of the likeliest result.
    static Interval among(const Allowed& allowed);

    bool holds(Scalar value) const { return ((rank_of(value) - first) & mask_of(value.type)) < size; }
    bool operator==(const Interval&) const = default;
};

// These are for float and double. The estimate's relative error must be below 2^-45 for float. For double it
// must be below 2^-61 if the bound is 0, which asks for correct rounding, and else below a 32nd of the bound.
// An estimate that is zero, infinite or a NaN stands for just that result.
Interval within_ulps(Type floating, long double estimate, double ulps);
// The estimate's error must be below a 32nd of the distance.
Interval within_distance(Type floating, long double estimate, long double distance);

}  // namespace clcheck
