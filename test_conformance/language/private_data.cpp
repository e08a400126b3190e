#include "test_conformance/language/family.hpp"
#include "test_conformance/language/records.hpp"

namespace clcheck::forms {
namespace {

using Types = std::vector<Data> (*)(Author&);

std::vector<Data> odd_bytes(Author& a) {
    std::vector<Data> types;
    for (const Type type : {Type::UChar, Type::Char, Type::UShort})
        types.push_back(array_of(scalar_type(type), 2 * a.random.below(8) + 1));
    return types;
}

// A driver that lays its work-items' copies side by side must keep each of them aligned.
std::vector<Data> mixed_alignments(Author& a) {
    return {odd_bytes(a).front(), array_of(any_vector(a), 2), array_of(any_scalar(a), 3)};
}

std::vector<Data> array_of_records(Author& a) {
    const Data record = a.random.one_in(2) ? small_struct(a) : any_record(a);
    return {array_of(record, 2 + a.random.below(2))};
}

std::vector<Data> rows_and_columns(Author& a) {
    const Data scalar = any_scalar(a);
    const Data row = array_of(scalar, 3 + a.random.below(5));
    return {array_of(row, 2 + a.random.below(4))};
}

void change_across_barriers(Author& a, const std::vector<Place>& objects) {
    for (const Place& each : objects) a.fill(each);
    const Body round = [&] {
        a.barrier();
        for (const Place& each : objects) a.change(each);
    };
    a.random.one_in(2) ? round() : a.uniform_loop(round);
    a.synchronise();
    for (const Place& each : objects) a.digest(each);
}

void declare_and_change(Author& a, Types draw, std::string_view qualifier = "") {
    std::vector<Place> objects;
    for (const Data& type : draw(a)) objects.push_back(a.variable(type, qualifier));
    change_across_barriers(a, objects);
}

// Only some elements are used, from the first to the last, which keeps the run short.
void large_array(Author& a, size_t bytes, bool waits) {
    // The specification has no limit on private memory. A device of the embedded profile may have little.
    if (a.device.embedded) bytes = std::min<size_t>(bytes, 512);
    const Data type = scalar_type(a.random.pick(std::array{Type::UChar, Type::UInt, Type::Float}));
    const size_t used = 9 + a.random.below(8);
    const size_t stride = bytes / type->size / (used - 1);
    const Place array = a.variable(array_of(type, stride * (used - 1) + 1));
    // From an index that is known only at run time, so that the array cannot shrink to those elements.
    const Value first = load(a.variable_with(a.here.varyings.front()));
    const auto each_used = [&](const std::function<void(const Place&, const Value&)>& action) {
        a.loop(Loop::Style::For, used, [&](const Loop& loop) {
            action(element(array, (first % used + loop.turn) % used * stride), loop.turn);
        });
    };
    each_used([&](const Place& place, const Value& turn) { a.assign(place, a.gid * 3 + turn); });
    if (waits) a.synchronise();
    a.change(element(array, a.index_below(used) * stride));
    each_used([&](const Place& place, const Value&) { a.note(load(place)); });
}

// Two arrays of one type, with values, and a way to point into either.
struct Targets {
    explicit Targets(Author& author) : a(author) {
        const Data type = a.random.one_in(3) ? small_struct(a) : any_scalar(a);
        for (const size_t count : {5, 7}) arrays.push_back(a.filled(array_of(type, count)));
    }

    // At least three elements follow.
    Pointer into(size_t array) { return address_of(element(arrays[array], a.index_below(2))); }

    void digest() {
        for (const Place& array : arrays) a.digest(array);
    }

