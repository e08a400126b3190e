// Programs of built-in kernels.
#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {
namespace {

std::string first_built_in(const Builder& b) {
    const Bytes bytes = b.fact(CL_DEVICE_BUILT_IN_KERNELS);
    const std::string names(bytes.begin(), std::ranges::find(bytes, 0));
    std::string first(trim(std::string_view(names).substr(0, names.find(';'))));
    Builder::need(!first.empty(), "a built-in kernel");
    return first;
}

}  // namespace

void add_built_in_kernels(Api& api) {
    const char* function = "clCreateProgramWithBuiltInKernels";
    const auto with = [](const Value& name) {
        return [name](Builder& b) { return Arguments{b.context(), 1, list({b.device()}), name}; };
    };
    refuses(api, function, CL_INVALID_VALUE, "unknown_name", with("no_such_kernel"));
    refuses(api, function, CL_INVALID_VALUE, "null_names", with(nullptr));
    // A device may have no built-in kernel, so the name is wrong too.
    refuses(api, function, {CL_INVALID_CONTEXT, CL_INVALID_VALUE}, "null_context", [](Builder& b) {
        return Arguments{nullptr, 1, list({b.device()}), "no_such_kernel"};
    });
    refuses(api, function, {CL_INVALID_DEVICE, CL_INVALID_VALUE}, "null_in_device_list", [](Builder& b) {
        return Arguments{b.context(), 1, list({nullptr}), "no_such_kernel"};
    }).at(Level::Full);
    api.function(function)
        .without("context")
        .valid([with](Builder& b) { return with(first_built_in(b))(b); })
        .fails(CL_INVALID_VALUE, "no_devices", {"num_devices", 0})
        .fails(CL_INVALID_VALUE, "null_device_list", {"device_list", nullptr})
        .fails(CL_INVALID_VALUE, "unknown_second_name",
               {"kernel_names", [](Builder& b) { return first_built_in(b) + ";no_such_kernel"; }});
    api.add(function, "program", "listed_name", "a built-in kernel that the device lists can be created",
            [with, function](Builder& b) {
                const std::string name = first_built_in(b);
                const Value kernel = b.call("clCreateKernel", {b.call(function, with(name)(b)), name});
                b.expect(same_text(b.answer("clGetKernelInfo", {kernel, CL_KERNEL_FUNCTION_NAME}).data, name),
                         "CL_KERNEL_FUNCTION_NAME");
            })
        .at(Level::Full);
    api.add("clGetKernelWorkGroupInfo", "CL_KERNEL_GLOBAL_WORK_SIZE", "built_in_kernel",
            "a built-in kernel has a largest global size in three dimensions",
            [with, function](Builder& b) {
                const std::string name = first_built_in(b);
                const Value kernel = b.call("clCreateKernel", {b.call(function, with(name)(b)), name});
                b.expect(
                    b.answer("clGetKernelWorkGroupInfo", {kernel, b.device(), CL_KERNEL_GLOBAL_WORK_SIZE})
                            .size == 3 * sizeof(size_t),
                    "the size of the answer");
            })
        .at(Level::Full);
}

}  // namespace clcheck::builds
