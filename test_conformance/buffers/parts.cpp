#include "test_conformance/buffers/parts.hpp"

namespace clcheck::objects {

std::vector<cl_mem_flags> valid_memory_flags() {
    std::vector<cl_mem_flags> all;
    for (const cl_mem_flags storage : storages) {
        for (const cl_mem_flags kernel : kernel_accesses) {
            for (const cl_mem_flags host : host_accesses) all.push_back(storage | kernel | host);
        }
    }
    return all;
}

Value host_memory_for(Builder& b, cl_mem_flags flags, size_t size) {
    return (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0 ? b.memory(size) : Value();
}

Value buffer_in_any_storage(Builder& b, size_t size) {
    constexpr std::array<cl_mem_flags, 3> choices = {0, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR};
    return b.buffer(size, CL_MEM_READ_WRITE | b.random.pick(choices));
}

Value small_image(Builder& b) {
    b.need("images");
    return b.call("clCreateImage2D",
                  {b.context(), CL_MEM_READ_WRITE, list("cl_uint", {CL_RGBA, CL_UNORM_INT8}), 256, 4});
}

MakeCall held_back(std::string_view function, MakeCall make) {
    return [name = function_named(function).name, make = std::move(make)](Builder& b) {
        Named call = named_call(name, make(b));
        call["num_events_in_wait_list"] = 1;
        call["event_wait_list"] = list({b.user_event()});
        return call.arguments;
    };
}

void add_errors_of_buffer(Described& command, std::string_view parameter, size_t size) {
    command.fails(CL_INVALID_MEM_OBJECT, text("image_for_{}", parameter), {parameter, small_image})
        .fails(CL_INVALID_VALUE, text("short_{}", parameter),
               {parameter, [size](Builder& b) { return b.buffer(size - 1); }})
        .but_accepts({parameter, [size](Builder& b) { return b.buffer(size); }})
        .fails(CL_INVALID_VALUE, text("short_sub_buffer_for_{}", parameter),
               {parameter, [size](Builder& b) {
                    const size_t step = origin_step(b);
                    return sub_buffer(b, b.buffer(2 * step + size), step, size - 1);
                }});
}

void add_errors_of_host_access(Described& command, size_t size, cl_mem_flags allowing,
                               std::string_view prefix) {
    const auto plain = [size](cl_mem_flags flags) {
        return Change("buffer", [=](Builder& b) { return b.buffer(size, flags); });
    };
    const auto child = [size](cl_mem_flags of_parent, cl_mem_flags own) {
        return Change("buffer", [=](Builder& b) {
            return sub_buffer(b, b.buffer(origin_step(b) + size, of_parent), origin_step(b), size, own);
        });
    };
    // What kernels may do has no bearing on the host.
    const bool reads = allowing == CL_MEM_HOST_READ_ONLY;
    const cl_mem_flags contrary = reads ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
    const cl_mem_flags opposite = reads ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY;
    for (const cl_mem_flags flag : {opposite, cl_mem_flags{CL_MEM_HOST_NO_ACCESS}}) {
        const char* name = flag != opposite ? "no_access" : reads ? "write_only" : "read_only";
        command.fails(CL_INVALID_OPERATION, text("{}host_{}", prefix, name), plain(flag))
            .but_accepts(plain(allowing | contrary))
            .fails(CL_INVALID_OPERATION, text("{}inherited_host_{}", prefix, name),
                   child(flag, CL_MEM_READ_WRITE))
            .but_accepts(child(allowing, contrary))
            .fails(CL_INVALID_OPERATION, text("{}sub_buffer_with_host_{}", prefix, name),
                   child(flag == opposite ? 0 : allowing, flag))
            .but_accepts(child(0, allowing));
    }
}

HostCase& add_blocking_behind_failure(Api& api, std::string_view function, const MakeCall& make) {
    return api.add(function, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", "blocking_behind_failed_event",
                   "a command that waits for a failed event is terminated, and a blocking call reports that",
                   [function, make](Builder& b) {
                       require_that_failures_spread(b);
                       b.use_own_context();
                       Named call = named_call(function, make(b));
                       const Value completed = b.user_event();
                       complete(b, completed);
                       for (const Parameter& each : call.function->parameters) {
                           if (each.name.starts_with("blocking_")) call[each.name] = CL_TRUE;
                       }
                       call["num_events_in_wait_list"] = 2;
                       call["event_wait_list"] = list({completed, failed_event(b)});
                       b.attempt(function, call.arguments, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
                       b.release(b.queue());
                   });
}

}  // namespace clcheck::objects
