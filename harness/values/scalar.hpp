#pragma once

#include "harness/values/floating.hpp"

namespace clcheck {

// One value of an OpenCL C scalar type, as its bit pattern.
struct Scalar {
    Type type = Type::Int;
    uint64_t bits = 0;

    // Wraps into the type's range.
    static Scalar from_integer(Type integer, Wide value) {
        return {integer, static_cast<uint64_t>(value) & mask_of(integer)};
    }
    static Scalar from_real(Type floating, double value, Rounding rounding = Rounding::Nearest);

    bool top_bit() const { return (bits & top_bit_of(type)) != 0; }
    Wide integer() const {
        return is_signed(type) && top_bit() ? Wide{bits} - mask_of(type) - 1 : Wide{bits};
    }
    // Exact for floating types.
    double real() const {
        if (type == Type::Float) return std::bit_cast<float>(static_cast<uint32_t>(bits));
        return std::bit_cast<double>(type == Type::Double ? bits : to_floating(Type::Double).bits);
    }

    uint64_t magnitude_bits() const { return bits & ~top_bit_of(type); }
    bool is_nan() const { return is_floating(type) && magnitude_bits() > format_of(type).infinity(); }
    bool is_signalling() const { return is_nan() && (bits & format_of(type).quiet_bit()) == 0; }
    bool is_finite() const { return !is_floating(type) || magnitude_bits() < format_of(type).infinity(); }
    bool is_zero() const { return (is_floating(type) ? magnitude_bits() : bits) == 0; }
    bool is_subnormal() const {
        return is_floating(type) && !is_zero() && magnitude_bits() < format_of(type).min_normal();
    }

    Exact exact() const { return exact_of(type, bits); }
    Scalar to_floating(Type floating, Rounding rounding = Rounding::Nearest) const;
    Scalar negated() const {
        return is_floating(type) ? Scalar{type, bits ^ top_bit_of(type)} : from_integer(type, -integer());
    }
    // That many bit patterns further on: for a floating value, away from zero.
    Scalar stepped(int64_t steps) const { return from_integer(type, Wide{bits} + steps); }

    bool operator==(const Scalar&) const = default;
};

// Decimal and hexadecimal: "-1 (0xff)".
std::string describe(Scalar value);

// An OpenCL C expression of exactly this type and value.
std::string literal_of(Scalar value);

}  // namespace clcheck
