// The formats, sizes, origins, regions and pitches that commands on images are given.
#include <algorithm>
#include <cstring>

#include "harness/images/conversion.hpp"
#include "test_conformance/commands/commands.hpp"

namespace clcheck::commands {
namespace {

using images::Encoding;
using images::ImageFormat;
using Formats = std::vector<const ImageFormat*>;
using Shapes = std::vector<Shape>;

// A code whose value a float holds so nearly that no way of rounding gives another code.
uint32_t representable_code(Builder& b, const images::Channel& channel) {
    const auto code = static_cast<uint32_t>(b.random.bits() & low_bits(channel.bits));
    const uint32_t top_bit = uint32_t{1} << (channel.bits - 1);
    if (channel.encoding == Encoding::Srgb) return code < top_bit ? 0 : 255;
    if (channel.encoding == Encoding::Snorm && code == top_bit) return code + 1;
    // An exponent that starts with 01 is that of a normal number.
    if (channel.encoding == Encoding::Floating) return (code & ~(top_bit >> 1)) | top_bit >> 2;
    return code;
}

Formats common_formats(const Builder& b, const Command& command, const Kinds& kinds) {
    Formats formats = formats_of(b, command.source.is_image() ? kinds.source : kinds.target);
    if (command.source.is_image() && command.target.is_image()) {
        const Formats others = formats_of(b, kinds.target);
        std::erase_if(formats,
                      [&](const ImageFormat* each) { return std::ranges::count(others, each) == 0; });
    }
    Builder::need(!formats.empty(), "a format for both images");
    return formats;
}

// Drivers choose their method by the size of a texel. The smallest comes first.
Formats one_of_each_size(Builder& b, Formats formats) {
    b.random.shuffle(formats);
    std::ranges::stable_sort(formats, {}, &ImageFormat::bytes);
    const auto have_one_size = [](const ImageFormat* one, const ImageFormat* other) {
        return one->bytes == other->bytes;
    };
    formats.erase(std::unique(formats.begin(), formats.end(), have_one_size), formats.end());
    return formats;
}

// Collects the shapes of one command on one pair of kinds. Unless told otherwise, they take turns in the
// sizes of texel.
class Maker {
  public:
    Maker(Builder& b, const Command& command, const Kinds& kinds)
        : formats(common_formats(b, command, kinds)),
          sample(one_of_each_size(b, formats)),
          axes(axes_of(command, kinds)),
          b_(b),
          command_(command),
          kinds_(kinds),
          turn_(b.random.below(sample.size())) {}

    Shape& add(Triple region, const Margins& from, const Margins& to, const ImageFormat* format = nullptr) {
        std::fill(region.begin() + axes, region.end(), 1);
        if (format == nullptr) format = sample[turn_++ % sample.size()];
        return shapes.emplace_back(image_shape(b_, command_, kinds_, *format, region, from, to));
    }
    // Some rows, in the midst of each image.
    Shape& add_inner(const ImageFormat* format = nullptr) {
        const Triple region = {2 + b_.random.below(8), 2 + b_.random.below(2), 2 + b_.random.below(2)};
        const Margins from = inner_margins();
        return add(region, from, inner_margins(), format);
    }
    Margins inner_margins() {
        return {{1 + b_.random.below(4), 1 + b_.random.below(2), 1 + b_.random.below(2)},
                {1 + b_.random.below(4), b_.random.below(2), b_.random.below(2)}};
    }
    // Of the operand that is a buffer or host memory.
    Side& linear_side(Shape& shape) const { return command_.source.is_image() ? shape.to : shape.from; }
    const images::ImageType& type() const {
        return *(command_.source.is_image() ? kinds_.source : kinds_.target).image_type;
    }

    Formats formats;
    Formats sample;
    unsigned axes;
    Shapes shapes;

