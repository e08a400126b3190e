// Which work-items a launch runs, and what they are told.
#include <numeric>

#include "test_conformance/builds/specimen.hpp"

namespace clcheck::builds {
namespace {

const char* const enqueue_range = "clEnqueueNDRangeKernel";

struct Range {
    unsigned dimensions = 1;
    Sizes global{1, 1, 1};
    // All zeros where the driver chooses.
    Sizes local{};
    Sizes offset{};
    bool passes_offset = true;

    uint64_t items() const { return global[0] * global[1] * global[2]; }
};

// Only so many entries as the range has dimensions can be read, and they are overwritten after the call.
Value guarded(Builder& b, const Sizes& sizes, unsigned dimensions) {
    Value place = b.memory(dimensions * sizeof(size_t), Allocate::Placement::BeforeGuardPage);
    for (unsigned axis = 0; axis < dimensions; ++axis) b.assign(load("size_t", place, axis), sizes.at(axis));
    return place;
}

// A launch of `where` or of `where_required`.
class Launch {
  public:
    // Each buffer has one more record, which work-items outside the range would write to.
    Launch(Builder& b, const Value& kernel, const Range& range)
        : b_(b),
          range_(range),
          kernel_(kernel),
          items_(zeroed_buffer(b, 64 * (range.items() + 1))),
          groups_(zeroed_buffer(b, 48 * (range.items() + 1))) {
        b.set_argument(kernel, 0, "cl_mem", items_);
        b.set_argument(kernel, 1, "cl_mem", groups_);
        b.set_argument(kernel, 2, "cl_uint", range.items());
    }

    Value start(const Values& waits = {}, const Codes& codes = CL_SUCCESS) {
        const unsigned dimensions = range_.dimensions;
        const Values sizes = {range_.passes_offset ? guarded(b_, range_.offset, dimensions) : Value(),
                              guarded(b_, range_.global, dimensions),
                              range_.local[0] != 0 ? guarded(b_, range_.local, dimensions) : Value()};
        const Call call = b_.attempt(enqueue_range,
                                     {b_.queue(), kernel_, dimensions, sizes[0], sizes[1], sizes[2],
                                      waits.size(), waits.empty() ? Value() : list(waits)},
                                     codes);
        for (const Value& each : sizes) {
            if (!each.is_null())
                b_.store(each, dimensions * sizeof(size_t), Content::repeating(bytes_of({1, 0})));
        }
        return call.code;
    }

    void judge() const { judge(range_.local); }

    void judge(const Sizes& local) const {
        Words items;
        Words groups;
        for (uint64_t at = 0; at < range_.items(); ++at) {
            const uint32_t agrees = range_.dimensions + 110;
            items.insert(items.end(), {1, agrees, agrees, agrees});
            for (uint64_t axis = 0, rest = at; axis < 3; rest /= range_.global[axis++]) {
                const uint64_t global = range_.global[axis];
                const uint64_t place = rest % global;
                const uint64_t id = range_.offset[axis] + place;
                for (const uint64_t word : {id, id >> 32, range_.offset[axis], global}) items.push_back(word);
                const uint64_t width = local[axis];
                if (width == 0) continue;
                for (const uint64_t word : {std::min(width, global - place / width * width), place % width,
                                            place / width, (global + width - 1) / width})
                    groups.push_back(word);
            }
        }
        items.resize(items.size() + 16);
        b_.expect_in_buffer(items_, 0, 4 * items.size(), Content::repeating(bytes_of(items)),
                            "the records of 64 bytes with global ids and sizes");
        if (groups.empty()) return;
        b_.expect_in_buffer(groups_, 0, 4 * groups.size(), Content::repeating(bytes_of(groups)),
                            "the records of 48 bytes with local ids and sizes");
    }

    // As the first work-item saw it.
    Values local_size() const {
        const Value record = read(b_, groups_, 48);
        return {load("cl_uint", record, 0), load("cl_uint", record, 4), load("cl_uint", record, 8)};
    }

