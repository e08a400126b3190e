// When a buffer is destroyed: references, destructor callbacks and leaks.
#include "test_conformance/buffers/parts.hpp"

namespace clcheck::objects {
namespace {

constexpr size_t size = 4096;
constexpr const char* destructor_calls = "the number of calls of the destructor callback";

// New buffers, which get any storage that was freed too early.
Values reuse_freed_memory(Builder& b, size_t bytes) {
    return {b.buffer(bytes), b.buffer(bytes), b.buffer(bytes)};
}

// A command on a buffer of noise. What it gives, if anything, must hold that noise when the queue is
// finished.
struct Use {
    const char* name;
    Value (*enqueue)(Builder& b, const Value& buffer);
    // Why the buffer may be destroyed before the command has finished.
    const char* doubt = "";
};

Value whole() { return list({64, size / 64, 1}); }
Value corner() { return list({0, 0, 0}); }

Value read_whole_later(Builder& b, const Value& buffer) {
    Value copy = b.memory(size);
    read_later(b, b.queue(), buffer, copy, size);
    return copy;
}

const std::array<Use, 9> uses = {{
    {"read", read_whole_later},
    {"read_rect",
     [](Builder& b, const Value& buffer) {
         Value copy = b.memory(size);
         b.call("clEnqueueReadBufferRect",
                {b.queue(), buffer, CL_FALSE, corner(), corner(), whole(), 0, 0, 0, 0, copy});
         return copy;
     }},
    {"write",
     [](Builder& b, const Value& buffer) {
         b.call("clEnqueueWriteBuffer", {b.queue(), buffer, CL_FALSE, 0, size, b.noise(size)});
         return Value();
     }},
    {"write_rect",
     [](Builder& b, const Value& buffer) {
         b.call("clEnqueueWriteBufferRect",
                {b.queue(), buffer, CL_FALSE, corner(), corner(), whole(), 0, 0, 0, 0, b.noise(size)});
         return Value();
     }},
    {"fill",
     [](Builder& b, const Value& buffer) {
         fill_later(b, b.queue(), buffer, 0x3c, size);
         return Value();
     }},
    {"copy_from",
     [](Builder& b, const Value& buffer) {
         const Value other = b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE, size});
         b.call("clEnqueueCopyBuffer", {b.queue(), buffer, other, 0, 0, size});
         return read_whole_later(b, other);
     }},
    {"copy_to",
     [](Builder& b, const Value& buffer) {
         b.call("clEnqueueCopyBuffer", {b.queue(), b.buffer(size), buffer, 0, 0, size});
         return Value();
     }},
    {"map_and_unmap",
     [](Builder& b, const Value& buffer) {
         const Value address =
             b.call("clEnqueueMapBuffer", {b.queue(), buffer, CL_FALSE, CL_MAP_WRITE, 0, size});
         b.call("clEnqueueUnmapMemObject", {b.queue(), buffer, address});
         return Value();
     }},
    {"migration",
     [](Builder& b, const Value& buffer) {
         b.call("clEnqueueMigrateMemObjects", {b.queue(), 2, list({b.buffer(size), buffer})});
         return Value();
     },
     "a migration may have no use for the buffer"},
}};

// Nothing may be released while a user event is open, so other work holds the command back after that.
void write_release_while_pending(Builder& b, const Use& use, bool is_sub_buffer) {
    const size_t origin = is_sub_buffer ? origin_step(b) : 0;
    const Value parent = buffer_in_any_storage(b, origin + size);
    const Value buffer = is_sub_buffer ? sub_buffer(b, parent, origin, size) : parent;
    const Callback destructor = watch(b, parent);
    const Value earlier_read = b.memory(size);
    const Value snapshot = b.memory(size);
    b.assign(destructor.copies_from(), earlier_read);
    b.assign(destructor.copies_to(), snapshot);
    b.assign(destructor.copied_bytes(), size);
    const Value witness = b.buffer(size);
    // A driver may keep an object for as long as a queue or an event knows of it.
    b.scope([&] {
        const Value gate = b.user_event();
        keep_busy(b, b.queue(), {gate});
        read_later(b, b.queue(), witness, earlier_read, size);
        const Value result = use.enqueue(b, buffer);
        complete(b, gate);
        b.release(parent);
        if (is_sub_buffer) b.release(buffer);
        const Values newer = reuse_freed_memory(b, origin + size);
        b.call("clFinish", {b.queue()});
        if (!result.is_null())
            b.expect_bytes(result, size, b.content_of(parent).from(origin), "what the command read");
        for (const Value& each : newer)
            b.expect_in_buffer(each, 0, origin + size, b.content_of(each), "a newer buffer");
    });
    b.await(destructor.calls() == 1, destructor_calls);
    b.expect_bytes(snapshot, size, b.content_of(witness),
                   "what an earlier command had read when the buffer was destroyed", use.doubt);
}

