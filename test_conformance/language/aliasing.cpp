#include <numeric>

#include "harness/base/text.hpp"
#include "test_conformance/language/family.hpp"
#include "test_conformance/language/records.hpp"

// C lets the two sides of an assignment overlap only exactly. It lets an object be reached as its own type,
// with or without a sign, as bytes, and through a union or an aggregate that holds it.
namespace clcheck::forms {
namespace {

// In a struct, so that each work-item can have one in any memory.
Place filled_array(Author& a, const Data& element, size_t count, Space space) {
    return member(a.filled(a.record(DataType::Kind::Struct, {{array_of(element, count)}}), space), 0);
}

// A type that the host takes for a uint.
Data word_called(const char* name) {
    return std::make_shared<const DataType>(DataType{DataType::Kind::Scalar, name, 4, 4});
}

// Takes all the ways once, in any order.
void in_any_order(Author& a, std::vector<Body> ways) {
    a.random.shuffle(ways);
    for (const Body& way : ways) {
        way();
        if (a.random.one_in(6)) a.barrier();
    }
}

// `to = code`, whose value is put together from `parts` before any of `to` changes.
void assign_at_once(Author& a, const Place& to, const std::string& code, const std::vector<Place>& parts) {
    const Place whole = a.object(to.type, {"a temporary"});
    std::vector<Step> steps;
    for (const Place& part : parts) {
        const bool is_vector = to.type->kind == DataType::Kind::Vector;
        steps.push_back(copying(is_vector ? lane(whole, steps.size()) : member(whole, steps.size()), part));
    }
    steps.push_back(copying(to, whole));
    a.statement(text("{} = {};", to.code, code), steps);
}

void permute_lanes(Author& a, const Place& vector) {
    std::vector<size_t> order(vector.type->count);
    std::iota(order.begin(), order.end(), 0);
    a.random.shuffle(order);
    std::string code = vector.code + ".s";
    std::vector<Place> lanes;
    for (const size_t index : order) {
        code += text("{:x}", index);
        lanes.push_back(lane(vector, index));
    }
    assign_at_once(a, vector, code, lanes);
}

// A compiler may make one move of it, or a repeated pattern if it copies upwards from the start.
void shift_elements(Author& a, const Place& array) {
    const size_t distance = 1 + a.random.below(2);
    const size_t count = array.type->count - distance;
    const bool is_backward = a.random.one_in(2);
    const bool moves_up = a.random.one_in(2);
    a.loop(Loop::Style::For, count, [&](const Loop& loop) {
        const Value low = is_backward ? binary(count - 1, "-", loop.turn) : loop.turn;
        a.copy(element(array, moves_up ? low + distance : low),
               element(array, moves_up ? low : low + distance));
    });
}

void member_copies(Author& a, Space space) {
    const Data part = a.random.one_in(3) ? union_of_views(a) : small_struct(a);
    const Data pair = a.record(DataType::Kind::Struct, {{part}, {part}});
    const Data type = a.record(DataType::Kind::Struct, {{pair}, {array_of(part, 4)}, {any_vector(a)}});
    const Place whole = a.filled(type, space);
    const Place both_parts = member(whole, 0);
    const auto any_part = [&] {
        return a.random.one_in(3) ? member(both_parts, a.random.below(2))
                                  : element(member(whole, 1), a.index_below(4));
    };
    const Body maybe_to_itself = [&] {
        const Place to = element(member(whole, 1), a.index_below(4));
        a.copy(to, element(member(whole, 1), a.index_below(4)));
    };
    const Body swap = [&] {
        const std::array sides = {any_part(), any_part(), a.variable(part)};
        a.together([&] {
            for (size_t index = 0; index < 3; ++index) a.copy(sides[(index + 2) % 3], sides[index]);
        });
    };
    const Body chosen = [&] {
        const std::array sides = {any_part(), any_part()};
        a.assign(sides[0], choice(a.condition(), load(sides[1]), load(sides[0])));
    };
    const Body literal = [&] {
        const std::vector parts = {member(both_parts, 1), member(both_parts, 0)};
        assign_at_once(a, both_parts, text("({}){{{}, {}}}", pair->name, parts[0].code, parts[1].code),
                       parts);
    };
    in_any_order(a,
                 {maybe_to_itself, swap, chosen, literal, [&] { a.change(any_part()); },
                  [&] { permute_lanes(a, member(whole, 2)); }, [&] { shift_elements(a, member(whole, 1)); }});
    a.digest(whole);
}

void union_views(Author& a, Space space) {
    for (int count = 0; count < 2; ++count) {
        const Place viewed = a.filled(union_of_views(a), space);
        const Body write = [&] { a.change(viewed); };
        const Body read = [&] { a.note(load(a.leaf(viewed))); };
        in_any_order(a, {write, write, read, read, [&] { a.branch(a.condition(), write); }});
        a.digest(viewed);
    }
}

// Reads through one, writes through the next, and reads again, so that a stale value shows.
void interleave(Author& a, std::vector<Place> views, int rounds) {
    for (int round = 0; round < rounds; ++round) {
        a.random.shuffle(views);
        const Value seen = load(a.leaf(views[0]));
        a.note(seen);
        a.change(views[1]);
        if (a.random.one_in(6)) a.barrier();
        a.note(seen);
    }
}

void cast_pointers(Author& a, Space space) {
    const Type type = unsigned_of(any_scalar(a, false)->scalar);
    const Data first = a.random.one_in(2) ? vector_type(type, 4) : array_of(scalar_type(type), 4);
    const Place whole = a.filled(a.record(DataType::Kind::Struct, {{first}}), space);
    const auto view = [&](Type as) {
        Pointer pointer = address_of(whole);
        if (a.random.one_in(2)) pointer = cast(pointer, pointer_to(word_called("void"), space));
        pointer = held(a.variable_at(cast(pointer, pointer_to(scalar_type(as), space))));
        return element(pointer, a.index_below(whole.type->size / size_of(as)));
    };
    interleave(a, {whole, view(type), view(signed_of(type)), view(Type::UChar)}, 6);
    a.digest(whole);
}

// Only the way there and back is defined, so the integer is hidden, chosen and restored, but never advanced.
void through_integers(Author& a) {
    for (const Space space : {Space::Private, Space::Local, Space::Global}) {
        const Place array = filled_array(a, any_scalar(a), 4, space);
        const std::array pointers = {address_of(element(array, a.index_below(4))),
                                     address_of(element(array, a.index_below(4)))};
        const Data& type = pointers[0].type;
        const std::string nothing = pointer_to(word_called("void"), space)->name;
        const auto as_integer = [&](const Pointer& pointer) {
            return spelt(text("(uintptr_t)({}){}", nothing, pointer.value.code), pointer.value);
        };
        const Place kept = a.variable(word_called("uintptr_t"), a.random.one_in(2) ? "volatile " : "");
        const Value key = a.here.varyings.front();
        a.assign(kept, choice(a.condition(), as_integer(pointers[0]), as_integer(pointers[1])) ^ key);
        if (a.random.one_in(2)) a.barrier();
        const Value restored = load(kept) ^ key;
        const Pointer back{spelt(text("(({})({}){})", type->name, nothing, restored.code), restored), type};
        interleave(a, {array, target(back)}, 2);
        a.note(choice(binary(back.value, "==", pointers[0].value), 1, 2));
        a.digest(array);
    }
}

void maybe_equal(Author& a, Space space) {
    const Data type = a.random.one_in(2) ? small_struct(a) : any_scalar(a);
    const Place array = filled_array(a, type, 2, space);
    const Data pointer = pointer_to(type, space);
    const Function callee =
        a.helper(a.any_qualifiers(), {scalar_type(), {pointer, pointer}}, [&](const Function& self) {
            const std::array sides = {target(held(self.parameters[1])), target(held(self.parameters[2]))};
            interleave(a, {sides[0], sides[1]}, 2);
            a.copy(sides[0], sides[1]);
            a.give_sum(self);
        });
    for (int count = 0; count < 2; ++count)
        a.note_call(callee, {address_of(element(array, a.index_below(2))).value,
                             address_of(element(array, a.index_below(2))).value});
    a.digest(array);
}

void generic_pointers(Author& a, bool is_passed) {
    const Data type = a.random.one_in(2) ? small_struct(a) : any_scalar(a);
    const Data generic = pointer_to(type, Space::Generic);
    std::vector<Place> objects;
    for (const Space space : {Space::Private, Space::Local, Space::Global})
        objects.push_back(a.filled(type, space));
    const auto address = [&](size_t index) { return cast(address_of(objects[index]), generic).value; };
    const Place table = a.variable(array_of(generic, 3));
    for (size_t index = 0; index < 3; ++index) a.assign(element(table, index), address(index));
    const Place chosen = a.variable(generic);
    a.random.shuffle(objects);
    a.assign(chosen, choice(a.condition(), address(0), address(1)));
    a.branch(a.condition(), [&] { a.assign(chosen, address(2)); });
    a.barrier();
    const Pointer looked_up = held(element(table, a.index_below(3)));
    if (is_passed) {
        const Function callee =
            a.helper(a.any_qualifiers(), {generic, {generic, generic}}, [&](const Function& self) {
                a.change(target(held(self.parameters[1])));
                a.give(self, choice(a.condition(), load(self.parameters[1]), load(self.parameters[2])));
            });
        a.call(callee, {a.expression(), load(chosen), looked_up.value}, chosen);
        a.call(callee, {a.expression(), address(0), load(chosen)}, chosen);
    }
    interleave(a, {target(held(chosen)), target(looked_up), objects[0]}, 3);
    for (const Place& each : objects) a.digest(each);
}

}  // namespace

void add_aliasing(Catalogue& catalogue) {
    std::vector<Family> families;
    const auto id = [](const char* shape, const char* situation) {
        return case_id("language", "aliasing", shape, situation);
    };
    using Write = void (*)(Author&, Space);
    for (const auto& [shape, function] : {std::pair<const char*, Write>{"member_copies", member_copies},
                                          {"union_views", union_views},
                                          {"cast_pointers", cast_pointers},
                                          {"pointers_maybe_equal", maybe_equal}}) {
        const Write write = function;
        families.push_back(
            {id(shape, "in_private_memory"), [write](Author& a) { write(a, Space::Private); }});
        families.push_back({id(shape, "in_local_memory"), [write](Author& a) { write(a, Space::Local); }});
        families.push_back({id(shape, "in_global_memory"), [write](Author& a) { write(a, Space::Global); }});
    }
    families.push_back({id("pointers_as_integers", "there_and_back"), through_integers});
    for (const bool is_passed : {false, true})
        families.push_back(
            {id("generic_pointers", is_passed ? "passed_and_returned" : "chosen_at_run_time"),
             [is_passed](Author& a) { generic_pointers(a, is_passed); }, 1,
             [](const Capabilities& device) { return generic_address_space.unmet_by(device); }});
    add_families(catalogue,
                 {"aliasing-rules", "a store shows through every lvalue by which the object may be reached"},
                 std::move(families),
                 {"union_views.in_private_memory",
                  {"member_copies.in_local_memory", "pointers_maybe_equal.in_private_memory",
                   "union_views.in_global_memory", "cast_pointers.in_local_memory",
                   "pointers_maybe_equal.in_local_memory"}});
}

}  // namespace clcheck::forms
