#include "test_conformance/image_objects/image_objects.hpp"

#include "test_conformance/suites.hpp"

namespace clcheck {
namespace image_objects {

Layout small_layout(cl_mem_object_type type) {
    Layout layout{&images::image_type(type), &plain_format(), {7, 5, 3}};
    std::fill(layout.extent.begin() + layout.type->axes(), layout.extent.end(), 1);
    return layout;
}

Request Request::of(Builder& b, const Layout& layout, cl_mem_flags flags) {
    images::need_images(b);
    if (!layout.type->is_buffer()) return {layout, flags, objects::host_memory_for(b, flags, layout.bytes())};
    return {layout, flags, {}, b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE, layout.bytes()})};
}

Named Request::call(Builder& b, std::string_view function) const {
    const Function& called = function_named(function);
    Named named{&called, Values(called.parameters.size())};
    const auto give = [&](std::string_view parameter, const Value& value) {
        if (called.find(parameter)) named[parameter] = value;
    };
    give("context", b.context());
    give("flags", flags);
    give("image_format", images::format_argument(b, layout.format->order, layout.format->type));
    give("host_ptr", host_pointer);
    if (called.find("image_desc"))
        give("image_desc", images::descriptor_argument(b, layout.descriptor(memory_object)));
    give("image_width", layout.extent[0]);
    give("image_height", layout.extent[1]);
    give("image_depth", layout.extent[2]);
    give("image_row_pitch", layout.row_pitch);
    give("image_slice_pitch", layout.slice_pitch);
    return named;
}

std::vector<const ImageType*> types_made_by(std::string_view function) {
    if (function == "clCreateImage2D") return {&images::image_type(CL_MEM_OBJECT_IMAGE2D)};
    if (function == "clCreateImage3D") return {&images::image_type(CL_MEM_OBJECT_IMAGE3D)};
    std::vector<const ImageType*> all;
    for (const ImageType& type : images::all_image_types) all.push_back(&type);
    return all;
}

}  // namespace image_objects

void add_image_objects(Catalogue& catalogue) {
    using namespace image_objects;
    Api api("image_objects");
    Api terminations("image_objects");
    for (const auto add : {add_creation, add_creation_errors, add_queries, add_format_lists, add_fill_colours,
                           add_maps, add_lifetimes, add_samplers})
        add(api);
    for (const Command& command : image_commands()) {
        add_directed_image_cases(api, command);
        add_image_errors(api, command);
        // These wait for what the map for reading and writing waits for.
        if (command.variant == "for_writing" || command.variant == "invalidating") continue;
        add_order_cases(api, command);
        add_event_cases(api, command);
        add_termination_cases(terminations, command);
    }
    api.add_to(catalogue);
    terminations.add_to(catalogue);
}

}  // namespace clcheck
