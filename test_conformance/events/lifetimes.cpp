// When queues and events are destroyed.
#include "test_conformance/events/parts.hpp"

namespace clcheck::objects {
namespace {

// Each leaves queues and events for the end of its scope to release.
struct Work {
    const char* name;
    void (*write)(Builder& b, const Value& queue, const Value& buffer);
};

constexpr std::array<Work, 4> works = {{
    {"commands",
     [](Builder& b, const Value& queue, const Value& buffer) {
         const Value first = fill_later(b, queue, buffer, 1, 16);
         b.call("clEnqueueFillBuffer", {queue, buffer, list("cl_uchar", {2}), 1, 0, 16, 1, list({first})});
     }},
    {"markers",
     [](Builder& b, const Value& queue, const Value&) {
         b.enqueue("clEnqueueBarrierWithWaitList", {queue},
                   {b.enqueue("clEnqueueMarkerWithWaitList", {queue})});
     }},
    {"user_events", [](Builder& b, const Value& queue,
                       const Value& buffer) { fill_later(b, queue, buffer, 1, 16, {b.user_event()}); }},
    {"finished_events_in_lists",
     [](Builder& b, const Value& queue, const Value& buffer) {
         const Value first = fill_later(b, queue, buffer, 1, 16);
         wait_for(b, {first});
         fill_later(b, queue, buffer, 2, 16, {first, first});
     }},
}};

// A queue or an event that is never destroyed keeps its context alive.
void write_context_ends(Builder& b, const Work& work, const Ordering& ordering) {
    const Callback destructor = b.callback();
    b.scope([&] {
        b.call("clSetContextDestructorCallback",
               {b.use_own_context(), Callback::function(), destructor.data});
        const Value queue = b.new_queue(ordering.properties);
        work.write(b, queue, b.buffer(16));
    });
    b.await(destructor.calls() == 1, "the number of calls of the context's destructor callback");
}

void write_event_outlives_queue(Builder& b) {
    const Value queue = b.new_queue(CL_QUEUE_PROFILING_ENABLE);
    const Value event = finished_command(b, queue);
    const Value end = b.info("cl_ulong", "clGetEventProfilingInfo", {event, CL_PROFILING_COMMAND_END});
    b.release(queue);
    // They may take the place of the one that was freed.
    for (int each = 0; each < 3; ++each) b.new_queue();
    b.expect(b.info("cl_context", "clGetEventInfo", {event, CL_EVENT_CONTEXT}) == b.context(),
             "CL_EVENT_CONTEXT");
    b.expect(status_of_event(event) == CL_COMPLETE, "the status of the event");
    b.expect(b.info("cl_ulong", "clGetEventProfilingInfo", {event, CL_PROFILING_COMMAND_END}) - end == 0,
             "the change in the event's end time");
    const PendingRead read(b, b.queue(), {event});
    wait_for(b, {event, read.event});
    read.expect_done(b, "the memory of a read that waits for the event");
}

void write_released_while_awaited(Builder& b) {
    const Value buffer = b.buffer(payload);
    const Value memory = b.memory(payload);
    const Value other_queue = b.new_queue();
    const Value gate = b.user_event();
    const Value fill = fill_later(b, other_queue, buffer, 0x3c, payload, {gate});
    const Value read = read_later(b, b.queue(), buffer, memory, payload, {fill});
    b.release(fill);
    // They may take the place of an event that was freed too early.
    for (int each = 0; each < 3; ++each) complete(b, b.user_event());
    expect_not_to_start(b, read, "a read that waits for the released event");
    b.release(read);
    complete(b, gate);
    b.release(gate);
    b.call("clFlush", {other_queue});
    b.call("clFinish", {b.queue()});
    b.expect_bytes(memory, payload, Content::repeating({0x3c}), "the memory of the read");
}

void add_leaks(Api& api) {
    const char* rule = "a queue or an event is destroyed once nothing needs it";
    constexpr int64_t tolerated_bytes = 96;
    for (const Work& work : works) {
        for (const Ordering& ordering : orderings)
            api.add("clReleaseEvent", ordering.name, text("context_ends_after_{}", work.name), rule,
                    [=](Builder& b) { write_context_ends(b, work, ordering); });
        api.add("clReleaseEvent", work.name, "no_leak", rule,
                [=](Builder& b) {
                    const Value buffer = b.buffer(16);
                    const Value queue = b.queue();
                    expect_no_leak(b, by_level(b.level, 0, 2000, 20000), tolerated_bytes,
                                   [&] { work.write(b, queue, buffer); });
                })
            .at(Level::Quick)
            .costs(8);
    }
    api.add("clReleaseCommandQueue", "used_queues", "no_leak", rule,
            [](Builder& b) {
                expect_no_leak(b, by_level(b.level, 0, 1000, 10000), 2 * tolerated_bytes,
                               [&] { b.call("clEnqueueMarkerWithWaitList", {b.new_queue()}); });
            })
        .at(Level::Quick)
        .costs(8);
}

}  // namespace

void add_event_lifetimes(Api& api) {
    add_reference_counting(api, "CommandQueue", CL_QUEUE_REFERENCE_COUNT,
                           [](Builder& b) { return b.new_queue(); });
    add_reference_counting(api, "Event", CL_EVENT_REFERENCE_COUNT, [](Builder& b) {
        Value event = b.user_event();
        complete(b, event);
        return event;
    });
    api.add("clReleaseCommandQueue", "in_order_queue", "its_events_stay_valid",
            "an event is valid until its own last release", write_event_outlives_queue);
    api.add("clReleaseEvent", "command", "while_awaited",
            "an event lives on for as long as its command is pending or another waits for it",
            write_released_while_awaited);
    add_leaks(api);
}

}  // namespace clcheck::objects
