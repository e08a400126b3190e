#include "harness/images/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "harness/base/text.hpp"

namespace clcheck::images {
namespace {

// What rounding may do where the specification states no precision.
struct Precision {
    // How many texels a coordinate may move.
    double nearest;
    double linear;
    // And further, as a share of the coordinate or of the image's size.
    double relative;
};

constexpr Precision precision_of(Bound bound) {
    return bound == Bound::Usual ? Precision{0.1, 0x1p-8, 0x1p-21} : Precision{0.25, 0x1p-4, 0x1p-19};
}

// Of the largest texel involved.
constexpr double filter_tolerance = 0x1p-7;

int64_t floor_of(double value) { return static_cast<int64_t>(std::floor(value)); }
int64_t modulo(int64_t number, int64_t divisor) { return (number % divisor + divisor) % divisor; }

// The specification says 0 for the orders with an x, and the CTS 1. Neither names CL_sRGB.
bool has_unclear_border(const ImageFormat& format) {
    return format.has_unclear_size() || format.order == CL_RGBx || format.order == CL_sRGB;
}

Allowance between(Type floating, double exact, double low, double high) {
    const auto magnitude = [&](double value, Rounding rounding) {
        return static_cast<uint32_t>(Scalar::from_real(floating, std::abs(value), rounding).bits);
    };
    // A device need not have subnormal halves.
    const double flushed = floating == Type::Half ? 0x1p-14 : 0;
    Allowance allowance{{}, exact, exact - low, high - exact};
    if (high >= 0)
        allowance.bits.add(low <= 0 ? 0 : magnitude(low, Rounding::Up), magnitude(high, Rounding::Down));
    const auto sign = static_cast<uint32_t>(top_bit_of(floating));
    if (low <= 0)
        allowance.bits.add(sign | (high >= 0 ? 0 : magnitude(high, Rounding::Up)),
                           sign | magnitude(low, Rounding::Down));
    if (low < flushed && high > -flushed) {
        allowance.bits.add(0);
        allowance.bits.add(sign);
    }
    return allowance;
}

Allowance exactly(Type result, double value) {
    if (is_floating(result)) return between(result, value, value, value);
    Allowance allowance{{}, value};
    allowance.bits.add(static_cast<uint32_t>(static_cast<int64_t>(value)));
    return allowance;
}

// Of a channel that stores floats or halves.
Allowance preserved(Type result, Scalar stored) {
    const Channel as_wide{0, 0, bits_of(result), Encoding::Floating};
    return {storable_codes(as_wide, static_cast<uint32_t>(stored.to_floating(Type::Float).bits)),
            stored.real()};
}

// Calls `visit` with each combination of one value from each list.
template <typename Number, typename Visit>
void for_each_combination(const std::array<std::vector<Number>, 3>& lists, Visit visit) {
    for (const Number z : lists[2]) {
        for (const Number y : lists[1]) {
            for (const Number x : lists[0]) visit(std::array{x, y, z});
        }
    }
}

}  // namespace

std::string Sampler::name() const {
    constexpr std::array modes = {"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
    return text("{}_{}", is_linear() ? "linear" : "nearest", modes.at(addressing - CL_ADDRESS_NONE));
}

const std::vector<Sampler>& all_samplers() {
    static const std::vector<Sampler> samplers = [] {
        std::vector<Sampler> all;
        for (const bool is_normalised : {false, true}) {
            for (const cl_filter_mode filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
                const cl_addressing_mode last = is_normalised ? CL_ADDRESS_MIRRORED_REPEAT : CL_ADDRESS_CLAMP;
                for (cl_addressing_mode mode = CL_ADDRESS_NONE; mode <= last; ++mode)
                    all.push_back({is_normalised, mode, filter});
            }
        }
        return all;
    }();
    return samplers;
}

std::string_view function_suffix(Type colour) {
    if (is_floating(colour)) return colour == Type::Half ? "h" : "f";
    return colour == Type::Int ? "i" : "ui";
}

ReadOracle::ReadOracle(Image image, const Reading& reading)
    : image_(std::move(image)), reading_(reading), sampler_(reading.sampler.value_or(Sampler())) {
    for (size_t index = 0; filters() && index < image_.cycle->size() / image_.format->bytes; ++index)
        colours_.push_back(decode(*image_.format, image_.texel(index)));
}

ReadOracle::Point ReadOracle::point_of(const Coordinate& coordinate) const {
    Point point{};
    for (unsigned axis = 0; axis < image_.type->axes(); ++axis) {
        const auto size = static_cast<double>(image_.extent.at(axis));
        double& place = point.at(axis);
        place = reading_.has_integer_coordinates
                    ? static_cast<double>(static_cast<int32_t>(coordinate.at(axis)))
                    : std::bit_cast<float>(coordinate.at(axis));
        if (axis == image_.type->dimensions) {
            place = std::clamp(std::rint(place), 0.0, size - 1);
            continue;
        }
        if (sampler_.is_normalised) place *= size;
        // Further out, nothing changes.
        if (!sampler_.repeats()) place = std::clamp(place, -2.0, size + 2);
    }
    return point;
}

double ReadOracle::slack(const Point& point, unsigned axis, Bound bound) const {
    if (sampler_.is_exact() || axis >= image_.type->dimensions) return 0;
    const Precision precision = precision_of(bound);
    return (filters() ? precision.linear : precision.nearest) +
           precision.relative *
               std::max(std::abs(point.at(axis)), static_cast<double>(image_.extent.at(axis)));
}

Position ReadOracle::addressed(Position position) const {
    for (unsigned axis = 0; axis < image_.type->dimensions; ++axis) {
        const auto size = static_cast<int64_t>(image_.extent.at(axis));
        int64_t& place = position.at(axis);
        if (sampler_.addressing == CL_ADDRESS_REPEAT) {
            place = modulo(place, size);
        } else if (sampler_.addressing == CL_ADDRESS_MIRRORED_REPEAT) {
            place = std::min(modulo(place, 2 * size), modulo(-1 - place, 2 * size));
        } else if (sampler_.addressing != CL_ADDRESS_CLAMP) {
            place = std::clamp<int64_t>(place, 0, size - 1);
        }
    }
    return position;
}

Position ReadOracle::place_of(const Coordinate& coordinate) const {
    const Point point = point_of(coordinate);
    return {floor_of(point[0]), floor_of(point[1]), floor_of(point[2])};
}

template <typename Visit>
void ReadOracle::for_each_neighbour(const Point& point, Visit visit) const {
    const unsigned dimensions = image_.type->dimensions;
    for (unsigned corner = 0; corner < 1U << dimensions; ++corner) {
        Position position{};
        double weight = 1;
        for (unsigned axis = 0; axis < 3; ++axis) {
            const double place = point[axis] - (axis < dimensions ? 0.5 : 0);
            const double fraction = place - std::floor(place);
            const unsigned step = corner >> axis & 1;
            position[axis] = floor_of(place) + step;
            weight *= step == 1 ? fraction : 1 - fraction;
        }
        visit(addressed(position), weight);
    }
}

std::vector<Position> ReadOracle::texels_involved(const Coordinate& coordinate) const {
    if (!filters()) return {addressed(place_of(coordinate))};
    std::vector<Position> positions;
    for_each_neighbour(point_of(coordinate),
                       [&](const Position& position, double /*weight*/) { positions.push_back(position); });
    return positions;
}

std::array<double, 4> ReadOracle::colour_at(const Position& position) const {
    const ImageFormat& format = *image_.format;
    if (!image_.holds(position))
        return {0, 0, 0, source_of(format, 3) == nullptr && !has_unclear_border(format) ? 1.0 : 0.0};
    const size_t index = image_.index_of(position);
    return filters() ? colours_[index % colours_.size()] : decode(format, image_.texel(index));
}

Allowance ReadOracle::converted(const Channel& channel, uint32_t code, Bound bound) const {
    const Type result = reading_.result;
    if (channel.encoding == Encoding::Floating) return preserved(result, {channel.floating_type(), code});
    const double value = decode(channel, code);
    if (!is_floating(result)) return exactly(result, value);
    if (bound == Bound::Legal && !image_.format->has_stated_conversion())
        return between(result, value, value_at(channel, code - 1.0), value_at(channel, code + 1.0));
    const Format format = format_of(result);
    const double ulp =
        std::ldexp(1.0, std::max(std::ilogb(value), format.min_exponent()) - format.fraction_bits);
    if (channel.encoding == Encoding::Srgb) {
        const double rounding = result == Type::Half ? ulp : 0;
        return between(result, value, value_at(channel, code - 0.5) - rounding,
                       value_at(channel, code + 0.5) + rounding);
    }
    if (value == 0 || std::abs(value) == 1) return exactly(result, value);
    const double reach = (reading_.is_embedded ? 2 : 1.5) * ulp;
    Allowance allowance = between(result, value, value - reach, value + reach);
    allowance.ulp = ulp;
    return allowance;
}

Alternative ReadOracle::of_texel(const Position& position, Bound bound) const {
    const ImageFormat& format = *image_.format;
    const Type result = reading_.result;
    Alternative alternative{{}, position};
    const uint8_t* texel = image_.holds(position) ? image_.texel(image_.index_of(position)) : nullptr;
    for (unsigned component = 0; component < components(); ++component) {
        const Channel* channel = source_of(format, component);
        Allowance& allowance = alternative.components.at(component);
        if (texel == nullptr) {
            allowance = exactly(result, colour_at(position).at(component));
            if (component == 3 && has_unclear_border(format))
                allowance.bits.add(exactly(result, 1).bits.likeliest());
        } else {
            allowance = channel == nullptr ? exactly(result, component == 3 ? 1 : 0)
                                           : converted(*channel, channel->code_in(texel), bound);
        }
    }
    return alternative;
}

// The result is linear along each axis between the texels' centres. So over the box in which rounding may
// leave the coordinate, its extremes lie at the corners or where the box crosses a centre.
Alternative ReadOracle::filtered(const Point& point, Bound bound) const {
    using Values = std::array<double, 4>;
    Values largest{};
    const auto value_at_point = [&](const Point& at) {
        Values sum{};
        for_each_neighbour(at, [&](const Position& position, double weight) {
            const Values colour = colour_at(position);
            for (size_t each = 0; each < 4; ++each) {
                sum[each] += weight * colour[each];
                largest[each] = std::max(largest[each], std::abs(colour[each]));
            }
        });
        return sum;
    };
    std::array<std::vector<double>, 3> stops;
    for (unsigned axis = 0; axis < 3; ++axis) {
        const double reach = slack(point, axis, bound);
        stops[axis] = {point[axis] - reach};
        if (reach == 0) continue;
        for (int64_t texel = floor_of(point[axis] - reach + 0.5); texel + 0.5 < point[axis] + reach; ++texel)
            stops[axis].push_back(texel + 0.5);
        stops[axis].push_back(point[axis] + reach);
    }
    const Values exact = value_at_point(point);
    Values low = exact;
    Values high = exact;
    for_each_combination(stops, [&](const Point& at) {
        const Values values = value_at_point(at);
        for (size_t each = 0; each < 4; ++each) {
            low[each] = std::min(low[each], values[each]);
            high[each] = std::max(high[each], values[each]);
        }
    });
    if (has_unclear_border(*image_.format)) high[3] = largest[3] = 1;
    Alternative alternative;
    for (unsigned each = 0; each < components(); ++each) {
        const Channel* channel = source_of(*image_.format, each);
        const bool has_steps = channel != nullptr && channel->encoding != Encoding::Floating;
        const double step = has_steps ? 1 - value_at(*channel, code_of_one(*channel) - 1) : 0;
        const double relative = filter_tolerance * largest[each];
        const double reach = bound == Bound::Usual ? std::max(relative, step) : relative + step;
        alternative.components[each] =
            between(reading_.result, exact[each], low[each] - reach, high[each] + reach);
    }
    return alternative;
}

std::vector<Alternative> ReadOracle::allowed(const Coordinate& coordinate, Bound bound) const {
    const Point point = point_of(coordinate);
    if (filters()) return {filtered(point, bound)};
    const Position likeliest = place_of(coordinate);
    std::vector<Alternative> alternatives = {of_texel(addressed(likeliest), bound)};
    if (sampler_.is_exact()) return alternatives;
    std::array<std::vector<int64_t>, 3> places;
    for (unsigned axis = 0; axis < 3; ++axis) {
        const double reach = slack(point, axis, bound);
        for (int64_t place = floor_of(point[axis] - reach); place <= floor_of(point[axis] + reach); ++place)
            places[axis].push_back(place);
    }
    for_each_combination(places, [&](const Position& position) {
        if (position != likeliest) alternatives.push_back(of_texel(addressed(position), bound));
    });
    return alternatives;
}

}  // namespace clcheck::images
