// Events and markers on the device, and commands that it must refuse.
#include "test_conformance/device_enqueue/device_enqueue.hpp"

namespace clcheck::device_enqueue {
namespace {

// As in kernels/enqueue_events.cl, where the bit after theirs is a user event's.
constexpr uint32_t nodes = 12;

// Nodes behind the user event are held back, so the order of enqueuing is seldom the order of running.
void check_graph(Builder& b, const Value& kernel, bool has_markers) {
    Words in;
    Words results(nodes);
    Words ancestors(nodes);
    for (uint32_t node = 0; node < nodes; ++node) {
        uint32_t waits = b.random.one_in(3) ? 1U << nodes : 0;
        for (uint32_t other = 0; other < node; ++other) {
            if (b.random.below(node + 1) >= 2) continue;
            waits |= 1U << other;
            ancestors[node] |= 1U << other | ancestors[other];
        }
        const bool is_marker = has_markers && waits != 0 && b.random.one_in(2);
        const uint32_t own = random_words(b, 1).front();
        in.insert(in.end(), {is_marker ? 1U : 0U, waits, ancestors[node], own});
        if (is_marker) continue;
        results[node] = own;
        for (uint32_t other = 0; other < node; ++other)
            results[node] += (ancestors[node] >> other & 1) * (2 * other + 3) * results[other];
    }
    Family{kernel, in}.expect(b, results, "what each node made of the results of those before it");
}

void add_graphs(BuiltinCases& cases) {
    for (const bool has_markers : {false, true}) {
        cases.add(has_markers ? "enqueue_marker" : "enqueue_kernel", "clk_event_t", "random_graph",
                  "a command starts after every event of its list, even if the parent has released that",
                  [has_markers](Builder& b) {
                      const Value kernel = parent_with_queue(b, "events", "graph");
                      for (int each = by_level(b.level, 2, 16, 200); each > 0; --each)
                          b.scenario([&] { check_graph(b, kernel, has_markers); });
                  });
    }
}

// For the kernels that leave their first input in the first word.
std::function<void(Builder&)> copying(const char* name, uint32_t second = 0, uint32_t third = 0) {
    return [=](Builder& b) {
        const uint32_t word = random_words(b, 1).front();
        Family{parent_with_queue(b, "events", name), {word, second, third}}.expect(
            b, {word, 0}, "the last child's result, and what was seen too early");
    };
}

void add_event_functions(BuiltinCases& cases) {
    cases.add("set_user_event_status", "clk_event_t", "starts_a_child",
              "a child that waits for a user event runs when that is complete, and not before",
              copying("gates", 1));
    cases.add("create_user_event", "clk_event_t", "sixteen_at_once",
              "each user event is a new one, and holds back a child by itself", copying("gates", 16));
    cases.add("retain_event", "clk_event_t", "of_a_user_event", "each retain outlasts one release",
              copying("gates", 2, 300));
    cases.add("retain_event", "clk_event_t", "of_a_child",
              "a retained event can be waited for after one release", copying("retained_event"));
    cases.add("enqueue_kernel", "clk_event_t", "waits_for_grandchild",
              "a child's event is complete only when the child's own children are",
              copying("waits_for_grandchild"));
    cases.add(
        "release_event", "clk_event_t", "frees_the_event",
        "a complete event that is released no longer counts against the device's limit", [](Builder& b) {
            const Value kernel = parent_with_queue(b, "events", "many_events");
            const auto count =
                static_cast<uint32_t>(2 * std::min<uint64_t>(b.number(CL_DEVICE_MAX_ON_DEVICE_EVENTS), 4096));
            Family{.kernel = kernel, .in = {1, count}, .is_large = true}.expect(b, {1},
                                                                                "the parent's last mark");
        });
    cases.add("is_valid_event", "clk_event_t", "null_event", "CLK_NULL_EVENT is not valid", [](Builder& b) {
        const char* source = "kernel void ask(PARAMETERS) { out[0] = 1 + is_valid_event(CLK_NULL_EVENT); }\n";
        Family{parent_kernel(b, source, "ask")}.expect(b, {1}, "1 + is_valid_event(CLK_NULL_EVENT)");
    });
    cases.add("is_valid_event", "clk_event_t", "each_kind", "the events of a child and of a marker are valid",
              [](Builder& b) {
                  Family{parent_with_queue(b, "events", "validity")}.expect(
                      b, {1, 2, 2}, "1 + is_valid_event of each kind");
              });
}

void check_mistake(Builder& b, uint32_t mistake) {
    const Value out = Family{parent_with_queue(b, "events", "mistakes"), {mistake, 0}}.run(b, 4);
    const Value code = load("cl_int", out);
    const Value success = load("cl_int", out, 1);
    const Value failed = load("cl_int", out, 2);
    b.require(success != failed, "CLK_SUCCESS, beside CLK_ENQUEUE_FAILURE");
    b.require(code != success, "the code of the call",
              "the specification names this as a reason for a failure, but does not demand one");
    b.expect(code == failed, "the code of the call in a program that is built without -g");
    b.expect(load("cl_uint", out, 3) == 0, "the mark of the refused child");
}

void add_mistakes(BuiltinCases& cases) {
    uint32_t mistake = 0;
    for (const auto& [builtin, situation] : {std::pair{"enqueue_kernel", "count_without_wait_list"},
                                             std::pair{"enqueue_kernel", "wait_list_without_count"},
                                             std::pair{"enqueue_kernel", "empty_local_argument"},
                                             std::pair{"enqueue_marker", "wait_list_without_count"}}) {
        cases.add(builtin, "CLK_ENQUEUE_FAILURE", situation,
                  "a command that is refused gives CLK_ENQUEUE_FAILURE, and does not run",
                  [chosen = mistake++](Builder& b) { check_mistake(b, chosen); });
    }
}

}  // namespace

void add_device_events(Catalogue& catalogue) {
    BuiltinCases cases(suite, anchor);
    add_graphs(cases);
    add_event_functions(cases);
    add_mistakes(cases);
    cases.add_to(catalogue);
}

}  // namespace clcheck::device_enqueue
