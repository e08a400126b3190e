// Copies whose source and destination lie in one buffer.
#include <algorithm>

#include "test_conformance/buffers/parts.hpp"

namespace clcheck::objects {
namespace {

// An object through which a copy reaches a parent's bytes.
struct View {
    Value object;
    size_t origin = 0;
};

// How the two ends of a copy are related. Both views reach from 2 to 4 steps into a parent of 5.
struct Kinship {
    const char* name;
    std::array<View, 2> (*views)(Builder& b, const Value& parent, size_t step);
    // Otherwise a copy between the two is undefined or refused, even where it shares no byte.
    bool is_one_object;
    const char* doubt = nullptr;
};

View view_from(Builder& b, const Value& parent, size_t origin, size_t step) {
    return {sub_buffer(b, parent, origin, 4 * step - origin), origin};
}

const std::array<Kinship, 4> kinships = {{
    {"one_buffer",
     [](Builder&, const Value& parent, size_t) {
         return std::array{View{parent}, View{parent}};
     },
     true},
    {"one_sub_buffer",
     [](Builder& b, const Value& parent, size_t step) {
         const View view = view_from(b, parent, step, step);
         return std::array{view, view};
     },
     true},
    {"sibling_sub_buffers",
     [](Builder& b, const Value& parent, size_t step) {
         const size_t origin = step * b.random.below(3);
         return std::array{view_from(b, parent, origin, step), view_from(b, parent, 2 * step, step)};
     },
     false},
    {"parent_and_sub_buffer",
     [](Builder& b, const Value& parent, size_t step) {
         return std::array{View{parent}, view_from(b, parent, step, step)};
     },
     false, "the error is not listed for a buffer and its own sub-buffer"},
}};

// The bytes of a copy, as offsets from its start. A plain copy is one row.
struct Shape {
    std::vector<size_t> offsets() const {
        std::vector<size_t> all;
        for (size_t z = 0; z < depth; ++z) {
            for (size_t y = 0; y < height; ++y) {
                for (size_t x = 0; x < width; ++x) all.push_back(z * slice_pitch + y * row_pitch + x);
            }
        }
        return all;
    }
    size_t slice_span() const { return (height - 1) * row_pitch + width; }
    size_t span() const { return (depth - 1) * slice_pitch + slice_span(); }

    bool meets_itself_at(size_t distance) const {
        const std::vector<size_t> all = offsets();
        return std::ranges::any_of(
            all, [&](size_t each) { return std::ranges::binary_search(all, each + distance); });
    }
    // Its rows run on into the next row, or its slices into the next slice.
    bool wraps_at(size_t offset) const {
        return offset % row_pitch + width > row_pitch || offset % slice_pitch + slice_span() > slice_pitch;
    }
    // The specification's own test [check-copy-overlap] knows these three ways to be apart, and a driver may
    // refuse any other.
    bool is_plainly_apart_at(size_t distance) const {
        const auto fits_gap = [&](size_t length, size_t pitch) {
            return distance % pitch >= length && distance % pitch + length <= pitch;
        };
        return distance >= span() || fits_gap(width, row_pitch) || fits_gap(slice_span(), slice_pitch);
    }

