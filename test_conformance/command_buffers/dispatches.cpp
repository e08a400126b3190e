// The geometry and arguments of recorded kernels, and how mutable dispatch changes them.
#include <utility>

#include "test_conformance/command_buffers/recording.hpp"

namespace clcheck::command_buffers {
namespace {

constexpr const char* update_function = "clUpdateMutableCommandsKHR";
constexpr cl_bitfield arguments_field = CL_MUTABLE_DISPATCH_ARGUMENTS_KHR;
constexpr cl_bitfield geometry_fields = CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR |
                                        CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
                                        CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR;

// Each work-item has four bytes in a grid of 12 x 4 x 4. It adds to the first, so each run shows.
constexpr size_t grid_bytes = size_t{4} * 12 * 4 * 4;
constexpr const char* surveying_kernel =
    "#define PACKED(query) (query(0) + 16 * query(1) + 64 * query(2))\n"
    "kernel void survey(global uchar* grid, uint salt, local uchar* shared) {\n"
    "    global uchar* own = grid + 4 * (get_global_id(0) + 12 * (get_global_id(1) + 4 * "
    "get_global_id(2)));\n"
    "    shared[get_local_id(0)] = salt + get_global_id(0);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    own[0] += shared[0];\n"
    "    own[1] = PACKED(get_global_size);\n"
    "    own[2] = PACKED(get_global_offset);\n"
    "    own[3] = get_local_size(0) + 16 * get_work_dim();\n"
    "}\n";
constexpr size_t widest_group = 4;

struct Dispatch {
    cl_uint dimensions = 1;
    Triple offset{};
    Triple global{widest_group, 1, 1};
    Triple local{2, 1, 1};
    size_t grid = 0;
    cl_uint salt = 0;
    // The mutable command.
    Value handle{};
};

// The layouts of cl_mutable_dispatch_arg_khr and cl_mutable_dispatch_config_khr.
struct ArgumentUpdate {
    cl_uint index;
    size_t size;
    void* value;
};
struct Config {
    void* command;
    cl_uint num_args, num_svm_args, num_exec_infos, work_dim;
    void *arg_list, *arg_svm_list, *exec_info_list, *offset, *global, *local;
};
// Before revision 0.9.2 each structure starts with a header, and a base lists the configs.
struct Header {
    cl_uint type;
    void* next;
};
struct Base {
    Header header;
    cl_uint count;
    void* configs;
};

bool takes_arrays(const Builder& b) { return revision_of(b, mutable_dispatch) >= CL_MAKE_VERSION(0, 9, 2); }

cl_bitfield updatable_fields(const Builder& b) {
    b.need(mutable_dispatch);
    return b.number(CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR) & (geometry_fields | arguments_field);
}

// Launches of one kernel object in one command buffer, and what they must leave in two grids.
class Survey {
  public:
    // `fields` may be updated. With none, the command buffer is not mutable.
    Survey(Builder& b, cl_bitfield fields, cl_bitfield flags = 0)
        : b_(b),
          fields_(fields),
          queue_(use_suitable_queue(b)),
          grids_{new_grid(), new_grid()},
          kernel(b.kernel(surveying_kernel, "survey")),
          recording(b, queue_, flags | (fields != 0 ? CL_COMMAND_BUFFER_MUTABLE_KHR : 0)) {
        Builder::need(fields == 0 || (updatable_fields(b) & fields) == fields, "other updatable fields");
        b.assume(b.info("size_t", "clGetKernelWorkGroupInfo",
                        {kernel, b.device(), CL_KERNEL_WORK_GROUP_SIZE}) >= widest_group,
                 "larger work-groups");
    }

