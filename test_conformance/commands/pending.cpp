// Each command's event, and what may happen while the command is pending.
#include "test_conformance/commands/commands.hpp"
#include "test_conformance/objects/objects.hpp"

namespace clcheck::commands {
namespace {

using objects::complete;
using objects::wait_for;

// Keeps a queue busy for a while, for where no user event may be open. Gives the event of that work.
Value long_fill(Builder& b, const Value& queue, const Values& waits) {
    const size_t size = by_level<size_t>(b.level, 1 << 18, 1 << 20, 1 << 20);
    const Value buffer = b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE, size});
    return b.enqueue("clEnqueueFillBuffer", {queue, buffer, list("cl_uint", {1}), 4, 0, size}, waits);
}

void describe_event(Builder& b, const Command& command) {
    b.need_version(command.has_full_event_since);
    Scene scene(b);
    Use use = prepare_typical(b, scene, command, kind_for(command, "buffer"));
    const Value queue = b.new_queue();
    const Value gate = b.user_event();
    enqueue(b, command, use, {queue, {gate}});
    const auto ask = [&](std::string_view type, cl_event_info query) {
        return b.info(type, "clGetEventInfo", {use.event, query});
    };
    const auto expect_description = [&] {
        const Value type = ask("cl_command_type", CL_EVENT_COMMAND_TYPE);
        const Value is_right = type == command.types.front();
        const bool has_other = command.types.size() > 1;
        b.expect(has_other ? is_right || type == command.types.back() : is_right, "the event's command type");
        if (has_other)
            b.expect(is_right, "the event's command type", "the two commands are called equivalent");
        b.expect(ask("cl_command_queue", CL_EVENT_COMMAND_QUEUE) == queue, "the event's queue");
        b.expect(ask("cl_context", CL_EVENT_CONTEXT) == b.context(), "the event's context");
        b.expect(ask("cl_uint", CL_EVENT_REFERENCE_COUNT) >= 1, "the event's reference count");
    };
    expect_description();
    complete(b, gate);
    wait_for(b, {use.event});
    b.expect(status_of_event(use.event) == CL_COMPLETE, "the status of a command that was waited for");
    expect_description();
    conclude(b, command, use);
}

void profile(Builder& b, const Command& command, bool is_held) {
    b.need_version(command.has_full_event_since);
    Scene scene(b);
    Use use = prepare_typical(b, scene, command, kind_for(command, "buffer"));
    const Value queue = b.new_queue(CL_QUEUE_PROFILING_ENABLE);
    const Value other = scene.buffer("another buffer", kind_named("buffer"), 16).handle;
    const Values gates = is_held ? Values{b.user_event()} : Values{};
    const Value earlier = b.enqueue("clEnqueueCopyBuffer", {queue, other, other, 0, 8, 8}, gates);
    enqueue(b, command, use, {queue});
    for (const Value& gate : gates) complete(b, gate);
    b.call("clFinish", {queue});
    const auto time = [&](const Value& event, cl_profiling_info query) {
        return b.info("cl_ulong", "clGetEventProfilingInfo", {event, query});
    };
    const Values times = {
        time(use.event, CL_PROFILING_COMMAND_QUEUED), time(use.event, CL_PROFILING_COMMAND_SUBMIT),
        time(use.event, CL_PROFILING_COMMAND_START), time(use.event, CL_PROFILING_COMMAND_END)};
    b.expect(times[1] - times[0] >= 0, "the time from QUEUED to SUBMIT");
    b.expect(times[2] - times[1] >= 0, "the time from SUBMIT to START");
    b.expect(times[3] - times[2] >= 0, "the time from START to END");
    b.expect(times[2] - time(earlier, CL_PROFILING_COMMAND_END) >= 0,
             "the time from the END of the command before to START",
             "no rule compares the times of two commands");
    if (b.version() >= 200)
        b.expect(time(use.event, CL_PROFILING_COMMAND_COMPLETE) - times[3] >= 0,
                 "the time from END to COMPLETE");
    conclude(b, command, use);
}

