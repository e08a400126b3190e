// With the driver's kernel cache on, whatever goes into a build must go into the cache's key.
#include "harness/host/header_file.hpp"
#include "test_conformance/builds/spir_v.hpp"

namespace clcheck::builds {
namespace {

// Makes an executable whose `answer` gives the value. Nothing but that value differs between two calls.
using Make = std::function<Value(Builder&, uint32_t value)>;
using Answers = Words (*)(uint32_t value);

// The first two have the same length and the same digits. The third is in the cache.
Words values_for(const Builder& b) { return b.level < Level::Full ? Words{112, 121} : Words{112, 121, 112}; }

void add(
    Api& api, const char* function, const char* changed, Level level, const Make& make,
    Answers answers = [](uint32_t value) { return Words{value}; }) {
    api.add(function, "kernel_cache", text("changed_{}", changed),
            text("a program is built from the {} that it is given, whatever was built before",
                 replace_all(changed, "_", " ")),
            [=](Builder& b) {
                for (const uint32_t value : values_for(b))
                    b.scope([&] {
                        expect_answer(b, make(b, value), answers(value), "the result of the latest build");
                    });
            })
        .costs(a_build)
        .at(level);
}

// So that the cases do not fill the cache for each other.
std::string own_source(const char* name, const std::string& start, const std::string& expression) {
    return text("{}void {}(void) {{}}\n{}", start, name, answer_source({expression}));
}

std::string definition(uint32_t value) { return text("#define VALUE {}\n", value); }

}  // namespace

void add_caches(Api& api) {
    add(api, "clBuildProgram", "source", Level::Quick, [](Builder& b, uint32_t value) {
        // The change comes late, after what a lazy key would cover.
        std::string start;
        for (int index = 0; index < 200; ++index) start += text("uint declared_only_{}(uint);\n", index);
        return built(b, own_source("of_source", start, std::to_string(value)));
    });
    add(api, "clBuildProgram", "macro", Level::Full, [](Builder& b, uint32_t value) {
        return built(b, own_source("of_macro", "", "VALUE"), text("-D FIRST=1 -D VALUE={}", value));
    });
    // This option changes no token, so a key that is made of the preprocessed source misses it.
    add(api, "clBuildProgram", "switch", Level::Quick, [](Builder& b, uint32_t value) {
        b.need("cl_khr_fp64");
        return built(b,
                     own_source("of_switch", "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
                                "sizeof(1.0) == 8 ? 112 : 121"),
                     value == 112 ? "" : "-cl-single-precision-constant");
    });
    for (const bool is_nested : {false, true}) {
        api.add("clBuildProgram", "kernel_cache",
                is_nested ? "changed_nested_header_file" : "changed_header_file",
                "a program is built from what its header files hold now, whatever was built before",
                [is_nested](Builder& b) {
                    const std::string source =
                        own_source(is_nested ? "of_nested_file" : "of_file",
                                   text("#include \"{}.h\"\n", is_nested ? "outer" : "value"), "VALUE");
                    const Value option = write_header(b, "outer.h", "#include \"value.h\"\n");
                    for (const uint32_t value : values_for(b)) {
                        write_header(b, "value.h", definition(value));
                        expect_answer(b, built(b, source, option), {value}, "the result of the latest build");
                    }
                    remove_header(b, "value.h");
                    remove_header(b, "outer.h");
                })
            .costs(a_build)
            .at(is_nested ? Level::Full : Level::Quick);
    }
    add(api, "clCompileProgram", "embedded_header", Level::Quick, [](Builder& b, uint32_t value) {
        return linked(b, {compiled(b, own_source("of_header", "#include \"value.h\"\n", "VALUE"), {},
                                   {{"value.h", definition(value)}})});
    });
    add(api, "clCompileProgram", "macro", Level::Full, [](Builder& b, uint32_t value) {
        return linked(b, {compiled(b, own_source("of_object", "", "VALUE"), text("-D VALUE={}", value))});
    });
    for (const bool is_library : {true, false}) {
        add(api, "clLinkProgram", is_library ? "library" : "object", is_library ? Level::Quick : Level::Full,
            [is_library](Builder& b, uint32_t value) {
                const Value caller = compiled(
                    b, own_source(is_library ? "of_library" : "of_link", "uint part(void);\n", "part()"));
                const Value part = compiled(b, text("uint part(void) {{ return {}; }}\n", value));
                return linked(b, {caller, is_library ? linked(b, {part}, "-create-library") : part});
            });
    }
    add(api, "clCreateProgramWithBinary", "binary", Level::Full, [](Builder& b, uint32_t value) {
        Value program = loaded(b, binary_of(b, built(b, own_source("of_binary", "", std::to_string(value)))));
        b.call("clBuildProgram", {program});
        return program;
    });
    add(
        api, "clBuildProgram", "module", Level::Full,
        [](Builder& b, uint32_t value) {
            Value program = module_program(b, value);
            b.call("clBuildProgram", {program});
            return program;
        },
        [](uint32_t value) {
            return Words{value, default_word, 0, default_byte};
        });
    add(
        api, "clSetProgramSpecializationConstant", "constant", Level::Quick,
        [](Builder& b, uint32_t value) {
            Value program = module_program(b, 9);
            b.call("clSetProgramSpecializationConstant", {program, word_id, 4, list("cl_uint", {value})});
            b.call("clBuildProgram", {program});
            return program;
        },
        [](uint32_t value) {
            return Words{9, value, 0, default_byte};
        });
    api.add("clBuildProgram", "kernel_cache", "failure_is_repeated",
            "a source with an error fails each time that it is built",
            [](Builder& b) {
                for (int turn = 0; turn < 2; ++turn) {
                    const Value program = buildable(b, broken_source);
                    b.attempt("clBuildProgram", {program}, CL_BUILD_PROGRAM_FAILURE);
                    b.expect(build_status(b, program) == CL_BUILD_ERROR, "CL_PROGRAM_BUILD_STATUS");
                }
            })
        .costs(a_build)
        .at(Level::Full);
    api.add("clReleaseProgram", "kernel_cache", "twin_is_released",
            "two programs of one source do not depend on each other",
            [](Builder& b) {
                const std::string source = own_source("of_twins", "", "5");
                const Value first = built(b, source);
                const Value second = built(b, source);
                expect_answer(b, first, {5}, "the result of the first program");
                b.release(first);
                expect_kernels(b, second, {"answer"});
                expect_answer(b, second, {5}, "the result of the second program");
            })
        .costs(a_build)
        .at(Level::Full);
}

}  // namespace clcheck::builds
