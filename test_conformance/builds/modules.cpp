// Programs from an intermediate language, and their specialisation constants.
#include "test_conformance/builds/spir_v.hpp"

namespace clcheck::builds {
namespace {

constexpr uint32_t literal = 77;
const char* const specialise = "clSetProgramSpecializationConstant";

Bytes module_for(const Builder& b) { return answer_module(b.capabilities().address_bits, literal); }

Arguments loading_module(Builder& b) {
    Builder::need(b.capabilities().spir_v_version > 0, "SPIR-V");
    return {b.context(), data(module_for(b)), module_for(b).size()};
}

void need_no_language(const Builder& b) {
    b.need_version(210);
    const Bytes languages = b.fact(CL_DEVICE_IL_VERSION);
    Builder::need(languages.empty() || languages[0] == 0, "a device without an intermediate language");
}

void expect_defaults(Builder& b, const Value& program) {
    expect_answer(b, program, {literal, default_word, 0, default_byte}, "the result of the module");
}

void add_loading(Api& api, const char* function) {
    api.function(function)
        .valid(loading_module)
        .fails(CL_INVALID_VALUE, "null_module", {"il", nullptr})
        .fails(CL_INVALID_VALUE, "zero_length", {"length", 0})
        .fails(CL_INVALID_VALUE, "noise_for_a_module",
               {{"il", [](Builder& b) { return b.noise(256); }}, {"length", 256}});
    refuses(api, function,
            Codes(CL_INVALID_OPERATION)
                .or_warn({CL_INVALID_VALUE}, "such a driver cannot consume the module either"),
            "no_intermediate_language", [](Builder& b) {
                need_no_language(b);
                return Arguments{b.context(), data(module_for(b)), module_for(b).size()};
            });
    api.add(function, "module", "captured_and_built",
            "the module is copied by the call, and can be built and run",
            [function](Builder& b) {
                Builder::need(b.capabilities().has_compiler, "a compiler");
                b.overwrites_arguments = true;
                const Value program = b.call(function, loading_module(b));
                b.overwrites_arguments = false;
                expect_state(b, program, CL_BUILD_NONE, CL_PROGRAM_BINARY_TYPE_NONE);
                b.call("clBuildProgram", {program});
                expect_state(b, program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
                expect_kernels(b, program, {"answer"});
                expect_defaults(b, program);
            })
        .costs(a_build);
}

void add_routes(Api& api) {
    const auto add = [&](const char* function, const char* situation, const char* rule,
                         std::function<void(Builder&)> write) {
        api.add(function, "module", situation, rule, std::move(write)).costs(a_build).at(Level::Full);
    };
    add("clCompileProgram", "compiled_and_linked", "a module can be compiled and linked", [](Builder& b) {
        const Value program = module_program(b, literal);
        b.call("clCompileProgram", {program});
        expect_state(b, program, CL_BUILD_SUCCESS, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
        expect_defaults(b, linked(b, {program}));
    });
    add("clBuildProgram", "options_of_source",
        "the preprocessor's and the warnings' options are ignored for a module", [](Builder& b) {
            const Value program = module_program(b, literal);
            b.call("clBuildProgram", {program, 0, nullptr, "-D answer=other -w -cl-std=CL1.2"});
            expect_defaults(b, program);
        });
    add("clCreateProgramWithBinary", "through_a_binary", "a program from a module has a binary",
        [](Builder& b) {
            const Value program = module_program(b, literal);
            b.call("clBuildProgram", {program});
            const Value again = loaded(b, binary_of(b, program));
            b.call("clBuildProgram", {again});
            expect_defaults(b, again);
        });
}

void add_constants(Api& api) {
    api.function(specialise)
        .valid([](Builder& b) {
            return Arguments{module_program(b, literal), word_id, 4, list("cl_uint", {5, 0})};
        })
        .fails(CL_INVALID_PROGRAM, "program_from_source",
               {"program", [](Builder& b) { return unbuilt(b, plain_source()); }})
        .fails(CL_INVALID_SPEC_ID, "unknown_id", {"spec_id", 3})
        .fails(CL_INVALID_VALUE, "size_too_small", {"spec_size", 2})
        .fails(CL_INVALID_VALUE, "size_too_large", {"spec_size", 8})
        .fails(CL_INVALID_VALUE, "word_for_a_truth", {"spec_id", truth_id})
        .but_accepts({{"spec_id", truth_id}, {"spec_size", 1}})
        .fails(CL_INVALID_VALUE, "null_value", {"spec_value", nullptr});
    refuses(api, specialise, {CL_INVALID_OPERATION, CL_INVALID_PROGRAM}, "no_intermediate_language",
            [](Builder& b) {
                need_no_language(b);
                return Arguments{unbuilt(b, plain_source()), word_id, 4, list("cl_uint", {5})};
            });
    refuses(api, specialise, CL_COMPILER_NOT_AVAILABLE, "no_compiler", [](Builder& b) {
        Builder::need(!b.capabilities().has_compiler, "a device without a compiler");
        return Arguments{b.call("clCreateProgramWithIL", loading_module(b)), word_id, 4,
                         list("cl_uint", {5})};
    });
    api.add(specialise, "module", "last_value_counts",
            "a build uses a copy of the last value that each constant was given, or else its default",
            [](Builder& b) {
                const Value program = module_program(b, literal);
                b.overwrites_arguments = true;
                b.call(specialise, {program, word_id, 4, list("cl_uint", {5})});
                b.call(specialise, {program, truth_id, 1, list("cl_uchar", {2})});
                b.call(specialise, {program, word_id, 4, list("cl_uint", {4000000000U})});
                b.overwrites_arguments = false;
                b.call("clBuildProgram", {program});
                expect_answer(b, program, {literal, 4000000000U, 1, default_byte},
                              "the constants of the first build");
            })
        .costs(a_build)
        .at(Level::Quick);
    api.add(specialise, "module", "changed_between_builds",
            "a value is used by all later builds, until it is changed",
            [](Builder& b) {
                const Value program = module_program(b, literal);
                b.call(specialise, {program, word_id, 4, list("cl_uint", {5})});
                b.call("clBuildProgram", {program});
                b.call(specialise, {program, byte_id, 1, list("cl_uchar", {200})});
                expect_answer(b, program, {literal, 5, 0, default_byte}, "the constants of the first build");
                b.call("clBuildProgram", {program});
                expect_answer(b, program, {literal, 5, 0, 200}, "the constants of the second build");
            })
        .costs(2 * a_build)
        .at(Level::Full);
}

}  // namespace

void add_modules(Api& api) {
    add_loading(api, "clCreateProgramWithIL");
    add_loading(api, "clCreateProgramWithILKHR");
    add_routes(api);
    add_constants(api);
    api.function("clGetProgramInfo")
        .without("program")
        .without("param_name")
        .valid([](Builder& b) {
            b.need_version(210);
            return Arguments{module_program(b, literal)};
        })
        .query(CL_PROGRAM_IL, "cl_uchar[]", "is the module that the program was made from",
               [](Builder& b, const Reply& reply) {
                   b.require(reply.size == module_for(b).size(), "the size of the module");
                   b.expect_bytes(reply.data, reply.size, Content::repeating(module_for(b)), "the module");
               });
    api.add("clGetProgramInfo", "CL_PROGRAM_IL", "program_from_source",
            "a program from source has an IL of size 0, and the caller's memory stays as it was",
            [](Builder& b) {
                b.need_version(210);
                const Value room = b.noise(64);
                const Value size = b.variable("size_t", -1, "size");
                b.call("clGetProgramInfo",
                       {unbuilt(b, plain_source()), CL_PROGRAM_IL, 64, room, address_of(size)});
                b.expect(size == 0, "the size of the IL");
                b.expect_bytes(room, 64, b.content_of(room), "the caller's memory");
            });
}

}  // namespace clcheck::builds
