// The options of a build.
#include "harness/host/header_file.hpp"
#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {
namespace {

// The build fails unless the condition holds for the preprocessor.
std::string demanding(const std::string& condition) {
    return text("#if !({})\n#error the options had another effect\n#endif\n{}", condition, plain_source());
}

void expect_to_hold(Builder& b, const std::string& options, const std::string& condition) {
    b.overwrites_arguments = true;
    const Value program = built(b, demanding(condition), options);
    b.overwrites_arguments = false;
    expect_kernels(b, program, {"answer"});
    expect_options(b, program, options);
}

Names standard_options(const Builder& b) {
    Names options = {"-cl-single-precision-constant",
                     "-cl-denorms-are-zero",
                     "-cl-opt-disable",
                     "-cl-mad-enable",
                     "-cl-no-signed-zeros",
                     "-cl-unsafe-math-optimizations",
                     "-cl-finite-math-only",
                     "-cl-fast-relaxed-math",
                     "-cl-kernel-arg-info",
                     "-w",
                     "-Werror"};
    if (b.capabilities().single.correctly_rounded_divide_sqrt)
        options.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
    return options;
}

void add_definitions(Api& api) {
    struct Row {
        const char* situation;
        const char* options;
        const char* condition;
        Level level;
    };
    for (const Row& row : std::initializer_list<Row>{
             {"macros_with_and_without_values", "-D A -D B=2", "A + B == 3", Level::Smoke},
             {"spaces_around_options", "   -D  A=4    -D B=A*(2+1)  -D C=-1 -D D=1==1  ",
              "B == 12 && C < 0 && D", Level::Quick},
             {"macro_without_value", "-D A", "A == 1", Level::Full},
             {"macro_with_empty_value", "-D A= -D B=2", "A B == 2", Level::Full},
             {"macro_named_like_an_option", "-D w=3 -D I=4 -D cl=5 -D g=6", "w + I + cl + g == 18",
              Level::Full},
             {"only_spaces", "   ", "1", Level::Full}}) {
        api.add("clBuildProgram", "options", row.situation,
                "-D defines a macro, as 1 if it has no value, and the options are reported back",
                [row](Builder& b) { expect_to_hold(b, row.options, row.condition); })
            .costs(a_build)
            .at(row.level);
    }
    api.add("clBuildProgram", "options", "many_macros",
            "each -D defines its macro, however long the options are",
            [](Builder& b) {
                Names options;
                Names terms;
                for (int index = 0; index < 300; ++index) {
                    options.push_back(text("-D MACRO_{}={}", index, index + 1));
                    terms.push_back(text("MACRO_{} == {}", index, index + 1));
                }
                const Value program = built(b, demanding(join(terms, " && \\\n")), join(options, " "));
                expect_kernels(b, program, {"answer"});
            })
        .costs(a_build)
        .at(Level::Full);
}

void add_languages(Api& api) {
    api.add("clBuildProgram", "options", "each_language",
            "-cl-std selects each version that the device lists",
            [](Builder& b) {
                for (const int version : b.capabilities().languages) {
                    if (version < 120 ||
                        (b.level < Level::Full && version != b.capabilities().languages.back()))
                        continue;
                    b.scenario([&] {
                        expect_to_hold(b, language_option(version),
                                       text("__OPENCL_C_VERSION__ == {}", version));
                    });
                }
            })
        .costs(a_build)
        .at(Level::Quick);
    api.add("clBuildProgram", "options", "default_language",
            "without -cl-std the language is the device's highest OpenCL C 1.x",
            [](Builder& b) {
                Builder::need(std::ranges::count(b.capabilities().languages, 120) > 0, "OpenCL C 1.2");
                expect_to_hold(b, "", "__OPENCL_C_VERSION__ == 120 && !defined(__FAST_RELAXED_MATH__)");
            })
        .costs(a_build)
        .at(Level::Quick);
    api.add("clBuildProgram", "options", "unlisted_language",
            "a build fails for a version of OpenCL C that the device does not list",
            [](Builder& b) {
                const Capabilities& device = b.capabilities();
                Builder::need(device.has_compiler, "a compiler");
                Builder::need(device.languages.back() < 310, "a device without OpenCL C 3.1");
                for (const int version : {200, 300, 310}) {
                    if (std::ranges::count(device.languages, version) > 0) continue;
                    b.scenario([&] {
                        b.attempt("clBuildProgram",
                                  {unbuilt(b, plain_source()), 0, nullptr, language_option(version)},
                                  {CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS});
                    });
                }
            })
        .costs(a_build)
        .at(Level::Full)
        .only_warns("older specifications do not say that such a build fails", 300);
}

void add_switches(Api& api) {
    api.add("clBuildProgram", "options", "all_standard_switches", "a compiler supports every standard option",
            [](Builder& b) {
                Names options = standard_options(b);
                b.random.shuffle(options);
                expect_to_hold(b, join(options, " "), "__FAST_RELAXED_MATH__");
            })
        .costs(a_build)
        .at(Level::Quick);
    api.add("clBuildProgram", "options", "each_standard_switch", "a compiler supports every standard option",
            [](Builder& b) {
                for (const std::string& option : standard_options(b)) {
                    b.scenario(
                        [&] { expect_answer(b, built(b, plain_source(), option), {plain_answer}, option); });
                }
            })
        .costs(6 * a_build)
        .at(Level::Full);
    struct Newer {
        const char* situation;
        const char* option;
        int since;
    };
    for (const Newer& row :
         {Newer{"uniform_groups", "-cl-uniform-work-group-size", 200}, Newer{"debugging", "-g", 200},
          Newer{"no_forward_progress", "-cl-no-subgroup-ifp", 210}}) {
        api.add("clBuildProgram", "options", row.situation, text("a compiler supports {}", row.option),
                [row](Builder& b) {
                    b.need_version(row.since);
                    expect_answer(b, built(b, plain_source(), row.option), {plain_answer}, row.option);
                })
            .costs(a_build)
            .at(Level::Full);
    }
    const std::string doubtful = "#warning a warning\n" + plain_source();
    api.add("clBuildProgram", "options", "warnings_as_errors", "-Werror makes a warning an error",
            [doubtful](Builder& b) {
                b.attempt("clBuildProgram", {buildable(b, doubtful), 0, nullptr, "-Werror"},
                          CL_BUILD_PROGRAM_FAILURE);
            })
        .costs(a_build)
        .at(Level::Full)
        .only_warns("no construct is sure to earn a warning");
    api.add("clBuildProgram", "options", "warnings_inhibited", "-w inhibits all warnings",
            [doubtful](Builder& b) {
                const Value program = built(b, doubtful, "-w");
                const Value log =
                    b.answer("clGetProgramBuildInfo", {program, b.device(), CL_PROGRAM_BUILD_LOG}).data;
                b.expect(!matches(log, "a warning"), "the absence of the warning from the log");
            })
        .costs(a_build)
        .at(Level::Full)
        .only_warns("a log has no fixed content, and #warning is no part of OpenCL C");
}

}  // namespace

void add_options(Api& api) {
    add_definitions(api);
    add_languages(api);
    add_switches(api);
    api.add("clCompileProgram", "options", "embedded_header_before_folder",
            "embedded headers are searched before the folders of -I, and those after them",
            [](Builder& b) {
                write_header(b, "both.h", "#define BOTH 1\n");
                const Value option = write_header(b, "file.h", "#define ON_DISK 3\n");
                const Value object = compiled(
                    b, "#include \"both.h\"\n#include <file.h>\n" + answer_source({"BOTH", "ON_DISK"}),
                    option, {{"both.h", "#define BOTH 2\n"}});
                remove_header(b, "both.h");
                remove_header(b, "file.h");
                expect_answer(b, linked(b, {object}), {2, 3}, "the values from the headers");
            })
        .costs(a_build)
        .at(Level::Full);
}

}  // namespace clcheck::builds
