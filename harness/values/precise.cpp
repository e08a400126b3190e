#include "harness/values/precise.hpp"

#include <algorithm>

namespace clcheck {

Real real_of(mpfr_srcptr rounded_toward_zero, bool is_exact) {
    // Far beyond every format, and safe to add to.
    constexpr mpfr_exp_t far = 100000;
    const mpfr_srcptr number = rounded_toward_zero;
    if (mpfr_nan_p(number)) return {};
    const bool negative = mpfr_signbit(number);
    if (mpfr_inf_p(number)) return {Real::Kind::Infinite, {negative, 0, 0}};
    // Beneath even MPFR's range, a value is rounded to zero.
    if (mpfr_zero_p(number)) return {Real::Kind::Finite, {negative, is_exact ? 0U : 3U, -far}, is_exact};
    const Operand64 significand;
    mpfr_abs(significand, number, MPFR_RNDZ);
    mpfr_set_exp(significand, 64);
    const auto exponent = static_cast<int>(std::clamp(mpfr_get_exp(number), -far, far)) - 64;
    return {Real::Kind::Finite,
            {negative, mpfr_get_uj(significand, MPFR_RNDZ) | (is_exact ? 0 : 1), exponent},
            is_exact};
}

}  // namespace clcheck
