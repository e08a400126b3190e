// The pitches that a map of an image returns, and several maps at once.
#include "test_conformance/image_objects/image_objects.hpp"

namespace clcheck::image_objects {
namespace {

const Command& map_command(std::string_view variant) {
    return *std::ranges::find_if(image_commands(), [&](const Command& each) {
        return each.function == "clEnqueueMapImage" && each.variant == variant;
    });
}

// Both regions are mapped before either is used. Those for writing touch, and those for reading overlap.
void write_two_maps(Builder& b, const Kind& kind, bool writes) {
    const Command& map = map_command(writes ? "" : "for_reading");
    const Command& copy = *std::ranges::find(image_commands(), "clEnqueueCopyImage", &Command::function);
    b.queue();
    for (const Shape& pair : shapes_within_an_image(b, copy, kind)) {
        b.scenario([&] {
            Scene scene(b);
            const Object image = scene.image("the image", kind, *pair.format, pair.to.extent);
            std::vector<Use> uses;
            for (const Side& side : {pair.from, writes ? pair.to : pair.from}) {
                Use use{pair, image, image, true};
                use.shape.from = use.shape.to = side;
                if (!writes && !uses.empty()) use.shape.region[0] = 1;
                uses.push_back(prepare(b, scene, map, use, kind, kind));
                enqueue(b, map, uses.back(), {b.queue()});
            }
            b.random.shuffle(uses);
            for (Use& use : uses) {
                conclude(b, map, use);
                b.call("clFinish", {b.queue()});
            }
            scene.check();
        });
    }
}

Value map_region(Builder& b, const Value& image, const Triple& origin, const Codes& codes) {
    return b
        .attempt("clEnqueueMapImage",
                 {b.queue(), image, CL_TRUE, CL_MAP_WRITE, triple(origin), triple({2, 2, 1}),
                  address_of(b.variable("size_t"))},
                 codes)
        .result;
}

// Also those that the region has no use for.
void write_returned_pitches(Builder& b, const ImageType& type) {
    const Layout layout = small_layout(type.code);
    const Value row = b.variable("size_t", -1, "row_pitch");
    const Value slice = b.variable("size_t", -1, "slice_pitch");
    b.call("clEnqueueMapImage",
           {b.queue(), Request::of(b, layout).create(b, "clCreateImage"), CL_TRUE, CL_MAP_READ, triple({}),
            triple(layout.extent), address_of(row), address_of(slice)});
    const std::string of_map = text(" pitch of a map ({})", layout.words());
    b.require(row >= 0, "the row" + of_map);
    b.expect(row >= layout.row_bytes(), "the row" + of_map,
             type.dimensions == 1 ? "a 1D image has no second row" : "");
    if (layout.has_slices()) return b.expect(slice >= layout.slice_step(), "the slice" + of_map);
    b.expect(slice == 0, "the slice" + of_map,
             type.is_buffer() ? "the rule names only 1D and 2D images" : "");
}

Value small_2d_image(Builder& b) { return create_image(b, small_layout(CL_MEM_OBJECT_IMAGE2D), 0); }

}  // namespace

void add_maps(Api& api) {
    for (const ImageType& type : images::all_image_types) {
        api.add("clEnqueueMapImage", type.name, "returned_pitches",
                "a map returns its row pitch, and its slice pitch or 0",
                [&](Builder& b) { write_returned_pitches(b, type); });
    }
    for (const char* name : {"image1d_array", "image2d", "image3d", "image2d_padded_use_host_ptr"}) {
        const Kind& kind = kind_named(name);
        api.add("clEnqueueMapImage", name, "adjacent_writes",
                "regions that are mapped for writing may touch, and each unmap stores its own",
                [&](Builder& b) { write_two_maps(b, kind, true); });
        api.add("clEnqueueMapImage", name, "overlapping_reads",
                "regions that are mapped for reading may overlap, and each lasts until its own unmap",
                [&](Builder& b) { write_two_maps(b, kind, false); });
    }
    api.add("clEnqueueMapImage", "CL_INVALID_OPERATION", "overlapping_writes",
            "regions that are mapped for writing may not overlap", [](Builder& b) {
                const Value image = small_2d_image(b);
                map_region(b, image, {1, 1, 0}, CL_SUCCESS);
                map_region(b, image, {2, 2, 0}, CL_INVALID_OPERATION);
            });
    api.add("clEnqueueUnmapMemObject", "CL_INVALID_VALUE", "map_of_another_image",
            "only an address that a map of the image gave can be unmapped", [](Builder& b) {
                const Value image = small_2d_image(b);
                const Value other = small_2d_image(b);
                map_region(b, image, {}, CL_SUCCESS);
                const Value address = map_region(b, other, {}, CL_SUCCESS);
                b.attempt("clEnqueueUnmapMemObject", {b.queue(), image, address}, CL_INVALID_VALUE);
            });
}

}  // namespace clcheck::image_objects
