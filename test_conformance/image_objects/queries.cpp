// clGetImageInfo, and what clGetMemObjectInfo says of an image.
#include "test_conformance/image_objects/image_objects.hpp"

namespace clcheck::image_objects {
namespace {

struct Query {
    const char* function;
    cl_uint name;
    const char* type;
    const char* rule;
    Value (*is_right)(Builder&, const Value& answer, const Request& made);
    // Why a wrong answer about such an image only warns, or nothing.
    const char* (*doubt)(const Request& made) = [](const Request&) { return ""; };

    bool is_of_images() const { return function == std::string_view("clGetImageInfo"); }
    std::string constant() const {
        return constant_name(is_of_images() ? "cl_image_info" : "cl_mem_info", name);
    }
};

Value is_zero(Builder&, const Value& answer, const Request&) { return answer == 0; }

const char* doubt_about_pitch(const Request& made) {
    return made.layout.row_pitch + made.layout.slice_pitch == 0 || (made.flags & CL_MEM_COPY_HOST_PTR) != 0
               ? "older versions let a driver answer with the pitch of its own storage"
               : "";
}

constexpr const char* of_image = "clGetImageInfo";
constexpr const char* of_object = "clGetMemObjectInfo";

const std::vector<Query> queries = {
    {of_image, CL_IMAGE_FORMAT, "cl_ulong", "is the format that the image was made with",
     [](Builder&, const Value& answer, const Request& made) {
         return (answer & 0xffffffff) == made.layout.format->order &&
                answer >> 32 == made.layout.format->type;
     }},
    {of_image, CL_IMAGE_ELEMENT_SIZE, "size_t", "is the size of a texel",
     [](Builder&, const Value& answer, const Request& made) { return answer == made.layout.format->bytes; }},
    {of_image, CL_IMAGE_ROW_PITCH, "size_t", "is the row pitch that was given, or else the size of a row",
     [](Builder&, const Value& answer, const Request& made) { return answer == made.layout.row_step(); },
     doubt_about_pitch},
    {of_image, CL_IMAGE_SLICE_PITCH, "size_t",
     "is the slice pitch that was given, or else the size of a slice, and 0 for an image without slices",
     [](Builder&, const Value& answer, const Request& made) {
         return answer == (made.layout.has_slices() ? made.layout.slice_step() : 0);
     },
     [](const Request& made) { return made.layout.has_slices() ? doubt_about_pitch(made) : ""; }},
    {of_image, CL_IMAGE_WIDTH, "size_t", "is the width",
     [](Builder&, const Value& answer, const Request& made) {
         return answer == made.layout.descriptor().width;
     }},
    {of_image, CL_IMAGE_HEIGHT, "size_t", "is the height, and 0 in one dimension",
     [](Builder&, const Value& answer, const Request& made) {
         return answer == made.layout.descriptor().height;
     }},
    {of_image, CL_IMAGE_DEPTH, "size_t", "is the depth of a 3D image, and else 0",
     [](Builder&, const Value& answer, const Request& made) {
         return answer == made.layout.descriptor().depth;
     }},
    {of_image, CL_IMAGE_ARRAY_SIZE, "size_t", "is the number of an array's layers, and else 0",
     [](Builder&, const Value& answer, const Request& made) {
         return answer == made.layout.descriptor().array_size;
     }},
    {of_image, CL_IMAGE_BUFFER, "cl_mem", "is the buffer that the image was made from, and else NULL",
     [](Builder&, const Value& answer, const Request& made) { return answer == made.memory_object; }},
    {of_image, CL_IMAGE_NUM_MIP_LEVELS, "cl_uint", "is the descriptor's", is_zero},
    {of_image, CL_IMAGE_NUM_SAMPLES, "cl_uint", "is the descriptor's", is_zero},
    {of_object, CL_MEM_TYPE, "cl_mem_object_type", "is the image's type",
     [](Builder&, const Value& answer, const Request& made) { return answer == made.layout.type->code; }},
    {of_object, CL_MEM_FLAGS, "cl_mem_flags", "is the flags that were given",
     [](Builder&, const Value& answer, const Request& made) { return answer == made.flags; }},
    {of_object, CL_MEM_SIZE, "size_t", "has room for every texel",
     [](Builder&, const Value& answer, const Request& made) {
         return answer >= made.layout.row_bytes() * made.layout.rows();
     }},
    {of_object, CL_MEM_HOST_PTR, "void*", "is host_ptr with CL_MEM_USE_HOST_PTR, and else NULL",
     [](Builder&, const Value& answer, const Request& made) {
         return answer == ((made.flags & CL_MEM_USE_HOST_PTR) != 0 ? made.host_pointer : Value());
     }},
    {of_object, CL_MEM_MAP_COUNT, "cl_uint", "starts at 0", is_zero},
    {of_object, CL_MEM_REFERENCE_COUNT, "cl_uint", "is at least 1",
     [](Builder&, const Value& answer, const Request&) { return answer >= 1; }},
    {of_object, CL_MEM_CONTEXT, "cl_context", "is the context that the image was made in",
     [](Builder& b, const Value& answer, const Request&) { return answer == b.context(); }},
    {of_object, CL_MEM_ASSOCIATED_MEMOBJECT, "cl_mem",
     "is the object that the image was made from, and else NULL",
     [](Builder&, const Value& answer, const Request& made) { return answer == made.memory_object; },
     [](const Request& made) {
         return made.memory_object.is_null() ? "" : "OpenCL 1.2 speaks only of sub-buffers";
     }},
    {of_object, CL_MEM_OFFSET, "size_t", "is 0 for an image", is_zero}};

void ask(Builder& b, const Query& query, const Request& request, std::string_view function) {
    const Value answer = b.info(query.type, query.function, {request.create(b, function), query.name});
    b.expect(query.is_right(b, answer, request), text("{} ({})", query.constant(), request.layout.words()),
             query.doubt(request));
}

void ask_every_image(Builder& b, const Query& query) {
    const bool is_about_format = query.name == CL_IMAGE_FORMAT || query.name == CL_IMAGE_ELEMENT_SIZE;
    for (const std::string_view function : creating_functions) {
        if (function == "clCreateImageWithProperties" && b.version() < 300) continue;
        for (const ImageType* type : types_made_by(function)) {
            const std::vector<const ImageFormat*> formats = formats_of(b, kind_named(type->name));
            for (const cl_mem_flags storage : objects::storages) {
                if (type->is_buffer() && storage != 0) continue;
                b.scenario([&] {
                    Layout layout = small_layout(type->code);
                    layout.format = b.random.pick(formats);
                    if (storage == CL_MEM_USE_HOST_PTR || storage == CL_MEM_COPY_HOST_PTR) {
                        layout.row_pitch = layout.row_bytes() + layout.format->bytes;
                        if (layout.has_slices()) layout.slice_pitch = layout.slice_step() + layout.row_step();
                    }
                    ask(b, query,
                        Request::of(b, layout,
                                    CL_MEM_READ_ONLY | storage | b.random.pick(objects::host_accesses)),
                        function);
                });
            }
        }
    }
    Layout layout = small_layout(CL_MEM_OBJECT_IMAGE2D);
    if (makes_2d_images_from_buffers(b)) {
        b.scenario([&] {
            Layout over = layout;
            over.row_pitch = 2 * aligned_row_pitch(b, over);
            ask(b, query,
                {over,
                 CL_MEM_READ_ONLY,
                 {},
                 b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE, over.bytes()})},
                "clCreateImage");
        });
    }
    if (!is_about_format) return;
    for (const ImageFormat* format : images::listed_formats(b, *layout.type, CL_MEM_READ_ONLY)) {
        layout.format = format;
        if (!format->has_unclear_size())
            b.scenario([&] { ask(b, query, Request::of(b, layout), "clCreateImage"); });
    }
}

