// clSetEventCallback.
#include "test_conformance/events/parts.hpp"

namespace clcheck::objects {
namespace {

constexpr const char* set_callback = "clSetEventCallback";
constexpr const char* number_of_calls = "the number of calls of the callback";
constexpr const char* once =
    "a callback is called once, with its event and its own status, when the event reaches or has passed that "
    "status";

struct State {
    const char* name;
    cl_int status;
};
constexpr std::array<State, 3> states = {
    {{"submitted", CL_SUBMITTED}, {"running", CL_RUNNING}, {"complete", CL_COMPLETE}}};

void attach(Builder& b, const Value& event, cl_int status, const Callback& callback) {
    b.call(set_callback, {event, status, Callback::function(), callback.data});
}

Callback attach(Builder& b, const Value& event, cl_int status) {
    Callback callback = b.callback();
    attach(b, event, status, callback);
    return callback;
}

void expect_called(Builder& b, const Callback& callback, const Value& event, cl_int status) {
    b.await(callback.calls() >= 1, number_of_calls);
    b.expect_to_stay(callback.calls() == 1, number_of_calls);
    b.expect(status < 0 ? callback.status() < 0 : callback.status() == status,
             "the status that the callback gets");
    b.expect(callback.object() == event, "the event that the callback gets");
}

// Commands that a driver may run in different ways.
using Command = Value (*)(Builder& b, const Values& waits);
constexpr std::array<Command, 4> commands = {
    [](Builder& b, const Values& waits) { return PendingRead(b, b.queue(), waits).event; },
    [](Builder& b, const Values& waits) {
        const Value buffer = b.buffer(payload);
        return fill_later(b, b.queue(), buffer, 1, payload, waits);
    },
    [](Builder& b, const Values& waits) {
        return b.enqueue("clEnqueueMarkerWithWaitList", {b.queue()}, waits);
    },
    [](Builder& b, const Values& waits) {
        return b.enqueue("clEnqueueBarrierWithWaitList", {b.queue()}, waits);
    }};

void write_before(Builder& b, Command command, cl_int status) {
    const Value gate = b.user_event();
    const Value event = command(b, {gate});
    const Callback callback = attach(b, event, status);
    if (status != CL_SUBMITTED)
        b.expect_to_stay(callback.calls() == 0, "the number of calls while the command is held back");
    complete(b, gate);
    b.call("clFlush", {b.queue()});
    expect_called(b, callback, event, status);
}

void write_during(Builder& b, Command command, cl_int status) {
    const Value event = command(b, {});
    const Callback callback = b.callback();
    b.call("clFlush", {b.queue()});
    attach(b, event, status, callback);
    expect_called(b, callback, event, status);
}

void write_after(Builder& b, Command command, cl_int status) {
    const Value event = command(b, {});
    wait_for(b, {event});
    expect_called(b, attach(b, event, status), event, status);
}

void add_states(Api& api, const State& state) {
    const cl_int status = state.status;
    const auto add = [&](const char* moment, void (*write)(Builder&, Command, cl_int)) {
        api.add(set_callback, text("{}_status", state.name), moment, once, [=](Builder& b) {
            for (const Command command : commands) b.scenario([&] { write(b, command, status); });
        });
    };
    add("set_before_command", write_before);
    add("set_after_flush", write_during);
    add("set_after_command", write_after);
    api.add(set_callback, text("{}_status", state.name), "set_before_user_event", once, [=](Builder& b) {
        const Value event = b.user_event();
        const Callback callback = attach(b, event, status);
        if (status != CL_SUBMITTED)
            b.expect_to_stay(callback.calls() == 0, "the number of calls while the user event is open");
        complete(b, event);
        expect_called(b, callback, event, status);
    });
    api.add(set_callback, text("{}_status", state.name), "set_after_user_event", once, [=](Builder& b) {
        const Value event = b.user_event();
        complete(b, event);
        expect_called(b, attach(b, event, status), event, status);
    });
}

void add_failures(Api& api) {
    const char* rule =
        "a callback for CL_COMPLETE is called with a negative status if its event ends in an error";
    api.add(set_callback, "user_event", "terminated", rule, [](Builder& b) {
        b.use_own_context();
        const Value event = b.user_event();
        const Callback callback = attach(b, event, CL_COMPLETE);
        b.call("clSetUserEventStatus", {event, failure});
        expect_called(b, callback, event, failure);
    });
    api.add(set_callback, "user_event", "set_after_termination", rule, [](Builder& b) {
        b.use_own_context();
        const Value event = failed_event(b);
        expect_called(b, attach(b, event, CL_COMPLETE), event, failure);
    });
    api.add(set_callback, "command", "terminated", rule, [](Builder& b) {
        b.use_own_context();
        const Value gate = b.user_event();
        const PendingRead read(b, b.queue(), {gate});
        const Callback callback = attach(b, read.event, CL_COMPLETE);
        b.call("clSetUserEventStatus", {gate, failure});
        b.release(b.queue());
        expect_called(b, callback, read.event, failure);
    });
}

void write_many(Builder& b) {
    const Value gate = b.user_event();
    const PendingRead read(b, b.queue(), {gate});
    std::vector<Callback> callbacks;
    const Callback repeated = b.callback();
    constexpr int count = 70;
    for (int each = 0; each < count; ++each) {
        callbacks.push_back(attach(b, read.event, CL_COMPLETE));
        attach(b, read.event, CL_COMPLETE, repeated);
    }
    complete(b, gate);
    wait_for(b, {read.event});
    for (const Callback& each : callbacks) b.await(each.calls() == 1, number_of_calls);
    b.await(repeated.calls() == count, "the number of calls of a callback that was set many times");
}

// Some of the calls come just as their command completes.
void write_race(Builder& b) {
    const int count = by_level(b.level, 100, 500, 5000);
    const Callback callback = b.callback();
    const Value buffer = b.buffer(payload);
    b.queue();
    b.repeat(count, [&](const Value&) {
        const Value event = fill_later(b, b.queue(), buffer, 1, payload);
        b.call("clFlush", {b.queue()});
        attach(b, event, CL_COMPLETE, callback);
    });
    b.await(callback.calls() >= count, number_of_calls);
    b.expect_to_stay(callback.calls() == count, number_of_calls);
}

void write_visibility(Builder& b) {
    for (const size_t size : {payload, by_level<size_t>(b.level, 1 << 14, 1 << 19, 1 << 23)}) {
        b.scenario([&] {
            const Value buffer = b.buffer(size);
            const Value memory = b.memory(size);
            const Value seen = b.memory(size);
            const Value gate = b.user_event();
            const Callback callback = b.callback();
            b.assign(callback.copies_from(), memory);
            b.assign(callback.copies_to(), seen);
            b.assign(callback.copied_bytes(), size);
            attach(b, read_later(b, b.queue(), buffer, memory, size, {gate}), CL_COMPLETE, callback);
            complete(b, gate);
            b.call("clFlush", {b.queue()});
            b.await(callback.calls() == 1, number_of_calls);
            b.expect_bytes(seen, size, b.content_of(buffer),
                           "the memory of the read, as its callback saw it");
        });
    }
}

// Each read's callback completes the user event of the next read.
void write_relay(Builder& b, size_t queue_count) {
    Values queues;
    while (queues.size() < queue_count) queues.push_back(b.new_queue());
    Values gates;
    std::vector<PendingRead> reads;
    std::vector<Callback> callbacks;
    for (size_t each = 0; each < 4; ++each) {
        gates.push_back(b.user_event());
        if (each > 0) {
            callbacks.push_back(b.callback());
            b.assign(callbacks.back().completes(), gates.back());
            attach(b, reads.back().event, CL_COMPLETE, callbacks.back());
        }
        reads.emplace_back(b, queues[each % queue_count], Values{gates.back()});
    }
    for (const Value& queue : queues) b.call("clFlush", {queue});
    complete(b, gates.front());
    await_completion(b, reads.back().event, "the last read of the relay");
    for (const Callback& each : callbacks)
        b.await(each.completes() == nullptr, "the return of clSetUserEventStatus in a callback");
    for (const Value& gate : gates) b.release(gate);
    for (const PendingRead& read : reads) {
        wait_for(b, {read.event});
        read.expect_done(b, "the memory of a read of the relay");
    }
}

}  // namespace

void add_callbacks(Api& api) {
    api.function(set_callback)
        .valid([](Builder& b) {
            return Arguments{finished_command(b, b.queue()), CL_COMPLETE, Callback::function(),
                             b.callback().data};
        })
        .fails(CL_INVALID_VALUE, "null_callback", {"pfn_notify", nullptr})
        .fails(CL_INVALID_VALUE, "queued_status", {"command_exec_callback_type", CL_QUEUED})
        .but_accepts({"command_exec_callback_type", CL_SUBMITTED})
        .fails(CL_INVALID_VALUE, "negative_status", {"command_exec_callback_type", -1});
    for (const State& state : states) add_states(api, state);
    add_failures(api);
    api.add(set_callback, "command", "many_callbacks",
            "each call of clSetEventCallback gives one call of its callback", write_many);
    api.add(set_callback, "command", "set_as_it_completes", once, write_race);
    api.add(set_callback, "command", "sees_its_data",
            "an event synchronises with its callback for CL_COMPLETE", write_visibility);
    api.add(set_callback, "command", "event_released_first",
            "all callbacks of an event are called before it is destroyed", [](Builder& b) {
                const Value gate = b.user_event();
                const PendingRead read(b, b.queue(), {gate});
                const Callback callback = attach(b, read.event, CL_COMPLETE);
                b.release(read.event);
                complete(b, gate);
                b.call("clFlush", {b.queue()});
                expect_called(b, callback, read.event, CL_COMPLETE);
            });
    api.add("clWaitForEvents", "user_event", "completed_by_another_thread",
            "clWaitForEvents returns when a user event is complete, and not before",
            [](Builder& b) {
                const Value event = b.user_event();
                const Value gate = b.user_event();
                const Callback callback = b.callback();
                b.assign(callback.completes(), event);
                attach(b, keep_busy(b, b.queue(), {gate}), CL_COMPLETE, callback);
                complete(b, gate);
                b.call("clFlush", {b.queue()});
                wait_for(b, {event});
                b.expect(status_of_event(event) == CL_COMPLETE,
                         "the status of a user event that was waited for");
                b.await(callback.completes() == nullptr, "the return of clSetUserEventStatus in a callback");
                b.release(event);
            })
        .at(Level::Quick);
    for (const size_t queues : {1, 2}) {
        api.add(set_callback, "command", queues == 1 ? "relay_in_one_queue" : "relay_across_queues",
                "a callback may complete a user event, as that call does not block",
                [=](Builder& b) { write_relay(b, queues); })
            .at(Level::Quick);
    }
}

}  // namespace clcheck::objects
