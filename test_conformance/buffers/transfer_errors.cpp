// The errors of reads, writes, copies, fills and migrations.
#include "test_conformance/buffers/parts.hpp"

namespace clcheck::objects {
namespace {

// Each valid call covers the bytes from 32 to 48, in buffers of 64.
constexpr size_t range_reach = 48;

void add_errors_of_range(Described& command, std::string_view offset, std::string_view prefix) {
    command.fails(CL_INVALID_VALUE, text("{}past_end", prefix), {offset, 49})
        .but_accepts({offset, 48})
        .fails(CL_INVALID_VALUE, text("{}starts_at_end", prefix), {{offset, 64}, {"size", 1}})
        .but_accepts({{offset, 63}, {"size", 1}})
        .fails(CL_INVALID_VALUE, text("{}offset_overflows", prefix), {offset, -8});
}

void add_empty(Api& api, std::string_view function, const MakeCall& make) {
    api.add(function, "empty_region", "changes_nothing",
            "a size of 0 is an error before OpenCL 2.1, and does nothing since",
            [=](Builder& b) {
                Named call = named_call(function, make(b));
                call["size"] = 0;
                b.attempt(function, call.arguments, b.version() < 210 ? CL_INVALID_VALUE : CL_SUCCESS);
                b.expect_nothing_changed();
            })
        .only_warns("the specification only stopped listing the error");
}

void add_read_or_write(Api& api, std::string_view function, cl_mem_flags allowing) {
    const MakeCall make = [](Builder& b) {
        return Arguments{b.queue(), b.buffer(64), CL_FALSE, 32, 16, b.noise(128)};
    };
    Described command = api.function(function);
    command.valid(make)
        .fails(CL_INVALID_VALUE, "larger_than_buffer", {{"offset", 0}, {"size", 65}})
        .but_accepts({{"offset", 0}, {"size", 64}});
    add_errors_of_host_access(command, range_reach, allowing);
    command.valid(held_back(function, make))
        .fails(CL_INVALID_VALUE, "null_pointer", {"ptr", nullptr})
        .fails(CL_INVALID_VALUE, "size_overflows", {"size", -16});
    add_errors_of_range(command, "offset", "");
    add_errors_of_buffer(command, "buffer", range_reach);
    add_blocking_behind_failure(api, function, make);
    add_empty(api, function, make);
}

void add_copy(Api& api) {
    const char* function = "clEnqueueCopyBuffer";
    const MakeCall make = [](Builder& b) {
        return Arguments{b.queue(), b.buffer(64), b.buffer(64), 32, 32, 16};
    };
    Described command = api.function(function);
    command.valid(make)
        .fails(CL_INVALID_VALUE, "larger_than_buffers", {{"src_offset", 0}, {"dst_offset", 0}, {"size", 65}})
        .but_accepts({{"src_offset", 0}, {"dst_offset", 0}, {"size", 64}})
        .valid(held_back(function, make))
        .fails(CL_INVALID_VALUE, "size_overflows", {"size", -16});
    add_errors_of_range(command, "src_offset", "source_");
    add_errors_of_range(command, "dst_offset", "destination_");
    add_errors_of_buffer(command, "src_buffer", range_reach);
    add_errors_of_buffer(command, "dst_buffer", range_reach);
    add_empty(api, function, make);
}

void add_fill(Api& api) {
    const char* function = "clEnqueueFillBuffer";
    const MakeCall make = [](Builder& b) {
        return Arguments{b.queue(), b.buffer(64), b.noise(256), 1, 32, 16};
    };
    Described command = api.function(function);
    command.valid(make)
        .fails(CL_INVALID_VALUE, "larger_than_buffer", {{"offset", 0}, {"size", 65}})
        .but_accepts({{"offset", 0}, {"size", 64}})
        .valid(held_back(function, make))
        .fails(CL_INVALID_VALUE, "null_pattern", {"pattern", nullptr})
        .fails(CL_INVALID_VALUE, "empty_pattern", {"pattern_size", 0})
        .fails(CL_INVALID_VALUE, "size_overflows", {"size", -16});
    add_errors_of_range(command, "offset", "");
    add_errors_of_buffer(command, "buffer", range_reach);

    using Ranges = std::vector<std::array<size_t, 2>>;
    // Gives the offsets and sizes that must be refused with a pattern of so many bytes.
    using Breach = Ranges (*)(size_t pattern);
    const auto add = [&](const char* situation, const char* rule, const std::vector<size_t>& patterns,
                         Breach breach) {
        api.add(function, "CL_INVALID_VALUE", situation, rule, [=](Builder& b) {
            const Value buffer = b.buffer(2048);
            const Value pattern = b.noise(512);
            for (const size_t bytes : patterns) {
                for (const auto& [offset, size] : breach(bytes))
                    b.attempt(function, {b.queue(), buffer, pattern, bytes, offset, size}, CL_INVALID_VALUE);
            }
            b.expect_nothing_changed();
        });
    };
    const Breach whole_patterns = [](size_t bytes) { return Ranges{{0, bytes}, {bytes, 2 * bytes}}; };
    const std::vector<size_t> legal = {2, 4, 8, 16, 32, 64, 128};
    add("pattern_no_power_of_two", "the size of a pattern is a power of two",
        {3, 5, 6, 7, 12, 24, 48, 96, 127}, whole_patterns);
    add("pattern_too_large", "a pattern has at most 128 bytes", {256, 512}, whole_patterns);
    add("offset_splits_pattern", "the offset is a multiple of the pattern's size", legal, [](size_t bytes) {
        return Ranges{{1, bytes}, {bytes / 2, bytes}, {2 * bytes - 1, bytes}};
    });
    add("size_splits_pattern", "the size is a multiple of the pattern's size", legal, [](size_t bytes) {
        return Ranges{{0, bytes / 2}, {0, bytes + 1}, {bytes, bytes + bytes / 2}};
    });
}

void add_migration(Api& api) {
    const auto with_second = [](const std::function<Value(Builder&)>& second) {
        return Change("mem_objects", [second](Builder& b) { return list({b.buffer(64), second(b)}); });
    };
    api.function("clEnqueueMigrateMemObjects")
        .valid([](Builder& b) {
            return Arguments{b.queue(), 2, list({b.buffer(64), b.buffer(64)}), 0};
        })
        .fails(CL_INVALID_VALUE, "no_objects", {"num_mem_objects", 0})
        .but_accepts({"num_mem_objects", 1})
        .fails(CL_INVALID_VALUE, "null_list", {"mem_objects", nullptr})
        .fails(CL_INVALID_VALUE, "unknown_flag", {"flags", CL_MIGRATE_MEM_OBJECT_HOST | unknown_flag})
        .but_accepts({"flags", CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED})
        .fails(CL_INVALID_MEM_OBJECT, "null_in_list", with_second([](Builder&) { return Value(); }))
        .fails(CL_INVALID_CONTEXT, "foreign_buffer_in_list",
               with_second([](Builder& b) { return b.buffer(64, CL_MEM_READ_WRITE, b.other_context()); }));
}

}  // namespace

void add_transfer_errors(Api& api) {
    add_read_or_write(api, "clEnqueueReadBuffer", CL_MEM_HOST_READ_ONLY);
    add_read_or_write(api, "clEnqueueWriteBuffer", CL_MEM_HOST_WRITE_ONLY);
    add_copy(api);
    add_fill(api);
    add_migration(api);
}

}  // namespace clcheck::objects
