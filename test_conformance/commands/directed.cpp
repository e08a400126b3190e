// What each command does to memory, on each kind of object.
#include "harness/base/text.hpp"
#include "test_conformance/commands/commands.hpp"
#include "test_conformance/objects/objects.hpp"

namespace clcheck::commands {
namespace {

using objects::complete;
using objects::wait_for;

// How the host learns that a command is complete. One that is held waits for a user event, which makes it
// certain that its arguments are overwritten before it runs.
enum class Timing : uint8_t { Held, Blocking, Finished, Awaited };

void perform(Builder& b, const Command& command, Use& use, Timing timing) {
    use.blocks = timing == Timing::Blocking && command.may_block;
    const Values waits = timing == Timing::Held ? Values{b.user_event()} : Values{};
    const bool wants_event = timing == Timing::Held || timing == Timing::Awaited;
    enqueue(b, command, use, {b.queue(), waits, wants_event});
    for (const Value& gate : waits) complete(b, gate);
    if (wants_event) wait_for(b, {use.event});
    if (!wants_event && !use.blocks) b.call("clFinish", {b.queue()});
    conclude(b, command, use);
}

void add_situations(Api& api, const Command& command, const Kind& kind) {
    for (const Situation& situation : situations_of(command.geometry)) {
        if (situation.is_large && command.most_bytes != SIZE_MAX) continue;
        add_case(api, command, kind.name, situation.name, rule_of(command),
                 [&, shapes = situation.shapes](Builder& b) {
                     perform_each(b, command, shapes(b), on_kind(command, kind));
                 })
            .at(kind.name == "buffer" ? situation.level : situation.level_elsewhere);
    }
}

// Both operands lie in one allocation.
void add_pairs(Api& api, const Command& command, const Kind& kind, Level level) {
    const auto add = [&](std::string_view situation, bool is_one_object) {
        const auto arrange = [&, is_one_object](Builder& b, Scene& scene, const Shape& shape, size_t index) {
            Use use{shape};
            if (is_one_object) {
                use.source = use.target = scene.buffer("the buffer", kind, shape.to.object_size);
            } else {
                const auto both =
                    scene.siblings({"one operand", "the other operand"}, kind, shape.to.object_size);
                use.source = both[index / 2 % 2];
                use.target = both[1 - index / 2 % 2];
            }
            return prepare(b, scene, command, use, kind, kind);
        };
        add_case(api, command, kind.name, situation, rule_of(command), [=, &command](Builder& b) {
            perform_each(b, command, paired_shapes(b, command.geometry, is_one_object), arrange);
        }).at(level);
    };
    if (command.geometry != Geometry::Prefix) add("within_itself", true);
    if (kind.is_sub_buffer) add("between_siblings", false);
}

// A driver may sort a command's objects, and everywhere else the source is made first.
void add_older_target(Api& api, const Command& command) {
    const auto arrange = [&](Builder& b, Scene& scene, const Shape& shape, size_t /*index*/) {
        const Kind& plain = kind_named("buffer");
        const Object target = scene.buffer("the older target", plain, shape.to.object_size);
        const Object source = scene.buffer("the newer source", plain, shape.from.object_size);
        return prepare(b, scene, command, {shape, source, target}, plain, plain);
    };
    add_case(api, command, "buffer", "target_made_first", rule_of(command), [=, &command](Builder& b) {
        perform_each(b, command, {typical_shape(b, command.geometry)}, arrange);
    });
}

// The reader also comes first, so that a driver has a copy that can go stale. A sub-buffer is written through
// its parent.
void read_after(Builder& b, const Command& reader, const Command& writer, const Kind& kind) {
    Scene scene(b);
    Use writing{typical_shape(b, writer.geometry)};
    if (writer.source.is_buffer())
        writing.source = scene.buffer("the writer's source", kind_named("copy_host_ptr"), typical_bytes);
    const Object read = scene.buffer("the buffer", kind, typical_bytes);
    const Use reading{typical_shape(b, reader.geometry), read};
    writing.target = scene.owner_of(read);
    Side& to = writing.shape.to;
    if (writer.geometry == Geometry::Rectangle)
        to.origin[2] = (read.origin + to.slice_pitch - 1) / to.slice_pitch;
    if (writer.geometry == Geometry::Range || writer.geometry == Geometry::Pattern)
        to.origin[0] += read.origin;
    const Kind& ready = kind_named("copy_host_ptr");
    start(b, reader, prepare(b, scene, reader, reading, ready, ready));
    start(b, writer, prepare(b, scene, writer, writing, ready, ready));
    start(b, reader, prepare(b, scene, reader, reading, ready, ready));
    b.call("clFinish", {b.queue()});
    scene.check();
}

void read_after_each_writer(Builder& b, const Command& reader, const Kind& kind) {
    b.queue();
    for (const Command& writer : buffer_commands()) {
        const bool can_reach = !kind.is_sub_buffer || writer.geometry != Geometry::Prefix;
        if (writer.target.is_buffer() && can_reach && (!writer.lacks || writer.lacks(b).empty()))
            b.scenario([&] { read_after(b, reader, writer, kind); });
    }
}

}  // namespace

// Where both operands can be of the kind, it takes turns as both, the source and the target.
Arrange on_kind(const Command& command, const Kind& kind) {
    return [&](Builder& b, Scene& scene, const Shape& shape, size_t index) {
        const bool can_be_both = reads(command, kind) && command.target.takes(kind);
        const bool is_source = reads(command, kind) && !(can_be_both && index % 3 == 2);
        const bool is_target = command.target.takes(kind) && !(can_be_both && index % 3 == 1);
        const Kind& plain =
            command.is_on_shared_memory() ? kind_for(command, "buffer") : kind_named("buffer");
        return prepare(b, scene, command, {shape}, is_source ? kind : plain, is_target ? kind : plain);
    };
}

void perform_each(Builder& b, const Command& command, const std::vector<Shape>& shapes,
                  const Arrange& arrange) {
    b.queue();
    const size_t room = b.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 2;
    size_t index = 0;
    for (const Shape& shape : shapes) {
        if (shape.bytes() > command.most_bytes || shape.rows() > command.most_rows ||
            std::max(shape.from.object_size, shape.to.object_size) > room)
            continue;
        b.scenario([&] {
            Scene scene(b);
            Use use = arrange(b, scene, shape, index);
            perform(b, command, use,
                    index < 4 ? static_cast<Timing>(index) : static_cast<Timing>(b.random.below(4)));
            scene.check();
        });
        ++index;
    }
    Builder::need(index > 0, "larger buffers");
}

void start(Builder& b, const Command& command, Use use) {
    enqueue(b, command, use, {b.queue(), {}, false});
    if (command.conclude) b.call("clFinish", {b.queue()});
    conclude(b, command, use);
}

std::string rule_of(const Command& command) { return text("{}, and changes no other byte", command.rule); }

void add_directed_cases(Api& api, const Command& command) {
    const bool has_two_buffers = command.source.is_buffer() && command.target.is_buffer();
    if (has_two_buffers) add_older_target(api, command);
    for (const Kind& kind : kinds()) {
        if (!reads(command, kind) && !command.target.takes(kind)) continue;
        const bool is_basic = kind.name == "buffer" || kind.name == "sub_buffer";
        const bool is_main = is_basic || kind.name == "unaligned_use_host_ptr";
        if (is_main) add_situations(api, command, kind);
        if (has_two_buffers && (is_main || kind.name == "sub_buffer_of_use_host_ptr"))
            add_pairs(api, command, kind,
                      is_basic && command.geometry != Geometry::Prefix ? Level::Smoke : Level::Full);
        const bool is_common = !kind.is_sub_buffer || is_basic || kind.name == "sub_buffer_of_use_host_ptr";
        add_case(api, command, kind.name, "mixed_shapes", rule_of(command), [&](Builder& b) {
            perform_each(b, command, mixed_shapes(b, command.geometry, by_level(b.level, 3, 4, 24)),
                         on_kind(command, kind));
        }).at(is_common ? Level::Smoke : Level::Quick);
    }
}

void add_cases_after_writers(Api& api, const Command& reader) {
    if (!reader.source.is_buffer()) return;
    for (const char* name : {"buffer", "unaligned_use_host_ptr", "alloc_host_ptr", "sub_buffer"}) {
        const Kind& kind = kind_named(name);
        add_case(api, reader, kind.name, "after_each_writer",
                 "sees what any earlier command of its queue wrote",
                 [&](Builder& b) { read_after_each_writer(b, reader, kind); })
            .at(kind.name == "alloc_host_ptr" ? Level::Full : Level::Quick);
    }
}

}  // namespace clcheck::commands
