#include "harness/model/command.hpp"

#include <utility>

#include "harness/base/text.hpp"

namespace clcheck::model {

using namespace host;

size_t offset_in(const Object& object, const Shape& shape, const Side& side, size_t row, size_t slice) {
    if (!object.layout) return shape.offset(side, row, slice);
    return object.layout->offset({side.origin[0], side.origin[1] + row, side.origin[2] + slice});
}

void move_bytes(const Use& use) {
    const Shape& shape = use.shape;
    for (size_t slice = 0; slice < shape.region[2]; ++slice) {
        for (size_t row = 0; row < shape.region[1]; ++row)
            use.target.copy(offset_in(use.target, shape, shape.to, row, slice), shape.row_bytes(), use.source,
                            offset_in(use.source, shape, shape.from, row, slice));
    }
}

namespace {

// For the name of a buffer or of host memory, so that a failure there says which texels it should hold.
std::string words_for_texels(const Shape& shape, const Side& side, const Kind& kind) {
    return text(" (for {}x{}x{} texels from ({}, {}, {}) of an {} of {})", shape.region[0], shape.region[1],
                shape.region[2], side.origin[0], side.origin[1], side.origin[2], kind.image_type->name,
                shape.format->name());
}

}  // namespace

Use prepare(Builder& b, Scene& scene, const Command& command, Use use, const Kind& source_kind,
            const Kind& target_kind) {
    const std::string lack = command.lacks ? command.lacks(b) : "";
    Builder::need(lack.empty(), lack);
    const std::string texels =
        command.source.is_image()   ? words_for_texels(use.shape, use.shape.from, source_kind)
        : command.target.is_image() ? words_for_texels(use.shape, use.shape.to, target_kind)
                                    : "";
    const auto make = [&](const Operand& operand, const std::string& name, const Kind& kind,
                          const Side& side) {
        if (operand.place == Operand::Place::Nowhere) return Object{};
        if (operand.is_buffer()) return scene.buffer(name + texels, kind, side.object_size);
        if (operand.is_shared()) return scene.shared(name, kind, side.object_size);
        if (operand.is_image()) return scene.image(name, kind, *use.shape.format, side.extent);
        if (command.geometry == Geometry::Texels)
            return scene.host_memory(name + " on the host" + texels, side.object_size, b.random.one_in(3),
                                     use.shape.texel_bytes);
        // Nothing says that a driver may not pin the padding after a rectangle's last row.
        if (command.geometry == Geometry::Rectangle)
            return scene.host_memory(name + " on the host", use.shape.offset(side, 0, use.shape.region[2]));
        return scene.host_memory(name + " on the host", use.shape.end(side), b.random.one_in(3));
    };
    if (!use.source.storage) use.source = make(command.source, "the source", source_kind, use.shape.from);
    if (!use.target.storage) use.target = make(command.target, "the target", target_kind, use.shape.to);
    if (command.prepare) command.prepare(b, use);
    return use;
}

void enqueue(Builder& b, const Command& command, Use& use, const Enqueuing& how) {
    if (how.wants_event) use.event = b.variable("cl_event");
    Values arguments = command.arguments(use);
    arguments.insert(arguments.begin(), how.queue);
    for (size_t place = 0; place < arguments.size() && how.overwrites && command.may_keep_its_lists; ++place)
        arguments[place] = b.kept(arguments[place], function_named(command.function).parameters[place].type);
    arguments.insert(arguments.end(), {how.waits.size(), how.waits.empty() ? Value() : list(how.waits),
                                       how.wants_event ? address_of(use.event) : Value()});
    const bool overwrote = std::exchange(b.overwrites_arguments, how.overwrites);
    if (how.codes.is_success()) {
        use.result = b.call(command.function, arguments);
    } else {
        const Call call = b.attempt(command.function, arguments, how.codes);
        use.result = call.result;
        use.code = call.code;
    }
    b.overwrites_arguments = overwrote;
    if (command.effect) command.effect(use);
    if (!how.overwrites) return;
    if (command.spoil) command.spoil(b, use);
    if (use.blocks && use.source.is_on_host) {
        const Content noise = b.new_noise();
        b.store(use.source.handle, use.source.size, noise);
        use.source.write(0, use.source.size, noise);
    }
}

}  // namespace clcheck::model
