#include "harness/values/floating.hpp"

#include <algorithm>
#include <bit>

namespace clcheck {
namespace {

bool rounds_outward(Rounding rounding, bool negative) {
    return rounding == (negative ? Rounding::Down : Rounding::Up);
}

// The significand divided by 2^shift, rounded.
uint64_t shifted_right(Exact value, int shift, Rounding rounding) {
    shift = std::min(shift, 66);
    const auto kept = static_cast<uint64_t>(Wide{value.significand} >> shift);
    const Wide dropped = Wide{value.significand} - (Wide{kept} << shift);
    const Wide half = Wide{1} << (shift - 1);
    const bool outward = rounding == Rounding::Nearest
                             ? dropped > half || (dropped == half && kept % 2 == 1)
                             : dropped != 0 && rounds_outward(rounding, value.negative);
    return kept + (outward ? 1 : 0);
}

}  // namespace

std::string_view suffix_of(Rounding rounding) {
    constexpr std::array<std::string_view, 4> suffixes = {"_rte", "_rtz", "_rtp", "_rtn"};
    return suffixes[static_cast<size_t>(rounding)];
}

Exact exact_of(Type type, uint64_t finite_bits) {
    const bool negative = is_signed(type) && (finite_bits & top_bit_of(type)) != 0;
    if (!is_floating(type)) return {negative, negative ? -finite_bits & mask_of(type) : finite_bits, 0};
    const Format format = format_of(type);
    const uint64_t fraction = finite_bits & (format.min_normal() - 1);
    const auto biased = static_cast<int>((finite_bits & format.infinity()) >> format.fraction_bits);
    if (biased == 0) return {negative, fraction, format.tiniest_exponent()};
    return {negative, fraction | format.min_normal(), format.tiniest_exponent() + biased - 1};
}

uint64_t round_to_floating(Exact value, Type floating, Rounding rounding) {
    const Format format = format_of(floating);
    const uint64_t sign = value.negative ? top_bit_of(floating) : 0;
    if (value.significand == 0) return sign;
    const int binade = value.binade();
    if (binade > format.max_exponent) {
        const bool infinite = rounding == Rounding::Nearest || rounds_outward(rounding, value.negative);
        return sign | (format.infinity() - (infinite ? 0 : 1));
    }
    const int unit = std::max(binade - format.fraction_bits, format.tiniest_exponent());
    const uint64_t units = unit <= value.exponent ? value.significand << (value.exponent - unit)
                                                  : shifted_right(value, unit - value.exponent, rounding);
    // The leading bit and any carry out of the fraction add themselves to the exponent.
    return sign | (static_cast<uint64_t>(unit - format.tiniest_exponent()) * format.min_normal() + units);
}

Wide round_to_integer(Exact value, Rounding rounding) {
    Wide magnitude = 0;
    if (value.exponent < 0) {
        magnitude = shifted_right(value, -value.exponent, rounding);
    } else if (value.binade() >= 100) {
        magnitude = Wide{1} << 100;
    } else {
        magnitude = Wide{value.significand} << value.exponent;
    }
    return value.negative ? -magnitude : magnitude;
}

}  // namespace clcheck
