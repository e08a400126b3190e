// The commands that sequences draw on.
#include <re2/re2.h>

#include "test_conformance/command_buffers/recording.hpp"
#include "test_conformance/sequences/script.hpp"
#include "test_conformance/svm/svm.hpp"

namespace clcheck::sequences {
namespace {

constexpr const char* kernels_on_images = R"(#define X (x + (int)get_global_id(0))
#define Y (y + (int)get_global_id(1))
#define TEXEL (get_global_id(1) * get_global_size(0) + get_global_id(0))
kernel void read_image2d(read_only image2d_t image, global uchar* bytes, int x, int y, int offset) {
    vstore4(convert_uchar4(read_imageui(image, (int2)(X, Y))), TEXEL, bytes + offset);
}
kernel void write_image2d(global const uchar* bytes, write_only image2d_t image, int x, int y, int offset) {
    write_imageui(image, (int2)(X, Y), convert_uint4(vload4(TEXEL, bytes + offset)));
}
kernel void read_image1d_buffer(read_only image1d_buffer_t image, global uchar* bytes, int x, int y, int offset) {
    vstore4(convert_uchar4(read_imageui(image, X)), TEXEL, bytes + offset);
}
kernel void write_image1d_buffer(global const uchar* bytes, write_only image1d_buffer_t image, int x, int y,
                                 int offset) {
    write_imageui(image, X, convert_uint4(vload4(TEXEL, bytes + offset)));
}
)";

// A kernel reaches an image through other caches than a transfer does.
Verb launch_on_image(const char* name, cl_mem_object_type type, bool writes_image) {
    const auto prepare = [=](Builder& b, Use& u) {
        const Side& texels = writes_image ? u.shape.to : u.shape.from;
        const Side& bytes = writes_image ? u.shape.from : u.shape.to;
        u.prepared = b.kernel(kernels_on_images, name);
        const Values values = {u.source.handle, u.target.handle, texels.origin[0], texels.origin[1],
                               bytes.origin[0]};
        for (unsigned index = 0; index < values.size(); ++index)
            b.set_argument(u.prepared, index, index < 2 ? "cl_mem" : "cl_int", values[index]);
    };
    return {
        .name = text("kernel_{}", name),
        .command =
            {.function = "clEnqueueNDRangeKernel",
             .variant = name,
             .types = {CL_COMMAND_NDRANGE_KERNEL},
             .rule = "runs the kernel on the latest texels",
             .geometry = Geometry::Texels,
             .source = {writes_image ? Place::Buffer : Place::Image, CL_MEM_WRITE_ONLY},
             .target = {writes_image ? Place::Image : Place::Buffer, CL_MEM_READ_ONLY},
             .prepare = prepare,
             .arguments = [](const Use& u) -> Values {
                 return {u.prepared, 2, nullptr, list({u.shape.region[0], u.shape.region[1]}), list({1, 1})};
             },
             .effect = move_bytes},
        .fits =
            [=](const Object& image) {
                return image.layout->type->code == type && image.layout->format == &format_of_kernels();
            },
        .is_recordable = true,
        .image_type = type};
}

// The host needs no command for fine-grained memory.
Verb on_the_host(bool writes) {
    const auto use_memory = [=](Builder& b, Use& u) {
        const Value address = u.target.handle + u.shape.to.origin[0];
        if (writes) return write_through(b, u, address);
        View(u.target, u.shape.to.origin[0], u.shape.bytes(), address).expect(b, ", as the host sees it");
    };
    const char* name = writes ? "host_writes" : "host_reads";
    return {.name = name,
            .command = {.function = name,
                        .types = {},
                        .rule = "",
                        .geometry = Geometry::Range,
                        .target = {Place::Shared},
                        .arguments = {},
                        .conclude = use_memory},
            .fits =
                [](const Object& memory) {
                    return (memory.flags & (CL_MEM_SVM_FINE_GRAIN_BUFFER | system_memory)) != 0;
                },
            .reads_target = !writes,
            .writes = writes};
}

// "copy_buffer_rect" for clEnqueueCopyBufferRect.
std::string name_of(const Command& command) {
    std::string name = replace_all(command.function, "clEnqueue", "");
    RE2::GlobalReplace(&name, "([a-z]|SVM)([A-Z])", "\\1_\\2");
    name = replace_all(replace_all(lower_case(name), "ndrange_", ""), "_mem_objects", "");
    name = replace_all(name, "_mem_object", "");
    if (name.find("image") == std::string::npos && command.target.is_image()) name += "_image";
    if (!name.starts_with("svm") && command.target.is_shared()) name = "svm_" + name;
    return command.variant.empty() ? name : text("{}_{}", name, command.variant);
}

Verb verb_of(const Command& command) {
    const bool maps = command.function.find("Map") != std::string_view::npos;
    const bool unmaps = command.function.find("Unmap") != std::string_view::npos;
    const bool only_reads = command.variant == "for_reading";
    const auto has_its_function = [&](const Command* each) { return each->function == command.function; };
    return {.name = name_of(command),
            .command = command,
            .reads_target = command.target.place != Place::Nowhere &&
                            (maps ? only_reads || command.variant == "for_both" || command.variant.empty()
                                  : command.is_hint && command.variant != "discarding"),
            .writes = command.target.place > Place::Host && !command.is_hint && !only_reads,
            .is_exclusive = maps || unmaps || command.is_hint,
            .is_recordable = !command.is_on_shared_memory() && command.geometry != Geometry::None &&
                             std::ranges::any_of(command_buffers::recordable_commands(), has_its_function)};
}

}  // namespace

bool Verb::needs_program() const {
    return command.function == "clEnqueueNDRangeKernel" || command.function == "clEnqueueTask";
}

const images::ImageFormat& format_of_kernels() { return *images::find_format(CL_RGBA, CL_UNSIGNED_INT8); }

const std::vector<Verb>& verbs() {
    static const std::vector<Verb> all = [] {
        std::vector<Verb> found;
        for (const auto* described :
             {&buffer_commands(), &image_commands(), &svm::shared_commands(), &svm::shared_launches()})
            std::ranges::transform(*described, std::back_inserter(found), verb_of);
        found.insert(found.end(),
                     {launch_on_image("read_image2d", CL_MEM_OBJECT_IMAGE2D, false),
                      launch_on_image("write_image2d", CL_MEM_OBJECT_IMAGE2D, true),
                      launch_on_image("read_image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, false),
                      launch_on_image("write_image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, true),
                      on_the_host(false), on_the_host(true)});
        return found;
    }();
    return all;
}

}  // namespace clcheck::sequences
