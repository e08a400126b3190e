#pragma once

#include <cstdint>

#include <mpfr.h>

#include <cstring>

#include "harness/values/scalar.hpp"

namespace clcheck {

// An MPFR number that reads and rounds formats by MPFR's own means, and not by clcheck's.
class Number {
  public:
    explicit Number(mpfr_prec_t precision = 256) { mpfr_init2(value_, precision); }
    explicit Number(Scalar scalar) : Number() {
        const uint64_t bits = scalar.bits;
        if (!is_floating(scalar.type)) {
            mpfr_set_ui(value_, bits, MPFR_RNDN);
            if (is_signed(scalar.type) && scalar.top_bit())
                mpfr_sub(value_, value_, Number(1, bits_of(scalar.type)), MPFR_RNDN);
            return;
        }
        const auto [fraction_bits, max_exponent] = format_of(scalar.type);
        const uint64_t fraction = bits & low_bits(fraction_bits);
        const auto field = static_cast<int>((bits & (top_bit_of(scalar.type) - 1)) >> fraction_bits);
        mpfr_set_ui_2exp(value_, fraction + (field > 0 ? uint64_t{1} << fraction_bits : 0),
                         std::max(field, 1) - max_exponent - fraction_bits, MPFR_RNDN);
        if (field > 2 * max_exponent) fraction == 0 ? mpfr_set_inf(value_, 1) : mpfr_set_nan(value_);
        mpfr_setsign(value_, value_, scalar.top_bit(), MPFR_RNDN);
    }
    Number(long significand, long exponent) : Number() {
        mpfr_set_si_2exp(value_, significand, exponent, MPFR_RNDN);
    }
    Number(const Number&) = delete;
    Number& operator=(const Number&) = delete;
    ~Number() { mpfr_clear(value_); }

    operator mpfr_ptr() const { return value_; }
    // MPFR's macros use the arrow.
    mpfr_ptr operator->() const { return value_; }

    // Whether the scalar is this number, rounded into its format.
    bool rounds_to(Scalar scalar, mpfr_rnd_t mode) const {
        const auto [fraction_bits, max_exponent] = format_of(scalar.type);
        Number rounded(fraction_bits + 1);
        const int ternary = mpfr_set(rounded, value_, mode);
        const mpfr_exp_t emin = mpfr_get_emin();
        const mpfr_exp_t emax = mpfr_get_emax();
        mpfr_set_emin(2 - max_exponent - fraction_bits);
        mpfr_set_emax(max_exponent + 1);
        mpfr_subnormalize(rounded, mpfr_check_range(rounded, ternary, mode), mode);
        mpfr_set_emin(emin);
        mpfr_set_emax(emax);
        const Number actual(scalar);
        if (mpfr_nan_p(rounded)) return mpfr_nan_p(actual);
        return mpfr_equal_p(rounded, actual) && mpfr_signbit(rounded) == mpfr_signbit(actual);
    }

  private:
    mutable mpfr_t value_;
};

}  // namespace clcheck
