// Making kernel objects, and their execution information.
#include "test_conformance/builds/specimen.hpp"

namespace clcheck::builds {
namespace {

void add_all_at_once(Api& api) {
    const char* function = "clCreateKernelsInProgram";
    const size_t count = specimen_names().size();
    // A valid call that makes kernels would leave them behind, so the control only counts.
    api.function(function)
        .valid([](Builder& b) {
            return Arguments{specimen(b), 0, nullptr, address_of(b.variable("cl_uint"))};
        })
        .fails(CL_INVALID_PROGRAM_EXECUTABLE, "before_a_build",
               {"program", [](Builder& b) { return unbuilt(b, plain_source()); }})
        .fails(CL_INVALID_VALUE, "room_for_too_few",
               {{"num_kernels", count - 1},
                {"kernels", [count](Builder& b) { return b.memory(count * sizeof(cl_kernel)); }}});
    api.add(function, "program", "only_counted", "without an array the kernels are only counted",
            [=](Builder& b) {
                for (const int room : {0, 1}) {
                    const Value given = b.variable("cl_uint", 999);
                    b.call(function, {specimen(b), room, nullptr, address_of(given)});
                    b.expect(given == count, "num_kernels_ret");
                }
            });
    for (const size_t spare : {0, 3}) {
        api.add(function, "program", spare == 0 ? "exact_room" : "spare_room",
                "each kernel of the program gets one object", [=](Builder& b) {
                    const Value room = b.memory((count + spare + 1) * sizeof(cl_kernel));
                    const Value given = b.variable("cl_uint", spare == 0 ? count : 999);
                    b.call(function,
                           {specimen(b), count + spare, room, spare == 0 ? Value() : address_of(given)});
                    b.require(given == count, "num_kernels_ret");
                    b.expect(load("cl_kernel", room, count + spare) == nullptr, "the entry past the array");
                    Values names;
                    for (size_t index = 0; index < count; ++index) {
                        const Value kernel = b.variable("cl_kernel", load("cl_kernel", room, index));
                        b.own(kernel);
                        names.push_back(b.answer("clGetKernelInfo", {kernel, CL_KERNEL_FUNCTION_NAME}).data);
                        b.expect(b.info("cl_program", "clGetKernelInfo", {kernel, CL_KERNEL_PROGRAM}) ==
                                     specimen(b),
                                 "CL_KERNEL_PROGRAM");
                    }
                    for (const std::string& name : specimen_names()) {
                        Value found;
                        for (const Value& each : names) found = same_text(each, name) + found;
                        b.expect(found == 1, text("the number of kernels named {}", name));
                    }
                });
    }
}

void add_execution_info(Api& api) {
    const char* function = "clSetKernelExecInfo";
    api.function(function)
        .valid([](Builder& b) {
            b.need("shared virtual memory");
            return Arguments{specimen_kernel(b, "nothing"), CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                             sizeof(cl_bool), list("cl_bool", {CL_FALSE, CL_FALSE})};
        })
        .fails(CL_INVALID_VALUE, "unknown_name", {"param_name", 0x123})
        .fails(CL_INVALID_VALUE, "null_value", {"param_value", nullptr})
        .fails(CL_INVALID_VALUE, "size_too_small", {"param_value_size", sizeof(cl_bool) - 1});
    refuses(api, function, CL_INVALID_OPERATION, "no_shared_virtual_memory", [](Builder& b) {
        b.need_version(200);
        Builder::need(b.number(CL_DEVICE_SVM_CAPABILITIES) == 0, "a device without shared virtual memory");
        return Arguments{specimen_kernel(b, "nothing"), CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void*),
                         list("void*", {b.memory(8)})};
    });
    refuses(api, function, CL_INVALID_OPERATION, "no_system_memory", [](Builder& b) {
        b.need_version(200);
        Builder::need((b.number(CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) == 0,
                      "a device without fine-grained system memory");
        return Arguments{specimen_kernel(b, "nothing"), CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                         sizeof(cl_bool), list("cl_bool", {CL_TRUE})};
    });
}

}  // namespace

void add_kernel_objects(Api& api) {
    api.function("clCreateKernel")
        .valid([](Builder& b) {
            return Arguments{specimen(b), "where"};
        })
        .fails(CL_INVALID_PROGRAM_EXECUTABLE, "before_a_build",
               {"program", [](Builder& b) { return unbuilt(b, where_source()); }})
        .fails(CL_INVALID_VALUE, "null_name", {"kernel_name", nullptr})
        .fails(CL_INVALID_KERNEL_NAME, "unknown_name", {"kernel_name", "absent"})
        .fails(CL_INVALID_KERNEL_NAME, "start_of_a_name", {"kernel_name", "wher"})
        .fails(CL_INVALID_KERNEL_NAME, "longer_name", {"kernel_name", "where_"})
        .fails(CL_INVALID_KERNEL_NAME, "other_letter_case", {"kernel_name", "Where"})
        .fails(CL_INVALID_KERNEL_NAME, "plain_function", {"kernel_name", "note_place"})
        .fails({CL_INVALID_KERNEL_NAME, CL_INVALID_VALUE}, "empty_name", {"kernel_name", ""});
    api.add("clCreateKernel", "kernel", "each_of_a_program", "the name, which is copied, selects the kernel",
            [](Builder& b) {
                b.overwrites_arguments = true;
                for (const std::string& name : specimen_names()) {
                    const Value kernel = b.call_without_code("clCreateKernel", {specimen(b), name});
                    b.expect(
                        same_text(b.answer("clGetKernelInfo", {kernel, CL_KERNEL_FUNCTION_NAME}).data, name),
                        "CL_KERNEL_FUNCTION_NAME");
                }
                expect_kernels(b, specimen(b), specimen_names());
            });
    api.add("clCreateKernel", "kernel", "long_names",
            "kernels differ if their names differ in a late character",
            [](Builder& b) {
                // C99 makes 63 characters of an internal name significant, and 31 of an external one.
                const std::string start(300, 'k');
                const Value program = built(b, text("kernel void {0}1(global uint* out) {{ out[0] = 1; }}\n"
                                                    "kernel void {0}2(global uint* out) {{ out[0] = 2; }}\n",
                                                    start));
                const Value out = zeroed_buffer(b, 4);
                for (const uint32_t which : {1, 2}) {
                    const Value kernel = b.call("clCreateKernel", {program, text("{}{}", start, which)});
                    b.set_argument(kernel, 0, "cl_mem", out);
                    launch_one(b, kernel);
                    expect_words(b, out, {which}, "what the kernel stores");
                }
            })
        .costs(a_build)
        .at(Level::Full)
        .only_warns("C lets an implementation limit the length of names");
    add_all_at_once(api);
    add_execution_info(api);
    api.function("clCloneKernel").valid([](Builder& b) { return Arguments{specimen_kernel(b, "put")}; });
    api.add("clCloneKernel", "kernel", "same_answers",
            "a clone is a new object with the answers of its source", [](Builder& b) {
                const Value source = specimen_kernel(b, "scratch");
                b.call("clRetainKernel", {source});
                b.call("clSetKernelArg", {source, 1, 256, nullptr});
                const Value clone = b.call_without_code("clCloneKernel", {source});
                b.require(clone != nullptr && clone != source, "the clone");
                b.expect(
                    same_text(b.answer("clGetKernelInfo", {clone, CL_KERNEL_FUNCTION_NAME}).data, "scratch"),
                    "CL_KERNEL_FUNCTION_NAME");
                b.expect(b.info("cl_program", "clGetKernelInfo", {clone, CL_KERNEL_PROGRAM}) == specimen(b),
                         "CL_KERNEL_PROGRAM");
                b.expect(b.info("cl_context", "clGetKernelInfo", {clone, CL_KERNEL_CONTEXT}) == b.context(),
                         "CL_KERNEL_CONTEXT");
                const Value of_source = local_bytes(b, source);
                b.expect(local_bytes(b, clone) == of_source, "CL_KERNEL_LOCAL_MEM_SIZE");
                const auto references = [&](const Value& kernel) {
                    return b.info("cl_uint", "clGetKernelInfo", {kernel, CL_KERNEL_REFERENCE_COUNT});
                };
                const Value of_new = references(specimen_kernel(b, "scratch"));
                b.expect(references(clone) == of_new, "CL_KERNEL_REFERENCE_COUNT",
                         "a reference count is only a hint");
            });
}

}  // namespace clcheck::builds
