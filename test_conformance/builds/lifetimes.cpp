// References to programs and kernels, and what they keep alive.
#include "test_conformance/builds/specimen.hpp"

namespace clcheck::builds {
namespace {

struct Counted {
    const char* noun;
    cl_int invalid;
    cl_uint query;
    Value (*make)(Builder&);
};

void add_counting(Api& api, const Counted& kind) {
    const std::string retain = text("clRetain{}", kind.noun);
    const std::string subject = lower_case(kind.noun);
    for (const std::string& function : {retain, text("clRelease{}", kind.noun)})
        refuses(api, function_named(function).name, kind.invalid, "null_" + subject,
                [](Builder&) { return Arguments{}; });
    api.add(
        retain, subject, "outlives_as_many_releases", "each retain allows one more release", [=](Builder& b) {
            const Value object = kind.make(b);
            const auto references = [&] {
                return b.info("cl_uint", text("clGet{}Info", kind.noun), {object, kind.query});
            };
            const Value before = references();
            for (int turn = 0; turn < 3; ++turn) b.call(retain, {object});
            b.expect(references() == before + 3, "the reference count", "a reference count is only a hint");
            for (int turn = 0; turn < 3; ++turn) b.release(object);
            // These would take the place of an object that was freed too early.
            for (int turn = 0; turn < 4; ++turn) b.expect(kind.make(b) != object, "a new object");
            b.expect(references() >= 1, "the reference count");
        });
}

// Nothing may be released behind a user event, so other work has to hold the launch back.
void keep_queue_busy(Builder& b) {
    const size_t size =
        std::min<uint64_t>(b.capabilities().allocation_bytes, by_level(b.level, 1 << 16, 1 << 23, 1 << 23));
    const Value ballast = b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE, size});
    b.call("clEnqueueFillBuffer", {b.queue(), ballast, list("cl_uint", {1}), 4, 0, size / 4 * 4});
}

void add_early_releases(Api& api) {
    api.add("clReleaseKernel", "kernel", "under_its_launch", "a kernel lasts until its launches have ended",
            [](Builder& b) {
                Values outs;
                for (int turn = 0; turn < 8; ++turn) outs.push_back(zeroed_buffer(b, 4));
                specimen(b);
                keep_queue_busy(b);
                for (uint32_t turn = 0; turn < outs.size(); ++turn) {
                    const Value kernel = put_kernel(b, outs[turn], 100 + turn);
                    launch_one(b, kernel);
                    b.release(kernel);
                }
                for (uint32_t turn = 0; turn < outs.size(); ++turn)
                    expect_words(b, outs[turn], {100 + turn}, "what the released kernel stores");
            });
    api.add("clReleaseProgram", "program", "under_its_kernel",
            "a program lasts as long as its kernels and their launches",
            [](Builder& b) {
                const Value program = built(b, plain_source());
                Value kernel = b.call("clCreateKernel", {program, "answer"});
                b.release(program);
                if (b.version() >= 210) {
                    const Value clone = b.call("clCloneKernel", {kernel});
                    b.release(std::exchange(kernel, clone));
                }
                for (int turn = 0; turn < 4; ++turn) unbuilt(b, broken_source);
                b.expect(
                    same_text(b.answer("clGetKernelInfo", {kernel, CL_KERNEL_FUNCTION_NAME}).data, "answer"),
                    "CL_KERNEL_FUNCTION_NAME");
                const Value out = zeroed_buffer(b, 4);
                b.set_argument(kernel, 0, "cl_mem", out);
                keep_queue_busy(b);
                launch_one(b, kernel);
                b.release(kernel);
                expect_words(b, out, {plain_answer}, "what the kernel of the released program stores");
            })
        .costs(4);
    for (const bool is_launched : {false, true}) {
        api.add("clSetKernelArg", "buffer", is_launched ? "not_retained_after_a_launch" : "not_retained",
                "a kernel holds no reference to its arguments", [is_launched](Builder& b) {
                    const Value out = zeroed_buffer(b, 4);
                    const Callback callback = objects::watch(b, out);
                    const Value kernel = put_kernel(b, out);
                    if (is_launched) launch_one(b, kernel);
                    b.call("clFinish", {b.queue()});
                    b.release(out);
                    b.await(callback.calls() == 1, "the calls of the buffer's destructor callback",
                            is_launched ? "no time is set within which a command lets go of a buffer" : "");
                    const Value next = zeroed_buffer(b, 4);
                    b.set_argument(kernel, 0, "cl_mem", next);
                    launch_one(b, kernel);
                    expect_words(b, next, {7}, "what the kernel stores in its next buffer");
                });
    }
    api.add("clReleaseProgram", "program", "frees_its_context",
            "programs and kernels that are released no longer keep their context alive",
            [](Builder& b) {
                const Value context = b.use_own_context();
                const Callback callback = b.callback();
                b.call("clSetContextDestructorCallback", {context, Callback::function(), callback.data});
                b.scope([&] {
                    const Value program =
                        linked(b, {compiled(b, plain_source(), {}, {{"a.h", "#define A 1\n"}})});
                    b.call("clCloneKernel", {b.call("clCreateKernel", {program, "answer"})});
                    b.attempt("clCreateKernel", {program, "absent"}, CL_INVALID_KERNEL_NAME);
                    expect_answer(b, program, {plain_answer}, "what the kernel stores");
                });
                b.release(context);
                b.await(callback.calls() == 1, "the calls of the context's destructor callback");
            })
        .costs(4)
        .at(Level::Quick);
}

