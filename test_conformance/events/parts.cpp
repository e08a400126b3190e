#include "test_conformance/events/parts.hpp"

namespace clcheck::objects {

PendingRead::PendingRead(Builder& b, const Value& queue, const Values& waits)
    : buffer(b.buffer(payload)),
      memory(b.memory(payload)),
      event(read_later(b, queue, buffer, memory, payload, waits)) {}

void PendingRead::expect_done(Builder& b, const std::string& about) const {
    b.expect_bytes(memory, payload, b.content_of(buffer), about);
}

Value finished_command(Builder& b, const Value& queue) {
    Value event = PendingRead(b, queue).event;
    wait_for(b, {event});
    return event;
}

void await_completion(Builder& b, const Value& event, const std::string& whose) {
    b.await(status_of_event(event) == CL_COMPLETE, "the status of " + whose);
}

void expect_not_to_start(Builder& b, const Value& event, const std::string& whose) {
    b.expect_to_stay(status_of_event(event) > CL_RUNNING, "the status of " + whose);
}

Value new_device_queue(Builder& b, cl_command_queue_properties more) {
    b.need("queues on the device");
    const cl_command_queue_properties bits =
        CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | more;
    Value queue = b.call("clCreateCommandQueueWithProperties",
                         {b.context(), b.device(), list({CL_QUEUE_PROPERTIES, bits, 0})});
    b.is_on_device(queue);
    return queue;
}

}  // namespace clcheck::objects
