#pragma once

#include <span>

#include "harness/values/accuracy.hpp"

namespace clcheck {

enum class Verdict : uint8_t { Right, Doubtful, Wrong };

// The results that the specification allows for one scalar, as ranges of bit patterns.
// A doubtful range holds results that it does not clearly forbid, or that the CTS rejects: they warn.
class Allowed {
  public:
    struct Range {
        uint64_t low;
        uint64_t high;
        bool doubtful;
    };

    // Empty, to be added to. The first value added is the one that a driver most likely gives.
    explicit Allowed(Type type) : type_(type) { ranges_[0] = {}; }

    // Nearly all have one range, and the room for more is not worth copying.
    Allowed(const Allowed& other) : type_(other.type_) { *this = other; }
    Allowed& operator=(const Allowed& other) {
        if (this == &other) return *this;
        accuracy = other.accuracy;
        type_ = other.type_;
        count_ = other.count_;
        is_undefined_ = other.is_undefined_;
        likely_ = other.likely_;
        doubt_ = other.doubt_;
        ranges_[0] = other.ranges_[0];
        if (count_ > 1) ranges_ = other.ranges_;
        return *this;
    }

    // The value; any NaN for a NaN.
    static Allowed value(Scalar value) { return Allowed(value.type).add(value); }
    static Allowed bits(Scalar value) { return Allowed(value.type).add_bits(value.bits, value.bits); }
    static Allowed anything(Type type) { return Allowed(type).add_bits(0, mask_of(type)); }
    // A value that was only copied: a NaN that comes out as another NaN is doubtful.
    static Allowed copy_of(Scalar value);

    Allowed& add(Scalar value) { return value.is_nan() ? add_nan() : add_bits(value.bits, value.bits); }
    Allowed& add(const Allowed& other);
    Allowed& add_bits(uint64_t low, uint64_t high) {
        if (count_ > 0) return merge({low, high, false});
        likely_ = low;
        ranges_[count_++] = {low, high, false};
        return *this;
    }
    // Every number from low to high; both zeros where they lie between.
    Allowed& add_between(Scalar low, Scalar high);
    Allowed& add_nan();
    Allowed& add_zeros();
    Allowed& add_doubtful(const Allowed& other, const char* why);
    // Whatever is not allowed so far warns and does not fail.
    Allowed& or_warn(const char* why) { return add_doubtful(anything(type_), why); }
    // The same, for what is undefined behaviour but nearly always gives these results.
    Allowed& or_undefined(const char* why) {
        is_undefined_ = true;
        return or_warn(why);
    }
    // The same bits, as a type of the same size.
    Allowed as(Type type) const {
        Allowed same = *this;
        same.type_ = type;
        return same;
    }

    Type type() const { return type_; }
    std::span<const Range> ranges() const { return {ranges_.data(), count_}; }
    uint64_t likely() const { return likely_; }
    const char* doubt() const { return doubt_; }
    bool is_anything() const {
        return ranges_[0].low == 0 && ranges_[0].high == mask_of(type_) && !ranges_[0].doubtful;
    }
    bool is_defined() const { return !is_anything() && !is_undefined_; }
    bool holds_subnormals() const { return holds_magnitudes(1, format_of(type_).min_normal() - 1); }
    bool holds_nonfinite() const {
        return holds_magnitudes(format_of(type_).infinity(), top_bit_of(type_) - 1);
    }
    Verdict verdict(uint64_t bits) const;

    // A wrong result to fill an output with, so that an unwritten one cannot pass.
    uint64_t poison() const;

    // Of the first values added.
    Accuracy accuracy;

  private:
    Allowed& merge(Range range);
    bool holds_magnitudes(uint64_t low, uint64_t high) const;

    Type type_;
    uint8_t count_ = 0;
    bool is_undefined_ = false;
    uint64_t likely_ = 0;
    const char* doubt_ = nullptr;
    // Enough for every way to flush three operands.
    std::array<Range, 12> ranges_;
};

std::string describe(const Allowed& allowed);

}  // namespace clcheck
