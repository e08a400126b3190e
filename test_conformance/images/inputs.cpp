#include "test_conformance/images/inputs.hpp"

#include <algorithm>
#include <cmath>

namespace clcheck::images {
namespace {

// A prime, so that no mistake in the high bits of a position finds the same texel.
constexpr size_t longest_cycle = 509;

uint32_t bits_of_float(double value) {
    return static_cast<uint32_t>(Scalar::from_real(Type::Float, value).bits);
}

uint32_t random_word(Random& random) { return static_cast<uint32_t>(random.bits()); }

// Zeros, subnormals, limits, infinities and NaNs, of both signs.
std::vector<uint32_t> special_floats() {
    std::vector<uint32_t> all;
    for (const uint32_t magnitude : {0U, 1U, 0x007fffffU, 0x00800000U, 0x3f7fffffU, 0x3f800000U, 0x3f800001U,
                                     0x7f7fffffU, 0x7f800000U, 0x7f800001U, 0x7fc00000U, 0x7fffffffU})
        all.insert(all.end(), {magnitude, magnitude | 1U << 31});
    return all;
}

uint32_t random_code(const Channel& channel, Texels texels, Random& random) {
    if (channel.encoding == Encoding::Floating && texels == Texels::Tame) {
        const double magnitude = 0.125 + 8 * random.fraction();
        const Type stored = channel.bits == 16 ? Type::Half : Type::Float;
        return static_cast<uint32_t>(
            Scalar::from_real(stored, random.one_in(2) ? magnitude : -magnitude).bits);
    }
    const uint32_t top = 1U << (channel.bits - 1);
    return random.one_in(16) ? random.pick(std::array{0U, ~0U, top, top - 1}) : random_word(random);
}

// A place along an axis, in texels. The ends and the powers of two are likelier than the rest.
int64_t some_texel(size_t size, Random& random) {
    const auto last = static_cast<int64_t>(size) - 1;
    if (random.one_in(2)) return static_cast<int64_t>(random.below(size));
    const int64_t power = int64_t{1} << random.below(std::bit_width(size));
    return std::clamp<int64_t>(random.pick(std::array<int64_t, 6>{0, 1, last - 1, last, power - 1, power}), 0,
                               last);
}

int64_t some_texel_outside(size_t size, bool repeats, Random& random) {
    const auto count = static_cast<int64_t>(size);
    if (random.one_in(2)) return random.pick(std::array{int64_t{-2}, int64_t{-1}, count, count + 1});
    // Far out, a repeating coordinate has no bits left for the texel.
    const int64_t periods = std::clamp<int64_t>((1 << 14) / count, 2, 1000);
    const int64_t turns =
        random.one_in(2) ? random.between(1, 2) : random.between(1, static_cast<int>(periods));
    const int64_t distance =
        repeats || random.one_in(2) ? turns * count : int64_t{1} << random.between(8, 30);
    const int64_t within = some_texel(size, random);
    return within + (random.one_in(2) ? distance : -distance);
}

// The next float above or below. Zero's neighbours are subnormal, and a device may flush those.
uint32_t beside(double value, bool is_above) {
    if (value == 0) return bits_of_float(is_above ? 0x1p-30 : -0x1p-30);
    return bits_of_float(value) + (is_above == (value > 0) ? 1 : -1);
}

uint32_t place_along(size_t size, const Reading& reading, bool stays_inside, Random& random) {
    const Sampler sampler = reading.sampler.value_or(Sampler());
    const bool is_confined = sampler.addressing == CL_ADDRESS_NONE;
    const bool is_inside = stays_inside || is_confined;
    const int64_t texel =
        is_inside ? some_texel(size, random) : some_texel_outside(size, sampler.repeats(), random);
    if (reading.has_integer_coordinates)
        return !is_inside && random.one_in(8) ? random.pick(std::array{0x7fffffffU, 0x80000000U})
                                              : static_cast<uint32_t>(texel);
    const double any = random.fraction();
    const double offset = random.pick(std::array{0.5, 0.5, 0.0, 0.0, 1.0, 0.3, 0.7, any});
    double place = static_cast<double>(texel) + offset;
    if (is_confined) {
        // No rounding may reach a texel outside, not even with the weight 0.
        const double margin = sampler.is_linear() ? 0.7 : 0.4;
        const double end = static_cast<double>(size) - margin;
        if (place <= (sampler.is_exact() ? 0 : margin) || place >= end)
            return bits_of_float(std::clamp(place, sampler.is_exact() ? 0 : margin, end) /
                                 (sampler.is_normalised ? static_cast<double>(size) : 1));
    }
    if (sampler.is_normalised) place /= static_cast<double>(size);
    return offset == std::floor(offset) && random.one_in(2) ? beside(place, random.one_in(2))
                                                            : bits_of_float(place);
}

uint32_t layer_among(size_t layers, const Reading& reading, bool stays_inside, Random& random) {
    const int64_t layer = stays_inside || !reading.sampler ? some_texel(layers, random)
                                                           : some_texel_outside(layers, false, random);
    if (reading.has_integer_coordinates) return static_cast<uint32_t>(layer);
    const double offset = random.pick(std::array{0.0, 0.0, 0.25, -0.25, 0.5, 0.5, -0.5});
    const double place = static_cast<double>(layer) + offset;
    return std::abs(offset) == 0.5 && random.one_in(2) ? beside(place, random.one_in(2))
                                                       : bits_of_float(place);
}

// The components for one channel: a list of special ones, and two for each step from one code to the next.
struct Components {
    Components(const Channel& channel, Type colour) : channel(channel), colour(colour) {
        if (!is_floating(colour)) {
            for (const unsigned bit : {0, 7, 8, 15, 16, 24, 31}) {
                for (const uint32_t near : {(1U << bit) - 1, 1U << bit, (1U << bit) + 1})
                    specials.insert(specials.end(), {near, -near});
            }
            return;
        }
        specials = special_floats();
        for (const double magnitude :
             {0x1p-25, 0x1.8p-25, 0x1p-24, 0x1.ffcp-15, 0.5, 1.002, 1.5, 2.0, 257.0, 32769.0, 65504.0,
              65519.0, 65520.0, 65536.0, 1e6, 0x1p31, 0x1p32, 1e20})
            specials.insert(specials.end(), {bits_of_float(magnitude), bits_of_float(-magnitude)});
        for (uint32_t& each : specials) each = as_argument(each);
    }

