// Markers and barriers, one at a time.
#include "test_conformance/events/parts.hpp"

namespace clcheck::objects {
namespace {

// A command that waits for its list if it has one, and else for all commands before it.
struct Fence {
    // Gives its event, or null where it has none.
    Value enqueue(Builder& b, const Value& queue, const Values& waits) const {
        if (function.ends_with("WithWaitList")) return b.enqueue(function, {queue}, waits);
        if (function == "clEnqueueMarker") {
            Value event = b.variable("cl_event");
            b.call(function, {queue, address_of(event)});
            return event;
        }
        b.call(function, has_list ? Arguments{queue, waits.size(), list(waits)} : Arguments{queue});
        return {};
    }

    std::string_view function;
    bool has_list;
    // It holds back the commands after it.
    bool is_barrier;
};

constexpr std::array<Fence, 6> fences = {{{"clEnqueueMarkerWithWaitList", false, false},
                                          {"clEnqueueMarkerWithWaitList", true, false},
                                          {"clEnqueueBarrierWithWaitList", false, true},
                                          {"clEnqueueBarrierWithWaitList", true, true},
                                          {"clEnqueueMarker", false, false},
                                          {"clEnqueueBarrier", false, true}}};
constexpr Fence wait_for_events = {"clEnqueueWaitForEvents", true, true};

// Of `count` fills, one is behind a user event. The fence follows, `repeats` times, and then a read of that
// fill's buffer. A driver that has started nothing yet must get it right as well as one that has.
void write_fence(Builder& b, const Fence& fence, const Ordering& ordering, size_t count, size_t held,
                 int repeats, bool flushes) {
    const Value queue = b.new_queue(ordering.properties);
    // With a list, only that list may be what orders the two.
    const Value filling = fence.has_list ? b.new_queue(ordering.properties) : queue;
    const Value buffer = b.buffer(payload);
    const Value gate = b.user_event();
    Values fills;
    for (size_t each = 0; each < count; ++each)
        fills.push_back(each == held ? fill_later(b, filling, buffer, 0x3c, payload, {gate})
                                     : fill_later(b, filling, b.buffer(16), 1, 16));
    if (flushes) b.call("clFlush", {filling});
    Value event;
    for (int each = 0; each < repeats; ++each)
        event = fence.enqueue(b, queue, fence.has_list ? fills : Values{});
    const Value memory = b.memory(payload);
    const Value read =
        read_later(b, queue, buffer, memory, payload, fence.is_barrier ? Values{} : Values{event});
    if (flushes) b.call("clFlush", {queue});
    if (!event.is_null())
        b.expect(status_of_event(event) > CL_COMPLETE,
                 "the status of a marker or barrier that must still wait");
    expect_not_to_start(b, read, "the read after it");
    complete(b, gate);
    if (fence.has_list) b.call("clFlush", {filling});
    wait_for(b, {read});
    b.expect_bytes(memory, payload, Content::repeating({0x3c}), "the memory of the read after it");
}

void add_waiting_of(Api& api, const Fence& fence, const Ordering& ordering, bool flushes, Level level) {
    const char* awaited = fence.has_list ? "list" : "earlier_commands";
    api.add(fence.function, ordering.name, text("{}waits_for_{}", flushes ? "flushed_" : "", awaited),
            text("the command waits for {}{}",
                 fence.has_list ? "each event of its list" : "all earlier commands of its queue",
                 fence.is_barrier ? ", and holds back all later ones" : ""),
            [=](Builder& b) {
                for (const auto& [count, held] :
                     {std::pair<size_t, size_t>{1, 0}, {3, 0}, {3, 1}, {3, 2}, {40, b.random.below(40)}}) {
                    const int repeats = held == 1 ? 3 : 1;
                    b.scenario([&, count = count, held = held] {
                        write_fence(b, fence, ordering, count, held, repeats, flushes);
                    });
                }
            })
        .at(level);
}

// The second waits only for an event that has completed, and the first barrier holds it back all the same.
void write_behind_barrier(Builder& b, const Fence& second, const Ordering& ordering) {
    const Value queue = b.new_queue(ordering.properties);
    const Value finished = finished_command(b, queue);
    const Value gate = b.user_event();
    b.enqueue("clEnqueueBarrierWithWaitList", {queue}, {gate});
    second.enqueue(b, queue, {finished});
    const PendingRead read(b, queue);
    b.call("clFlush", {queue});
    expect_not_to_start(b, read.event, "a read behind a barrier that must still wait");
}

void write_event(Builder& b, const Fence& fence, const Ordering& ordering) {
    const Value queue = b.new_queue(ordering.properties | CL_QUEUE_PROFILING_ENABLE);
    // First on an empty queue, and then on one whose commands have all ended.
    for (int turn = 0; turn < 2; ++turn) {
        const Value event = fence.enqueue(b, queue, {});
        b.expect(b.info("cl_command_type", "clGetEventInfo", {event, CL_EVENT_COMMAND_TYPE}) ==
                     (fence.is_barrier ? CL_COMMAND_BARRIER : CL_COMMAND_MARKER),
                 "CL_EVENT_COMMAND_TYPE");
        b.expect(b.info("cl_command_queue", "clGetEventInfo", {event, CL_EVENT_COMMAND_QUEUE}) == queue,
                 "CL_EVENT_COMMAND_QUEUE");
        b.call("clFlush", {queue});
        await_completion(b, event, "a marker or barrier with nothing to wait for");
        wait_for(b, {event});
        Value before;
        for (cl_profiling_info moment = CL_PROFILING_COMMAND_QUEUED; moment <= CL_PROFILING_COMMAND_END;
             ++moment) {
            const Value time = b.info("cl_ulong", "clGetEventProfilingInfo", {event, moment});
            if (!before.is_null())
                b.expect(time - before >= 0, "the nanoseconds from the moment before to " +
                                                 constant_name("cl_profiling_info", moment));
            before = time;
        }
        finished_command(b, queue);
    }
}

// The cases of this function have no valid call as their control, and most are left to `full`: a driver that
// lacks it dies in each.
void add_wait_for_events(Api& api) {
    add_waiting_of(api, wait_for_events, orderings[0], false, Level::Smoke);
    add_waiting_of(api, wait_for_events, orderings[1], true, Level::Full);
    const auto add = [&](cl_int code, const char* situation, const char* rule, const MakeCall& make) {
        api.add(wait_for_events.function, code_name(code), situation, rule,
                [=](Builder& b) { b.attempt(wait_for_events.function, make(b), code); })
            .at(Level::Full);
    };
    add(CL_INVALID_COMMAND_QUEUE, "null_command_queue", "a null queue is refused", [](Builder& b) {
        return Arguments{nullptr, 1, list({finished_command(b, b.queue())})};
    });
    add(CL_INVALID_VALUE, "no_events", "an empty list is refused", [](Builder& b) {
        return Arguments{b.queue(), 0, list({finished_command(b, b.queue())})};
    });
    add(CL_INVALID_VALUE, "null_list", "a null list is refused", [](Builder& b) {
        return Arguments{b.queue(), 1, nullptr};
    });
    add(CL_INVALID_CONTEXT, "foreign_queue", "the events and the queue have one context", [](Builder& b) {
        return Arguments{b.new_queue(0, b.other_context()), 1, list({finished_command(b, b.queue())})};
    });
}

}  // namespace

void add_markers(Api& api) {
    for (const char* function :
         {"clEnqueueMarkerWithWaitList", "clEnqueueBarrierWithWaitList", "clEnqueueBarrier"})
        api.function(function).valid([](Builder& b) { return Arguments{b.queue()}; });
    api.function("clEnqueueMarker")
        .valid([](Builder& b) { return Arguments{b.queue()}; })
        .fails(CL_INVALID_VALUE, "null_event", {"event", nullptr});
    for (const Fence& fence : fences) {
        for (const Ordering& ordering : orderings) {
            add_waiting_of(api, fence, ordering, false, Level::Smoke);
            add_waiting_of(api, fence, ordering, true, Level::Quick);
            if (fence.has_list) {
                api.add(fence.function, ordering.name, "behind_waiting_barrier",
                        "a barrier holds back all later commands, whatever follows it",
                        [=](Builder& b) { write_behind_barrier(b, fence, ordering); })
                    .at(Level::Quick);
            }
            if (fence.has_list || fence.function == "clEnqueueBarrier") continue;
            api.add(fence.function, ordering.name, "with_nothing_to_wait_for",
                    "the command completes, and its event has its type, its queue and times in order",
                    [=](Builder& b) { write_event(b, fence, ordering); });
        }
    }
    add_wait_for_events(api);
}

}  // namespace clcheck::objects
