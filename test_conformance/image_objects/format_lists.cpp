// clGetSupportedImageFormats.
#include "test_conformance/image_objects/image_objects.hpp"

namespace clcheck::image_objects {
namespace {

constexpr const char* function = "clGetSupportedImageFormats";

// The driver's answer, asked while the case runs.
class Listed {
  public:
    Listed(Builder& b, cl_mem_flags flags, const ImageType& type)
        : count(b.variable("cl_uint", -1, "count")), b_(b) {
        images::need_images(b);
        b.call(function, {b.context(), flags, type.code, 0, nullptr, address_of(count)});
        b.require(count < 100000, "the number of formats");
        entries = b.memory((count + 1) * sizeof(cl_image_format));
        b.when(count > 0, [&] { b.call(function, {b.context(), flags, type.code, count, entries}); });
    }

    Value order(const Value& index) const { return load("cl_uint", entries, index * 2); }
    Value type(const Value& index) const { return load("cl_uint", entries, index * 2 + 1); }
    Value times(const Value& channel_order, const Value& channel_type) const {
        Value found = b_.variable("int64_t", 0, "found");
        b_.repeat(count, [&](const Value& index) {
            b_.assign(found, found + (order(index) == channel_order && type(index) == channel_type));
        });
        return found;
    }

    Value count;
    Value entries;

  private:
    Builder& b_;
};

bool is_required(const Builder& b, const ImageType& type, const ImageFormat& format, cl_mem_flags access) {
    const bool is_embedded = b.capabilities().embedded;
    const bool is_snorm = format.channels.front().encoding == images::Encoding::Snorm;
    if (!images::can_hold(type, format) || !format.has_stated_conversion()) return false;
    if (access == CL_MEM_KERNEL_READ_AND_WRITE)
        return !is_embedded && (format.order == CL_R || format.order == CL_RGBA) && !is_snorm &&
               format.type != CL_UNORM_INT16;
    if (format.order == CL_RGBA && !is_snorm) return true;
    if (is_embedded) return false;
    if (format.order == CL_BGRA) return format.type == CL_UNORM_INT8;
    if (format.is_depth() && b.capabilities().has("cl_khr_depth_images")) return true;
    if (b.version() < 200 || b.version() >= 300) return false;
    if (format.order == CL_sRGBA) return access == CL_MEM_READ_ONLY && !type.is_buffer();
    return format.is_depth() || format.order == CL_R || format.order == CL_RG || format.order == CL_RGBA;
}

void write_required(Builder& b, const ImageType& type, cl_mem_flags access) {
    if (access == CL_MEM_KERNEL_READ_AND_WRITE) {
        b.need_version(200);
        Builder::need(b.number(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) != 0 && !b.capabilities().embedded,
                      "read_write images in the full profile");
    }
    if (access != CL_MEM_READ_ONLY && type.dimensions == 3) b.need("cl_khr_3d_image_writes");
    const Listed listed(b, access, type);
    for (const ImageFormat& format : images::all_formats()) {
        if (is_required(b, type, format, access))
            b.expect(listed.times(format.order, format.type) >= 1,
                     text("how often {} is listed for an {}", format.name(), type.name));
    }
}

void write_short_list(Builder& b) {
    const Listed all(b, CL_MEM_READ_ONLY, images::image_type(CL_MEM_OBJECT_IMAGE2D));
    b.require(all.count > 3, "the number of formats");
    constexpr size_t room = 1024 * sizeof(cl_image_format);
    constexpr size_t asked = 3 * sizeof(cl_image_format);
    const Value entries = b.noise(room);
    const Value count = b.variable("cl_uint");
    b.call(function, {b.context(), CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 3, entries, address_of(count)});
    b.expect(count == all.count, "the number of formats beside a short list");
    b.expect_bytes(entries + asked, room - asked, b.content_of(entries).from(asked),
                   "the memory after a short list");
    for (int index = 0; index < 3; ++index)
        b.expect(all.times(load("cl_uint", entries, 2 * index), load("cl_uint", entries, 2 * index + 1)) >= 1,
                 "how often the whole list has an entry of the short one");
}

// What can be read and written in one kernel can be in two, and so on.
void write_narrower_access(Builder& b, const ImageType& type) {
    const auto expect_within = [&](cl_mem_flags wider, cl_mem_flags narrower) {
        const Listed some(b, wider, type);
        const Listed more(b, narrower, type);
        b.repeat(some.count, [&](const Value& index) {
            b.require(more.times(some.order(index), some.type(index)) >= 1,
                      text("how often a format of {} is listed for {}", constant_name("cl_mem_flags", wider),
                           constant_name("cl_mem_flags", narrower)));
        });
    };
    expect_within(CL_MEM_READ_WRITE, CL_MEM_READ_ONLY);
    expect_within(CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY);
    if (b.version() >= 200) expect_within(CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_READ_WRITE);
}

}  // namespace

void add_format_lists(Api& api) {
    api.function(function)
        .valid([](Builder& b) {
            images::need_images(b);
            return Arguments{b.context(), CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D,
                             1,           b.memory(8192),   address_of(b.variable("cl_uint"))};
        })
        .fails(CL_INVALID_VALUE, "unknown_flag", {"flags", CL_MEM_READ_ONLY | objects::unknown_flag})
        .fails(CL_INVALID_VALUE, "read_only_and_write_only", {"flags", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY})
        .fails(CL_INVALID_VALUE, "buffer_for_type", {"image_type", CL_MEM_OBJECT_BUFFER})
        .fails(CL_INVALID_VALUE, "unknown_type", {"image_type", 0x123})
        .fails(CL_INVALID_VALUE, "list_without_entries", {"num_entries", 0})
        .but_accepts({{"num_entries", 0}, {"image_formats", nullptr}});
    api.add(function, "image2d", "short_list",
            "no more formats are written than there is room for, and all are counted", write_short_list);
    for (const ImageType& type : images::all_image_types) {
        for (const auto& [access, name] : {std::pair<cl_mem_flags, const char*>{CL_MEM_READ_ONLY, "reading"},
                                           {CL_MEM_WRITE_ONLY, "writing"},
                                           {CL_MEM_KERNEL_READ_AND_WRITE, "both_in_one_kernel"}}) {
            api.add(function, type.name, text("required_for_{}", name),
                    "the formats that the device's version and profile require are listed",
                    [&type, access = access](Builder& b) { write_required(b, type, access); });
        }
        api.add(function, type.name, "narrower_access",
                "a format that is listed for reading and writing is listed for each",
                [&type](Builder& b) { write_narrower_access(b, type); })
            .at(type.code == CL_MEM_OBJECT_IMAGE2D ? Level::Quick : Level::Full)
            .only_warns("no rule compares the lists");
    }
}

}  // namespace clcheck::image_objects
