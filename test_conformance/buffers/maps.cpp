// The errors of maps and unmaps, and several maps at once.
#include "test_conformance/buffers/parts.hpp"

namespace clcheck::objects {
namespace {

constexpr const char* map_function = "clEnqueueMapBuffer";
constexpr const char* unmap_function = "clEnqueueUnmapMemObject";

Value map(Builder& b, const Value& buffer, cl_map_flags flags, size_t offset, size_t size) {
    return b.call(map_function, {b.queue(), buffer, CL_TRUE, flags, offset, size});
}

void unmap(Builder& b, const Value& buffer, const Value& address) {
    b.call(unmap_function, {b.queue(), buffer, address});
}

MakeCall mapping_for(cl_map_flags flags) {
    return [flags](Builder& b) { return Arguments{b.queue(), b.buffer(64), CL_FALSE, flags, 32, 16}; };
}

void add_map_errors(Api& api) {
    constexpr size_t reach = 48;
    Described command = api.function(map_function);
    command.valid(mapping_for(CL_MAP_READ))
        .fails(CL_INVALID_VALUE, "zero_size", {"size", 0})
        .but_accepts({"size", 1})
        .fails(CL_INVALID_VALUE, "past_end", {"offset", 49})
        .but_accepts({"offset", 48})
        .fails(CL_INVALID_VALUE, "larger_than_buffer", {{"offset", 0}, {"size", 65}})
        .but_accepts({{"offset", 0}, {"size", 64}})
        .fails(CL_INVALID_VALUE, "unknown_flag", {"map_flags", CL_MAP_READ | unknown_flag})
        .but_accepts({"map_flags", CL_MAP_READ | CL_MAP_WRITE})
        .fails(CL_INVALID_VALUE, "invalidate_with_read",
               {"map_flags", CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION})
        .fails(CL_INVALID_VALUE, "invalidate_with_write",
               {"map_flags", CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION});
    add_errors_of_host_access(command, reach, CL_MEM_HOST_READ_ONLY, "read_of_");
    add_errors_of_host_access(command.valid(mapping_for(CL_MAP_WRITE)), reach, CL_MEM_HOST_WRITE_ONLY,
                              "write_of_");
    add_errors_of_host_access(command.valid(mapping_for(CL_MAP_WRITE_INVALIDATE_REGION)), reach,
                              CL_MEM_HOST_WRITE_ONLY, "invalidation_of_");
    command.valid(mapping_for(CL_MAP_READ | CL_MAP_WRITE))
        .fails(CL_INVALID_OPERATION, "read_and_write_of_host_read_only",
               {"buffer", [](Builder& b) { return b.buffer(64, CL_MEM_HOST_READ_ONLY); }})
        .fails(CL_INVALID_OPERATION, "read_and_write_of_host_write_only",
               {"buffer", [](Builder& b) { return b.buffer(64, CL_MEM_HOST_WRITE_ONLY); }})
        .valid(held_back(map_function, mapping_for(CL_MAP_READ)))
        .fails(CL_INVALID_VALUE, "offset_overflows", {"offset", -8})
        .fails(CL_INVALID_VALUE, "size_overflows", {"size", -16});
    add_errors_of_buffer(command, "buffer", reach);
    add_blocking_behind_failure(api, map_function, mapping_for(CL_MAP_READ));

    for (const bool through_sub_buffer : {false, true}) {
        api.add(
            map_function, "CL_INVALID_OPERATION",
            through_sub_buffer ? "overlapping_writes_through_sub_buffer" : "overlapping_writes",
            "regions that are mapped for writing may not overlap", [=](Builder& b) {
                const size_t step = origin_step(b);
                const Value parent = b.buffer(2 * step);
                const Value other = through_sub_buffer ? sub_buffer(b, parent, step, step) : parent;
                const size_t base = through_sub_buffer ? 0 : step;
                map(b, parent, CL_MAP_WRITE, step + 16, 16);
                for (const cl_map_flags flags : {CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION}) {
                    for (const auto& [offset, size] : {std::pair{16, 16}, {0, 17}, {31, 8}, {20, 1}, {0, 64}})
                        b.attempt(map_function, {b.queue(), other, CL_TRUE, flags, base + offset, size},
                                  CL_INVALID_OPERATION);
                }
            });
    }
}

void add_unmap_errors(Api& api) {
    // Another buffer for `memobj` would break the rule for `mapped_ptr` too.
    api.function(unmap_function)
        .without("memobj")
        .valid([](Builder& b) {
            const Value buffer = b.buffer(64);
            return Arguments{b.queue(), buffer, map(b, buffer, CL_MAP_READ, 16, 32)};
        })
        .fails(CL_INVALID_MEM_OBJECT, "null_memobj", {"memobj", nullptr})
        .fails(CL_INVALID_CONTEXT, "foreign_queue",
               {"command_queue", [](Builder& b) { return b.new_queue(0, b.other_context()); }})
        .fails(CL_INVALID_VALUE, "null_pointer", {"mapped_ptr", nullptr})
        .fails(CL_INVALID_VALUE, "pointer_never_mapped",
               {"mapped_ptr", [](Builder& b) { return b.memory(64); }})
        .fails(CL_INVALID_VALUE, "pointer_inside_region",
               {"mapped_ptr", [](Builder&, const Named& valid) { return valid["mapped_ptr"] + 1; }})
        .fails(CL_INVALID_VALUE, "pointer_of_other_buffer",
               {"memobj", [](Builder& b) { return b.buffer(64); }})
        .valid([](Builder& b) {
            const Value buffer = b.buffer(64);
            return Arguments{b.queue(), buffer, map(b, buffer, CL_MAP_WRITE, 0, 64)};
        })
        .fails(CL_INVALID_VALUE, "already_unmapped", {"mapped_ptr", [](Builder& b, const Named& valid) {
                                                          unmap(b, valid["memobj"], valid["mapped_ptr"]);
                                                          b.call("clFinish", {b.queue()});
                                                          return valid["mapped_ptr"];
                                                      }});
}

struct Region {
    size_t offset;
    size_t size;
    Value address;
    Content content;
};

// They overlap, and some start at the same byte, so that a driver may return one address twice.
void write_read_maps(Builder& b) {
    constexpr size_t size = 6000;
    const Value buffer = buffer_in_any_storage(b, size);
    std::vector<Region> regions;
    for (int each = 0; each < 6; ++each) {
        const size_t offset =
            each > 0 && b.random.one_in(2) ? b.random.pick(regions).offset : b.random.below(size);
        const size_t length = 1 + b.random.below(size - offset);
        regions.push_back(
            {offset, length, map(b, buffer, CL_MAP_READ, offset, length), b.content_of(buffer).from(offset)});
    }
    b.expect_in_buffer(buffer, 0, size, b.content_of(buffer), "the buffer while it is mapped for reading");
    b.random.shuffle(regions);
    while (!regions.empty()) {
        for (const Region& each : regions)
            b.expect_bytes(each.address, each.size, each.content, "a region that is still mapped");
        const Region last = regions.back();
        // Which of several maps an address ends is the driver's choice, so those end together.
        for (const Region& each : regions) {
            if (each.offset == last.offset) unmap(b, buffer, each.address);
        }
        std::erase_if(regions, [&](const Region& each) { return each.offset == last.offset; });
        b.call("clFinish", {b.queue()});
    }
}

// They cover the buffer, each from the end of the one before.
void write_write_maps(Builder& b) {
    std::vector<Region> regions;
    size_t size = 0;
    for (int each = 0; each < 5; ++each) {
        const size_t length = 1 + b.random.below(b.random.one_in(2) ? 8 : 3000);
        regions.push_back({size, length, {}, b.new_noise()});
        size += length;
    }
    const Value buffer = buffer_in_any_storage(b, size);
    b.random.shuffle(regions);
    for (Region& each : regions) {
        const bool discards = b.random.one_in(3);
        each.address =
            map(b, buffer, discards ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_WRITE, each.offset, each.size);
        if (!discards)
            b.expect_bytes(each.address, each.size, b.content_of(buffer).from(each.offset),
                           "a newly mapped region");
        b.store(each.address, each.size, each.content);
    }
    b.random.shuffle(regions);
    for (const Region& each : regions) unmap(b, buffer, each.address);
    for (const Region& each : regions)
        b.expect_in_buffer(buffer, each.offset, each.size, each.content, "a region after all unmaps");
}

// The unmap is only enqueued when the next map is.
void write_maps_in_turn(Builder& b) {
    constexpr size_t size = 3000;
    const Value buffer = buffer_in_any_storage(b, size);
    Content content = b.content_of(buffer);
    for (int turn = 0; turn < 4; ++turn) {
        const Value address = map(b, buffer, CL_MAP_READ | CL_MAP_WRITE, 0, size);
        b.expect_bytes(address, size, content, "the region, mapped again");
        content = b.new_noise();
        b.store(address, size, content);
        unmap(b, buffer, address);
        if (b.random.one_in(2)) continue;
        const Value source = b.buffer(size);
        b.call("clEnqueueCopyBuffer", {b.queue(), source, buffer, 0, 0, size});
        content = b.content_of(source);
    }
    b.expect_in_buffer(buffer, 0, size, content, "the buffer after the last unmap");
}

void write_staging(Builder& b) {
    constexpr size_t size = 5000;
    const Value staging = buffer_in_any_storage(b, size);
    const Value source = b.buffer(size);
    const Value destination = b.buffer(size);
    const Value address = map(b, staging, CL_MAP_READ | CL_MAP_WRITE, 0, size);
    b.call("clEnqueueWriteBuffer", {b.queue(), destination, CL_FALSE, 0, size, address});
    b.call("clEnqueueReadBuffer", {b.queue(), source, CL_TRUE, 0, size, address});
    unmap(b, staging, address);
    b.expect_in_buffer(destination, 0, size, b.content_of(staging),
                       "the buffer written from the mapped region");
    b.expect_in_buffer(staging, 0, size, b.content_of(source),
                       "the buffer whose mapped region was read into");
}

void write_map_counts(Builder& b) {
    const Value buffer = b.buffer(64);
    Values addresses;
    const auto check = [&] {
        b.expect(b.info("cl_uint", "clGetMemObjectInfo", {buffer, CL_MEM_MAP_COUNT}) == addresses.size(),
                 "CL_MEM_MAP_COUNT", "the map count is only an aid to debugging");
    };
    for (const size_t offset : {0, 16, 0}) {
        addresses.push_back(map(b, buffer, CL_MAP_READ, offset, 16));
        check();
    }
    while (!addresses.empty()) {
        wait_for(b, {b.enqueue(unmap_function, {b.queue(), buffer, addresses.back()})});
        addresses.pop_back();
        check();
    }
}

}  // namespace

void add_maps(Api& api) {
    add_map_errors(api);
    add_unmap_errors(api);
    const auto add = [&](const char* situation, const char* rule, void (*write)(Builder&)) {
        api.add(map_function, "several_maps", situation, rule, [write](Builder& b) {
            b.queue();
            for (int each = 0; each < by_level(b.level, 4, 10, 100); ++each) b.scenario([&] { write(b); });
        });
    };
    add("overlapping_reads",
        "regions that are mapped for reading may overlap, and each lasts until its own unmap",
        write_read_maps);
    add("adjacent_writes", "regions that are mapped for writing may touch, and each unmap stores its own",
        write_write_maps);
    add("one_after_another", "each map holds the latest bytes", write_maps_in_turn);
    add("as_memory_of_transfers", "a mapped region may be the host memory of a read or a write",
        write_staging);
    api.add("clGetMemObjectInfo", "CL_MEM_MAP_COUNT", "follows_maps",
            "each map raises the count, and each unmap lowers it", write_map_counts);
    api.add(unmap_function, "several_maps", "no_leak", "an unmap frees what its map allocated",
            [](Builder& b) {
                constexpr size_t size = 32 << 10;
                const Value buffer = b.buffer(size);
                b.queue();
                expect_no_leak(b, by_level(b.level, 500, 1000, 5000), size / 4,
                               [&] { unmap(b, buffer, map(b, buffer, CL_MAP_READ, 0, size)); });
            })
        .costs(8);
}

}  // namespace clcheck::objects