    size_t steps() const { return channel.bits == 32 ? 512 : size_t{1} << channel.bits; }

    uint32_t at_step(size_t step, bool is_above, Random& random) const {
        if (channel.bits == 32) return as_argument(random_word(random));
        const auto code = static_cast<uint32_t>(step);
        const auto number = static_cast<uint32_t>(number_of(channel, code));
        if (!is_floating(colour)) return is_above ? number + (random_word(random) << channel.bits) : number;
        if (channel.encoding != Encoding::Floating)
            return as_argument(bits_of_float(
                value_at(channel, static_cast<double>(number_of(channel, code)) + (is_above ? 0.61 : 0.39))));
        if (colour == Type::Half) return code;
        const Scalar half{Type::Half, code};
        if (!half.stepped(1).is_finite() || !half.is_finite())
            return static_cast<uint32_t>(half.to_floating(Type::Float).bits);
        const uint32_t tie = bits_of_float((half.real() + half.stepped(1).real()) / 2);
        const uint32_t exact = bits_of_float(half.real());
        return is_above ? tie + static_cast<uint32_t>(random.below(2)) : random.one_in(2) ? tie - 1 : exact;
    }

    // From the bits of a float. A device may flush a subnormal half before it converts it.
    uint32_t as_argument(uint32_t bits) const {
        if (colour != Type::Half) return bits;
        const Scalar half = Scalar{Type::Float, bits}.to_floating(Type::Half);
        return half.is_subnormal() ? 0 : static_cast<uint32_t>(half.bits);
    }