  private:
    Builder& b_;
    const Command& command_;
    const Kinds& kinds_;
    size_t turn_;
};

Shapes each_format(Builder& b, const Command& command, const Kinds& kinds) {
    Maker maker(b, command, kinds);
    for (const ImageFormat* format : b.level == Level::Smoke ? maker.sample : maker.formats)
        maker.add_inner(format);
    return maker.shapes;
}

// A driver may copy in one piece, or discard the old texels, where it takes a region for whole rows or for
// the whole image.
Shapes edges(Builder& b, const Command& command, const Kinds& kinds) {
    Maker maker(b, command, kinds);
    constexpr Triple odd = {5, 3, 3};
    maker.add({1, 1, 1}, {}, {});
    maker.add(odd, {}, {});
    maker.add({1, 1, 1}, {{4, 2, 2}}, {{2, 1, 3}});
    for (unsigned axis = 0; axis < maker.axes; ++axis) {
        Triple flat = odd;
        flat.at(axis) = 1;
        maker.add(flat, {}, {});
        for (const auto end : {&Margins::before, &Margins::after}) {
            Margins one;
            (one.*end).at(axis) = 1;
            maker.add(odd, one, one);
            if (command.source.is_image() && command.target.is_image())
                maker.add(odd, end == &Margins::before ? one : Margins{},
                          end == &Margins::before ? Margins{} : one);
        }
    }
    for (const size_t width : {16, 64, 256}) {
        maker.add({width, 2, 2}, {}, {});
        maker.add({width - 1 + 2 * b.random.below(2), 2, 2}, {{1}}, {{}, {1}});
    }
    return maker.shapes;
}

// A pitch is 0, the least that is legal, or more.
Shapes host_pitches(Builder& b, const Command& command, const Kinds& kinds) {
    Maker maker(b, command, kinds);
    const images::ImageType& type = maker.type();
    const bool has_slices = type.is_array || type.dimensions == 3;
    for (const bool is_whole : {false, true}) {
        for (size_t row = 0; row < 3; ++row) {
            // The layers of a 1D array with a larger slice pitch have a case of their own.
            for (size_t slice = 0; slice < (!has_slices ? 1 : maker.axes == 3 ? 3 : 2); ++slice) {
                Shape& shape = is_whole ? maker.add({6, 3, 2}, {}, {}) : maker.add_inner();
                Side& host = maker.linear_side(shape);
                const size_t row_step =
                    shape.row_bytes() + (row == 2 ? shape.texel_bytes * b.random.between(1, 7) : 0);
                const size_t slice_step = row_step * shape.region[1] +
                                          (slice == 2 ? shape.texel_bytes * b.random.between(1, 20) : 0);
                host.row_pitch = row == 0 ? 0 : row_step;
                host.slice_pitch = slice == 0 ? 0 : maker.axes == 3 ? slice_step : row_step;
                host.object_size = slice_step * shape.region[2];
            }
        }
    }
    return maker.shapes;
}

// An offset counts bytes, and need not be a multiple of anything.
Shapes buffer_offsets(Builder& b, const Command& command, const Kinds& kinds) {
    Maker maker(b, command, kinds);
    for (const size_t offset : {0, 1, 2, 7, 16, 4095, 4096, 65537}) {
        Shape& shape = maker.add_inner();
        Side& buffer = maker.linear_side(shape);
        buffer.origin[0] = offset;
        buffer.object_size = shape.end(buffer) + b.random.below(2);
    }
    return maker.shapes;
}

// Each axis in turn is as long as the device allows. The region is the far end, and then nearly all of it.
Shapes largest_extents(Builder& b, const Command& command, const Kinds& kinds) {
    Maker maker(b, command, kinds);
    const size_t most_bytes = std::min<size_t>(b.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 2,
                                               by_level<size_t>(b.level, 1 << 20, 1 << 20, 1 << 28));
    for (unsigned axis = 0; axis < maker.axes; ++axis) {
        // Only a 1D image buffer can be too long for that, and its far end is then as far as fits.
        const ImageFormat* format =
            maker.type().is_buffer() ? maker.sample.front() : b.random.pick(maker.sample);
        const size_t length = std::min(maker.type().limits(b).at(axis), most_bytes / format->bytes);
        for (const size_t covered : {size_t{2}, length - 1}) {
            Triple region = {axis == 0 ? 1U : 3U, 1, 1};
            region.at(axis) = covered;
            Margins margins;
            margins.before.at(axis) = length - covered;
            maker.add(region, margins, margins, format);
        }
    }
    return maker.shapes;
}

Shapes megabytes(Builder& b, const Command& command, const Kinds& kinds) {
    Maker maker(b, command, kinds);
    const size_t width = by_level<size_t>(b.level, 515, 515, 2039);
    maker.add(maker.axes == 3 ? Triple{width, 19, 7} : Triple{width, 131, 1}, {{3, 1, 1}},
              {{1, 2, 0}, {2, 1, 1}}, maker.sample.back());
    return maker.shapes;
}

}  // namespace

void choose_colour(Builder& b, Shape& shape) {
    const ImageFormat& format = *shape.format;
    shape.pattern.assign(format.bytes, 0);
    for (const images::Channel& channel : format.channels)
        channel.store(shape.pattern.data(), representable_code(b, channel));
    const images::Colour colour = images::colour_of(format, shape.pattern.data());
    shape.colour.resize(format.is_depth() ? sizeof colour[0] : sizeof colour);
    std::memcpy(shape.colour.data(), colour.data(), shape.colour.size());
}

unsigned axes_of(const Command& command, const Kinds& kinds) {
    const auto is_1d_array = [](const Kind& kind) {
        return kind.image_type->code == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    };
    // It is unclear whether the layers of a 1D array can be copied to the rows of another image.
    if (command.source.is_image() && command.target.is_image() &&
        is_1d_array(kinds.source) != is_1d_array(kinds.target))
        return 1;
    return std::min(command.source.is_image() ? kinds.source.image_type->axes() : 3,
                    command.target.is_image() ? kinds.target.image_type->axes() : 3);
}

Shape image_shape(Builder& b, const Command& command, const Kinds& kinds, const ImageFormat& format,
                  const Triple& region, const Margins& from, const Margins& to) {
    Shape shape{.region = region, .format = &format, .texel_bytes = format.bytes};
    const auto side_of = [&](const Operand& operand, const Kind& kind, const Margins& margins) {
        Side side;
        if (operand.is_image()) {
            side.extent = {1, 1, 1};
            for (unsigned axis = 0; axis < kind.image_type->axes(); ++axis) {
                side.origin.at(axis) = margins.before.at(axis);
                side.extent.at(axis) = margins.before.at(axis) + region.at(axis) + margins.after.at(axis);
            }
            return side;
        }
        if (operand.is_buffer()) side.origin[0] = margins.before[0] % 64 * format.bytes;
        side.object_size = shape.end(side) + (operand.is_buffer() ? margins.after[0] * format.bytes : 0);
        return side;
    };
    shape.from = side_of(command.source, kinds.source, from);
    shape.to = side_of(command.target, kinds.target, to);
    if (command.source.place == Operand::Place::Nowhere) choose_colour(b, shape);
    return shape;
}

std::vector<ImageSituation> image_situations(const Command& command, const images::ImageType& type) {
    std::vector<ImageSituation> found = {
        {"each_format", each_format}, {"edges", edges}, {"largest_extents", largest_extents, Level::Quick}};
    if (type.dimensions > 1 && !type.is_array) found.push_back({"megabytes", megabytes, Level::Quick});
    for (const Operand& operand : {command.source, command.target}) {
        if (operand.place == Operand::Place::Host) found.push_back({"host_pitches", host_pitches});
        if (operand.is_buffer()) found.push_back({"buffer_offsets", buffer_offsets});
    }
    return found;
}

Shapes mixed_image_shapes(Builder& b, const Command& command, const Kinds& kinds) {
    Shapes shapes = edges(b, command, kinds);
    b.random.shuffle(shapes);
    shapes.resize(std::min(by_level<size_t>(b.level, 1, 3, 20), shapes.size()));
    Maker maker(b, command, kinds);
    for (int each = 0; each < by_level(b.level, 2, 3, 10); ++each) maker.add_inner();
    shapes.insert(shapes.begin(), maker.shapes.begin(), maker.shapes.end());
    return shapes;
}

Shapes shapes_within_an_image(Builder& b, const Command& command, const Kind& kind) {
    const Kinds kinds{kind, kind};
    Maker maker(b, command, kinds);
    constexpr Triple region = {3, 2, 2};
    for (unsigned axis = 0; axis < maker.axes; ++axis) {
        // They touch along this axis, and cover the same stretch of the others.
        Margins first = maker.inner_margins();
        Margins second = first;
        first.after.at(axis) += region.at(axis);
        second.before.at(axis) += region.at(axis);
        maker.add(region, first, second);
        maker.add(region, second, first);
    }
    return maker.shapes;
}

Shape typical_image_shape(Builder& b, const Command& command, const Kinds& kinds) {
    Maker maker(b, command, kinds);
    const bool is_listed = std::ranges::count(maker.formats, &plain_format()) > 0;
    // In a 1D image it starts at texel 0, so that a wrong origin is not taken for a wrong order.
    const size_t start = maker.axes == 1 ? 0 : 1;
    return maker.add({5, 2, 2}, {{2 * start, 1, 0}, {1, 0, 1}}, {{start, 0, 1}, {3 - start, 1, 0}},
                     is_listed ? &plain_format() : nullptr);
}

}  // namespace clcheck::commands
