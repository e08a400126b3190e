#include "test_conformance/language/family.hpp"
#include "test_conformance/language/records.hpp"

// Where a value comes from that is used after a barrier. A CPU driver decides by that whether it keeps one
// copy for the group, saves one for each work-item, or computes the value again.
namespace clcheck::forms {
namespace {

// Gives the variable its value. What it returns must run after the barrier, before the value is used.
using Source = Body (*)(Author&, const Place& live);

void set_from(Author& a, const Place& live, const Value& value) {
    if (!live.type->is_aggregate()) return a.assign(live, value);
    std::vector<Value> lanes;
    while (lanes.size() < live.type->count) lanes.push_back(value + lanes.size());
    a.assign_lanes(live, lanes);
}

// Even if each arm gives all work-items the same value, the choice between the arms does not. An arm with a
// store stays a branch, and is not turned into a selection.
void set_in_arm(Author& a, const Place& live, uint64_t kind) {
    if (a.random.one_in(2)) a.leave_mark();
    set_from(a, live,
             kind == 0   ? a.constant()
             : kind == 1 ? a.uniform() + a.form.parts.size()
                         : a.expression());
}

Body from_branch(Author& a, const Place& live) {
    const uint64_t kind = a.random.below(3);
    const Body arm = [&] { set_in_arm(a, live, kind); };
    const Body nested = [&] { a.branch(a.condition(), arm, arm); };
    const uint64_t shape = a.random.below(4);
    if (shape == 0) arm();
    a.branch(a.condition(a.random.one_in(6)), arm, shape == 0 ? Body() : shape == 1 ? nested : arm);
    return {};
}

Body from_switch(Author& a, const Place& live) {
    const uint64_t kind = a.random.below(3);
    a.select(a.varying() % 5, {{{0, 3}}, {{1}}, {}}, [&](size_t, const Exit&) { set_in_arm(a, live, kind); });
    return {};
}

// Each turn is the same for all work-items that take it, but they take different numbers of turns.
Body from_loop(Author& a, const Place& live) {
    set_from(a, live, a.constant());
    const bool is_left_early = a.random.one_in(2);
    const Value turns = a.random.pick(a.here.varyings) % 4;
    const Loop::Style style = a.random.one_in(2) ? Loop::Style::For : Loop::Style::Do;
    a.loop(style, is_left_early ? 5 : turns, [&](const Loop& loop) {
        const Place scalar = a.leaf(live);
        a.assign(scalar, a.random.one_in(2) ? loop.turn + 7 : load(scalar) * 3 + a.uniform());
        if (a.random.one_in(2)) a.leave_mark();
        if (is_left_early) a.branch(binary(loop.turn, "==", turns), [&] { a.take(loop.exits.front()); });
    });
    return {};
}

// The arguments may be the same for all, and the callee may have an effect that must not be repeated.
Body from_call(Author& a, const Place& live) {
    const Pointer cell = address_of(a.here.cells.front());
    const Function callee = a.helper(a.any_qualifiers(), {live.type, {cell.type}}, [&](const Function& self) {
        const Place word = target(held(self.parameters[1]));
        const Place result = a.variable(live.type);
        set_from(a, result, load(a.here.sum) + (a.random.one_in(2) ? a.lid : load(word)));
        if (a.random.one_in(2)) a.assign(word, load(word) + 1);
        a.give(self, load(result));
    });
    a.call(callee, {a.uniform(), cell.value}, live);
    return [&a] { a.leave_mark(); };
}

Body from_memory(Author& a, const Place& live, const Place& memory) {
    if (!a.random.one_in(3)) a.barrier();
    a.copy(live, memory);
    const Body overwrite = [&a, memory] {
        set_from(a, memory, a.random.one_in(2) ? a.constant() : a.expression());
    };
    const bool is_overwritten_early = !a.random.one_in(3);
    if (is_overwritten_early) overwrite();
    return [&a, memory, overwrite, is_overwritten_early] {
        if (!is_overwritten_early) overwrite();
        a.digest(memory);
    };
}

Body from_global_memory(Author& a, const Place& live) {
    return from_memory(a, live, a.filled(live.type, Space::Global));
}

Body from_local_memory(Author& a, const Place& live) {
    return from_memory(a, live, a.filled(live.type, Space::Local));
}

Body from_private_memory(Author& a, const Place& live) {
    const Place array = a.filled(array_of(live.type, 3));
    return from_memory(a, live, element(array, a.random.pick(a.here.varyings) % 3));
}

// It is another work-item that overwrites it. Now and then all read the same element.
Body from_neighbour(Author& a, const Place& live) {
    const Space space = a.random.one_in(3) ? Space::Global : Space::Local;
    const Pointer array = a.shared_array(live.type, space);
    a.fill(element(array, a.lid));
    a.barrier(space);
    a.copy(live, element(array, a.random.one_in(3) ? Value(0) : a.neighbour()));
    return [&a, array] { set_from(a, element(array, a.lid), a.expression()); };
}

Body from_atomic(Author& a, const Place& live) {
    const Place cell = a.random.one_in(2) ? a.here.cells.front() : a.filled(scalar_type(), Space::Local);
    const Place old = a.variable(scalar_type());
    const Value operand = a.constant();
    const bool adds = a.random.one_in(2);
    a.statement(
        old.code + (adds ? " = atomic_add(&" : " = atomic_xchg(&") + cell.code + ", " + operand.code + ");",
        {copying(old, cell), assignment(cell, adds ? load(cell) + operand : operand)});
    set_from(a, live, load(old));
    return [&a, cell] { a.note(load(cell)); };
}

// Values of several types wait at the same barrier.
void hold_values(Author& a, Source source, const Body& wait) {
    std::vector<Place> lives;
    std::vector<Body> afterwards;
    for (const Data& type : {scalar_type(), any_scalar(a), vector_type(any_scalar(a)->scalar, 2)}) {
        lives.push_back(a.variable(type));
        afterwards.push_back(source(a, lives.back()));
    }
    wait();
    for (const Body& each : afterwards) {
        if (each) each();
    }
    if (a.random.one_in(3)) a.barrier();
    for (const Place& live : lives) a.digest(live);
}

}  // namespace

void add_value_sources(Catalogue& catalogue) {
    std::vector<Family> families;
    for (const auto& [name, function] : {std::pair<const char*, Source>{"live_from_branch", from_branch},
                                         {"live_from_switch", from_switch},
                                         {"live_from_loop", from_loop},
                                         {"live_from_call", from_call},
                                         {"live_from_global_memory", from_global_memory},
                                         {"live_from_local_memory", from_local_memory},
                                         {"live_from_private_memory", from_private_memory},
                                         {"live_from_neighbour", from_neighbour},
                                         {"live_from_atomic", from_atomic}}) {
        const Source source = function;
        const auto once = [source](Author& a) {
            hold_values(a, source, [&] { a.barrier_with(local_fence | global_fence); });
        };
        families.push_back({case_id("barriers", name, "mixed_types", "straight"), once});
        families.push_back({case_id("barriers", name, "mixed_types", "in_each_turn"),
                            [once](Author& a) { a.uniform_loop([&] { once(a); }); }});
    }
    add_families(catalogue,
                 {"synchronization-functions", "a barrier leaves a work-item's private values as they are"},
                 std::move(families),
                 {"live_from_branch.mixed_types.straight",
                  {"switch.mixed_types.in_each_turn", "call.mixed_types.in_each_turn",
                   "local_memory.mixed_types.in_each_turn", "private_memory.mixed_types.in_each_turn",
                   "atomic.mixed_types.in_each_turn"}});
}

}  // namespace clcheck::forms
