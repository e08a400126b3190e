// A command buffer as one command of a queue: its order, its event, its states and its lifetime.
#include "test_conformance/command_buffers/recording.hpp"

namespace clcheck::command_buffers {
namespace {

constexpr const char* enqueue_function = "clEnqueueCommandBufferKHR";

// Drivers treat a command buffer with no work apart.
enum class Filling : uint8_t { Nothing, Barrier, Copies };

// A finalized command buffer. Its copies rotate the bytes of three buffers, so each run leaves other bytes.
struct Rotation {
    Rotation(Builder& builder, Filling filling, cl_command_queue_properties properties, cl_bitfield flags = 0)
        : b(builder),
          other_queue(use_suitable_queue(b)),
          queue(suitable_queue(b, properties)),
          scene(b),
          recording(b, queue, flags) {
        for (const char* name : {"the first buffer", "the second buffer", "the third buffer"})
            buffers.push_back(scene.buffer(name, kind_named("buffer"), typical_bytes));
        if (filling == Filling::Barrier) recording.add_barrier();
        Values waits;
        for (size_t index = 0; index < buffers.size() && filling == Filling::Copies; ++index) {
            const Use use{
                {{typical_bytes - 1, 1, 1}, {{1}}, {{0}}}, buffers[(index + 1) % 3], buffers[index]};
            waits = {recording.add(recordable("clEnqueueCopyBuffer"), use, waits)};
        }
        recording.finalize();
    }

    // Gives a buffer that the copies read new bytes, once the gate is complete.
    Value write_behind(const Value& gate, const Value& in_queue) {
        return overwrite(b, buffers[1], in_queue, {gate});
    }

    void flush() {
        for (const Value& each : {other_queue, queue}) b.call("clFlush", {each});
    }

    void expect_to_wait(const Value& event, std::string_view what) {
        flush();
        b.expect_to_stay(status_of_event(event) > CL_RUNNING,
                         text("the status of {} that must still wait", what));
    }

    // The event alone must make the bytes visible.
    void open_and_check(const Value& gate, const Value& event) {
        complete(b, gate);
        flush();
        wait_for(b, {event});
        scene.check();
    }

