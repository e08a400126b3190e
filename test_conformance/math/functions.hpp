#pragma once

#include "harness/rows/row.hpp"
#include "harness/values/precise.hpp"

// What the suites of floating-point functions share.
namespace clcheck {

inline constexpr const char* one_argument = "gentype(gentype)";
inline constexpr const char* two_arguments = "gentype(gentype, gentype)";
inline constexpr const char* three_arguments = "gentype(gentype, gentype, gentype)";

inline constexpr Ulps always_rounded{correctly_rounded, correctly_rounded, correctly_rounded};

using Evaluation = std::function<Real(const Query&)>;
using MpfrUnary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using MpfrBinary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

inline Evaluation by(MpfrUnary function) {
    return [function](const Query& query) { return evaluate(function, Operand64(query.arguments[0])); };
}

inline Evaluation by(MpfrBinary function) {
    return [function](const Query& query) {
        return evaluate(function, Operand64(query.arguments[0]), Operand64(query.arguments[1]));
    };
}

inline bool never_prescribed(const Query& /*query*/, const Real& /*result*/) { return false; }

inline double magnitude(Scalar value) { return std::abs(value.real()); }

// A NaN, or an infinity of either sign.
inline Allowed nonfinite(Type floating) {
    const Scalar infinity{floating, format_of(floating).infinity()};
    return Allowed(floating).add_nan().add(infinity).add(infinity.negated());
}

// The one of the two that `prefers_second` picks, or that is no NaN. Either zero will do for the other, and a
// signalling NaN may also give a NaN.
inline Allowed picked(Scalar x, Scalar y, bool prefers_second) {
    Allowed allowed = Allowed::value(x.is_nan() || (prefers_second && !y.is_nan()) ? y : x);
    if (x.is_zero() && y.is_zero()) allowed.add(x).add(y);
    return x.is_signalling() || y.is_signalling() ? allowed.add_nan() : allowed;
}

void add_approximated_functions(Suite& suite);
void add_exact_functions(Suite& suite);
void add_floating_macros(Catalogue& catalogue);

// The float division, with its bound under each build option.
Approximation division();

}  // namespace clcheck
