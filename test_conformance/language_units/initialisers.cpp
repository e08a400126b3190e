// Initialised objects in each address space, and compound literals.
#include <numeric>
#include <utility>

#include "test_conformance/language_units/filler.hpp"

namespace clcheck::language_units {
namespace {

using enum Layout::Kind;

enum class Home : uint8_t { Constant, Global, Private };

const Filler::Kinds numbers_only = {Number, Number, Number, Vector, Array, Struct};
const Filler::Kinds with_unions = {Number, Number, Vector, Text, Array, Struct, Union, Union};
const Filler::Kinds with_strings = {Text, Text, Truth, Truth, Number, Array, Struct};
const Filler::Kinds every_kind = {Number, Number, Truth, Vector, Text, Array, Array, Struct, Struct, Union};

std::string space_of(Home home) {
    return home == Home::Constant ? "constant " : home == Home::Global ? "global " : "";
}

// Puts a definition where that address space allows it.
void define(Form& form, Home home, const std::string& definition, size_t bytes,
            bool may_be_in_kernel = false) {
    if (home == Home::Constant) form.count_constant(bytes);
    if (home == Home::Private) {
        form.body += definition;
    } else if (may_be_in_kernel && form.random.one_in(3)) {
        form.outermost += (home == Home::Global ? "static " : "") + definition;
    } else {
        form.units[0] += (form.random.one_in(3) ? "static " : "") + definition;
    }
}

// Each turn must initialise the object again, whatever the turn before it has stored.
void in_two_turns(Form& form, const std::function<void()>& write) {
    const std::string before = std::exchange(form.body, "");
    write();
    form.body =
        text("{}for (uint turn = 0; turn < in[2]; ++turn) {{\n{}}}\n", before, indent(form.body, "    "));
}

void initialise(Form& form, Filler& filler, Home home, const Layout& layout) {
    filler.is_computed = home == Home::Private && !form.random.one_in(3);
    const auto write = [&] {
        const bool is_unsized = layout.kind == Array && form.random.one_in(3);
        const std::string declared = is_unsized ? filler.declaration(layout.part(0), "$x[]", space_of(home))
                                                : filler.declaration(layout, "$x", space_of(home));
        if (home == Home::Global && !is_unsized && form.random.one_in(6)) {
            filler.omit(layout);
            define(form, home, declared + ";\n", 0, true);
        } else {
            define(form, home, text("{} = {};\n", declared, filler.initialiser(layout, "", is_unsized)),
                   layout.most_bytes(), true);
        }
        if (is_unsized) form.probe("the size of an array", "sizeof $x / sizeof $x[0]", layout.count);
        filler.probe("$x");
        if (home != Home::Constant) filler.spoil("$x");
    };
    if (home == Home::Private && form.random.one_in(2)) return in_two_turns(form, write);
    write();
}

auto objects_of(Home home, const Filler::Kinds& kinds) {
    return [home, kinds](Form& form) {
        Filler filler(form, kinds);
        initialise(form, filler, home, filler.draw_aggregate(home == Home::Private ? 10 : 18));
    };
}

// Defines objects to point to, and gives ways of writing their addresses.
std::vector<Pointee> define_pointees(Form& form, Home home) {
    const auto first = static_cast<uint32_t>(form.random.between(1000, 9000));
    const int count = form.random.between(3, 9);
    Names values;
    std::vector<Pointee> pointees = {{"$a", first}};
    for (int place = 0; place < count; ++place) {
        values.push_back(std::to_string(first + place));
        pointees.push_back({form.random.pick(Names{text("$a + {}", place), text("&$a[{}]", place),
                                                   text("&$a[{}] - {}", count, count - place)}),
                            first + place});
    }
    define(form, home, text("{}uint $a[] = {{{}}};\n", space_of(home), join(values, ", ")),
           4 * values.size());
    if (form.random.one_in(2)) {
        define(form, home, text("{}uint $b = {};\n", space_of(home), first + 100), 4);
        pointees.insert(pointees.end(), 3, {"&$b", first + 100});
    } else {
        define(form, home,
               text("{}struct {{ uchar c; uint v[2], w; }} $b = {{1, {{{}, {}}}, {}}};\n", space_of(home),
                    first + 200, first + 201, first + 202),
               16);
        pointees.insert(pointees.end(),
                        {{"$b.v", first + 200}, {"&$b.v[1]", first + 201}, {"&$b.w", first + 202}});
    }
    return pointees;
}

// A plain table of pointers in every other form, and else pointers among other members.
auto pointers_in(Home home) {
    return [home](Form& form) {
        Filler filler(form, form.index % 2 == 0
                                ? Filler::Kinds{Pointer, Array}
                                : Filler::Kinds{Pointer, Pointer, Number, Array, Struct, Union});
        const Home pointed = form.random.one_in(3) ? Home::Constant : home;
        filler.pointee_space = pointed == Home::Private ? "private " : space_of(pointed);
        filler.pointees = define_pointees(form, pointed);
        initialise(form, filler, home, filler.draw_aggregate(form.index == 0 ? 1 : 14));
    };
}

// The elements of an array point to each other, in one random ring.
void ring_of_nodes(Form& form, Home home) {
    std::vector<uint32_t> order(form.random.between(2, 7));
    std::iota(order.begin(), order.end(), 0);
    form.random.shuffle(order);
    const std::string space = space_of(home);
    Names nodes(order.size());
    for (size_t place = 0; place < order.size(); ++place)
        nodes[order[place]] = text("{{{}, &$ring[{}]}}", 10 + place, order[(place + 1) % order.size()]);
    form.units[0] += text("struct $node {{ {} value; {}struct $node* next; }};\n",
                          name_of(form.random.pick(form.number_types())), space);
    define(form, home, text("{}struct $node $ring[{}] = {{{}}};\n", space, nodes.size(), join(nodes, ", ")),
           16 * nodes.size());
    const int steps = form.random.between(1, 12);
    form.body +=
        text("{}struct $node* at = &$ring[in[{}]];\nfor (uint n = 0; n < in[{}]; ++n) at = at->next;\n",
             space, order.front(), steps);
    form.probe("a given pointer", "(uint)at->value", 10 + steps % order.size());
}

// Pointers to string literals, and a pointer to those pointers.
void table_of_strings(Form& form) {
    Names strings(form.random.between(2, 3));
    Names written;
    for (std::string& each : strings) {
        for (int left = form.random.between(2, 9); left > 0; --left)
            each += static_cast<char>(form.random.between('a', 'z'));
        const size_t skipped = form.random.below(2);
        written.push_back(text("\"{}\"{}", each, skipped == 0 ? "" : " + 1"));
        form.count_constant(each.size() + 1);
        each.erase(0, skipped);
    }
    define(form, Home::Constant, text("constant char* constant $words[] = {{{}}};\n", join(written, ", ")),
           24);
    define(form, Home::Constant, "constant char* constant* constant $second = $words + 1;\n", 8);
    for (size_t word = 0; word < strings.size(); ++word) {
        for (const size_t place : {size_t{0}, strings[word].size() - 1, strings[word].size()})
            form.probe("a given pointer", text("$words[in[{}]][in[{}]]", word, place), strings[word][place]);
    }
    form.probe("a given pointer", "$second[in[0]][0]", strings[1][0]);
}

void literal_address(Form& form) {
    Filler filler(form, every_kind);
    filler.is_computed = form.random.one_in(2);
    const Layout layout = filler.draw(Struct, 8);
    in_two_turns(form, [&] {
        form.body += text("{0}* p = &({0}){1};\n", layout.name, filler.initialiser(layout));
        filler.probe("(*p)");
        filler.spoil("(*p)");
    });
}

void compound_literal(Form& form) {
    Filler filler(form, every_kind);
    filler.is_computed = !form.random.one_in(4);
    const Layout layout = filler.draw(form.random.one_in(4) ? Union : Struct, 8);
    const auto literal = [&] {
        filler.forget();
        return text("({}){}", layout.name, filler.initialiser(layout));
    };
    switch (form.index % 4) {
        case 0:
            form.body += text("{} x = {};\n", layout.name, literal());
            filler.spoil("x");
            form.body += text("x = {};\n", literal());
            return filler.probe("x");
        case 1: {
            const std::string argument = literal();
            filler.probe("x");
            form.units[0] += text("void $take(global uint* out, global const uint* in, {} x) {{\n{}}}\n",
                                  layout.name, indent(form.body, "    "));
            form.body = text("$take(out, in, {});\n", argument);
            return;
        }
        case 2:
            form.units[0] +=
                text("{} $make(global const uint* in) {{ return {}; }}\n", layout.name, literal());
            form.body += text("{} x = $make(in);\n", layout.name);
            return filler.probe("x");
        default:
            break;
    }
    // The literal is complete before the object that it reads is assigned.
    std::vector<int> from(form.random.between(2, 9));
    std::iota(from.begin(), from.end(), 0);
    Names before;
    Names after;
    for (const int place : from) before.push_back(Form::unknown(20 + place));
    form.random.shuffle(from);
    for (const int place : from) after.push_back(text("x.v[{}]", place));
    form.body += text("struct row {{ uint v[{}]; }} x = {{{{{}}}}};\nx = (struct row){{{{{}}}}};\n",
                      from.size(), join(before, ", "), join(after, ", "));
    for (size_t place = 0; place < from.size(); ++place)
        form.probe("a moved element", text("x.v[in[{}]]", place), 20 + from[place]);
    form.probe("an element", text("(uint[]){{{}}}[in[1]]", join(before, ", ")), 21);
}

}  // namespace

std::vector<Family> initialiser_families() {
    const std::string values =
        "an object holds what its initialiser gives, and zero in the parts that it omits";
    const std::string addresses =
        "an initialiser may hold the address of another object, or of a part of one";
    const std::string literals =
        "a compound literal is an object that is initialised each time it is reached";
    const auto rings_in = [](Home home) { return [home](Form& form) { ring_of_nodes(form, home); }; };
    const auto needing_globals = [](Family family) {
        family.has_globals = true;
        return family;
    };
    return {{"constant_aggregates", values, 8, objects_of(Home::Constant, numbers_only), Level::Smoke},
            {"constant_unions", values, 8, objects_of(Home::Constant, with_unions)},
            {"constant_strings_and_bools", values, 8, objects_of(Home::Constant, with_strings)},
            {"constant_addresses", addresses, 2, pointers_in(Home::Constant), Level::Quick, 5},
            {"constant_rings", addresses, 4, rings_in(Home::Constant), Level::Full, 2},
            {"string_addresses", addresses, 1, table_of_strings, Level::Quick, 3},
            needing_globals(
                {"global_objects", values, 12, objects_of(Home::Global, every_kind), Level::Quick, 6}),
            needing_globals({"global_addresses", addresses, 6, pointers_in(Home::Global)}),
            needing_globals({"global_rings", addresses, 4, rings_in(Home::Global), Level::Full, 2}),
            {"private_objects", values, 10, objects_of(Home::Private, every_kind), Level::Quick, 6},
            {"private_addresses", addresses, 6, pointers_in(Home::Private)},
            {"compound_literals", literals, 8, compound_literal, Level::Quick, 4},
            {"literal_addresses", literals, 4, literal_address, Level::Full, 2}};
}

}  // namespace clcheck::language_units