void block(Builder& b, const Command& command, bool by_list) {
    Scene scene(b);
    Use use = prepare_typical(b, scene, command, kind_for(command, "buffer"));
    const Value earlier_queue = by_list ? b.new_queue() : b.queue();
    const Value busy = long_fill(b, earlier_queue, {});
    const Value earlier =
        overwrite(b, use.source.is_usable() ? use.source : use.target, earlier_queue, {busy});
    b.call("clFlush", {earlier_queue});
    use.blocks = true;
    enqueue(b, command, use, {b.queue(), by_list ? Values{earlier} : Values{}, false});
    conclude(b, command, use);
    scene.check();
}

void finish_after_flush(Builder& b) {
    Scene scene(b);
    const Object buffer = scene.buffer("the buffer", kind_named("buffer"), typical_bytes);
    Value busy = long_fill(b, b.queue(), {});
    for (int more = 0; more < 3; ++more) busy = long_fill(b, b.queue(), {busy});
    const View view = read_back(b, buffer, b.queue());
    b.call("clFlush", {b.queue()});
    b.call("clFinish", {b.queue()});
    b.require(status_of_event(view.event) == CL_COMPLETE, "the status of a flushed command after clFinish");
    view.expect(b);
}

// A read of the target would keep it alive, so it is tried with one and without.
void release_early(Builder& b, const Command& command, const Kind& kind, bool reads_target) {
    Scene scene(b);
    Use use = prepare_typical(b, scene, command, kind);
    const Value queue = b.new_queue();
    const Value gate = b.user_event();
    const Value busy = long_fill(b, queue, {gate});
    enqueue(b, command, use, {queue, {busy}});
    std::optional<View> result;
    if (reads_target && use.target.is_usable()) result = read_back(b, use.target, b.queue(), {use.event});
    const Value last = b.enqueue("clEnqueueMarkerWithWaitList", {b.queue()}, {use.event});
    const Callback destructor = b.callback();
    for (const Object* each : {&use.source, &use.target}) {
        if (each->is_usable_memory_object() && !command.is_hint)
            b.call("clSetMemObjectDestructorCallback",
                   {scene.owner_of(*each).handle, Callback::function(), destructor.data});
    }
    b.release(use.event);
    // Only events may be released while a command waits for a user event.
    complete(b, gate);
    if (use.prepared->type == "cl_kernel") b.release(use.prepared);
    const std::vector<Object> released = scene.release_objects();
    const Value destroyed = b.variable("int64_t", destructor.calls());
    b.expect(destroyed * (status_of_event(busy) != CL_COMPLETE) == 0,
             "the number of its buffers that are destroyed before it can have started");
    // These may get the memory that was freed too early.
    for (const Object& each : released) scene.buffer("a new buffer", kind_named("copy_host_ptr"), each.size);
    b.release(queue);
    wait_for(b, {last});
    if (result) result->expect(b);
    conclude(b, command, use);
    scene.check();
}

// Once an event has failed, a driver may refuse whatever is asked of its context.
const Codes any_refusal = {CL_SUCCESS,           CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                           CL_INVALID_CONTEXT,   CL_INVALID_COMMAND_QUEUE,
                           CL_INVALID_EVENT,     CL_INVALID_EVENT_WAIT_LIST,
                           CL_INVALID_OPERATION, CL_INVALID_VALUE,
                           CL_MAP_FAILURE,       CL_OUT_OF_RESOURCES};