  private:
    Builder& b_;
    Range range_;
    Value kernel_;
    Value items_;
    Value groups_;
};

void run(Builder& b, const Value& kernel, const Range& range) {
    Launch launch(b, kernel, range);
    launch.start();
    launch.judge();
}

// Some drivers compile a kernel for each local size, so the lower levels have few. Two have the same product.
std::vector<Sizes> local_sizes(const Builder& b) {
    std::vector<Sizes> sizes = {{2, 1, 1}, {1, 2, 1}};
    if (b.level >= Level::Quick) sizes.push_back({2, 2, 3});
    if (b.level >= Level::Full)
        sizes.insert(sizes.end(), {{1, 1, 1}, {1, 1, 2}, {3, 2, 2}, {7, 1, 1}, {16, 3, 1}});
    std::erase_if(sizes, [&](const Sizes& size) {
        const auto& most = b.capabilities().max_item_sizes;
        return size[0] * size[1] * size[2] > b.capabilities().max_group_size || size[0] > most.at(0) ||
               size[1] > most.at(1) || size[2] > most.at(2);
    });
    if (sizes.empty()) sizes.push_back({1, 1, 1});
    return sizes;
}

// Bit n of `shifted` gives dimension n an offset, if the range has it.
Range random_range(Builder& b, const Sizes& local, unsigned shifted) {
    const int least = local[2] > 1 || shifted == 4 ? 3 : local[1] > 1 || shifted == 2 ? 2 : 1;
    Range range{.dimensions = static_cast<unsigned>(b.random.between(least, 3)), .local = local};
    for (unsigned axis = 0; axis < range.dimensions; ++axis) {
        range.global[axis] = local[axis] * b.random.between(1, 3);
        if ((shifted >> axis & 1) != 0) range.offset[axis] = b.random.between(1, 1000);
    }
    range.passes_offset = shifted != 0 || b.random.one_in(2);
    return range;
}

// All launches are enqueued before any is judged.
void relaunch(Builder& b, const std::vector<unsigned>& shifts, bool is_held) {
    const Value kernel = specimen_kernel(b, "where");
    const std::vector<Sizes> locals = local_sizes(b);
    for (const Sizes& local : locals) need_group(b, kernel, local);
    const Values gate = is_held ? Values{b.user_event()} : Values{};
    std::vector<Launch> launches;
    for (const unsigned shifted : shifts) {
        for (const Sizes& local : locals)
            launches.emplace_back(b, kernel, random_range(b, local, shifted)).start(gate);
    }
    if (is_held) complete(b, gate[0]);
    for (const Launch& launch : launches) launch.judge();
}

void tally(Builder& b, const Value& kernel, const Sizes& global, const Value& local) {
    const size_t items = global[0] * global[1] * global[2];
    const Value out = zeroed_buffer(b, items + 1);
    b.set_argument(kernel, 0, "cl_mem", out);
    b.set_argument(kernel, 1, "cl_uint", items);
    b.call(enqueue_range, {b.queue(), kernel, 3, nullptr, list({global[0], global[1], global[2]}), local});
    Bytes cycle(251);
    std::iota(cycle.begin(), cycle.end(), 1);
    const Value copy = read(b, out, items + 1);
    b.expect_bytes(copy, items, Content::repeating(cycle), "each work-item's byte");
    b.expect(load("cl_uchar", copy, items) == 0, "the byte of work-items outside the range");
}

void add_ranges(Api& api) {
    const std::string rule =
        "each work-item of the range runs once, and is told the sizes and ids of this launch";
    api.add(enqueue_range, "range", "other_sizes_each_time", rule, [](Builder& b) {
        relaunch(b, {0, 0, 0}, false);
    });
    api.add(enqueue_range, "range", "other_offsets_each_time", rule, [](Builder& b) {
        relaunch(b, {0, 4, 2, 1, 7, 0}, false);
    });
    api.add(enqueue_range, "range", "captured_at_the_enqueue", rule, [](Builder& b) {
        relaunch(b, {7, 0, 1}, true);
    });
    for (const int bits : {16, 31, 32, 64}) {
        const char* situation = bits == 16   ? "offsets_past_a_short"
                                : bits == 31 ? "offsets_past_an_int"
                                : bits == 32 ? "offsets_past_a_uint"
                                             : "offsets_up_to_the_limit";
        api.add(enqueue_range, "range", situation, rule, [bits](Builder& b) {
            const unsigned width = std::min<unsigned>(b.capabilities().address_bits, 8 * sizeof(size_t));
            Builder::need(bits != 32 || width > 32, "a size_t of 64 bits");
            const Value kernel = specimen_kernel(b, "where");
            const Sizes local = local_sizes(b).front();
            need_group(b, kernel, local);
            for (unsigned axis = 0; axis < 3; ++axis) {
                Range range{3, {4, 4, 4}, local};
                range.offset[axis] =
                    bits == 64 ? (UINT64_MAX >> (64 - width)) - 4 : (uint64_t{1} << bits) - 2;
                b.scenario([&] { run(b, kernel, range); });
            }
        });
    }
    api.add(enqueue_range, "range", "many_groups_after_few", rule,
            [](Builder& b) {
                const Value kernel = specimen_kernel(b, "tally");
                // Around the number of groups that 16 bits hold, and numbers that no count of threads
                // divides.
                for (const Sizes& global : {Sizes{1, 1, 1},
                                            {1031, 1, 1},
                                            {7, 11, 13},
                                            {65535, 1, 1},
                                            {65537, 1, 1},
                                            {1, 65537, 1},
                                            {1, 1, 65537},
                                            {3, 1, 1}})
                    b.scope([&] { tally(b, kernel, global, list({1, 1, 1})); });
            })
        .at(Level::Quick);
    api.add(enqueue_range, "range", "largest_work_group", rule,
            [](Builder& b) {
                const size_t narrowest = std::min(std::ranges::min(b.capabilities().max_item_sizes),
                                                  b.capabilities().max_group_size);
                b.assume(group_limit(b, specimen_kernel(b, "tally")) >= narrowest,
                         "a kernel that can fill the device's largest work-group along some axis");
                for (unsigned axis = 0; axis < 3; ++axis) {
                    b.scenario([&] {
                        const Value kernel = specimen_kernel(b, "tally");
                        Sizes local{1, 1, 1};
                        local[axis] = std::min(b.capabilities().max_item_sizes.at(axis),
                                               b.capabilities().max_group_size);
                        Sizes global = local;
                        global[axis] *= 2;
                        const Value limit = group_limit(b, kernel);
                        b.when(limit >= local[axis], [&] {
                            tally(b, kernel, global, list({local[0], local[1], local[2]}));
                        });
                    });
                }
            })
        .at(Level::Full);
}

void add_chosen_sizes(Api& api) {
    api.add(enqueue_range, "range", "null_local_size",
            "the driver chooses a uniform work-group size within the limits", [](Builder& b) {
                std::vector<Range> ranges = {{1, {67, 1, 1}}, {3, {6, 5, 4}, {}, {3, 0, 9}}};
                for (int turn = 0; turn < by_level(b.level, 0, 0, 12); ++turn) {
                    Range& range = ranges.emplace_back(Range{static_cast<unsigned>(1 + turn % 3)});
                    for (unsigned axis = 0; axis < range.dimensions; ++axis)
                        range.global[axis] = b.random.between(1, range.dimensions == 1 ? 500 : 9);
                }
                for (const Range& range : ranges) {
                    b.scenario([&] {
                        const Value kernel = specimen_kernel(b, "where");
                        Launch launch(b, kernel, range);
                        launch.start();
                        launch.judge();
                        const Values local = launch.local_size();
                        for (size_t axis = 0; axis < 3; ++axis)
                            b.expect(Value(range.global[axis]) % local[axis] == 0,
                                     "the global size modulo the local one");
                        const Value items = local[0] * local[1] * local[2];
                        b.expect(items <= b.device_info("size_t", CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                 "the size of a work-group");
                        b.expect(items <= group_limit(b, kernel), "the size of a work-group",
                                 "the kernel's limit is said to bind only the application");
                    });
                }
            });
    api.add(enqueue_range, "range", "null_local_size_of_a_large_range",
            "the driver chooses a work-group size for any global size",
            [](Builder& b) {
                for (const Sizes& global :
                     {Sizes{100003, 1, 1}, {1 << 17, 1, 1}, {300, 7, 50}, {1, 1, 8192}}) {
                    b.scenario([&] { tally(b, specimen_kernel(b, "tally"), global, nullptr); });
                    if (b.level < Level::Full) break;
                }
            })
        .at(Level::Quick);
    api.add(enqueue_range, "required_size", "passed_as_local_size",
            "a kernel runs with the work-group size that it requires", [](Builder& b) {
                run(b, specimen_kernel(b, "where_required"), {3, {2, 4, 6}, required_size(b)});
            });
    api.add(
        enqueue_range, "required_size", "null_local_size",
        "without a local size a kernel runs with the size that it requires; older specifications refuse that",
        [](Builder& b) {
            Launch launch(b, specimen_kernel(b, "where_required"), {3, {2, 4, 6}});
            const Value code = launch.start(
                {}, b.version() >= 310 ? Codes(CL_SUCCESS) : Codes{CL_SUCCESS, CL_INVALID_WORK_GROUP_SIZE});
            b.when(code == CL_SUCCESS, [&] { launch.judge(required_size(b)); });
        });
}

Value newer_where(Builder& b, const char* more_options) {
    Builder::need(b.capabilities().languages.back() >= 200, "OpenCL C 2.0 or later");
    Value kernel =
        b.call("clCreateKernel",
               {b.program(where_source(), language_option(b.capabilities().languages.back()) + more_options),
                "where"});
    need_group(b, kernel, {2, 2, 3});
    return kernel;
}

void add_non_uniform(Api& api) {
    api.add(enqueue_range, "range", "non_uniform_groups",
            "the last work-group of each dimension has what remains",
            [](Builder& b) {
                Builder::need(b.capabilities().non_uniform_groups, "non-uniform work-groups");
                const Value kernel = newer_where(b, "");
                for (const Range& range :
                     {Range{3, {5, 3, 7}, {2, 2, 3}}, Range{3, {4, 4, 4}, {2, 2, 3}, {5, 6, 7}},
                      Range{3, {1, 1, 2}, {2, 2, 3}}, Range{1, {3, 1, 1}, {2, 1, 1}, {9, 0, 0}}})
                    b.scenario([&] { run(b, kernel, range); });
            })
        .at(Level::Quick);
    for (const bool by_option : {true, false}) {
        api.add(enqueue_range, "CL_INVALID_WORK_GROUP_SIZE",
                by_option ? "uniform_by_option" : "uniform_by_device",
                "in OpenCL C 2.0 too the local size must divide the global one, if the option or the device "
                "says so",
                [by_option](Builder& b) {
                    Builder::need(
                        b.capabilities().non_uniform_groups == by_option,
                        by_option ? "non-uniform work-groups" : "a device without non-uniform work-groups");
                    Launch(b, newer_where(b, by_option ? " -cl-uniform-work-group-size" : ""),
                           {1, {3, 1, 1}, {2, 1, 1}})
                        .start({}, CL_INVALID_WORK_GROUP_SIZE);
                })
            .at(Level::Full);
    }
}

void add_empty_ranges(Api& api) {
    for (const bool is_null : {false, true}) {
        api.add(enqueue_range, "range", is_null ? "null_global_size" : "zero_global_size",
                "from OpenCL 2.1 an empty range runs nothing, and completes after its wait list",
                [is_null](Builder& b) {
                    b.need_version(210);
                    for (unsigned turn = 0; turn < (is_null ? 1 : 6); ++turn) {
                        b.scenario([&] {
                            const Value out = b.buffer(4);
                            Values global = {2, 2, 2};
                            global[turn % 3] = 0;
                            const Value kernel = put_kernel(b, out);
                            const Value gate = b.user_event();
                            const Value event =
                                b.enqueue(enqueue_range,
                                          {b.queue(), kernel, 3, nullptr, is_null ? Value() : list(global),
                                           turn < 3 ? Value() : list({1, 1, 1})},
                                          {gate});
                            b.call("clFlush", {b.queue()});
                            b.expect_to_stay(status_of_event(event) > CL_COMPLETE,
                                             "the status behind an open event");
                            complete(b, gate);
                            b.call("clFlush", {b.queue()});
                            b.await(status_of_event(event) == CL_COMPLETE, "the status of the empty launch");
                            b.expect_in_buffer(out, 0, 4, b.content_of(out), "the kernel's buffer");
                        });
                    }
                });
    }
}

}  // namespace

void add_geometry(Api& api) {
    add_ranges(api);
    add_chosen_sizes(api);
    add_non_uniform(api);
    add_empty_ranges(api);
    api.add("clEnqueueTask", "kernel", "one_work_item", "a task is a range of one work-item", [](Builder& b) {
        const Value kernel = specimen_kernel(b, "where");
        const Sizes local = local_sizes(b).front();
        need_group(b, kernel, local);
        run(b, kernel, random_range(b, local, 7));
        const Launch task(b, kernel, {1, {1, 1, 1}, {1, 1, 1}});
        b.call("clEnqueueTask", {b.queue(), kernel});
        task.judge();
    });
    api.add(enqueue_range, "kernel", "without_parameters", "a kernel needs no arguments", [](Builder& b) {
        const Value event = b.enqueue(
            enqueue_range, {b.queue(), specimen_kernel(b, "nothing"), 1, nullptr, list({1}), list({1})});
        b.call("clFinish", {b.queue()});
        b.expect(status_of_event(event) == CL_COMPLETE, "the status of the launch");
    });
    for (const char* function :
         {"clGetKernelSuggestedLocalWorkSize", "clGetKernelSuggestedLocalWorkSizeKHR"}) {
        api.add(function, "range", "as_with_a_null_local_size",
                "the suggestion is the valid local size that a launch without one would get",
                [function](Builder& b) {
                    for (const Range& range : {Range{1, {67, 1, 1}}, Range{3, {6, 5, 4}, {}, {3, 0, 9}}}) {
                        b.scenario([&] {
                            const Value kernel = specimen_kernel(b, "where");
                            Launch launch(b, kernel, range);
                            const Value suggested = guarded(b, {}, range.dimensions);
                            b.call(function, {b.queue(), kernel, range.dimensions,
                                              guarded(b, range.offset, range.dimensions),
                                              guarded(b, range.global, range.dimensions), suggested});
                            launch.start();
                            const Values chosen = launch.local_size();
                            for (unsigned axis = 0; axis < range.dimensions; ++axis) {
                                const Value size = load("size_t", suggested, axis);
                                b.expect(size >= 1 && Value(range.global[axis]) % size == 0,
                                         "the suggested size");
                                b.expect(size == chosen[axis], "the suggested size",
                                         "it is only expected to match");
                            }
                        });
                    }
                });
    }
}

}  // namespace clcheck::builds
