#include "harness/images/conversion.hpp"

#include <algorithm>
#include <cmath>

namespace clcheck::images {
namespace {

uint32_t code_of(const Channel& channel, int64_t number) {
    return static_cast<uint32_t>(static_cast<uint64_t>(number) & low_bits(channel.bits));
}

CodeSet normalised_codes(const Channel& channel, double value, double tolerance) {
    const double one = code_of_one(channel);
    const double lowest = channel.encoding == Encoding::Snorm ? -one : 0;
    const double exact = exact_code(channel, value);
    CodeSet codes;
    codes.add(code_of(channel, std::llrint(exact)));
    const int64_t last = std::llrint(std::min(std::floor(exact + tolerance), one));
    for (int64_t number = std::llrint(std::max(std::ceil(exact - tolerance), lowest)); number <= last;
         ++number)
        codes.add(code_of(channel, number));
    // Saturating the product gives the lowest code, and clamping the value the next. Both stand for -1.
    if (channel.encoding == Encoding::Snorm && value < -1)
        codes.add(code_of(channel, std::llrint(lowest) - 1));
    return codes;
}

CodeSet floating_codes(Type stored, Scalar value) {
    const Format format = format_of(stored);
    const auto sign = static_cast<uint32_t>(top_bit_of(stored));
    CodeSet codes;
    if (value.is_nan()) {
        codes.add(static_cast<uint32_t>(format.nan()));
        for (const uint32_t top : {0U, sign})
            codes.add(top | static_cast<uint32_t>(format.infinity() + 1), top | (sign - 1));
        return codes;
    }
    for (const Rounding rounding : {Rounding::Nearest, Rounding::Zero}) {
        const Scalar rounded = value.to_floating(stored, rounding);
        codes.add(static_cast<uint32_t>(rounded.bits));
        if (!rounded.is_subnormal() && (!rounded.is_zero() || value.is_zero())) continue;
        codes.add(0);
        codes.add(sign);
    }
    return codes;
}

}  // namespace

void CodeSet::add(uint32_t low, uint32_t high) {
    if (low != high || !holds(low)) ranges_.at(count_++) = {low, high};
}

bool CodeSet::holds(uint32_t code) const {
    return std::ranges::any_of(ranges(),
                               [&](Range range) { return code >= range.low && code <= range.high; });
}

double code_of_one(const Channel& channel) {
    return static_cast<double>(low_bits(channel.bits - (channel.encoding == Encoding::Snorm ? 1 : 0)));
}

double exact_code(const Channel& channel, double value) {
    if (std::isnan(value)) return 0;
    value = std::clamp(value, channel.encoding == Encoding::Snorm ? -1.0 : 0.0, 1.0);
    if (channel.encoding == Encoding::Srgb)
        value = value < 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
    return value * code_of_one(channel);
}

double value_at(const Channel& channel, double code) {
    const double share = code / code_of_one(channel);
    if (channel.encoding != Encoding::Srgb) return share;
    return share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
}

int64_t number_of(const Channel& channel, uint32_t code) {
    const bool has_sign = channel.encoding == Encoding::Snorm || channel.encoding == Encoding::Signed;
    return has_sign && code >> (channel.bits - 1) != 0 ? int64_t{code} - (int64_t{1} << channel.bits) : code;
}

CodeSet storable_codes(const Channel& channel, uint32_t component, double tolerance) {
    if (channel.encoding == Encoding::Floating)
        return floating_codes(channel.floating_type(), {Type::Float, component});
    if (!channel.is_integer()) return normalised_codes(channel, std::bit_cast<float>(component), tolerance);
    const bool has_sign = channel.encoding == Encoding::Signed;
    const Type stored = integer_type(channel.bits / 8, has_sign);
    const Wide number = Scalar{integer_type(4, has_sign), component}.integer();
    CodeSet codes;
    codes.add(code_of(channel, static_cast<int64_t>(std::clamp(number, min_of(stored), max_of(stored)))));
    return codes;
}

Bytes encode(const ImageFormat& format, const Colour& colour) {
    Bytes texel(format.bytes);
    for (const Channel& channel : format.channels)
        channel.store(texel.data(), storable_codes(channel, colour.at(channel.component)).likeliest());
    return texel;
}

double decode(const Channel& channel, uint32_t code) {
    if (channel.encoding == Encoding::Floating) return Scalar{channel.floating_type(), code}.real();
    const auto number = static_cast<double>(number_of(channel, code));
    if (channel.is_integer()) return number;
    return std::max(value_at(channel, number), -1.0);
}

const Channel* source_of(const ImageFormat& format, unsigned component) {
    if (format.order == CL_INTENSITY || (format.order == CL_LUMINANCE && component < 3)) component = 0;
    const auto found = std::ranges::find(format.channels, component, &Channel::component);
    return found == format.channels.end() ? nullptr : &*found;
}

std::array<double, 4> decode(const ImageFormat& format, const uint8_t* texel) {
    std::array<double, 4> colour = {0, 0, 0, 1};
    for (unsigned component = 0; component < 4; ++component) {
        if (const Channel* channel = source_of(format, component))
            colour.at(component) = decode(*channel, channel->code_in(texel));
    }
    return colour;
}

Colour colour_of(const ImageFormat& format, const uint8_t* texel) {
    Colour colour{};
    std::ranges::transform(decode(format, texel), colour.begin(), [&](double value) {
        return static_cast<uint32_t>(format.colour_type() == Type::Float
                                         ? Scalar::from_real(Type::Float, value).bits
                                         : static_cast<uint64_t>(static_cast<int64_t>(value)));
    });
    return colour;
}

}  // namespace clcheck::images
