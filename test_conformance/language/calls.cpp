#include "test_conformance/language/family.hpp"
#include "test_conformance/language/records.hpp"

namespace clcheck::forms {
namespace {

// The callee changes its copy. It also changes the original through a pointer, which the copy must not show.
void changed_by_callee(Author& a, const Data& type) {
    const Place record = a.filled(type);
    const Pointer address = address_of(record);
    const Signature signature{scalar_type(), {any_scalar(a), type, address.type}};
    const Function callee = a.helper(a.any_qualifiers(), signature, [&](const Function& self) {
        a.note(load(self.parameters[1]));
        if (a.random.one_in(2)) a.change(target(held(self.parameters[3])));
        a.change(self.parameters[2]);
        a.digest(self.parameters[2]);
        a.give_sum(self);
    });
    a.note_call(callee, {a.expression(), load(record), address.value});
    if (a.random.one_in(3)) a.barrier();
    a.note_call(callee, {a.expression(), load(record), address.value});
    a.digest(record);
}

// The result may go to the object that the callee is still reading.
void returned(Author& a, const Data& type) {
    const Place first = a.filled(type);
    const Place second = a.variable(type);
    const Pointer address = address_of(first);
    const Function callee = a.helper(a.any_qualifiers(), {type, {address.type}}, [&](const Function& self) {
        const Place original = target(held(self.parameters[1]));
        const Place made = a.variable(type);
        a.copy(made, original);
        a.change(made);
        const Place changed = a.leaf(made, DataType::Use::OnlyWritten);
        a.assign(changed, load(a.leaf(original)) + 1);
        if (a.random.one_in(2)) a.branch(a.condition(), [&] { a.give(self, load(original)); });
        a.give(self, load(made));
    });
    a.call(callee, {a.expression(), address.value}, second);
    a.call(callee, {a.expression(), address.value}, first);
    if (a.random.one_in(3)) a.barrier();
    a.digest(first);
    a.digest(second);
}

// Each function calls the one before it, with narrow, wide, floating and vector values, and uses the ids.
void chain(Author& a, const std::function<std::string()>& qualifiers) {
    std::optional<Function> inner;
    const auto call_inner = [&] {
        std::vector<Value> arguments;
        for (const Place& parameter : inner->parameters) {
            const bool is_pointer = parameter.type->kind == DataType::Kind::Pointer;
            arguments.push_back(is_pointer                       ? address_of(a.here.cells.front()).value
                                : parameter.type->is_aggregate() ? load(a.filled(parameter.type))
                                                                 : a.expression());
        }
        const Place result = a.variable(inner->result->type);
        a.call(*inner, arguments, result);
        a.digest(result);
    };
    for (int depth = 0; depth < 3; ++depth) {
        Signature signature{any_scalar(a), {pointer_to(scalar_type(), Space::Global), any_vector(a)}};
        // More than fit in a processor's registers, now and then.
        for (int count = a.random.one_in(3) ? 9 : 2; count > 0; --count)
            signature.parameters.push_back(any_scalar(a));
        inner = a.helper(qualifiers(), signature, [&](const Function& self) {
            a.here.cells = {target(held(self.parameters[1]))};
            for (size_t index = 2; index < self.parameters.size(); ++index) a.digest(self.parameters[index]);
            a.leave_mark();
            if (inner) a.random.one_in(2) ? call_inner() : a.branch(a.condition(), call_inner);
            a.give_sum(self);
        });
    }
    call_inner();
    a.branch(a.condition(), call_inner);
}

// The promise holds within one call. The next has the pointers the other way round, or both only read.
void restrict_pointers(Author& a, Space space) {
    const Data row = a.record(DataType::Kind::Struct, {{array_of(any_scalar(a), 4)}});
    const std::array rows = {a.filled(row, space), a.filled(row, space)};
    const Data pointer = pointer_to(row, space, "restrict");
    const auto callee = [&](bool writes) {
        return a.helper(a.any_qualifiers(), {scalar_type(), {pointer, pointer}}, [&](const Function& self) {
            for (int round = 0; round < 2; ++round) {
                if (writes) a.change(target(held(self.parameters[1])));
                a.note(load(a.leaf(target(held(self.parameters[1 + round])))));
            }
            a.give_sum(self);
        });
    };
    const Function writer = callee(true);
    const Function reader = callee(false);
    const std::array addresses = {address_of(rows[0]).value, address_of(rows[1]).value};
    a.uniform_loop([&] {
        a.note_call(writer, {addresses[0], addresses[1]});
        a.note_call(writer, {addresses[1], addresses[0]});
        a.note_call(reader, {addresses[0], addresses[0]});
    });
    for (const Place& each : rows) a.digest(each);
}

// A callee that waits gets the group's tile, and a number that is the same in all work-items.
std::vector<Data> waiting_parameters(const Author& a) { return {a.here.tile->type, scalar_type()}; }
std::vector<Value> waiting_arguments(Author& a) { return {a.here.tile->value, a.uniform()}; }

void receive_tile(Author& a, const Function& self) {
    a.here.tile = held(self.parameters.at(1));
    a.here.uniforms = {load(self.parameters.at(2))};
}

Function waiting_function(Author& a, const std::function<void(const Function&)>& body) {
    return a.helper(a.any_qualifiers(), {scalar_type(), waiting_parameters(a)}, [&](const Function& self) {
        receive_tile(a, self);
        a.work();
        body(self);
        a.work();
        a.give_sum(self);
    });
}

Function plain_waiting_function(Author& a) {
    return waiting_function(a, [&](const Function&) { a.random.one_in(3) ? a.barrier() : a.exchange(); });
}

void call_twice(Author& a, const Function& callee) {
    a.note_call(callee, waiting_arguments(a));
    a.work();
    a.note_call(callee, waiting_arguments(a));
}

void called_several_times(Author& a) {
    const Function callee = plain_waiting_function(a);
    call_twice(a, callee);
    a.note_call(callee, waiting_arguments(a));
}

void called_in_a_loop(Author& a) {
    const Function callee = plain_waiting_function(a);
    a.uniform_loop([&] { call_twice(a, callee); });
}

void called_in_each_arm(Author& a) {
    const Function callee = plain_waiting_function(a);
    const Body once = [&] { a.note_call(callee, waiting_arguments(a)); };
    a.branch(a.condition(true), once, [&] { call_twice(a, callee); });
}

void called_by_another(Author& a) {
    const Function inner = plain_waiting_function(a);
    call_twice(a, waiting_function(a, [&](const Function&) { call_twice(a, inner); }));
}

void returns_early(Author& a) {
    call_twice(a, waiting_function(a, [&](const Function& self) {
                   a.branch(a.condition(true), [&] { a.give_sum(self); });
                   a.exchange();
                   a.branch(a.condition(), [&] { a.give_sum(self); });
               }));
}

// The callee declares no local memory, as what becomes of that is left to the implementation.
void kernel_callee(Author& a, bool waits) {
    const Place record = a.filled(a.random.one_in(2) ? small_struct(a) : any_record(a));
    const Pointer cell = address_of(a.here.cells.front());
    Signature signature{nullptr, waiting_parameters(a)};
    signature.parameters.insert(signature.parameters.end(), {cell.type, record.type});
    const Function callee = a.helper("kernel ", signature, [&](const Function& self) {
        receive_tile(a, self);
        a.change(self.parameters[4]);
        if (waits) a.exchange();
        a.digest(self.parameters[4]);
        const Place result = target(held(self.parameters[3]));
        a.assign(result, load(result) ^ load(a.here.sum));
    });
    const Body once = [&] {
        a.call(callee, {a.expression(), a.here.tile->value, a.uniform(), cell.value, load(record)});
    };
    once();
    a.branch(a.condition(waits), once);
    a.digest(record);
}

// A block keeps what its variables held where it was written, and sees later stores through a pointer.
void block_captures(Author& a, const Data& type, bool waits) {
    const Place value = a.filled(type);
    const Place shared = a.filled(scalar_type());
    const Place pointer = a.variable_at(address_of(shared));
    a.block(
        {scalar_type(), {scalar_type()}}, {value, pointer},
        [&](const Function& self, const std::vector<Place>& copies) {
            a.inside(self, [&] {
                a.digest(copies[0]);
                if (waits) a.barrier();
                a.change(target(held(copies[1])));
                a.note(load(target(held(copies[1]))));
                a.give_sum(self);
            });
        },
        [&](const Function& block) {
            a.change(value);
            a.note_call(block, {});
            a.change(shared);
            a.uniform_loop([&] { a.note_call(block, {}); });
        });
    a.digest(value);
    a.digest(shared);
}

std::string missing_blocks(const Capabilities& device) {
    const bool has_them =
        device.language == 200 || (device.language > 200 && device.has("__opencl_c_device_enqueue"));
    return has_them ? "" : "needs OpenCL C 2.0 or __opencl_c_device_enqueue";
}

}  // namespace

void add_calls(Catalogue& catalogue) {
    std::vector<Family> families;
    const auto add = [&](std::string_view shape, const char* situation, std::function<void(Author&)> write) {
        families.push_back({case_id("language", "calls", shape, situation), std::move(write)});
    };
    for (const RecordShape& shape : record_shapes()) {
        add(shape.name, "changed_by_callee", [&shape](Author& a) { changed_by_callee(a, shape.draw(a)); });
        add(shape.name, "returned", [&shape](Author& a) { returned(a, shape.draw(a)); });
    }
    add("noinline_functions", "in_a_chain", [](Author& a) { chain(a, [&] { return a.noinline(); }); });
    add("inline_functions", "in_a_chain", [](Author& a) {
        chain(a, [&] { return a.random.one_in(2) ? "static inline " : "extern inline "; });
    });
    add("restrict_pointers", "to_private_memory", [](Author& a) { restrict_pointers(a, Space::Private); });
    add("restrict_pointers", "to_shared_memory",
        [](Author& a) { restrict_pointers(a, a.random.one_in(3) ? Space::Local : Space::Global); });
    add("function_with_barrier", "called_several_times", called_several_times);
    add("function_with_barrier", "called_in_a_loop", called_in_a_loop);
    add("function_with_barrier", "called_in_each_arm", called_in_each_arm);
    add("function_with_barrier", "called_by_another", called_by_another);
    add("function_with_barrier", "returns_early", returns_early);
    add("kernel_as_callee", "without_barrier", [](Author& a) { kernel_callee(a, false); });
    add("kernel_as_callee", "with_barrier", [](Author& a) { kernel_callee(a, true); });
    const auto add_block = [&](const char* situation, std::function<void(Author&)> write) {
        add("block_variable", situation, std::move(write));
        families.back().lacks = missing_blocks;
    };
    add_block("captures_a_vector", [](Author& a) { block_captures(a, any_vector(a), false); });
    add_block("captures_a_record", [](Author& a) { block_captures(a, any_record(a), false); });
    add_block("with_barrier", [](Author& a) { block_captures(a, any_scalar(a), true); });
    add_families(catalogue,
                 {"function-qualifiers",
                  "a call copies its arguments and its result as in C, whatever the callee's qualifiers"},
                 std::move(families),
                 {"function_with_barrier.called_several_times",
                  {"struct_with_array.returned", "padded_tail.changed_by_callee", "nested_struct.returned",
                   "called_in_a_loop", "kernel_as_callee.without_barrier", "packed_struct.returned",
                   "padded_tail.returned", "nested_struct.changed_by_callee",
                   "struct_with_vectors.changed_by_callee", "union_of_views.changed_by_callee"}});
}

}  // namespace clcheck::forms
