// Making queues on the host, and asking about them.
#include "test_conformance/events/parts.hpp"

// After the header that chooses the version of OpenCL.
#include <CL/cl_ext.h>

namespace clcheck::objects {
namespace {

constexpr cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
constexpr cl_command_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;
constexpr std::string_view old_creator = "clCreateCommandQueue";

// The argument `properties` of a function that makes queues.
Value asking_for(std::string_view creator, cl_command_queue_properties bits) {
    return creator == old_creator ? Value(bits) : list({CL_QUEUE_PROPERTIES, bits, 0});
}

std::vector<cl_command_queue_properties> supported_properties(const Builder& b) {
    if (!b.capabilities().abilities.contains("out-of-order queues")) return {0, profiling};
    return {0, profiling, out_of_order, out_of_order | profiling};
}

bool has_device_queues(const Builder& b) {
    return b.capabilities().abilities.contains("queues on the device");
}

Value properties_of(Builder& b, const Value& queue) {
    return b.info("cl_command_queue_properties", "clGetCommandQueueInfo", {queue, CL_QUEUE_PROPERTIES});
}

void write_device_outside_context(Builder& b, std::string_view creator) {
    b.need("sub-devices");
    const Answer kinds = b.answer("clGetDeviceInfo", {b.device(), CL_DEVICE_PARTITION_PROPERTIES});
    const Value has_counts = b.variable("cl_bool");
    b.repeat(kinds.size / sizeof(cl_device_partition_property), [&](const Value& index) {
        b.assign(has_counts, has_counts || load("cl_device_partition_property", kinds.data, index) ==
                                               CL_DEVICE_PARTITION_BY_COUNTS);
    });
    b.assume(has_counts && b.device_info("cl_uint", CL_DEVICE_PARTITION_MAX_SUB_DEVICES) >= 2,
             "two sub-devices by counts");
    const Value both = b.memory(2 * sizeof(cl_device_id));
    b.call("clCreateSubDevices", {b.device(), list({CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0}), 2, both});
    const Value inside = b.variable("cl_device_id", load("cl_device_id", both, 0));
    const Value outside = b.variable("cl_device_id", load("cl_device_id", both, 1));
    b.own(inside);
    b.own(outside);
    const Value context = b.call("clCreateContext", {nullptr, 1, list({inside})});
    b.call(creator, {context, inside});
    b.attempt(creator, {context, outside}, CL_INVALID_DEVICE);
}

void add_creator(Api& api, std::string_view creator) {
    const auto with = [creator](cl_command_queue_properties bits) {
        return Change("properties", asking_for(creator, bits));
    };
    const Codes invalid =
        Codes(CL_INVALID_VALUE)
            .or_warn({CL_INVALID_QUEUE_PROPERTIES}, "the driver may know the bit from an extension");
    // On a device without such queues they are unsupported as well.
    const Codes invalid_or_unsupported = {CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES};
    Described function = api.function(creator);
    function.valid([](Builder& b) {
                return Arguments{b.context(), b.device()};
            })
        .fails(invalid, "unknown_flag", with(profiling | unknown_flag))
        .but_accepts(with(profiling));
    if (creator == old_creator) {
        function.fails(invalid_or_unsupported, "on_device", with(CL_QUEUE_ON_DEVICE | out_of_order));
    } else {
        function.fails(CL_INVALID_VALUE, "unknown_property", {"properties", list({0x123, 1, 0})})
            .but_accepts({"properties", list({0})})
            .fails(CL_INVALID_VALUE, "repeated_property",
                   {"properties", list({CL_QUEUE_PROPERTIES, 0, CL_QUEUE_PROPERTIES, profiling, 0})})
            .only_warns("no error is listed for a property that is given twice")
            .fails(invalid_or_unsupported, "size_of_host_queue",
                   {"properties", list({CL_QUEUE_SIZE, 4096, 0})})
            .fails(invalid_or_unsupported, "on_device_in_order", with(CL_QUEUE_ON_DEVICE))
            .fails(invalid_or_unsupported, "default_on_host", with(CL_QUEUE_ON_DEVICE_DEFAULT));
        api.add(creator, "CL_INVALID_DEVICE", "device_outside_context",
                "a queue's device is one of its context",
                [=](Builder& b) { write_device_outside_context(b, creator); });
        api.add(
            creator, "CL_INVALID_QUEUE_PROPERTIES", "on_device_unsupported",
            "a device without queues of its own refuses one", [=](Builder& b) {
                b.need_version(300);
                Builder::need(!has_device_queues(b), "a device without queues of its own");
                b.attempt(
                    creator,
                    {b.context(), b.device(), asking_for(creator, CL_QUEUE_ON_DEVICE | out_of_order)},
                    Codes(CL_INVALID_QUEUE_PROPERTIES)
                        .or_warn({CL_INVALID_VALUE}, "the code for an absent feature is not spelled out"));
            });
    }
    api.add(creator, "CL_INVALID_QUEUE_PROPERTIES", "out_of_order_unsupported",
            "a property that the device does not claim is refused", [=](Builder& b) {
                Builder::need(!b.capabilities().abilities.contains("out-of-order queues"),
                              "a device with in-order queues only");
                b.attempt(creator, {b.context(), b.device(), asking_for(creator, out_of_order)},
                          CL_INVALID_QUEUE_PROPERTIES);
            });

    api.add(
        creator, "host_queue", "every_property",
        "a queue has the properties that it was made with, and runs commands", [=](Builder& b) {
            for (const cl_command_queue_properties bits : supported_properties(b)) {
                b.scenario([&] {
                    const Value context = b.context();
                    b.overwrites_arguments = true;
                    const Value queue =
                        b.call_without_code(creator, {context, b.device(), asking_for(creator, bits)});
                    b.overwrites_arguments = false;
                    b.require(queue != nullptr, "the queue, made with no errcode_ret");
                    b.expect(properties_of(b, queue) == bits, "CL_QUEUE_PROPERTIES");
                    const PendingRead read(b, queue);
                    wait_for(b, {read.event});
                    read.expect_done(b, "what the new queue has read");
                    if ((bits & profiling) != 0)
                        b.info("cl_ulong", "clGetEventProfilingInfo", {read.event, CL_PROFILING_COMMAND_END});
                });
            }
        });
}

void write_property_lists(Builder& b) {
    const auto check = [&](std::string_view creator, const Values& given) {
        b.scenario([&] {
            const Value context = b.context();
            b.overwrites_arguments = true;
            const Value queue = b.call(creator, {context, b.device(), given.empty() ? Value() : list(given)});
            b.overwrites_arguments = false;
            const Answer answer = b.answer("clGetCommandQueueInfo", {queue, CL_QUEUE_PROPERTIES_ARRAY});
            b.require(answer.size == given.size() * sizeof(cl_queue_properties), "the size of the list");
            for (size_t each = 0; each < given.size(); ++each)
                b.expect(load("cl_queue_properties", answer.data, each) == given[each],
                         "an entry of the list");
        });
    };
    b.need_version(300);
    const char* creator = "clCreateCommandQueueWithProperties";
    check(old_creator, {});
    check(creator, {});
    check(creator, {0});
    for (const cl_command_queue_properties bits : supported_properties(b))
        check(creator, {CL_QUEUE_PROPERTIES, bits, 0});
}

void add_queue_queries(Api& api) {
    api.function("clGetCommandQueueInfo")
        .valid([](Builder& b) {
            return Arguments{b.new_queue(profiling), CL_QUEUE_CONTEXT};
        })
        .query(
            CL_QUEUE_CONTEXT, "cl_context", "is the context that the queue was made in",
            [](Builder& b, const Reply& reply) { b.expect(reply.value == b.context(), "CL_QUEUE_CONTEXT"); })
        .query(CL_QUEUE_DEVICE, "cl_device_id", "is the device that the queue was made for",
               [](Builder& b, const Reply& reply) { b.expect(reply.value == b.device(), "CL_QUEUE_DEVICE"); })
        .query(CL_QUEUE_REFERENCE_COUNT, "cl_uint", "is at least 1",
               [](Builder& b, const Reply& reply) { b.expect(reply.value >= 1, "CL_QUEUE_REFERENCE_COUNT"); })
        .query(
            CL_QUEUE_PROPERTIES, "cl_command_queue_properties", "has the properties that were given",
            [](Builder& b, const Reply& reply) { b.expect(reply.value == profiling, "CL_QUEUE_PROPERTIES"); })

        .fails(CL_INVALID_COMMAND_QUEUE, "size_of_host_queue", {"param_name", CL_QUEUE_SIZE})
        .since(200)
        .valid([](Builder& b) {
            // What is due before a default queue has been made is not said.
            if (has_device_queues(b)) {
                b.use_own_context();
                new_device_queue(b, CL_QUEUE_ON_DEVICE_DEFAULT);
            }
            return Arguments{b.queue()};
        })
        .query(CL_QUEUE_DEVICE_DEFAULT, "cl_command_queue",
               "is the default queue, and NULL on a device without queues of its own",
               [](Builder& b, const Reply& reply) {
                   b.expect(has_device_queues(b) ? reply.value != nullptr : reply.value == nullptr,
                            "CL_QUEUE_DEVICE_DEFAULT");
               })
        .since(210)
        .valid([](Builder& b) {
            b.need_version(300);
            const char* creator = "clCreateCommandQueueWithProperties";
            return Arguments{b.call(creator, {b.context(), b.device(), asking_for(creator, profiling)})};
        })
        .query(CL_QUEUE_PROPERTIES_ARRAY, "cl_queue_properties[]", "is the list that was given",
               [](Builder& b, const Reply& reply) {
                   b.require(reply.count == 3, "the length of the list");
                   b.expect(load("cl_queue_properties", reply.data, 1) == profiling, "an entry of the list");
               });
    api.add("clGetCommandQueueInfo", "CL_QUEUE_PROPERTIES_ARRAY", "every_list",
            "CL_QUEUE_PROPERTIES_ARRAY is a copy of the list that was given, and empty if there was none",
            write_property_lists);
}

// Only a device of OpenCL 1.0 has to support the function, and any other may refuse every call.
void add_changes(Api& api) {
    const char* function = "clSetCommandQueueProperty";
    api.add(function, "CL_INVALID_OPERATION", "refused_or_applied",
            "a change of properties is refused, or else takes effect", [=](Builder& b) {
                const Value old = b.variable("cl_command_queue_properties", unknown_flag);
                const Call change = b.attempt(
                    function, {b.queue(), profiling, CL_TRUE, address_of(old)},
                    {CL_INVALID_OPERATION, CL_INVALID_QUEUE_PROPERTIES, CL_INVALID_VALUE, CL_SUCCESS});
                b.expect(properties_of(b, b.queue()) == (change.code == CL_SUCCESS) * profiling,
                         "CL_QUEUE_PROPERTIES afterwards");
                b.expect(implies(change.code == CL_SUCCESS, old == 0), "the old properties");
            });
    api.add(function, "CL_INVALID_COMMAND_QUEUE", "null_command_queue", "a null queue is refused",
            [=](Builder& b) {
                b.attempt(function, {nullptr, profiling, CL_TRUE},
                          {CL_INVALID_COMMAND_QUEUE, CL_INVALID_OPERATION});
            });
    api.add(function, "CL_INVALID_VALUE", "unknown_flag", "an unknown property is refused",
            [=](Builder& b) {
                b.attempt(function, {b.queue(), unknown_flag, CL_TRUE},
                          {CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES, CL_INVALID_OPERATION});
            })
        .at(Level::Full);
    api.add(function, "CL_INVALID_QUEUE_PROPERTIES", "out_of_order_unsupported",
            "a property that the device does not claim is refused",
            [=](Builder& b) {
                Builder::need(!b.capabilities().abilities.contains("out-of-order queues"),
                              "a device with in-order queues only");
                b.attempt(function, {b.queue(), out_of_order, CL_TRUE},
                          {CL_INVALID_QUEUE_PROPERTIES, CL_INVALID_OPERATION});
            })
        .at(Level::Full);
}

// Both kinds of hint have the values 1, 2 and 4.
void add_hints(Api& api, const std::string& kind, cl_uint property) {
    const char* function = "clCreateCommandQueueWithProperties";
    const auto call_with = [=](Builder& b, int hint) {
        const std::string extension = text("cl_khr_{}_hints", kind);
        const Answer of_platform = b.answer("clGetPlatformInfo", {b.platform(), CL_PLATFORM_EXTENSIONS});
        const Answer of_device = b.answer("clGetDeviceInfo", {b.device(), CL_DEVICE_EXTENSIONS});
        b.assume(has_word(of_platform.data, extension) || has_word(of_device.data, extension), extension);
        return Arguments{b.context(), b.device(), list({property, hint, 0})};
    };
    api.add(function, "in_order_queue", text("each_{}_hint", kind), "a queue works whatever its hint",
            [=](Builder& b) {
                for (const int hint : {1, 2, 4}) {
                    const PendingRead read(b, b.call(function, call_with(b, hint)));
                    wait_for(b, {read.event});
                    read.expect_done(b, "the memory of a read");
                }
            });
    api.add(function, "CL_INVALID_VALUE", text("unknown_{}_hint", kind), "a hint has one of three values",
            [=](Builder& b) {
                b.attempt(function, call_with(b, 8), {CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES});
            });
}

}  // namespace

void add_queues(Api& api) {
    add_hints(api, "priority", CL_QUEUE_PRIORITY_KHR);
    add_hints(api, "throttle", CL_QUEUE_THROTTLE_KHR);
    add_creator(api, old_creator);
    add_creator(api, "clCreateCommandQueueWithProperties");
    add_creator(api, "clCreateCommandQueueWithPropertiesKHR");
    add_queue_queries(api);
    add_changes(api);
}

}  // namespace clcheck::objects