    size_t width = 1;
    size_t height = 1;
    size_t depth = 1;
    size_t row_pitch = 1;
    size_t slice_pitch = 1;
};

Shape draw_shape(Random& random, bool is_rectangle) {
    Shape shape;
    shape.width = shape.row_pitch = shape.slice_pitch = 1 + random.below(is_rectangle ? 5 : 100);
    if (!is_rectangle) return shape;
    shape.height = 1 + random.below(3);
    shape.depth = 1 + random.below(3);
    shape.row_pitch += random.below(7);
    shape.slice_pitch = shape.row_pitch * (shape.height + random.below(4));
    return shape;
}

// Half of the time it is one byte from a distance with the other verdict.
size_t draw_distance(Random& random, const Shape& shape, bool overlaps) {
    const bool wants_edge = random.one_in(2);
    std::vector<size_t> choices;
    for (size_t distance = 0; distance <= shape.span(); ++distance) {
        if (overlaps ? !shape.meets_itself_at(distance) : !shape.is_plainly_apart_at(distance)) continue;
        const bool is_edge = shape.meets_itself_at(distance + 1) != overlaps ||
                             (distance > 0 && shape.meets_itself_at(distance - 1) != overlaps);
        if (is_edge || !wants_edge) choices.push_back(distance);
    }
    return random.pick(choices);
}

enum class Form : uint8_t { Plain, Rectangle, WrappingRectangle };

struct Placed {
    Shape shape;
    // In the parent, of the source and the destination.
    std::array<size_t, 2> starts;
};

Placed draw_copy(Random& random, Form form, const std::array<View, 2>& views, size_t step, bool overlaps) {
    while (true) {
        const Shape shape = draw_shape(random, form != Form::Plain);
        const size_t lower = 2 * step + random.below(64);
        std::array<size_t, 2> starts = {lower, lower + draw_distance(random, shape, overlaps)};
        random.shuffle(starts);
        const bool wraps =
            shape.wraps_at(starts[0] - views[0].origin) || shape.wraps_at(starts[1] - views[1].origin);
        if (form == Form::Plain || wraps == (form == Form::WrappingRectangle)) return {shape, starts};
    }
}

void write_copy(Builder& b, Form form, const Kinship& kinship, bool overlaps) {
    const bool is_rectangle = form != Form::Plain;
    const size_t step = origin_step(b);
    const Value parent = b.buffer(5 * step);
    const Content noise = b.content_of(parent);
    std::array<View, 2> views = kinship.views(b, parent, step);
    b.random.shuffle(views);
    const Placed placed = draw_copy(b.random, form, views, step, overlaps);
    const Shape& shape = placed.shape;
    const std::array<size_t, 2>& starts = placed.starts;
    const auto place = [&](size_t end) -> Value {
        const size_t offset = starts[end] - views[end].origin;
        if (!is_rectangle) return offset;
        return list({offset % shape.row_pitch, offset % shape.slice_pitch / shape.row_pitch,
                     offset / shape.slice_pitch});
    };
    Arguments call = {b.queue(), views[0].object, views[1].object, place(0), place(1), shape.width};
    if (is_rectangle) {
        call.back() = list({shape.width, shape.height, shape.depth});
        call.insert(call.end(), {shape.row_pitch, shape.slice_pitch, shape.row_pitch, shape.slice_pitch});
    }
    b.attempt(is_rectangle ? "clEnqueueCopyBufferRect" : "clEnqueueCopyBuffer", call,
              overlaps ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
    if (overlaps) return b.expect_nothing_changed();

    const Value after = b.memory(5 * step);
    b.call("clEnqueueReadBuffer", {b.queue(), parent, CL_TRUE, 0, 5 * step, after});
    size_t checked = 0;
    const std::vector<size_t> offsets = shape.offsets();
    for (size_t row = 0; row < offsets.size(); row += shape.width) {
        const size_t start = starts[1] + offsets[row];
        b.expect_bytes(after + checked, start - checked, noise.from(checked),
                       "the bytes before a copied row");
        b.expect_bytes(after + start, shape.width, noise.from(starts[0] + offsets[row]), "a copied row");
        checked = start + shape.width;
    }
    b.expect_bytes(after + checked, 5 * step - checked, noise.from(checked), "the bytes past the copy");
}

std::function<void(Builder&)> copies(Form form, const Kinship& kinship, bool overlaps) {
    return [=, &kinship](Builder& b) {
        b.queue();
        for (int each = 0; each < by_level(b.level, 12, form == Form::Plain ? 16 : 60, 500); ++each)
            b.scenario([&] { write_copy(b, form, kinship, overlaps); });
    };
}

}  // namespace

void add_overlaps(Api& api) {
    const char* code = "CL_MEM_COPY_OVERLAP";
    const char* shared = "a copy whose source and destination share a byte is refused";
    const char* apart = "regions that touch or interleave, and share no byte, do not overlap";
    const char* rectangles = "clEnqueueCopyBufferRect";
    for (const Form form : {Form::Plain, Form::Rectangle}) {
        const char* function = form == Form::Plain ? "clEnqueueCopyBuffer" : rectangles;
        for (const Kinship& kinship : kinships) {
            HostCase& refused = api.add(function, code, kinship.name, shared, copies(form, kinship, true));
            if (kinship.doubt != nullptr) refused.only_warns(kinship.doubt);
            if (kinship.is_one_object)
                api.add(function, kinship.name, "close_without_overlap", apart, copies(form, kinship, false));
        }
    }
    const std::string doubt = "older versions of the specification have another test for an overlap";
    api.add(rectangles, code, "wrapping_rows", shared, copies(Form::WrappingRectangle, kinships[0], true))
        .only_warns(doubt, 300);
    api.add(rectangles, kinships[0].name, "wrapping_without_overlap", apart,
            copies(Form::WrappingRectangle, kinships[0], false))
        .only_warns(doubt, 300);
}

}  // namespace clcheck::objects
