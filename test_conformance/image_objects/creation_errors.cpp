// The errors of the four functions that make an image.
#include "test_conformance/image_objects/image_objects.hpp"

namespace clcheck::image_objects {
namespace {

// The published versions up to OpenCL 3.0 list the code for any descriptor that is not valid. Today's text
// does not.
Codes lenient(const Builder& b, const Codes& codes) {
    std::vector<cl_int> doubted = {CL_INVALID_VALUE, CL_INVALID_OPERATION, CL_INVALID_MEM_OBJECT,
                                   CL_INVALID_IMAGE_FORMAT_DESCRIPTOR};
    std::erase_if(doubted, [&](cl_int code) { return codes.allows(code); });
    if (b.version() >= 310) doubted.push_back(CL_SUCCESS);
    return codes.or_warn(doubted, "the latest text lists no code for such a descriptor");
}

// The cases of one function. Each makes a legal request, and then one that is spoilt.
class Refusals {
  public:
    Refusals(Api& api, std::string_view function) : api_(api), function_(function) {}

    using Write = std::function<void(Builder&, const Refusals&, const Codes&)>;
    HostCase& add(const Codes& codes, const std::string& situation, const Write& write) const {
        const std::string code = code_name(codes.allowed.front());
        return api_.add(
            function_, code, situation,
            text("{} refuses a call with {}: {}", function_, code, replace_all(situation, "_", " ")),
            [codes, write, self = *this](Builder& b) { write(b, self, codes); });
    }
    // Of a small image, whose call is changed.
    HostCase& add_changed(const Codes& codes, const std::string& situation, cl_mem_flags flags,
                          const std::function<void(Builder&, Named&)>& change) const {
        return add(codes, situation, [=](Builder& b, const Refusals& self, const Codes& due) {
            const Request request = Request::of(b, self.usual_layout(), flags);
            Named call = request.call(b, self.function_);
            change(b, call);
            self.expect(b, request, call, due);
        });
    }

    void expect(Builder& b, const Request& legal, const Request& spoilt, const Codes& codes) const {
        expect(b, legal, spoilt.call(b, function_), codes);
    }
    void expect(Builder& b, const Request& legal, const Named& spoilt, const Codes& codes) const {
        b.scope([&] { legal.create(b, function_); });
        const Codes due = codes.allowed.front() == CL_INVALID_IMAGE_DESCRIPTOR ? lenient(b, codes) : codes;
        b.expect(b.attempt(function_, spoilt.arguments, due).result == nullptr,
                 "what the refused call returns");
    }

    std::string_view function() const { return function_; }
    bool has_descriptor() const { return function_named(function_).find("image_desc").has_value(); }
    Layout usual_layout() const {
        return small_layout(function_ == "clCreateImage3D" ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D);
    }
    // The two codes overlap where there is a descriptor.
    Codes bad_size() const {
        return has_descriptor() ? Codes{CL_INVALID_IMAGE_SIZE, CL_INVALID_IMAGE_DESCRIPTOR}
                                : CL_INVALID_IMAGE_SIZE;
    }
    Codes bad_pitch() const {
        return has_descriptor() ? Codes{CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE}
                                : CL_INVALID_IMAGE_SIZE;
    }

