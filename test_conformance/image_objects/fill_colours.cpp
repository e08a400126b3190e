// How clEnqueueFillImage converts a colour that a format cannot hold.
#include <bit>
#include <cmath>
#include <limits>

#include "harness/images/conversion.hpp"
#include "test_conformance/image_objects/image_objects.hpp"

namespace clcheck::image_objects {
namespace {

using images::Channel;
using images::Encoding;
// The bits of a colour's components.
using Components = std::vector<uint32_t>;

constexpr float infinity = std::numeric_limits<float>::infinity();

bool has_limits(const Channel& channel) { return channel.encoding != Encoding::Floating; }
bool takes_floats(const Channel& channel) { return !channel.is_integer(); }

Components with_both_signs(const std::vector<float>& values) {
    Components components;
    for (const float value : values) {
        for (const float each : {value, -value}) components.push_back(std::bit_cast<uint32_t>(each));
    }
    return components;
}

// Past the range, and past that of each integer through which a driver may pass the scaled value.
Components out_of_range(Builder& b, const Channel& channel) {
    if (takes_floats(channel)) {
        return with_both_signs({1.01F, 1.5F, 2, 257, 1e5F, 1e6F, 3e9F, 1e15F, 1e20F,
                                std::numeric_limits<float>::max(),
                                std::ldexp(1.25F, b.random.between(0, 126))});
    }
    Components components = {static_cast<uint32_t>(b.random.bits())};
    for (const unsigned bits : {7, 8, 15, 16, 31}) {
        const uint32_t limit = uint32_t{1} << bits;
        components.insert(components.end(), {limit - 1, limit, 0 - limit, 0 - limit - 1});
    }
    return components;
}

Components infinities(Builder&, const Channel&) { return with_both_signs({infinity}); }

Components nans(Builder&, const Channel&) {
    return with_both_signs({std::numeric_limits<float>::quiet_NaN()});
}

Components between_codes(Builder& b, const Channel& channel) {
    std::vector<float> values = {1e-40F, 1e-7F, 3e-5F};
    if (channel.encoding == Encoding::Floating) values.insert(values.end(), {65504, 65519, 65520, 1e6F});
    for (int each = 0; each < by_level(b.level, 4, 8, 100); ++each)
        values.push_back(static_cast<float>(b.random.fraction()));
    return with_both_signs(values);
}

struct Family {
    const char* name;
    bool (*applies_to)(const Channel&);
    Components (*components)(Builder&, const Channel&);
    const char* rule;
    const char* doubt;
};

constexpr const char* no_precision = "the conversion of a fill's colour has no stated precision";
constexpr std::array<Family, 4> families = {
    {{"saturates", has_limits, out_of_range, "a colour outside a channel's range gives the nearest code", ""},
     {"infinite", takes_floats, infinities, "an infinite colour gives the nearest code", ""},
     {"not_a_number", takes_floats, nans, "a NaN is stored as a write of a kernel stores it", no_precision},
     {"rounds", takes_floats, between_codes, "a colour is rounded as a write of a kernel rounds it",
      no_precision}}};

std::string words_for(const ImageFormat& format, uint32_t component) {
    if (format.colour_type() == Type::Float) return text("{}", std::bit_cast<float>(component));
    return format.colour_type() == Type::Int ? std::to_string(std::bit_cast<int32_t>(component))
                                             : std::to_string(component);
}

Value code_at(const Value& texel, const ImageFormat& format, const Channel& channel) {
    const bool is_packed = channel.bits % 8 != 0;
    const unsigned bytes = is_packed ? format.bytes : channel.bits / 8;
    const Value word = load(bytes == 1   ? "cl_uchar"
                            : bytes == 2 ? "cl_ushort"
                                         : "cl_uint",
                            texel + (is_packed ? 0 : channel.first_bit / 8));
    return is_packed ? (word >> channel.first_bit) & low_bits(channel.bits) : word;
}

// Each texel of one row is filled with a colour of its own, so that each channel gets each component.
void fill_with(Builder& b, const ImageFormat& format, const Family& family) {
    const Components components = family.components(b, format.channels.front());
    const Layout layout{&images::image_type(CL_MEM_OBJECT_IMAGE2D), &format, {components.size(), 1, 1}};
    const Value image = create_image(b, layout, CL_MEM_COPY_HOST_PTR, b.noise(layout.bytes()));
    const auto component = [&](size_t x, unsigned index) {
        return components[(x + index) % components.size()];
    };
    for (size_t x = 0; x < components.size(); ++x) {
        const Value colour =
            list("cl_uint", {component(x, 0), component(x, 1), component(x, 2), component(x, 3)});
        b.call("clEnqueueFillImage", {b.queue(), image, colour, triple({x, 0, 0}), triple({1, 1, 1})});
    }
    const Value texels = b.noise(layout.bytes());
    b.call("clEnqueueReadImage",
           {b.queue(), image, CL_TRUE, triple({}), triple(layout.extent), 0, 0, texels});
    for (size_t x = 0; x < components.size(); ++x) {
        for (const Channel& channel : format.channels) {
            const uint32_t given = component(x, channel.component);
            const Value code = code_at(texels + x * format.bytes, format, channel);
            const images::CodeSet codes = images::storable_codes(channel, given);
            Value is_right = code == codes.likeliest();
            for (const auto& [low, high] : codes.ranges().subspan(1))
                is_right = (low == high ? code == low : code >= low && code <= high) || is_right;
            b.expect(is_right,
                     text("the code that {} gives in channel {} of texel ({}, 0, 0) of an image2d of {}",
                          words_for(format, given), "rgba"[channel.component], x, format.name()),
                     family.doubt);
        }
    }
}

}  // namespace

void add_fill_colours(Api& api) {
    std::vector<cl_channel_type> done;
    for (const ImageFormat& first : images::all_formats()) {
        if (std::ranges::count(done, first.type) > 0) continue;
        done.push_back(first.type);
        for (const Family& family : families) {
            if (!family.applies_to(first.channels.front())) continue;
            api.add("clEnqueueFillImage", "image2d", text("{}_{}", family.name, first.type_name), family.rule,
                    [&family, type = first.type](Builder& b) {
                        images::need_images(b);
                        auto formats = images::listed_formats(b, images::image_type(CL_MEM_OBJECT_IMAGE2D),
                                                              CL_MEM_READ_ONLY);
                        std::erase_if(formats, [&](const ImageFormat* each) {
                            return each->type != type || each->has_unclear_size();
                        });
                        Builder::need(!formats.empty(), "a format of this channel type");
                        b.queue();
                        for (const ImageFormat* format : formats)
                            b.scenario([&] { fill_with(b, *format, family); });
                    })
                .costs(2);
        }
    }
}

}  // namespace clcheck::image_objects
