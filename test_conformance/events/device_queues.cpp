// What the host may do with a queue on the device. Each case has a context of its own, as a context keeps its
// default queue.
#include "test_conformance/events/parts.hpp"

namespace clcheck::objects {
namespace {

constexpr const char* creator = "clCreateCommandQueueWithProperties";
constexpr const char* set_default = "clSetDefaultDeviceCommandQueue";

bool has_replaceable_default(const Builder& b) {
    return b.version() < 300 ||
           (b.number(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) & CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT) != 0;
}

void start(Builder& b) {
    b.need("queues on the device");
    b.use_own_context();
}

Value sized(const Value& bytes) {
    return list({CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                 CL_QUEUE_SIZE, bytes, 0});
}

Value default_queue(Builder& b) {
    return b.info("cl_command_queue", "clGetCommandQueueInfo", {b.queue(), CL_QUEUE_DEVICE_DEFAULT});
}

void add_sizes(Api& api) {
    api.function("clGetCommandQueueInfo")
        .without("command_queue")
        .without("param_name")
        .valid([](Builder& b) {
            start(b);
            return Arguments{new_device_queue(b)};
        })
        .query(CL_QUEUE_SIZE, "cl_uint", "is the preferred size where none was given",
               [](Builder& b, const Reply& reply) {
                   b.expect(reply.value == b.device_info("cl_uint", CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE),
                            "CL_QUEUE_SIZE");
               });
    api.add(creator, "CL_INVALID_VALUE", "above_size_limit",
            "a queue has at most CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE bytes", [](Builder& b) {
                start(b);
                const Value limit = b.device_info("cl_uint", CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE);
                b.assume(limit < UINT32_MAX, "a limit that a cl_uint can pass");
                b.scope([&] {
                    const Value queue = b.call(creator, {b.context(), b.device(), sized(limit)});
                    b.is_on_device(queue);
                    b.expect(b.info("cl_uint", "clGetCommandQueueInfo", {queue, CL_QUEUE_SIZE}) == limit,
                             "CL_QUEUE_SIZE");
                });
                b.attempt(creator, {b.context(), b.device(), sized(limit + 1)},
                          {CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES});
            });
}

void add_defaults(Api& api) {
    api.add(creator, "device_queue", "one_default", "asking for the default queue again gives the same one",
            [](Builder& b) {
                start(b);
                const Value first = new_device_queue(b, CL_QUEUE_ON_DEVICE_DEFAULT);
                b.expect(new_device_queue(b, CL_QUEUE_ON_DEVICE_DEFAULT) == first,
                         "the second default queue");
                if (b.version() >= 210) b.expect(default_queue(b) == first, "CL_QUEUE_DEVICE_DEFAULT");
            });
    const MakeCall replacing = [](Builder& b) {
        start(b);
        Builder::need(has_replaceable_default(b), "a replaceable default queue");
        const Value first = new_device_queue(b, CL_QUEUE_ON_DEVICE_DEFAULT);
        return Arguments{b.context(), b.device(),
                         b.number(CL_DEVICE_MAX_ON_DEVICE_QUEUES) > 1 ? new_device_queue(b) : first};
    };
    api.function(set_default)
        .valid(replacing)
        .fails(CL_INVALID_COMMAND_QUEUE, "host_queue",
               {"command_queue", [](Builder& b) { return b.queue(); }})
        .only_warns("the specification does not say that a queue on the host is invalid here");
    api.add(set_default, "device_queue", "replaces_default", "the queue becomes the default one",
            [=](Builder& b) {
                const Arguments call = replacing(b);
                b.call(set_default, call);
                b.expect(default_queue(b) == call.back(), "CL_QUEUE_DEVICE_DEFAULT");
            });
    api.add(set_default, "CL_INVALID_OPERATION", "unsupported",
            "a device without a replaceable default queue refuses the call", [](Builder& b) {
                Builder::need(!has_replaceable_default(b), "a device without a replaceable default queue");
                b.attempt(set_default, {b.context(), b.device(), b.queue()},
                          Codes(CL_INVALID_OPERATION)
                              .or_warn({CL_INVALID_COMMAND_QUEUE},
                                       "the queue is on the host, which may be an error too"));
            });
}

}  // namespace

void add_device_queues(Api& api) {
    add_sizes(api);
    add_defaults(api);
    for (const char* function :
         {"clFlush", "clFinish", "clEnqueueMarkerWithWaitList", "clEnqueueBarrierWithWaitList"}) {
        api.add(function, "CL_INVALID_COMMAND_QUEUE", "device_queue",
                "the function takes only a queue on the host", [=](Builder& b) {
                    start(b);
                    b.attempt(function, {new_device_queue(b)}, CL_INVALID_COMMAND_QUEUE);
                });
    }
}

}  // namespace clcheck::objects
