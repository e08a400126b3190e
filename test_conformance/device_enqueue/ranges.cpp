// The range of a child, and the queries about its work-groups and sub-groups.
#include <algorithm>

#include "test_conformance/device_enqueue/device_enqueue.hpp"

namespace clcheck::device_enqueue {
namespace {

struct Overload {
    const char* name;
    // Of ndrange_1D and its kin.
    uint32_t arguments;
    bool is_uniform = true;
};

struct Range {
    std::array<uint32_t, 3> offset = {0, 0, 0};
    std::array<uint32_t, 3> all = {1, 1, 1};
    std::array<uint32_t, 3> group = {1, 1, 1};
};

Range random_range(Builder& b, unsigned axes, const Overload& overload) {
    Range range;
    uint64_t room = b.capabilities().max_group_size;
    for (unsigned axis = 0; axis < axes; ++axis) {
        const uint64_t largest =
            std::min<uint64_t>({axes == 1 ? 20U : 3U, room, b.capabilities().max_item_sizes[axis]});
        const auto size = static_cast<uint32_t>(largest == 1 ? 1 : 2 + b.random.below(largest - 1));
        room /= size;
        range.group[axis] = size;
        range.all[axis] = size * b.random.between(1, axis == 0 ? 3 : 2);
        if (!overload.is_uniform) range.all[axis] += 1;
        if (overload.arguments == 3) range.offset[axis] = b.random.between(1, 1000);
    }
    return range;
}

// As note_work_item writes them.
Words rows_of(const Range& range, unsigned axes, bool has_groups) {
    Words rows;
    for (uint32_t item = 0; item < range.all[0] * range.all[1] * range.all[2]; ++item) {
        rows.insert(rows.end(), {1, axes});
        for (uint32_t axis = 0, rest = item; axis < 3; rest /= range.all[axis++]) {
            const uint32_t place = rest % range.all[axis];
            const uint32_t size = range.group[axis];
            rows.insert(rows.end(), {range.offset[axis] + place, range.all[axis], range.offset[axis]});
            if (has_groups)
                rows.insert(rows.end(), {place % size, std::min(size, range.all[axis] - place / size * size),
                                         place / size});
            else
                rows.resize(rows.size() + 3);
        }
    }
    return rows;
}

void check_ranges(Builder& b, unsigned axes, const Overload& overload) {
    const Value kernel = parent_with_queue(b, "ranges", text("range_{}", axes));
    Builder::need(overload.is_uniform || b.capabilities().non_uniform_groups, "non-uniform work-groups");
    for (int each = by_level(b.level, 1, 4, 32); each > 0; --each) {
        b.scenario([&] {
            const Range range = random_range(b, axes, overload);
            Words in = {overload.arguments};
            for (const auto& sizes : {range.offset, range.all, range.group})
                in.insert(in.end(), sizes.begin(), sizes.end());
            Family{kernel, in}.expect(b, rows_of(range, axes, overload.arguments > 1),
                                      text("the ids and sizes of {}x{}x{} work-items, 80 bytes for each",
                                           range.all[0], range.all[1], range.all[2]));
        });
    }
}

void add_group_queries(BuiltinCases& cases, const char* block, const std::string& suffix) {
    const auto ask = [suffix](Builder& b) {
        const Value kernel = parent_with_queue(b, "ranges", "largest_group" + suffix);
        return Family{kernel, {static_cast<uint32_t>(group_size_up_to(b, UINT32_MAX))}}.run(b, 3);
    };
    cases.add("get_kernel_work_group_size", block, "can_be_launched",
              "the block runs in work-groups of that size, which is within the device's limit",
              [ask](Builder& b) {
                  const Value out = ask(b);
                  const Value size = load("cl_uint", out);
                  b.require(size >= 1 && size <= b.device_info("size_t", CL_DEVICE_MAX_WORK_GROUP_SIZE),
                            "the largest work-group");
                  const size_t limit = group_size_up_to(b, UINT32_MAX);
                  b.expect(load("cl_uint", out, 2) == size - (size > limit) * (size - limit),
                           "the number of work-items in such a work-group");
              });
    cases.add("get_kernel_preferred_work_group_size_multiple", block, "is_a_size",
              "the preferred multiple is a size that a work-group can have", [ask](Builder& b) {
                  const Value out = ask(b);
                  b.expect(load("cl_uint", out, 1) >= 1, "the preferred multiple");
                  b.expect(load("cl_uint", out, 1) <= load("cl_uint", out), "the preferred multiple",
                           "it is only a hint");
              });
}

void add_sub_group_queries(BuiltinCases& cases, const char* block, const std::string& suffix) {
    const Level level = suffix.empty() ? Level::Quick : Level::Full;
    const auto compare = [suffix](Builder& b, int answer, const char* about) {
        Builder::need(has_sub_groups(b), "sub-groups");
        const Value kernel = parent_with_queue(b, "sub_groups", "sub_groups" + suffix);
        for (const size_t wanted : {1, 16, 37, 64}) {
            b.scenario([&] {
                const auto size = static_cast<uint32_t>(group_size_up_to(b, wanted));
                const Value out = Family{kernel, {size}}.run(b, 4);
                const Value found = load("cl_uint", out, 2 + answer);
                const std::string what = text("{} in a work-group of {}", about, size);
                b.require(found >= 1, what + ", as the child finds it");
                b.expect(load("cl_uint", out, answer) >= found, what);
                b.expect(load("cl_uint", out, answer) <= found, what,
                         answer == 0 ? "" : "the maximum for a block may hold for all ranges");
            });
        }
    };
    cases
        .add("get_kernel_sub_group_count_for_ndrange", block, "agrees_with_child",
             "the child has so many sub-groups in a work-group",
             [compare](Builder& b) { compare(b, 0, "the number of sub-groups"); })
        .at(level);
    cases
        .add("get_kernel_max_sub_group_size_for_ndrange", block, "agrees_with_child",
             "that is the child's largest sub-group",
             [compare](Builder& b) { compare(b, 1, "the largest sub-group"); })
        .at(level);
}

}  // namespace

void add_ranges(Catalogue& catalogue) {
    BuiltinCases cases(suite, anchor);
    for (unsigned axes = 1; axes <= 3; ++axes) {
        for (const Overload overload :
             {Overload{"global_size", 1}, Overload{"local_size", 2}, Overload{"global_offset", 3},
              Overload{"short_last_group", 3, false}}) {
            cases.add(text("ndrange_{}D", axes), "ndrange_t", overload.name,
                      "each work-item of the range runs once, with the range's ids and sizes",
                      [=](Builder& b) { check_ranges(b, axes, overload); });
        }
    }
    for (const auto add : {add_group_queries, add_sub_group_queries}) {
        add(cases, "block", "");
        add(cases, "block_with_local", "_with_local");
    }
    cases.add_to(catalogue);
}

}  // namespace clcheck::device_enqueue
