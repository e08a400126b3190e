#include "harness/model/layout.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/catalogue/trial.hpp"

namespace clcheck::model {

using namespace host;

size_t Layout::slice_step() const {
    return slice_pitch != 0 ? slice_pitch : row_step() * (is_1d_array() ? 1 : extent[1]);
}

size_t Layout::offset(const Triple& texel) const {
    return texel[0] * format->bytes + texel[1] * (is_1d_array() ? slice_step() : row_step()) +
           texel[2] * slice_step();
}

images::Descriptor Layout::descriptor(const Value& memory_object) const {
    images::Descriptor fields = images::Descriptor::of(*type, extent);
    fields.row_pitch = row_pitch;
    fields.slice_pitch = slice_pitch;
    fields.memory_object = memory_object;
    return fields;
}

std::string Layout::words() const {
    return text("{} of {}, {}x{}x{}{}", type->name, format->name(), extent[0], extent[1], extent[2],
                row_pitch + slice_pitch == 0 ? "" : text(", pitches {} and {}", row_pitch, slice_pitch));
}

Value triple(const Triple& numbers) { return list({numbers[0], numbers[1], numbers[2]}); }

const images::ImageFormat& plain_format() { return *images::find_format(CL_RGBA, CL_UNORM_INT8); }

cl_mem_flags widest_access(const Builder& b, const Layout& layout) {
    return images::is_listed(b, *layout.type, *layout.format, CL_MEM_READ_WRITE) ? CL_MEM_READ_WRITE
                                                                                 : CL_MEM_READ_ONLY;
}

const images::ImageFormat* viewable_as(const images::ImageFormat& format) {
    if (format.is_depth()) return images::find_format(CL_R, format.type);
    for (const auto& [linear, encoded] :
         {std::pair<cl_channel_order, cl_channel_order>{CL_RGBA, CL_sRGBA}, {CL_BGRA, CL_sBGRA}}) {
        if (format.order == linear) return images::find_format(encoded, format.type);
        if (format.order == encoded) return images::find_format(linear, format.type);
    }
    return nullptr;
}

bool makes_2d_images_from_buffers(const Builder& b) {
    return b.capabilities().has("cl_khr_image2d_from_buffer") || (b.version() >= 200 && b.version() < 300);
}

size_t aligned_row_pitch(const Builder& b, const Layout& layout) {
    const size_t unit = std::max<size_t>(b.number(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), 1) * layout.format->bytes;
    return aligned(layout.row_bytes(), unit);
}

Value create_image(Builder& b, const Layout& layout, cl_mem_flags flags, const Value& host_pointer,
                   const Value& memory_object) {
    images::need_images(b);
    if ((flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) == 0)
        flags = (flags & ~cl_mem_flags{CL_MEM_READ_WRITE}) | widest_access(b, layout);
    const Value format = images::format_argument(b, layout.format->order, layout.format->type);
    const Value descriptor = images::descriptor_argument(b, layout.descriptor(memory_object));
    return b.call("clCreateImage", {b.context(), flags, format, descriptor, host_pointer});
}

}  // namespace clcheck::model
