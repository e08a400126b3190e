// What a block takes along, when it starts, and blocks that enqueue blocks.
#include <numeric>

#include "harness/catalogue/procedure.hpp"
#include "test_conformance/device_enqueue/device_enqueue.hpp"

namespace clcheck::device_enqueue {
namespace {

constexpr const char* builtin = "enqueue_kernel";

void check_capture(Builder& b, const Cargo& cargo) {
    roomy_queue(b);
    const Value kernel =
        parent_kernel(b, for_batch_of(b, cargo, kernel_file("enqueue_captures.cl")), "capture_" + cargo.name);
    // Each of two work-items enqueues three.
    constexpr size_t count = 6;
    const Content values = new_values(b, cargo);
    const Value out = b.buffer(count * cargo.size);
    Family{.kernel = kernel, .groups = 2, .is_large = cargo.size > 128}.run(
        b, out, buffer_of(b, count * cargo.size, values));
    expect_values(b, read_back(b, out, count * cargo.size), cargo, count, values, "the captured values");
}

void add_captures(Catalogue& catalogue) {
    BuiltinCases cases(suite, anchor);
    for (const Cargo& cargo : cargoes()) {
        const bool is_sampled = cargo.batch == "uchar" || cargo.batch == "double" || cargo.batch == "struct";
        cases
            .add(builtin, cargo.name, "captured", "a child gets a copy of each variable that its block uses",
                 [&cargo](Builder& b) { check_capture(b, cargo); })
            .at(is_sampled ? Level::Quick : Level::Full)
            .costs(3);
    }
    cases.add_to(catalogue);
}

void check_local_arguments(Builder& b, const std::string& name, uint32_t arrays) {
    const Value kernel = parent_with_queue(b, "blocks", name);
    for (int each = by_level(b.level, 1, 4, 32); each > 0; --each) {
        b.scenario([&] {
            Words lengths;
            Words sums;
            for (uint32_t array = 0; array < arrays; ++array) {
                // Together they fit the 1 KiB of the least device.
                lengths.push_back(b.random.between(1, 64));
                for (uint32_t group = 0; group < 3; ++group) {
                    sums.push_back(0);
                    for (uint32_t i = 0; i < lengths.back(); ++i)
                        sums.back() += (100000 * array + 1000 * group + i) * (i + 1);
                }
            }
            Family{kernel, lengths}.expect(b, sums, "the sum of each local array in each work-group");
        });
    }
}

void add_flags(BuiltinCases& cases) {
    // A staged copy goes by way of the second half of `out`. Without that, each work-item enqueues a child.
    const auto add = [&](const char* name, const char* rule, bool is_staged) {
        cases.add(builtin, "flags", name, rule, [=](Builder& b) {
            const Value kernel = parent_with_queue(b, "blocks", name);
            const size_t size = group_size_up_to(b, 8);
            const Words in = random_words(b, 6 * size);
            Words due = in;
            if (is_staged) due.insert(due.end(), in.begin(), in.end());
            Family{.kernel = kernel, .in = in, .groups = 6, .group_size = size, .is_large = !is_staged}
                .expect(b, due, "what the children copied");
        });
    };
    add("no_wait", "the child of each work-item runs once", false);
    add("wait_kernel", "the child sees all that its parent wrote", true);
    add("wait_work_group", "the child sees all that the work-group which enqueued it wrote", true);
}

void add_kinds(BuiltinCases& cases) {
    for (const auto& [name, rule] :
         {std::pair{"calls_a_kernel", "a block may call a kernel"},
          std::pair{"captured_when_made", "a block captures a variable when its literal is evaluated"},
          std::pair{"block_in_block", "an inner block captures through the outer one"},
          std::pair{"program_scope",
                    "a block at program scope may be enqueued, and sees the program's variables"}}) {
        cases.add(builtin, "block", name, rule, [name = name](Builder& b) {
            const Words in = random_words(b, 1);
            Family{parent_with_queue(b, "blocks", name), in}.expect(b, in, "what the child copied");
        });
    }
    for (const auto& [name, arrays] :
         {std::pair{"one_local_argument", 1U}, std::pair{"three_local_arguments", 3U}}) {
        cases.add(builtin, "block_with_local", name,
                  "each work-group gets separate local memory of each size",
                  [name = name, arrays = arrays](Builder& b) { check_local_arguments(b, name, arrays); });
    }
}

void check_chain(Builder& b, uint32_t generations) {
    Words due = random_words(b, 1);
    while (due.size() < generations) due.push_back(3 * due.back() + 1);
    Family{.kernel = parent_with_queue(b, "blocks", "chain"),
           .in = {generations, due.front()},
           .is_large = generations > 4}
        .expect(b, due, "what each generation wrote");
}

void add_nesting(BuiltinCases& cases) {
    const char* rule = "a child may enqueue children, and the first parent is complete only after them all";
    cases.add(builtin, "nested", "four_generations", rule, [](Builder& b) { check_chain(b, 4); });
    cases.add(builtin, "nested", "long_chain", rule, [](Builder& b) { check_chain(b, 40); });
    cases.add(builtin, "nested", "binary_tree", rule, [](Builder& b) {
        const uint32_t generations = by_level(b.level, 4, 7, 8);
        Words due((1U << generations) - 1);
        std::iota(due.begin(), due.end(), 1);
        Family{.kernel = parent_with_queue(b, "blocks", "tree"), .in = {generations}, .is_large = true}
            .expect(b, due, "what each node of the tree wrote");
    });
}

}  // namespace

void add_blocks(Catalogue& catalogue) {
    add_captures(catalogue);
    BuiltinCases cases(suite, anchor);
    add_flags(cases);
    add_kinds(cases);
    add_nesting(cases);
    cases.add_to(catalogue);
}

}  // namespace clcheck::device_enqueue
