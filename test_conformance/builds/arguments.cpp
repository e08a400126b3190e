// clSetKernelArg with every kind of argument, and its errors.
#include "test_conformance/builds/specimen.hpp"

namespace clcheck::builds {
namespace {

const char* const set = "clSetKernelArg";

// How the arguments get from clSetKernelArg to the launch.
enum class Way : uint8_t { Direct, Held, Cloned };

std::vector<Bytes> set_values(Builder& b, const Value& kernel, const std::vector<ValueType>& types) {
    std::vector<Bytes> values;
    std::vector<size_t> order;
    for (const ValueType& type : types) {
        order.push_back(values.size());
        Bytes& bytes = values.emplace_back(type.size);
        // A driver may change a NaN or flush a subnormal.
        for (uint8_t& byte : bytes)
            byte = type.is_floating ? b.random.between(0x10, 0x6f) : b.random.between(1, 255);
    }
    b.random.shuffle(order);
    for (const size_t index : order) {
        const size_t size = types[index].size;
        const Value place = b.memory(size, Allocate::Placement::BeforeGuardPage);
        b.store(place, size, Content::repeating(values[index]));
        b.call(set, {kernel, index + 1, size, place});
        b.store(place, size, b.new_noise());
    }
    return values;
}

void pass_values(Builder& b, const Value& program, const std::vector<ValueType>& types, Way way) {
    const size_t size = types.size() * slot_bytes;
    const Value out = zeroed_buffer(b, size);
    const Value kernel = b.call("clCreateKernel", {program, "values"});
    b.set_argument(kernel, 0, "cl_mem", out);
    if (way != Way::Direct) set_values(b, kernel, types);
    const std::vector<Bytes> values = set_values(b, kernel, types);
    if (way == Way::Cloned) {
        const Value clone = b.call("clCloneKernel", {kernel});
        set_values(b, kernel, types);
        b.release(kernel);
        launch_one(b, clone);
    } else if (way == Way::Held) {
        const Value gate = b.user_event();
        launch_one(b, kernel, {gate});
        set_values(b, kernel, types);
        complete(b, gate);
    } else {
        launch_one(b, kernel);
    }
    const Value copy = read(b, out, size);
    for (size_t index = 0; index < types.size(); ++index) {
        for (const auto& [offset, length] : types[index].parts) {
            b.expect_bytes(copy + (index * slot_bytes + offset), length,
                           Content::repeating(values[index]).from(offset),
                           text("the argument of type {}", types[index].name));
        }
    }
}

void pass_samples(Builder& b, bool are_structs, Way way) {
    const std::vector<ValueType> types = sample_types(b, are_structs);
    pass_values(b, b.program(values_source(b, types)), types, way);
}

// Sets all but the buffer, and gives what each work-item must count.
uint32_t set_locals(Builder& b, const Value& kernel, size_t most_bytes) {
    const uint32_t bytes = b.random.below(most_bytes / 3) | 1;
    const uint32_t quads = 1 + b.random.below(most_bytes / 3 / 16);
    const uint32_t words = 1 + b.random.below(most_bytes / 3 / 4);
    b.call(set, {kernel, 1, bytes, nullptr});
    b.call(set, {kernel, 2, 16 * quads, nullptr});
    b.call(set, {kernel, 3, 4 * words, nullptr});
    b.call(set, {kernel, 4, 16, list("cl_uint", {bytes, quads, words, b.random.below(1000)})});
    return static_local_bytes(b) / 4 + bytes + quads + words;
}

// One kernel object gets small and large sizes in turn.
void pass_locals(Builder& b, Way way) {
    constexpr size_t width = 4;
    constexpr size_t items = 3 * width;
    const size_t large =
        std::min<size_t>(local_budget(b.capabilities()), by_level(b.level, 1024, 1 << 15, 1 << 20));
    const Value kernel = specimen_kernel(b, "scratch");
    need_group(b, kernel, {width, 1, 1});
    const Values gate = way == Way::Held ? Values{b.user_event()} : Values{};
    std::vector<std::pair<Value, uint32_t>> results;
    for (int turn = 0; turn < by_level(b.level, 3, 6, 24); ++turn) {
        const Value out = zeroed_buffer(b, 4 * items);
        b.set_argument(kernel, 0, "cl_mem", out);
        results.emplace_back(out, set_locals(b, kernel, turn % 2 == 0 ? 48 : large));
        const Value launched = way == Way::Cloned ? b.call("clCloneKernel", {kernel}) : kernel;
        if (way == Way::Cloned) set_locals(b, kernel, 48);
        b.enqueue("clEnqueueNDRangeKernel", {b.queue(), launched, 1, nullptr, list({items}), list({width})},
                  gate);
    }
    if (way == Way::Held) complete(b, gate[0]);
    for (const auto& [out, count] : results)
        expect_words(b, out, Words(items, count), "the local elements that kept their values");
}

void add_values(Api& api) {
    struct Row {
        const char* function;
        const char* situation;
        const char* rule;
        Way way;
    };
    for (const Row& row : {Row{set, "reach_the_kernel",
                               "a kernel gets a copy of each argument's last value or size", Way::Direct},
                           Row{"clEnqueueNDRangeKernel", "captured_at_the_enqueue",
                               "a launch uses the arguments that were set when it was enqueued", Way::Held},
                           Row{"clCloneKernel", "copied_to_the_clone",
                               "a clone has its own copy of each argument", Way::Cloned}}) {
        api.add(row.function, "value_arguments", row.situation, row.rule,
                [row](Builder& b) { pass_samples(b, false, row.way); });
        api.add(row.function, "struct_arguments", row.situation, row.rule,
                [row](Builder& b) { pass_samples(b, true, row.way); })
            .at(Level::Quick);
        api.add(row.function, "local_arguments", row.situation, row.rule,
                [row](Builder& b) { pass_locals(b, row.way); });
    }
    api.add(set, "value_arguments", "random_signatures",
            "a kernel gets its arguments, whatever their types and order",
            [](Builder& b) {
                for (int turn = 0; turn < 8; ++turn) {
                    b.scenario([&] {
                        std::vector<ValueType> types = value_types(b);
                        b.random.shuffle(types);
                        types = fitting(b, types);
                        pass_values(b, built(b, values_source(b, types)), types, Way::Direct);
                    });
                }
            })
        .costs(6 * a_build)
        .at(Level::Full);
    api.add(set, "local_arguments", "zero_size", "from OpenCL 3.1 a local argument may have the size 0",
            [](Builder& b) {
                b.need_version(310);
                const Value kernel = specimen_kernel(b, "scratch");
                const Value out = zeroed_buffer(b, 4);
                b.set_argument(kernel, 0, "cl_mem", out);
                for (const int index : {1, 2, 3}) b.call(set, {kernel, index, index == 2 ? 16 : 0, nullptr});
                b.call(set, {kernel, 4, 16, list("cl_uint", {0, 1, 0, 0})});
                launch_one(b, kernel);
                expect_words(b, out, {static_cast<uint32_t>(static_local_bytes(b) / 4 + 1)},
                             "the local elements");
            });
}

void add_buffers(Api& api) {
    api.add(set, "buffer", "same_one_twice", "two arguments with one buffer point to the same memory",
            [](Builder& b) {
                const Value kernel = specimen_kernel(b, "twice");
                const Value both = buffer_of(b, {1, 2, 3});
                for (const unsigned index : {0, 1}) b.set_argument(kernel, index, "cl_mem", both);
                launch_one(b, kernel);
                expect_words(b, both, {6, 6, 3}, "the buffer");
            });
    api.add(set, "sub_buffer", "siblings_are_written",
            "a sub-buffer's argument points to its origin in the parent", [](Builder& b) {
                const size_t unit = alignment_of(b);
                const Value parent = zeroed_buffer(b, 4 * unit);
                const Value kernel = specimen_kernel(b, "twice");
                b.set_argument(kernel, 0, "cl_mem", sub_buffer(b, parent, 3 * unit, 8));
                b.set_argument(kernel, 1, "cl_mem", sub_buffer(b, parent, unit, 4));
                launch_one(b, kernel);
                // The same argument must lose its offset again.
                b.set_argument(kernel, 0, "cl_mem", parent);
                b.set_argument(kernel, 1, "cl_mem", parent);
                launch_one(b, kernel);
                Words right(unit);
                right[0] = right[1] = 6;
                right[unit / 4] = 1;
                right[3 * unit / 4] = right[3 * unit / 4 + 1] = 5;
                b.expect_in_buffer(parent, 0, 4 * unit, Content::repeating(bytes_of(right)), "the parent");
            });
    api.add(set, "buffer", "each_flag", "a kernel writes to a buffer whatever memory it is made of",
            [](Builder& b) {
                for (const cl_mem_flags flags :
                     {CL_MEM_WRITE_ONLY, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR, CL_MEM_HOST_READ_ONLY}) {
                    b.scenario([&] {
                        const Value out = b.buffer(64, flags);
                        launch_one(b, put_kernel(b, out, 77));
                        expect_words(b, out, {77}, "what the kernel stores");
                        b.expect_in_buffer(out, 4, 60, b.content_of(out).from(4), "the rest of the buffer");
                    });
                }
            });
}

void add_argument_errors(Api& api) {
    const auto on = [](const char* name, unsigned index, size_t size, bool has_value = true) {
        return [=](Builder& b) {
            return Arguments{specimen_kernel(b, name), index, size, has_value ? b.memory(256) : Value()};
        };
    };
    const char* const unlisted = "only older specifications list a code for this";
    api.function(set)
        .valid(on("put", 1, 4))
        .fails(CL_INVALID_ARG_INDEX, "index_past_the_last", {"arg_index", 2})
        .fails(CL_INVALID_ARG_INDEX, "largest_index", {"arg_index", UINT32_MAX})
        .fails(CL_INVALID_ARG_INDEX, "kernel_without_parameters",
               {{"kernel", [](Builder& b) { return specimen_kernel(b, "nothing"); }}, {"arg_index", 0}})
        .fails(CL_INVALID_ARG_SIZE, "scalar_too_small", {"arg_size", 3})
        .fails(CL_INVALID_ARG_SIZE, "scalar_too_large", {"arg_size", 8})
        .fails(CL_INVALID_ARG_SIZE, "scalar_of_no_size", {"arg_size", 0})
        .fails(CL_INVALID_ARG_VALUE, "null_for_a_scalar", {"arg_value", nullptr})
        .only_warns(unlisted)
        .valid([](Builder& b) {
            return Arguments{specimen_kernel(b, "put"), 0, sizeof(cl_mem),
                             list("cl_mem", {b.buffer(4), nullptr})};
        })
        .fails(CL_INVALID_ARG_SIZE, "buffer_too_small", {"arg_size", sizeof(cl_mem) - 1})
        .fails(CL_INVALID_ARG_SIZE, "buffer_too_large", {"arg_size", 2 * sizeof(cl_mem)})
        .fails(
            {CL_INVALID_CONTEXT, CL_INVALID_MEM_OBJECT}, "foreign_buffer",
            {"arg_value",
             [](Builder& b) { return list("cl_mem", {b.buffer(4, CL_MEM_READ_WRITE, b.other_context())}); }})
        .at(Level::Full)
        .only_warns("this error came with OpenCL 3.1", 310)
        .fails({CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE}, "image_for_a_buffer",
               {"arg_value", [](Builder& b) { return list("cl_mem", {small_image(b, CL_MEM_READ_WRITE)}); }})
        .at(Level::Full)
        .only_warns("this error came with OpenCL 3.1", 310)
        .valid([on](Builder& b) {
            Builder::need(b.version() < 310, "a platform before OpenCL 3.1");
            return on("scratch", 1, 1, false)(b);
        })
        .fails(CL_INVALID_ARG_SIZE, "local_of_no_size", {"arg_size", 0})
        .valid(on("scratch", 1, 16, false))
        .fails(CL_INVALID_ARG_VALUE, "value_for_a_local",
               {"arg_value", [](Builder& b) { return b.memory(16); }})
        .only_warns(unlisted);
    for (const bool is_struct : {false, true}) {
        api.add(set, "CL_INVALID_ARG_SIZE", is_struct ? "each_struct" : "each_built_in_type",
                "arg_size must be the size of the argument's type, in which three elements count as four",
                [is_struct](Builder& b) {
                    const std::vector<ValueType> types = sample_types(b, is_struct);
                    const Value kernel = b.kernel(values_source(b, types), "values");
                    const Value bytes = b.memory(256);
                    for (size_t index = 0; index < types.size(); ++index) {
                        const size_t size = types[index].size;
                        if (types[index].is_struct != is_struct) continue;
                        b.scenario([&] {
                            for (const size_t wrong : {size * 3 / 4, size + 1, 2 * size})
                                b.attempt(set, {kernel, index + 1, wrong, bytes}, CL_INVALID_ARG_SIZE);
                            b.call(set, {kernel, index + 1, size, bytes});
                        });
                    }
                });
    }
    api.add(set, "kernel", "unchanged_by_a_refusal", "a refused call leaves the argument as it was",
            [](Builder& b) {
                const Value out = zeroed_buffer(b, 4);
                const Value kernel = put_kernel(b, out, 5);
                b.attempt(set, {kernel, 1, 2, list("cl_uint", {6})}, CL_INVALID_ARG_SIZE);
                b.attempt(set, {kernel, 0, 2, list("cl_mem", {b.buffer(4)})}, CL_INVALID_ARG_SIZE);
                launch_one(b, kernel);
                expect_words(b, out, {5}, "what the kernel stores");
            })
        .only_warns("older specifications leave the kernel's state open", 300);
}

}  // namespace

void add_arguments(Api& api) {
    add_values(api);
    add_buffers(api);
    add_argument_errors(api);
}

}  // namespace clcheck::builds
