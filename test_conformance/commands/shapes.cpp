// The sizes, offsets, pitches and patterns that commands are given.
#include <algorithm>

#include "test_conformance/commands/commands.hpp"

namespace clcheck::commands {
namespace {

using Shapes = std::vector<Shape>;
using Sizes = std::vector<size_t>;

constexpr size_t megabyte = size_t{1} << 20;

// Each object ends with the shape's last byte, or a little later.
Shape fitted(Builder& b, Shape shape) {
    for (Side* side : {&shape.from, &shape.to})
        side->object_size = shape.end(*side) + b.random.pick(Sizes{0, 1, 131, 131});
    return shape;
}

Sizes around(const Sizes& boundaries) {
    Sizes sizes;
    for (const size_t each : boundaries) sizes.insert(sizes.end(), {each - 1, each, each + 1});
    return sizes;
}

// The size and the offset count in patterns.
Shape fill(Builder& b, const Bytes& pattern, size_t count, size_t offset) {
    return fitted(b, {{count * pattern.size(), 1, 1}, {}, {{offset * pattern.size()}}, pattern});
}

// For a fill, the numbers are rounded up to its pattern.
Shape range(Builder& b, Geometry geometry, size_t size, size_t from, size_t to) {
    if (geometry == Geometry::Prefix) return fitted(b, {{size, 1, 1}});
    if (geometry == Geometry::Range) return fitted(b, {{size, 1, 1}, {{from}}, {{to}}});
    const size_t unit = size_t{1} << b.random.below(8);
    return fill(b, b.random_bytes(unit), (size + unit - 1) / unit, (to + unit - 1) / unit);
}

Shapes ranges(Builder& b, Geometry geometry, const Sizes& sizes, const Sizes& offsets) {
    Shapes shapes;
    for (const size_t size : sizes) {
        const size_t from = b.random.pick(offsets);
        const size_t to = b.random.pick(offsets);
        shapes.push_back(range(b, geometry, size, from, to));
    }
    return shapes;
}

// A driver may discard the old content where it takes a command to cover a whole object.
Shapes whole_and_nearly(Builder& b, Geometry geometry) {
    Shapes shapes;
    for (const size_t size : {1, 256, 4096}) {
        for (const auto& [before, after] : {std::pair{0, 0}, {0, 1}, {1, 0}}) {
            Shape shape = range(b, geometry, size, before, before);
            for (Side* side : {&shape.from, &shape.to}) side->object_size = shape.end(*side) + after;
            shapes.push_back(shape);
        }
    }
    return shapes;
}

Sizes large_sizes(const Builder& b) {
    return b.level < Level::Full ? Sizes{megabyte + 4099}
                                 : Sizes{megabyte, 4 * megabyte - 1, 16 * megabyte + 4099};
}

Shapes each_pattern_size(Builder& b) {
    Shapes shapes;
    for (size_t unit = 1; unit <= 128; unit *= 2) {
        for (const size_t count : {1, 3, 37}) {
            const Bytes pattern = b.random_bytes(unit);
            shapes.push_back(fill(b, pattern, count, b.random.pick(Sizes{0, 1, 2, 5})));
        }
    }
    return shapes;
}

// A driver may take a pattern for a shorter one, or pass it through a floating-point register.
Shapes nearly_uniform_patterns(Builder& b) {
    Shapes shapes;
    for (size_t unit = 1; unit <= 128; unit *= 2) {
        for (const uint8_t byte : {0x00, 0xff}) {
            Bytes pattern(unit, byte);
            shapes.push_back(fill(b, pattern, 5, 1));
            pattern[byte == 0 ? unit - 1 : b.random.below(unit)] ^= byte == 0 ? 0x80 : 0x48;
            shapes.push_back(fill(b, pattern, 5, 1));
        }
    }
    return shapes;
}

// What a side is given for one of its pitches.
enum class Pitch : uint8_t { Zero, Tight, Padded };

// The rectangle stays within its rows and slices.
Side side_of(Builder& b, const Triple& region, Pitch row, Pitch slice) {
    const size_t spare_bytes = row == Pitch::Padded ? b.random.pick(Sizes{1, 3, 4, 16, 61}) : 0;
    const size_t spare_rows = slice == Pitch::Padded ? b.random.between(1, 3) : 0;
    const size_t row_pitch = region[0] + spare_bytes;
    return {{b.random.below(spare_bytes + 1), b.random.below(spare_rows + 1), b.random.below(3)},
            row == Pitch::Zero ? 0 : row_pitch,
            slice == Pitch::Zero ? 0 : row_pitch * (region[1] + spare_rows)};
}

const std::vector<Triple> regions = {{1, 1, 1}, {3, 2, 1},  {17, 1, 1}, {1, 5, 1},  {1, 1, 4},
                                     {4, 1, 3}, {16, 4, 2}, {5, 3, 4},  {65, 2, 3}, {256, 3, 2}};

using Pitches = std::vector<std::pair<Pitch, Pitch>>;

// Both sides have the same pitches and an origin of their own.
Shapes equally_pitched(Builder& b, const Pitches& choices) {
    Shapes shapes;
    for (const Triple& region : regions) {
        for (const auto& [row, slice] : choices) {
            const Side from = side_of(b, region, row, slice);
            Side to = from;
            to.origin = {b.random.below(from.origin[0] + 1), b.random.below(from.origin[1] + 1),
                         b.random.below(3)};
            shapes.push_back(
                fitted(b, b.random.one_in(2) ? Shape{region, from, to} : Shape{region, to, from}));
        }
    }
    return shapes;
}

// Each of the four pitches is padded or not, as a driver may copy in one piece where it finds no gaps.
Shapes unequally_pitched(Builder& b) {
    Shapes shapes;
    for (unsigned padded = 1; padded < 16; ++padded) {
        for (const Triple& region : {Triple{5, 3, 2}, b.random.pick(regions)}) {
            const auto pitch = [&](unsigned bit) {
                return (padded >> bit & 1) != 0 ? Pitch::Padded
                       : b.random.one_in(2)     ? Pitch::Zero
                                                : Pitch::Tight;
            };
            const std::array pitches = {pitch(0), pitch(1), pitch(2), pitch(3)};
            shapes.push_back(fitted(b, {region, side_of(b, region, pitches[0], pitches[1]),
                                        side_of(b, region, pitches[2], pitches[3])}));
        }
    }
    return shapes;
}

// An origin only gives an offset, so a row may start anywhere.
Shapes origins_past_pitches(Builder& b) {
    Shapes shapes = equally_pitched(b, {{Pitch::Zero, Pitch::Zero}, {Pitch::Padded, Pitch::Padded}});
    for (Shape& shape : shapes) {
        for (Side* side : {&shape.from, &shape.to})
            side->origin = {1 + b.random.below(300), b.random.below(9), b.random.below(2)};
        shape = fitted(b, shape);
    }
    return shapes;
}

Shapes large_rectangles(Builder& b) {
    Shapes shapes;
    const auto add = [&](const Triple& region, Pitch pitch) {
        shapes.push_back(
            fitted(b, {region, side_of(b, region, pitch, pitch), side_of(b, region, pitch, pitch)}));
    };
    for (const size_t size : large_sizes(b)) add({size / 15, 3, 5}, Pitch::Padded);
    add({3, 257, 1}, Pitch::Padded);
    add({2, 1, 257}, Pitch::Padded);
    if (b.level >= Level::Full) add({3, 65537, 2}, Pitch::Tight);
    return shapes;
}

}  // namespace

std::vector<Situation> situations_of(Geometry geometry) {
    using enum Pitch;
    if (geometry == Geometry::Rectangle) {
        const auto with = [](const Pitches& choices) {
            return [choices](Builder& b) { return equally_pitched(b, choices); };
        };
        return {{"zero_pitches", with({{Zero, Zero}, {Zero, Padded}, {Padded, Zero}})},
                {"tight_pitches", with({{Tight, Tight}})},
                {"padded_pitches", with({{Padded, Padded}, {Tight, Padded}, {Padded, Tight}})},
                {"unequal_pitches", unequally_pitched, Level::Smoke, Level::Smoke},
                {"origins_past_pitches", origins_past_pitches, Level::Quick},
                {"megabytes", large_rectangles, Level::Quick, Level::Full, true}};
    }
    const auto with = [geometry](const Sizes& sizes, const Sizes& offsets) {
        return [=](Builder& b) { return ranges(b, geometry, sizes, offsets); };
    };
    std::vector<Situation> found = {
        {"small_sizes", with(around({2, 8, 16, 32, 64, 128, 256}), {0, 1, 2, 3, 4, 8, 15, 16, 64, 127, 128})},
        {"whole_object", [=](Builder& b) { return whole_and_nearly(b, geometry); }, Level::Smoke,
         Level::Quick},
        {"page_boundaries", with(around({4096, 65536}), {0, 1, 4095, 4096, 4097, 65537}), Level::Quick},
        {"megabytes",
         [=](Builder& b) {
             return ranges(b, geometry, large_sizes(b), {0, 3, 4096, 70001});
         },
         Level::Quick, Level::Full, true}};
    if (geometry == Geometry::Pattern) {
        found.push_back({"each_pattern_size", each_pattern_size, Level::Smoke, Level::Smoke});
        found.push_back({"nearly_uniform_patterns", nearly_uniform_patterns});
    }
    return found;
}

Shapes mixed_shapes(Builder& b, Geometry geometry, size_t count) {
    Shapes shapes;
    for (const Situation& situation : situations_of(geometry)) {
        if (situation.level == Level::Smoke)
            std::ranges::move(situation.shapes(b), std::back_inserter(shapes));
    }
    b.random.shuffle(shapes);
    shapes.resize(std::min(count, shapes.size()));
    shapes.front() = typical_shape(b, geometry);
    return shapes;
}

Shapes paired_shapes(Builder& b, Geometry geometry, bool are_disjoint) {
    Shapes shapes;
    const auto add = [&](Shape shape) {
        if (!are_disjoint && b.random.one_in(2)) shape.to.origin = shape.from.origin;
        shape.from.object_size = shape.to.object_size = shape.end(shape.to) + b.random.below(2) * 67;
        shapes.push_back(shape);
        std::swap(shape.from, shape.to);
        shapes.push_back(shape);
    };
    if (geometry == Geometry::Rectangle) {
        for (const Triple& region : {Triple{3, 2, 1}, Triple{1, 4, 2}, Triple{16, 3, 3}}) {
            const size_t row_pitch = 2 * region[0] + b.random.below(2);
            const size_t slice_pitch = row_pitch * (2 * region[1] + b.random.below(2));
            // Side by side in each row, one above the other in each slice, and one behind the other.
            for (size_t axis = 0; axis < 3; ++axis) {
                Shape shape{region, {{}, row_pitch, slice_pitch}, {{}, row_pitch, slice_pitch}};
                shape.to.origin[axis] = region[axis];
                add(shape);
            }
        }
        return shapes;
    }
    for (const size_t size : {1, 16, 61, 1025}) {
        const size_t from = geometry == Geometry::Prefix ? 0 : b.random.below(9);
        const size_t to = geometry == Geometry::Prefix ? 0 : from + size + (size == 61 ? 3 : 0);
        add({{size, 1, 1}, {{from}}, {{to}}});
    }
    return shapes;
}

Shape typical_shape(Builder& b, Geometry geometry) {
    Shape shape{{200 + b.random.below(100), 1, 1}};
    if (geometry == Geometry::Range) {
        shape.from.origin[0] = 1 + b.random.below(8);
        shape.to.origin[0] = 9 + b.random.below(8);
    }
    if (geometry == Geometry::Pattern) shape = fill(b, b.random_bytes(8), 29, 2);
    if (geometry == Geometry::Rectangle) shape = {{11, 3, 2}, {{2, 1, 0}, 16, 80}, {{5, 2, 1}, 19, 114}};
    shape.from.object_size = shape.to.object_size = typical_bytes;
    return shape;
}

}  // namespace clcheck::commands
