// Allocating and freeing.
#include "test_conformance/svm/svm.hpp"

namespace clcheck::svm {
namespace {

constexpr cl_mem_flags fine = CL_MEM_SVM_FINE_GRAIN_BUFFER;
constexpr cl_mem_flags atomics = CL_MEM_SVM_ATOMICS;

size_t largest_type_bytes(const Builder& b) { return b.capabilities().has(Type::Long) ? 128 : 64; }

size_t some_size(Builder& b) {
    const size_t limit = size_t{2} << b.random.below(17);
    return 1 + b.random.below(limit);
}

// They all stay alive, so that a driver cannot give the same lucky address each time.
void align(Builder& b, cl_mem_flags flags, const std::vector<size_t>& alignments) {
    need_shared(b, flags);
    for (const size_t alignment : alignments) {
        const size_t due = alignment != 0 ? alignment : largest_type_bytes(b);
        for (const size_t size : {size_t{1}, size_t{1}, due + 1, some_size(b), some_size(b)}) {
            const Value address = b.call("clSVMAlloc", {b.context(), flags, size, alignment});
            b.own(address);
            if (due <= largest_type_bytes(b))
                b.expect(address != nullptr, text("the address for an alignment of {}", alignment),
                         alignment == 0 ? "" : "a driver may refuse an alignment that it cannot support");
            b.expect(address % due == 0, text("the remainder of an address with an alignment of {}", due));
        }
    }
}

void free_enqueued(Builder& b, const Values& addresses) {
    b.call("clEnqueueSVMFree", {b.queue(), addresses.size(), list("void*", addresses)});
}

// Allocations come and go. Those that stay must keep their bytes.
void churn(Builder& b, const Kind& kind) {
    b.queue();
    std::vector<std::pair<Object, Content>> live;
    for (int turn = 0; turn < by_level(b.level, 24, 96, 600); ++turn) {
        if (live.size() > 4 && b.random.below(5) < 2) {
            b.random.shuffle(live);
            const Value address = live.back().first.handle;
            live.pop_back();
            if (b.random.one_in(2)) {
                b.release(address);
            } else {
                free_enqueued(b, {address});
            }
            continue;
        }
        const size_t size = some_size(b);
        const Object made{
            .handle = allocate_shared(b, kind.flags, size, true), .size = size, .flags = kind.flags};
        const Content noise = b.new_noise();
        on_the_host(b, made, [&] { b.store(made.handle, size, noise); });
        live.emplace_back(made, noise);
    }
    for (const auto& each : live) {
        const Object& kept = each.first;
        b.own(kept.handle);
        on_the_host(b, kept, [&] {
            b.expect_bytes(kept.handle, kept.size, each.second, "an allocation that was not freed");
        });
    }
}

void leak(Builder& b, bool is_enqueued) {
    constexpr int64_t size = 1 << 18;
    need_shared(b, 0);
    b.queue();
    objects::expect_no_leak(b, 16, size / 4, [&] {
        const Values pair = {allocate_shared(b, 0, size, is_enqueued),
                             allocate_shared(b, 0, size, is_enqueued)};
        for (const Value& each : pair)
            b.call("clEnqueueSVMMemFill", {b.queue(), each, list("cl_uint", {7}), 4, size});
        if (is_enqueued) free_enqueued(b, pair);
    });
}

// With a callback the driver frees nothing itself, and takes any pointer.
void leave_to_callback(Builder& b, const Kind& kind) {
    Scene scene(b);
    const Object memory = scene.shared("the memory that the callback keeps", kind, typical_bytes);
    const Callback callback = b.callback();
    const Value gate = b.user_event();
    const Value event = b.enqueue(
        "clEnqueueSVMFree",
        {b.queue(), 1, list("void*", {memory.handle}), Callback::function(), callback.data}, {gate});
    b.call("clFlush", {b.queue()});
    b.expect_to_stay(callback.calls() == 0, "the number of calls of the callback while the command waits");
    objects::complete(b, gate);
    objects::wait_for(b, {event});
    b.await(callback.calls() > 0, "the number of calls of the callback");
    b.expect(callback.object() == b.queue(), "the queue that the callback is given");
    // It may get the memory if that was freed.
    scene.shared("a new allocation", kind, typical_bytes);
    scene.check();
}

struct Request {
    Value flags = CL_MEM_READ_WRITE;
    Value size = 64;
    Value alignment{};
};

void add_refusal(Api& api, std::string_view situation, const std::string& what,
                 const std::function<std::vector<Request>(Builder&)>& requests) {
    api.add("clSVMAlloc", "refused", situation, "clSVMAlloc gives NULL for " + what, [=](Builder& b) {
        allocate_shared(b, CL_MEM_READ_WRITE, 64);
        for (const auto& [flags, size, alignment] : requests(b)) {
            const Value address = b.call("clSVMAlloc", {b.context(), flags, size, alignment});
            b.own(address);
            b.expect(address == nullptr, "what clSVMAlloc returns for " + what);
        }
    });
}

void add_refusals(Api& api) {
    using Requests = std::vector<Request>;
    const auto add = [&](std::string_view situation, const std::string& what, const Requests& requests) {
        add_refusal(api, situation, what, [requests](Builder&) { return requests; });
    };
    add("empty", "a size of 0", {{.size = 0}});
    add("size_overflows", "a size that overflows when it is rounded up", {{.size = -1}, {.size = -64}});
    add("alignment_no_power_of_two", "an alignment that is no power of two",
        {{.alignment = 3}, {.alignment = 12}, {.alignment = 24}, {.alignment = 96}, {.alignment = 127}});
    add("atomics_without_fine_grain", "atomics without fine grain",
        {{atomics}, {CL_MEM_READ_WRITE | atomics}});
    add("two_access_flags", "two access flags",
        {{CL_MEM_READ_WRITE | CL_MEM_READ_ONLY},
         {CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY},
         {CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY}});
    add("flag_of_buffers", "a flag that only buffers have",
        {{CL_MEM_USE_HOST_PTR}, {CL_MEM_ALLOC_HOST_PTR}, {CL_MEM_COPY_HOST_PTR}, {CL_MEM_HOST_NO_ACCESS}});
    add("unknown_flag", "an unknown flag", {{CL_MEM_READ_WRITE | objects::unknown_flag}});
    add_refusal(api, "too_large", "more than CL_DEVICE_MAX_MEM_ALLOC_SIZE", [](Builder& b) {
        return Requests{{.size = b.device_info("cl_ulong", CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1}};
    });
    add_refusal(api, "not_claimed", "a kind that the device does not claim", [](Builder& b) {
        Builder::need(!claims_shared(b, fine | atomics), "a device without atomics on shared virtual memory");
        return Requests{{claims_shared(b, fine) ? fine | atomics : fine}};
    });
}

void add_for_kind(Api& api, const Kind& kind) {
    api.add("clEnqueueSVMFree", kind.name, "left_to_its_callback",
            "the callback is called in the command's turn, and frees the memory in the driver's place",
            [&](Builder& b) { leave_to_callback(b, kind); })
        .at(Level::Quick);
    if (kind.flags == system_memory) return;
    const auto add_alignments = [&](std::string_view situation, const std::vector<size_t>& alignments) {
        api.add("clSVMAlloc", kind.name, situation,
                "an allocation has the alignment that was asked for, or else that of the largest type",
                [=, &kind](Builder& b) { align(b, kind.flags, alignments); });
    };
    add_alignments("default_alignment", {0, 0, 0});
    add_alignments("each_alignment", {1, 2, 4, 8, 16, 32, 64, 128});
    api.add("clSVMAlloc", kind.name, "alignment_past_largest_type",
            "a larger alignment than that of any type is kept or refused",
            [&](Builder& b) {
                align(b, kind.flags, {256, 4096, 65536});
            })
        .only_warns("the alignment must not exceed the largest type");
    api.add("clSVMAlloc", kind.name, "each_access_flag", "each access flag, or none, goes with each grain",
            [&](Builder& b) {
                for (const cl_mem_flags access : {0, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY})
                    allocate_shared(b, (kind.flags & (fine | atomics)) | access, some_size(b));
            });
    api.add("clSVMFree", kind.name, "among_live_allocations",
            "live allocations share no byte, and freeing one leaves the others alone",
            [&](Builder& b) { churn(b, kind); });
}

}  // namespace

void add_allocations(Api& api) {
    for (const char* name : {"coarse_grained", "fine_grained", "fine_grained_with_atomics", "system_memory"})
        add_for_kind(api, kind_named(name));
    add_refusals(api);
    api.add("clSVMFree", "null_pointer", "changes_nothing", "clSVMFree does nothing for NULL",
            [](Builder& b) {
                Scene scene(b);
                scene.shared("an allocation", kind_named("coarse_grained"), typical_bytes);
                b.call("clSVMFree", {b.context(), nullptr});
                scene.check();
            });
    for (const bool is_enqueued : {false, true})
        api.add(is_enqueued ? "clEnqueueSVMFree" : "clSVMFree", "coarse_grained", "leaks_nothing",
                "freed memory is given back", [=](Builder& b) { leak(b, is_enqueued); })
            .at(Level::Quick);
}

}  // namespace clcheck::svm
