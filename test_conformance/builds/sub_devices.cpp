// The errors that take a second device, for which two sub-devices serve.
#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {
namespace {

// The case's context has the first of them.
Value stranger(Builder& b) {
    const Values devices = objects::two_sub_devices(b);
    b.use_own_context(b.call("clCreateContext", {nullptr, 1, list({devices[0]})}));
    return devices[1];
}

Values both_in_context(Builder& b) {
    Values devices = objects::two_sub_devices(b);
    b.use_own_context(b.call("clCreateContext", {nullptr, 2, list(devices)}));
    return devices;
}

// The queue of a device for which the kernel was not built, and that kernel.
Arguments unbuilt_launch(Builder& b) {
    const Values devices = both_in_context(b);
    const Value program = unbuilt(b, "kernel void nothing(void) {}\n");
    b.call("clBuildProgram", {program, 1, list({devices[0]})});
    return {b.call("clCreateCommandQueue", {b.context(), devices[1]}),
            b.call("clCreateKernel", {program, "nothing"})};
}

}  // namespace

void add_sub_devices(Api& api) {
    const auto fails = [&](std::string_view function, cl_int code, const char* situation,
                           const MakeCall& make) {
        refuses(api, function, code, situation, make).costs(a_build).at(Level::Full);
    };
    for (const char* function : {"clBuildProgram", "clCompileProgram"}) {
        fails(function, CL_INVALID_DEVICE, "foreign_device", [](Builder& b) {
            const Value device = stranger(b);
            return Arguments{unbuilt(b, plain_source()), 1, list({device})};
        });
    }
    fails("clGetProgramBuildInfo", CL_INVALID_DEVICE, "foreign_device", [](Builder& b) {
        const Value device = stranger(b);
        return Arguments{unbuilt(b, plain_source()), device, CL_PROGRAM_BUILD_STATUS, 4, b.memory(4)};
    });
    fails("clGetKernelWorkGroupInfo", CL_INVALID_DEVICE, "foreign_device", [](Builder& b) {
        const Value device = stranger(b);
        return Arguments{b.kernel(plain_source(), "answer"), device, CL_KERNEL_WORK_GROUP_SIZE, 8,
                         b.memory(8)};
    });
    for (const char* function : {"clGetKernelSubGroupInfo", "clGetKernelSubGroupInfoKHR"}) {
        fails(function, CL_INVALID_DEVICE, "foreign_device", [](Builder& b) {
            Builder::need(b.number(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0, "sub-groups");
            const Value device = stranger(b);
            return Arguments{b.kernel(plain_source(), "answer"),
                             device,
                             CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                             sizeof(size_t),
                             list("size_t", {1}),
                             8,
                             b.memory(8)};
        });
    }
    fails("clCreateKernel", CL_INVALID_KERNEL_DEFINITION, "other_arguments_on_each_device", [](Builder& b) {
        const Values devices = both_in_context(b);
        const Value program = unbuilt(b,
                                      "#if MORE\nkernel void varying(uint a, uint b) {}\n"
                                      "#else\nkernel void varying(uint a) {}\n#endif\n");
        b.call("clBuildProgram", {program, 1, list({devices[0]}), "-D MORE=0"});
        b.call("clBuildProgram", {program, 1, list({devices[1]}), "-D MORE=1"});
        return Arguments{program, "varying"};
    });
    fails("clEnqueueTask", CL_INVALID_PROGRAM_EXECUTABLE, "built_for_another_device", unbuilt_launch);
    for (const std::string_view function : {"clEnqueueNDRangeKernel", "clGetKernelSuggestedLocalWorkSize",
                                            "clGetKernelSuggestedLocalWorkSizeKHR"}) {
        fails(function, CL_INVALID_PROGRAM_EXECUTABLE, "built_for_another_device", [function](Builder& b) {
            Arguments arguments = unbuilt_launch(b);
            arguments.insert(arguments.end(), {1, nullptr, list({1}),
                                               function.starts_with("clGet") ? b.memory(8) : list({1})});
            return arguments;
        });
    }
}

}  // namespace clcheck::builds
