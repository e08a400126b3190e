#pragma once

#include "harness/images/format.hpp"

// Between the colours that kernels and fills speak of, and the codes that an image stores.
namespace clcheck::images {

// The bits of four floats, ints or uints, as ImageFormat::colour_type says, in the order RGBA.
using Colour = std::array<uint32_t, 4>;

// Some bit patterns, as a few ranges with both ends included.
class CodeSet {
  public:
    struct Range {
        uint32_t low;
        uint32_t high;
    };

    void add(uint32_t code) { add(code, code); }
    void add(uint32_t low, uint32_t high);
    bool holds(uint32_t code) const;
    std::span<const Range> ranges() const { return {ranges_.data(), count_}; }
    // The one that was added first.
    uint32_t likeliest() const { return ranges_[0].low; }

  private:
    std::array<Range, 6> ranges_{};
    size_t count_ = 0;
};

// How many codes a written value may lie from the exact one, in a normalised channel.
constexpr double write_tolerance = 0.6;

// Of a normalised channel: the code that stands for 1.
double code_of_one(const Channel& channel);
// Of a normalised channel: the code for this value, clamped and not rounded.
double exact_code(const Channel& channel, double value);
// The opposite: the value that a code stands for, which may lie between two codes.
double value_at(const Channel& channel, double code);
// With its sign, if the channel has one.
int64_t number_of(const Channel& channel, uint32_t code);

// What the channel may hold after a write of a colour with this component.
CodeSet storable_codes(const Channel& channel, uint32_t component, double tolerance = write_tolerance);
// The likeliest texel. Its undefined bits are 0.
Bytes encode(const ImageFormat& format, const Colour& colour);

// What a read gives, before it is rounded to a float.
double decode(const Channel& channel, uint32_t code);
// The channel that a read takes this component from, or null if that is 0, or 1 for alpha.
const Channel* source_of(const ImageFormat& format, unsigned component);
std::array<double, 4> decode(const ImageFormat& format, const uint8_t* texel);
// The same, rounded to the format's colour type.
Colour colour_of(const ImageFormat& format, const uint8_t* texel);

}  // namespace clcheck::images
