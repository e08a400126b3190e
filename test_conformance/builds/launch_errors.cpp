// The errors of launches, and of the query that shares them.
#include "test_conformance/builds/specimen.hpp"

namespace clcheck::builds {
namespace {

Value ready_kernel(Builder& b) { return put_kernel(b, b.buffer(4)); }

// Each argument but one is set.
Change::Make lacking(unsigned missing) {
    return [missing](Builder& b, const Named&) {
        Value kernel = specimen_kernel(b, "put");
        if (missing != 0) b.set_argument(kernel, 0, "cl_mem", b.buffer(4));
        if (missing != 1) b.set_argument(kernel, 1, "cl_uint", 7);
        return kernel;
    };
}

Value lacking_a_local(Builder& b) {
    Value kernel = specimen_kernel(b, "scratch");
    b.set_argument(kernel, 0, "cl_mem", b.buffer(4));
    for (const int index : {1, 3}) b.call("clSetKernelArg", {kernel, index, 16, nullptr});
    b.call("clSetKernelArg", {kernel, 4, 16, b.memory(16)});
    return kernel;
}

Value required_kernel(Builder& b) {
    Builder::need(required_size(b)[1] > 1, "work-groups of 1 x 2 x 3");
    Value kernel = specimen_kernel(b, "where_required");
    for (const unsigned index : {0, 1}) b.set_argument(kernel, index, "cl_mem", b.buffer(64 * 145));
    b.set_argument(kernel, 2, "cl_uint", 144);
    return kernel;
}

Value item_limit(Builder& b, unsigned axis) {
    return load("size_t", b.answer("clGetDeviceInfo", {b.device(), CL_DEVICE_MAX_WORK_ITEM_SIZES}).data,
                axis);
}

Value largest_size(const Builder& b) {
    return b.capabilities().address_bits < 64 ? Value(UINT32_MAX) : Value(SIZE_MAX);
}

// What clEnqueueNDRangeKernel and clGetKernelSuggestedLocalWorkSize have in common.
void add_range_errors(Described& call) {
    call.fails(CL_INVALID_KERNEL_ARGS, "first_argument_not_set", {"kernel", lacking(0)})
        .fails(CL_INVALID_KERNEL_ARGS, "last_argument_not_set", {"kernel", lacking(1)})
        .fails(CL_INVALID_WORK_DIMENSION, "no_dimensions", {"work_dim", 0})
        .fails(CL_INVALID_WORK_DIMENSION, "too_many_dimensions",
               {"work_dim",
                [](Builder& b) {
                    Builder::need(b.number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) == 3,
                                  "a device with three dimensions");
                    return 4;
                }})
        .fails(CL_INVALID_GLOBAL_OFFSET, "first_sum_overflows",
               {{"global_work_offset",
                 [](Builder& b) {
                     return list({largest_size(b), 0, 0});
                 }},
                {"global_work_size", list({2, 1, 1})}})
        .fails(CL_INVALID_GLOBAL_OFFSET, "last_sum_overflows",
               {{"global_work_offset",
                 [](Builder& b) {
                     return list({0, 0, largest_size(b) - 1});
                 }},
                {"global_work_size", list({1, 1, 3})}})
        .at(Level::Full);
}

// Both sizes are the same, so that the local one divides the global one.
void add_oversized(Api& api, const Codes& codes, const std::string& situation, Level level,
                   const std::function<Values(Builder&, const Value& kernel)>& make) {
    const Codes allowed = codes.or_warn({CL_OUT_OF_RESOURCES}, "a large work-group may also lack resources");
    api.add("clEnqueueNDRangeKernel", code_name(codes.allowed.front()), situation,
            "a work-group must keep the limits of the kernel and of each dimension",
            [=](Builder& b) {
                const Value kernel = ready_kernel(b);
                const Values sizes = make(b, kernel);
                b.attempt("clEnqueueNDRangeKernel",
                          {b.queue(), kernel, sizes.size(), nullptr, list(sizes), list(sizes)}, allowed);
                b.expect_nothing_changed();
            })
        .at(level);
}

void add_limits(Api& api) {
    add_oversized(api, {CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE}, "one_past_the_kernels_limit",
                  Level::Smoke,
                  [](Builder& b, const Value& kernel) { return Values{group_limit(b, kernel) + 1}; });
    for (const unsigned axis : {1, 2}) {
        add_oversized(
            api, CL_INVALID_WORK_GROUP_SIZE, axis == 1 ? "area_past_the_limit" : "volume_past_the_limit",
            Level::Smoke, [axis](Builder& b, const Value& kernel) {
                const Value limit = group_limit(b, kernel);
                Values sizes(axis + 1, 1);
                sizes[0] = b.variable("size_t", smaller(limit, item_limit(b, 0)));
                sizes[axis] = limit / sizes[0] + 1;
                b.assume(sizes[axis] <= item_limit(b, axis), "dimensions that allow too large a work-group");
                return sizes;
            });
    }
    for (const unsigned axis : {0, 1, 2}) {
        add_oversized(api, {CL_INVALID_WORK_ITEM_SIZE, CL_INVALID_WORK_GROUP_SIZE},
                      text("{}_past_its_limit", std::array{"width", "height", "depth"}[axis]), Level::Smoke,
                      [axis](Builder& b, const Value&) {
                          Values sizes(3, 1);
                          sizes[axis] = item_limit(b, axis) + 1;
                          return sizes;
                      });
    }
    api.add("clEnqueueNDRangeKernel", "range", "group_at_the_kernels_limit",
            "a work-group may be as large as CL_KERNEL_WORK_GROUP_SIZE", [](Builder& b) {
                const Value out = zeroed_buffer(b, 4);
                const Value kernel = put_kernel(b, out);
                const Value limit = group_limit(b, kernel);
                const Value size = list({smaller(limit, item_limit(b, 0))});
                b.call("clEnqueueNDRangeKernel", {b.queue(), kernel, 1, nullptr, size, size});
                expect_words(b, out, {7}, "what the kernel stores");
            });
}

void add_bad_ranges(Api& api) {
    const MakeCall valid = [](Builder& b) {
        return Arguments{b.queue(), ready_kernel(b), 3, nullptr, list({1, 1, 1, 1}), list({1, 1, 1, 1})};
    };
    Described call = api.function("clEnqueueNDRangeKernel");
    add_range_errors(call.valid(valid));
    call.fails(CL_INVALID_KERNEL_ARGS, "local_argument_not_set", {"kernel", lacking_a_local})
        .fails(CL_INVALID_KERNEL_ARGS, "clone_of_an_unset_kernel",
               {"kernel", Change::Make([](Builder& b, const Named& named) {
                    return b.call("clCloneKernel", {lacking(1)(b, named)});
                })})
        .fails({CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE}, "zero_local_size",
               {"local_work_size", list({1, 0, 1})})
        .at(Level::Full)
        .only_warns("this error came with OpenCL 3.1", 310);
    for (const unsigned axis : {0, 1, 2}) {
        const auto sizes = [axis](int size) {
            return [axis, size](Builder& b) {
                Builder::need(
                    b.capabilities().max_item_sizes.at(axis) >= 2 && b.capabilities().max_group_size >= 2,
                    "work-groups of two");
                Values all(3, 1);
                all[axis] = size;
                return list(all);
            };
        };
        call.fails(CL_INVALID_WORK_GROUP_SIZE,
                   text("{}_not_divisible", std::array{"width", "height", "depth"}[axis]),
                   {{"global_work_size", sizes(axis == 1 ? 1 : 3)}, {"local_work_size", sizes(2)}});
    }
    call.valid([valid](Builder& b) {
            Builder::need(b.capabilities().api_version < 210, "a device before OpenCL 2.1");
            return valid(b);
        })
        .fails(CL_INVALID_GLOBAL_WORK_SIZE, "null_global_size", {"global_work_size", nullptr})
        .fails(CL_INVALID_GLOBAL_WORK_SIZE, "zero_global_size", {"global_work_size", list({1, 1, 0})})
        .valid([valid](Builder& b) {
            Builder::need(b.capabilities().address_bits < 8 * sizeof(size_t),
                          "a smaller size_t than the host's");
            return valid(b);
        })
        .fails({CL_INVALID_GLOBAL_WORK_SIZE, CL_INVALID_GLOBAL_OFFSET}, "past_the_devices_size_t",
               {"global_work_size", list({uint64_t{1} << 32, 1, 1})})
        .valid([](Builder& b) {
            return Arguments{b.queue(), required_kernel(b), 3, nullptr, list({2, 4, 6}), list({1, 2, 3})};
        })
        .fails(CL_INVALID_WORK_GROUP_SIZE, "other_width_than_required", {"local_work_size", list({2, 2, 3})})
        .fails(CL_INVALID_WORK_GROUP_SIZE, "other_height_than_required", {"local_work_size", list({1, 1, 3})})
        .fails(CL_INVALID_WORK_GROUP_SIZE, "other_depth_than_required", {"local_work_size", list({1, 2, 1})})
        .fails(CL_INVALID_WORK_GROUP_SIZE, "other_shape_than_required", {"local_work_size", list({2, 1, 3})})
        .fails(CL_INVALID_WORK_GROUP_SIZE, "fewer_dimensions_than_required", {"work_dim", 2})
        .only_warns("the specification does not say that a missing dimension counts as 1 here");
}

}  // namespace

