// clBuildProgram, and what it has in common with clCompileProgram.
#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {
namespace {

// One of the two functions that translate source.
struct Translator {
    const char* function;
    cl_int failure;
    cl_int bad_options;
    cl_program_binary_type makes;

    Named call(const Value& program) const { return objects::named_call(function, {program}); }
};

void add_errors(Api& api, const Translator& each) {
    const auto fails = [&](const Codes& codes, const char* situation,
                           const std::vector<Change>& changes) -> HostCase& {
        return refuses(api, each.function, codes, situation, [each, changes](Builder& b) {
            Named call = each.call(buildable(b, plain_source()));
            for (const Change& change : changes) call[change.parameter] = change.make(b, call);
            return call.arguments;
        });
    };
    const auto this_device = [](Builder& b) { return list({b.device()}); };
    fails(CL_INVALID_PROGRAM, "null_program", {{"program", nullptr}});
    fails(CL_INVALID_VALUE, "count_without_devices", {{"num_devices", 1}});
    fails(CL_INVALID_VALUE, "devices_without_count", {{"device_list", this_device}});
    fails(CL_INVALID_VALUE, "user_data_without_callback",
          {{"user_data", [](Builder& b) { return b.memory(8); }}});
    fails(CL_INVALID_DEVICE, "null_in_device_list", {{"num_devices", 1}, {"device_list", list({nullptr})}})
        .at(Level::Full);
    const Codes bad_options =
        Codes(each.bad_options).or_warn({each.failure, CL_SUCCESS}, "a vendor may define options of its own");
    fails(bad_options, "unknown_option", {{"options", "-no-such-option"}});
    fails(bad_options, "language_without_value", {{"options", "-cl-std="}}).at(Level::Full);
    fails(bad_options, "macro_without_name", {{"options", "-D"}}).at(Level::Full);
    refuses(api, each.function, CL_COMPILER_NOT_AVAILABLE, "no_compiler", [each](Builder& b) {
        Builder::need(!b.capabilities().has_compiler, "a device without a compiler");
        return each.call(unbuilt(b, plain_source())).arguments;
    });
    api.add(each.function, "CL_INVALID_OPERATION", "kernels_attached",
            "a program cannot change while it has kernel objects",
            [each](Builder& b) {
                const Value program = built(b, plain_source());
                const Value kernel = b.call("clCreateKernel", {program, "answer"});
                b.call("clRetainKernel", {kernel});
                b.release(kernel);
                b.attempt(each.function, each.call(program).arguments, CL_INVALID_OPERATION);
                b.expect(b.info("cl_uint", "clGetKernelInfo", {kernel, CL_KERNEL_NUM_ARGS}) == 1,
                         "CL_KERNEL_NUM_ARGS after the refused call");
                if (b.level >= Level::Full)
                    expect_answer(b, program, {plain_answer}, "the result afterwards");
            })
        .costs(a_build)
        .at(each.makes == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? Level::Quick : Level::Full);
    api.add(each.function, code_name(each.failure), "undeclared_name",
            "a source with an error fails, and leaves the status CL_BUILD_ERROR and no executable",
            [each](Builder& b) {
                const Value program = buildable(b, broken_source);
                Named call = each.call(program);
                call["options"] = "-D UNUSED=1";
                b.attempt(each.function, call.arguments, each.failure);
                expect_state(b, program, CL_BUILD_ERROR, CL_PROGRAM_BINARY_TYPE_NONE);
                expect_options(b, program, "-D UNUSED=1");
                const Answer log =
                    b.answer("clGetProgramBuildInfo", {program, b.device(), CL_PROGRAM_BUILD_LOG});
                b.expect(length_of(log.data) < log.size,
                         "the length of the log, which must end within its size");
                b.expect(matches(log.data, "undeclared"), "the log", "a log has no fixed content");
                b.attempt("clCreateKernel", {program, "answer"}, CL_INVALID_PROGRAM_EXECUTABLE);
            })
        .costs(a_build);
}

void add_callbacks(Api& api, const Translator& each) {
    for (const bool succeeds : {true, false}) {
        api.add(each.function, "callback", succeeds ? "after_success" : "after_failure",
                "the callback is called once with the program, when that has been built with or without "
                "success",
                [each, succeeds](Builder& b) {
                    const Value program = buildable(b, succeeds ? plain_source() : broken_source);
                    const Callback callback = b.callback();
                    Named call = each.call(program);
                    call["pfn_notify"] = Callback::function();
                    call["user_data"] = callback.data;
                    b.attempt(each.function, call.arguments,
                              succeeds ? Codes(CL_SUCCESS) : Codes{CL_SUCCESS, each.failure});
                    b.await(callback.calls() >= 1, "the calls of the callback");
                    b.expect(callback.object() == program, "the program that the callback gets");
                    expect_state(b, program, succeeds ? CL_BUILD_SUCCESS : CL_BUILD_ERROR,
                                 succeeds ? each.makes : CL_PROGRAM_BINARY_TYPE_NONE);
                    b.expect_to_stay(callback.calls() == 1, "the calls of the callback");
                })
            .costs(a_build)
            .at(succeeds || each.makes == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? Level::Quick : Level::Full);
    }
}

void add_rebuilds(Api& api) {
    api.add(
           "clBuildProgram", "program", "rebuilt_with_other_options",
           "once its kernels are released a program can be built again, and is then what the last build made",
           [](Builder& b) {
               const std::string source =
                   "#ifdef EXTRA\nkernel void extra(global uint* a, uint b) {}\n#endif\n" +
                   answer_source({"VALUE"});
               const Value program = buildable(b, source);
               for (int turn = 0; turn < by_level(b.level, 2, 2, 5); ++turn) {
                   const uint32_t value = 100 + turn % 4;
                   const std::string options =
                       text("-D VALUE={}{}", value, turn % 2 == 0 ? " -D EXTRA=1" : "");
                   b.call("clBuildProgram", {program, 0, nullptr, options});
                   expect_options(b, program, options);
                   expect_kernels(b, program, turn % 2 == 0 ? Names{"answer", "extra"} : Names{"answer"});
                   if (turn % 2 != 0) b.attempt("clCreateKernel", {program, "extra"}, CL_INVALID_KERNEL_NAME);
                   expect_answer(b, program, {value}, "the result of the last build");
               }
           })
        .costs(2 * a_build)
        .at(Level::Quick);
    api.add("clBuildProgram", "program", "rebuilt_after_failure",
            "the status, the options and the log are those of the last build",
            [](Builder& b) {
                const Value program = buildable(b, broken_source);
                b.attempt("clBuildProgram", {program}, CL_BUILD_PROGRAM_FAILURE);
                b.call("clBuildProgram", {program, 0, nullptr, "-D undeclared=5"});
                expect_state(b, program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
                expect_kernels(b, program, {"answer"});
                const Value log =
                    b.answer("clGetProgramBuildInfo", {program, b.device(), CL_PROGRAM_BUILD_LOG}).data;
                b.expect(!matches(log, "error.*undeclared"),
                         "the absence of the first build's error from the log", "a log has no fixed content");
                if (b.level >= Level::Full) expect_answer(b, program, {5}, "the result of the last build");
            })
        .costs(2 * a_build)
        .at(Level::Quick);
    api.add("clBuildProgram", "program", "failure_after_success",
            "the status and the options are those of the last build, and null options are empty ones",
            [](Builder& b) {
                const Value program = built(b, broken_source, "-D undeclared=5");
                b.attempt("clBuildProgram", {program}, CL_BUILD_PROGRAM_FAILURE);
                b.expect(build_status(b, program) == CL_BUILD_ERROR, "CL_PROGRAM_BUILD_STATUS");
                expect_options(b, program, "");
            })
        .costs(2 * a_build)
        .at(Level::Full);
    api.add("clBuildProgram", "program", "built_after_compiling",
            "a program from source can be compiled and built in turn, and is what the last call made",
            [](Builder& b) {
                const Value program = compiled(b, answer_source({"VALUE"}), "-D VALUE=1");
                b.call("clBuildProgram", {program, 0, nullptr, "-D VALUE=2"});
                expect_state(b, program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
                expect_answer(b, program, {2}, "the result of the build");
                b.call("clCompileProgram", {program, 0, nullptr, "-D VALUE=3"});
                expect_state(b, program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
                expect_answer(b, linked(b, {program}), {3}, "the result of the last compilation");
            })
        .costs(3 * a_build)
        .at(Level::Full);
}

}  // namespace

void add_building(Api& api) {
    for (const Translator& each :
         {Translator{"clBuildProgram", CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS,
                     CL_PROGRAM_BINARY_TYPE_EXECUTABLE},
          Translator{"clCompileProgram", CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS,
                     CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT}}) {
        add_errors(api, each);
        add_callbacks(api, each);
    }
    add_rebuilds(api);
    refuses(api, "clBuildProgram", CL_BUILD_PROGRAM_FAILURE, "undefined_function",
            [](Builder& b) {
                return Arguments{buildable(b, "uint missing(void);\n" + answer_source({"missing()"}))};
            })
        .costs(a_build)
        .at(Level::Full);
    api.add("clBuildProgram", "program", "without_kernels", "a program need not have a kernel",
            [](Builder& b) {
                const Value program = built(b, "uint one(void) { return 1; }\n");
                expect_kernels(b, program, {});
                const Value count = b.variable("cl_uint", 9);
                b.call("clCreateKernelsInProgram", {program, 0, nullptr, address_of(count)});
                b.expect(count == 0, "num_kernels_ret");
            })
        .costs(a_build)
        .at(Level::Full)
        .only_warns("the specification does not say whether an executable needs a kernel");
}

}  // namespace clcheck::builds