// No command can be trusted to read the target afterwards. So it uses host memory, which has no reason to
// change unless the command runs.
void terminate(Builder& b, const Command& command, bool fails_first) {
    b.use_own_context();
    Scene scene(b);
    Use use = prepare_typical(b, scene, command, kind_for(command, "use_host_ptr"));
    const Object& target = use.target;
    std::optional<View> before;
    if (target.is_on_host || target.is_usable())
        before.emplace(target, 0, target.size,
                       target.is_on_host ? target.handle : target.storage->host_pointer);
    const Value queue = b.queue();
    const Value gate = b.user_event();
    if (fails_first) b.call("clSetUserEventStatus", {gate, objects::failure});
    enqueue(b, command, use, {queue, {gate}, true, fails_first ? any_refusal : Codes()});
    if (!fails_first) b.call("clSetUserEventStatus", {gate, objects::failure});
    if (fails_first) b.assume(use.code == CL_SUCCESS, "a driver that takes commands after a failed event");
    b.attempt("clFlush", {queue}, any_refusal);
    const std::string about = "the status of a command behind a failed event";
    b.await(status_of_event(use.event) <= CL_COMPLETE, about);
    b.expect(status_of_event(use.event) < 0, about);
    if (before) before->expect(b, ", behind a failed event");
    // The usual tidying up would demand that these succeed.
    if (!use.result.is_null())
        b.attempt("clEnqueueUnmapMemObject",
                  {queue, (target.storage ? target : use.source).handle, use.result}, any_refusal);
    if (command.function == "clEnqueueSVMMap")
        b.attempt("clEnqueueSVMUnmap", {queue, use.prepared}, any_refusal);
    b.attempt("clReleaseCommandQueue", {queue}, any_refusal);
}

}  // namespace

void add_event_cases(Api& api, const Command& command) {
    const auto both_ways = [](const std::function<void(Builder&, bool)>& write) {
        return [write](Builder& b) {
            b.queue();
            for (const bool way : {false, true}) b.scenario([&] { write(b, way); });
        };
    };
    const std::string_view plain = kind_for(command, "buffer").name;
    add_case(api, command, plain, "described_by_its_event",
             "gives an event with its command type, its queue and its context",
             [&](Builder& b) { describe_event(b, command); });
    add_case(api, command, plain, "profiling_times", "is queued, submitted, started and ended in that order",
             both_ways([&](Builder& b, bool is_held) { profile(b, command, is_held); }));
    if (command.may_block)
        add_case(api, command, plain, "blocks_behind_other_work",
                 "is done with the host's memory when a blocking call returns",
                 both_ways([&](Builder& b, bool by_list) { block(b, command, by_list); }));
    for (const char* name : {"buffer", "sub_buffer"}) {
        const Kind& kind = kind_for(command, name);
        if (kind.is_sub_buffer && command.geometry == Geometry::None) continue;
        if (kind.is_shared && kind.name != plain) continue;
        add_case(
            api, command, kind.name, "released_while_pending",
            "keeps its buffers, kernel, queue and event alive until it is complete",
            both_ways([&](Builder& b, bool reads_target) { release_early(b, command, kind, reads_target); }))
            .at(kind.is_sub_buffer ? Level::Quick : Level::Smoke);
    }
}

void add_case_of_finishing(Api& api) {
    api.add("clFinish", "buffer", "after_flushing_long_work",
            "clFinish also waits for commands that were flushed before", [](Builder& b) {
                b.queue();
                // The work may happen to be done before the call.
                for (int round = 0; round < 8; ++round) b.scenario([&] { finish_after_flush(b); });
            });
}

void add_termination_cases(Api& api, const Command& command) {
    constexpr std::string_view rule =
        "is terminated, and does not run, if a user event of its wait list fails";
    // Each case has a context and a program of its own, and a driver that gets it wrong often needs a new
    // process. So `quick` has a sample.
    const bool is_sampled = command.function == "clEnqueueReadBuffer";
    const bool is_rare = command.function == "clEnqueueTask" ||
                         (command.geometry == Geometry::Texels && !command.variant.empty());
    add_case(api, command, kind_for(command, "use_host_ptr").name, "behind_an_event_that_fails", rule,
             [&](Builder& b) { terminate(b, command, false); })
        .at(is_sampled ? Level::Smoke
            : is_rare  ? Level::Full
                       : Level::Quick);
    add_case(api, command, kind_for(command, "use_host_ptr").name, "behind_an_event_that_has_failed", rule,
             [&](Builder& b) { terminate(b, command, true); })
        .at(is_sampled ? Level::Smoke : Level::Full);
}

}  // namespace clcheck::commands
