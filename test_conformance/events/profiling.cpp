// clGetEventProfilingInfo.
#include "test_conformance/events/parts.hpp"

namespace clcheck::objects {
namespace {

constexpr const char* get_time = "clGetEventProfilingInfo";
// In the order in which a command reaches them.
constexpr std::array<cl_profiling_info, 5> moments = {
    CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START,
    CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_COMPLETE};

int version_of(cl_profiling_info moment) { return moment == CL_PROFILING_COMMAND_COMPLETE ? 200 : 100; }

Value profiled_queue(Builder& b, cl_command_queue_properties more = 0) {
    return b.new_queue(CL_QUEUE_PROFILING_ENABLE | more);
}

Value time_of(Builder& b, const Value& event, cl_profiling_info moment) {
    return b.info("cl_ulong", get_time, {event, moment});
}

// Two readings may be rounded differently.
void expect_no_later(Builder& b, const Value& earlier, const Value& later, const std::string& about) {
    b.expect(earlier - later <= b.device_info("size_t", CL_DEVICE_PROFILING_TIMER_RESOLUTION),
             "the nanoseconds by which " + about);
}

void add_time_queries(Api& api) {
    Described info = api.function(get_time);
    info.valid([](Builder& b) {
        return Arguments{finished_command(b, profiled_queue(b)), CL_PROFILING_COMMAND_END};
    });
    for (size_t place = 0; place < moments.size(); ++place) {
        info.query(moments[place], "cl_ulong",
                   "never changes, and is not before the moment that comes before it",
                   [place](Builder& b, const Reply& reply) {
                       const Value event = reply.call["event"];
                       b.expect(time_of(b, event, moments[place]) - reply.value == 0,
                                "the change in the time, asked again");
                       if (place > 0)
                           b.expect(reply.value - time_of(b, event, moments[place - 1]) >= 0,
                                    "the nanoseconds since the moment before");
                   })
            .since(version_of(moments[place]));
    }
}

void add_unavailable(Api& api) {
    const auto add = [&](const char* situation, Value (*make)(Builder&)) {
        api.add(get_time, "CL_PROFILING_INFO_NOT_AVAILABLE", situation,
                "only a completed command of a queue with CL_QUEUE_PROFILING_ENABLE has times",
                [make](Builder& b) {
                    const Value event = make(b);
                    const Value time = b.variable("cl_ulong");
                    for (const cl_profiling_info moment : moments) {
                        if (b.version() >= version_of(moment))
                            b.attempt(get_time, {event, moment, sizeof(cl_ulong), address_of(time)},
                                      CL_PROFILING_INFO_NOT_AVAILABLE);
                    }
                });
    };
    add("queue_without_profiling", [](Builder& b) {
        finished_command(b, profiled_queue(b));
        return finished_command(b, b.queue());
    });
    add("pending_command", [](Builder& b) {
        const Value queue = profiled_queue(b);
        return PendingRead(b, queue, {b.user_event()}).event;
    });
    add("open_user_event", [](Builder& b) { return b.user_event(); });
    add("completed_user_event", [](Builder& b) {
        Value event = b.user_event();
        const PendingRead read(b, profiled_queue(b), {event});
        complete(b, event);
        wait_for(b, {read.event});
        return event;
    });
}

// Copies, each of which comes after the one before: through its wait list, or else by the order of its queue.
void write_chain(Builder& b, const Values& queues, bool has_lists) {
    const size_t size = by_level<size_t>(b.level, 1 << 12, 1 << 16, 1 << 20);
    const Values buffers = {b.buffer(size), b.buffer(size)};
    Values events;
    for (size_t each = 0; each < 8; ++each) {
        const Value& queue = queues[each % queues.size()];
        events.push_back(b.enqueue("clEnqueueCopyBuffer",
                                   {queue, buffers[each % 2], buffers[1 - each % 2], 0, 0, size},
                                   has_lists && each > 0 ? Values{events.back()} : Values{}));
        if (queues.size() > 1) b.call("clFlush", {queue});
    }
    wait_for(b, events);
    for (size_t each = 1; each < events.size(); ++each) {
        const Value end = time_of(b, events[each - 1], CL_PROFILING_COMMAND_END);
        expect_no_later(b, end, time_of(b, events[each], CL_PROFILING_COMMAND_START),
                        "a command starts before the one that it follows has ended");
        const Value queued = time_of(b, events[each - 1], CL_PROFILING_COMMAND_QUEUED);
        expect_no_later(b, queued, time_of(b, events[each], CL_PROFILING_COMMAND_QUEUED),
                        "a command is queued before the one that was enqueued first");
    }
}

// The time at which a command was queued must not be taken when it runs, nor its start when it is queued.
void write_held_command(Builder& b) {
    const Value queue = profiled_queue(b);
    const Value other_queue = profiled_queue(b);
    const Value gate = b.user_event();
    const PendingRead held(b, queue, {gate});
    expect_not_to_start(b, held.event, "a read behind an open user event");
    const PendingRead later(b, other_queue);
    b.call("clFlush", {other_queue});
    b.await(status_of_event(later.event) == CL_COMPLETE, "the status of a read in another queue",
            "a queue need not make progress while another waits");
    expect_not_to_start(b, held.event, "a read behind an open user event");
    complete(b, gate);
    wait_for(b, {held.event, later.event});
    const Value queued = time_of(b, held.event, CL_PROFILING_COMMAND_QUEUED);
    const Value start = time_of(b, held.event, CL_PROFILING_COMMAND_START);
    expect_no_later(b, queued, time_of(b, later.event, CL_PROFILING_COMMAND_QUEUED),
                    "a command is queued before the one that was enqueued first");
    expect_no_later(b, time_of(b, later.event, CL_PROFILING_COMMAND_END), start,
                    "a command starts before its user event was completed");
}

}  // namespace

void add_profiling(Api& api) {
    add_time_queries(api);
    add_unavailable(api);
    const char* rule = "the times of commands come from one clock of the device, and agree with their order";
    api.add(get_time, "in_order_queue", "times_follow_order", rule,
            [](Builder& b) { write_chain(b, {profiled_queue(b)}, false); });
    api.add(get_time, "out_of_order_queue", "times_follow_wait_lists", rule, [](Builder& b) {
        write_chain(b, {profiled_queue(b, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)}, true);
    });
    api.add(get_time, "two_queues", "times_follow_wait_lists", rule, [](Builder& b) {
        write_chain(b, {profiled_queue(b), profiled_queue(b)}, true);
    });
    api.add(get_time, "two_queues", "times_follow_user_event", rule, write_held_command);
}

}  // namespace clcheck::objects