    Author& a;
    std::vector<Place> arrays;
};

void chosen_pointer(Author& a) {
    Targets targets(a);
    const Place fixed = a.variable_at(targets.into(0));
    const Place chosen = a.variable_at(targets.into(0));
    a.branch(a.condition(a.random.one_in(3)), [&] { a.assign(chosen, targets.into(1).value); });
    a.barrier();
    a.change(target(held(chosen)));
    a.change(element(held(fixed), a.index_below(3)));
    a.synchronise();
    a.digest(target(held(chosen)));
    targets.digest();
}

void walking_pointers(Author& a) {
    Targets targets(a);
    const std::array pointers = {a.variable_at(targets.into(0)), a.variable_at(targets.into(1))};
    const Place spare = a.variable(pointers[0].type);
    a.uniform_loop([&] {
        a.change(target(held(pointers[0])));
        a.barrier();
        a.assign(spare, advanced(held(pointers[0]), 1).value);
        a.copy(pointers[0], pointers[1]);
        a.copy(pointers[1], spare);
    });
    a.digest(target(held(pointers[0])));
    targets.digest();
}

// The addresses are themselves in memory, where a compiler does not see what they point to.
void stored_pointers(Author& a) {
    Targets targets(a);
    const Place table = a.variable(array_of(targets.into(0).type, 3));
    for (size_t index = 0; index < 3; ++index) a.assign(element(table, index), targets.into(index % 2).value);
    const Place entry = a.variable_at(address_of(element(table, a.index_below(3))));
    a.barrier();
    a.change(target(held(element(table, a.index_below(3)))));
    a.assign(target(held(entry)), advanced(held(target(held(entry))), 1).value);
    a.synchronise();
    a.change(target(held(target(held(entry)))));
    targets.digest();
}

// Their lives do not overlap, so a compiler may give them the same memory.
void block_scopes(Author& a) {
    const Body scoped = [&] {
        a.scope(a.random.pick(mixed_alignments(a)), [&](const Place& array) {
            a.fill(array);
            if (!a.random.one_in(4)) a.barrier();
            a.change(array);
            a.digest(array);
        });
    };
    scoped();
    a.uniform_loop(scoped);
    a.branch(a.condition(true), scoped);
}

}  // namespace

void add_private_data(Catalogue& catalogue) {
    std::vector<Family> families;
    const auto add = [&](const char* shape, const char* situation,
                         const std::function<void(Author&)>& write) {
        families.push_back({case_id("language", "private_data", shape, situation), write});
    };
    const auto add_in_largest = [&](const char* shape, const char* situation,
                                    const std::function<void(Author&)>& write) {
        add(shape, situation, [write](Author& a) {
            a.use_largest_group();
            write(a);
        });
    };
    for (const auto& [name, types] : {std::pair<const char*, Types>{"odd_bytes", odd_bytes},
                                      {"mixed_alignments", mixed_alignments},
                                      {"array_of_records", array_of_records},
                                      {"rows_and_columns", rows_and_columns}})
        add(name, "across_barriers", [draw = types](Author& a) { declare_and_change(a, draw); });
    add_in_largest("odd_bytes", "in_largest_group", [](Author& a) { declare_and_change(a, odd_bytes); });
    add_in_largest("hundreds_of_bytes", "in_largest_group",
                   [](Author& a) { large_array(a, 200 + a.random.below(600), true); });
    add("kilobytes", "across_barriers",
        [](Author& a) { large_array(a, 4096 + a.random.below(12288), true); });
    add_in_largest("kilobytes", "in_largest_group",
                   [](Author& a) { large_array(a, 4096 + a.random.below(4096), true); });
    add_in_largest("kilobytes", "without_barrier",
                   [](Author& a) { large_array(a, 4096 + a.random.below(4096), false); });
    add("pointers_into_arrays", "chosen_before_barrier", chosen_pointer);
    add("pointers_into_arrays", "walking_in_a_loop", walking_pointers);
    add("pointers_into_arrays", "kept_in_memory", stored_pointers);
    add("volatile_scalars", "across_barriers", [](Author& a) {
        declare_and_change(
            a,
            [](Author& same) {
                return std::vector{scalar_type(), any_scalar(same), any_vector(same)};
            },
            "volatile ");
    });
    add("volatile_arrays", "across_barriers", [](Author& a) {
        declare_and_change(a, a.random.one_in(2) ? mixed_alignments : array_of_records, "volatile ");
    });
    add("block_scopes", "across_barriers", block_scopes);
    add_families(
        catalogue,
        {"private-or-private", "each work-item has its own private variables, which keep their values"},
        std::move(families),
        {"odd_bytes.across_barriers",
         {"rows_and_columns.across_barriers", "kilobytes.without_barrier", "volatile_scalars.across_barriers",
          "hundreds_of_bytes.in_largest_group"}});
}

}  // namespace clcheck::forms