    // It keeps its first local size, as some drivers compile anew for each.
    void record(cl_uint dimensions) {
        Dispatch dispatch{dimensions};
        redraw(dispatch, ~cl_bitfield{CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR});
        if (fields_ != 0) dispatch.handle = b_.variable("void*");
        b_.set_argument(kernel, 0, "cl_mem", grids_[dispatch.grid]);
        b_.set_argument(kernel, 1, "cl_uint", dispatch.salt);
        b_.call("clSetKernelArg", {kernel, 2, widest_group});
        Values arguments = launch_arguments(dispatch);
        arguments.insert(
            arguments.begin(),
            {recording.handle, nullptr,
             fields_ == 0 ? Value() : list({CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, fields_, 0})});
        arguments.insert(arguments.end(),
                         {0, nullptr, nullptr, fields_ == 0 ? Value() : address_of(dispatch.handle)});
        call_and_overwrite(b_, "clCommandNDRangeKernelKHR", arguments);
        dispatches.push_back(last_recorded_ = dispatch);
    }

    // The arguments of an update that gives these dispatches new values for the fields.
    Values update_of(const std::vector<size_t>& indices, cl_bitfield fields) {
        const size_t header = takes_arrays(b_) ? 0 : sizeof(Header);
        const size_t stride = header + sizeof(Config);
        const Value all = lend(indices.size() * stride);
        Values configs;
        for (const size_t index : indices) {
            const Value start = all + configs.size() * stride;
            if (header != 0) put("cl_uint", start, offsetof(Header, type), 1);
            redraw(dispatches[index], fields);
            describe(start + header, dispatches[index], fields);
            configs.push_back(start);
        }
        if (header == 0)
            return {recording.handle, configs.size(), list(Values(configs.size(), Value(0))), list(configs)};
        const Value base = lend(sizeof(Base));
        put("cl_uint", base, offsetof(Base, count), configs.size());
        put("void*", base, offsetof(Base, configs), all);
        return {recording.handle, 0, nullptr, base};
    }

    void update(const std::vector<size_t>& indices, cl_bitfield fields) {
        b_.call(update_function, update_of(indices, fields));
        for (const auto& [address, size] : std::exchange(lent_, {})) b_.store(address, size, b_.new_noise());
    }

    void note_run() {
        for (const Dispatch& each : dispatches) apply(each);
    }

    void run_and_check() {
        recording.run();
        note_run();
        check();
    }

    // The kernel object still has the arguments that it was last given.
    void launch_directly_and_check() {
        Values arguments = launch_arguments(last_recorded_);
        arguments.insert(arguments.begin(), queue_);
        b_.call("clEnqueueNDRangeKernel", arguments);
        apply(last_recorded_);
        check();
    }

    void check() {
        for (size_t grid = 0; grid < grids_.size(); ++grid)
            b_.expect_in_buffer(grids_[grid], 0, grid_bytes, Content::repeating(expected_[grid]),
                                text("what the work-items noted in grid {}", grid));
    }

  private:
    Value new_grid() {
        return b_.call("clCreateBuffer",
                       {b_.context(), CL_MEM_COPY_HOST_PTR, grid_bytes, b_.memory(grid_bytes)});
    }

    Values launch_arguments(const Dispatch& d) const {
        return {kernel, d.dimensions, d.offset == Triple{} ? Value() : triple(d.offset), triple(d.global),
                triple(d.local)};
    }

    void redraw(Dispatch& d, cl_bitfield fields) {
        for (size_t axis = 0; axis < d.dimensions; ++axis) {
            if ((fields & CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR) != 0)
                d.offset[axis] = b_.random.below(axis == 0 ? 5 : 2);
            if ((fields & CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR) != 0)
                d.global[axis] = axis == 0 ? widest_group * (1 + b_.random.below(2)) : 1 + b_.random.below(3);
        }
        if ((fields & CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR) != 0)
            d.local[0] = d.local[0] == 2 ? widest_group : 2;
        if ((fields & arguments_field) == 0) return;
        d.grid = b_.random.below(2);
        d.salt = static_cast<cl_uint>(1 + b_.random.below(200));
    }

