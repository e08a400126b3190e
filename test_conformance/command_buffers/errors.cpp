// The calls that must be refused, and the queries of a command buffer.
#include "test_conformance/command_buffers/recording.hpp"

namespace clcheck::command_buffers {
namespace {

// No revision or known extension has a property of this number.
constexpr cl_ulong unknown_property = 0x123;

Value open_command_buffer(Builder& b) { return Recording(b, use_suitable_queue(b)).handle; }

Value finalized(Builder& b, const Named& valid) {
    b.call("clFinalizeCommandBufferKHR", {valid["command_buffer"]});
    return valid["command_buffer"];
}

Value earlier_sync_point(Builder& b, const Named& valid) {
    Value point = b.variable("cl_uint", 0, "sync_point");
    b.call("clCommandBarrierWithWaitListKHR",
           {valid["command_buffer"], nullptr, nullptr, 0, nullptr, address_of(point)});
    return point;
}

Change same_as(std::string_view parameter, std::string_view other) {
    return {parameter, Change::Make([other](Builder&, const Named& valid) { return valid[other]; })};
}

// A driver that dies of an error with a kernel must then build its program again, which `quick` has no time
// for.
Level level_of_errors(const Function& function) {
    return function.find("kernel") ? Level::Full : Level::Smoke;
}

void add_errors_of_sync_points(Described& described, Level level) {
    const char* count = "num_sync_points_in_wait_list";
    const char* points = "sync_point_wait_list";
    const Change::Make one = [](Builder& b, const Named& valid) {
        return list({earlier_sync_point(b, valid)});
    };
    const Change::Make unknown = [](Builder& b, const Named& valid) {
        return list({earlier_sync_point(b, valid) + 1000});
    };
    described.fails(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "count_without_sync_points", {count, 1})
        .but_accepts({{count, 1}, {points, one}})
        .at(level)
        .fails(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "sync_points_without_count", {points, one})
        .at(level)
        .fails(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "unknown_sync_point", {{count, 1}, {points, unknown}})
        .but_accepts({{count, 1}, {points, one}})
        .at(level);
}

Value foreign_operand(Builder& b, bool is_image) {
    const Value own = b.context();
    const Value queue = b.queue();
    b.use_own_context(b.other_context());
    Value made =
        is_image
            ? create_image(b, {&images::image_type(CL_MEM_OBJECT_IMAGE2D), &plain_format(), {16, 16, 1}}, 0)
            : b.buffer(4096);
    b.use_own_context(own);
    b.use_queue(queue);
    return made;
}

// Those that it shares with its clEnqueue function.
void add_errors_of_operands(Described& described, const Function& function, const Command& command) {
    const Value far = triple({0, 1000, 0});
    for (const auto& [type, name] : function.parameters) {
        if (type == "cl_mem") {
            const bool is_image = name.ends_with("image");
            described.fails(CL_INVALID_CONTEXT, text("foreign_{}", name),
                            {name, [is_image](Builder& b) { return foreign_operand(b, is_image); }});
        }
        if (name.ends_with("origin"))
            described.fails(CL_INVALID_VALUE, text("{}_outside", name), {name, far});
        if (name.ends_with("offset") && type == "size_t")
            described.fails(CL_INVALID_VALUE, text("{}_outside", name), {name, 1 << 16});
        if (name == "pattern" || name == "fill_color")
            described.fails(CL_INVALID_VALUE, text("null_{}", name), {name, nullptr});
    }
    if (command.geometry == Geometry::Pattern)
        described.fails(CL_INVALID_VALUE, "pattern_of_three_bytes",
                        {{"pattern_size", 3}, {"offset", 0}, {"size", 9}});
    if (command.function == "clEnqueueCopyBuffer")
        described.fails(CL_MEM_COPY_OVERLAP, "within_one_buffer", same_as("dst_buffer", "src_buffer"));
    if (command.function == "clEnqueueCopyImage")
        described.fails(CL_MEM_COPY_OVERLAP, "within_one_image",
                        {same_as("dst_image", "src_image"), same_as("dst_origin", "src_origin")});
}

void add_errors_of_launch(Described& described) {
    described.fails(CL_INVALID_WORK_DIMENSION, "no_dimensions", {"work_dim", 0})
        .at(Level::Full)
        .fails(CL_INVALID_CONTEXT, "foreign_command_buffer",
               {"command_buffer",
                [](Builder& b) { return Recording(b, suitable_queue(b, 0, b.other_context())).handle; }})
        .at(Level::Full)
        .fails(
            CL_INVALID_KERNEL_ARGS, "arguments_not_set",
            {"kernel", Change::Make([](Builder& b, const Named& valid) {
                 Builder::need(!b.capabilities().has(mutable_dispatch) ||
                                   revision_of(b, mutable_dispatch) < CL_MAKE_VERSION(0, 9, 5),
                               "a device on which arguments cannot be set after the recording");
                 const Value program =
                     b.info("cl_program", "clGetKernelInfo", {valid["kernel"], CL_KERNEL_PROGRAM});
                 return b.call(
                     "clCreateKernel",
                     {program, b.answer("clGetKernelInfo", {valid["kernel"], CL_KERNEL_FUNCTION_NAME}).data});
             })})
        .at(Level::Full);
}

void add_errors_of_recording(Api& api, const Command& command) {
    const Function& function = function_named(recorder_of(command));
    const bool is_launch = function.find("kernel").has_value();
    Described described = api.function(function.name);
    described.without("command_queue")
        .valid([&command](Builder& b) {
            const Value queue = use_suitable_queue(b);
            Scene scene(b);
            const Use use = prepare_typical(b, scene, command, kind_for(command, "buffer"));
            return recording_arguments(Recording(b, queue).handle, command, use);
        })
        .at(level_of_errors(function))
        .fails(CL_INVALID_OPERATION, "already_finalized", {"command_buffer", Change::Make(finalized)})
        .fails(CL_INVALID_COMMAND_QUEUE, "another_queue",
               {"command_queue", [](Builder& b) { return suitable_queue(b); }})
        .fails(CL_INVALID_VALUE, "unknown_property",
               {"properties",
                [is_launch](Builder& b) {
                    if (!is_launch) need_revision(b, 5);
                    return list({unknown_property, 1, 0});
                }})
        .fails(CL_INVALID_VALUE, "unwanted_mutable_handle",
               {"mutable_handle", [is_launch](Builder& b) {
                    Builder::need(!is_launch || !b.capabilities().has(mutable_dispatch),
                                  "a device without mutable dispatch");
                    return address_of(b.variable("void*"));
                }});
    add_errors_of_sync_points(described, level_of_errors(function));
    add_errors_of_operands(described, function, command);
    if (is_launch) add_errors_of_launch(described);

    if (command.geometry == Geometry::None) return;
    api.add(function.name, "command_buffer", "usable_after_a_refusal",
            "a refused call records nothing, and leaves the command buffer as it was",
            [&](Builder& b) {
                const Value queue = use_suitable_queue(b);
                Scene scene(b);
                const Use refused = prepare_typical(b, scene, command, kind_for(command, "buffer"));
                const Use accepted = prepare_typical(b, scene, command, kind_for(command, "buffer"));
                Recording recording(b, queue);
                Values arguments = recording_arguments(recording.handle, command, refused);
                arguments.emplace_back(1);
                b.attempt(function.name, arguments, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
                recording.add_barrier({recording.add(command, accepted)});
                recording.finalize();
                recording.run();
                scene.check();
            })
        .at(level_of_errors(function));
}

void add_errors_of_creation(Api& api) {
    constexpr cl_ulong flags = CL_COMMAND_BUFFER_FLAGS_KHR;
    api.function("clCreateCommandBufferKHR")
        .valid([](Builder& b) {
            return Arguments{1, list({use_suitable_queue(b)})};
        })
        .fails(CL_INVALID_VALUE, "no_queues", {"num_queues", 0})
        .fails(CL_INVALID_VALUE, "null_queues", {"queues", nullptr})
        .fails(CL_INVALID_COMMAND_QUEUE, "null_in_queues", {"queues", list({Value()})})
        .fails(CL_INVALID_VALUE, "two_queues",
               {{"num_queues", 2},
                {"queues",
                 [](Builder& b) {
                     Builder::need(!b.capabilities().has("cl_khr_command_buffer_multi_device"),
                                   "a device whose command buffers have one queue");
                     return list({b.queue(), suitable_queue(b)});
                 }}})
        .fails({CL_INVALID_VALUE, CL_INVALID_PROPERTY}, "unknown_property",
               {"properties", list({unknown_property, 1, 0})})
        .fails({CL_INVALID_VALUE, CL_INVALID_PROPERTY}, "unknown_flag",
               {"properties", list({flags, unknown_flag, 0})})
        .fails(CL_INVALID_VALUE, "property_given_twice", {"properties", list({flags, 0, flags, 0, 0})})
        .but_accepts({"properties", list({flags, 0, 0})});

    const auto one_that_is_open = [](Builder& b) { return Arguments{open_command_buffer(b)}; };
    for (const char* function : {"clRetainCommandBufferKHR", "clReleaseCommandBufferKHR"})
        api.function(function).valid(one_that_is_open);
    api.function("clFinalizeCommandBufferKHR")
        .valid(one_that_is_open)
        .fails(CL_INVALID_OPERATION, "already_finalized",
               {"command_buffer", Change::Make([](Builder& b, const Named& valid) {
                    need_revision(b, 1);
                    return finalized(b, valid);
                })});
}

void add_errors_of_enqueuing(Api& api) {
    const auto own_queue = [](Builder& b) { return list({b.queue()}); };
    api.function("clEnqueueCommandBufferKHR")
        .valid([](Builder& b) {
            Recording recording(b, use_suitable_queue(b));
            const Use use{typical_shape(b, Geometry::Pattern), {}, {"", b.buffer(typical_bytes)}};
            recording.add(recordable("clEnqueueFillBuffer"), use);
            recording.finalize();
            return Arguments{0, nullptr, recording.handle};
        })
        .fails(CL_INVALID_OPERATION, "not_finalized", {"command_buffer", open_command_buffer})
        .fails(CL_INVALID_VALUE, "count_without_queues", {"num_queues", 1})
        .but_accepts({{"num_queues", 1}, {"queues", own_queue}})
        .fails(CL_INVALID_VALUE, "queues_without_count", {"queues", own_queue})
        .fails(CL_INVALID_VALUE, "more_queues_than_recorded",
               {{"num_queues", 2},
                {"queues",
                 [](Builder& b) {
                     return list({b.queue(), suitable_queue(b)});
                 }}})
        .fails(CL_INVALID_COMMAND_QUEUE, "null_in_queues", {{"num_queues", 1}, {"queues", list({Value()})}})
        // Before 0.9.7 a queue of another context is also an incompatible one.
        .fails({CL_INVALID_CONTEXT, CL_INCOMPATIBLE_COMMAND_QUEUE_KHR}, "foreign_queue",
               {{"num_queues", 1},
                {"queues", [](Builder& b) { return list({suitable_queue(b, 0, b.other_context())}); }}})
        .fails(CL_INCOMPATIBLE_COMMAND_QUEUE_KHR, "queue_with_other_properties",
               {{"num_queues", 1},
                {"queues", [](Builder& b) {
                     Builder::need(!is_since(b, 7), text("a revision of {} before 0.9.7", extension));
                     Builder::need(b.number(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR) == 0,
                                   "command buffers on queues without properties");
                     return list({suitable_queue(b, CL_QUEUE_PROFILING_ENABLE)});
                 }}});
}

void add_queries(Api& api) {
    const auto asking = [](unsigned patch) {
        return [patch](Builder& b) {
            need_revision(b, patch);
            return Arguments{open_command_buffer(b), CL_COMMAND_BUFFER_NUM_QUEUES_KHR};
        };
    };
    api.function("clGetCommandBufferInfoKHR")
        .valid(asking(0))
        .query(CL_COMMAND_BUFFER_NUM_QUEUES_KHR, "cl_uint", "counts the queues that it was made with",
               [](Builder& b, const Reply& reply) { b.expect(reply.value == 1, "the number of queues"); })
        .query(CL_COMMAND_BUFFER_QUEUES_KHR, "cl_command_queue[]", "lists the queues that it was made with",
               [](Builder& b, const Reply& reply) {
                   b.require(reply.count == 1, "the number of queues");
                   b.expect(load("cl_command_queue", reply.data) == b.queue(), "the queue");
               })
        .query(CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR, "cl_uint", "is at least 1",
               [](Builder& b, const Reply& reply) { b.expect(reply.value >= 1, "the reference count"); })
        .query(CL_COMMAND_BUFFER_STATE_KHR, "cl_command_buffer_state_khr", "is that of recording at first",
               [](Builder& b, const Reply& reply) {
                   b.expect(reply.value == CL_COMMAND_BUFFER_STATE_RECORDING_KHR, "the state");
               })
        .valid(asking(2))
        .query(CL_COMMAND_BUFFER_CONTEXT_KHR, "cl_context", "is the context of its queue",
               [](Builder& b, const Reply& reply) { b.expect(reply.value == b.context(), "the context"); })
        .valid([](Builder& b) {
            return Arguments{b.call("clCreateCommandBufferKHR", {1, list({use_suitable_queue(b)}),
                                                                 list({CL_COMMAND_BUFFER_FLAGS_KHR, 0, 0})})};
        })
        .query(CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, "cl_ulong[]",
               "gives the properties that it was made with", [](Builder& b, const Reply& reply) {
                   b.require(reply.count == 3, "the length of the properties");
                   b.expect(same_bytes(reply.data, list("cl_ulong", {CL_COMMAND_BUFFER_FLAGS_KHR, 0, 0}),
                                       reply.size),
                            "the properties");
               });
    api.add("clGetCommandBufferInfoKHR", "CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR", "made_without_properties",
            "without properties the answer is empty, or one 0", [](Builder& b) {
                const Answer answer =
                    b.answer("clGetCommandBufferInfoKHR",
                             {open_command_buffer(b), CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR});
                b.expect(answer.size == 0 ||
                             (answer.size == sizeof(cl_ulong) && load("cl_ulong", answer.data) == 0),
                         "the properties");
            });
}

}  // namespace

void add_errors_and_queries(Apis& apis) {
    for (const Command* command : recordable_commands()) add_errors_of_recording(apis.of(*command), *command);
    add_errors_of_creation(apis.plain);
    add_errors_of_enqueuing(apis.plain);
    add_queries(apis.plain);
}

}  // namespace clcheck::command_buffers
