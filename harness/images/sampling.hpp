#pragma once

#include <optional>

#include "harness/images/conversion.hpp"
#include "harness/images/image.hpp"

// What a read of an image may give. docs/images.md explains the bounds.
namespace clcheck::images {

struct Sampler {
    bool is_normalised = false;
    cl_addressing_mode addressing = CL_ADDRESS_NONE;
    cl_filter_mode filter = CL_FILTER_NEAREST;

    bool is_linear() const { return filter == CL_FILTER_LINEAR; }
    bool repeats() const {
        return addressing == CL_ADDRESS_REPEAT || addressing == CL_ADDRESS_MIRRORED_REPEAT;
    }
    // Only such a one has a stated precision, and takes integer coordinates.
    bool is_exact() const { return !is_normalised && !is_linear(); }
    // "linear_clamp_to_edge".
    std::string name() const;
};

// The 16 whose results are defined.
const std::vector<Sampler>& all_samplers();

// The bits of four ints or floats. The lanes after the image's axes are ignored.
using Coordinate = std::array<uint32_t, 4>;

// One overload of read_image, with its sampler.
struct Reading {
    // Float, Half, Int or UInt.
    Type result;
    std::optional<Sampler> sampler{};
    bool has_integer_coordinates = true;
    bool is_embedded = false;
};

// "f", "h", "i" or "ui".
std::string_view function_suffix(Type colour);

// A result outside the usual bound warns, and one outside the legal bound fails.
enum class Bound : uint8_t { Usual, Legal };

// For one component of a result.
struct Allowance {
    CodeSet bits;
    double exact = 0;
    // How far it may lie below and above the exact value.
    double below = 0;
    double above = 0;
    // 0 unless the bound is stated in ulps.
    double ulp = 0;
};

// One way to be right, which must hold in all components.
struct Alternative {
    std::array<Allowance, 4> components;
    // The texel, unless it filters. Outside the image it stands for the border.
    Position position{};
};

class ReadOracle {
  public:
    ReadOracle(Image image, const Reading& reading);

    // The likeliest comes first.
    std::vector<Alternative> allowed(const Coordinate& coordinate, Bound bound) const;
    // Those that the specification's formulas name.
    std::vector<Position> texels_involved(const Coordinate& coordinate) const;
    // The texel that the coordinate lies in, before the addressing mode brings it into the image.
    Position place_of(const Coordinate& coordinate) const;
    Alternative of_texel(const Position& position, Bound bound) const;
    std::array<double, 4> colour_at(const Position& position) const;

    unsigned components() const { return image_.format->is_depth() ? 1 : 4; }
    const Image& image() const { return image_; }
    const Reading& reading() const { return reading_; }
    bool filters() const { return sampler_.is_linear(); }

  private:
    // In texels.
    using Point = std::array<double, 3>;

    Point point_of(const Coordinate& coordinate) const;
    double slack(const Point& point, unsigned axis, Bound bound) const;
    Position addressed(Position position) const;
    // Calls `visit` with each texel's position and weight.
    template <typename Visit>
    void for_each_neighbour(const Point& point, Visit visit) const;
    Alternative filtered(const Point& point, Bound bound) const;
    Allowance converted(const Channel& channel, uint32_t code, Bound bound) const;

    Image image_;
    Reading reading_;
    Sampler sampler_;
    // Of the image's cycle, if it filters.
    std::vector<std::array<double, 4>> colours_;
};

}  // namespace clcheck::images
