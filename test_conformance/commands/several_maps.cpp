// Maps that are open at the same time, or while other commands run.
#include "test_conformance/commands/commands.hpp"

namespace clcheck::commands {
namespace {

struct Range {
    size_t offset;
    size_t size;
};

Value map(Builder& b, const Object& buffer, cl_map_flags flags, const Range& range) {
    return b.call("clEnqueueMapBuffer", {b.queue(), buffer.handle, CL_TRUE, flags, range.offset, range.size});
}

void unmap(Builder& b, const Object& buffer, const Value& address) {
    b.call("clEnqueueUnmapMemObject", {b.queue(), buffer.handle, address});
    b.call("clFinish", {b.queue()});
}

// They are closed in another order, and each is used only when those before it are closed.
void map_together(Builder& b, const Kind& kind, cl_map_flags flags, std::vector<Range> ranges) {
    Scene scene(b);
    const Object buffer = scene.buffer("the buffer", kind, typical_bytes);
    b.random.shuffle(ranges);
    std::vector<std::pair<Range, Value>> maps;
    maps.reserve(ranges.size());
    for (const Range& range : ranges) maps.emplace_back(range, map(b, buffer, flags, range));
    b.random.shuffle(maps);
    for (const auto& [range, address] : maps) {
        if (flags != CL_MAP_WRITE_INVALIDATE_REGION)
            View(buffer, range.offset, range.size, address).expect(b, ", in the map");
        if (flags != CL_MAP_READ) {
            const Content noise = b.new_noise();
            b.store(address, range.size, noise);
            buffer.write(range.offset, range.size, noise);
        }
        unmap(b, buffer, address);
    }
    scene.check();
}

void transfer_between_maps(Builder& b, const Kind& kind) {
    Scene scene(b);
    const Object source = scene.buffer("the source", kind, typical_bytes);
    const Object middle = scene.buffer("the buffer between", kind_named("buffer"), typical_bytes);
    const Object target = scene.buffer("the target", kind, typical_bytes);
    constexpr size_t size = 301;
    const Value from = map(b, source, CL_MAP_READ, {7, size});
    const Value to = map(b, target, CL_MAP_WRITE, {33, size});
    b.call("clEnqueueWriteBuffer", {b.queue(), middle.handle, CL_FALSE, 5, size, from});
    middle.copy(5, size, source, 7);
    // Commands may read what is mapped for reading.
    b.call("clEnqueueCopyBuffer", {b.queue(), source.handle, middle.handle, 100, 0, 50});
    middle.copy(0, 50, source, 100);
    b.call("clEnqueueReadBuffer", {b.queue(), middle.handle, CL_TRUE, 9, size, to});
    target.copy(33, size, middle, 9);
    unmap(b, source, from);
    unmap(b, target, to);
    scene.check();
}

}  // namespace

void add_cases_of_several_maps(Api& api) {
    for (const char* name : {"buffer", "use_host_ptr", "unaligned_use_host_ptr", "alloc_host_ptr",
                             "sub_buffer", "sub_buffer_of_use_host_ptr"}) {
        const Kind& kind = kind_named(name);
        const auto add = [&](const char* situation, const char* rule,
                             const std::vector<cl_map_flags>& each_flags, const std::vector<Range>& ranges) {
            api.add("clEnqueueMapBuffer", name, situation, rule, [=, &kind](Builder& b) {
                b.queue();
                for (const cl_map_flags flags : each_flags)
                    b.scenario([&] { map_together(b, kind, flags, ranges); });
            });
        };
        add("overlapping_maps_for_reading",
            "ranges that overlap may be mapped for reading together, and each map lasts until it is unmapped",
            {CL_MAP_READ, CL_MAP_READ}, {{0, typical_bytes}, {16, 8}, {16, 200}, {16, 200}, {100, 300}});
        add("adjacent_maps_for_writing",
            "ranges that share no byte may be mapped for writing together, and each keeps what the host "
            "wrote",
            {CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION},
            {{0, 1}, {1, 63}, {64, 65}, {129, 100}, {300, typical_bytes - 300}});
        api.add("clEnqueueMapBuffer", name, "as_memory_of_transfers",
                "a mapped address may be given to reads and writes of other buffers",
                [&](Builder& b) { transfer_between_maps(b, kind); });
    }
}

}  // namespace clcheck::commands
