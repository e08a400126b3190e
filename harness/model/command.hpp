#pragma once

#include "harness/model/scene.hpp"
#include "harness/model/shape.hpp"

namespace clcheck::model {

// What a command reads from, or writes to.
struct Operand {
    enum class Place : uint8_t { Nowhere, Host, Buffer, Image, Shared };

    bool is_buffer() const { return place == Place::Buffer; }
    bool is_image() const { return place == Place::Image; }
    bool is_shared() const { return place == Place::Shared; }
    bool takes(const Kind& kind) const {
        return (kind.image_type != nullptr ? is_image() : is_buffer() || (is_shared() && kind.is_shared)) &&
               ((kind.flags | kind.sub_buffer_flags) & forbidden) == 0;
    }

    Place place = Place::Nowhere;
    // An object with one of these flags cannot be used so.
    cl_mem_flags forbidden = 0;
};

// One use of a command.
struct Use {
    Shape shape{};
    Object source{};
    Object target{};
    bool blocks = false;
    // What `prepare` has made, such as a kernel.
    host::Value prepared{};
    // What the call has given, and its code if it was allowed to fail.
    host::Value result{};
    host::Value event{};
    host::Value code{};
};

// The one description of a command, from which all its cases follow.
struct Command {
    using Step = std::function<void(host::Builder&, Use&)>;

    bool is_on_shared_memory() const { return target.is_shared() || function.starts_with("clEnqueueSVM"); }

    std::string_view function;
    // Where a function has several descriptions, this ends the ids of each.
    std::string_view variant{};
    // What its event is. Any but the first is a warning.
    std::vector<cl_command_type> types;
    // What it does, as the end of a sentence that starts with its name.
    std::string_view rule;
    Geometry geometry = Geometry::None;
    Operand source{};
    Operand target{};
    bool may_block = false;
    // A driver may do nothing for it, and so need not keep its objects.
    bool is_hint = false;
    // Nothing says that its lists of objects may be reused before it has run, as it does of the wait list.
    bool may_keep_its_lists = false;
    bool prepare_blocks = false;
    // Its event need not have a type or profiling times before this version.
    int has_full_event_since = 0;
    // It takes too long for more.
    size_t most_bytes = SIZE_MAX;
    size_t most_rows = SIZE_MAX;
    // What the device must have and has not, or nothing.
    std::function<std::string(const host::Builder&)> lacks{};

    // If it blocks, it comes while no user event is open.
    Step prepare{};
    // Those between the queue and the wait list.
    std::function<host::Values(const Use&)> arguments;
    // On the model.
    std::function<void(const Use&)> effect{};
    // Changes what the call must have captured, apart from its lists and data, which are always overwritten.
    Step spoil{};
    // Comes when the command is complete and no user event is open.
    Step conclude{};
};

// Where a row of the shape starts in the object on that side.
size_t offset_in(const Object& object, const Shape& shape, const Side& side, size_t row, size_t slice);
// The effect of most commands: the shape's bytes go from the source to the target.
void move_bytes(const Use& use);

// Makes the operands that `use` does not have yet, and prepares the command. For a buffer, the kind of
// an image counts as the buffer with the same flags. Throws Lacks.
Use prepare(host::Builder& b, Scene& scene, const Command& command, Use use, const Kind& source_kind,
            const Kind& target_kind);

struct Enqueuing {
    host::Value queue;
    host::Values waits{};
    bool wants_event = true;
    host::Codes codes{};
    // Without it, what the call must have captured is left alone, which makes for a shorter reproducer.
    bool overwrites = true;
};

// Makes the call, overwrites all that it must have captured, and applies its effect to the model. So commands
// must be enqueued in the order in which they are to take effect.
void enqueue(host::Builder& b, const Command& command, Use& use, const Enqueuing& how);

inline void conclude(host::Builder& b, const Command& command, Use& use) {
    if (command.conclude) command.conclude(b, use);
}

}  // namespace clcheck::model
