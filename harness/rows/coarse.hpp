#pragma once

#include "harness/rows/reference.hpp"
#include "harness/values/real.hpp"

// Where the specification states no accuracy, only a result that no sane driver gives is worth a warning.
namespace clcheck {

inline constexpr const char* grossly_wrong = "far from the exact value, though no bound is stated here";

// Below the exponent of any value, and of any product of two.
inline constexpr int no_binade = -10000;

// The exponent of the leading bit of a finite value; `no_binade` for zero.
int binade_of(const Real& value);
inline int binade_of(Scalar value) { return binade_of(Real::of(value)); }

// The values that are off by at most a sixteenth of 2^binade, for the exact value's binade or the given one,
// whichever is larger. Flushing stays within that. Anything, where the type cannot hold such values.
Allowed coarsely_near(const Real& exact, Type floating, int least_binade = no_binade);

// The same, and any other result warns.
inline Allowed roughly(const Real& exact, Type floating, int least_binade = no_binade) {
    return coarsely_near(exact, floating, least_binade).or_warn(grossly_wrong);
}

}  // namespace clcheck
