#pragma once

#include <array>

#include "test_conformance/objects/objects.hpp"

namespace clcheck::objects {

// Of the buffers that these cases move about.
constexpr size_t payload = 256;

struct Ordering {
    const char* name;
    cl_command_queue_properties properties;
};
constexpr std::array<Ordering, 2> orderings = {
    {{"in_order_queue", 0}, {"out_of_order_queue", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}}};

// A read of a new buffer into new host memory, which does not block.
struct PendingRead {
    PendingRead(Builder& b, const Value& queue, const Values& waits = {});
    void expect_done(Builder& b, const std::string& about) const;

    Value buffer;
    Value memory;
    Value event;
};

Value finished_command(Builder& b, const Value& queue);
void await_completion(Builder& b, const Value& event, const std::string& whose);
void expect_not_to_start(Builder& b, const Value& event, const std::string& whose);
// Needs a device that has them.
Value new_device_queue(Builder& b, cl_command_queue_properties more = 0);

void add_queues(Api& api);
void add_device_queues(Api& api);
void add_waiting(Api& api);
void add_event_objects(Api& api);
void add_callbacks(Api& api);
void add_profiling(Api& api);
void add_markers(Api& api);
void add_graphs(Api& api);
void add_event_lifetimes(Api& api);

}  // namespace clcheck::objects
