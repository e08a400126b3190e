#include "harness/images/format.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck::images {
namespace {

using host::Value;

struct Order {
    cl_channel_order code;
    std::string_view name;
    // The components that it stores, in the order of memory. An x is ignored.
    std::string_view stored;
};

struct PlainType {
    cl_channel_type code;
    std::string_view name;
    unsigned bits;
    Encoding encoding;
};

constexpr std::array<Order, 17> plain_orders = {{{CL_R, "r", "r"},
                                                 {CL_A, "a", "a"},
                                                 {CL_RG, "rg", "rg"},
                                                 {CL_RA, "ra", "ra"},
                                                 {CL_RGBA, "rgba", "rgba"},
                                                 {CL_BGRA, "bgra", "bgra"},
                                                 {CL_ARGB, "argb", "argb"},
                                                 {CL_ABGR, "abgr", "abgr"},
                                                 {CL_INTENSITY, "intensity", "r"},
                                                 {CL_LUMINANCE, "luminance", "r"},
                                                 {CL_Rx, "rx", "r"},
                                                 {CL_RGx, "rgx", "rg"},
                                                 {CL_DEPTH, "depth", "r"},
                                                 {CL_sRGB, "srgb", "rgb"},
                                                 {CL_sRGBx, "srgbx", "rgbx"},
                                                 {CL_sRGBA, "srgba", "rgba"},
                                                 {CL_sBGRA, "sbgra", "bgra"}}};

constexpr std::array<PlainType, 12> plain_types = {
    {{CL_UNORM_INT8, "unorm_int8", 8, Encoding::Unorm},
     {CL_UNORM_INT16, "unorm_int16", 16, Encoding::Unorm},
     {CL_SNORM_INT8, "snorm_int8", 8, Encoding::Snorm},
     {CL_SNORM_INT16, "snorm_int16", 16, Encoding::Snorm},
     {CL_HALF_FLOAT, "half_float", 16, Encoding::Floating},
     {CL_FLOAT, "float", 32, Encoding::Floating},
     {CL_SIGNED_INT8, "signed_int8", 8, Encoding::Signed},
     {CL_SIGNED_INT16, "signed_int16", 16, Encoding::Signed},
     {CL_SIGNED_INT32, "signed_int32", 32, Encoding::Signed},
     {CL_UNSIGNED_INT8, "unsigned_int8", 8, Encoding::Unsigned},
     {CL_UNSIGNED_INT16, "unsigned_int16", 16, Encoding::Unsigned},
     {CL_UNSIGNED_INT32, "unsigned_int32", 32, Encoding::Unsigned}}};

bool is_srgb(const Order& order) {
    return order.code == CL_sRGB || order.code == CL_sRGBx || order.code == CL_sRGBA ||
           order.code == CL_sBGRA;
}

bool is_legal(const Order& order, const PlainType& type) {
    if (is_srgb(order)) return type.code == CL_UNORM_INT8;
    if (order.code == CL_DEPTH) return type.code == CL_UNORM_INT16 || type.code == CL_FLOAT;
    if (order.code == CL_INTENSITY || order.code == CL_LUMINANCE)
        return type.encoding != Encoding::Signed && type.encoding != Encoding::Unsigned;
    return order.stored.size() < 4 || order.code == CL_RGBA || type.bits == 8;
}

ImageFormat plain_format(const Order& order, const PlainType& type) {
    ImageFormat format{order.code, type.code, order.name, type.name, 0, {}};
    for (const char letter : order.stored) {
        const auto component = static_cast<unsigned>(std::string_view("rgbax").find(letter));
        if (letter != 'x')
            format.channels.push_back({component, 8 * format.bytes, type.bits,
                                       is_srgb(order) && letter != 'a' ? Encoding::Srgb : type.encoding});
        format.bytes += type.bits / 8;
    }
    return format;
}

// Red has the highest bits.
ImageFormat packed_format(const Order& order, cl_channel_type type, std::string_view name,
                          const std::vector<unsigned>& widths) {
    unsigned end = 0;
    for (const unsigned width : widths) end += width;
    ImageFormat format{order.code, type, order.name, name, (end + 7) / 8, {}};
    for (unsigned component = 0; component < widths.size(); ++component)
        format.channels.push_back({component, end -= widths[component], widths[component], Encoding::Unorm});
    return format;
}

std::vector<ImageFormat> make_formats() {
    std::vector<ImageFormat> formats;
    for (const Order& order : plain_orders) {
        for (const PlainType& type : plain_types) {
            if (is_legal(order, type)) formats.push_back(plain_format(order, type));
        }
    }
    for (const Order& order : {Order{CL_RGB, "rgb", ""}, Order{CL_RGBx, "rgbx", ""}}) {
        formats.push_back(packed_format(order, CL_UNORM_SHORT_565, "unorm_short_565", {5, 6, 5}));
        formats.push_back(packed_format(order, CL_UNORM_SHORT_555, "unorm_short_555", {5, 5, 5}));
        formats.push_back(packed_format(order, CL_UNORM_INT_101010, "unorm_int_101010", {10, 10, 10}));
    }
    formats.push_back(
        packed_format({CL_RGBA, "rgba", ""}, CL_UNORM_INT_101010_2, "unorm_int_101010_2", {10, 10, 10, 2}));
    return formats;
}

size_t bytes_spanned(const Channel& channel) { return (channel.first_bit % 8 + channel.bits + 7) / 8; }

uint64_t window_on(const Channel& channel, const uint8_t* texel) {
    uint64_t window = 0;
    for (size_t byte = bytes_spanned(channel); byte-- > 0;)
        window = window << 8 | texel[channel.first_bit / 8 + byte];
    return window;
}

}  // namespace

