#pragma once

#include <cstdint>

// Some macros end the life of a temporary operand before they use it.
#define MPFR_USE_NO_MACRO
#include <mpfr.h>

#include "harness/values/real.hpp"

namespace clcheck {

// An MPFR number on the stack.
template <mpfr_prec_t Bits>
class Precise {
  public:
    Precise() { mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, Bits, limbs_.data()); }
    explicit Precise(Scalar scalar) : Precise() {
        const Real real = Real::of(scalar);
        mpfr_set_uj_2exp(value_, real.value.significand, real.value.exponent, MPFR_RNDN);
        if (real.kind == Real::Kind::Infinite) mpfr_set_inf(value_, 1);
        if (real.kind == Real::Kind::NaN) mpfr_set_nan(value_);
        mpfr_setsign(value_, value_, real.value.negative, MPFR_RNDN);
    }
    Precise(const Precise&) = delete;
    Precise& operator=(const Precise&) = delete;

    operator mpfr_ptr() const { return value_; }
    // For MPFR's macros, where mpfr.h was included first.
    mpfr_ptr operator->() const { return value_; }

  private:
    std::array<mp_limb_t, (Bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS> limbs_;
    mutable mpfr_t value_;
};

// Holds any scalar.
using Operand64 = Precise<64>;
// For the steps of a formula that has no MPFR function.
using Working = Precise<256>;

Real real_of(mpfr_srcptr rounded_toward_zero, bool is_exact);

// The exact value of an MPFR function, called as `function(result, operands..., rounding)`.
template <typename Function, typename... Operands>
Real evaluate(Function function, const Operands&... operands) {
    const Precise<63> result;
    const int ternary = function(result, operands..., MPFR_RNDZ);
    return real_of(result, ternary == 0);
}

}  // namespace clcheck