    Builder& b;
    Value other_queue;
    Value queue;
    Scene scene;
    Recording recording;
    std::vector<Object> buffers;
};

void waits_for_its_list(Builder& b, Filling filling, cl_command_queue_properties properties) {
    for (const auto& [length, place] : {std::pair<size_t, size_t>{1, 0}, {3, 0}, {3, 1}, {20, 19}}) {
        b.scenario([&, length = length, place = place] {
            Rotation r(b, filling, properties);
            Values waits;
            while (waits.size() < length)
                waits.push_back(b.enqueue("clEnqueueMarkerWithWaitList", {b.queue()}));
            const Value gate = b.user_event();
            waits[place] = length == 1 ? gate : r.write_behind(gate, r.other_queue);
            const Value event = r.recording.enqueue(waits);
            r.expect_to_wait(event, "a command buffer");
            r.open_and_check(gate, event);
        });
    }
}

void waits_for_its_queue(Builder& b, Filling filling, cl_command_queue_properties properties) {
    Rotation r(b, filling, properties);
    const Value gate = b.user_event();
    r.write_behind(gate, r.queue);
    if (properties == out_of_order) b.enqueue("clEnqueueBarrierWithWaitList", {r.queue});
    const Value event = r.recording.enqueue();
    r.expect_to_wait(event, "a command buffer");
    r.open_and_check(gate, event);
}

// A read follows it in its queue, or waits for its event in another.
void holds_back(Builder& b, Filling filling, cl_command_queue_properties properties, bool is_by_event) {
    Rotation r(b, filling, properties);
    const Value gate = b.user_event();
    const Value event = r.recording.enqueue({gate}, is_by_event);
    if (!is_by_event && properties == out_of_order) b.enqueue("clEnqueueBarrierWithWaitList", {r.queue});
    const View view = is_by_event ? read_back(b, r.buffers[2], r.other_queue, {event})
                                  : read_back(b, r.buffers[2], r.queue);
    r.expect_to_wait(view.event, "a read behind a command buffer");
    r.open_and_check(gate, view.event);
    view.expect(b, ", in the read behind the command buffer");
}

void expect_event_of(Builder& b, const Value& event, const Value& queue) {
    const auto info = [&](const char* type, cl_event_info query) {
        return b.info(type, "clGetEventInfo", {event, query});
    };
    b.expect(info("cl_command_type", CL_EVENT_COMMAND_TYPE) == CL_COMMAND_COMMAND_BUFFER_KHR,
             "the event's type");
    b.expect(info("cl_command_queue", CL_EVENT_COMMAND_QUEUE) == queue, "the event's queue");
    b.expect(info("cl_context", CL_EVENT_CONTEXT) == b.context(), "the event's context");
}

void has_an_event(Builder& b, Filling filling, cl_command_queue_properties properties) {
    Rotation r(b, filling, properties);
    const Value event = r.recording.enqueue();
    const Callback callback = b.callback();
    b.call("clSetEventCallback", {event, CL_COMPLETE, Callback::function(), callback.data});
    expect_event_of(b, event, r.queue);
    b.call("clFinish", {r.queue});
    b.expect(status_of_event(event) == CL_COMPLETE, "the event's status after clFinish");
    b.await(callback.calls() == 1, "the number of calls of the event's callback");
    r.scene.check();
}

void is_profiled(Builder& b, Filling filling, cl_command_queue_properties properties) {
    Rotation r(b, filling, properties | CL_QUEUE_PROFILING_ENABLE);
    const Value event = r.recording.enqueue();
    wait_for(b, {event});
    Value earlier;
    for (const cl_profiling_info query : {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT,
                                          CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END}) {
        const Value time = b.info("cl_ulong", "clGetEventProfilingInfo", {event, query});
        if (!earlier.is_null())
            b.expect(time - earlier >= 0,
                     text("the time to {} from the one before", constant_name("cl_profiling_info", query)));
        earlier = time;
    }
}

// The queue that it was recorded for stays blocked meanwhile.
void runs_on_a_substitute(Builder& b, Filling filling, cl_command_queue_properties properties) {
    Rotation r(b, filling, properties);
    const Value substitute = suitable_queue(b, properties);
    b.enqueue("clEnqueueBarrierWithWaitList", {r.queue}, {b.user_event()});
    const Value gate = b.user_event();
    const Value write = r.write_behind(gate, substitute);
    const Value event =
        r.recording.enqueue(properties == out_of_order ? Values{write} : Values{}, true, substitute);
    expect_event_of(b, event, substitute);
    complete(b, gate);
    b.call("clFlush", {substitute});
    b.await(status_of_event(event) == CL_COMPLETE, "the status of a command buffer on a substitute queue");
    wait_for(b, {event});
    r.scene.check();
}

void runs_back_to_back(Builder& b, Filling filling, cl_command_queue_properties properties) {
    const bool needs_flag = has_pending_state(b);
    Builder::need(!needs_flag || allows_simultaneous_use(b), "simultaneous use of command buffers");
    Rotation r(b, filling, properties, needs_flag ? CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR : 0);
    const Value gate = b.user_event();
    Value last = gate;
    for (int run = 0; run < by_level(b.level, 3, 40, 400); ++run) {
        if (run % 8 == 2) last = r.write_behind(last, r.queue);
        last = r.recording.enqueue(run == 0 || properties == out_of_order ? Values{last} : Values{});
    }
    r.open_and_check(gate, last);
}

void add_order(Api& api) {
    struct Demand {
        const char* situation;
        const char* rule;
        void (*write)(Builder&, Filling, cl_command_queue_properties);
    };
    const std::vector<Demand> demands = {
        {"waits_for_its_list", "waits for each event of its wait list", waits_for_its_list},
        {"waits_for_its_queue", "waits for the earlier commands of an in-order queue, and for a barrier",
         waits_for_its_queue},
        {"holds_back_its_queue", "holds back the later commands of an in-order queue, and a barrier",
         [](Builder& b, Filling filling, cl_command_queue_properties of) {
             holds_back(b, filling, of, false);
         }},
        {"holds_back_by_event", "holds back the commands that wait for its event",
         [](Builder& b, Filling filling, cl_command_queue_properties of) {
             holds_back(b, filling, of, true);
         }},
        {"has_an_event", "has an event with its type, queue and context, which completes", has_an_event},
        {"is_profiled", "has profiling times that follow each other", is_profiled},
        {"runs_on_a_substitute", "runs on the queue that is given in place of its own", runs_on_a_substitute},
        {"runs_back_to_back", "runs once for each time that it is enqueued", runs_back_to_back}};
    for (const auto& filling : {std::pair{"empty", Filling::Nothing},
                                {"one_barrier", Filling::Barrier},
                                {"three_copies", Filling::Copies}}) {
        for (const Demand& demand : demands) {
            for (const cl_command_queue_properties properties :
                 {cl_command_queue_properties{0}, out_of_order})
                api.add(enqueue_function, filling.first,
                        text("{}{}", demand.situation, properties == 0 ? "" : "_out_of_order"),
                        text("an enqueued command buffer {}", demand.rule),
                        [=](Builder& b) { demand.write(b, filling.second, properties); });
        }
    }
}

void add_states(Api& api) {
    const auto add = [&](const char* situation, const char* rule, std::function<void(Builder&)> write) {
        api.add("clGetCommandBufferInfoKHR", "CL_COMMAND_BUFFER_STATE_KHR", situation, rule,
                std::move(write));
    };
    add("while_it_waits",
        "a command buffer that waits is pending before revision 0.9.8, and executable from then on",
        [](Builder& b) {
            Rotation r(b, Filling::Copies, 0);
            b.expect(r.recording.state() == CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR,
                     "the state once finalized");
            r.recording.enqueue({b.user_event()});
            b.expect(r.recording.state() == (has_pending_state(b) ? CL_COMMAND_BUFFER_STATE_PENDING_KHR
                                                                  : CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR),
                     "the state while it waits");
        });
    add("after_each_run", "a command buffer whose execution is complete is executable", [](Builder& b) {
        Rotation r(b, Filling::Copies, 0);
        b.repeat(by_level(b.level, 10, 300, 3000), [&](const Value&) {
            wait_for(b, {r.recording.enqueue()});
            b.require(r.recording.state() == CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR,
                      "the state once its event is complete");
        });
    });
    api.add(enqueue_function, "CL_INVALID_OPERATION", "pending_without_simultaneous_use",
            "before revision 0.9.8, a pending command buffer is enqueued again only if its flags allow that",
            [](Builder& b) {
                Builder::need(has_pending_state(b), text("a revision of {} before 0.9.8", extension));
                Rotation r(b, Filling::Copies, 0);
                const Value gate = b.user_event();
                const Value event = r.recording.enqueue({gate});
                b.attempt(enqueue_function, {0, nullptr, r.recording.handle}, CL_INVALID_OPERATION);
                r.open_and_check(gate, event);
            });
}

void add_company(Api& api) {
    api.add(
        enqueue_function, "several_command_buffers", "interleaved_with_commands",
        "recording has no effect on a queue, on which other commands and command buffers may run meanwhile",
        [](Builder& b) {
            Rotation r(b, Filling::Copies, 0);
            b.use_queue(r.queue);
            std::array recordings = {Recording(b, r.queue), Recording(b, r.queue)};
            for (size_t step = 0; step < 12; ++step) {
                const Command& command =
                    recordable(step % 3 == 0 ? "clEnqueueFillBuffer" : "clEnqueueCopyBuffer");
                const size_t first = b.random.below(3);
                const Use use{typical_shape(b, command.geometry), r.buffers[first],
                              r.buffers[(first + 1) % 3]};
                if (step % 4 == 3) {
                    start(b, command, use);
                } else {
                    recordings[step % 2].add(command, use);
                }
                if (step == 5) r.recording.enqueue({}, false);
            }
            r.scene.check();
            for (Recording& each : recordings) each.finalize();
            for (Recording& each : recordings) each.enqueue({}, false);
            r.scene.check();
        });
}

void add_lifetimes(Api& api) {
    const char* release = "clReleaseCommandBufferKHR";
    api.add("clRetainCommandBufferKHR", "references", "keep_it_alive",
            "a command buffer lives until each reference to it is released", [](Builder& b) {
                Rotation r(b, Filling::Copies, 0);
                for (int each = 0; each < 300; ++each)
                    b.call("clRetainCommandBufferKHR", {r.recording.handle});
                for (int each = 0; each < 300; ++each) b.release(r.recording.handle);
                r.recording.run();
                r.scene.check();
            });
    api.add("clCreateCommandBufferKHR", "command_buffer", "queue_released",
            "a command buffer keeps its queue", [](Builder& b) {
                Rotation r(b, Filling::Copies, 0);
                b.release(r.queue);
                r.recording.run();
                r.scene.check();
            });
    for (const bool has_run : {false, true}) {
        api.add(release, "command_buffer", has_run ? "frees_its_objects_after_runs" : "frees_its_objects",
                "a command buffer that is deleted gives up the objects of its commands",
                [has_run](Builder& b) {
                    Rotation r(b, Filling::Copies, 0);
                    const Callback callback = watch(b, r.buffers[0].handle);
                    r.scene.release_objects();
                    Values events;
                    if (has_run) events = {r.recording.enqueue()};
                    b.call("clFinish", {r.queue});
                    b.expect(callback.calls() == 0, "the number of destructor calls of a recorded buffer");
                    for (const Value& each : events) b.release(each);
                    for (const Value& each : {r.recording.handle, r.queue, r.other_queue}) b.release(each);
                    b.await(callback.calls() == 1,
                            "the number of destructor calls once the command buffer is gone",
                            "the specification gives the deletion no time");
                });
    }
    api.add(release, "command_buffer", "no_leak", "a command buffer that is released is deleted",
            [](Builder& b) {
                const Value queue = use_suitable_queue(b);
                const Use use{typical_shape(b, Geometry::Pattern),
                              {},
                              Scene(b).buffer("", kind_named("buffer"), typical_bytes)};
                expect_no_leak(b, 500, 2048, [&] {
                    const Value made = b.call("clCreateCommandBufferKHR", {1, list({queue})});
                    b.repeat(16, [&](const Value&) {
                        b.call("clCommandFillBufferKHR",
                               recording_arguments(made, recordable("clEnqueueFillBuffer"), use));
                    });
                    b.call("clFinalizeCommandBufferKHR", {made});
                });
            })
        .at(Level::Quick)
        .costs(8);
}

}  // namespace

void add_enqueuing(Api& api) {
    add_order(api);
    add_states(api);
    add_company(api);
    add_lifetimes(api);
}

}  // namespace clcheck::command_buffers
