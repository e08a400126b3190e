// What a new image holds, and what it shares with the object that it is made from.
#include "test_conformance/image_objects/image_objects.hpp"

namespace clcheck::image_objects {
namespace {

constexpr const char* holds_data =
    "a new image holds the texels of its host memory, or of the object that it is made from";

Triple odd_extent(Builder& b, const ImageType& type) {
    Triple extent = {1, 1, 1};
    for (unsigned axis = 0; axis < type.axes(); ++axis)
        extent.at(axis) = 2 + b.random.below(axis == 0 ? 18 : 4);
    return extent;
}

void write_kind(Builder& b, const Kind& kind) {
    const std::vector<const ImageFormat*> formats = formats_of(b, kind);
    b.queue();
    for (int each = 0; each < by_level(b.level, 4, 8, 60); ++each) {
        b.scenario([&] {
            Scene scene(b);
            const ImageFormat& format = *b.random.pick(formats);
            const Object image = scene.image("the image", kind, format, odd_extent(b, *kind.image_type));
            scene.check();
            if (kind.backing == Kind::Backing::None) return;
            for (const Object& written : {image, scene.owner_of(image)}) {
                overwrite(b, written, b.queue());
                scene.check();
            }
        });
    }
}

void write_depth_from_red(Builder& b) {
    b.need_version(200);
    const Kind& kind = kind_named("image2d_from_image");
    const ImageFormat& depth = *images::find_format(CL_DEPTH, CL_UNORM_INT16);
    for (const ImageFormat* format : {&depth, viewable_as(depth)})
        images::need_format(b, *kind.image_type, *format, CL_MEM_READ_ONLY);
    Scene scene(b);
    scene.image("the image", kind, depth, odd_extent(b, *kind.image_type));
    scene.check();
}

void expect_host_data(Builder& b, std::string_view function, const Layout& layout, cl_mem_flags storage) {
    const Request request = Request::of(b, layout, CL_MEM_READ_ONLY | storage);
    const Content noise = b.new_noise();
    b.store(request.host_pointer, layout.bytes(), noise);
    Object image{"the image", {}, std::make_shared<Storage>(Storage{Memory(layout.bytes()), noise})};
    image.layout = layout;
    image.write(0, layout.bytes(), noise);
    b.overwrites_arguments = true;
    image.handle = request.create(b, function);
    b.overwrites_arguments = false;
    if (storage == CL_MEM_COPY_HOST_PTR) b.store(request.host_pointer, layout.bytes(), b.new_noise());
    const View view = read_back(b, image, b.queue());
    b.call("clFinish", {b.queue()});
    view.expect(b);
}

// Each pitch is 0, the least that is legal, or more.
void write_pitches(Builder& b, std::string_view function, const ImageType& type) {
    const std::vector<const ImageFormat*> formats = formats_of(b, kind_named(type.name));
    b.queue();
    for (size_t choice = 0; choice < (small_layout(type.code).has_slices() ? 9 : 3); ++choice) {
        for (const cl_mem_flags storage : {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR}) {
            b.scenario([&] {
                Layout layout{&type, b.random.pick(formats), odd_extent(b, type)};
                if (choice % 3 > 0)
                    layout.row_pitch = layout.row_bytes() + (choice % 3 - 1) * 3 * layout.format->bytes;
                if (choice / 3 > 0)
                    layout.slice_pitch = layout.slice_step() + (choice / 3 - 1) * layout.row_step();
                expect_host_data(b, function, layout, storage);
            });
        }
    }
}

void write_every_listed_format(Builder& b, std::string_view function, const ImageType& type) {
    images::need_images(b);
    for (const cl_mem_flags access : {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE}) {
        for (const ImageFormat* format : images::listed_formats(b, type, access)) {
            b.scenario([&] {
                Layout layout = small_layout(type.code);
                layout.format = format;
                Request request = Request::of(b, layout, access);
                // A texel of CL_Rx may be twice as large.
                if (type.is_buffer() && format->has_unclear_size())
                    request.memory_object = b.buffer(2 * layout.bytes());
                b.expect(request.create(b, function) != nullptr, text("the new image ({})", layout.words()));
            });
        }
    }
}

// The fields that a type has no use for may hold anything.
void write_unused_fields(Builder& b) {
    for (const ImageType& type : images::all_image_types) {
        b.scenario([&] {
            const Request request = Request::of(b, small_layout(type.code));
            images::Descriptor fields = request.layout.descriptor(request.memory_object);
            if (type.dimensions < 2) fields.height = 9;
            if (type.dimensions < 3) fields.depth = 9;
            if (!type.is_array) fields.array_size = 9;
            Named call = request.call(b, "clCreateImage");
            call["image_desc"] = images::descriptor_argument(b, fields);
            const Value image = b.call("clCreateImage", call.arguments);
            const auto expect_zero = [&](bool is_unused, cl_image_info query) {
                if (!is_unused) return;
                b.expect(b.info("size_t", "clGetImageInfo", {image, query}) == 0,
                         text("{} of an {}", constant_name("cl_image_info", query), type.name));
            };
            expect_zero(type.dimensions < 2, CL_IMAGE_HEIGHT);
            expect_zero(type.dimensions < 3, CL_IMAGE_DEPTH);
            expect_zero(!type.is_array, CL_IMAGE_ARRAY_SIZE);
        });
    }
}

// The model leaves these formats out. Each goes through a write, a copy and a read.
void write_undefined_bits(Builder& b, const ImageType& type) {
    images::need_images(b);
    std::vector<const ImageFormat*> formats = images::listed_formats(b, type, CL_MEM_READ_ONLY);
    std::erase_if(formats, [](const ImageFormat* each) {
        return each->has_unclear_size() || each->defined_bits() == Bytes(each->bytes, 0xff);
    });
    Builder::need(!formats.empty(), "a format with undefined bits");
    for (const ImageFormat* format : formats) {
        b.scenario([&] {
            Layout layout = small_layout(type.code);
            layout.format = format;
            const Value first = Request::of(b, layout).create(b, "clCreateImage");
            const Value second = Request::of(b, layout).create(b, "clCreateImage");
            const Value written = b.noise(layout.bytes());
            const Value read = b.noise(layout.bytes());
            const Value all = triple(layout.extent);
            b.call("clEnqueueWriteImage", {b.queue(), first, CL_FALSE, triple({}), all, 0, 0, written});
            b.call("clEnqueueCopyImage", {b.queue(), first, second, triple({}), triple({}), all});
            b.call("clEnqueueReadImage", {b.queue(), second, CL_TRUE, triple({}), all, 0, 0, read});
            const Value mask = b.memory(layout.bytes());
            b.store(mask, layout.bytes(), Content::repeating(format->defined_bits()));
            b.repeat(layout.bytes(), [&](const Value& index) {
                const auto defined = [&](const Value& texels) {
                    return load("cl_uchar", texels, index) & load("cl_uchar", mask, index);
                };
                b.require(defined(read) == defined(written),
                          text("the defined bits of a byte ({})", layout.words()));
            });
        });
    }
}

}  // namespace

void add_creation(Api& api) {
    for (const Kind& kind : image_kinds()) {
        if (kind.is_blank) continue;
        api.add("clCreateImage", kind.name, "first_texels", holds_data,
                [&](Builder& b) { write_kind(b, kind); });
    }
    for (const std::string_view function : creating_functions) {
        for (const ImageType* type : types_made_by(function)) {
            api.add(function, type->name, "every_listed_format",
                    "an image can be made in each format that is listed for its type and access",
                    [=](Builder& b) { write_every_listed_format(b, function, *type); })
                .at(function == "clCreateImageWithProperties" ? Level::Full : Level::Smoke)
                .costs(4);
            if (type->is_buffer()) continue;
            api.add(function, type->name, "host_pitches", holds_data,
                    [=](Builder& b) { write_pitches(b, function, *type); });
        }
    }
    api.add("clCreateImage", "image2d_depth_unorm_int16", "from_a_red_image", holds_data,
            write_depth_from_red);
    api.add("clCreateImage", "each_image_type", "unused_fields",
            "a size of the descriptor is used only by the types that have that axis", write_unused_fields);
    for (const ImageType& type : images::all_image_types) {
        api.add("clEnqueueCopyImage", type.name, "formats_with_undefined_bits",
                "a write, a copy and a read keep each bit of each channel",
                [&](Builder& b) { write_undefined_bits(b, type); });
    }
}

}  // namespace clcheck::image_objects