    const Channel& channel;
    Type colour;
    std::vector<uint32_t> specials;
};

// `component` gives that of a channel. The others get junk, unless the order stores one value for several.
template <typename Component>
Colour colour_from(const ImageFormat& format, Type colour, Random& random, Component component) {
    Colour made{};
    for (uint32_t& each : made) each = random_word(random) & static_cast<uint32_t>(mask_of(colour));
    for (size_t index = 0; index < format.channels.size(); ++index) {
        const uint32_t bits = component(index);
        for (unsigned each = 0; each < 4; ++each) {
            if (source_of(format, each) == &format.channels[index]) made.at(each) = bits;
        }
    }
    return made;
}

std::vector<Components> components_of(const ImageFormat& format, Type colour) {
    std::vector<Components> all;
    for (const Channel& channel : format.channels) all.emplace_back(channel, colour);
    return all;
}

// The channels share the work of going through all codes, unless that is little.
size_t sharers_of_codes(const ImageFormat& format) {
    return format.channels.front().bits == 16 ? format.channels.size() : 1;
}

}  // namespace

std::vector<Extent> small_extents(const ImageType& type, Level level, Random& random) {
    std::vector<Extent> extents = {{random.pick(std::array<size_t, 3>{7, 11, 13}), 5, 3}};
    if (level > Level::Smoke) {
        extents.push_back({8, 2, 4});
        const size_t thin = random.below(type.axes());
        extents.push_back(random.one_in(2) ? Extent{1, 1, 1} : Extent{3, 6, 2});
        extents.back().at(thin) = 1;
    }
    if (level > Level::Quick) extents.insert(extents.end(), {{1, 1, 1}, {67, 33, 9}, {256, 16, 2}});
    for (Extent& extent : extents) std::fill(extent.begin() + type.axes(), extent.end(), 1);
    return extents;
}

Image random_image(const ImageType& type, const ImageFormat& format, const Extent& extent, Texels texels,
                   Random& random) {
    Image image{&type, &format, extent, {}};
    Bytes cycle(std::min(image.texel_count(), longest_cycle) * format.bytes);
    for (uint8_t& byte : cycle) byte = static_cast<uint8_t>(random.bits());
    for (size_t start = 0; start < cycle.size(); start += format.bytes) {
        for (const Channel& channel : format.channels)
            channel.store(&cycle[start], random_code(channel, texels, random));
    }
    image.cycle = std::make_shared<const Bytes>(std::move(cycle));
    return image;
}

// The least width that an embedded device must have, or as many rows of 128 as it must have layers.
size_t most_texels_of(const ImageType& type) { return type.axes() == 1 ? 2048 : 16384; }

Extent extent_for(const ImageType& type, size_t texels) {
    constexpr size_t width = 128;
    if (type.axes() == 1) return {texels, 1, 1};
    const size_t rows = (texels + width - 1) / width;
    return type.axes() == 2 ? Extent{width, rows, 1} : Extent{width, (rows + 1) / 2, 2};
}

std::vector<Image> images_of_all_codes(const ImageType& type, const ImageFormat& format, Random& random) {
    const size_t most_texels = most_texels_of(type);
    const size_t sharers = sharers_of_codes(format);
    const unsigned bits = std::ranges::max(format.channels, {}, &Channel::bits).bits;
    const size_t count = bits == 32 ? 512 : (size_t{1} << bits) / sharers;
    const std::vector<uint32_t> specials = special_floats();
    std::vector<Image> images;
    for (size_t first = 0; first < count; first += most_texels) {
        Image image{&type, &format, extent_for(type, std::min(count - first, most_texels)), {}};
        Bytes texels(image.bytes());
        for (size_t index = 0; index < image.texel_count(); ++index) {
            for (size_t place = 0; place < format.channels.size(); ++place) {
                const size_t code = (first + index) * sharers + place * (sharers > 1 ? 1 : 77);
                const uint32_t wide =
                    index < specials.size() ? specials[code % specials.size()] : random_word(random);
                format.channels[place].store(&texels[index * format.bytes],
                                             bits == 32 ? wide : static_cast<uint32_t>(code));
            }
        }
        image.cycle = std::make_shared<const Bytes>(std::move(texels));
        images.push_back(std::move(image));
    }
    return images;
}

Coordinate coordinate_of(const ImageType& type, const Position& position, Random& random) {
    Coordinate coordinate{};
    for (unsigned lane = 0; lane < 4; ++lane) {
        const uint32_t junk = random.one_in(4) ? 0x7fc00000 : random_word(random);
        coordinate.at(lane) = lane < type.axes() ? static_cast<uint32_t>(position.at(lane)) : junk;
    }
    return coordinate;
}

std::vector<Coordinate> coordinates_for(const Image& image, const Reading& reading, size_t count,
                                        Random& random) {
    const ImageType& type = *image.type;
    std::vector<Coordinate> coordinates;
    while (coordinates.size() < count) {
        Coordinate coordinate = coordinate_of(type, {}, random);
        for (unsigned axis = 0; axis < type.axes(); ++axis) {
            // One axis outside hides the others behind the border, so most stay inside.
            const bool stays_inside = !random.one_in(type.axes() + 1);
            coordinate.at(axis) = (axis < type.dimensions ? place_along : layer_among)(
                image.extent.at(axis), reading, stays_inside, random);
        }
        coordinates.push_back(coordinate);
    }
    return coordinates;
}

std::vector<Position> some_positions(const Image& image, size_t most, Random& random) {
    const size_t count = std::clamp<size_t>(image.texel_count() * 2 / 3, 1, most);
    std::set<size_t> indexes = {image.texel_count() - 1};
    if (count > 1) indexes.insert(0);
    while (indexes.size() < count) {
        Position position{};
        for (size_t axis = 0; axis < 3; ++axis) position[axis] = some_texel(image.extent[axis], random);
        indexes.insert(image.index_of(position));
    }
    std::vector<Position> positions;
    for (const size_t index : indexes) positions.push_back(image.position_of(index));
    random.shuffle(positions);
    return positions;
}

std::vector<Colour> some_colours(const ImageFormat& format, Type colour, size_t count, Random& random) {
    const std::vector<Components> channels = components_of(format, colour);
    std::vector<Colour> colours;
    while (colours.size() < count) {
        colours.push_back(colour_from(format, colour, random, [&](size_t index) {
            const Components& channel = channels[index];
            if (random.one_in(4)) return random.pick(channel.specials);
            const size_t step = random.below(channel.steps());
            const bool is_above = random.one_in(2);
            return channel.at_step(step, is_above, random);
        }));
    }
    return colours;
}

std::vector<Colour> colours_at_steps(const ImageFormat& format, Type colour, size_t most_steps,
                                     Random& random) {
    const std::vector<Components> channels = components_of(format, colour);
    const size_t specials = channels.front().specials.size();
    std::vector<Colour> colours;
    for (size_t first = 0; first < specials; ++first) {
        colours.push_back(colour_from(format, colour, random, [&](size_t index) {
            return channels[index].specials[(first + 7 * index) % specials];
        }));
    }
    const size_t sharers = sharers_of_codes(format);
    const size_t steps = std::ranges::max_element(channels, {}, &Components::steps)->steps();
    const bool takes_all = steps <= most_steps;
    for (size_t each = 0; each < std::min(steps, most_steps) / sharers; ++each) {
        const size_t first = takes_all ? each * sharers : random.below(steps);
        for (const bool is_above : {false, true}) {
            colours.push_back(colour_from(format, colour, random, [&](size_t index) {
                const size_t step = first + index * (sharers > 1 ? 1 : 77);
                return channels[index].at_step(step % channels[index].steps(), is_above, random);
            }));
        }
    }
    return colours;
}

}  // namespace clcheck::images
