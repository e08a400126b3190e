#include "harness/rows/screening.hpp"

#include <algorithm>
#include <cstring>

#include "harness/rows/for_each_cpu.hpp"

namespace clcheck {
namespace {

// Compilers do not vectorise these loops by themselves. A cast between two of these types keeps the bits.
using Doubles = double __attribute__((vector_size(8 * screen_width)));
using DoubleBits = int64_t __attribute__((vector_size(8 * screen_width)));
using Floats = float __attribute__((vector_size(4 * screen_width)));
using FloatBits = uint32_t __attribute__((vector_size(4 * screen_width)));

CLCHECK_FOR_EACH_CPU void widen(uint32_t first, double* values, size_t count) {
    FloatBits bits = FloatBits{0, 1, 2, 3} + first;
    for (size_t index = 0; index < count; index += screen_width, bits += screen_width) {
        const Doubles wide = __builtin_convertvector(reinterpret_cast<Floats>(bits), Doubles);
        std::memcpy(values + index, &wide, sizeof wide);
    }
}

// In ulps; infinite where the screen cannot tell. Gives the largest.
CLCHECK_FOR_EACH_CPU float measure(const double* estimates, const uint8_t* results, float* errors,
                                   size_t count) {
    constexpr auto exponent_bits = static_cast<int64_t>(format_of(Type::Double).infinity());
    constexpr auto one = static_cast<int64_t>(format_of(Type::Double).one());
    Floats largest{};
    for (size_t index = 0; index < count; index += screen_width) {
        Floats result;
        Doubles estimate;
        std::memcpy(&result, results + sizeof(float) * index, sizeof result);
        std::memcpy(&estimate, estimates + index, sizeof estimate);
        const Doubles actual = __builtin_convertvector(result, Doubles);
        const auto magnitude = reinterpret_cast<Doubles>(reinterpret_cast<DoubleBits>(estimate) & INT64_MAX);
        // Next to a power of two, the exact value may lie on the side with the smaller ulp.
        Doubles scale = magnitude * (1 - 0x1p-44);
        scale = scale > 0x1p-126 ? scale : 0x1p-126;
        scale = scale < 0x1p127 ? scale : 0x1p127;
        const auto reciprocal =
            reinterpret_cast<Doubles>(2 * one - (reinterpret_cast<DoubleBits>(scale) & exponent_bits));
        Doubles error =
            reinterpret_cast<Doubles>(reinterpret_cast<DoubleBits>(actual - estimate) & INT64_MAX) *
            reciprocal * 0x1p23;
        error = ((error < 0x1p30) & (magnitude > 0)) ? error : unbounded;
        const Doubles overflowed = magnitude >= 0x1p128 ? estimate * unbounded : estimate;
        const DoubleBits both_nan =
            (actual != actual) & (estimate != estimate);  // NOLINT(misc-redundant-expression)
        error = (reinterpret_cast<DoubleBits>(actual) == reinterpret_cast<DoubleBits>(overflowed)) | both_nan
                    ? 0
                    : error;
        const Floats narrow = __builtin_convertvector(error, Floats);
        std::memcpy(errors + index, &narrow, sizeof narrow);
        largest = narrow > largest ? narrow : largest;
    }
    return std::max({largest[0], largest[1], largest[2], largest[3]});
}

}  // namespace

void estimate_floats(Screen screen, uint32_t first, std::span<double> estimates) {
    widen(first, estimates.data(), estimates.size());
    screen(estimates.data(), estimates.data(), estimates.size());
}

void Screening::add(uint32_t first, std::span<const double> estimates, const uint8_t* results) {
    errors_.resize(estimates.size());
    const float largest = measure(estimates.data(), results, errors_.data(), errors_.size());
    // The results at zeros and infinities are prescribed. Such an input ends in 23 zero bits.
    const uint32_t round_place = -first & low_bits(23);
    if (round_place < errors_.size()) {
        errors_[round_place] = unbounded;
    } else if (largest <= worst_) {
        return;
    }
    for (uint32_t index = 0; index < errors_.size(); ++index) {
        if (errors_[index] > limit_) {
            suspects_.push_back(first + index);
        } else if (errors_[index] > worst_) {
            worst_ = errors_[index];
            worst_input_ = first + index;
        }
    }
}

std::vector<uint32_t> Screening::finish() {
    if (worst_ >= 0) suspects_.push_back(worst_input_);
    return std::move(suspects_);
}

}  // namespace clcheck
