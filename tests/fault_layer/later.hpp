#pragma once

#include <functional>

#include "tests/fault_layer/call.hpp"
#include "tests/fault_layer/faults.hpp"

// What a driver does after the call has returned: callbacks, and work that it puts off.
namespace fault_layer {

// In that queue's context.
cl_event user_event_for(Word queue);
// On the layer's thread.
void run_later(long milliseconds, std::function<void()> task);

// The parameter that is a callback with user data after it, if the layer can stand in for that callback.
std::optional<size_t> callback_of(const Function& function);
void bend_callback(Call& call, const Fault& fault);

// Answers with success, and makes the call on the layer's thread.
void defer(Call& call, long milliseconds);

// Answers with success, and makes the call at catch_up(). Only `argument` is not copied until then.
void read_late(Call& call, size_t argument);
void catch_up();

// Makes the command wait until its queue is flushed.
void hold(Call& call);
// Starts the commands that this call flushes.
void flush_for(const Call& call);

}  // namespace fault_layer
