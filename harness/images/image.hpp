#pragma once

#include "harness/images/format.hpp"

namespace clcheck::images {

// Of a texel, along the axes of an Extent. It may lie outside the image.
using Position = std::array<int64_t, 3>;

// What an image holds.
struct Image {
    size_t texel_count() const { return extent[0] * extent[1] * extent[2]; }
    size_t bytes() const { return texel_count() * format->bytes; }
    bool holds(const Position& position) const;
    size_t index_of(const Position& position) const;
    Position position_of(size_t index) const;
    const uint8_t* texel(size_t index) const { return &(*cycle)[index * format->bytes % cycle->size()]; }

    // "image2d rgba_float 13x7".
    std::string describe() const;
    // "(3, 1)".
    std::string describe(const Position& position) const;

    const ImageType* type;
    const ImageFormat* format;
    Extent extent;
    // Its texels, row after row with no gaps. They repeat if the image has more, so a large one costs little.
    std::shared_ptr<const Bytes> cycle;
};

// Where in an image the wrong results lie, for Result::picture.
class Picture {
  public:
    explicit Picture(const Image& image);

    void mark(const Position& position, bool is_wrong);
    // Empty if nothing was wrong.
    std::vector<std::string> lines() const;

  private:
    const Image& image_;
    std::vector<std::string> rows_;
    bool has_wrong_ = false;
};

}  // namespace clcheck::images