void write_reverse_order(Builder& b) {
    for (const int count : {1, 2, 3, 40}) {
        b.scenario([&] {
            const Value buffer = buffer_in_any_storage(b, 64);
            std::vector<Callback> destructors;
            destructors.reserve(count);
            for (int each = 0; each < count; ++each) destructors.push_back(watch(b, buffer));
            b.release(buffer);
            for (const Callback& each : destructors) b.await(each.calls() >= 1, destructor_calls);
            b.expect_to_stay(destructors.back().calls() == 1, destructor_calls);
            for (size_t each = 0; each < destructors.size(); ++each) {
                b.expect(destructors[each].calls() == 1, destructor_calls);
                b.expect(destructors[each].object() == buffer, "the object that the callback gets");
                if (each > 0)
                    b.expect(destructors[each - 1].order() > destructors[each].order(),
                             "the turn of the callback that was registered earlier");
            }
        });
    }
}

void write_last_reference(Builder& b) {
    const Value buffer = b.buffer(size);
    const Callback destructor = watch(b, buffer);
    for (int each = 0; each < 3; ++each) b.call("clRetainMemObject", {buffer});
    for (int each = 0; each < 3; ++each) {
        b.release(buffer);
        b.expect_to_stay(destructor.calls() == 0, destructor_calls);
        b.require(destructor.calls() == 0, destructor_calls);
        b.scope([&] {
            reuse_freed_memory(b, size);
            b.expect_in_buffer(buffer, 0, size, b.content_of(buffer), "the buffer that is still held");
        });
    }
    b.release(buffer);
    b.await(destructor.calls() == 1, destructor_calls);
}

// The parent and three sub-buffers are released in any order.
void write_family(Builder& b) {
    const size_t step = origin_step(b);
    const Value parent = buffer_in_any_storage(b, 3 * step);
    struct Member {
        Value object;
        size_t origin;
        Callback destructor;
    };
    const Callback of_parent = watch(b, parent);
    std::vector<Member> family = {{parent, 0, of_parent}};
    for (size_t origin = 0; origin < 3 * step; origin += step) {
        const Value child = sub_buffer(b, parent, origin, step);
        family.push_back({child, origin, watch(b, child)});
    }
    b.random.shuffle(family);
    for (size_t gone = 0; gone + 1 < family.size(); ++gone) {
        b.release(family[gone].object);
        const Member& next = family[gone + 1];
        b.require(of_parent.calls() == 0 && next.destructor.calls() == 0,
                  "the number of calls of a live buffer's destructor callback");
        b.scope([&] {
            reuse_freed_memory(b, 3 * step);
            b.expect_in_buffer(next.object, 0, step, b.content_of(parent).from(next.origin),
                               "a buffer that is still held");
        });
    }
    b.release(family.back().object);
    for (const Member& each : family) b.await(each.destructor.calls() == 1, destructor_calls);
}

