// The images of a scene, and the ways to make one.
#include <algorithm>
#include <deque>

#include "harness/base/text.hpp"
#include "harness/model/scene.hpp"

namespace clcheck::model {

using namespace host;

namespace {

// A row pitch may be given without a slice pitch, and the other way round.
void pad(Builder& b, Layout& layout) {
    const uint64_t choice = layout.has_slices() ? b.random.below(4) : 0;
    if (choice != 1) layout.row_pitch = layout.row_bytes() + layout.format->bytes * b.random.between(1, 5);
    if (choice != 0) layout.slice_pitch = layout.slice_step() + layout.row_step() * b.random.between(1, 2);
}

bool is_all_defined(const images::ImageFormat& format) {
    return !format.has_unclear_size() && format.defined_bits() == Bytes(format.bytes, 0xff);
}

}  // namespace

const std::vector<Kind>& image_kinds() {
    static std::deque<std::string> names;
    static const std::vector<Kind> all = [] {
        std::vector<Kind> found;
        const auto add = [&](cl_mem_object_type code, std::string_view suffix, Kind kind) {
            kind.image_type = &images::image_type(code);
            kind.name = names.emplace_back(text("{}{}", kind.image_type->name, suffix));
            found.push_back(kind);
        };
        const auto like = [&](cl_mem_object_type code, std::string_view buffer) {
            add(code, text("_{}", buffer), buffer_kind(buffer));
        };
        const auto from = [&](cl_mem_object_type code, std::string_view buffer) {
            Kind kind = buffer_kind(buffer);
            kind.backing = Kind::Backing::Buffer;
            const bool is_plain = code == CL_MEM_OBJECT_IMAGE1D_BUFFER && buffer == "buffer";
            add(code, is_plain ? "" : text("_from_{}", buffer), kind);
        };
        for (const images::ImageType& type : images::all_image_types) {
            if (type.is_buffer()) continue;
            add(type.code, "", {});
            add(type.code, "_padded_copy_host_ptr",
                {.name = "", .flags = CL_MEM_COPY_HOST_PTR, .is_unaligned = true, .is_padded = true});
            add(type.code, "_padded_use_host_ptr",
                {.name = "", .flags = CL_MEM_USE_HOST_PTR, .is_unaligned = true, .is_padded = true});
        }
        for (const char* name : {"copy_host_ptr", "use_host_ptr", "alloc_host_ptr", "read_only", "write_only",
                                 "host_read_only", "host_write_only", "host_no_access"})
            like(CL_MEM_OBJECT_IMAGE2D, name);
        like(CL_MEM_OBJECT_IMAGE3D, "alloc_and_copy_host_ptr");
        add(CL_MEM_OBJECT_IMAGE2D, "_unused", {.name = "", .is_blank = true});
        for (const char* name : {"buffer", "sub_buffer", "use_host_ptr"}) {
            from(CL_MEM_OBJECT_IMAGE1D_BUFFER, name);
            from(CL_MEM_OBJECT_IMAGE2D, name);
        }
        from(CL_MEM_OBJECT_IMAGE1D_BUFFER, "unused_buffer");
        add(CL_MEM_OBJECT_IMAGE2D, "_from_image", {.name = "", .backing = Kind::Backing::Image});
        return found;
    }();
    return all;
}

std::vector<const images::ImageFormat*> formats_of(const Builder& b, const Kind& kind) {
    images::need_images(b);
    const images::ImageType& type = *kind.image_type;
    if (kind.backing == Kind::Backing::Image) b.need_version(200);
    if (kind.backing == Kind::Backing::Buffer && !type.is_buffer())
        Builder::need(makes_2d_images_from_buffers(b), "2D images from buffers");
    const cl_mem_flags access = (kind.flags & CL_MEM_WRITE_ONLY) != 0 ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
    std::vector<const images::ImageFormat*> formats = images::listed_formats(b, type, access);
    std::erase_if(formats, [&](const images::ImageFormat* format) {
        if (!is_all_defined(*format)) return true;
        // A driver may keep depth in a form of its own.
        if (kind.backing != Kind::Backing::None && format->is_depth()) return true;
        if (kind.backing != Kind::Backing::Image) return false;
        const images::ImageFormat* viewed = viewable_as(*format);
        return viewed == nullptr || !images::is_listed(b, type, *viewed, access);
    });
    Builder::need(!formats.empty(), "a format for such an image");
    return formats;
}

Object Scene::image(const std::string& name, const Kind& kind, const images::ImageFormat& format,
                    const Triple& extent) {
    Layout layout{kind.image_type, &format, extent};
    if (kind.is_padded) pad(b_, layout);
    if (kind.backing == Kind::Backing::None) return allocate(name, kind, layout.bytes(), layout);
    Object made;
    cl_mem_flags access = 0;
    if (kind.backing == Kind::Backing::Image) {
        const Layout viewed{kind.image_type, viewable_as(format), extent};
        made = allocate("the image under " + name, kind, viewed.bytes(), viewed);
        if (widest_access(b_, viewed) == CL_MEM_READ_ONLY) access = CL_MEM_READ_ONLY;
    } else {
        size_t alignment = 1;
        if (!layout.type->is_buffer()) {
            layout.row_pitch = aligned_row_pitch(b_, layout) * b_.random.between(1, 2);
            alignment = b_.number(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT) * format.bytes;
            Builder::need((kind.flags & CL_MEM_USE_HOST_PTR) == 0 || alignment <= page_bytes,
                          "images that a page aligns");
        }
        const std::string under = text("the buffer under {} ({})", name, layout.words());
        // The image ends before its buffer does.
        const size_t size = layout.bytes() + 37;
        made =
            kind.is_sub_buffer ? siblings({under}, kind, size, alignment).front() : buffer(under, kind, size);
    }
    made.name = name;
    made.handle = create_image(b_, layout, access, {}, made.handle);
    made.size = layout.bytes();
    made.layout = layout;
    made.is_derived = true;
    return objects_.emplace_back(made);
}

}  // namespace clcheck::model