void add_release_callbacks(Api& api) {
    const char* function = "clSetProgramReleaseCallback";
    // No query tells whether a device has destructors for program scope variables.
    refuses(api, function, {CL_INVALID_PROGRAM, CL_INVALID_OPERATION}, "null_program", [](Builder& b) {
        return Arguments{nullptr, Callback::function(), b.callback().data};
    });
    refuses(api, function, {CL_INVALID_VALUE, CL_INVALID_OPERATION}, "null_callback",
            [](Builder& b) { return Arguments{unbuilt(b, plain_source())}; });
    api.add(function, "CL_INVALID_OPERATION", "unless_callbacks_are_called",
            "a driver refuses release callbacks, or calls them in reverse order when the program is deleted",
            [function](Builder& b) {
                const Value program = unbuilt(b, plain_source());
                const std::array callbacks = {b.callback(), b.callback()};
                const Codes codes =
                    b.version() == 220 ? Codes(CL_SUCCESS) : Codes{CL_INVALID_OPERATION, CL_SUCCESS};
                Value code;
                for (const Callback& callback : callbacks)
                    code = b.attempt(function, {program, Callback::function(), callback.data}, codes).code;
                b.expect(callbacks[1].calls() == 0, "the calls before the release");
                b.release(program);
                b.when(code == CL_SUCCESS, [&] {
                    b.await(callbacks[0].calls() == 1 && callbacks[1].calls() == 1,
                            "the calls of the callbacks");
                    b.expect(callbacks[1].order() < callbacks[0].order(), "the turn of the later callback");
                    b.expect(callbacks[0].object() == program, "the program that the callback gets");
                });
            });
}

void add_leaks(Api& api) {
    api.add("clReleaseProgram", "program", "no_leak", "a program that is released is deleted",
            [](Builder& b) {
                constexpr size_t size = 1 << 16;
                const Value source = b.memory(size);
                b.store(source, size, Content::repeating({' '}));
                const Value context = b.context();
                objects::expect_no_leak(b, by_level(b.level, 1000, 1000, 4000), size / 4, [&] {
                    b.call("clCreateProgramWithSource", {context, 1, list({source}), list({size})});
                });
            })
        .at(Level::Quick);
    for (const bool clones : {false, true}) {
        api.add(clones ? "clCloneKernel" : "clReleaseKernel", "kernel", "no_leak",
                "a kernel that is released is deleted, with the values of its arguments",
                [clones](Builder& b) {
                    constexpr size_t size = 16;
                    const Value value = b.memory(size);
                    const Value source = specimen_kernel(b, "scratch");
                    b.call("clSetKernelArg", {source, 4, size, value});
                    objects::expect_no_leak(b, by_level(b.level, 4000, 4000, 40000), 64, [&] {
                        const Value kernel =
                            clones ? b.call("clCloneKernel", {source}) : specimen_kernel(b, "scratch");
                        b.call("clSetKernelArg", {kernel, 4, size, value});
                    });
                })
            .at(clones ? Level::Full : Level::Quick);
    }
    api.add("clBuildProgram", "program", "no_leak", "a built program that is released is deleted",
            [](Builder& b) {
                b.context();
                objects::expect_no_leak(b, 8, 1 << 20, [&] { built(b, plain_source()); });
            })
        .costs(6 * a_build)
        .at(Level::Full)
        .only_warns("a compiler may keep what it likes");
}

}  // namespace

void add_lifetimes(Api& api) {
    add_counting(api, {"Program", CL_INVALID_PROGRAM, CL_PROGRAM_REFERENCE_COUNT,
                       [](Builder& b) { return unbuilt(b, plain_source()); }});
    add_counting(api, {"Kernel", CL_INVALID_KERNEL, CL_KERNEL_REFERENCE_COUNT,
                       [](Builder& b) { return specimen_kernel(b, "put"); }});
    add_early_releases(api);
    add_release_callbacks(api);
    add_leaks(api);
}

}  // namespace clcheck::builds
