// Each command on shared virtual memory, described once.
#include "test_conformance/svm/svm.hpp"

namespace clcheck::svm {
namespace {

constexpr Operand any_shared{Place::Shared};
constexpr Operand allocated{Place::Shared, system_memory};

Value source_address(const Use& use) { return use.source.handle + use.shape.from.origin[0]; }
Value target_address(const Use& use) { return use.target.handle + use.shape.to.origin[0]; }

Command copy(std::string_view variant, Operand source, Operand target) {
    return {.function = "clEnqueueSVMMemcpy",
            .variant = variant,
            .types = {CL_COMMAND_SVM_MEMCPY},
            .rule = "copies the range, whatever the allocations' access flags",
            .geometry = Geometry::Range,
            .source = source,
            .target = target,
            .may_block = true,
            .arguments = [](const Use& u) -> Values {
                return {u.blocks, target_address(u), source_address(u), u.shape.bytes()};
            },
            .effect = move_bytes};
}

Command fill() {
    // Only the arguments differ from those of a buffer's fill.
    Command command = *std::ranges::find(buffer_commands(), Geometry::Pattern, &Command::geometry);
    command.function = "clEnqueueSVMMemFill";
    command.types = {CL_COMMAND_SVM_MEMFILL};
    command.rule = "repeats the pattern over the range, whatever the allocation's access flags";
    command.target = any_shared;
    command.prepare = [](Builder& b, Use& u) {
        b.assume(u.target.handle % u.shape.pattern.size() == 0, "memory that is aligned like the pattern");
    };
    command.arguments = [](const Use& u) -> Values {
        return {target_address(u), data(u.shape.pattern), u.shape.pattern.size(), u.shape.bytes()};
    };
    return command;
}

// `prepared` is the mapped address.
Command map(std::string_view variant, cl_map_flags flags) {
    return {
        .function = "clEnqueueSVMMap",
        .variant = variant,
        .types = {CL_COMMAND_SVM_MAP},
        .rule =
            "shows the range's latest bytes unless it invalidates them, and unmapping keeps what the "
            "host wrote there",
        .geometry = Geometry::Range,
        .target = any_shared,
        .may_block = true,
        .prepare = [](Builder&, Use& u) { u.prepared = target_address(u); },
        .arguments = [=](const Use& u) -> Values {
            return {u.blocks, flags, u.prepared, u.shape.bytes()};
        },
        .effect =
            [=](const Use& u) {
                u.target.storage->is_mapped = true;
                if (flags == CL_MAP_WRITE_INVALIDATE_REGION)
                    u.target.write(u.shape.to.origin[0], u.shape.bytes(), std::nullopt);
            },
        .conclude =
            [=](Builder& b, Use& u) {
                View(u.target, u.shape.to.origin[0], u.shape.bytes(), u.prepared).expect(b, ", in the map");
                if (flags != CL_MAP_READ) write_through(b, u, u.prepared);
                b.call("clEnqueueSVMUnmap", {b.queue(), u.prepared});
                u.target.storage->is_mapped = false;
            }};
}

Command unmap() {
    return {
        .function = "clEnqueueSVMUnmap",
        .types = {CL_COMMAND_SVM_UNMAP},
        .rule = "gives the device what the host wrote to the mapped range",
        .geometry = Geometry::Range,
        .target = any_shared,
        .prepare_blocks = true,
        .prepare =
            [](Builder& b, Use& u) {
                u.prepared = target_address(u);
                b.call("clEnqueueSVMMap", {b.queue(), CL_TRUE, CL_MAP_WRITE, u.prepared, u.shape.bytes()});
                write_through(b, u, u.prepared);
                u.target.storage->is_mapped = true;
            },
        .arguments = [](const Use& u) { return Values{u.prepared}; },
        .effect = [](const Use& u) { u.target.storage->is_mapped = false; }};
}

// A size of 0, or no list of sizes, stands for the whole allocation that an address lies in.
Command migrate(std::string_view variant, cl_mem_migration_flags flags, bool has_sizes) {
    return {.function = "clEnqueueSVMMigrateMem",
            .variant = variant,
            .types = {CL_COMMAND_SVM_MIGRATE_MEM},
            .rule = "keeps the content of its ranges",
            .geometry = Geometry::Range,
            .source = allocated,
            .target = allocated,
            .is_hint = true,
            .may_keep_its_lists = true,
            .has_full_event_since = 300,
            .arguments = [=](const Use& u) -> Values {
                const size_t size = u.shape.bytes();
                return {2, list("const void*", {source_address(u), target_address(u)}),
                        has_sizes ? list({size, size % 2 == 0 ? size : 0}) : Value(), flags};
            }};
}

// `prepared` lists the allocations, and then the data of any callback. That frees nothing, so the scope does.
Command free_later(bool has_callback) {
    constexpr size_t count = 3;
    constexpr size_t list_bytes = count * sizeof(void*);
    const auto addresses = [](const Use& u) {
        return Values(u.prepared->operands.begin(), u.prepared->operands.begin() + count);
    };
    Command command{
        .function = "clEnqueueSVMFree",
        .variant = has_callback ? "with_callback" : "",
        .types = {CL_COMMAND_SVM_FREE},
        .rule = "frees the allocations, or else calls its callback once with its queue and its list",
        .geometry = Geometry::Prefix,
        .has_full_event_since = 300,
        .prepare =
            [=](Builder& b, Use& u) {
                Values made;
                while (made.size() < count)
                    made.push_back(allocate_shared(b, CL_MEM_READ_WRITE, u.shape.bytes(), !has_callback));
                made.emplace_back();
                if (has_callback) {
                    const Callback callback = b.callback();
                    b.assign(callback.copies_from(), b.memory(list_bytes));
                    b.assign(callback.copies_to(), b.memory(list_bytes));
                    b.assign(callback.copied_bytes(), list_bytes);
                    made.back() = callback.data;
                }
                u.prepared = list(made);
            },
        .arguments = [=](const Use& u) -> Values {
            return {count, list("void*", addresses(u)), has_callback ? Callback::function() : Value(),
                    u.prepared->operands.back()};
        }};
    if (!has_callback) return command;
    command.conclude = [=](Builder& b, Use& u) {
        const Callback callback{u.prepared->operands.back()};
        b.await(callback.calls() > 0, "the number of calls of the callback");
        b.expect(callback.calls() == 1, "the number of calls of the callback");
        b.expect(callback.status() == count, "the number of pointers that the callback is given");
        for (size_t index = 0; index < count; ++index)
            b.expect(load("void*", callback.copies_to(), index) == addresses(u)[index],
                     "a pointer that the callback is given");
    };
    return command;
}

// `prepared` is the kernel. The indirect one finds its source and target in a table.
Command launch(bool is_indirect) {
    const auto point_at = [=](Builder& b, const Value& kernel, const Values& addresses) {
        if (!is_indirect) {
            for (const unsigned index : {0, 1})
                b.call("clSetKernelArgSVMPointer", {kernel, index + 1, addresses[index]});
            return;
        }
        const size_t size = 2 * sizeof(void*);
        const Object table{.handle = allocate_shared(b, CL_MEM_READ_ONLY, size), .size = size};
        on_the_host(b, table, [&] {
            for (const unsigned index : {0, 1})
                b.assign(load("void*", table.handle, index), addresses[index]);
        });
        b.call("clSetKernelArgSVMPointer", {kernel, 1, table.handle});
        b.call("clSetKernelExecInfo", {kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, size, list("void*", addresses)});
    };
    return {
        .function = "clEnqueueNDRangeKernel",
        .variant = is_indirect ? "through_stored_pointers" : "",
        .types = {CL_COMMAND_NDRANGE_KERNEL},
        .rule = "runs the kernel on the latest bytes at the addresses that it had at the call",
        .geometry = Geometry::Range,
        .source = {Place::Shared, CL_MEM_WRITE_ONLY | (is_indirect ? system_memory : 0)},
        .target = {Place::Shared, CL_MEM_READ_ONLY | (is_indirect ? system_memory : 0)},
        .prepare_blocks = is_indirect,
        .prepare =
            [=](Builder& b, Use& u) {
                u.prepared = kernel_named(b, is_indirect ? "move_indirectly" : "move");
                b.set_argument(u.prepared, 0, "cl_uint", u.shape.bytes());
                point_at(b, u.prepared, {source_address(u), target_address(u)});
            },
        .arguments = [](const Use& u) { return launch_arguments(u.prepared, 2 + u.shape.bytes() / 1024); },
        .effect = move_bytes,
        .spoil =
            [=](Builder& b, Use& u) {
                if (!is_indirect) point_at(b, u.prepared, {target_address(u), source_address(u)});
            }};
}

}  // namespace

const std::vector<Command>& shared_commands() {
    static const std::vector<Command> all = {copy("", any_shared, any_shared),
                                             copy("to_host", any_shared, on_host),
                                             copy("from_host", on_host, any_shared),
                                             fill(),
                                             map("for_reading", CL_MAP_READ),
                                             map("for_writing", CL_MAP_WRITE),
                                             map("invalidating", CL_MAP_WRITE_INVALIDATE_REGION),
                                             unmap(),
                                             migrate("ranges", 0, true),
                                             migrate("whole_to_host", CL_MIGRATE_MEM_OBJECT_HOST, false),
                                             free_later(false),
                                             free_later(true)};
    return all;
}

const std::vector<Command>& shared_launches() {
    static const std::vector<Command> all = {launch(false), launch(true)};
    return all;
}

}  // namespace clcheck::svm
