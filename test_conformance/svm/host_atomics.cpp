// Atomics that the host and a running kernel share. No kernel waits for the host.
#include "test_conformance/svm/svm.hpp"

namespace clcheck::svm {
namespace {

constexpr const char* source = R"(#define RELAXED memory_order_relaxed, memory_scope_all_svm_devices
kernel void count(global atomic_uint* counter, uint turns, uint exchanges) {
    for (uint turn = 0; turn < turns; ++turn) {
        if (exchanges) {
            uint seen = atomic_load_explicit(counter, RELAXED);
            while (!atomic_compare_exchange_weak_explicit(counter, &seen, seen + 1, memory_order_relaxed, RELAXED)) {}
        } else {
            atomic_fetch_add_explicit(counter, 1, RELAXED);
        }
    }
}
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_order_acq_rel)
kernel void publish(global atomic_uint* flags, uint size, global const uchar* from, global uchar* to) {
    const size_t item = get_global_id(0);
    for (size_t at = item * size; at < (item + 1) * size; ++at) to[at] = from[at];
    atomic_store_explicit(flags + item, 1, memory_order_release, memory_scope_all_svm_devices);
}
#endif
)";

// Sequentially consistent. Gives what the counter held before.
Value count_on_host(Builder& b, const Value& counter) {
    return b.variable("cl_uint",
                      Value({.kind = Node::Kind::Helper, .name = "count_atomically", .operands = {counter}}));
}

// The first argument of the kernel is so many counters, which hold 0.
struct Setup {
    Setup(Builder& b, const Kind& kind, const char* name, size_t count) : scene(b) {
        need_shared(b, kind.flags | CL_MEM_SVM_ATOMICS);
        if (b.version() >= 300) b.need("__opencl_c_atomic_scope_all_devices");
        const Object memory = scene.shared("the memory around the counters", kind, 4 * count + 64);
        const size_t offset = 4 * b.random.below(16);
        counters = memory.handle + offset;
        b.store(counters, 4 * count, Content::repeating({0}));
        memory.write(offset, 4 * count, std::nullopt);
        kernel = kernel_of(b, source, name);
        b.call("clSetKernelArgSVMPointer", {kernel, 0, counters});
    }

    Value start(Builder& b, size_t items) const {
        Values arguments = launch_arguments(kernel, items);
        arguments.insert(arguments.begin(), b.queue());
        Value event = b.enqueue("clEnqueueNDRangeKernel", arguments);
        b.call("clFlush", {b.queue()});
        return event;
    }

    Scene scene;
    Value counters;
    Value kernel;
};

void count_together(Builder& b, const Kind& kind, bool exchanges) {
    constexpr size_t items = 16;
    const size_t turns = by_level<size_t>(b.level, 1 << 12, 1 << 17, 1 << 19);
    const Setup setup(b, kind, "count", 1);
    b.set_argument(setup.kernel, 1, "cl_uint", 0);
    b.set_argument(setup.kernel, 2, "cl_uint", exchanges);
    // A driver may compile at the first launch, for longer than the host waits.
    objects::wait_for(b, {setup.start(b, items)});
    b.set_argument(setup.kernel, 1, "cl_uint", turns);
    const Value event = setup.start(b, items);
    const Value total = load("cl_uint", setup.counters);
    b.await(total != 0 || status_of_event(event) <= CL_COMPLETE, "the counter of a flushed kernel");
    b.repeat(turns, [&](const Value&) { count_on_host(b, setup.counters); });
    objects::wait_for(b, {event});
    b.expect(total == (items + 1) * turns, "the counter that the host and the kernel have added to");
    setup.scene.check();
}

// The host makes no call between the flush and its look at the bytes.
void publish(Builder& b, const Kind& kind) {
    constexpr size_t items = 8;
    const size_t size = b.random.between(1000, 40000);
    Setup setup(b, kind, "publish", items);
    if (b.version() >= 300) b.need("__opencl_c_atomic_order_acq_rel");
    const Object from = setup.scene.shared("the source", kind, items * size);
    const Object to = setup.scene.shared("the target", kind, items * size);
    b.call("clSetKernelArgSVMPointer", {setup.kernel, 2, from.handle});
    b.call("clSetKernelArgSVMPointer", {setup.kernel, 3, to.handle});
    // The first launch moves nothing, and lets the driver compile.
    b.set_argument(setup.kernel, 1, "cl_uint", 0);
    objects::wait_for(b, {setup.start(b, items)});
    b.store(setup.counters, 4 * items, Content::repeating({0}));
    b.set_argument(setup.kernel, 1, "cl_uint", size);
    const Value event = setup.start(b, items);
    to.copy(0, to.size, from, 0);
    for (size_t item = 0; item < items; ++item) {
        const Value flag = setup.counters + 4 * item;
        b.await(load("cl_uint", flag) != 0, "the flag that a work-item sets");
        b.expect(count_on_host(b, flag) == 1, "the flag that a work-item has set");
        View(to, item * size, size, to.handle + item * size).expect(b, ", once its flag is set");
    }
    objects::wait_for(b, {event});
    setup.scene.check();
}

}  // namespace

void add_host_atomics(Api& api) {
    const char* function = "clSetKernelArgSVMPointer";
    for (const char* name : {"fine_grained_with_atomics", "system_memory"}) {
        const Kind& kind = kind_named(name);
        for (const bool exchanges : {false, true})
            api.add(function, name, exchanges ? "exchanged_with_the_host" : "counted_with_the_host",
                    "no update is lost when the host and a kernel use atomics on one counter",
                    [=, &kind](Builder& b) { count_together(b, kind, exchanges); });
        api.add(function, name, "published_to_the_host",
                "the host sees what a work-item wrote before a release, once it has acquired that",
                [&](Builder& b) { publish(b, kind); });
    }
}

}  // namespace clcheck::svm