// An error path that keeps a reference shows as a buffer that is never destroyed.
void write_refused_calls(Builder& b) {
    const Value buffer = b.buffer(size);
    const Callback destructor = watch(b, buffer);
    b.scope([&] {
        const Value memory = b.memory(2 * size);
        const Value queue = b.queue();
        b.attempt("clCreateSubBuffer",
                  {buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, list("size_t", {0, size + 1})}, CL_INVALID_VALUE);
        b.attempt("clEnqueueReadBuffer", {queue, buffer, CL_FALSE, 1, size, memory}, CL_INVALID_VALUE);
        b.attempt("clEnqueueWriteBuffer", {queue, buffer, CL_FALSE, 1, size, memory}, CL_INVALID_VALUE);
        b.attempt("clEnqueueCopyBuffer", {queue, buffer, b.buffer(16), 0, 0, 17}, CL_INVALID_VALUE);
        b.attempt("clEnqueueFillBuffer", {queue, buffer, memory, 1, 1, size}, CL_INVALID_VALUE);
        b.attempt("clEnqueueMapBuffer", {queue, buffer, CL_FALSE, CL_MAP_READ, 1, size}, CL_INVALID_VALUE);
    });
    b.release(buffer);
    b.await(destructor.calls() == 1, destructor_calls);
}

void add_leaks(Api& api) {
    constexpr size_t bytes = 32 << 10;
    const auto add = [&](const char* subject, cl_mem_flags flags, void (*use)(Builder&, const Value&)) {
        api.add("clReleaseMemObject", subject, "no_leak", "a buffer's storage is freed once nothing needs it",
                [=](Builder& b) {
                    const Value memory = b.noise(bytes);
                    b.queue();
                    expect_no_leak(b, by_level(b.level, 500, 1000, 5000), bytes / 4, [&] {
                        use(b, b.call("clCreateBuffer", {b.context(), flags, bytes, memory}));
                    });
                })
            .costs(8);
    };
    add("unused_buffers", CL_MEM_COPY_HOST_PTR, [](Builder&, const Value&) {});
    add("filled_buffers", CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
        [](Builder& b, const Value& buffer) { fill_later(b, b.queue(), buffer, 1, 16); });
    add("mapped_buffers", CL_MEM_COPY_HOST_PTR, [](Builder& b, const Value& buffer) {
        b.call("clEnqueueMapBuffer", {b.queue(), buffer, CL_FALSE, CL_MAP_READ, 0, bytes});
    });
    add("sub_buffers", CL_MEM_COPY_HOST_PTR, [](Builder& b, const Value& buffer) {
        fill_later(b, b.queue(), sub_buffer(b, buffer, origin_step(b), 16), 1, 16);
    });
    api.add("clReleaseMemObject", "sub_buffers_of_one_parent", "no_leak",
            "a sub-buffer is freed before its parent is",
            [](Builder& b) {
                const Value parent = b.buffer(size);
                expect_no_leak(b, 20000, 64, [&] { sub_buffer(b, parent, 0, 16); });
            })
        .at(Level::Quick)
        .costs(8);
}

}  // namespace

void add_buffer_lifetimes(Api& api) {
    add_reference_counting(api, "MemObject", CL_MEM_REFERENCE_COUNT, [](Builder& b) { return b.buffer(64); });
    const char* set = "clSetMemObjectDestructorCallback";
    api.function(set)
        .valid([](Builder& b) {
            return Arguments{b.buffer(64), Callback::function(), b.callback().data};
        })
        .fails(CL_INVALID_VALUE, "null_callback", {"pfn_notify", nullptr});
    api.add(set, "buffer", "reverse_order", "each destructor callback is called once, the last one first",
            write_reverse_order);
    api.add(set, "buffer", "after_last_reference",
            "a buffer is destroyed when its last reference is released", write_last_reference);
    api.add(set, "buffer", "after_refused_calls", "a refused call keeps no reference to a buffer",
            write_refused_calls);
    api.add("clReleaseMemObject", "parent_and_sub_buffers", "in_any_order",
            "a buffer is destroyed only after all its sub-buffers", [](Builder& b) {
                for (int each = 0; each < by_level(b.level, 6, 16, 100); ++each)
                    b.scenario([&] { write_family(b); });
            });
    for (const Use& use : uses) {
        for (const bool is_sub_buffer : {false, true}) {
            api.add(
                "clReleaseMemObject", is_sub_buffer ? "sub_buffer" : "buffer",
                text("before_pending_{}", use.name),
                "a buffer is destroyed when the commands that use it have finished, and no sooner",
                [&use, is_sub_buffer](Builder& b) { write_release_while_pending(b, use, is_sub_buffer); });
        }
    }
    add_leaks(api);
}

}  // namespace clcheck::objects
