// User events, and the queries of events.
#include "test_conformance/events/parts.hpp"

namespace clcheck::objects {
namespace {

constexpr const char* set_status = "clSetUserEventStatus";
constexpr const char* get_info = "clGetEventInfo";

void add_event_queries(Api& api) {
    struct EventQuery {
        cl_event_info name;
        const char* type;
        const char* rule;
        Value (*is_right)(Builder& b, const Value& answer, bool is_user_event);
    };
    const std::array<EventQuery, 5> queries = {{
        {CL_EVENT_COMMAND_QUEUE, "cl_command_queue", "is the command's queue, and NULL for a user event",
         [](Builder& b, const Value& answer, bool is_user_event) {
             return answer == (is_user_event ? Value() : b.queue());
         }},
        {CL_EVENT_CONTEXT, "cl_context", "is the context of the event",
         [](Builder& b, const Value& answer, bool) { return answer == b.context(); }},
        {CL_EVENT_COMMAND_TYPE, "cl_command_type",
         "names the command, and is CL_COMMAND_USER for a user event",
         [](Builder&, const Value& answer, bool is_user_event) {
             return answer == (is_user_event ? CL_COMMAND_USER : CL_COMMAND_READ_BUFFER);
         }},
        {CL_EVENT_COMMAND_EXECUTION_STATUS, "cl_int",
         "is CL_COMPLETE after a wait, and CL_SUBMITTED for a new user event",
         [](Builder&, const Value& answer, bool is_user_event) {
             return answer == (is_user_event ? CL_SUBMITTED : CL_COMPLETE);
         }},
        {CL_EVENT_REFERENCE_COUNT, "cl_uint", "is at least 1",
         [](Builder&, const Value& answer, bool) { return answer >= 1; }},
    }};
    Described info = api.function(get_info);
    info.valid([](Builder& b) { return Arguments{finished_command(b, b.queue()), CL_EVENT_CONTEXT}; });
    for (const EventQuery& query : queries) {
        const std::string name = constant_name("cl_event_info", query.name);
        info.query(query.name, query.type, query.rule, [=](Builder& b, const Reply& reply) {
            b.expect(query.is_right(b, reply.value, false), name);
        });
        api.add(get_info, name, "of_user_event", text("{} {}", name, query.rule), [=](Builder& b) {
            b.expect(query.is_right(b, b.info(query.type, get_info, {b.user_event(), query.name}), true),
                     name);
        });
    }
    api.add(get_info, "CL_EVENT_COMMAND_EXECUTION_STATUS", "only_advances",
            "a command goes from queued to submitted, running and complete, and never back", [](Builder& b) {
                const Value event = keep_busy(b, b.queue());
                const Value last = b.variable("cl_int", CL_QUEUED, "status");
                const auto look = [&] {
                    const Value now = b.variable("cl_int", status_of_event(event), "status");
                    b.require(now >= CL_COMPLETE && now <= last, "the status, against the one before");
                    b.assign(last, now);
                };
                look();
                b.call("clFlush", {b.queue()});
                b.repeat(1000, [&](const Value&) { look(); });
                wait_for(b, {event});
                look();
            });
}

void add_event_errors(Api& api) {
    api.function("clCreateUserEvent").valid([](Builder& b) { return Arguments{b.context()}; });
    api.function(set_status)
        .valid([](Builder& b) {
            return Arguments{b.user_event(), CL_COMPLETE};
        })
        .fails({CL_INVALID_EVENT, CL_INVALID_OPERATION}, "event_of_finished_command",
               {"event", [](Builder& b) { return finished_command(b, b.queue()); }})
        .fails(CL_INVALID_EVENT, "event_of_pending_command",
               {"event", [](Builder& b) {
                    const Value gate = b.user_event();
                    return PendingRead(b, b.queue(), {gate}).event;
                }});
    api.add(set_status, "CL_INVALID_VALUE", "positive_status", "a user event can only complete or fail",
            [](Builder& b) {
                const Value event = b.user_event();
                for (const cl_int status : {CL_RUNNING, CL_SUBMITTED, CL_QUEUED, CL_QUEUED + 1, INT32_MAX}) {
                    b.attempt(set_status, {event, status}, CL_INVALID_VALUE);
                    b.expect(status_of_event(event) == CL_SUBMITTED, "the status after the refused call");
                }
            });
    for (const cl_int first : {CL_COMPLETE, failure}) {
        api.add(set_status, "CL_INVALID_OPERATION",
                first == CL_COMPLETE ? "already_complete" : "already_failed",
                "the status of a user event can be set only once", [first](Builder& b) {
                    b.use_own_context();
                    const Value event = b.user_event();
                    b.call(set_status, {event, first});
                    for (const cl_int second : {CL_COMPLETE, failure - 1}) {
                        b.attempt(set_status, {event, second}, CL_INVALID_OPERATION);
                        b.expect(status_of_event(event) == first, "the status after the refused call");
                    }
                });
    }
}

void write_many_dependants(Builder& b, const Ordering& ordering) {
    const Value gate = b.user_event();
    const Values queues = {b.new_queue(ordering.properties), b.new_queue(ordering.properties)};
    const Value buffer = b.buffer(payload);
    const Value source = b.memory(payload);
    const Value written = b.enqueue(
        "clEnqueueWriteBuffer", {queues[0], b.buffer(payload), CL_FALSE, 0, payload, source}, {gate, gate});
    Values events = {written};
    Values copies;
    while (copies.size() < 40) {
        copies.push_back(b.memory(payload));
        events.push_back(read_later(b, b.random.pick(queues), buffer, copies.back(), payload, {gate}));
    }
    expect_not_to_start(b, written, "a write that names an open user event twice");
    complete(b, gate);
    for (const Value& queue : queues) b.call("clFlush", {queue});
    for (const Value& event : events) await_completion(b, event, "a command whose user event has completed");
    wait_for(b, events);
    for (const Value& copy : copies)
        b.expect_bytes(copy, payload, b.content_of(buffer), "the memory of a read");
}

// `others` says what else each read waits for.
void write_termination(Builder& b, const Ordering& ordering, Values (*others)(Builder&)) {
    b.use_own_context();
    const Values queues = {b.new_queue(ordering.properties), b.new_queue(ordering.properties)};
    const Value gate = b.user_event();
    const Values more = others(b);
    std::vector<PendingRead> reads;
    for (size_t each = 0; each < 4; ++each) {
        Values waits = more;
        waits.insert(each < 2 ? waits.begin() : waits.end(), gate);
        reads.emplace_back(b, queues[each % 2], waits);
    }
    b.call(set_status, {gate, failure});
    // From here on the context may refuse any call.
    const Codes any = {CL_SUCCESS, CL_INVALID_EVENT, CL_INVALID_CONTEXT, CL_INVALID_OPERATION,
                       CL_OUT_OF_RESOURCES};
    for (const Value& other : more) b.attempt(set_status, {other, CL_COMPLETE}, any);
    for (const Value& queue : queues) b.release(queue);
    for (const PendingRead& read : reads) {
        b.await(status_of_event(read.event) <= CL_COMPLETE,
                "the status of a read whose user event has failed");
        b.expect(status_of_event(read.event) < 0, "the last status of a read whose user event has failed");
        b.expect_bytes(read.memory, payload, Content::repeating({0}), "the memory of a terminated read");
    }
}

void add_effects(Api& api) {
    api.add(set_status, "user_event", "keeps_its_status", "a user event has the status that it was given",
            [](Builder& b) {
                for (const cl_int status : {CL_COMPLETE, -1, failure, -1000, INT32_MIN}) {
                    b.scenario([&] {
                        b.use_own_context();
                        const Value event = b.call_without_code("clCreateUserEvent", {b.context()});
                        b.call(set_status, {event, status});
                        const Value answer =
                            b.info("cl_int", get_info, {event, CL_EVENT_COMMAND_EXECUTION_STATUS});
                        b.expect(status < 0 ? answer < 0 : answer == CL_COMPLETE,
                                 "the status of the user event");
                        b.expect(answer == status, "the very status that was given",
                                 "any negative status marks an error");
                    });
                }
            });
    for (const Ordering& ordering : orderings) {
        api.add(set_status, ordering.name, "starts_many_commands",
                "completing a user event frees every command that waits for it",
                [=](Builder& b) { write_many_dependants(b, ordering); });
        const char* rule = "a negative status terminates every command that waits for the user event";
        api.add(set_status, ordering.name, "terminates_dependants", rule,
                [=](Builder& b) { write_termination(b, ordering, [](Builder&) { return Values{}; }); });
        api.add(set_status, ordering.name, "terminates_before_other_event", rule, [=](Builder& b) {
            write_termination(b, ordering, [](Builder& inner) { return Values{inner.user_event()}; });
        });
    }
}

}  // namespace

void add_event_objects(Api& api) {
    add_event_queries(api);
    add_event_errors(api);
    add_effects(api);
}

}  // namespace clcheck::objects
