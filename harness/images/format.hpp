#pragma once

#include <array>

#include "harness/host/builder.hpp"

// The formats and types of images, and how the host names them.
namespace clcheck::images {

enum class Encoding : uint8_t { Unorm, Snorm, Srgb, Signed, Unsigned, Floating };

// Some bits of a texel, which is a little-endian number.
struct Channel {
    // Which of a colour's four components it stores. Depth, luminance and intensity store the first.
    unsigned component;
    unsigned first_bit;
    unsigned bits;
    Encoding encoding;

    bool is_integer() const { return encoding == Encoding::Signed || encoding == Encoding::Unsigned; }
    // What it stores, if its encoding is Floating.
    Type floating_type() const { return bits == 16 ? Type::Half : Type::Float; }
    uint32_t code_in(const uint8_t* texel) const;
    void store(uint8_t* texel, uint32_t code) const;
};

struct ImageFormat {
    cl_channel_order order;
    cl_channel_type type;
    // As ids spell them: "rgba", "unorm_int8".
    std::string_view order_name;
    std::string_view type_name;
    // Of a texel.
    unsigned bytes;
    std::vector<Channel> channels;

    // "rgba_unorm_int8".
    std::string name() const;
    // Of the colours that it is read as and written from: Float, Int or UInt.
    Type colour_type() const;
    // A texel in which the bits are set that belong to a channel. The others are undefined.
    Bytes defined_bits() const;
    bool is_depth() const { return order == CL_DEPTH; }
    bool is_srgb() const { return channels.front().encoding == Encoding::Srgb; }
    // The specification gives the x of CL_Rx and CL_RGx room, and drivers give it none, as `bytes` does.
    // Compare `bytes` with CL_IMAGE_ELEMENT_SIZE before such an image gets host memory.
    bool has_unclear_size() const { return order == CL_Rx || order == CL_RGx || order == CL_sRGBx; }
    // The specification has no formula for the channels of 565, 555 and 101010_2.
    bool has_stated_conversion() const;
};

// Every legal pair of a channel order and a channel type that needs no graphics API or vendor's extension.
const std::vector<ImageFormat>& all_formats();
// Null if the pair is not among them.
const ImageFormat* find_format(cl_channel_order order, cl_channel_type type);

// Texels along x, y and z, as in an origin or a region. An array's layers follow its last dimension.
using Extent = std::array<size_t, 3>;

struct ImageType {
    cl_mem_object_type code;
    // "image2d_array".
    std::string_view name;
    // Without the layers.
    unsigned dimensions;
    bool is_array;

    unsigned axes() const { return dimensions + (is_array ? 1 : 0); }
    bool is_buffer() const { return code == CL_MEM_OBJECT_IMAGE1D_BUFFER; }
    // The device's maximum along each axis, and 1 along those that the type lacks.
    Extent limits(const host::Builder& b) const;
};

inline constexpr std::array<ImageType, 6> all_image_types = {
    {{CL_MEM_OBJECT_IMAGE1D, "image1d", 1, false},
     {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer", 1, false},
     {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array", 1, true},
     {CL_MEM_OBJECT_IMAGE2D, "image2d", 2, false},
     {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array", 2, true},
     {CL_MEM_OBJECT_IMAGE3D, "image3d", 3, false}}};
const ImageType& image_type(cl_mem_object_type code);

// Depth goes with 2D images and their arrays only.
bool can_hold(const ImageType& type, const ImageFormat& format);
// The third part of a case's id: "image2d_array_rgba_unorm_int8".
std::string subject_of(const ImageType& type, const ImageFormat& format);

// `access` is CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE or CL_MEM_KERNEL_READ_AND_WRITE.
bool is_listed(const host::Builder& b, const ImageType& type, const ImageFormat& format, cl_mem_flags access);
std::vector<const ImageFormat*> listed_formats(const host::Builder& b, const ImageType& type,
                                               cl_mem_flags access);
// These throw Lacks.
void need_images(const host::Builder& b);
void need_format(const host::Builder& b, const ImageType& type, const ImageFormat& format,
                 cl_mem_flags access);

// The fields of a cl_image_desc.
struct Descriptor {
    static Descriptor of(const ImageType& type, const Extent& extent);

    cl_mem_object_type type = 0;
    host::Value width{};
    host::Value height{};
    host::Value depth{};
    host::Value array_size{};
    host::Value row_pitch{};
    host::Value slice_pitch{};
    cl_uint mip_levels = 0;
    cl_uint samples = 0;
    host::Value memory_object{};
};

// For the parameters `image_format` and `image_desc`.
host::Value format_argument(host::Builder& b, cl_channel_order order, cl_channel_type type);
host::Value descriptor_argument(host::Builder& b, const Descriptor& descriptor);

}  // namespace clcheck::images
