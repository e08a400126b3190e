#pragma once

#include <array>

#include "harness/values/column.hpp"

namespace clcheck::model {

using Triple = std::array<size_t, 3>;

// Where a command's bytes lie in one of its objects, as the call is given it: a pitch may be 0.
struct Side {
    Triple origin{};
    size_t row_pitch = 0;
    size_t slice_pitch = 0;
    size_t object_size = 0;
};

// Which bytes a command moves. A range is a rectangle of one row.
struct Shape {
    size_t bytes() const { return region[0] * region[1] * region[2]; }
    size_t offset(const Side& side, size_t row = 0, size_t slice = 0) const {
        const size_t row_pitch = side.row_pitch != 0 ? side.row_pitch : region[0];
        const size_t slice_pitch = side.slice_pitch != 0 ? side.slice_pitch : region[1] * row_pitch;
        return side.origin[0] + (side.origin[1] + row) * row_pitch + (side.origin[2] + slice) * slice_pitch;
    }
    // Just past the last byte.
    size_t end(const Side& side) const { return offset(side, region[1] - 1, region[2] - 1) + region[0]; }

    Triple region{1, 1, 1};
    Side from{};
    Side to{};
    // Of a fill.
    Bytes pattern{};
};

// Which shapes a command can be given. A prefix is a range that starts where its objects do.
enum class Geometry : uint8_t { None, Prefix, Range, Pattern, Rectangle };

}  // namespace clcheck::model
