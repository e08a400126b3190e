#include "harness/values/allowed.hpp"

#include <algorithm>
#include <utility>

#include "harness/base/text.hpp"

namespace clcheck {

Allowed Allowed::copy_of(Scalar value) {
    Allowed allowed = bits(value);
    if (value.is_signalling()) return allowed.add_nan();
    if (value.is_nan()) {
        allowed.add_doubtful(Allowed::value(value),
                             "a NaN's bits changed in a copy, which no rule clearly forbids");
    }
    return allowed;
}

Allowed& Allowed::merge(Range range) {
    const auto touches = [&](const Range& other) {
        return other.doubtful == range.doubtful && Wide{other.low} <= Wide{range.high} + 1 &&
               Wide{range.low} <= Wide{other.high} + 1;
    };
    uint8_t kept = 0;
    for (const Range other : ranges()) {
        if (touches(other)) {
            range = {std::min(range.low, other.low), std::max(range.high, other.high), range.doubtful};
        } else {
            ranges_[kept++] = other;
        }
    }
    if (kept == ranges_.size()) {
        // To allow too much accuses nobody.
        const Range nearest = std::ranges::min(ranges_, {}, [&](const Range& other) {
            return std::pair(other.doubtful != range.doubtful,
                             std::max(other.low, range.low) - std::min(other.low, range.low));
        });
        return merge(
            {std::min(range.low, nearest.low), std::max(range.high, nearest.high), nearest.doubtful});
    }
    ranges_[kept] = range;
    count_ = kept + 1;
    // is_anything looks at the first range only.
    if (range.low == 0 && range.high == mask_of(type_) && !range.doubtful) {
        ranges_[0] = range;
        count_ = 1;
    }
    return *this;
}

Allowed& Allowed::add(const Allowed& other) {
    if (count_ == 0) return *this = other;
    for (const Range& range : other.ranges()) merge(range);
    if (doubt_ == nullptr) doubt_ = other.doubt_;
    is_undefined_ |= other.is_undefined_;
    return *this;
}

Allowed& Allowed::add_between(Scalar low, Scalar high) {
    const uint64_t sign = top_bit_of(type_);
    if (!is_floating(type_)) {
        if (low.bits <= high.bits) return add_bits(low.bits, high.bits);
        return add_bits(low.bits, mask_of(type_)).add_bits(0, high.bits);
    }
    const bool has_positive = !high.top_bit() || high.is_zero();
    const bool has_negative = low.top_bit() || low.is_zero();
    if (has_positive) add_bits(has_negative ? 0 : low.bits, high.magnitude_bits());
    if (has_negative) add_bits(has_positive ? sign : high.bits, low.bits | sign);
    return *this;
}

Allowed& Allowed::add_nan() {
    const Format format = format_of(type_);
    const uint64_t sign = top_bit_of(type_);
    add_bits(format.nan(), format.nan()).add_bits(format.infinity() + 1, sign - 1);
    return add_bits(sign + format.infinity() + 1, mask_of(type_));
}

Allowed& Allowed::add_zeros() { return add_bits(0, 0).add_bits(top_bit_of(type_), top_bit_of(type_)); }

Allowed& Allowed::add_doubtful(const Allowed& other, const char* why) {
    if (is_anything()) return *this;
    for (const Range& range : other.ranges()) merge({range.low, range.high, true});
    doubt_ = why;
    return *this;
}

bool Allowed::holds_magnitudes(uint64_t low, uint64_t high) const {
    const uint64_t sign = top_bit_of(type_);
    return std::ranges::any_of(ranges(), [&](const Range& range) {
        return !range.doubtful && ((range.low <= high && range.high >= low) ||
                                   (range.low <= sign + high && range.high >= sign + low));
    });
}

Verdict Allowed::verdict(uint64_t bits) const {
    Verdict verdict = Verdict::Wrong;
    for (const Range& range : ranges()) {
        if (bits < range.low || bits > range.high) continue;
        if (!range.doubtful) return Verdict::Right;
        verdict = Verdict::Doubtful;
    }
    return verdict;
}

uint64_t Allowed::poison() const {
    const uint64_t mask = mask_of(type_);
    // As a floating value this is finite and huge, and its complement finite and tiny.
    const uint64_t pattern = 0xdadadadadadadada & mask;
    if (count_ == 1 && likely_ == ranges_[0].high && likely_ == ranges_[0].low && likely_ != pattern)
        return pattern;
    uint64_t doubtful = pattern;
    for (const uint64_t candidate :
         {pattern, ~pattern & mask, pattern ^ top_bit_of(type_), ~likely_ & mask, mask}) {
        const Verdict judged = verdict(candidate);
        if (judged == Verdict::Wrong) return candidate;
        if (judged == Verdict::Doubtful) doubtful = candidate;
    }
    for (const Range& range : ranges()) {
        for (const uint64_t candidate : {(range.low - 1) & mask, (range.high + 1) & mask}) {
            if (verdict(candidate) == Verdict::Wrong) return candidate;
        }
    }
    return doubtful;
}

// The ranges that are not doubtful, cut where numbers and NaNs meet.
static std::vector<std::pair<Scalar, Scalar>> runs_of(const Allowed& allowed) {
    const Type type = allowed.type();
    std::vector<std::pair<Scalar, Scalar>> runs;
    for (Allowed::Range range : allowed.ranges()) {
        if (range.doubtful) continue;
        if (is_floating(type)) {
            const uint64_t first_nan = format_of(type).infinity() + 1;
            for (const uint64_t cut : {first_nan, top_bit_of(type), top_bit_of(type) + first_nan}) {
                if (range.low < cut && cut <= range.high)
                    runs.push_back({{type, std::exchange(range.low, cut)}, {type, cut - 1}});
            }
        }
        runs.push_back({{type, range.low}, {type, range.high}});
    }
    return runs;
}

std::string describe(const Allowed& allowed) {
    if (allowed.is_anything()) return "anything";
    std::vector<std::string> parts;
    for (const auto& [low, high] : runs_of(allowed)) {
        std::string part = describe(low);
        const char* nans = low.is_signalling() ? "any NaN" : "a quiet NaN";
        if (low != high) part = low.is_nan() && high.is_nan() ? nans : part + " to " + describe(high);
        if (std::ranges::find(parts, part) == parts.end()) parts.push_back(part);
    }
    return join(parts, ", or ");
}

}  // namespace clcheck
