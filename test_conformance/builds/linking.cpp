// Embedded headers, libraries and clLinkProgram.
#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {
namespace {

const char* const part_source = "uint part(uint x) { return x + 40; }\n";

std::string caller_source() { return "uint part(uint x);\n" + answer_source({"part(2)"}); }

Value linkable(Builder& b) {
    Builder::need(b.capabilities().has_linker, "a linker");
    return compiled(b, plain_source());
}

void add_headers(Api& api) {
    const auto fails = [&](cl_int code, const char* situation, unsigned count, bool has_programs,
                           bool has_names, bool is_foreign = false) -> HostCase& {
        return refuses(api, "clCompileProgram", code, situation, [=](Builder& b) {
            Builder::need(b.capabilities().has_compiler, "a compiler");
            const Value header =
                b.call("clCreateProgramWithSource",
                       {is_foreign ? b.other_context() : b.context(), 1, list({"#define A 1\n"})});
            return Arguments{unbuilt(b, plain_source()),
                             0,
                             nullptr,
                             nullptr,
                             count,
                             has_programs ? list({header}) : Value(),
                             has_names ? list({"a.h"}) : Value()};
        });
    };
    fails(CL_INVALID_VALUE, "headers_without_count", 0, true, false);
    fails(CL_INVALID_VALUE, "header_names_without_count", 0, false, true);
    fails(CL_INVALID_VALUE, "count_without_headers", 1, false, true).at(Level::Full);
    fails(CL_INVALID_VALUE, "count_without_header_names", 1, true, false).at(Level::Full);
    fails(CL_INVALID_CONTEXT, "foreign_header", 1, true, true, true)
        .at(Level::Full)
        .only_warns("this error came with OpenCL 3.1", 310);

    struct Row {
        const char* situation;
        const char* includes;
        std::vector<Header> headers;
        Level level;
    };
    const std::vector<Row> rows = {
        {"nested_and_in_folders",
         "#include \"outer.h\"\n#include \"one/same.h\"\n#include "
         "\"two/deep/same.h\"\n#define SUM (OUTER + ONE + TWO)\n",
         {{"unused.h", "#error this header is not included\n"},
          {"outer.h", "#include \"inner.h\"\n#define OUTER (INNER + 2)\n"},
          {"one/same.h", "#define ONE 10\n"},
          {"two/deep/same.h", "#define TWO 20"},
          {"inner.h", "#define INNER 10\n"}},
         Level::Smoke},
        {"first_of_one_name",
         "#include \"a.h\"\n",
         {{"a.h", "#define SUM 42\n"}, {"a.h", "#define SUM 43\n"}},
         Level::Full},
        {"in_angle_brackets", "#include <folder/a.h>\n", {{"folder/a.h", "#define SUM 42\n"}}, Level::Full},
        {"included_twice",
         "#include \"a.h\"\n#include \"a.h\"\n",
         {{"a.h", "#ifdef SEEN\n#define SUM 42\n#endif\n#define SEEN\n"}},
         Level::Full}};
    for (const Row& row : rows) {
        api.add("clCompileProgram", "embedded_headers", row.situation,
                "#include finds an embedded header by its name, and of several with one name the first",
                [row](Builder& b) {
                    b.overwrites_arguments = true;
                    const Value object = compiled(b,
                                                  text("{}#if SUM != 42\n#error a wrong header\n#endif\n{}",
                                                       row.includes, answer_source({"SUM"})),
                                                  {}, row.headers);
                    b.overwrites_arguments = false;
                    expect_state(b, object, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
                    if (b.level >= Level::Full)
                        expect_answer(b, linked(b, {object}), {42}, "the headers' value");
                })
            .costs(a_build)
            .at(row.level);
    }
    refuses(api, "clCompileProgram", CL_COMPILE_PROGRAM_FAILURE, "header_of_an_earlier_call",
            [](Builder& b) {
                const std::string source = "#include \"earlier.h\"\n" + plain_source();
                compiled(b, source, {}, {{"earlier.h", "#define A 1\n"}});
                return Arguments{unbuilt(b, source)};
            })
        .costs(2 * a_build)
        .at(Level::Full);
}

void add_link_errors(Api& api) {
    const auto fails = [&](const Codes& codes, const char* situation, Level level,
                           const std::vector<Change>& changes) -> HostCase& {
        return refuses(api, "clLinkProgram", codes, situation,
                       [changes](Builder& b) {
                           Builder::need(b.capabilities().has_linker, "a linker");
                           Named call =
                               objects::named_call("clLinkProgram", {b.context(), 0, nullptr, nullptr, 1});
                           if (std::ranges::count(changes, "input_programs", &Change::parameter) == 0)
                               call["input_programs"] = list({linkable(b)});
                           for (const Change& change : changes) call[change.parameter] = change.make(b, call);
                           return call.arguments;
                       })
            .costs(level == Level::Smoke ? 1 : a_build)
            .at(level);
    };
    fails(CL_INVALID_VALUE, "no_inputs", Level::Smoke,
          {{"num_input_programs", 0}, {"input_programs", nullptr}});
    fails(CL_INVALID_VALUE, "count_without_inputs", Level::Smoke, {{"input_programs", nullptr}});
    fails(CL_INVALID_PROGRAM, "null_input", Level::Smoke, {{"input_programs", list({nullptr})}});
    fails(CL_INVALID_CONTEXT, "null_context", Level::Full, {{"context", nullptr}});
    fails(CL_INVALID_VALUE, "inputs_without_count", Level::Full, {{"num_input_programs", 0}});
    fails(CL_INVALID_VALUE, "count_without_devices", Level::Full, {{"num_devices", 1}});
    fails(CL_INVALID_VALUE, "devices_without_count", Level::Full,
          {{"device_list", [](Builder& b) { return list({b.device()}); }}});
    fails(CL_INVALID_VALUE, "user_data_without_callback", Level::Full,
          {{"user_data", [](Builder& b) { return b.memory(8); }}});
    fails(CL_INVALID_DEVICE, "null_in_device_list", Level::Full,
          {{"num_devices", 1}, {"device_list", list({nullptr})}});
    fails(CL_INVALID_CONTEXT, "foreign_input", Level::Full,
          {{"context", [](Builder& b) { return b.other_context(); }}})
        .only_warns("this error came with OpenCL 3.1", 310);
    const Codes bad_options =
        Codes(CL_INVALID_LINKER_OPTIONS)
            .or_warn({CL_LINK_PROGRAM_FAILURE, CL_SUCCESS}, "a vendor may define options of its own");
    fails(bad_options, "unknown_option", Level::Quick, {{"options", "-no-such-option"}});
    fails(bad_options, "link_options_without_library", Level::Full, {{"options", "-enable-link-options"}});
    fails(CL_INVALID_OPERATION, "one_input_not_compiled", Level::Full,
          {{"num_input_programs", 2}, {"input_programs", [](Builder& b) {
                                           return list({linkable(b), unbuilt(b, part_source)});
                                       }}});
    fails(CL_LINK_PROGRAM_FAILURE, "function_defined_twice", Level::Full,
          {{"num_input_programs", 3},
           {"input_programs",
            [](Builder& b) {
                return list({compiled(b, caller_source()), compiled(b, part_source),
                             compiled(b, "uint part(uint x) { return x; }\n")});
            }}})
        .only_warns("in C a second definition is undefined, and needs no diagnostic");
    api.add("clLinkProgram", "CL_LINK_PROGRAM_FAILURE", "undefined_function",
            "an executable cannot be linked without a function that its kernel calls",
            [](Builder& b) {
                Builder::need(b.capabilities().has_linker, "a linker");
                const Call link =
                    b.attempt("clLinkProgram",
                              {b.context(), 0, nullptr, nullptr, 1, list({compiled(b, caller_source())})},
                              CL_LINK_PROGRAM_FAILURE);
                b.when(link.result != nullptr, [&] {
                    b.expect(build_status(b, link.result) == CL_BUILD_ERROR, "CL_PROGRAM_BUILD_STATUS");
                    b.attempt("clCreateKernel", {link.result, "answer"}, CL_INVALID_PROGRAM_EXECUTABLE);
                });
            })
        .costs(a_build)
        .at(Level::Quick);
    refuses(api, "clBuildProgram", CL_INVALID_OPERATION, "linked_program",
            [](Builder& b) { return Arguments{linked(b, {linkable(b)})}; })
        .costs(a_build)
        .at(Level::Full);
    refuses(api, "clCompileProgram", CL_INVALID_OPERATION, "linked_program",
            [](Builder& b) { return Arguments{linked(b, {linkable(b)})}; })
        .costs(a_build)
        .at(Level::Full);
}

void add_link_callbacks(Api& api) {
    for (const bool succeeds : {true, false}) {
        api.add("clLinkProgram", "callback", succeeds ? "after_success" : "after_failure",
                "the callback is called once with the new program, when that has been linked with or without "
                "success",
                [succeeds](Builder& b) {
                    Builder::need(b.capabilities().has_linker, "a linker");
                    const Value object = compiled(b, succeeds ? plain_source() : caller_source());
                    const Callback callback = b.callback();
                    const Call link =
                        b.attempt("clLinkProgram",
                                  {b.context(), 1, list({b.device()}), nullptr, 1, list({object}),
                                   Callback::function(), callback.data},
                                  succeeds ? Codes(CL_SUCCESS) : Codes{CL_SUCCESS, CL_LINK_PROGRAM_FAILURE});
                    b.require(link.result != nullptr, "the program of a link that has begun",
                              "a failed link is also said to return NULL");
                    b.await(callback.calls() >= 1, "the calls of the callback");
                    b.expect(callback.object() == link.result, "the program that the callback gets");
                    b.expect(build_status(b, link.result) == (succeeds ? CL_BUILD_SUCCESS : CL_BUILD_ERROR),
                             "CL_PROGRAM_BUILD_STATUS");
                    b.expect_to_stay(callback.calls() == 1, "the calls of the callback");
                })
            .costs(a_build)
            .at(succeeds ? Level::Quick : Level::Full);
    }
}

// A chain of units, each of which calls the next, is gathered into libraries at random.
void link_at_random(Builder& b) {
    const int units = b.random.between(2, 4);
    Values inputs = {compiled(b, "uint f0(uint x);\n" + answer_source({"f0(1)"}))};
    uint32_t value = 1;
    for (int unit = 0; unit < units; ++unit) {
        const int factor = b.random.between(2, 9);
        value = value * factor + unit;
        const std::string next = unit + 1 < units ? text("f{}", unit + 1) : "";
        inputs.push_back(
            compiled(b,
                     text("{}static uint own(uint x) {{ return x * FACTOR + {}; }}\n"
                          "uint f{}(uint x) {{ return {}(own(x)); }}\n",
                          next.empty() ? "" : text("uint {}(uint x);\n", next), unit, unit, next),
                     text("-D FACTOR={}", factor)));
    }
    for (int libraries = b.random.between(0, 3); libraries > 0; --libraries) {
        b.random.shuffle(inputs);
        const Values members(inputs.begin() + static_cast<int>(b.random.below(inputs.size())), inputs.end());
        inputs.resize(inputs.size() - members.size());
        inputs.push_back(linked(
            b, members, b.random.one_in(2) ? "-create-library" : "-create-library -enable-link-options"));
        for (const Value& member : members) b.release(member);
    }
    expect_answer(b, linked(b, inputs), {value}, "the result of the chain of calls");
}

void add_links(Api& api) {
    api.add("clLinkProgram", "library", "with_an_object",
            "objects and libraries link into a new program, which outlives them and leaves them as they were",
            [](Builder& b) {
                const Value part = compiled(b, text("{}kernel void of_library(void) {{}}\n", part_source));
                const Value caller = compiled(b, caller_source(), "-D UNUSED=1");
                b.overwrites_arguments = true;
                const Value library = linked(b, {part}, "-create-library");
                const Value whole = linked(b, {library, caller});
                b.overwrites_arguments = false;
                expect_state(b, caller, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
                expect_options(b, caller, "-D UNUSED=1");
                expect_state(b, library, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_LIBRARY);
                expect_options(b, library, "-create-library");
                for (const Value& input : {part, caller, library}) b.release(input);
                expect_state(b, whole, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
                expect_kernels(b, whole, {"answer", "of_library"});
                b.expect(b.info("cl_context", "clGetProgramInfo", {whole, CL_PROGRAM_CONTEXT}) == b.context(),
                         "CL_PROGRAM_CONTEXT");
                expect_answer(b, whole, {42}, "the result of the library's function");
            })
        .costs(2 * a_build);
    api.add("clLinkProgram", "library", "random_trees",
            "objects and libraries link in any order and grouping",
            [](Builder& b) {
                for (int turn = 0; turn < 4; ++turn) b.scenario([&] { link_at_random(b); });
            })
        .costs(6 * a_build)
        .at(Level::Full);
    api.add("clLinkProgram", "object", "in_two_executables", "a link does not change its inputs",
            [](Builder& b) {
                const Value caller = compiled(b, caller_source());
                const Value one = linked(b, {caller, compiled(b, part_source)});
                const Value other = linked(b, {caller, compiled(b, "uint part(uint x) { return x; }\n")});
                expect_answer(b, one, {42}, "the result of the first executable");
                expect_answer(b, other, {2}, "the result of the second executable");
            })
        .costs(3 * a_build)
        .at(Level::Full);
    api.add("clLinkProgram", "options", "each_standard_switch", "a linker supports every standard option",
            [](Builder& b) {
                const Value object = linkable(b);
                for (const char* option :
                     {"-cl-denorms-are-zero", "-cl-no-signed-zeros", "-cl-finite-math-only",
                      "-cl-unsafe-math-optimizations", "-cl-fast-relaxed-math"}) {
                    b.scenario([&] {
                        const Value whole = linked(b, {object}, option);
                        expect_options(b, whole, option);
                        expect_answer(b, whole, {plain_answer}, option);
                    });
                }
            })
        .costs(3 * a_build)
        .at(Level::Full);
    for (const bool is_library : {false, true}) {
        const auto unfinished = [is_library](Builder& b) {
            return is_library ? linked(b, {linkable(b)}, "-create-library") : linkable(b);
        };
        const char* situation = is_library ? "library" : "compiled_object";
        refuses(api, "clCreateKernel", CL_INVALID_PROGRAM_EXECUTABLE, situation,
                [=](Builder& b) {
                    return Arguments{unfinished(b), "answer"};
                })
            .costs(a_build)
            .at(Level::Full);
        refuses(api, "clGetProgramInfo", CL_INVALID_PROGRAM_EXECUTABLE, situation,
                [=](Builder& b) {
                    return Arguments{unfinished(b), CL_PROGRAM_NUM_KERNELS, sizeof(size_t), b.memory(8)};
                })
            .costs(a_build)
            .at(Level::Full);
    }
}

}  // namespace

void add_linking(Api& api) {
    add_headers(api);
    add_link_errors(api);
    add_link_callbacks(api);
    add_links(api);
}

}  // namespace clcheck::builds
