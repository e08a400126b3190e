// Programs from binaries.
#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {
namespace {

Arguments loading_binary(Builder& b) {
    const Answer binary = binary_of(b, plain_program(b));
    return {b.context(), 1, list({b.device()}), list({binary.size}), list({binary.data})};
}

void add_load_errors(Api& api) {
    api.function("clCreateProgramWithBinary")
        .valid(loading_binary)
        .fails(CL_INVALID_VALUE, "no_devices", {"num_devices", 0})
        .fails(CL_INVALID_VALUE, "null_device_list", {"device_list", nullptr})
        .fails(CL_INVALID_DEVICE, "null_in_device_list", {"device_list", list({nullptr})})
        .fails(CL_INVALID_VALUE, "null_lengths", {"lengths", nullptr})
        .fails(CL_INVALID_VALUE, "null_binaries", {"binaries", nullptr})
        .at(Level::Full);
    for (const bool lacks_length : {true, false}) {
        api.add("clCreateProgramWithBinary", "CL_INVALID_VALUE", lacks_length ? "zero_length" : "null_binary",
                "an empty or null binary gives CL_INVALID_VALUE, in binary_status too",
                [lacks_length](Builder& b) {
                    Arguments arguments = loading_binary(b);
                    arguments[lacks_length ? 3 : 4] = list({0});
                    const Value status = b.variable("cl_int", 1);
                    arguments.push_back(address_of(status));
                    const Call call = b.attempt("clCreateProgramWithBinary", arguments, CL_INVALID_VALUE);
                    b.expect(call.result == nullptr, "what the refused call returns");
                    b.expect(status == CL_INVALID_VALUE, "binary_status");
                });
    }
    // A driver may look at a binary only when it is built.
    for (const bool is_load : {true, false}) {
        api.add(
            is_load ? "clCreateProgramWithBinary" : "clBuildProgram", "CL_INVALID_BINARY",
            "noise_for_a_binary", "bytes that are no binary are refused", [is_load](Builder& b) {
                const Value status = b.variable("cl_int", 1);
                const Call call =
                    b.attempt("clCreateProgramWithBinary",
                              {b.context(), 1, list({b.device()}), list({256}), list({b.noise(256)}),
                               address_of(status)},
                              is_load ? Codes(CL_INVALID_BINARY)
                                            .or_warn({CL_SUCCESS}, "the build may be the one to refuse it")
                                      : Codes{CL_INVALID_BINARY, CL_SUCCESS});
                if (is_load) return b.expect(status == CL_INVALID_BINARY, "binary_status");
                b.when(call.code == CL_SUCCESS, [&] {
                    b.attempt("clBuildProgram", {call.result}, {CL_INVALID_BINARY, CL_BUILD_PROGRAM_FAILURE});
                });
            });
    }
    refuses(api, "clCompileProgram", CL_INVALID_OPERATION, "program_from_binary",
            [](Builder& b) { return Arguments{loaded(b, binary_of(b, plain_program(b)))}; });
}

void add_round_trips(Api& api) {
    const std::string rule = "a binary is copied by the call, and gives the program that it came from";
    const auto run = [](Builder& b, const Value& program) {
        b.call("clBuildProgram", {program});
        expect_state(b, program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
        expect_kernels(b, program, {"answer"});
        expect_answer(b, program, {plain_answer}, "the result of the loaded program");
    };
    api.add("clCreateProgramWithBinary", "executable", "same_context", rule,
            [run](Builder& b) { run(b, loaded(b, binary_of(b, plain_program(b)))); });
    api.add("clCreateProgramWithBinary", "executable", "other_context", rule,
            [run](Builder& b) {
                const Answer binary = binary_of(b, plain_program(b));
                b.use_own_context();
                run(b, loaded(b, binary));
            })
        .at(Level::Quick);
    api.add("clCreateProgramWithBinary", "executable", "binary_of_a_binary", rule,
            [run](Builder& b) {
                const Value first = loaded(b, binary_of(b, plain_program(b)));
                b.call("clBuildProgram", {first});
                const Answer binary = binary_of(b, first);
                b.release(first);
                run(b, loaded(b, binary));
            })
        .at(Level::Full);
    api.add("clCreateProgramWithBinary", "executable", "built_twice", rule,
            [run](Builder& b) {
                const Value program = loaded(b, binary_of(b, plain_program(b)));
                run(b, program);
                run(b, program);
            })
        .at(Level::Full);
    api.add("clGetProgramBuildInfo", "CL_PROGRAM_BUILD_STATUS", "loaded_binary",
            "a program that was only loaded has the status CL_BUILD_NONE", [](Builder& b) {
                b.expect(build_status(b, loaded(b, binary_of(b, plain_program(b)))) == CL_BUILD_NONE,
                         "CL_PROGRAM_BUILD_STATUS");
            });
    api.add("clCreateProgramWithBinary", "executable", "keeps_its_kernels_traits", rule,
            [](Builder& b) {
                const std::string source =
                    "kernel __attribute__((reqd_work_group_size(1,1,1)))\n"
                    "void first(global uint* out, local uint* spare, uchar small, uint4 wide, constant uint* "
                    "table) {\n"
                    "    local volatile uint own[16];\n"
                    "    own[small] = wide.w;\n    spare[0] = table[0];\n    barrier(CLK_LOCAL_MEM_FENCE);\n"
                    "    out[0] = own[3] + spare[0] + VALUE;\n}\n"
                    "kernel void second(void) {}\n";
                const Value original = built(b, source, "-D VALUE=300");
                const Answer binary = binary_of(b, original);
                b.release(original);
                const Value program = loaded(b, binary);
                b.call("clBuildProgram", {program, 0, nullptr, "-D VALUE=300"});
                expect_kernels(b, program, {"first", "second"});
                const Value kernel = b.call("clCreateKernel", {program, "first"});
                b.expect(b.info("cl_uint", "clGetKernelInfo", {kernel, CL_KERNEL_NUM_ARGS}) == 5,
                         "CL_KERNEL_NUM_ARGS");
                const Value required = b.answer("clGetKernelWorkGroupInfo",
                                                {kernel, b.device(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE})
                                           .data;
                b.expect(same_bytes(required, list("size_t", {1, 1, 1}), 3 * sizeof(size_t)),
                         "the agreement of CL_KERNEL_COMPILE_WORK_GROUP_SIZE with the source");
                const Value out = zeroed_buffer(b, 4);
                b.set_argument(kernel, 0, "cl_mem", out);
                b.call("clSetKernelArg", {kernel, 1, 4, nullptr});
                b.set_argument(kernel, 2, "cl_uchar", 3);
                b.call("clSetKernelArg", {kernel, 3, 16, list("cl_uint", {0, 0, 0, 20})});
                b.set_argument(kernel, 4, "cl_mem", buffer_of(b, {1}));
                launch_one(b, kernel);
                expect_words(b, out, {321}, "the result of the loaded program");
            })
        .costs(a_build)
        .at(Level::Quick);
    for (const bool is_library : {false, true}) {
        api.add("clCreateProgramWithBinary", is_library ? "library" : "compiled_object",
                "linked_in_other_context", rule,
                [is_library](Builder& b) {
                    const Value object = compiled(b, plain_source());
                    const Answer binary =
                        binary_of(b, is_library ? linked(b, {object}, "-create-library") : object);
                    b.use_own_context();
                    const Value program = loaded(b, binary);
                    b.expect(b.info("cl_program_binary_type", "clGetProgramBuildInfo",
                                    {program, b.device(), CL_PROGRAM_BINARY_TYPE}) ==
                                 (is_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                             : CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT),
                             "CL_PROGRAM_BINARY_TYPE");
                    expect_answer(b, linked(b, {program}), {plain_answer},
                                  "the result of the loaded program");
                })
            .costs(a_build)
            .at(Level::Quick);
    }
    api.add("clCreateProgramWithBinary", "executable", "of_a_link", rule,
            [run](Builder& b) { run(b, loaded(b, binary_of(b, linked(b, {compiled(b, plain_source())})))); })
        .costs(a_build)
        .at(Level::Full);
}

// The array that this query fills is one of the caller's pointers, so it cannot share the cases of the
// others.
void add_binaries_query(Api& api) {
    const auto add = [&](const char* situation, const char* rule, std::function<void(Builder&)> write) {
        api.add("clGetProgramInfo", "CL_PROGRAM_BINARIES", situation, rule, std::move(write));
    };
    add("value", "the binary is copied to where the array points, and has the size that was announced",
        [](Builder& b) {
            const Value program = plain_program(b);
            const Answer first = binary_of(b, program);
            const Value room = b.memory(first.size + 64);
            b.store(room, first.size + 64, Content::repeating({0xa5}));
            const Value pointer = b.variable("void*", room);
            b.call("clGetProgramInfo", {program, CL_PROGRAM_BINARIES, sizeof(void*), address_of(pointer)});
            b.expect(pointer == room, "the caller's pointer");
            b.expect_bytes(room + first.size, 64, Content::repeating({0xa5}), "the bytes past the binary");
            b.expect(same_bytes(room, first.data, first.size), "the agreement of two copies of the binary",
                     "a binary has no fixed content");
        });
    add("size", "param_value_size_ret is the size of one pointer for each device", [](Builder& b) {
        const Value size = b.variable("size_t", -1, "size");
        b.call("clGetProgramInfo", {plain_program(b), CL_PROGRAM_BINARIES, 0, nullptr, address_of(size)});
        b.expect(size == sizeof(void*), "the size of the array");
    });
    add("short_buffer", "a buffer that is smaller than the answer gives CL_INVALID_VALUE", [](Builder& b) {
        const Value program = plain_program(b);
        b.attempt(
            "clGetProgramInfo",
            {program, CL_PROGRAM_BINARIES, sizeof(void*) - 1, list("void*", {binary_of(b, program).data})},
            CL_INVALID_VALUE);
    });
    add("null_outputs", "param_value and param_value_size_ret are ignored where they are null",
        [](Builder& b) {
            b.call("clGetProgramInfo", {plain_program(b), CL_PROGRAM_BINARIES});
        });
}

}  // namespace

void add_binaries(Api& api) {
    add_load_errors(api);
    add_round_trips(api);
    add_binaries_query(api);
}

}  // namespace clcheck::builds
