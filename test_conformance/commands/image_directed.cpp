// What each command does to images, of each type and kind.
#include <utility>

#include "harness/base/text.hpp"
#include "test_conformance/commands/commands.hpp"

namespace clcheck::commands {
namespace {

using MakeShapes = std::vector<Shape> (*)(Builder&, const Command&, const Kinds&);

bool is_plain(const Kind& kind) { return kind.name == kind.image_type->name; }
void perform_on(Builder& b, const Command& command, const Kinds& kinds, MakeShapes shapes) {
    perform_each(b, command, shapes(b, command, kinds),
                 [&](Builder&, Scene& scene, const Shape& shape, size_t) {
                     return prepare(b, scene, command, {shape}, kinds.source, kinds.target);
                 });
}

// The other operand is a plain buffer, or a plain image of the same type.
void perform_on_kind(Builder& b, const Command& command, const Kind& kind, MakeShapes shapes) {
    const auto plain = [&](const Operand& operand) -> const Kind& {
        return kind_named(operand.is_image() ? kind.image_type->name : "buffer");
    };
    const bool is_source = reads(command, kind);
    if (is_source) perform_on(b, command, {kind, plain(command.target)}, shapes);
    if (command.target.takes(kind) && !(is_source && is_plain(kind)))
        perform_on(b, command, {plain(command.source), kind}, shapes);
}

void add_on_kind(Api& api, const Command& command, const Kind& kind, const ImageSituation& situation) {
    add_case(api, command, kind.name, situation.name, rule_of(command),
             [&, shapes = situation.shapes](Builder& b) { perform_on_kind(b, command, kind, shapes); })
        .at(situation.level)
        .costs(situation.cost);
}

void add_copies_between_images(Api& api, const Command& command, const Kind& source) {
    for (const images::ImageType& type : images::all_image_types) {
        const Kind& target = kind_named(type.name);
        if (&target == &source) continue;
        add_case(api, command, source.name, text("to_{}", type.name), rule_of(command), [&](Builder& b) {
            perform_on(b, command, {source, target}, mixed_image_shapes);
        });
    }
    add_case(api, command, source.name, "within_itself", rule_of(command), [&](Builder& b) {
        perform_each(b, command, shapes_within_an_image(b, command, source),
                     [&](Builder&, Scene& scene, const Shape& shape, size_t) {
                         const Object image =
                             scene.image("the image", source, *shape.format, shape.to.extent);
                         return prepare(b, scene, command, {shape, image, image}, source, source);
                     });
    });
}

// Each type of image takes its turn, in one case.
void add_copies_with_buffers(Api& api, const Command& command) {
    for (const char* name :
         {"sub_buffer", "sub_buffer_of_use_host_ptr", "unaligned_use_host_ptr", "alloc_host_ptr",
          "unused_buffer", "read_only", "write_only", "host_no_access"}) {
        const Kind& buffer = kind_named(name);
        if (buffer.is_blank && command.source.is_buffer()) continue;
        add_case(api, command, name, "each_image_type", rule_of(command), [&](Builder& b) {
            for (const images::ImageType& type : images::all_image_types) {
                // Drivers serve these apart, and a fault there would hide the other types.
                if (type.is_buffer()) continue;
                const Kind& image = kind_named(type.name);
                perform_on(b, command,
                           command.source.is_image() ? Kinds{image, buffer} : Kinds{buffer, image},
                           mixed_image_shapes);
            }
        }).costs(4);
    }
}

// Host memory has the layers of a 1D array a slice pitch apart, as the rows of a shape are a row pitch apart.
void add_slice_pitch_of_layers(Api& api, const Command& command) {
    add_case(api, command, "image1d_array", "layers_a_slice_pitch_apart", rule_of(command), [&](Builder& b) {
        const Kind& kind = kind_named("image1d_array");
        Shape shape = typical_image_shape(b, command, {kind, kind});
        Side& host = command.source.is_image() ? shape.to : shape.from;
        host.row_pitch = 3 * shape.row_bytes();
        host.object_size = host.row_pitch * shape.region[1];
        Command sliced = command;
        sliced.arguments = [&](const Use& use) {
            Values arguments = command.arguments(use);
            arguments[5] = std::exchange(arguments[4], shape.row_bytes());
            return arguments;
        };
        perform_each(b, sliced, {shape}, [&](Builder&, Scene& scene, const Shape&, size_t) {
            return prepare(b, scene, sliced, {shape}, kind, kind);
        });
    }).only_warns("the layers of a 1D array are counted like rows, and drivers take the row pitch for them");
}

// The reader also comes first, so that a driver has a copy that can go stale. An image that is made from a
// buffer is then written through that too.
void read_after(Builder& b, const Command& reader, const Command& writer, const Kind& kind) {
    Scene scene(b);
    const Use reading = prepare_typical(b, scene, reader, kind);
    Use again{reading.shape, reading.source};
    start(b, reader, reading);
    start(b, writer,
          prepare(b, scene, writer, {typical_image_shape(b, writer, {kind, kind}), {}, again.source}, kind,
                  kind));
    start(b, reader, prepare(b, scene, reader, again, kind, kind));
    if (kind.backing != Kind::Backing::None) {
        overwrite(b, scene.owner_of(again.source), b.queue());
        start(b, reader, prepare(b, scene, reader, again, kind, kind));
    }
    b.call("clFinish", {b.queue()});
    scene.check();
}

void add_cases_after_image_writers(Api& api, const Command& reader) {
    for (const char* name : {"image3d", "image2d_use_host_ptr", "image1d_buffer", "image2d_from_buffer"}) {
        const Kind& kind = kind_named(name);
        add_case(api, reader, name, "after_each_writer", "sees what any earlier command of its queue wrote",
                 [&](Builder& b) {
                     b.queue();
                     for (const Command& writer : image_commands()) {
                         if (writer.target.is_image())
                             b.scenario([&] { read_after(b, reader, writer, kind); });
                     }
                 })
            .at(Level::Quick)
            .costs(4);
    }
}

}  // namespace

void add_directed_image_cases(Api& api, const Command& command) {
    // The other forms of a map, and the unmap that ends each map, get fewer cases.
    const bool is_main = command.variant.empty() && command.function != "clEnqueueUnmapMemObject";
    for (const Kind& kind : image_kinds()) {
        if (!reads(command, kind) && !command.target.takes(kind)) continue;
        if (is_main && is_plain(kind)) {
            for (const ImageSituation& situation : image_situations(command, *kind.image_type))
                add_on_kind(api, command, kind, situation);
            if (command.source.is_image() && command.target.is_image())
                add_copies_between_images(api, command, kind);
        } else if (is_main || is_plain(kind) || kind.name == "image3d_padded_use_host_ptr" ||
                   (kind.flags & (host_cannot_read | host_cannot_write)) != 0) {
            add_on_kind(api, command, kind,
                        {.name = "mixed_shapes", .shapes = mixed_image_shapes, .cost = 1});
        }
    }
    if (command.source.is_buffer() || command.target.is_buffer()) add_copies_with_buffers(api, command);
    if (command.source.place == Operand::Place::Host || command.target.place == Operand::Place::Host)
        add_slice_pitch_of_layers(api, command);
    if (command.source.is_image()) add_cases_after_image_writers(api, command);
}

}  // namespace clcheck::commands
