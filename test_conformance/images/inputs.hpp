#pragma once

#include "harness/images/examiners.hpp"

// The sizes, texels, coordinates and colours that the cases use.
namespace clcheck::images {

// Small sizes: odd ones that differ along each axis, then powers of two, then some with a size of 1.
std::vector<Extent> small_extents(const ImageType& type, Level level, Random& random);

// Tame texels are finite, and no floating one is tiny or huge. Filtering needs that.
enum class Texels : uint8_t { Any, Tame };
Image random_image(const ImageType& type, const ImageFormat& format, const Extent& extent, Texels texels,
                   Random& random);
// So many fit into an image of `extent_for` on every device.
size_t most_texels_of(const ImageType& type);
// An extent with room for so many texels.
Extent extent_for(const ImageType& type, size_t texels);
// Their channels hold every code, or the special and some random ones where a channel has 32 bits.
std::vector<Image> images_of_all_codes(const ImageType& type, const ImageFormat& format, Random& random);

// Only those whose results are defined.
std::vector<Coordinate> coordinates_for(const Image& image, const Reading& reading, size_t count,
                                        Random& random);
// With junk in the lanes that the type does not use.
Coordinate coordinate_of(const ImageType& type, const Position& position, Random& random);
// No two are the same, and some texels are left out unless there is only one. The corners are among them.
std::vector<Position> some_positions(const Image& image, size_t most, Random& random);

// Special values, values out of range, and values beside rounding steps.
std::vector<Colour> some_colours(const ImageFormat& format, Type colour, size_t count, Random& random);
// All special values, and both sides of every rounding step, or of so many steps.
std::vector<Colour> colours_at_steps(const ImageFormat& format, Type colour, size_t most_steps,
                                     Random& random);

}  // namespace clcheck::images
