#include "harness/values/scalar.hpp"

#include <bit>

#include "harness/base/text.hpp"

namespace clcheck {

Scalar Scalar::from_real(Type floating, double value, Rounding rounding) {
    return Scalar{Type::Double, std::bit_cast<uint64_t>(value)}.to_floating(floating, rounding);
}

Scalar Scalar::to_floating(Type floating, Rounding rounding) const {
    if (type == floating) return *this;
    if (is_finite()) return {floating, round_to_floating(exact(), floating, rounding)};
    const Format format = format_of(floating);
    return {floating, (is_nan() ? format.nan() : format.infinity()) | (top_bit() ? top_bit_of(floating) : 0)};
}

std::string describe(Scalar value) {
    std::string decimal;
    if (!is_floating(value.type)) {
        decimal = text("{}", value.integer());
    } else if (value.type == Type::Double) {
        decimal = text("{}", value.real());
    } else {
        decimal = text("{}", static_cast<float>(value.real()));
    }
    return text("{} (0x{:0{}x})", decimal, value.bits, 2 * size_of(value.type));
}

std::string literal_of(Scalar value) {
    const Type type = value.type;
    if (is_floating(type)) {
        // A NaN has no literal, and a compiler may flush one that is subnormal.
        if (!value.is_finite() || value.is_subnormal()) {
            return text("as_{}({})", name_of(type), literal_of({unsigned_of(type), value.bits}));
        }
        if (type == Type::Half) return text("((half){:a}f)", value.real());
        return text("({:a}{})", value.real(), type == Type::Float ? "f" : "");
    }
    if (size_of(type) < 4) return text("(({}){})", name_of(type), value.integer());
    const std::string suffix = text("{}{}", is_signed(type) ? "" : "U", size_of(type) == 8 ? "L" : "");
    if (value.integer() >= 0) return text("{}{}", value.bits, suffix);
    // The most negative value is no negated literal of its own type.
    if (value.integer() == min_of(type)) return text("({}{} - 1)", value.integer() + 1, suffix);
    return text("({}{})", value.integer(), suffix);
}

}  // namespace clcheck