    void apply(const Dispatch& d) {
        const auto packed = [](const Triple& t) {
            return static_cast<uint8_t>(t[0] + 16 * t[1] + 64 * t[2]);
        };
        for (size_t item = 0; item < d.global[0] * d.global[1] * d.global[2]; ++item) {
            const size_t x = item % d.global[0];
            const size_t y = d.offset[1] + item / d.global[0] % d.global[1];
            const size_t z = d.offset[2] + item / d.global[0] / d.global[1];
            uint8_t* own = &expected_[d.grid][4 * (d.offset[0] + x + 12 * (y + 4 * z))];
            own[0] = static_cast<uint8_t>(own[0] + d.salt + d.offset[0] + x - x % d.local[0]);
            own[1] = packed(d.global);
            own[2] = packed(d.offset);
            own[3] = static_cast<uint8_t>(d.local[0] + size_t{16} * d.dimensions);
        }
    }

    // Zeroed memory that an update reads, and that is overwritten after it.
    Value lend(size_t size) { return lent_.emplace_back(b_.memory(size), size).first; }

    void put(const char* type, const Value& structure, size_t offset, const Value& value) {
        b_.assign(load(type, structure + offset), value);
    }

    Value array_of(const char* type, const Values& values) {
        Value address = lend(values.size() * bytes_of_type(type));
        for (size_t index = 0; index < values.size(); ++index)
            b_.assign(load(type, address, index), values[index]);
        return address;
    }

    void describe(const Value& config, const Dispatch& d, cl_bitfield fields) {
        put("void*", config, offsetof(Config, command), d.handle);
        const auto put_sizes = [&](cl_bitfield field, size_t offset, const Triple& sizes) {
            if ((fields & field) == 0) return;
            put("cl_uint", config, offsetof(Config, work_dim), d.dimensions);
            put("void*", config, offset, array_of("size_t", {sizes[0], sizes[1], sizes[2]}));
        };
        put_sizes(CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR, offsetof(Config, offset), d.offset);
        put_sizes(CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, offsetof(Config, global), d.global);
        put_sizes(CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR, offsetof(Config, local), d.local);
        if ((fields & arguments_field) == 0) return;
        const Value updates = lend(2 * sizeof(ArgumentUpdate));
        // Not in the order of their indices, which a driver must not count on.
        const auto put_argument = [&](size_t place, cl_uint index, const char* type, const Value& value) {
            const Value update = updates + place * sizeof(ArgumentUpdate);
            put("cl_uint", update, offsetof(ArgumentUpdate, index), index);
            put("size_t", update, offsetof(ArgumentUpdate, size), bytes_of_type(type));
            put("void*", update, offsetof(ArgumentUpdate, value), array_of(type, {value}));
        };
        put_argument(0, 1, "cl_uint", d.salt);
        put_argument(1, 0, "cl_mem", grids_[d.grid]);
        put("cl_uint", config, offsetof(Config, num_args), 2);
        put("void*", config, offsetof(Config, arg_list), updates);
    }

    Builder& b_;
    cl_bitfield fields_;
    Value queue_;
    std::array<Value, 2> grids_;
    std::array<Bytes, 2> expected_{Bytes(grid_bytes), Bytes(grid_bytes)};
    std::vector<std::pair<Value, size_t>> lent_;
    Dispatch last_recorded_;

