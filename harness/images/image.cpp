#include "harness/images/image.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck::images {
namespace {

// Without the two cells that stand for what lies outside.
constexpr std::array<size_t, 2> most_cells = {30, 14};

size_t cell_of(int64_t place, size_t size, size_t cells) {
    return place < 0 ? 0 : 1 + std::min(static_cast<size_t>(place), size) * (cells - 2) / size;
}

}  // namespace

bool Image::holds(const Position& position) const {
    return std::ranges::equal(position, extent, [](int64_t place, size_t size) {
        return place >= 0 && static_cast<size_t>(place) < size;
    });
}

size_t Image::index_of(const Position& position) const {
    const auto along = [&](size_t axis) { return static_cast<size_t>(position[axis]); };
    return (along(2) * extent[1] + along(1)) * extent[0] + along(0);
}

Position Image::position_of(size_t index) const {
    return {static_cast<int64_t>(index % extent[0]), static_cast<int64_t>(index / extent[0] % extent[1]),
            static_cast<int64_t>(index / extent[0] / extent[1])};
}

std::string Image::describe() const {
    std::vector<std::string> sizes;
    for (unsigned axis = 0; axis < type->axes(); ++axis) sizes.push_back(std::to_string(extent.at(axis)));
    return text("{} {} {}", type->name, format->name(), join(sizes, "x"));
}

std::string Image::describe(const Position& position) const {
    std::vector<std::string> places;
    for (unsigned axis = 0; axis < type->axes(); ++axis) places.push_back(std::to_string(position.at(axis)));
    return "(" + join(places, ", ") + ")";
}

Picture::Picture(const Image& image)
    : image_(image),
      rows_(std::min(image.extent[1], most_cells[1]) + 2,
            std::string(std::min(image.extent[0], most_cells[0]) + 2, ' ')) {}

void Picture::mark(const Position& position, bool is_wrong) {
    std::string& row = rows_[cell_of(position[1], image_.extent[1], rows_.size())];
    char& cell = row[cell_of(position[0], image_.extent[0], row.size())];
    if (cell != '#') cell = is_wrong ? '#' : '.';
    has_wrong_ |= is_wrong;
}

std::vector<std::string> Picture::lines() const {
    if (!has_wrong_) return {};
    std::vector<std::string> lines = {
        text("{}{}; # is wrong, and the outermost cells lie outside the image", image_.describe(),
             image_.extent[2] > 1 ? ", with all slices on top of each other" : "")};
    lines.insert(lines.end(), rows_.begin(), rows_.end());
    return lines;
}

}  // namespace clcheck::images
