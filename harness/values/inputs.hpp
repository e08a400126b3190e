#pragma once

#include "harness/values/random.hpp"
#include "harness/values/scalar.hpp"

// Inputs that suit any function of a type. A row adds the ones that are hard for it.
namespace clcheck {

// Limits, zeros, ones, bit patterns; infinities, NaNs and the edges of the subnormal range.
const std::vector<Scalar>& special_values(Type type);

// For types of 8 and 16 bits.
std::vector<Scalar> every_value(Type type);

// Of any magnitude and sign, and now and then special or next to a special value.
Scalar random_value(Type type, Random& random);

// A number in [2^exponent, 2^(exponent + 1)) with a random sign and fraction, rounded into the type.
Scalar random_in_binade(Type floating, int exponent, Random& random);

// A partner that makes ties, carries, cancellation and the edge of saturation common.
Scalar related_value(Scalar other, Random& random);

// At or next to a value of the narrower floating type, or the point half-way between two of them.
// Some are so close to it that rounding twice goes the wrong way.
Scalar near_rounding_boundary(Type wide, Scalar narrow, Random& random);

// The point half-way between a finite value and the next one further from zero.
Exact midpoint_above(Scalar finite);

}  // namespace clcheck
