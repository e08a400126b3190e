#pragma once

#include <limits>

#include "harness/rows/reference.hpp"
#include "harness/values/real.hpp"

namespace clcheck {

inline constexpr double correctly_rounded = 0;
inline constexpr double unbounded = std::numeric_limits<double>::infinity();

// A function's line in each of the specification's tables.
struct Ulps {
    double f16 = 0;
    double f32 = 0;
    double f64 = 0;
    double embedded_f16 = f16;
    double embedded_f32 = f32;

    double of(Type floating, const Capabilities& device) const {
        if (floating == Type::Half) return device.embedded ? embedded_f16 : f16;
        return floating == Type::Double ? f64 : device.embedded ? embedded_f32 : f32;
    }
};

// Evaluates a function of one float or half in bulk and in double precision, with a relative error below
// 2^-45. Zeros have the right sign. The count is a multiple of `screen_width`.
using Screen = void (*)(const double* inputs, double* results, size_t count);
inline constexpr size_t screen_width = 4;

// A function of one or two arguments as the host computes it, in a wider type than theirs. `within_ulps` says
// how near the exact value it must be.
struct Estimate {
    // From a generic lambda.
    template <typename Function>
    Estimate(Function function) : of_floats(function), of_doubles(function) {}

    long double operator()(const Query& query) const;

    double (*of_floats)(double, double);
    long double (*of_doubles)(long double, long double);
};

// A function that is judged against its exact value.
struct Approximation {
    Ulps ulps;
    std::function<Real(const Query&)> exact;
    Screen screen = nullptr;
    // Replaces the table's bound, which it is given, where the inputs or the build options matter.
    std::function<Tolerance(const Query&, double ulps)> tolerance{};
    // Whether the specification prescribes this result, which needs no rounding. If empty: where it is zero,
    // or an argument is zero or not finite.
    std::function<bool(const Query&, const Real&)> is_prescribed{};

    Allowed allowed(const Query& query) const;
    // For arguments at which no result is prescribed.
    Interval near(const Query& query, long double estimate) const;
};

// The results that a tolerance allows around an exact value, on the query's device.
Allowed tolerated(const Real& exact, Tolerance tolerance, const Query& query);

}  // namespace clcheck
