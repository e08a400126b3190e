// clEnqueueNativeKernel. The native function copies bytes between two pointers in its arguments.
#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {
namespace {

const char* const enqueue_native = "clEnqueueNativeKernel";

Value place_of(const Value& field) { return field->operands[0]; }

// Each side is a memory object or host memory.
Arguments copying(Builder& b, const Callback& arguments, const Value& from, const Value& to, size_t size) {
    b.need("native kernels");
    b.assign(arguments.copied_bytes(), size);
    Values objects;
    Values places;
    // The later field comes first, as the lists may have any order.
    for (const auto& [field, side] :
         {std::pair(arguments.copies_to(), to), std::pair(arguments.copies_from(), from)}) {
        b.assign(field, side);
        if (side->type != "cl_mem") continue;
        objects.push_back(side);
        places.push_back(place_of(field));
    }
    return {b.queue(),
            Callback::function(),
            arguments.data,
            Callback::bytes,
            objects.size(),
            objects.empty() ? Value() : list(objects),
            objects.empty() ? Value() : list(places)};
}

Arguments copying_noise(Builder& b, const Value& to, size_t size) {
    const Value from = b.noise(16);
    return copying(b, b.callback(), from, to, size);
}

void add_native_errors(Api& api) {
    api.function(enqueue_native)
        .valid([](Builder& b) { return copying_noise(b, b.noise(16), 16); })
        .fails(CL_INVALID_VALUE, "null_function", {"user_func", nullptr})
        .fails(CL_INVALID_VALUE, "size_without_arguments", {"args", nullptr})
        .fails(CL_INVALID_VALUE, "arguments_without_size", {"cb_args", 0})
        .fails(CL_INVALID_VALUE, "objects_without_count",
               {"mem_list", [](Builder& b) { return list({b.buffer(16)}); }})
        .fails(CL_INVALID_VALUE, "places_without_count",
               {"args_mem_loc", Change::Make([](Builder&, const Named& valid) {
                    return list({place_of(Callback{valid["args"]}.copies_to())});
                })})
        .valid([](Builder& b) { return copying_noise(b, b.buffer(16), 16); })
        .fails(CL_INVALID_VALUE, "count_without_objects", {"mem_list", nullptr})
        .fails(CL_INVALID_VALUE, "count_without_places", {"args_mem_loc", nullptr})
        .fails(CL_INVALID_VALUE, "objects_without_arguments", {{"args", nullptr}, {"cb_args", 0}});
    refuses(api, enqueue_native, CL_INVALID_MEM_OBJECT, "image_for_a_buffer", [](Builder& b) {
        return copying_noise(b, small_image(b, CL_MEM_READ_WRITE), 0);
    }).at(Level::Full);
    refuses(api, enqueue_native, CL_INVALID_OPERATION, "no_native_kernels", [](Builder& b) {
        Builder::need(!b.capabilities().abilities.contains("native kernels"),
                      "a device without native kernels");
        return Arguments{b.queue(), Callback::function(), b.callback().data, Callback::bytes};
    });
}

// Between parts of two buffers, the first of which a command has just written.
void copy_between(Builder& b, cl_mem_flags flags, bool in_sub_buffers, bool lists_newest_first = false) {
    const size_t origin = in_sub_buffers ? alignment_of(b) : 0;
    const size_t size = b.random.between(1, 300);
    const size_t whole = origin + size + 32;
    Value to = b.buffer(whole, flags);
    Value from = b.buffer(whole, flags);
    if (lists_newest_first) std::swap(from, to);
    const Value fresh = b.noise(whole);
    b.call("clEnqueueWriteBuffer", {b.queue(), from, CL_FALSE, 0, whole, fresh});
    const auto part = [&](const Value& buffer) {
        return in_sub_buffers ? sub_buffer(b, buffer, origin, size) : buffer;
    };
    const Value target = part(to);
    const Value source = part(from);
    const Arguments call = copying(b, b.callback(), source, target, size);
    b.overwrites_arguments = true;
    b.call(enqueue_native, call);
    b.overwrites_arguments = false;
    const Value copy = read(b, to, whole);
    b.expect_bytes(copy, origin, b.content_of(to), "the bytes before the copy");
    b.expect_bytes(copy + origin, size, b.content_of(fresh).from(origin), "the copy");
    b.expect_bytes(copy + (origin + size), 32, b.content_of(to).from(origin + size),
                   "the bytes after the copy");
}

}  // namespace

void add_native_kernels(Api& api) {
    add_native_errors(api);
    const std::string rule =
        "the function gets a pointer to each memory object's contents in place of its handle";
    api.add(enqueue_native, "buffer", "each_flag", rule, [](Builder& b) {
        for (const cl_mem_flags flags : {CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR})
            b.scenario([&] { copy_between(b, flags, false); });
    });
    api.add(enqueue_native, "buffer", "newest_listed_first", rule,
            [](Builder& b) { copy_between(b, CL_MEM_READ_WRITE, false, true); });
    api.add(enqueue_native, "sub_buffer", "at_an_origin", rule,
            [](Builder& b) { copy_between(b, CL_MEM_READ_WRITE, true); })
        .at(Level::Full)
        .only_warns("the list is said to hold buffers from clCreateBuffer");
    api.add(enqueue_native, "buffer", "same_one_twice", rule, [](Builder& b) {
        const Value both = b.buffer(16);
        const Callback callback = b.callback();
        b.call(enqueue_native, copying(b, callback, both, both, 0));
        b.expect_in_buffer(both, 0, 16, b.content_of(both), "the buffer");
        b.expect(callback.calls() == 1, "the calls of the function");
    });
    api.add(enqueue_native, "buffer", "null_in_the_list", "the list of memory objects may hold NULL",
            [](Builder& b) {
                const Callback callback = b.callback();
                const Value to = b.buffer(16);
                b.call(enqueue_native, copying(b, callback, b.variable("cl_mem"), to, 0));
                b.call("clFinish", {b.queue()});
                b.expect(callback.calls() == 1, "the calls of the function");
            })
        .only_warns("an entry that is no valid memory object is also said to be an error");
    api.add(enqueue_native, "arguments", "captured_at_the_enqueue",
            "the function is called once, with a copy of the arguments, and the caller's stay as they were",
            [](Builder& b) {
                const Value from = b.buffer(64);
                const Value to = b.noise(64);
                const Callback callback = b.callback();
                const Arguments call = copying(b, callback, from, to, 64);
                const Value gate = b.user_event();
                b.enqueue(enqueue_native, call, {gate});
                b.expect(callback.copies_from() == from, "the handle in the caller's arguments");
                b.assign(callback.copied_bytes(), 0);
                complete(b, gate);
                b.call("clFinish", {b.queue()});
                b.expect(callback.calls() == 1, "the calls of the function");
                b.expect(callback.object() != callback.data, "the address of the function's arguments");
                b.expect_bytes(to, 64, b.content_of(from), "what the function copies");
            });
}

}  // namespace clcheck::builds
