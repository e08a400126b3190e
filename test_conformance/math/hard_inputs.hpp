#pragma once

#include "harness/rows/row.hpp"

// Where math functions go wrong. These use MPFR and basic arithmetic alone, so they are the same on every
// host.
namespace clcheck {

// In turn at random.
Draw one_of(std::vector<Draw> draws);

// The first argument: anywhere between the limits; or from a few to very many ulps from one of the points.
Draw between(double low, double high);
Draw around(std::vector<double> points);
// The same, around a multiple of `step` that is at most `most` of them from zero.
Draw around_multiples(double step, double most);

// Of every size, those closest to a multiple of pi/2 among them.
void draw_angle(const Overload& overload, std::span<Scalar> tuple, Random& random);
// For a function that grows like 2^(x / scale): all of its range, and most of all the ends.
Draw exponential(double scale);
// x and y for a power anywhere in the type's range. y may be an integer type.
void draw_power(const Overload& overload, std::span<Scalar> tuple, Random& random);
void draw_root(const Overload& overload, std::span<Scalar> tuple, Random& random);
// For ldexp: results at the ends of the range.
void draw_scaling(const Overload& overload, std::span<Scalar> tuple, Random& random);
// Squares, and their neighbours, of values and of half-way points.
void draw_square(const Overload& overload, std::span<Scalar> tuple, Random& random);
// Operands of like size, also at the ends of the range.
void draw_like_sizes(const Overload& overload, std::span<Scalar> tuple, Random& random);
// Sums that are ties or nearly so.
void draw_sum(const Overload& overload, std::span<Scalar> tuple, Random& random);
// Products, with an addend if there is a third argument: ties and near ties, subnormal ones, cancellation.
void draw_product(const Overload& overload, std::span<Scalar> tuple, Random& random);
// Quotients that are nearly exact, nearly ties, nearly integers, or just under a power of two.
void draw_quotient(const Overload& overload, std::span<Scalar> tuple, Random& random);

}  // namespace clcheck
