// clGetMemObjectInfo.
#include "test_conformance/buffers/parts.hpp"

namespace clcheck::objects {
namespace {

// How a buffer was made.
struct Made {
    Value object;
    cl_mem_flags flags = 0;
    size_t size = 0;
    Value used_memory{};
    Value parent{};
    size_t origin = 0;
};

Made make_buffer(Builder& b, cl_mem_flags flags) {
    const size_t size = 2 * origin_step(b) + 1 + b.random.below(200);
    const Value memory = host_memory_for(b, flags, size);
    const Value object =
        b.version() >= 300 && b.random.one_in(2)
            ? b.call("clCreateBufferWithProperties", {b.context(), nullptr, flags, size, memory})
            : b.call("clCreateBuffer", {b.context(), flags, size, memory});
    return {object, flags, size, (flags & CL_MEM_USE_HOST_PTR) != 0 ? memory : Value()};
}

Made make_sub_buffer(Builder& b, cl_mem_flags flags) {
    const Made parent = make_buffer(b, flags);
    const size_t origin = origin_step(b) * b.random.below(3);
    const size_t size = 1 + b.random.below(parent.size - origin);
    const Value memory = parent.used_memory.is_null() ? Value() : parent.used_memory + origin;
    return {sub_buffer(b, parent.object, origin, size), flags, size, memory, parent.object, origin};
}

struct MemoryQuery {
    cl_mem_info name;
    const char* type;
    const char* rule;
    Value (*is_right)(Builder& b, const Value& answer, const Made& made);
    int since = 100;
};

const std::array<MemoryQuery, 10> memory_queries = {{
    {CL_MEM_TYPE, "cl_mem_object_type", "is CL_MEM_OBJECT_BUFFER",
     [](Builder&, const Value& answer, const Made&) { return answer == CL_MEM_OBJECT_BUFFER; }},
    {CL_MEM_FLAGS, "cl_mem_flags", "has the flags that were given or inherited",
     [](Builder&, const Value& answer, const Made& made) {
         // The default may be spelled out.
         const bool is_default = (made.flags & kernel_bits) == 0;
         return (is_default ? answer & ~CL_MEM_READ_WRITE : answer) == made.flags;
     }},
    {CL_MEM_SIZE, "size_t", "is the size that was asked for",
     [](Builder&, const Value& answer, const Made& made) { return answer == made.size; }},
    {CL_MEM_HOST_PTR, "void*", "is host_ptr plus the origin with CL_MEM_USE_HOST_PTR, and else NULL",
     [](Builder&, const Value& answer, const Made& made) { return answer == made.used_memory; }},
    {CL_MEM_MAP_COUNT, "cl_uint", "starts at 0",
     [](Builder&, const Value& answer, const Made&) { return answer == 0; }},
    {CL_MEM_REFERENCE_COUNT, "cl_uint", "is at least 1",
     [](Builder&, const Value& answer, const Made&) { return answer >= 1; }},
    {CL_MEM_CONTEXT, "cl_context", "is the context that the buffer was made in",
     [](Builder& b, const Value& answer, const Made&) { return answer == b.context(); }},
    {CL_MEM_ASSOCIATED_MEMOBJECT, "cl_mem", "is a sub-buffer's parent, and else NULL",
     [](Builder&, const Value& answer, const Made& made) { return answer == made.parent; }},
    {CL_MEM_OFFSET, "size_t", "is a sub-buffer's origin, and else 0",
     [](Builder&, const Value& answer, const Made& made) { return answer == made.origin; }},
    {CL_MEM_USES_SVM_POINTER, "cl_bool", "is false unless host_ptr is shared virtual memory",
     [](Builder& b, const Value& answer, const Made& made) {
         // Where all memory is shared, any host_ptr may count.
         const bool may_be_shared = !made.used_memory.is_null() && (b.number(CL_DEVICE_SVM_CAPABILITIES) &
                                                                    CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
         return may_be_shared ? answer <= CL_TRUE : answer == CL_FALSE;
     },
     200},
}};

void write_shared_memory(Builder& b) {
    b.need("shared virtual memory");
    const size_t step = origin_step(b);
    const Value memory = b.call("clSVMAlloc", {b.context(), CL_MEM_READ_WRITE, 2 * step});
    b.assume(memory != nullptr, "a small allocation of shared virtual memory");
    const Callback destructor = b.callback();
    b.scope([&] {
        const Value buffer = b.call("clCreateBuffer", {b.context(), CL_MEM_USE_HOST_PTR, 2 * step, memory});
        b.call("clSetMemObjectDestructorCallback", {buffer, Callback::function(), destructor.data});
        const auto answer = [&](const Value& object) {
            return b.info("cl_bool", "clGetMemObjectInfo", {object, CL_MEM_USES_SVM_POINTER});
        };
        b.expect(answer(buffer) == CL_TRUE, "CL_MEM_USES_SVM_POINTER of the buffer");
        b.expect(answer(sub_buffer(b, buffer, step, step)) == CL_TRUE,
                 "CL_MEM_USES_SVM_POINTER of its sub-buffer");
    });
    b.await(destructor.calls() == 1, "the number of calls of the destructor callback");
    b.call("clSVMFree", {b.context(), memory});
}

void add_properties(Api& api, Described& info) {
    info.valid([](Builder& b) {
            return Arguments{
                b.call("clCreateBufferWithProperties", {b.context(), list({0}), CL_MEM_READ_WRITE, 64})};
        })
        .query(CL_MEM_PROPERTIES, "cl_mem_properties[]", "is the list that was given, with its end",
               [](Builder& b, const Reply& reply) {
                   b.require(reply.count == 1, "the length of the list");
                   b.expect(load("cl_mem_properties", reply.data) == 0, "the end of the list");
               });
    api.add("clGetMemObjectInfo", "CL_MEM_PROPERTIES", "none_given",
            "CL_MEM_PROPERTIES is empty for a sub-buffer, and for a buffer that was made with no list",
            [](Builder& b) {
                const auto check = [&](const Value& object, const char* about) {
                    b.expect(b.answer("clGetMemObjectInfo", {object, CL_MEM_PROPERTIES}).size == 0, about);
                };
                const auto made_with = [&](const Value& properties) {
                    return b.call("clCreateBufferWithProperties",
                                  {b.context(), properties, CL_MEM_READ_WRITE, 64});
                };
                check(made_with(nullptr), "the size for a null list");
                check(b.buffer(64), "the size for clCreateBuffer");
                check(sub_buffer(b, made_with(list({0})), 0, 16), "the size for a sub-buffer");
            });
}

}  // namespace

void add_buffer_queries(Api& api) {
    constexpr size_t size = 100;
    constexpr cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR;
    Described info = api.function("clGetMemObjectInfo");
    info.valid([](Builder& b) {
        return Arguments{b.call("clCreateBuffer", {b.context(), flags, size}), CL_MEM_SIZE};
    });
    for (const MemoryQuery& query : memory_queries) {
        const std::string name = constant_name("cl_mem_info", query.name);
        info.query(query.name, query.type, query.rule,
                   [&query, name](Builder& b, const Reply& reply) {
                       b.expect(query.is_right(b, reply.value, {reply.call["memobj"], flags, size}), name);
                   })
            .since(query.since);
        for (const auto make : {make_buffer, make_sub_buffer}) {
            api.add("clGetMemObjectInfo", name, make == make_buffer ? "every_buffer" : "every_sub_buffer",
                    text("{} {}", name, query.rule), [&query, name, make](Builder& b) {
                        b.need_version(query.since);
                        for (const cl_mem_flags each : valid_memory_flags()) {
                            b.scenario([&] {
                                const Made made = make(b, each);
                                const Value answer =
                                    b.info(query.type, "clGetMemObjectInfo", {made.object, query.name});
                                b.expect(query.is_right(b, answer, made), name);
                            });
                        }
                    });
        }
    }
    add_properties(api, info);
    api.add("clGetMemObjectInfo", "CL_MEM_USES_SVM_POINTER", "on_shared_memory",
            "CL_MEM_USES_SVM_POINTER is true for a buffer on memory from clSVMAlloc, and for its sub-buffers",
            write_shared_memory);
}

}  // namespace clcheck::objects
