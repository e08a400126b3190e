// Each command on buffers, described once.
#include "test_conformance/commands/commands.hpp"

namespace clcheck::commands {
namespace {

constexpr Operand read_by_host{Place::Buffer, host_cannot_read};
constexpr Operand written_by_host{Place::Buffer, host_cannot_write};
constexpr Operand read_by_kernel{Place::Buffer, CL_MEM_WRITE_ONLY};
constexpr Operand written_by_kernel{Place::Buffer, CL_MEM_READ_ONLY};

// Of a read or a write of a range.
Values transfer(const Use& use, const Object& buffer, const Side& inside, const Object& memory,
                const Side& outside) {
    return {buffer.handle, use.blocks, inside.origin[0], use.shape.bytes(),
            memory.handle + outside.origin[0]};
}

Values transfer_of_rectangle(const Use& use, const Object& buffer, const Side& inside, const Object& memory,
                             const Side& outside) {
    return {buffer.handle,
            use.blocks,
            triple(inside.origin),
            triple(outside.origin),
            triple(use.shape.region),
            inside.row_pitch,
            inside.slice_pitch,
            outside.row_pitch,
            outside.slice_pitch,
            memory.handle};
}

std::vector<Command> transfers() {
    return {
        {.function = "clEnqueueReadBuffer",
         .types = {CL_COMMAND_READ_BUFFER},
         .rule = "copies the range to the host",
         .geometry = Geometry::Range,
         .source = read_by_host,
         .target = on_host,
         .may_block = true,
         .arguments = [](const Use& u) { return transfer(u, u.source, u.shape.from, u.target, u.shape.to); },
         .effect = move_bytes},
        {.function = "clEnqueueWriteBuffer",
         .types = {CL_COMMAND_WRITE_BUFFER},
         .rule = "copies the range from the host",
         .geometry = Geometry::Range,
         .source = on_host,
         .target = written_by_host,
         .may_block = true,
         .arguments = [](const Use& u) { return transfer(u, u.target, u.shape.to, u.source, u.shape.from); },
         .effect = move_bytes},
        {.function = "clEnqueueReadBufferRect",
         .types = {CL_COMMAND_READ_BUFFER_RECT},
         .rule = "copies the rectangle to the host",
         .geometry = Geometry::Rectangle,
         .source = read_by_host,
         .target = on_host,
         .may_block = true,
         .arguments =
             [](const Use& u) {
                 return transfer_of_rectangle(u, u.source, u.shape.from, u.target, u.shape.to);
             },
         .effect = move_bytes},
        {.function = "clEnqueueWriteBufferRect",
         .types = {CL_COMMAND_WRITE_BUFFER_RECT},
         .rule = "copies the rectangle from the host",
         .geometry = Geometry::Rectangle,
         .source = on_host,
         .target = written_by_host,
         .may_block = true,
         .arguments =
             [](const Use& u) {
                 return transfer_of_rectangle(u, u.target, u.shape.to, u.source, u.shape.from);
             },
         .effect = move_bytes}};
}

std::vector<Command> copies_and_fill() {
    return {{.function = "clEnqueueCopyBuffer",
             .types = {CL_COMMAND_COPY_BUFFER},
             .rule = "copies the range, whatever the buffers' access flags",
             .geometry = Geometry::Range,
             .source = any_buffer,
             .target = any_buffer,
             .arguments = [](const Use& u) -> Values {
                 return {u.source.handle, u.target.handle, u.shape.from.origin[0], u.shape.to.origin[0],
                         u.shape.bytes()};
             },
             .effect = move_bytes},
            {.function = "clEnqueueCopyBufferRect",
             .types = {CL_COMMAND_COPY_BUFFER_RECT},
             .rule = "copies the rectangle, whatever the buffers' access flags",
             .geometry = Geometry::Rectangle,
             .source = any_buffer,
             .target = any_buffer,
             .arguments = [](const Use& u) -> Values {
                 const Side& from = u.shape.from;
                 const Side& to = u.shape.to;
                 return {u.source.handle,   u.target.handle,        triple(from.origin),
                         triple(to.origin), triple(u.shape.region), from.row_pitch,
                         from.slice_pitch,  to.row_pitch,           to.slice_pitch};
             },
             .effect = move_bytes},
            {.function = "clEnqueueFillBuffer",
             .types = {CL_COMMAND_FILL_BUFFER},
             .rule = "repeats the pattern over the range, whatever the buffer's access flags",
             .geometry = Geometry::Pattern,
             .target = any_buffer,
             .arguments = [](const Use& u) -> Values {
                 return {u.target.handle, data(u.shape.pattern), u.shape.pattern.size(), u.shape.to.origin[0],
                         u.shape.bytes()};
             },
             .effect =
                 [](const Use& u) {
                     u.target.write(u.shape.to.origin[0], u.shape.bytes(),
                                    Content::repeating(u.shape.pattern));
                 }}};
}

Command map(std::string_view variant, cl_map_flags flags) {
    const bool writes = flags != CL_MAP_READ;
    const auto mapped = writes ? &Use::target : &Use::source;
    const auto side = writes ? &Shape::to : &Shape::from;
    const Operand written{Place::Buffer,
                          host_cannot_write | ((flags & CL_MAP_READ) != 0 ? host_cannot_read : 0)};
    return {.function = "clEnqueueMapBuffer",
            .variant = variant,
            .types = {CL_COMMAND_MAP_BUFFER},
            .rule =
                "shows the range's latest bytes unless it invalidates them, at the buffer's host pointer "
                "if it uses one, and unmapping keeps what the host wrote there",
            .geometry = Geometry::Range,
            .source = writes ? Operand{} : read_by_host,
            .target = writes ? written : Operand{},
            .may_block = true,
            .arguments = [=](const Use& u) -> Values {
                return {(u.*mapped).handle, u.blocks, flags, (u.shape.*side).origin[0], u.shape.bytes()};
            },
            .effect =
                [=](const Use& u) {
                    (u.*mapped).storage->is_mapped = true;
                    if (flags == CL_MAP_WRITE_INVALIDATE_REGION)
                        u.target.write(u.shape.to.origin[0], u.shape.bytes(), std::nullopt);
                },
            .conclude =
                [=](Builder& b, Use& u) {
                    const Object& buffer = u.*mapped;
                    const size_t offset = (u.shape.*side).origin[0];
                    if (const Value& lent = buffer.storage->host_pointer; !lent.is_null())
                        b.expect(u.result - lent == buffer.origin + offset,
                                 "the distance of the mapped address from the host pointer");
                    if ((buffer.flags & host_cannot_read) == 0)
                        View(buffer, offset, u.shape.bytes(), u.result).expect(b, ", in the map");
                    if (writes) write_through(b, u, u.result);
                    b.call("clEnqueueUnmapMemObject", {b.queue(), buffer.handle, u.result});
                    buffer.storage->is_mapped = false;
                }};
}

Command unmap() {
    return {.function = "clEnqueueUnmapMemObject",
            .types = {CL_COMMAND_UNMAP_MEM_OBJECT},
            .rule = "gives the buffer what the host wrote to the map",
            .geometry = Geometry::Range,
            .target = written_by_host,
            .prepare_blocks = true,
            .prepare =
                [](Builder& b, Use& u) {
                    u.prepared =
                        b.call("clEnqueueMapBuffer", {b.queue(), u.target.handle, CL_TRUE, CL_MAP_WRITE,
                                                      u.shape.to.origin[0], u.shape.bytes()});
                    u.target.storage->is_mapped = true;
                    write_through(b, u, u.prepared);
                },
            .arguments = [](const Use& u) -> Values {
                return {u.target.handle, u.prepared};
            },
            .effect = [](const Use& u) { u.target.storage->is_mapped = false; }};
}

Command migrate(std::string_view variant, cl_mem_migration_flags flags) {
    const bool discards = (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0;
    return {.function = "clEnqueueMigrateMemObjects",
            .variant = variant,
            .types = {CL_COMMAND_MIGRATE_MEM_OBJECTS},
            .rule = "keeps the content of its objects, unless it is told that this is undefined",
            .geometry = Geometry::Prefix,
            .source = discards ? Operand{} : any_buffer,
            .target = any_buffer,
            .is_hint = true,
            .may_keep_its_lists = true,
            .most_bytes = 1 << 20,
            .arguments = [=](const Use& u) -> Values {
                if (discards) return {1, list({u.target.handle}), flags};
                return {2, list({u.source.handle, u.target.handle}), flags};
            },
            .effect =
                [=](const Use& u) {
                    if (discards) u.target.write(0, u.target.size, std::nullopt);
                }};
}

constexpr const char* moving_kernel =
    "kernel void move(global const uchar* source, global uchar* target, uint from, uint to, uint size) {\n"
    "    for (size_t at = get_global_id(0); at < size; at += get_global_size(0))\n"
    "        target[to + at] = source[from + at];\n"
    "}\n";

void set_arguments(Builder& b, const Value& kernel, const Values& values) {
    for (unsigned index = 0; index < values.size(); ++index)
        b.set_argument(kernel, index, index < 2 ? "cl_mem" : "cl_uint", values[index]);
}

// A task, which has one work-item.
Command task() {
    return {
        .function = "clEnqueueTask",
        // It is also said to be equivalent to clEnqueueNDRangeKernel.
        .types = {CL_COMMAND_TASK, CL_COMMAND_NDRANGE_KERNEL},
        .rule = "runs the kernel on the buffers' latest bytes, with the arguments that it had at the call",
        .geometry = Geometry::Range,
        .source = read_by_kernel,
        .target = written_by_kernel,
        .most_bytes = 1 << 14,
        .lacks = [](const Builder& b) { return b.capabilities().has_compiler ? "" : "a compiler"; },
        .prepare =
            [](Builder& b, Use& u) {
                u.prepared = b.kernel(moving_kernel, "move");
                set_arguments(b, u.prepared,
                              {u.source.handle, u.target.handle, u.shape.from.origin[0], u.shape.to.origin[0],
                               u.shape.bytes()});
            },
        .arguments = [](const Use& u) { return Values{u.prepared}; },
        .effect = move_bytes,
        .spoil =
            [](Builder& b, Use& u) {
                set_arguments(b, u.prepared, {u.target.handle, u.source.handle, 0, 0, 0});
            }};
}

Command launch() {
    Command command = task();
    command.function = "clEnqueueNDRangeKernel";
    command.types = {CL_COMMAND_NDRANGE_KERNEL};
    command.most_bytes = SIZE_MAX;
    // One local size, as some drivers compile anew for each.
    command.arguments = [](const Use& u) -> Values {
        return {u.prepared, 1, nullptr, list({2 + u.shape.bytes() / 1024}), list({1})};
    };
    return command;
}

Command native_kernel() {
    return {
        .function = "clEnqueueNativeKernel",
        .types = {CL_COMMAND_NATIVE_KERNEL},
        .rule = "calls the function once, with a copy of its arguments in which buffers have become pointers",
        .geometry = Geometry::Prefix,
        .source = read_by_kernel,
        .target = written_by_kernel,
        .lacks =
            [](const Builder& b) {
                const bool is_able =
                    (b.number(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) != 0;
                return is_able ? "" : "native kernels";
            },
        .prepare =
            [](Builder& b, Use& u) {
                const Callback record = b.callback();
                b.assign(record.copies_from(), u.source.handle);
                b.assign(record.copies_to(), u.target.handle);
                b.assign(record.copied_bytes(), u.shape.bytes());
                u.prepared = record.data;
            },
        .arguments = [](const Use& u) -> Values {
            const Callback record{u.prepared};
            const Values places = {record.copies_from()->operands[0], record.copies_to()->operands[0]};
            return {Callback::function(),
                    record.data,
                    Callback::bytes,
                    2,
                    list({u.source.handle, u.target.handle}),
                    list("void*", places)};
        },
        .effect = move_bytes,
        .spoil = [](Builder& b, Use& u) { b.assign(Callback{u.prepared}.copied_bytes(), 0); },
        .conclude =
            [](Builder& b, Use& u) {
                b.expect(Callback{u.prepared}.calls() == 1, "the number of calls of the native kernel");
            }};
}

Command without_operands(std::string_view function, cl_command_type type) {
    return {.function = function, .types = {type}, .rule = "changes no memory", .arguments = [](const Use&) {
                return Values{};
            }};
}

}  // namespace

void write_through(Builder& b, const Use& use, const Value& address) {
    const size_t size = use.shape.bytes();
    const bool is_whole = b.random.one_in(2);
    const size_t start = is_whole ? 0 : b.random.below(size);
    const size_t length = is_whole ? size : 1 + b.random.below(size - start);
    const Content noise = b.new_noise();
    b.store(address + start, length, noise);
    use.target.write(use.shape.to.origin[0] + start, length, noise);
}

const std::vector<Command>& buffer_commands() {
    static const std::vector<Command> all = [] {
        std::vector<Command> found = transfers();
        std::ranges::move(copies_and_fill(), std::back_inserter(found));
        found.insert(
            found.end(),
            {map("for_reading", CL_MAP_READ), map("for_writing", CL_MAP_WRITE),
             map("for_both", CL_MAP_READ | CL_MAP_WRITE), map("invalidating", CL_MAP_WRITE_INVALIDATE_REGION),
             unmap(), migrate("to_device", 0), migrate("to_host", CL_MIGRATE_MEM_OBJECT_HOST),
             migrate("discarding", CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED), launch(), task(),
             native_kernel(), without_operands("clEnqueueMarkerWithWaitList", CL_COMMAND_MARKER),
             without_operands("clEnqueueBarrierWithWaitList", CL_COMMAND_BARRIER)});
        return found;
    }();
    return all;
}

}  // namespace clcheck::commands
