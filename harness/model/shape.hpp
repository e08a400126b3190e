#pragma once

#include <array>

#include "harness/values/column.hpp"

namespace clcheck::images {
struct ImageFormat;
}

namespace clcheck::model {

using Triple = std::array<size_t, 3>;

// Where a command's bytes lie in one of its objects, as the call is given it: a pitch may be 0. In an
// image the origin counts texels.
struct Side {
    Triple origin{};
    size_t row_pitch = 0;
    size_t slice_pitch = 0;
    size_t object_size = 0;
    // Of an image, in place of its size.
    Triple extent{};
};

// Which bytes a command moves. A range is a rectangle of one row.
struct Shape {
    size_t row_bytes() const { return region[0] * texel_bytes; }
    size_t rows() const { return region[1] * region[2]; }
    size_t bytes() const { return row_bytes() * rows(); }
    // In a buffer or in host memory.
    size_t offset(const Side& side, size_t row = 0, size_t slice = 0) const {
        const size_t row_pitch = side.row_pitch != 0 ? side.row_pitch : row_bytes();
        const size_t slice_pitch = side.slice_pitch != 0 ? side.slice_pitch : region[1] * row_pitch;
        return side.origin[0] + (side.origin[1] + row) * row_pitch + (side.origin[2] + slice) * slice_pitch;
    }
    // Just past the last byte.
    size_t end(const Side& side) const { return offset(side, region[1] - 1, region[2] - 1) + row_bytes(); }

    Triple region{1, 1, 1};
    Side from{};
    Side to{};
    // Of a fill.
    Bytes pattern{};
    // Of a command on images, whose region counts texels. Its fill is given `colour`, and stores `pattern`.
    const images::ImageFormat* format = nullptr;
    size_t texel_bytes = 1;
    Bytes colour{};
};

// Which shapes a command can be given. A prefix is a range that starts where its objects do.
enum class Geometry : uint8_t { None, Prefix, Range, Pattern, Rectangle, Texels };

}  // namespace clcheck::model