void write_inherited_flags(Builder& b) {
    images::need_images(b);
    for (const cl_mem_flags flags : objects::valid_memory_flags()) {
        if ((flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) == 0) continue;
        b.scenario([&] {
            const Value buffer =
                b.call("clCreateBuffer", {b.context(), flags, 64, objects::host_memory_for(b, flags, 64)});
            const Value image =
                Request{small_layout(CL_MEM_OBJECT_IMAGE1D_BUFFER), 0, {}, buffer}.create(b, "clCreateImage");
            b.expect(b.info("cl_mem_flags", of_object, {image, CL_MEM_FLAGS}) == flags,
                     "CL_MEM_FLAGS of an image1d_buffer");
        });
    }
}

void write_properties(Builder& b) {
    b.need_version(300);
    const Request request = Request::of(b, small_layout(CL_MEM_OBJECT_IMAGE2D));
    const auto properties = [&](const Value& image) {
        return b.answer(of_object, {image, CL_MEM_PROPERTIES});
    };
    for (const char* function : {"clCreateImage", "clCreateImageWithProperties"})
        b.expect(properties(request.create(b, function)).size == 0,
                 text("the size for {} with no list", function));
    Named call = request.call(b, "clCreateImageWithProperties");
    call["properties"] = list({0});
    const Answer given = properties(b.call(call.function->name, call.arguments));
    b.require(given.size == sizeof(cl_mem_properties), "the size for an empty list");
    b.expect(load("cl_mem_properties", given.data) == 0, "the end of the list");
}

}  // namespace

void add_queries(Api& api) {
    Described info = api.function(of_image);
    info.valid([](Builder& b) {
            return Arguments{Request::of(b, small_layout(CL_MEM_OBJECT_IMAGE2D)).create(b, "clCreateImage"),
                             CL_IMAGE_WIDTH, sizeof(size_t), b.memory(sizeof(size_t))};
        })
        .fails(CL_INVALID_MEM_OBJECT, "buffer_for_image", {"image", [](Builder& b) { return b.buffer(64); }});
    for (const Query& query : queries) {
        if (query.is_of_images()) {
            info.query(query.name, query.type, query.rule, [&query](Builder& b, const Reply& reply) {
                const Request made{small_layout(CL_MEM_OBJECT_IMAGE2D)};
                b.expect(query.is_right(b, reply.value, made), query.constant(), query.doubt(made));
            });
        }
        api.add(query.function, query.constant(), "every_image", text("{} {}", query.constant(), query.rule),
                [&query](Builder& b) { ask_every_image(b, query); });
    }
    api.add(of_object, "CL_MEM_FLAGS", "inherited_by_an_image",
            "an image that is made from a buffer inherits its flags", write_inherited_flags)
        .only_warns("the query names inherited flags only for sub-buffers");
    api.add(of_object, "CL_MEM_PROPERTIES", "of_an_image",
            "CL_MEM_PROPERTIES is the list that was given, and else empty", write_properties);
}

}  // namespace clcheck::image_objects
