#pragma once

#include <bit>

#include "harness/values/types.hpp"

// IEEE 754 in integer arithmetic, so that no verdict depends on the host's rounding mode or CPU.
namespace clcheck {

enum class Rounding : uint8_t { Nearest, Zero, Up, Down };

// "_rte" and so on.
std::string_view suffix_of(Rounding rounding);
inline constexpr std::array all_roundings = {Rounding::Nearest, Rounding::Zero, Rounding::Up, Rounding::Down};

struct Format {
    int fraction_bits;
    int max_exponent;

    constexpr int min_exponent() const { return 1 - max_exponent; }
    // Of the smallest subnormal.
    constexpr int tiniest_exponent() const { return min_exponent() - fraction_bits; }
    constexpr uint64_t min_normal() const { return uint64_t{1} << fraction_bits; }
    constexpr uint64_t one() const { return min_normal() * static_cast<uint64_t>(max_exponent); }
    constexpr uint64_t infinity() const { return 2 * one() + min_normal(); }
    constexpr uint64_t quiet_bit() const { return min_normal() / 2; }
    constexpr uint64_t nan() const { return infinity() | quiet_bit(); }
};

constexpr Format format_of(Type floating) {
    if (floating == Type::Half) return {10, 15};
    return floating == Type::Float ? Format{23, 127} : Format{52, 1023};
}

// A finite number: significand * 2^exponent.
struct Exact {
    bool negative;
    uint64_t significand;
    int exponent;

    // The exponent of its leading bit.
    int binade() const { return exponent + static_cast<int>(std::bit_width(significand)) - 1; }
};

Exact exact_of(Type type, uint64_t finite_bits);

// Rounds once, into subnormals too; overflow follows the mode.
uint64_t round_to_floating(Exact value, Type floating, Rounding rounding);

// Magnitudes past 2^100 come out as 2^100, which no type holds.
Wide round_to_integer(Exact value, Rounding rounding);

}  // namespace clcheck
