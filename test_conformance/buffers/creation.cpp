// clCreateBuffer and clCreateBufferWithProperties.
#include <algorithm>

#include "test_conformance/buffers/parts.hpp"

namespace clcheck::objects {
namespace {

using Placement = Allocate::Placement;

struct Creator {
    Arguments arguments(Builder& b, cl_mem_flags flags, const Value& size, const Value& memory = {}) const {
        if (name == "clCreateBuffer") return {b.context(), flags, size, memory};
        return {b.context(), nullptr, flags, size, memory};
    }
    Value create(Builder& b, cl_mem_flags flags, const Value& size, const Value& memory = {}) const {
        return b.call(name, arguments(b, flags, size, memory));
    }

    std::string_view name;
};

std::vector<size_t> sizes_for(Builder& b) {
    std::vector<size_t> sizes = {1, 3, 127, 128, 129, 4095, 4096, 4097, 1 + b.random.below(20000)};
    if (b.level != Level::Smoke) sizes.push_back(by_level<size_t>(b.level, 0, 1 << 18, 1 << 24) + 1);
    return sizes;
}

void add_errors(Api& api, const Creator& creator) {
    const auto memory = [](Builder& b) { return b.noise(64); };
    // Errors have no precedence, and such an allocation does fail.
    const Codes too_large = {CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES,
                             CL_OUT_OF_HOST_MEMORY};
    api.function(creator.name)
        .valid([=](Builder& b) { return creator.arguments(b, CL_MEM_READ_WRITE, 64); })
        .fails(CL_INVALID_BUFFER_SIZE, "zero_size", {"size", 0})
        .but_accepts({"size", 1})
        .fails(
            CL_INVALID_BUFFER_SIZE, "above_allocation_limit",
            {"size", [](Builder& b) { return b.device_info("cl_ulong", CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1; }})
        .fails(too_large, "largest_size", {"size", -1})
        .fails(CL_INVALID_VALUE, "unknown_flag", {"flags", CL_MEM_READ_WRITE | unknown_flag})
        .fails(CL_INVALID_VALUE, "unknown_high_flag", {"flags", CL_MEM_READ_WRITE | (unknown_flag << 40)})
        .fails(CL_INVALID_HOST_PTR, "use_without_pointer", {"flags", CL_MEM_USE_HOST_PTR})
        .but_accepts({{"flags", CL_MEM_USE_HOST_PTR}, {"host_ptr", memory}})
        .fails(CL_INVALID_HOST_PTR, "copy_without_pointer", {"flags", CL_MEM_COPY_HOST_PTR})
        .but_accepts({{"flags", CL_MEM_COPY_HOST_PTR}, {"host_ptr", memory}})
        .fails(CL_INVALID_HOST_PTR, "pointer_without_flag", {"host_ptr", memory})
        .fails(CL_INVALID_HOST_PTR, "pointer_with_alloc_alone",
               {{"flags", CL_MEM_ALLOC_HOST_PTR}, {"host_ptr", memory}})
        .but_accepts({"flags", CL_MEM_ALLOC_HOST_PTR});

    const auto add_conflicts = [&](const char* situation, cl_mem_flags group) {
        api.add(creator.name, "CL_INVALID_VALUE", situation, "flags that exclude each other are refused",
                [=](Builder& b) {
                    const std::vector<cl_mem_flags> valid = valid_memory_flags();
                    for (cl_mem_flags some = group; some != 0; some = (some - 1) & group) {
                        if (std::ranges::count(valid, some) > 0) continue;
                        for (const cl_mem_flags others : {cl_mem_flags{0}, b.random.pick(valid) & ~group}) {
                            b.scenario([&] {
                                const cl_mem_flags flags = some | others;
                                const Arguments call =
                                    creator.arguments(b, flags, 64, host_memory_for(b, flags, 64));
                                b.expect(b.attempt(creator.name, call, CL_INVALID_VALUE).result == nullptr,
                                         "what the refused call returns");
                            });
                        }
                    }
                });
    };
    add_conflicts("conflicting_kernel_access", kernel_bits);
    add_conflicts("conflicting_host_access", host_bits);
    add_conflicts("conflicting_storage", storage_bits);
}

void add_host_memory(Api& api, const Creator& creator) {
    const auto add_copying = [&](const char* subject, cl_mem_flags flags) {
        api.add(creator.name, subject, "captures_host_memory",
                "CL_MEM_COPY_HOST_PTR copies at once, and the memory is the program's again when the call "
                "returns",
                [=](Builder& b) {
                    for (const size_t size : sizes_for(b)) {
                        b.scenario([&] {
                            const Value memory = b.noise(size, Placement::BeforeGuardPage);
                            const Value buffer = creator.create(b, flags, size, memory);
                            const Content later = b.new_noise();
                            b.store(memory, size, later);
                            b.expect_in_buffer(buffer, 0, size, b.content_of(memory), "the new buffer");
                            wait_for(b, {fill_later(b, b.queue(), buffer, 0x3c, size)});
                            b.expect_bytes(memory, size, later, "the memory that the buffer was copied from");
                        });
                    }
                });
    };
    add_copying("copy_host_ptr", CL_MEM_COPY_HOST_PTR);
    add_copying("alloc_and_copy_host_ptr", CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR);

    api.add(creator.name, "use_host_ptr", "starts_with_host_memory",
            "with CL_MEM_USE_HOST_PTR the buffer starts with the bytes at host_ptr, and has no others",
            [=](Builder& b) {
                for (const size_t size : sizes_for(b)) {
                    for (const size_t offset : {0, 1, 64}) {
                        b.scenario([&] {
                            const Value memory = b.noise(offset + size + 64, Placement::AtPageStart);
                            const Content content = b.content_of(memory);
                            const Value buffer =
                                creator.create(b, CL_MEM_USE_HOST_PTR, size, memory + offset);
                            b.expect_in_buffer(buffer, 0, size, content.from(offset), "the new buffer");
                            fill_later(b, b.queue(), buffer, 0x3c, size);
                            b.call("clEnqueueMapBuffer", {b.queue(), buffer, CL_TRUE, CL_MAP_READ, 0, size});
                            b.expect_bytes(memory + offset, size, Content::repeating({0x3c}),
                                           "host_ptr while it is mapped");
                            b.expect_bytes(memory, offset, content, "the memory before host_ptr");
                            b.expect_bytes(memory + (offset + size), 64, content.from(offset + size),
                                           "the memory past the buffer");
                        });
                    }
                }
            });

    api.add(creator.name, "any_flags", "holds_its_bytes",
            "every valid set of flags gives a buffer, and copies ignore its access flags", [=](Builder& b) {
                constexpr size_t size = 200;
                b.queue();
                for (const cl_mem_flags flags : valid_memory_flags()) {
                    b.scenario([&] {
                        const Value memory = host_memory_for(b, flags, size);
                        const Value source = b.buffer(size);
                        const Value copy = b.buffer(size);
                        if (!memory.is_null()) b.store(memory, size, b.content_of(source));
                        const Value buffer =
                            b.call_without_code(creator.name, creator.arguments(b, flags, size, memory));
                        b.require(buffer != nullptr, "the buffer, made with no errcode_ret");
                        if (memory.is_null())
                            b.call("clEnqueueCopyBuffer", {b.queue(), source, buffer, 0, 0, size});
                        b.call("clEnqueueCopyBuffer", {b.queue(), buffer, copy, 0, 0, size});
                        b.expect_in_buffer(copy, 0, size, b.content_of(source), "a copy of the buffer");
                    });
                }
            });
}

void write_many_buffers(Builder& b) {
    Values live;
    const auto check = [&](const Value& buffer) {
        b.expect_in_buffer(buffer, 0, b.size_of(buffer), b.content_of(buffer), "one buffer of many");
    };
    for (int turn = 0; turn < by_level(b.level, 40, 150, 1000); ++turn) {
        const uint64_t bound = uint64_t{1} << b.random.between(1, 14);
        live.push_back(buffer_in_any_storage(b, 1 + b.random.below(bound)));
        // A driver may allocate only at the first use.
        if (b.random.one_in(2)) check(live.back());
        if (!b.random.one_in(3)) continue;
        b.random.shuffle(live);
        b.release(live.back());
        live.pop_back();
    }
    for (const Value& buffer : live) check(buffer);
}

void write_largest_buffer(Builder& b) {
    constexpr size_t part = 4096;
    const Value size = b.device_info("cl_ulong", CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    const Value last = size - part;
    const Codes may_lack = {CL_SUCCESS, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES,
                            CL_OUT_OF_HOST_MEMORY};
    const char* room = "free memory for the largest buffer";
    const Call made = b.attempt("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE, size}, may_lack);
    b.assume(made.code == CL_SUCCESS, room);
    const Value buffer = made.result;
    const Value head = b.noise(part);
    const Value tail = b.noise(part);
    b.assume(b.attempt("clEnqueueWriteBuffer", {b.queue(), buffer, CL_TRUE, 0, part, head}, may_lack).code ==
                 CL_SUCCESS,
             room);
    b.call("clEnqueueWriteBuffer", {b.queue(), buffer, CL_TRUE, last, part, tail});
    b.expect(b.info("size_t", "clGetMemObjectInfo", {buffer, CL_MEM_SIZE}) == size, "CL_MEM_SIZE");
    const auto check = [&](const Value& object, const Value& offset, const Value& source, const char* about) {
        const Value copy = b.noise(part);
        b.call("clEnqueueReadBuffer", {b.queue(), object, CL_TRUE, offset, part, copy});
        b.expect_bytes(copy, part, b.content_of(source), about);
    };
    check(buffer, 0, head, "the start of the buffer");
    check(buffer, last, tail, "the end of the buffer");
    const Value origin = last / origin_step(b) * origin_step(b);
    check(sub_buffer(b, buffer, origin, size - origin), last - origin, tail, "a sub-buffer at the end");
    b.call("clEnqueueCopyBuffer", {b.queue(), buffer, buffer, last, 0, part});
    check(buffer, 0, tail, "the start, copied from the end");
}

// The specification allows these two transfers by name.
void write_transfers_in_place(Builder& b) {
    constexpr size_t size = 5000;
    for (const size_t offset : {0, 1, 4096}) {
        b.scenario([&] {
            const size_t length = size - offset;
            const Value memory = b.noise(size, Placement::AtPageStart);
            const Value buffer = b.call("clCreateBuffer", {b.context(), CL_MEM_USE_HOST_PTR, size, memory});
            wait_for(b, {fill_later(b, b.queue(), buffer, 0x3c, size)});
            b.call("clEnqueueReadBuffer", {b.queue(), buffer, CL_TRUE, offset, length, memory + offset});
            b.expect_bytes(memory + offset, length, Content::repeating({0x3c}),
                           "host_ptr after a read into it");
            const Content later = b.new_noise();
            b.store(memory + offset, length, later);
            b.call("clEnqueueWriteBuffer", {b.queue(), buffer, CL_TRUE, offset, length, memory + offset});
            b.expect_in_buffer(buffer, offset, length, later, "the buffer after a write from host_ptr");
        });
    }
}

}  // namespace

void add_buffer_creation(Api& api) {
    for (const Creator& creator : {Creator{"clCreateBuffer"}, Creator{"clCreateBufferWithProperties"}}) {
        add_errors(api, creator);
        add_host_memory(api, creator);
    }
    api.function("clCreateBufferWithProperties")
        .without("context")
        .valid([](Builder& b) {
            return Arguments{b.context(), list({0}), CL_MEM_READ_WRITE, 64};
        })
        .fails(CL_INVALID_PROPERTY, "unknown_property", {"properties", list({0x123, 1, 0})});
    api.add("clCreateBuffer", "many_buffers", "keep_their_own_bytes",
            "buffers share no storage, whichever were released before them", write_many_buffers);
    api.add("clCreateBuffer", "use_host_ptr", "transfers_in_place",
            "a read into host_ptr, or a write from it, brings it and the buffer into agreement",
            write_transfers_in_place);
    api.add("clCreateBuffer", "largest_buffer", "used_at_both_ends",
            "a buffer may have CL_DEVICE_MAX_MEM_ALLOC_SIZE bytes", write_largest_buffer)
        .at(Level::Full)
        .costs(16);
}

}  // namespace clcheck::objects
