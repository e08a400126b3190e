#pragma once

#include "test_conformance/buffers/parts.hpp"
#include "test_conformance/commands/commands.hpp"

// The host's functions for images and samplers. The cases of their commands come from ../commands.
namespace clcheck::image_objects {

using namespace commands;
using images::ImageFormat;
using images::ImageType;

// RGBA UNORM_INT8, and a few texels along each axis that the type has.
Layout small_layout(cl_mem_object_type type);

// What one of the four functions that make an image is asked for.
struct Request {
    // A 1D image buffer gets its buffer, and flags that speak of a host pointer get memory.
    static Request of(Builder& b, const Layout& layout, cl_mem_flags flags = CL_MEM_READ_ONLY);
    Named call(Builder& b, std::string_view function) const;
    Value create(Builder& b, std::string_view function) const {
        return b.call(function, call(b, function).arguments);
    }

    Layout layout;
    cl_mem_flags flags = 0;
    Value host_pointer{};
    Value memory_object{};
};

constexpr std::array<std::string_view, 4> creating_functions = {
    "clCreateImage", "clCreateImageWithProperties", "clCreateImage2D", "clCreateImage3D"};
std::vector<const ImageType*> types_made_by(std::string_view function);

void add_creation(Api& api);
void add_creation_errors(Api& api);
void add_queries(Api& api);
void add_format_lists(Api& api);
void add_fill_colours(Api& api);
void add_maps(Api& api);
void add_lifetimes(Api& api);
void add_samplers(Api& api);

}  // namespace clcheck::image_objects
