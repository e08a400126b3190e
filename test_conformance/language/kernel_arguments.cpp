#include <utility>

#include "test_conformance/language/family.hpp"
#include "test_conformance/language/records.hpp"

namespace clcheck::forms {
namespace {

using Draw = Data (*)(Author&);

// Up to two, with scalars before them that shift their offsets.
std::vector<Place> record_parameters(Author& a, Draw draw) {
    std::vector<Place> records;
    for (int attempt = 0; records.empty() || attempt < 2; ++attempt) {
        const Data type = draw(a);
        if (!a.has_room_for(type, 8)) continue;
        a.note(load(a.value_parameter(any_scalar(a))));
        records.push_back(a.value_parameter(type));
    }
    return records;
}

// It takes most of what the device allows for all arguments.
Data large_struct(Author& a) {
    const Data head = any_scalar(a);
    const Data word = any_scalar(a);
    size_t count = 4096 / word->size - a.random.below(4);
    while (count > 1 && !a.has_room_for(array_of(word, count), 40)) count = count * 7 / 8;
    return a.record(DataType::Kind::Struct, {{head}, {array_of(word, count)}});
}

void read_through_an_index(Author& a, Draw draw) {
    for (const Place& record : record_parameters(a, draw)) {
        a.note(load(a.leaf(record)));
        a.note(load(a.leaf(record)));
        a.digest(record);
    }
}

void written_by_each_item(Author& a, Draw draw) {
    for (const Place& record : record_parameters(a, draw)) {
        a.change(record);
        if (a.random.one_in(3)) a.barrier();
        if (a.random.one_in(2)) a.branch(a.condition(), [&] { a.change(record); });
        a.digest(record);
    }
}

void passed_on(Author& a) {
    const Place record = record_parameters(a, any_record).front();
    const Pointer address = address_of(record);
    const Function reader =
        a.helper(a.any_qualifiers(), {scalar_type(), {address.type, record.type}}, [&](const Function& self) {
            a.note(load(a.leaf(target(held(self.parameters[1])))));
            a.change(self.parameters[2]);
            a.digest(self.parameters[2]);
            a.give_sum(self);
        });
    a.note_call(reader, {address.value, load(record)});
    const Place stored = a.own_object(record.type, a.random.one_in(2) ? Space::Local : Space::Global);
    a.copy(stored, record);
    a.barrier();
    a.digest(stored);
}

// As many as the device takes. Some are written, which no other work-item may see.
void many_arguments(Author& a, Draw draw) {
    Value terms = 0;
    for (size_t count = 1;; ++count) {
        const Data type = draw(a);
        if (!a.has_room_for(type)) break;
        const Place argument = a.value_parameter(type);
        if (type->kind <= DataType::Kind::Vector && a.random.one_in(16)) a.change(argument);
        terms = terms * 3 + load(a.leaf(argument));
        if (count % 4 == 0) a.note(std::exchange(terms, 0));
    }
    a.note(terms);
}

Data any_value_type(Author& a) {
    const uint64_t kind = a.random.below(4);
    return kind == 0 ? small_struct(a) : kind == 1 ? any_vector(a) : any_scalar(a);
}

void null_pointers(Author& a) {
    for (const Space space : {Space::Global, Space::Constant}) {
        const Data type = any_scalar(a, false);
        const Pointer real = a.buffer(type, space, Object::Role::Input, 0, 8);
        const Pointer null = a.pointer_parameter(real.type, 0);
        const Place chosen = a.variable_at({choice(a.condition(), null.value, real.value), real.type});
        if (a.random.one_in(2)) a.barrier();
        for (const Pointer& each : {null, real, held(chosen), a.pointer_parameter(real.type, 0)}) {
            const Value read = load(element(each, a.index_below(8)));
            if (a.random.one_in(2)) {
                a.branch(
                    each.value, [&] { a.note(read); }, [&] { a.leave_mark(); });
            } else {
                a.note(choice(binary(each.value, "==", spelt("0", 0)), a.constant(), read));
            }
        }
    }
}

void same_buffer(Author& a) {
    const Pointer first = a.buffer(scalar_type(), Space::Global, Object::Role::Result, 1);
    std::vector<Place> views = {element(first, a.gid)};
    for (const Type type : {Type::UInt, Type::Int, Type::UChar}) {
        const Pointer again = a.pointer_parameter(pointer_to(scalar_type(type), Space::Global), first.value);
        views.push_back(element(again, type == Type::UChar ? a.gid * 4 + a.index_below(4) : a.gid));
    }
    for (int round = 0; round < 6; ++round) {
        a.random.shuffle(views);
        a.note(load(views[0]));
        a.assign(views[1], load(views[2]) + a.expression());
        a.note(load(views[0]));
        if (a.random.one_in(4)) a.barrier();
    }
}

// Their sizes are odd, so each needs aligning, and none may overlap another or the kernel's own array.
void several_locals(Author& a) {
    std::vector<Pointer> arrays = {a.shared_array(any_scalar(a), Space::Local)};
    for (int count = a.random.between(3, 4); count > 0; --count) {
        const Data type = count % 2 == 0 ? scalar_type(Type::UChar)
                          : count == 1   ? any_vector(a)
                                         : any_value_type(a);
        arrays.push_back(a.buffer(type, Space::Local, Object::Role::Scratch, 1, a.random.below(2)));
    }
    for (const Pointer& array : arrays) a.fill(element(array, a.lid));
    a.barrier(Space::Local);
    for (const Pointer& array : arrays) a.digest(element(array, a.neighbour()));
}

}  // namespace

void add_kernel_arguments(Catalogue& catalogue) {
    std::vector<Family> families;
    const auto add = [&](std::string_view shape, const char* situation, std::function<void(Author&)> write) {
        families.push_back({case_id("language", "kernel_arguments", shape, situation), std::move(write)});
    };
    std::vector<RecordShape> shapes = record_shapes();
    shapes.push_back({"large_struct", large_struct});
    for (const RecordShape& shape : shapes) {
        const Draw draw = shape.draw;
        add(shape.name, "read_through_an_index", [draw](Author& a) { read_through_an_index(a, draw); });
        add(shape.name, "written_by_each_item", [draw](Author& a) { written_by_each_item(a, draw); });
    }
    add("any_record", "passed_on", passed_on);
    add("many_scalars", "up_to_the_limit",
        [](Author& a) { many_arguments(a, [](Author& same) { return any_scalar(same); }); });
    add("many_types", "up_to_the_limit", [](Author& a) { many_arguments(a, any_value_type); });
    add("buffer_pointers", "some_null", null_pointers);
    add("buffer_pointers", "same_buffer_twice", same_buffer);
    add("local_pointers", "several_sizes", several_locals);
    add_families(
        catalogue,
        {"kernel-or-kernel",
         "a kernel gets each argument as it was set, and each work-item has its own copy of one that "
         "is passed by value"},
        std::move(families),
        {"buffer_pointers.same_buffer_twice",
         {"packed_struct.written_by_each_item", "padded_tail.written_by_each_item",
          "large_struct.written_by_each_item", "struct_with_vectors.written_by_each_item",
          "struct_with_array.read_through_an_index", "small_struct.read_through_an_index"}});
}

}  // namespace clcheck::forms
