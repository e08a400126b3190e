// The queries of a kernel's sub-groups.
#include "test_conformance/builds/specimen.hpp"

namespace clcheck::builds {
namespace {

bool has_sub_groups(const Builder& b) {
    return b.version() >= 210 ? b.number(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0
                              : b.capabilities().has("cl_khr_subgroups");
}

Value sub_group_kernel(Builder& b) {
    Builder::need(has_sub_groups(b), "sub-groups");
    return specimen_kernel(b, "put");
}

Value for_range(Builder& b, const char* function, const Value& kernel, cl_uint query, const Values& local) {
    return b.info("size_t", function,
                  {kernel, b.device(), query, local.size() * sizeof(size_t), list("size_t", local)});
}

void add_range_queries(Api& api, const char* function, const char* device) {
    api.function(function)
        .without(device)
        .valid([](Builder& b) {
            return Arguments{sub_group_kernel(b),
                             b.device(),
                             CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                             sizeof(size_t),
                             list("size_t", {1, 1, 1, 1}),
                             sizeof(size_t),
                             b.memory(sizeof(size_t))};
        })
        .fails(CL_INVALID_VALUE, "null_input", {"input_value", nullptr})
        .fails(CL_INVALID_VALUE, "empty_input", {"input_value_size", 0})
        .fails(CL_INVALID_VALUE, "input_of_odd_size", {"input_value_size", sizeof(size_t) + 1})
        .but_accepts({"input_value_size", 3 * sizeof(size_t)})
        .query(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, "size_t", "is at least 1",
               [](Builder& b, const Reply& reply) { b.expect(reply.value >= 1, "the answer"); })
        .query(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, "size_t", "is 1 for one work-item",
               [](Builder& b, const Reply& reply) { b.expect(reply.value == 1, "the answer"); });
    api.add(
        function, "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE", "covers_the_work_group",
        "all sub-groups but the last have the largest size, and together they are the work-group",
        [function](Builder& b) {
            const Value kernel = sub_group_kernel(b);
            const Value limit = group_limit(b, kernel);
            for (const Sizes& local : {Sizes{7, 1, 1}, {64, 1, 1}, {33, 1, 1}, {16, 4, 1}, {8, 2, 4}}) {
                const auto& most = b.capabilities().max_item_sizes;
                if (local[0] > most.at(0) || local[1] > most.at(1) || local[2] > most.at(2)) continue;
                const uint64_t items = local[0] * local[1] * local[2];
                const Values sizes(local.begin(), local.begin() + (local[2] > 1 ? 3 : local[1] > 1 ? 2 : 1));
                b.when(limit >= items, [&] {
                    const Value size =
                        for_range(b, function, kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizes);
                    b.expect(for_range(b, function, kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizes) ==
                                 (size + (items - 1)) / size,
                             text("the sub-groups of {} x {} x {}", local[0], local[1], local[2]));
                });
            }
        });
}

void add_size_for_count(Api& api, const char* function) {
    const auto ask = [function](Builder& b, const Value& kernel, const Value& count, size_t dimensions) {
        Value sizes = b.memory(4 * sizeof(size_t));
        b.store(sizes, 4 * sizeof(size_t), Content::repeating({0x11}));
        b.call(function, {kernel, b.device(), CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof(size_t),
                          list("size_t", {count}), dimensions * sizeof(size_t), sizes});
        b.expect_bytes(sizes + dimensions * sizeof(size_t), sizeof(size_t), Content::repeating({0x11}),
                       "the bytes past the answer");
        return sizes;
    };
    const char* query = "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT";
    api.add(function, query, "value",
            "it is a one-dimensional size that gives so many sub-groups, or all zeros", [=](Builder& b) {
                const Value kernel = sub_group_kernel(b);
                for (const auto& [count, dimensions] :
                     {std::pair<int, size_t>(1, 1), {1, 3}, {2, 1}, {2, 2}, {3, 3}}) {
                    const Value sizes = ask(b, kernel, count, dimensions);
                    const Value width = load("size_t", sizes);
                    for (size_t axis = 1; axis < dimensions; ++axis)
                        b.expect(load("size_t", sizes, axis) == (width != 0), "a further dimension");
                    b.when(width != 0, [&, count = count] {
                        b.expect(for_range(b, function, kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                                           {width}) == count,
                                 "the sub-groups of the size that was answered");
                    });
                }
            });
    api.add(function, query, "too_many", "it is all zeros if no work-group has so many sub-groups",
            [=](Builder& b) {
                const Value kernel = sub_group_kernel(b);
                const Value sizes =
                    ask(b, kernel, b.device_info("size_t", CL_DEVICE_MAX_WORK_GROUP_SIZE) + 1, 3);
                b.expect_bytes(sizes, 3 * sizeof(size_t), Content::repeating({0}), "the sizes");
            });
}

}  // namespace

void add_sub_group_queries(Api& api) {
    const char* function = "clGetKernelSubGroupInfo";
    add_range_queries(api, function, "device");
    add_range_queries(api, "clGetKernelSubGroupInfoKHR", "in_device");
    add_size_for_count(api, function);
    api.function(function)
        .without("kernel")
        .without("device")
        .without("param_name")
        .valid([](Builder& b) {
            return Arguments{sub_group_kernel(b), b.device()};
        })
        .query(CL_KERNEL_MAX_NUM_SUB_GROUPS, "size_t", "lies between 1 and the device's limit",
               [](Builder& b, const Reply& reply) {
                   b.expect(reply.value >= 1 &&
                                reply.value <= b.device_info("cl_uint", CL_DEVICE_MAX_NUM_SUB_GROUPS),
                            "the answer");
               })
        .query(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, "size_t", "is 0 for a kernel that requires no number",
               [](Builder& b, const Reply& reply) { b.expect(reply.value == 0, "the answer"); });
    refuses(api, function, CL_INVALID_OPERATION, "no_sub_groups", [](Builder& b) {
        Builder::need(!has_sub_groups(b), "a device without sub-groups");
        return Arguments{specimen_kernel(b, "put"),
                         b.device(),
                         CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
                         sizeof(size_t),
                         list("size_t", {1}),
                         sizeof(size_t),
                         b.memory(sizeof(size_t))};
    });
    api.add(function, "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE", "agrees_with_the_kernel",
            "the host is told the size and number of sub-groups that the kernel sees",
            [function](Builder& b) {
                b.need("__opencl_c_subgroups");
                const Value program =
                    built(b,
                          "kernel void see(global uint* out) {\n    if (get_local_id(0) != 0) return;\n"
                          "    out[0] = get_max_sub_group_size();\n"
                          "    out[1] = get_num_sub_groups();\n}\n",
                          language_option(b.capabilities().languages.back()));
                const Value kernel = b.call("clCreateKernel", {program, "see"});
                const Value out = zeroed_buffer(b, 8);
                b.set_argument(kernel, 0, "cl_mem", out);
                for (const uint64_t width : {1, 24, 64}) {
                    need_group(b, kernel, {width, 1, 1});
                    b.call("clEnqueueNDRangeKernel",
                           {b.queue(), kernel, 1, nullptr, list({width}), list({width})});
                    const Value seen = read(b, out, 8);
                    b.expect(for_range(b, function, kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                       {width}) == load("cl_uint", seen, 0),
                             "the largest size");
                    b.expect(for_range(b, function, kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, {width}) ==
                                 load("cl_uint", seen, 1),
                             "the number of sub-groups");
                }
            })
        .costs(a_build)
        .at(Level::Full);
}

}  // namespace clcheck::builds