uint32_t Channel::code_in(const uint8_t* texel) const {
    return static_cast<uint32_t>(window_on(*this, texel) >> first_bit % 8 & low_bits(bits));
}

void Channel::store(uint8_t* texel, uint32_t code) const {
    const uint64_t mask = low_bits(bits) << first_bit % 8;
    const uint64_t window = (window_on(*this, texel) & ~mask) | (uint64_t{code} << first_bit % 8 & mask);
    for (size_t byte = 0; byte < bytes_spanned(*this); ++byte)
        texel[first_bit / 8 + byte] = static_cast<uint8_t>(window >> 8 * byte);
}

std::string ImageFormat::name() const { return text("{}_{}", order_name, type_name); }

Type ImageFormat::colour_type() const {
    const Encoding encoding = channels.front().encoding;
    if (encoding == Encoding::Signed) return Type::Int;
    return encoding == Encoding::Unsigned ? Type::UInt : Type::Float;
}

Bytes ImageFormat::defined_bits() const {
    Bytes texel(bytes);
    for (const Channel& channel : channels) channel.store(texel.data(), ~0U);
    return texel;
}

bool ImageFormat::has_stated_conversion() const {
    return type != CL_UNORM_SHORT_565 && type != CL_UNORM_SHORT_555 && type != CL_UNORM_INT_101010_2;
}

const std::vector<ImageFormat>& all_formats() {
    static const std::vector<ImageFormat> formats = make_formats();
    return formats;
}

const ImageFormat* find_format(cl_channel_order order, cl_channel_type type) {
    for (const ImageFormat& format : all_formats()) {
        if (format.order == order && format.type == type) return &format;
    }
    return nullptr;
}

Extent ImageType::limits(const host::Builder& b) const {
    if (is_buffer()) return {b.number(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), 1, 1};
    if (dimensions == 3)
        return {b.number(CL_DEVICE_IMAGE3D_MAX_WIDTH), b.number(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                b.number(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
    Extent most = {b.number(CL_DEVICE_IMAGE2D_MAX_WIDTH), 1, 1};
    if (dimensions == 2) most[1] = b.number(CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    if (is_array) most.at(dimensions) = b.number(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
    return most;
}

const ImageType& image_type(cl_mem_object_type code) {
    const auto* found = std::ranges::find(all_image_types, code, &ImageType::code);
    if (found == all_image_types.end()) throw std::logic_error("no such type of image");
    return *found;
}

bool can_hold(const ImageType& type, const ImageFormat& format) {
    return !format.is_depth() || type.dimensions == 2;
}

std::string subject_of(const ImageType& type, const ImageFormat& format) {
    return text("{}_{}", type.name, format.name());
}

bool is_listed(const host::Builder& b, const ImageType& type, const ImageFormat& format,
               cl_mem_flags access) {
    return can_hold(type, format) &&
           std::ranges::any_of(b.image_formats(access, type.code), [&](const cl_image_format& each) {
               return each.image_channel_order == format.order && each.image_channel_data_type == format.type;
           });
}

std::vector<const ImageFormat*> listed_formats(const host::Builder& b, const ImageType& type,
                                               cl_mem_flags access) {
    std::vector<const ImageFormat*> listed;
    for (const ImageFormat& format : all_formats()) {
        if (is_listed(b, type, format, access)) listed.push_back(&format);
    }
    return listed;
}

void need_images(const host::Builder& b) { b.need(b.number(CL_DEVICE_IMAGE_SUPPORT) != 0, "images"); }

void need_format(const host::Builder& b, const ImageType& type, const ImageFormat& format,
                 cl_mem_flags access) {
    need_images(b);
    b.need(is_listed(b, type, format, access), "the image format to be listed for this type and access");
}

Descriptor Descriptor::of(const ImageType& type, const Extent& extent) {
    Descriptor descriptor{type.code, extent[0]};
    if (type.dimensions > 1) descriptor.height = extent[1];
    if (type.dimensions > 2) descriptor.depth = extent[2];
    if (type.is_array) descriptor.array_size = extent.at(type.dimensions);
    return descriptor;
}

// The variables give the constants their names in a reproducer.
Value format_argument(host::Builder& b, cl_channel_order order, cl_channel_type type) {
    return host::list("cl_uint", {b.variable("cl_channel_order", order, "order"),
                                  b.variable("cl_channel_type", type, "channel_type")});
}

// Each field takes the room of a size_t, except that the two counts share one where that has 64 bits.
Value descriptor_argument(host::Builder& b, const Descriptor& descriptor) {
    host::Values fields = {b.variable("cl_mem_object_type", descriptor.type, "image_type"),
                           descriptor.width,
                           descriptor.height,
                           descriptor.depth,
                           descriptor.array_size,
                           descriptor.row_pitch,
                           descriptor.slice_pitch};
    if constexpr (sizeof(size_t) == 8) {
        fields.emplace_back(uint64_t{descriptor.samples} << 32 | descriptor.mip_levels);
    } else {
        fields.insert(fields.end(), {descriptor.mip_levels, descriptor.samples});
    }
    fields.push_back(descriptor.memory_object);
    return host::list("size_t", std::move(fields));
}

}  // namespace clcheck::images
