#include "harness/values/inputs.hpp"

#include <algorithm>
#include <bit>

namespace clcheck {
namespace {

std::vector<Scalar> integer_specials(Type type) {
    const Wide middle = Wide{1} << (bits_of(type) / 2);
    const Wide top = top_bit_of(type);
    const Wide width = bits_of(type);
    std::vector<Scalar> specials;
    for (const Wide value : std::initializer_list<Wide>{0,
                                                        1,
                                                        -1,
                                                        top,
                                                        top - 1,
                                                        2,
                                                        -2,
                                                        top + 1,
                                                        top - 2,
                                                        3,
                                                        top / 2,
                                                        -top / 2,
                                                        middle,
                                                        middle - 1,
                                                        -middle,
                                                        middle / 2,
                                                        width,
                                                        width - 1,
                                                        0x5555555555555555,
                                                        ~Wide{0x5555555555555555}}) {
        const Scalar special = Scalar::from_integer(type, value);
        if (std::ranges::find(specials, special) == specials.end()) specials.push_back(special);
    }
    return specials;
}

std::vector<Scalar> floating_specials(Type type) {
    const Format format = format_of(type);
    const auto bits_for = [type](double value) { return Scalar::from_real(type, value).bits; };
    // From here on every value is an integer.
    const uint64_t integral = round_to_floating({false, 1, format.fraction_bits}, type, Rounding::Nearest);
    std::vector<Scalar> specials;
    for (const uint64_t magnitude : {uint64_t{0}, format.one(), format.infinity(), format.nan(), uint64_t{1},
                                     format.min_normal(), format.infinity() - 1, bits_for(0.5), bits_for(2),
                                     bits_for(3), format.min_normal() - 1, bits_for(1.5), bits_for(2.5),
                                     format.one() - 1, format.one() + 1, bits_for(0.5) - 1, integral + 1}) {
        specials.push_back({type, magnitude});
        specials.push_back({type, magnitude | top_bit_of(type)});
    }
    specials.push_back({type, format.infinity() + 1});
    return specials;
}

// A run of ones, a single bit, or their complements: what carries and bit counts turn on.
uint64_t random_run(unsigned width, Random& random) {
    const uint64_t high = low_bits(static_cast<unsigned>(random.below(width + 1)));
    const uint64_t low = random.one_in(3) ? high >> 1 : low_bits(static_cast<unsigned>(random.below(width)));
    return random.one_in(2) ? high ^ low : ~(high ^ low);
}

Scalar random_integer(Type type, Random& random) {
    const uint64_t kind = random.below(8);
    if (kind == 0) return Scalar::from_integer(type, random_run(bits_of(type), random));
    const uint64_t bits = random.bits();
    if (kind <= 2) return Scalar::from_integer(type, bits);
    const Wide magnitude = bits & low_bits(1 + static_cast<unsigned>(random.below(bits_of(type))));
    if (kind == 3)
        return Scalar::from_integer(type, top_bit_of(type) + (random.one_in(2) ? magnitude : -magnitude));
    return Scalar::from_integer(type, random.one_in(is_signed(type) ? 2 : 4) ? -magnitude : magnitude);
}

Scalar random_floating(Type type, Random& random) {
    const Format format = format_of(type);
    const uint64_t kind = random.below(8);
    if (kind <= 2)
        return random_in_binade(type, random.between(format.tiniest_exponent(), format.max_exponent), random);
    if (kind <= 4) return random_in_binade(type, random.between(-4, 4), random);
    Scalar value = random_in_binade(type, random.between(-14, std::min(66, format.max_exponent)), random);
    // Few significant bits make integers, halves and exact results.
    if (kind == 7) value.bits &= ~low_bits(static_cast<unsigned>(random.between(0, format.fraction_bits)));
    return value;
}

}  // namespace

const std::vector<Scalar>& special_values(Type type) {
    static const auto by_type = [] {
        std::vector<std::vector<Scalar>> lists;
        lists.reserve(all_types.size());
        for (const Type each : all_types) {
            lists.push_back(is_floating(each) ? floating_specials(each) : integer_specials(each));
        }
        return lists;
    }();
    return by_type[static_cast<size_t>(type)];
}

std::vector<Scalar> every_value(Type type) {
    std::vector<Scalar> values;
    for (uint64_t bits = 0; bits <= mask_of(type); ++bits) values.push_back({type, bits});
    return values;
}

Scalar random_value(Type type, Random& random) {
    if (random.one_in(16)) {
        const Scalar special = random.pick(special_values(type));
        return special.stepped(random.one_in(2) ? 0 : random.between(-3, 3));
    }
    return is_floating(type) ? random_floating(type, random) : random_integer(type, random);
}

Scalar random_in_binade(Type floating, int exponent, Random& random) {
    const uint64_t bits = random.bits();
    const Exact value{bits % 2 == 1, bits | top_bit_of(Type::ULong), exponent - 63};
    return {floating, round_to_floating(value, floating, Rounding::Zero)};
}

Scalar related_value(Scalar other, Random& random) {
    const Type type = other.type;
    const int nudge = random.one_in(2) ? 0 : random.between(-2, 2);
    const uint64_t kind = random.below(6);
    if (kind <= 1) return other.stepped(nudge);
    if (kind == 2) return other.negated().stepped(nudge);
    if (is_floating(type)) {
        const int reach = format_of(type).fraction_bits + 2;
        return random_in_binade(type, other.exact().binade() + random.between(-reach, reach), random);
    }
    const Wide limit = is_signed(type) && random.one_in(2) ? min_of(type) : max_of(type);
    const Wide value = other.integer();
    if (kind == 3) return Scalar::from_integer(type, limit - value + nudge);
    if (kind == 4 || value == 0) return Scalar::from_integer(type, value - limit + nudge);
    return Scalar::from_integer(type, limit / value + nudge);
}

Exact midpoint_above(Scalar finite) {
    const Exact value = finite.exact();
    return {value.negative, 2 * value.significand + 1, value.exponent - 1};
}

Scalar near_rounding_boundary(Type wide, Scalar narrow, Random& random) {
    const Exact boundary = random.one_in(3) ? narrow.exact() : midpoint_above(narrow);
    const Scalar centre = is_floating(wide)
                              ? Scalar{wide, round_to_floating(boundary, wide, Rounding::Nearest)}
                              : Scalar::from_integer(wide, round_to_integer(boundary, Rounding::Zero));
    return centre.stepped(random.between(-1, 1));
}

}  // namespace clcheck
