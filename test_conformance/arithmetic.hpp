#pragma once

#include <algorithm>

#include "harness/values/allowed.hpp"

// What an exact integer becomes in a type that may be too small for it.
namespace clcheck {

inline bool fits(Type integer, Wide value) { return value >= min_of(integer) && value <= max_of(integer); }

inline Wide saturated(Type integer, Wide value) {
    return std::clamp(value, min_of(integer), max_of(integer));
}

// The result of arithmetic in the type.
inline Allowed wrapped(Type integer, Wide value) {
    Allowed allowed = Allowed::bits(Scalar::from_integer(integer, value));
    if (is_signed(integer) && !fits(integer, value))
        allowed.or_undefined(
            "signed overflow did not wrap; C99 leaves it undefined, and the CTS expects it to wrap");
    return allowed;
}

// The result of a conversion to the type.
inline Allowed truncated(Type integer, Wide value) {
    Allowed allowed = Allowed::bits(Scalar::from_integer(integer, value));
    if (is_signed(integer) && !fits(integer, value))
        allowed.or_warn(
            "a conversion to a signed type did not truncate; that is implementation-defined, and the CTS "
            "expects it");
    return allowed;
}

// Exact, but for two ulong values whose product reaches 2^127: that keeps its low bits and stays above 2^126.
inline Wide product(Wide x, Wide y) {
    if (x < 0 || y < 0) return x * y;
    const auto full = static_cast<unsigned __int128>(x) * static_cast<unsigned __int128>(y);
    return static_cast<Wide>(
        full >> 126 == 0 ? full : static_cast<uint64_t>(full) | static_cast<unsigned __int128>(1) << 126);
}

}  // namespace clcheck