  public:
    Value kernel;
    Recording recording;
    std::vector<Dispatch> dispatches;
};

// One dispatch of each number of dimensions.
Survey finalized_survey(Builder& b, cl_bitfield fields, cl_bitfield flags = 0) {
    Survey survey(b, fields, flags);
    for (const cl_uint dimensions : {1, 2, 3}) survey.record(dimensions);
    survey.recording.finalize();
    return survey;
}

cl_bitfield some_fields(const Builder& b) {
    Builder::need(updatable_fields(b) != 0, "other updatable fields");
    return updatable_fields(b);
}

// An update must last, leave other dispatches alone, and work before the first run too.
void update_in_rounds(Builder& b, cl_bitfield fields) {
    for (const bool runs_first : {true, false}) {
        b.scenario([&] {
            Survey survey = finalized_survey(b, fields);
            if (runs_first) survey.run_and_check();
            for (size_t round = 0; round < by_level<size_t>(b.level, 2, 6, 40); ++round) {
                std::vector<size_t> indices = {0, 1, 2};
                b.random.shuffle(indices);
                indices.resize(1 + round % 3);
                const cl_bitfield drawn = fields & b.random.bits();
                survey.update(indices, drawn != 0 ? drawn : fields);
                if (round % 3 != 2) survey.run_and_check();
            }
            survey.run_and_check();
            survey.launch_directly_and_check();
        });
    }
}

void add_updates(Api& api) {
    const char* rule =
        "an update changes the given fields of the given commands for all later runs, and nothing else";
    for (const auto& field :
         {std::pair<const char*, cl_bitfield>{"global_offset", CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR},
          {"global_size", CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR},
          {"local_size", CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR},
          {"arguments", arguments_field}})
        api.add(update_function, field.first, "in_rounds", rule,
                [=](Builder& b) { update_in_rounds(b, field.second); });
    api.add(update_function, "all_fields", "in_rounds", rule,
            [](Builder& b) { update_in_rounds(b, some_fields(b)); });
    api.add(update_function, "all_fields", "while_pending",
            "an update does not change a run that is already enqueued", [](Builder& b) {
                const cl_bitfield fields = some_fields(b);
                Builder::need(allows_simultaneous_use(b), "simultaneous use of command buffers");
                Survey survey = finalized_survey(b, fields, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR);
                const Value gate = b.user_event();
                for (int run = 0; run < 3; ++run) {
                    if (run > 0) survey.update({0, 1, 2}, fields);
                    survey.recording.enqueue({gate});
                    survey.note_run();
                }
                complete(b, gate);
                survey.check();
            });
}

void add_errors_of_updates(Api& api) {
    const auto of_arrays = [](const Value& value) {
        return [value](Builder& b) {
            Builder::need(takes_arrays(b), text("revision 0.9.2 of {}", mutable_dispatch));
            return value;
        };
    };
    api.function(update_function)
        .valid([](Builder& b) { return finalized_survey(b, some_fields(b)).update_of({0}, some_fields(b)); })
        .fails(CL_INVALID_VALUE, "null_configs", {"configs", nullptr})
        .fails(CL_INVALID_VALUE, "null_config_types", {"config_types", of_arrays(nullptr)})
        .fails(CL_INVALID_VALUE, "configs_without_count", {"num_configs", of_arrays(0)})
        .fails(CL_INVALID_VALUE, "unknown_config_type", {"config_types", of_arrays(list({0x123}))})
        .fails(CL_INVALID_MUTABLE_COMMAND_KHR, "command_of_another_command_buffer",
               {"command_buffer",
                [](Builder& b) { return finalized_survey(b, some_fields(b)).recording.handle; }})
        .fails({CL_INVALID_OPERATION, CL_INVALID_MUTABLE_COMMAND_KHR}, "not_mutable",
               {"command_buffer", [](Builder& b) { return finalized_survey(b, 0).recording.handle; }});
    api.add(update_function, "CL_INVALID_OPERATION", "not_finalized",
            "only a finalized command buffer is updated", [](Builder& b) {
                Survey survey(b, some_fields(b));
                survey.record(1);
                const Values arguments = survey.update_of({0}, some_fields(b));
                b.attempt(update_function, arguments, CL_INVALID_OPERATION);
                survey.recording.finalize();
                b.call(update_function, arguments);
                survey.run_and_check();
            });
    api.add(update_function, "CL_INVALID_OPERATION", "field_not_updatable",
            "a field is updated only if the command was recorded with its flag", [](Builder& b) {
                Survey survey = finalized_survey(b, arguments_field);
                const std::vector<Dispatch> before = survey.dispatches;
                b.attempt(update_function, survey.update_of({0}, geometry_fields | arguments_field),
                          CL_INVALID_OPERATION);
                survey.dispatches = before;
                survey.run_and_check();
            });
    api.add(update_function, "CL_INVALID_MUTABLE_COMMAND_KHR", "null_command_after_a_valid_one",
            "an update that is refused changes no command", [](Builder& b) {
                Survey survey = finalized_survey(b, some_fields(b));
                const std::vector<Dispatch> before = survey.dispatches;
                survey.dispatches[1].handle = nullptr;
                b.attempt(update_function, survey.update_of({0, 1}, some_fields(b)),
                          CL_INVALID_MUTABLE_COMMAND_KHR);
                survey.dispatches = before;
                survey.run_and_check();
            });
}

void add_queries(Api& api) {
    const char* function = "clGetMutableCommandInfoKHR";
    using Expected = std::function<Values(Builder&, const Survey&, const Dispatch&)>;
    const auto add = [&](cl_uint query, const char* type, const Expected& expected) {
        api.add(function, constant_name("cl_mutable_command_info_khr", query), "before_and_after_an_update",
                "a mutable command answers with what it was recorded with, or last updated to",
                [=](Builder& b) {
                    Survey survey = finalized_survey(b, some_fields(b));
                    for (const char* when : {"as recorded", "after an update"}) {
                        for (const Dispatch& each : survey.dispatches) {
                            const Values right = expected(b, survey, each);
                            const Answer answer = b.answer(function, {each.handle, query});
                            b.require(answer.size == right.size() * bytes_of_type(type),
                                      text("the answer's size {}", when));
                            for (size_t index = 0; index < right.size(); ++index)
                                b.expect(load(type, answer.data, index) == right[index],
                                         text("the answer {}", when));
                        }
                        survey.update({0, 1, 2}, some_fields(b));
                    }
                });
    };
    const auto sizes = [](Triple Dispatch::*member) {
        return [member](Builder&, const Survey&, const Dispatch& d) {
            return Values((d.*member).begin(), (d.*member).begin() + d.dimensions);
        };
    };
    add(CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR, "cl_command_queue",
        [](Builder& b, auto&, auto&) { return Values{b.queue()}; });
    add(CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR, "cl_command_buffer_khr",
        [](Builder&, const Survey& survey, auto&) { return Values{survey.recording.handle}; });
    add(CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR, "cl_command_type",
        [](Builder&, auto&, auto&) { return Values{Value(CL_COMMAND_NDRANGE_KERNEL)}; });
    add(CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR, "cl_ulong", [](Builder& b, auto&, auto&) {
        return Values{CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, some_fields(b), 0};
    });
    add(CL_MUTABLE_DISPATCH_KERNEL_KHR, "cl_kernel",
        [](Builder&, const Survey& survey, auto&) { return Values{survey.kernel}; });
    add(CL_MUTABLE_DISPATCH_DIMENSIONS_KHR, "cl_uint",
        [](Builder&, auto&, const Dispatch& d) { return Values{Value(d.dimensions)}; });
    add(CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR, "size_t", sizes(&Dispatch::offset));
    add(CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, "size_t", sizes(&Dispatch::global));
    add(CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR, "size_t", sizes(&Dispatch::local));
    api.function(function)
        .valid([](Builder& b) {
            return Arguments{finalized_survey(b, some_fields(b)).dispatches[0].handle,
                             CL_MUTABLE_DISPATCH_KERNEL_KHR};
        })
        .fails(CL_INVALID_MUTABLE_COMMAND_KHR, "null_command", {"command", nullptr});
}

}  // namespace

void add_dispatches(Api& api) {
    api.add("clCommandNDRangeKernelKHR", "one_kernel_object", "several_geometries",
            "each recorded launch keeps its geometry, and the arguments that its kernel had at the call",
            [](Builder& b) {
                Survey survey(b, 0);
                for (cl_uint index = 0; index < by_level<cl_uint>(b.level, 3, 12, 60); ++index)
                    survey.record(1 + index % 3);
                survey.recording.finalize();
                survey.run_and_check();
                survey.launch_directly_and_check();
                survey.run_and_check();
            });
    api.add("clCommandNDRangeKernelKHR", "one_launch", "several_geometries",
            "a recorded launch keeps its dimensions, offset and sizes", [](Builder& b) {
                for (cl_uint index = 0; index < by_level<cl_uint>(b.level, 3, 9, 60); ++index) {
                    b.scenario([&] {
                        Survey survey(b, 0);
                        survey.record(1 + index % 3);
                        survey.recording.finalize();
                        for (int run = 0; run < 2; ++run) survey.run_and_check();
                    });
                }
            });
    add_updates(api);
    add_errors_of_updates(api);
    add_queries(api);
}

}  // namespace clcheck::command_buffers
