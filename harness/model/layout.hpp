#pragma once

#include "harness/images/format.hpp"
#include "harness/model/shape.hpp"

namespace clcheck::model {

// What an image is made with, and where that puts its texels in host memory or in a buffer.
struct Layout {
    bool is_1d_array() const { return type->is_array && type->dimensions == 1; }
    bool has_slices() const { return type->is_array || type->dimensions == 3; }
    size_t row_bytes() const { return extent[0] * format->bytes; }
    size_t rows() const { return extent[1] * extent[2]; }
    // The pitches, with 0 replaced by what it stands for.
    size_t row_step() const { return row_pitch != 0 ? row_pitch : row_bytes(); }
    size_t slice_step() const;
    size_t offset(const Triple& texel) const;
    size_t bytes() const { return slice_step() * extent[is_1d_array() ? 1 : 2]; }

    images::Descriptor descriptor(const host::Value& memory_object = {}) const;
    // "image2d of rgba_unorm_int8, 7x5x1", and any pitches.
    std::string words() const;

    const images::ImageType* type;
    const images::ImageFormat* format;
    Triple extent;
    size_t row_pitch = 0;
    size_t slice_pitch = 0;
};

host::Value triple(const Triple& numbers);

// RGBA UNORM_INT8, which every device with images has.
const images::ImageFormat& plain_format();
// CL_MEM_READ_WRITE if the device lists the format for it, and else CL_MEM_READ_ONLY.
cl_mem_flags widest_access(const host::Builder& b, const Layout& layout);
// The format of an image from which one of this format can be made, or null.
const images::ImageFormat* viewable_as(const images::ImageFormat& format);
bool makes_2d_images_from_buffers(const host::Builder& b);
// The least row pitch of a 2D image that is made from a buffer.
size_t aligned_row_pitch(const host::Builder& b, const Layout& layout);

// Flags without a kernel's access get the widest one. Throws Lacks.
host::Value create_image(host::Builder& b, const Layout& layout, cl_mem_flags flags,
                         const host::Value& host_pointer = {}, const host::Value& memory_object = {});

}  // namespace clcheck::model
