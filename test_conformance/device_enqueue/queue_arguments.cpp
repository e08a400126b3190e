// Which queue a kernel gets, and what depends on a queue's properties. No case here leaves a default queue
// in the shared context.
#include "harness/catalogue/procedure.hpp"
#include "test_conformance/device_enqueue/device_enqueue.hpp"

namespace clcheck::device_enqueue {
namespace {

Value kernel_named(Builder& b, const std::string& name) {
    return parent_kernel(b, kernel_file("enqueue_queues.cl"), name);
}

void check_two_queues(Builder& b, bool are_distinct) {
    const Value first = roomy_queue(b, 0);
    Builder::need(!are_distinct || b.number(CL_DEVICE_MAX_ON_DEVICE_QUEUES) >= 2, "two queues on the device");
    const uint32_t word = random_words(b, 1).front();
    Family{kernel_named(b, "two_queues"), {word}, {first, are_distinct ? roomy_queue(b, 0) : first}}.expect(
        b, {word, word}, "what the two children copied");
}

void check_profiling(Builder& b) {
    constexpr int64_t hour = int64_t{3600} * 1000 * 1000 * 1000;
    const Value queue = roomy_queue(b, CL_QUEUE_PROFILING_ENABLE);
    b.use_queue(b.new_queue(CL_QUEUE_PROFILING_ENABLE));
    const Value out = Family{kernel_named(b, "profiled"), {77}, {queue}}.run(b, 5);
    b.require(load("cl_uint", out, 4) == 77, "what the grandchild copied");
    const Value to_end = load("cl_long", out);
    const Value to_completion = load("cl_long", out, 1);
    b.expect(to_end >= 0 && to_end < hour, "the nanoseconds to the child's end");
    b.expect(to_completion >= to_end && to_completion < hour, "the nanoseconds to the child's completion");
}

void check_failure(Builder& b) {
    b.need("queues on the device");
    b.use_own_context();
    const Value queue = roomy_queue(b, 0);
    const Value parent =
        launch_groups(b, kernel_named(b, "failing_gate"), {b.buffer(12), b.buffer(4), b.buffer(4), queue});
    // The release flushes. What a clFinish would return is the driver's choice by now.
    b.release(b.queue());
    b.await(status_of_event(parent) <= CL_COMPLETE, "the status of the parent");
    b.expect(status_of_event(parent) < 0, "the status of the parent");
}

void add_builtins(Catalogue& catalogue) {
    BuiltinCases cases(suite, anchor);
    cases.add(
        "get_default_queue", "queue_t", "before_and_after_creation",
        "is CLK_NULL_QUEUE until the host has made a default queue", [](Builder& b) {
            b.need("queues on the device");
            b.use_own_context();
            const char* source =
                "kernel void ask(PARAMETERS) { out[0] = QUEUE == CLK_NULL_QUEUE ? 1 : 2; }\n";
            const Family family{parent_kernel(b, source, "ask")};
            b.expect(load("cl_uint", family.run(b, 1)) == 1, "1 for no default queue, before there is one");
            roomy_queue(b);
            b.expect(load("cl_uint", family.run(b, 1)) == 2, "2 for a default queue, once there is one");
        });
    cases.add("enqueue_kernel", "queue_t", "given_to_the_parent",
              "a kernel may enqueue to a queue that it is given",
              [](Builder& b) { check_two_queues(b, false); });
    cases.add("enqueue_kernel", "queue_t", "event_of_another_queue",
              "a child may wait for an event of another queue on the device",
              [](Builder& b) { check_two_queues(b, true); });
    cases.add("capture_event_profiling_info", "clk_event_t", "child_with_a_child",
              "stores the times from a command's start to its end and to its completion", check_profiling);
    cases
        .add("set_user_event_status", "clk_event_t", "failure_reaches_the_host",
             "a parent ends with an error if one of its children is terminated", check_failure)
        .only_warns(
            "the specification does not say what a failed event on the device does to those that wait")
        .at(Level::Quick);
    cases.add_to(catalogue);
}

void add_host_functions(Catalogue& catalogue) {
    Api api(suite);
    const char* type = "cl_command_queue";
    api.function("clSetKernelArg")
        .without("kernel")
        .valid([type](Builder& b) {
            return Arguments{kernel_named(b, "two_queues"), 3, sizeof(cl_command_queue),
                             list(type, {roomy_queue(b, 0)})};
        })
        .fails(CL_INVALID_DEVICE_QUEUE, "host_queue",
               {"arg_value", [type](Builder& b) { return list(type, {b.queue()}); }})
        .fails(CL_INVALID_DEVICE_QUEUE, "null_queue", {"arg_value", list(type, {nullptr})})
        .fails(CL_INVALID_ARG_SIZE, "short_queue_handle", {"arg_size", sizeof(cl_command_queue) - 1});
    api.add("clGetEventProfilingInfo", "CL_PROFILING_COMMAND_COMPLETE", "parent_kernel",
            "a parent is complete when its children are, which is not before its own end", [](Builder& b) {
                const Value queue = roomy_queue(b, CL_QUEUE_PROFILING_ENABLE);
                const Value status = buffer_of(b, 12, content_of({0}));
                const Value out = buffer_of(b, 8, content_of({0}));
                const Value in = b.buffer(4);
                b.use_queue(b.new_queue(CL_QUEUE_PROFILING_ENABLE));
                const Value parent =
                    launch_groups(b, kernel_named(b, "two_queues"), {status, out, in, queue, queue});
                wait_for(b, {parent});
                // Only the event orders this queue's read.
                b.use_queue(b.new_queue());
                b.expect_in_buffer(out, 0, 4, b.content_of(in), "what the last child copied");
                const auto time = [&](cl_profiling_info query) {
                    return b.info("cl_ulong", "clGetEventProfilingInfo", {parent, query});
                };
                const Value end = time(CL_PROFILING_COMMAND_END);
                b.expect(time(CL_PROFILING_COMMAND_COMPLETE) - end >= 0,
                         "the time from the end to the completion");
            });
    api.add_to(catalogue);
}

}  // namespace

void add_queue_arguments(Catalogue& catalogue) {
    add_builtins(catalogue);
    add_host_functions(catalogue);
}

}  // namespace clcheck::device_enqueue