void add_launch_errors(Api& api) {
    add_bad_ranges(api);
    add_limits(api);
    api.function("clEnqueueTask")
        .valid([](Builder& b) {
            return Arguments{b.queue(), ready_kernel(b)};
        })
        .at(Level::Full)
        .fails(CL_INVALID_KERNEL_ARGS, "last_argument_not_set", {"kernel", lacking(1)})
        .fails(CL_INVALID_WORK_GROUP_SIZE, "larger_size_required", {"kernel", required_kernel});
}

void add_suggested_sizes(Api& api) {
    for (const char* function :
         {"clGetKernelSuggestedLocalWorkSize", "clGetKernelSuggestedLocalWorkSizeKHR"}) {
        Described call = api.function(function);
        add_range_errors(call.valid([](Builder& b) {
            return Arguments{b.queue(), ready_kernel(b),    3,
                             nullptr,   list({1, 1, 1, 1}), b.memory(4 * sizeof(size_t))};
        }));
        call.fails(CL_INVALID_CONTEXT, "foreign_queue",
                   {"command_queue", [](Builder& b) { return b.new_queue(0, b.other_context()); }})
            .fails(CL_INVALID_GLOBAL_WORK_SIZE, "null_global_size", {"global_work_size", nullptr})
            .fails(CL_INVALID_GLOBAL_WORK_SIZE, "zero_global_size", {"global_work_size", list({1, 0, 1})})
            .fails(CL_INVALID_VALUE, "null_suggestion", {"suggested_local_work_size", nullptr});
    }
}

}  // namespace clcheck::builds
