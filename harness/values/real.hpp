#pragma once

#include "harness/values/allowed.hpp"

namespace clcheck {

// A function's exact value. A finite one that 63 bits cannot hold is cut off there and has a 64th bit set.
// That is enough to round it, and to compare it with any bound, as if every bit were there.
struct Real {
    enum class Kind : uint8_t { Finite, Infinite, NaN };

    Kind kind = Kind::NaN;
    // Of an infinity, only the sign.
    Exact value{};
    bool is_exact = true;

    static Real of(Scalar scalar);
    bool is_zero() const { return kind == Kind::Finite && value.significand == 0; }
    Scalar rounded(Type floating, Rounding rounding = Rounding::Nearest) const;
};

double power_of_two(int exponent);

// How far a result may lie from the exact value.
struct Tolerance {
    // Zero asks for correct rounding, and infinity for nothing.
    double bound = 0;
    // What the bound counts; zero for ulps.
    double unit = 0;
    // If set, a larger error only warns, for this reason.
    const char* doubt = nullptr;
};

// Every value of the type within a positive, finite bound of a finite value, and the nearest in any case.
// Infinity counts as the power of two that follows the largest finite value.
Allowed within(Exact value, Tolerance tolerance, Type floating, bool may_flush);

}  // namespace clcheck