  private:
    Api& api_;
    std::string_view function_;
};

void add_flags(const Refusals& refusals) {
    const auto flags = [&](const char* situation, cl_mem_flags legal, cl_mem_flags more) {
        refusals.add_changed(CL_INVALID_VALUE, situation, legal,
                             [=](Builder&, Named& call) { call["flags"] = legal | more; });
    };
    constexpr cl_mem_flags read = CL_MEM_READ_ONLY;
    flags("unknown_flag", read, objects::unknown_flag);
    flags("read_only_and_write_only", read, CL_MEM_WRITE_ONLY);
    flags("read_only_and_read_write", read, CL_MEM_READ_WRITE);
    flags("use_and_alloc_host_ptr", read | CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR);
    flags("use_and_copy_host_ptr", read | CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR);
    flags("host_read_only_and_write_only", read | CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY);
    flags("host_read_only_and_no_access", read | CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_NO_ACCESS);
    const auto drop = [](Builder&, Named& call) { call["host_ptr"] = nullptr; };
    refusals.add_changed(CL_INVALID_HOST_PTR, "null_to_use", read | CL_MEM_USE_HOST_PTR, drop);
    refusals.add_changed(CL_INVALID_HOST_PTR, "null_to_copy", read | CL_MEM_COPY_HOST_PTR, drop);
    refusals.add_changed(CL_INVALID_HOST_PTR, "pointer_without_flag", read | CL_MEM_COPY_HOST_PTR,
                         [](Builder&, Named& call) { call["flags"] = CL_MEM_READ_ONLY; });
    refusals.add_changed(CL_INVALID_CONTEXT, "null_context", read,
                         [](Builder&, Named& call) { call["context"] = nullptr; });
}

void add_formats(const Refusals& refusals) {
    refusals.add_changed(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "null_format", CL_MEM_READ_ONLY,
                         [](Builder&, Named& call) { call["image_format"] = nullptr; });
    const auto invalid = [&](const char* situation, cl_channel_order order, cl_channel_type type) {
        // No device supports what is not valid.
        refusals.add_changed(
            {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED}, situation, CL_MEM_READ_ONLY,
            [=](Builder& b, Named& call) { call["image_format"] = images::format_argument(b, order, type); });
    };
    invalid("unknown_order", 0x123, CL_UNORM_INT8);
    invalid("unknown_channel_type", CL_RGBA, 0x123);
    invalid("packed_type_with_other_order", CL_RGBA, CL_UNORM_SHORT_565);
    refusals.add(
        CL_IMAGE_FORMAT_NOT_SUPPORTED, "formats_that_are_not_listed",
        [](Builder& b, const Refusals& self, const Codes& codes) {
            const Request legal = Request::of(b, self.usual_layout());
            const Codes due = codes.or_warn(
                {CL_SUCCESS, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR},
                "a driver may support more than it lists, and versions differ in what is valid");
            const ImageType& type = *legal.layout.type;
            Request spoilt = legal;
            for (const ImageFormat& format : images::all_formats()) {
                if (!images::can_hold(type, format) || images::is_listed(b, type, format, CL_MEM_READ_ONLY) ||
                    images::is_listed(b, type, format, CL_MEM_WRITE_ONLY) ||
                    (b.version() < 200 && format.order >= CL_DEPTH))
                    continue;
                spoilt.layout.format = &format;
                b.scenario([&] { self.expect(b, legal, spoilt, due); });
            }
            Builder::need(spoilt.layout.format != legal.layout.format, "a format that is not listed");
        });
}

void add_sizes(const Refusals& refusals, const ImageType& type) {
    const auto each_axis = [&](const char* situation, bool is_upper) {
        refusals.add(refusals.bad_size(), text("{}_{}", situation, type.name),
                     [&type, is_upper](Builder& b, const Refusals& self, const Codes& codes) {
                         images::need_images(b);
                         const size_t least_depth = self.has_descriptor() || type.dimensions < 3 ? 1 : 2;
                         Layout smallest{&type, &plain_format(), {1, 1, least_depth}};
                         if (const ImageFormat* bytes = images::find_format(CL_R, CL_UNORM_INT8);
                             images::is_listed(b, type, *bytes, CL_MEM_READ_ONLY))
                             smallest.format = bytes;
                         for (unsigned axis = 0; axis < type.axes(); ++axis) {
                             b.scenario([&] {
                                 Layout roomy = smallest;
                                 if (is_upper) roomy.extent.at(axis) = type.limits(b).at(axis) + 1;
                                 Builder::need(
                                     roomy.bytes() <= std::min<size_t>(b.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                                                       size_t{3} << 29),
                                     "a largest image of moderate size");
                                 Request legal = Request::of(b, roomy);
                                 Request spoilt = legal;
                                 --(is_upper ? legal : spoilt).layout.extent.at(axis);
                                 self.expect(b, legal, spoilt, codes);
                             });
                         }
                     });
    };
    each_axis("too_small", false);
    each_axis("too_large", true);
}

void add_pitches(const Refusals& refusals, const ImageType& type) {
    const auto add = [&](const char* situation, cl_mem_flags storage, void (*spoil)(Layout&)) {
        refusals.add(refusals.bad_pitch(), text("{}_{}", situation, type.name),
                     [=, &type](Builder& b, const Refusals& self, const Codes& codes) {
                         Request legal = Request::of(b, small_layout(type.code), CL_MEM_READ_ONLY | storage);
                         if (storage != 0) legal.host_pointer = b.memory(4 * legal.layout.bytes());
                         Request spoilt = legal;
                         spoil(spoilt.layout);
                         if (storage != 0) legal.layout.row_pitch = legal.layout.row_step();
                         if (storage != 0 && legal.layout.has_slices())
                             legal.layout.slice_pitch = legal.layout.slice_step();
                         self.expect(b, legal, spoilt, codes);
                     });
    };
    constexpr cl_mem_flags copied = CL_MEM_COPY_HOST_PTR;
    if (!type.is_array && type.dimensions > 1) {
        add("row_pitch_without_pointer", 0, [](Layout& layout) { layout.row_pitch = layout.row_bytes(); });
        add("short_row_pitch", copied,
            [](Layout& layout) { layout.row_pitch = layout.row_bytes() - layout.format->bytes; });
        add("row_pitch_splits_texel", copied,
            [](Layout& layout) { layout.row_pitch = layout.row_bytes() + 2; });
    }
    if (!small_layout(type.code).has_slices()) return;
    add("slice_pitch_without_pointer", 0, [](Layout& layout) { layout.slice_pitch = layout.slice_step(); });
    add("short_slice_pitch", copied, [](Layout& layout) {
        layout.slice_pitch =
            layout.slice_step() - (layout.is_1d_array() ? layout.format->bytes : layout.row_step());
    });
    add("slice_pitch_splits_row", copied,
        [](Layout& layout) { layout.slice_pitch = layout.slice_step() + layout.format->bytes; });
}

void add_descriptor(const Refusals& refusals) {
    const auto add = [&](const char* situation, void (*spoil)(Builder&, images::Descriptor&)) {
        refusals.add_changed(CL_INVALID_IMAGE_DESCRIPTOR, situation, CL_MEM_READ_ONLY,
                             [=](Builder& b, Named& call) {
                                 images::Descriptor fields = small_layout(CL_MEM_OBJECT_IMAGE2D).descriptor();
                                 spoil(b, fields);
                                 call["image_desc"] = images::descriptor_argument(b, fields);
                             });
    };
    refusals.add_changed(CL_INVALID_IMAGE_DESCRIPTOR, "null_descriptor", CL_MEM_READ_ONLY,
                         [](Builder&, Named& call) { call["image_desc"] = nullptr; });
    add("buffer_for_type", [](Builder&, images::Descriptor& fields) { fields.type = CL_MEM_OBJECT_BUFFER; });
    add("mip_levels", [](Builder& b, images::Descriptor& fields) {
        Builder::need(!b.capabilities().has("cl_khr_mipmap_image"), "a device without mipmaps");
        fields.mip_levels = 2;
    });
    add("several_samples", [](Builder&, images::Descriptor& fields) { fields.samples = 2; });
    add("image1d_buffer_without_buffer", [](Builder&, images::Descriptor& fields) {
        fields = small_layout(CL_MEM_OBJECT_IMAGE1D_BUFFER).descriptor();
    });
    add("image3d_from_buffer", [](Builder& b, images::Descriptor& fields) {
        Builder::need(!b.capabilities().has("cl_ext_image_from_buffer"),
                      "a device without cl_ext_image_from_buffer");
        fields = small_layout(CL_MEM_OBJECT_IMAGE3D).descriptor(b.buffer(4096));
    });
}

void add_from_buffer(const Refusals& refusals) {
    const auto flags = [&](const char* situation, cl_mem_flags of_buffer, cl_mem_flags legal,
                           cl_mem_flags spoilt) {
        refusals.add(CL_INVALID_VALUE, situation, [=](Builder& b, const Refusals& self, const Codes& codes) {
            images::need_images(b);
            const Request request{
                small_layout(CL_MEM_OBJECT_IMAGE1D_BUFFER), legal, {}, b.buffer(64, of_buffer)};
            self.expect(
                b, request,
                {request.layout, spoilt, objects::host_memory_for(b, spoilt, 64), request.memory_object},
                codes);
        });
    };
    flags("reading_a_write_only_buffer", CL_MEM_WRITE_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY);
    flags("writing_a_read_only_buffer", CL_MEM_READ_ONLY, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE);
    flags("host_reading_a_host_write_only_buffer", CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_WRITE_ONLY,
          CL_MEM_HOST_READ_ONLY);
    flags("host_writing_a_host_read_only_buffer", CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_READ_ONLY,
          CL_MEM_HOST_WRITE_ONLY);
    flags("host_reading_a_no_access_buffer", CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_NO_ACCESS,
          CL_MEM_HOST_READ_ONLY);
    flags("alloc_host_ptr_with_a_buffer", CL_MEM_READ_WRITE, CL_MEM_READ_ONLY,
          CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR);
    flags("copy_host_ptr_with_a_buffer", CL_MEM_READ_WRITE, CL_MEM_READ_ONLY,
          CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);

    const auto over_buffer = [](Builder& b, cl_mem_object_type type) {
        images::need_images(b);
        Layout layout = small_layout(type);
        if (!layout.type->is_buffer()) {
            Builder::need(makes_2d_images_from_buffers(b), "2D images from buffers");
            layout.row_pitch = aligned_row_pitch(b, layout);
        }
        return Request{layout, CL_MEM_READ_ONLY, {}, b.buffer(layout.bytes())};
    };
    for (const cl_mem_object_type type : {CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE2D}) {
        refusals.add(refusals.bad_pitch(), text("short_buffer_for_{}", images::image_type(type).name),
                     [=](Builder& b, const Refusals& self, const Codes& codes) {
                         const Request legal = over_buffer(b, type);
                         self.expect(b, legal,
                                     {legal.layout, legal.flags, {}, b.buffer(legal.layout.bytes() - 1)},
                                     codes);
                     });
    }
    refusals.add({CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_IMAGE_DESCRIPTOR},
                 "unaligned_row_pitch_over_a_buffer",
                 [=](Builder& b, const Refusals& self, const Codes& codes) {
                     const Request legal = over_buffer(b, CL_MEM_OBJECT_IMAGE2D);
                     Builder::need(b.number(CL_DEVICE_IMAGE_PITCH_ALIGNMENT) > legal.layout.format->bytes &&
                                       !b.capabilities().has("cl_ext_image_requirements_info"),
                                   "an alignment of rows that a texel breaks");
                     Request spoilt{legal.layout, legal.flags, {}, b.buffer(2 * legal.layout.bytes())};
                     spoilt.layout.row_pitch += legal.layout.format->bytes;
                     self.expect(b, legal, spoilt, codes);
                 });
}

void add_from_image(const Refusals& refusals) {
    const auto add = [&](const char* situation, void (*spoil)(Layout&)) {
        refusals.add({CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_IMAGE_SIZE},
                     situation, [=](Builder& b, const Refusals& self, const Codes& codes) {
                         b.need_version(200);
                         Request legal = Request::of(b, small_layout(CL_MEM_OBJECT_IMAGE2D));
                         legal.memory_object = legal.create(b, self.function());
                         legal.layout.format = viewable_as(plain_format());
                         images::need_format(b, *legal.layout.type, *legal.layout.format, CL_MEM_READ_ONLY);
                         Request spoilt = legal;
                         spoil(spoilt.layout);
                         self.expect(b, legal, spoilt, codes);
                     });
    };
    add("narrower_than_its_image", [](Layout& layout) { --layout.extent[0]; });
    add("order_that_its_image_lacks",
        [](Layout& layout) { layout.format = images::find_format(CL_BGRA, CL_UNORM_INT8); });
}

}  // namespace

void add_creation_errors(Api& api) {
    for (const std::string_view function : creating_functions) {
        const Refusals refusals(api, function);
        add_flags(refusals);
        add_formats(refusals);
        // Drivers serve clCreateImageWithProperties and clCreateImage with one body, so the former gets 3D
        // images only.
        for (const ImageType* type :
             types_made_by(function == "clCreateImageWithProperties" ? "clCreateImage3D" : function)) {
            add_sizes(refusals, *type);
            add_pitches(refusals, *type);
        }
        if (!refusals.has_descriptor()) continue;
        add_descriptor(refusals);
        add_from_buffer(refusals);
        add_from_image(refusals);
    }
    Refusals(api, "clCreateImageWithProperties")
        .add_changed(CL_INVALID_PROPERTY, "unknown_property", CL_MEM_READ_ONLY, [](Builder&, Named& call) {
            call["properties"] = list({0x123, 1, 0});
        });
}

}  // namespace clcheck::image_objects
