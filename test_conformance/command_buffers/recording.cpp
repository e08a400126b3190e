#include "test_conformance/command_buffers/recording.hpp"

#include <algorithm>
#include <utility>

#include "test_conformance/suites.hpp"

namespace clcheck::command_buffers {

bool is_since(const Builder& b, unsigned patch) {
    return revision_of(b, extension) >= CL_MAKE_VERSION(0, 9, patch);
}

void need_revision(const Builder& b, unsigned patch) {
    Builder::need(is_since(b, patch), text("revision 0.9.{} of {}", patch, extension));
}

bool has_pending_state(const Builder& b) { return !is_since(b, 8); }

bool allows_simultaneous_use(const Builder& b) {
    return (has_pending_state(b) || b.capabilities().has(mutable_dispatch)) &&
           (b.number(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR) &
            CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR) != 0;
}

Value suitable_queue(Builder& b, cl_command_queue_properties properties, const Value& in_context) {
    const bool runs_out_of_order =
        is_since(b, 6)
            ? (b.number(CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR) & out_of_order) != 0
            : (b.number(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR) &
               CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR) != 0;
    const uint64_t required = b.number(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR);
    if ((properties & out_of_order) != 0) {
        Builder::need(runs_out_of_order, "command buffers on out-of-order queues");
    } else {
        Builder::need((required & out_of_order) == 0, "command buffers on in-order queues");
    }
    return b.new_queue(properties | required, in_context);
}

Value use_suitable_queue(Builder& b) {
    b.use_queue(suitable_queue(b));
    return b.queue();
}

Value call_and_overwrite(Builder& b, std::string_view function, Values arguments) {
    const bool overwrote = std::exchange(b.overwrites_arguments, true);
    Value result = b.call(function, std::move(arguments));
    b.overwrites_arguments = overwrote;
    return result;
}

const Command& recordable(std::string_view function) {
    for (const auto* described : {&buffer_commands(), &image_commands()}) {
        const auto found = std::ranges::find(*described, function, &Command::function);
        if (found != described->end()) return *found;
    }
    throw std::logic_error(text("{} has no description", function));
}

std::vector<const Command*> recordable_commands() {
    std::vector<const Command*> found;
    for (const char* name : {"CopyBuffer", "CopyBufferRect", "FillBuffer", "NDRangeKernel", "FillImage",
                             "CopyImage", "CopyImageToBuffer", "CopyBufferToImage", "BarrierWithWaitList"})
        found.push_back(&recordable(text("clEnqueue{}", name)));
    return found;
}

std::string recorder_of(const Command& command) {
    return replace_all(command.function, "clEnqueue", "clCommand") + "KHR";
}

Values recording_arguments(const Value& command_buffer, const Command& command, const Use& use) {
    Values arguments = command.arguments(use);
    arguments.insert(arguments.begin(), {command_buffer, nullptr, nullptr});
    return arguments;
}

Recording::Recording(Builder& b, Value queue, cl_bitfield flags) : b_(b), queue_(std::move(queue)) {
    handle = call_and_overwrite(
        b, "clCreateCommandBufferKHR",
        {1, list({queue_}), flags == 0 ? Value() : list({CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0})});
}

Value Recording::add(const Command& command, Use use, const Values& waits, bool wants_sync_point) {
    Value point = wants_sync_point ? b_.variable("cl_uint", 0, "sync_point") : Value();
    Values arguments = recording_arguments(handle, command, use);
    arguments.insert(arguments.end(), {waits.size(), waits.empty() ? Value() : list(waits),
                                       wants_sync_point ? address_of(point) : Value()});
    call_and_overwrite(b_, recorder_of(command), arguments);
    recorded_.emplace_back(&command, std::move(use));
    return point;
}

Value Recording::add_barrier(const Values& waits) {
    return add(recordable("clEnqueueBarrierWithWaitList"), {}, waits);
}

void Recording::finalize() { b_.call("clFinalizeCommandBufferKHR", {handle}); }

Value Recording::enqueue(const Values& waits, bool wants_event, const Value& substitute) {
    Value event = wants_event ? b_.variable("cl_event") : Value();
    call_and_overwrite(
        b_, "clEnqueueCommandBufferKHR",
        {substitute.is_null() ? 0 : 1, substitute.is_null() ? Value() : list({substitute}), handle,
         waits.size(), waits.empty() ? Value() : list(waits), wants_event ? address_of(event) : Value()});
    for (const auto& [command, use] : recorded_) {
        if (command->effect) command->effect(use);
    }
    event_of_last_run_ = event;
    return event;
}

// A driver that leaves the state late has a case of its own, and would else fail all the others by chance.
void Recording::wait_while_pending() {
    if (event_of_last_run_.is_null() || !has_pending_state(b_)) return;
    constexpr int most_moments = 200;
    const Value latest = state();
    b_.when(latest == CL_COMMAND_BUFFER_STATE_PENDING_KHR, [&] {
        b_.repeat(most_moments, [&](const Value&) {
            b_.when(latest == CL_COMMAND_BUFFER_STATE_PENDING_KHR, [&] {
                b_.expect_to_stay(status_of_event(event_of_last_run_) == CL_COMPLETE,
                                  "the status of a command buffer that has ended");
                b_.assign(latest, state());
            });
        });
    });
}

void Recording::run() {
    wait_while_pending();
    wait_for(b_, {enqueue()});
}

Value Recording::state() const {
    return b_.info("cl_command_buffer_state_khr", "clGetCommandBufferInfoKHR",
                   {handle, CL_COMMAND_BUFFER_STATE_KHR});
}

}  // namespace clcheck::command_buffers

void clcheck::add_command_buffers(Catalogue& catalogue) {
    command_buffers::Apis apis;
    command_buffers::add_replays(apis);
    command_buffers::add_enqueuing(apis.plain);
    command_buffers::add_errors_and_queries(apis);
    command_buffers::add_dispatches(apis.launches);
    apis.plain.add_to(catalogue);
    apis.launches.add_to(catalogue);
}
