#pragma once

#include "harness/host/command_buffer_constants.hpp"
#include "harness/host/revisions.hpp"
#include "test_conformance/commands/commands.hpp"
#include "test_conformance/objects/objects.hpp"

// What the parts of the suite `command_buffers` share.
namespace clcheck::command_buffers {

using namespace commands;
using namespace objects;

constexpr std::string_view extension = "cl_khr_command_buffer";
constexpr std::string_view mutable_dispatch = "cl_khr_command_buffer_mutable_dispatch";
constexpr cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

// Whether the device's revision is at least 0.9.`patch`. Like all that follows, it throws Lacks on a device
// without the extension.
bool is_since(const Builder& b, unsigned patch);
void need_revision(const Builder& b, unsigned patch);
bool has_pending_state(const Builder& b);
bool allows_simultaneous_use(const Builder& b);
// It also has the properties that the device demands.
Value suitable_queue(Builder& b, cl_command_queue_properties properties = 0, const Value& in_context = {});
// Gives the builder such a queue, in order.
Value use_suitable_queue(Builder& b);
// As Builder::call, and then overwrites the lists and data that the call must have captured.
Value call_and_overwrite(Builder& b, std::string_view function, Values arguments);

// The descriptions of the commands that can be recorded, and the one of that clEnqueue function.
std::vector<const Command*> recordable_commands();
const Command& recordable(std::string_view function);
// clCommandCopyBufferKHR for clEnqueueCopyBuffer.
std::string recorder_of(const Command& command);
// The arguments of that function, up to the sync points.
Values recording_arguments(const Value& command_buffer, const Command& command, const Use& use);

// A command buffer, and what its commands do to the model. Objects are released in reverse, so make it after
// the arguments of its kernels, which must outlive it.
class Recording {
  public:
    Recording(Builder& b, Value queue, cl_bitfield flags = 0);

    // Overwrites the lists and data that the call must have captured. Gives the sync point. A kernel keeps
    // its arguments, so that a driver which captures those late fails in the cases for that, and not in all.
    Value add(const Command& command, Use use, const Values& waits = {}, bool wants_sync_point = true);
    Value add_barrier(const Values& waits = {});
    void finalize();

    // On its own queue, or on the substitute. The commands take effect in the model, in the order of their
    // recording. Gives the event.
    Value enqueue(const Values& waits = {}, bool wants_event = true, const Value& substitute = {});
    // Its last run, which gave an event, is complete. It may be enqueued again afterwards.
    void wait_while_pending();
    // Enqueues it, and waits for its end. All earlier commands must be complete or in its queue.
    void run();
    Value state() const;

    Value handle;

  private:
    Builder& b_;
    Value queue_;
    std::vector<std::pair<const Command*, Use>> recorded_;
    Value event_of_last_run_;
};

// The cases of `launches` need a program. They are kept together, so that few packs build it.
struct Apis {
    Api& of(const Command& command) { return command.lacks ? launches : plain; }

    Api plain{"command_buffers"};
    Api launches{"command_buffers"};
};

void add_replays(Apis& apis);
void add_enqueuing(Api& api);
void add_errors_and_queries(Apis& apis);
void add_dispatches(Api& api);

}  // namespace clcheck::command_buffers
