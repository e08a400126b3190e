// What the host may do with a pipe.
#include "test_conformance/pipes/pipes.hpp"

namespace clcheck::pipes {
namespace {

constexpr size_t packet_size = 12;
constexpr size_t capacity = 35;
constexpr cl_mem_flags pipe_flags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;

Arguments creation(Builder& b) {
    need_pipes(b);
    return {b.context(), pipe_flags, packet_size, capacity};
}

Arguments of_a_pipe(Builder& b) { return {b.call("clCreatePipe", creation(b))}; }

Value largest_packet(Builder& b) { return b.device_info("cl_uint", CL_DEVICE_PIPE_MAX_PACKET_SIZE); }

void add_creation(Api& api) {
    Described create = api.function("clCreatePipe");
    create.valid(creation)
        .fails(CL_INVALID_PIPE_SIZE, "empty_packets", {"pipe_packet_size", 0})
        .but_accepts({"pipe_packet_size", 1})
        .fails(CL_INVALID_PIPE_SIZE, "no_packets", {"pipe_max_packets", 0})
        .but_accepts({"pipe_max_packets", 1})
        .fails(CL_INVALID_PIPE_SIZE, "above_packet_limit",
               {"pipe_packet_size", [](Builder& b) { return largest_packet(b) + 1; }})
        .but_accepts({{"pipe_packet_size", largest_packet}, {"pipe_max_packets", 1}})
        .fails(CL_INVALID_VALUE, "unknown_property", {"properties", list("size_t", {0x123, 1, 0})});
    for (const auto& [name, flags] : std::initializer_list<std::pair<const char*, cl_mem_flags>>{
             {"read_only_flag", CL_MEM_READ_ONLY},
             {"write_only_flag", CL_MEM_WRITE_ONLY},
             {"host_read_only_flag", CL_MEM_HOST_READ_ONLY},
             {"host_write_only_flag", CL_MEM_HOST_WRITE_ONLY},
             {"alloc_host_ptr_flag", CL_MEM_ALLOC_HOST_PTR},
             {"unknown_flag", unknown_flag}})
        create.fails(CL_INVALID_VALUE, name, {"flags", flags});
    api.add("clCreatePipe", "pipe", "each_allowed_flag",
            "a pipe takes its two flags alone, together or not at all", [](Builder& b) {
                need_pipes(b);
                for (const cl_mem_flags flags : std::initializer_list<cl_mem_flags>{
                         0, CL_MEM_READ_WRITE, CL_MEM_HOST_NO_ACCESS, pipe_flags}) {
                    const Value pipe = b.call_without_code("clCreatePipe", {b.context(), flags, 4, 4});
                    b.require(pipe != nullptr, text("the pipe with the flags {:#x}", flags));
                }
            });
}

Described::Check equals(const Value& due) {
    return [due](Builder& b, const Reply& reply) { b.expect(reply.value == due, "the answer"); };
}

void add_queries(Api& api) {
    api.function("clGetPipeInfo")
        .valid([](Builder& b) {
            return Arguments{of_a_pipe(b).front(), CL_PIPE_PACKET_SIZE};
        })
        .fails(CL_INVALID_MEM_OBJECT, "buffer_for_pipe", {"pipe", [](Builder& b) { return b.buffer(64); }})
        .query(CL_PIPE_PACKET_SIZE, "cl_uint", "is the size with which the pipe was made",
               equals(packet_size))
        .query(CL_PIPE_MAX_PACKETS, "cl_uint", "is the capacity with which the pipe was made",
               equals(capacity));
    api.add("clGetPipeInfo", "CL_PIPE_PROPERTIES", "none_given",
            "a pipe without properties answers with no bytes", [](Builder& b) {
                b.need_version(300);
                b.expect(b.answer("clGetPipeInfo", {of_a_pipe(b).front(), CL_PIPE_PROPERTIES}).size == 0,
                         "the size of the answer");
            });
    api.add("clGetMemObjectInfo", "pipe", "common_queries",
            "a pipe answers the queries of every memory object", [](Builder& b) {
                const Value pipe = of_a_pipe(b).front();
                const auto ask = [&](const char* type, cl_mem_info query) {
                    return b.info(type, "clGetMemObjectInfo", {pipe, query});
                };
                b.expect(ask("cl_mem_object_type", CL_MEM_TYPE) == CL_MEM_OBJECT_PIPE, "CL_MEM_TYPE");
                b.expect(ask("cl_mem_flags", CL_MEM_FLAGS) == pipe_flags, "CL_MEM_FLAGS");
                b.expect(ask("size_t", CL_MEM_SIZE) >= packet_size * capacity, "CL_MEM_SIZE");
                b.expect(ask("cl_context", CL_MEM_CONTEXT) == b.context(), "CL_MEM_CONTEXT");
                b.expect(ask("void*", CL_MEM_HOST_PTR) == nullptr, "CL_MEM_HOST_PTR");
                b.expect(ask("cl_mem", CL_MEM_ASSOCIATED_MEMOBJECT) == nullptr,
                         "CL_MEM_ASSOCIATED_MEMOBJECT");
                b.expect(ask("size_t", CL_MEM_OFFSET) == 0, "CL_MEM_OFFSET");
                b.expect(ask("cl_uint", CL_MEM_REFERENCE_COUNT) >= 1, "CL_MEM_REFERENCE_COUNT");
            });
}

void add_arguments(Api& api) {
    const auto buffer = [](Builder& b) { return list("cl_mem", {b.buffer(64)}); };
    api.function("clSetKernelArg")
        .without("kernel")
        .valid([](Builder& b) {
            return Arguments{kernel_of_uses(b, "discard", "-cl-kernel-arg-info"), 0, sizeof(cl_mem),
                             list("cl_mem", {new_pipe(b, 4, 4)})};
        })
        .fails({CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE}, "buffer_for_pipe", {"arg_value", buffer})
        .only_warns("older specifications do not list this error", 310)
        .fails({CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE}, "null_pipe",
               {"arg_value", list("cl_mem", {nullptr})})
        .fails(CL_INVALID_ARG_SIZE, "short_pipe_handle", {"arg_size", sizeof(cl_mem) - 1});
    api.add("clGetKernelArgInfo", "pipe", "qualifiers",
            "a pipe is reported as one, with its access qualifier", [](Builder& b) {
                const Value kernel = kernel_of_uses(b, "relay", "-cl-kernel-arg-info");
                for (const unsigned index : {0U, 1U}) {
                    const auto ask = [&](const char* type, cl_kernel_arg_info query) {
                        return b.info(type, "clGetKernelArgInfo", {kernel, index, query});
                    };
                    b.expect(ask("cl_kernel_arg_type_qualifier", CL_KERNEL_ARG_TYPE_QUALIFIER) ==
                                 CL_KERNEL_ARG_TYPE_PIPE,
                             "CL_KERNEL_ARG_TYPE_QUALIFIER");
                    b.expect(
                        ask("cl_kernel_arg_access_qualifier", CL_KERNEL_ARG_ACCESS_QUALIFIER) ==
                            (index == 0 ? CL_KERNEL_ARG_ACCESS_READ_ONLY : CL_KERNEL_ARG_ACCESS_WRITE_ONLY),
                        "CL_KERNEL_ARG_ACCESS_QUALIFIER",
                        "the specification spells this out only for images");
                }
            });
}

void add_lifetimes(Api& api) {
    api.add("clSetMemObjectDestructorCallback", "pipe", "after_last_release",
            "the callback is called when the pipe's last reference is gone", [](Builder& b) {
                const Value pipe = new_pipe(b, 4, 4);
                const Callback callback = watch(b, pipe);
                b.call("clRetainMemObject", {pipe});
                b.release(pipe);
                b.expect_to_stay(callback.calls() == 0, "the number of calls while a reference is left");
                b.release(pipe);
                b.await(callback.calls() == 1, "the number of calls");
            });
    api.add("clEnqueueReadBuffer", "CL_INVALID_MEM_OBJECT", "pipe_for_buffer", "the host cannot read a pipe",
            [](Builder& b) {
                const Value pipe = new_pipe(b, 4, 4);
                b.attempt("clEnqueueReadBuffer", {b.queue(), pipe, CL_TRUE, 0, 4, b.memory(4)},
                          {CL_INVALID_MEM_OBJECT, CL_INVALID_OPERATION});
            });
}

}  // namespace

void add_pipe_objects(Catalogue& catalogue) {
    Api api("pipes");
    add_creation(api);
    add_queries(api);
    add_arguments(api);
    add_lifetimes(api);
    api.add_to(catalogue);
}

}  // namespace clcheck::pipes
