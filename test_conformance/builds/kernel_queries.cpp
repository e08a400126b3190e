// The queries of a kernel and its work-groups.
#include "test_conformance/builds/specimen.hpp"

namespace clcheck::builds {
namespace {

void add_kernel_info(Api& api) {
    api.function("clGetKernelInfo")
        .valid([](Builder& b) {
            return Arguments{specimen_kernel(b, "where_required"), CL_KERNEL_NUM_ARGS};
        })
        .query(CL_KERNEL_FUNCTION_NAME, "char[]", "is the kernel's name",
               [](Builder& b, const Reply& reply) {
                   b.expect(same_text(reply.data, "where_required"), "the answer");
               })
        .query(CL_KERNEL_NUM_ARGS, "cl_uint", "is the number of parameters",
               [](Builder& b, const Reply& reply) {
                   b.expect(reply.value == 3, "the answer");
                   for (const auto& [name, count] :
                        {std::pair<const char*, size_t>("nothing", 0), {"scratch", 5}}) {
                       b.expect(b.info("cl_uint", "clGetKernelInfo",
                                       {specimen_kernel(b, name), CL_KERNEL_NUM_ARGS}) == count,
                                text("the answer for {}", name));
                   }
               })
        .query(CL_KERNEL_REFERENCE_COUNT, "cl_uint", "is at least 1",
               [](Builder& b, const Reply& reply) { b.expect(reply.value >= 1, "the answer"); })
        .query(CL_KERNEL_CONTEXT, "cl_context", "is the program's context",
               [](Builder& b, const Reply& reply) { b.expect(reply.value == b.context(), "the answer"); })
        .query(CL_KERNEL_PROGRAM, "cl_program", "is the program that the kernel was made from",
               [](Builder& b, const Reply& reply) { b.expect(reply.value == specimen(b), "the answer"); })
        .query(CL_KERNEL_ATTRIBUTES, "char[]", "has the attributes as they were declared",
               [](Builder& b, const Reply& reply) {
                   const Sizes size = required_size(b);
                   b.expect(has_word(reply.data,
                                     text("reqd_work_group_size({},{},{})", size[0], size[1], size[2])),
                            "the answer");
               });
    api.add("clGetKernelInfo", "CL_KERNEL_ATTRIBUTES", "two_hints",
            "several attributes are separated by spaces", [](Builder& b) {
                const Value given =
                    b.answer("clGetKernelInfo", {specimen_kernel(b, "hinted"), CL_KERNEL_ATTRIBUTES}).data;
                for (const char* attribute : {"vec_type_hint(float4)", "work_group_size_hint(1,1,1)"})
                    b.expect(has_word(given, attribute), "the answer");
            });
    api.add("clGetKernelInfo", "CL_KERNEL_ATTRIBUTES", "none_declared",
            "a kernel has only its own attributes", [](Builder& b) {
                const Value given =
                    b.answer("clGetKernelInfo", {specimen_kernel(b, "where"), CL_KERNEL_ATTRIBUTES}).data;
                b.expect(!matches(given, "work_group_size|vec_type_hint"),
                         "the absence of other kernels' attributes");
            });
}

void add_group_info(Api& api) {
    const char* function = "clGetKernelWorkGroupInfo";
    api.function(function)
        .without("device")
        .valid([](Builder& b) {
            return Arguments{specimen_kernel(b, "scratch"), b.device(), CL_KERNEL_WORK_GROUP_SIZE};
        })
        .fails(CL_INVALID_VALUE, "global_size_of_a_plain_kernel",
               {{"param_name", CL_KERNEL_GLOBAL_WORK_SIZE},
                {"param_value_size", 3 * sizeof(size_t)},
                {"param_value", [](Builder& b) { return b.memory(3 * sizeof(size_t)); }}})
        .query(CL_KERNEL_WORK_GROUP_SIZE, "size_t", "lies between 1 and the device's limit",
               [](Builder& b, const Reply& reply) {
                   b.expect(reply.value >= 1 &&
                                reply.value <= b.device_info("size_t", CL_DEVICE_MAX_WORK_GROUP_SIZE),
                            "the answer");
               })
        .query(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "size_t", "is at least 1",
               [](Builder& b, const Reply& reply) { b.expect(reply.value >= 1, "the answer"); })
        .query(CL_KERNEL_PRIVATE_MEM_SIZE, "cl_ulong", "is a size")
        .query(CL_KERNEL_LOCAL_MEM_SIZE, "cl_ulong", "includes the kernel's local variables",
               [](Builder& b, const Reply& reply) {
                   b.expect(reply.value >= static_local_bytes(b), "the answer");
               })
        .valid([](Builder& b) {
            return Arguments{specimen_kernel(b, "where_required"), b.device()};
        })
        .query(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, "size_t[]", "is the required work-group size",
               [](Builder& b, const Reply& reply) {
                   b.require(reply.count == 3, "the number of sizes");
                   for (size_t axis = 0; axis < 3; ++axis)
                       b.expect(load("size_t", reply.data, axis) == required_size(b)[axis],
                                text("size {}", axis));
               });
    api.add(function, "CL_KERNEL_COMPILE_WORK_GROUP_SIZE", "none_required",
            "it is (0, 0, 0) for a kernel that requires no size, even with a hint", [function](Builder& b) {
                for (const char* name : {"where", "hinted"}) {
                    const Value sizes = b.noise(3 * sizeof(size_t));
                    b.call(function, {specimen_kernel(b, name), b.device(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                      3 * sizeof(size_t), sizes});
                    b.expect_bytes(sizes, 3 * sizeof(size_t), Content::repeating({0}), "the sizes");
                }
            });
    api.add(function, "CL_KERNEL_WORK_GROUP_SIZE", "null_device",
            "the only device of a kernel need not be named", [function](Builder& b) {
                const Value kernel = specimen_kernel(b, "put");
                const Value named = group_limit(b, kernel);
                b.expect(b.info("size_t", function, {kernel, nullptr, CL_KERNEL_WORK_GROUP_SIZE}) == named,
                         "the answer");
            });
    api.add(function, "CL_KERNEL_LOCAL_MEM_SIZE", "with_local_arguments",
            "it includes the local variables and the latest size of each local argument", [](Builder& b) {
                const size_t unit = static_local_bytes(b);
                const Value kernel = specimen_kernel(b, "scratch");
                const Value at_first = local_bytes(b, kernel);
                std::array<size_t, 3> sizes{};
                for (const auto& [index, units] : {std::pair(0, 2), {1, 1}, {2, 3}, {0, 4}, {2, 1}}) {
                    sizes.at(index) = units * unit;
                    b.call("clSetKernelArg", {kernel, index + 1, sizes.at(index), nullptr});
                    b.expect(local_bytes(b, kernel) >= unit + sizes[0] + sizes[1] + sizes[2], "the answer");
                }
                b.expect(local_bytes(b, kernel) < at_first + 9 * unit,
                         "the answer after an argument has shrunk",
                         "a driver may need local memory of its own");
                b.expect(local_bytes(b, specimen_kernel(b, "scratch")) == at_first,
                         "the answer for a new kernel object");
            });
}

}  // namespace

void add_kernel_queries(Api& api) {
    add_kernel_info(api);
    add_group_info(api);
}

}  // namespace clcheck::builds
