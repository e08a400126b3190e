// clFlush, clFinish and clWaitForEvents.
#include "test_conformance/events/parts.hpp"

namespace clcheck::objects {
namespace {

// Each waits for work that takes a while, so that a call which returns early shows.
std::vector<PendingRead> slow_reads(Builder& b, const Value& queue, size_t count) {
    const Value gate = b.user_event();
    const Value busy = keep_busy(b, queue, {gate});
    std::vector<PendingRead> reads;
    reads.reserve(count);
    while (reads.size() < count) reads.emplace_back(b, queue, Values{busy});
    complete(b, gate);
    return reads;
}

void expect_all_done(Builder& b, const std::vector<PendingRead>& reads) {
    for (auto each = reads.rbegin(); each != reads.rend(); ++each) {
        b.expect(status_of_event(each->event) == CL_COMPLETE, "the status of a read that was waited for");
        each->expect_done(b, "the memory of a read that was waited for");
    }
}

Values events_of(const std::vector<PendingRead>& reads) {
    Values events;
    for (const PendingRead& each : reads) events.push_back(each.event);
    return events;
}

void add_flushes(Api& api, const Ordering& ordering) {
    const auto add = [&](const char* function, const char* situation, void (*flush)(Builder&, const Value&)) {
        api.add(function, ordering.name, situation,
                "the call flushes the queue, so all its commands complete with no further call",
                [=](Builder& b) {
                    const Value queue = b.new_queue(ordering.properties);
                    const std::vector<PendingRead> reads = slow_reads(b, queue, 3);
                    flush(b, queue);
                    for (const PendingRead& each : reads)
                        await_completion(b, each.event, "a read that was flushed");
                    wait_for(b, events_of(reads));
                    expect_all_done(b, reads);
                });
    };
    add("clFlush", "starts_commands", [](Builder& b, const Value& queue) { b.call("clFlush", {queue}); });
    add("clFlush", "implied_by_blocking_read", [](Builder& b, const Value& queue) {
        b.call("clEnqueueReadBuffer", {queue, b.buffer(16), CL_TRUE, 0, 16, b.memory(16)});
    });
    add("clFlush", "implied_by_blocking_write", [](Builder& b, const Value& queue) {
        b.call("clEnqueueWriteBuffer", {queue, b.buffer(16), CL_TRUE, 0, 16, b.memory(16)});
    });
    add("clFlush", "implied_by_blocking_map", [](Builder& b, const Value& queue) {
        b.call("clEnqueueMapBuffer", {queue, b.buffer(16), CL_TRUE, CL_MAP_READ, 0, 16});
    });
    add("clReleaseCommandQueue", "pending_commands_go_on",
        [](Builder& b, const Value& queue) { b.release(queue); });
    add("clReleaseCommandQueue", "flushes_while_retained", [](Builder& b, const Value& queue) {
        b.call("clRetainCommandQueue", {queue});
        b.release(queue);
    });
}

void add_finishes(Api& api, const Ordering& ordering) {
    const char* rule = "clFinish returns when all commands of the queue have completed";
    api.add("clFinish", ordering.name, "completes_all_commands", rule, [=](Builder& b) {
        const Value queue = b.new_queue(ordering.properties);
        b.call("clFinish", {queue});
        for (const size_t count : {1, 2, 40}) {
            b.scenario([&] {
                const std::vector<PendingRead> reads = slow_reads(b, queue, count);
                // Out of order, the last command need not be the last to end.
                const PendingRead quick(b, queue);
                b.call("clFinish", {queue});
                expect_all_done(b, reads);
                expect_all_done(b, {quick});
            });
        }
    });
    api.add("clFinish", ordering.name, "behind_another_queue", rule, [=](Builder& b) {
        const Value queue = b.new_queue(ordering.properties);
        const Value buffer = b.buffer(payload);
        const Value memory = b.memory(payload);
        const Value filled = fill_later(b, b.queue(), buffer, 0x3c, payload, {keep_busy(b, b.queue())});
        b.call("clFlush", {b.queue()});
        b.call("clEnqueueReadBuffer", {queue, buffer, CL_FALSE, 0, payload, memory, 1, list({filled})});
        b.call("clFinish", {queue});
        b.expect_bytes(memory, payload, Content::repeating({0x3c}), "the memory of a read that has no event");
    });
}

void add_waits(Api& api, const Ordering& ordering) {
    const char* rule = "clWaitForEvents flushes, and returns when each event of its list has completed";
    api.add("clWaitForEvents", ordering.name, "one_slow_event_of_many", rule, [=](Builder& b) {
        const Value queue = b.new_queue(ordering.properties);
        for (const size_t count : {1, 2, 3, 70}) {
            for (const size_t place : std::set<size_t>{0, count / 2, count - 1}) {
                b.scenario([&] {
                    const Value user_event = b.user_event();
                    complete(b, user_event);
                    const Values others = {finished_command(b, queue), user_event};
                    Values events;
                    while (events.size() < count) events.push_back(b.random.pick(others));
                    const std::vector<PendingRead> reads = slow_reads(b, queue, 1);
                    events[place] = reads.front().event;
                    wait_for(b, events);
                    expect_all_done(b, reads);
                });
            }
        }
    });
    api.add("clWaitForEvents", ordering.name, "several_queues", rule, [=](Builder& b) {
        std::vector<PendingRead> reads;
        for (int queues = 0; queues < 3; ++queues) {
            for (const PendingRead& each : slow_reads(b, b.new_queue(ordering.properties), 2))
                reads.push_back(each);
        }
        b.random.shuffle(reads);
        wait_for(b, events_of(reads));
        expect_all_done(b, reads);
    });
}

void add_waiting_errors(Api& api) {
    for (const char* function : {"clFlush", "clFinish"})
        api.function(function).valid([](Builder& b) { return Arguments{b.queue()}; });
    const auto with_second = [](Value (*second)(Builder&)) {
        return Change("event_list", [second](Builder& b) {
            return list({finished_command(b, b.queue()), second(b)});
        });
    };
    api.function("clWaitForEvents")
        .valid([](Builder& b) {
            return Arguments{2, list({finished_command(b, b.queue()), finished_command(b, b.queue())})};
        })
        .fails(CL_INVALID_VALUE, "no_events", {"num_events", 0})
        .but_accepts({"num_events", 1})
        .fails(CL_INVALID_VALUE, "null_list", {"event_list", nullptr})
        .fails(CL_INVALID_EVENT, "null_in_list", with_second([](Builder&) { return Value(); }))
        .fails(CL_INVALID_CONTEXT, "two_contexts", with_second([](Builder& b) {
                   Value event = b.call("clCreateUserEvent", {b.other_context()});
                   complete(b, event);
                   return event;
               }));

    const char* code = "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST";
    const char* rule = "waiting reports an event with a negative status, wherever it stands in the list";
    api.add("clWaitForEvents", code, "failed_user_event", rule, [](Builder& b) {
        b.use_own_context();
        const Value good = b.user_event();
        complete(b, good);
        const Value bad = failed_event(b);
        for (const Values& events :
             {Values{bad}, Values{bad, good}, Values{good, bad}, Values{good, bad, good}})
            b.attempt("clWaitForEvents", {events.size(), list(events)},
                      CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    });
    api.add("clWaitForEvents", code, "terminated_command", rule, [](Builder& b) {
        b.use_own_context();
        const Value gate = b.user_event();
        const PendingRead read(b, b.queue(), {gate});
        b.call("clSetUserEventStatus", {gate, failure});
        b.attempt("clWaitForEvents", {1, list({read.event})}, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        b.release(b.queue());
    });
}

}  // namespace

void add_waiting(Api& api) {
    for (const Ordering& ordering : orderings) {
        add_flushes(api, ordering);
        add_finishes(api, ordering);
        add_waits(api, ordering);
    }
    add_waiting_errors(api);
    api.add("clFlush", "in_order_queue", "behind_open_user_event",
            "clFlush issues commands, and does not wait for them", [](Builder& b) {
                const Value gate = b.user_event();
                const PendingRead read(b, b.queue(), {gate});
                b.call("clFlush", {b.queue()});
                expect_not_to_start(b, read.event, "a read behind an open user event");
                complete(b, gate);
                await_completion(b, read.event, "a read that was flushed before its user event completed");
            });
}

}  // namespace clcheck::objects
