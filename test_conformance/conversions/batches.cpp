// Conversions in the host's own arithmetic, which rounds to nearest.
#include "test_conformance/conversions/batches.hpp"

#include <algorithm>
#include <cmath>

namespace clcheck {
namespace {

// A cast of a scalar to a vector has the same result in each lane.
template <typename Convert>
void fill_lanes(Batch& batch, Convert convert) {
    for (unsigned lane = 0; lane < batch.lanes(); ++lane)
        batch.fill(lane, [convert, from = batch.slot(0)](size_t tuple) { return convert(from[tuple]); });
}

void between_integers(Batch& batch, Type from, bool saturates) {
    const auto most = static_cast<uint64_t>(max_of(batch.type()));
    if (!saturates) return fill_lanes(batch, [](uint64_t x) { return x; });
    if (!is_signed(from)) return fill_lanes(batch, [most](uint64_t x) { return std::min(x, most); });
    const auto low = static_cast<int64_t>(min_of(batch.type()));
    const auto high = static_cast<int64_t>(std::min<uint64_t>(most, INT64_MAX));
    fill_lanes(batch, [=](uint64_t x) {
        return static_cast<uint64_t>(std::clamp(static_cast<int64_t>(x), low, high));
    });
}

template <Rounding Mode>
double integral(double x) {
    // From here on every double is an integer, so the sum rounds to one.
    constexpr double shift = 0x1p52;
    const double size = std::abs(x);
    const double nearest = size < shift ? (size + shift) - shift : size;
    if (Mode == Rounding::Zero) return std::copysign(nearest - static_cast<double>(nearest > size), x);
    const double own = std::copysign(nearest, x);
    if (Mode == Rounding::Up) return own + static_cast<double>(own < x);
    return Mode == Rounding::Down ? own - static_cast<double>(own > x) : own;
}

template <Rounding Mode>
void to_integers(Batch& batch, Type from, bool saturates) {
    const Type to = batch.type();
    const auto least = static_cast<double>(min_of(to));
    const auto beyond = static_cast<double>(max_of(to) + 1);
    const auto most = static_cast<uint64_t>(max_of(to));
    const double below_beyond = std::nextafter(beyond, 0.0);
    fill_lanes(batch, [=](uint64_t bits) {
        const double x = integral<Mode>(Scalar{from, bits}.real());
        const double kept = std::min(std::max(std::isnan(x) ? 0 : x, least), below_beyond);
        const uint64_t value = to == Type::ULong ? static_cast<uint64_t>(kept)
                                                 : static_cast<uint64_t>(static_cast<int64_t>(kept));
        return saturates || kept == x ? std::optional(x >= beyond ? most : value) : std::nullopt;
    });
}

void to_floating(Batch& batch, Type from, std::optional<Rounding> chosen) {
    const Type to = batch.type();
    const Rounding rounding = chosen.value_or(batch.device.config(to).default_rounding());
    fill_lanes(batch, [=](uint64_t bits) {
        return Scalar{from, bits & mask_of(from)}.to_floating(to, rounding).bits;
    });
}

}  // namespace

void convert_batch(Batch& batch, ConversionMode mode) {
    const Type from = batch.overload.gentype.element;
    if (is_floating(batch.type())) return to_floating(batch, from, mode.rounding);
    if (!is_floating(from)) return between_integers(batch, from, mode.saturates);
    constexpr std::array by_rounding = {to_integers<Rounding::Nearest>, to_integers<Rounding::Zero>,
                                        to_integers<Rounding::Up>, to_integers<Rounding::Down>};
    by_rounding.at(static_cast<size_t>(mode.rounding.value_or(Rounding::Zero)))(batch, from, mode.saturates);
}

void reinterpret_batch(Batch& batch) {
    const std::span<const uint8_t> bytes = batch.arguments.front().bytes();
    const size_t stride = bytes.size() / batch.tuples();
    const unsigned size = size_of(batch.type());
    for (unsigned lane = 0; lane < batch.lanes(); ++lane)
        batch.fill(lane, [=](size_t tuple) {
            return load_bits(&bytes[tuple * stride + size_t{lane} * size], size);
        });
}

}  // namespace clcheck
