// The queries of a built and of a new program. The cases that reach other states ask there.
#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {
namespace {

const char* const options = "-D SECOND=other -w";

std::string source() { return "kernel void SECOND(void) {}\nvoid helper(void) {}\n" + plain_source(); }

Value asked(Builder& b) { return b.program(source(), options); }

void add_program_info(Api& api) {
    api.function("clGetProgramInfo")
        .valid([](Builder& b) {
            return Arguments{asked(b), CL_PROGRAM_NUM_DEVICES};
        })
        .query(CL_PROGRAM_REFERENCE_COUNT, "cl_uint", "is at least 1",
               [](Builder& b, const Reply& reply) { b.expect(reply.value >= 1, "the answer"); })
        .query(CL_PROGRAM_CONTEXT, "cl_context", "is the context that the program was made in",
               [](Builder& b, const Reply& reply) { b.expect(reply.value == b.context(), "the answer"); })
        .query(CL_PROGRAM_NUM_DEVICES, "cl_uint", "is the number of the context's devices", answer_is(1))
        .query(CL_PROGRAM_DEVICES, "cl_device_id[]", "are the context's devices",
               [](Builder& b, const Reply& reply) {
                   b.require(reply.count == 1, "the number of devices");
                   b.expect(load("cl_device_id", reply.data) == b.device(), "the device");
               })
        .query(
            CL_PROGRAM_SOURCE, "char[]", "is the source",
            [](Builder& b, const Reply& reply) { b.expect(same_text(reply.data, source()), "the answer"); })
        .query(CL_PROGRAM_NUM_KERNELS, "size_t", "counts the kernels and no other function", answer_is(2))
        .query(CL_PROGRAM_KERNEL_NAMES, "char[]", "are the kernels' names, with semicolons between them",
               [](Builder& b, const Reply& reply) {
                   b.expect(matches(reply.data, "^(other;answer|answer;other);?$"), "the answer");
               })
        .query(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, "cl_bool", "is false for OpenCL C", answer_is(CL_FALSE))
        .since(220)
        .query(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, "cl_bool", "is false for OpenCL C", answer_is(CL_FALSE))
        .since(220)
        .valid([](Builder& b) { return Arguments{plain_program(b)}; })
        .query(CL_PROGRAM_BINARY_SIZES, "size_t[]", "has the size of each device's binary",
               [](Builder& b, const Reply& reply) {
                   b.require(reply.count == 1, "the number of sizes");
                   b.expect(load("size_t", reply.data) > 0, "the size of the binary");
               });
    struct Row {
        const char* situation;
        cl_program_info query;
        int since;
    };
    for (const Row& row : {Row{"kernel_count_before_a_build", CL_PROGRAM_NUM_KERNELS, 120},
                           Row{"kernel_names_before_a_build", CL_PROGRAM_KERNEL_NAMES, 120},
                           Row{"constructors_before_a_build", CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, 220},
                           Row{"destructors_before_a_build", CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, 220}}) {
        // The last two may be false unconditionally.
        const Codes codes = row.since > 120 ? Codes{CL_INVALID_PROGRAM_EXECUTABLE, CL_SUCCESS}
                                            : Codes(CL_INVALID_PROGRAM_EXECUTABLE);
        refuses(api, "clGetProgramInfo", codes, row.situation, [row](Builder& b) {
            b.need_version(row.since);
            return Arguments{unbuilt(b, source()), row.query, 64, b.memory(64)};
        });
    }
    api.add("clGetProgramInfo", "CL_PROGRAM_BINARY_SIZES", "before_a_build",
            "a device without a binary has the size 0", [](Builder& b) {
                b.expect(b.info("size_t", "clGetProgramInfo",
                                {unbuilt(b, source()), CL_PROGRAM_BINARY_SIZES}) == 0,
                         "the size of the binary");
            });
    api.add("clGetProgramInfo", "CL_PROGRAM_SOURCE", "program_from_binary",
            "a program from a binary has an empty source, or the one that it came from", [](Builder& b) {
                const Value given = b.answer("clGetProgramInfo",
                                             {loaded(b, binary_of(b, plain_program(b))), CL_PROGRAM_SOURCE})
                                        .data;
                b.expect(length_of(given) == 0 || same_text(given, plain_source()), "the answer");
            });
}

void add_build_info(Api& api) {
    api.function("clGetProgramBuildInfo")
        .valid([](Builder& b) {
            return Arguments{asked(b), b.device(), CL_PROGRAM_BUILD_STATUS};
        })
        .query(CL_PROGRAM_BUILD_STATUS, "cl_build_status", "is CL_BUILD_SUCCESS after a build",
               answer_is(CL_BUILD_SUCCESS))
        .query(CL_PROGRAM_BUILD_OPTIONS, "char[]", "are those of the last build",
               [](Builder& b, const Reply& reply) {
                   expect_options(b, reply.call["program"], options);
                   b.expect(same_text(reply.data, options), "the answer",
                            "spaces in options have no meaning");
               })
        .query(CL_PROGRAM_BUILD_LOG, "char[]", "is a text")
        .query(CL_PROGRAM_BINARY_TYPE, "cl_program_binary_type", "is that of an executable after a build",
               answer_is(CL_PROGRAM_BINARY_TYPE_EXECUTABLE))
        .query(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, "size_t", "is a size")
        .since(200);
    api.add("clGetProgramBuildInfo", "CL_PROGRAM_BUILD_STATUS", "before_a_build",
            "a new program has the status CL_BUILD_NONE and no binary", [](Builder& b) {
                expect_state(b, unbuilt(b, source()), CL_BUILD_NONE, CL_PROGRAM_BINARY_TYPE_NONE);
            });
    for (const cl_program_build_info query : {CL_PROGRAM_BUILD_OPTIONS, CL_PROGRAM_BUILD_LOG}) {
        api.add("clGetProgramBuildInfo", constant_name("cl_program_build_info", query), "before_a_build",
                "it is an empty string for a new program", [query](Builder& b) {
                    const Answer given =
                        b.answer("clGetProgramBuildInfo", {unbuilt(b, source()), b.device(), query});
                    b.expect(given.size == 1, "the size of the empty string");
                    b.expect(same_text(given.data, ""), "the answer");
                });
    }
    api.add("clGetProgramBuildInfo", "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE", "with_variables",
            "it counts the program's variables in the global address space",
            [](Builder& b) {
                b.need("__opencl_c_program_scope_global_variables");
                const Value program = built(b,
                                            "global uint first[100];\nglobal uint second[50];\n"
                                            "kernel void keep(global uint* io) {\n"
                                            "    first[io[0]] += io[1];\n    second[io[2]] += io[3];\n"
                                            "    io[4] = first[io[5]] + second[io[6]];\n}\n",
                                            language_option(b.capabilities().languages.back()));
                b.expect(b.info("size_t", "clGetProgramBuildInfo",
                                {program, b.device(), CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE}) >= 600,
                         "the size of the variables");
            })
        .costs(a_build)
        .at(Level::Full);
}

}  // namespace

void add_program_queries(Api& api) {
    add_program_info(api);
    add_build_info(api);
}

}  // namespace clcheck::builds
