// Programs of several units, which share functions and data.
#include <bit>

#include "test_conformance/language_units/forms.hpp"

namespace clcheck::language_units {
namespace {

// A type that carries bits of a number from one unit to another: a scalar, a vector or a struct.
class Carrier {
  public:
    Carrier(Form& form, const std::string& struct_name) {
        const std::vector<Type> types = form.number_types();
        is_struct_ = form.random.one_in(3);
        if (!is_struct_) {
            const Type element = form.random.pick(types);
            lanes_.assign(form.random.one_in(2) ? 1 : form.random.pick(vector_widths), element);
            name = VectorType{element, static_cast<unsigned>(lanes_.size())}.name();
            return;
        }
        std::string members;
        for (int left = form.random.pick(std::array{1, 2, 2, 3, 4, 9}); left > 0; --left) {
            lanes_.push_back(form.random.pick(types));
            members += text("{} s{:x}; ", name_of(lanes_.back()), lanes_.size() - 1);
        }
        name = struct_name;
        definition = text("typedef struct {{ {}}} {};\n", members, name);
    }

    // Signed lanes are negative half of the time, so that a missing sign extension shows.
    std::string packed(const std::string& number) const {
        Names values;
        for (size_t lane = 0; lane < lanes_.size(); ++lane)
            values.push_back(text("({})((int)({} >> {} & 255){})", name_of(lanes_[lane]), number, lane,
                                  is_signed(lanes_[lane]) ? " - 128" : ""));
        return is_struct_ ? text("({}){{{}}}", name, join(values, ", "))
                          : text("({})({})", name, join(values, ", "));
    }

    std::string unpacked(const std::string& variable) const {
        if (!is_struct_ && lanes_.size() == 1) return text("(uint)(int){}", variable);
        Names terms;
        for (size_t lane = 0; lane < lanes_.size(); ++lane)
            terms.push_back(text("{}u * (int){}.s{:x}", lane + 1, variable, lane));
        return text("({})", join(terms, " + "));
    }

    // What is unpacked where that number was packed.
    uint32_t carried(uint32_t number) const {
        uint32_t sum = 0;
        for (uint32_t lane = 0; lane < lanes_.size(); ++lane)
            sum += (lane + 1) * ((number >> lane & 255) - (is_signed(lanes_[lane]) ? 128 : 0));
        return sum;
    }

    std::string name;
    std::string definition;

  private:
    std::vector<Type> lanes_;
    bool is_struct_;
};

size_t unit_beside(Form& form, size_t unit) {
    return (unit + 1 + form.random.below(form.unit_count - 1)) % form.unit_count;
}

// Defines `uint $NAME(uint x)` in a unit, for the kernel to call with that number.
void probe_unit(Form& form, size_t unit, const std::string& kind, const std::string& name,
                const std::string& statements, int x, uint32_t value) {
    form.units[unit] += text("uint ${}(uint x) {{ {} }}\n", name, statements);
    if (unit != 0)
        form.units[0] += text("{}uint ${}(uint x);\n", form.random.one_in(2) ? "extern " : "", name);
    form.probe(kind, text("${}({})", name, Form::unknown(x)), value);
}

void shared_function(Form& form) {
    const size_t home = form.any_unit();
    const size_t caller = unit_beside(form, home);
    const int x = form.random.between(1, Form::inputs - 1);
    const Carrier result(form, "$result");
    std::string types = result.definition;
    std::string variables;
    Names parameters;
    Names arguments;
    Names terms;
    uint32_t sum = 0;
    for (int place = 0, count = form.random.pick(std::array{1, 2, 3, 7}); place < count; ++place) {
        const Carrier each(form, text("$type{}", place));
        const uint32_t factor = form.random.between(1000, 99999);
        const bool is_pointer = form.random.one_in(5);
        types += each.definition;
        variables += text("{} p{} = {}; ", each.name, place, each.packed(text("x * {}", factor)));
        parameters.push_back(text("{}{} p{}", each.name, is_pointer ? "*" : "", place));
        arguments.push_back(text("{}p{}", is_pointer ? "&" : "", place));
        terms.push_back(text("{} * {}", place + 1,
                             each.unpacked(is_pointer ? text("(*p{})", place) : text("p{}", place))));
        sum += (place + 1) * each.carried(x * factor);
    }
    const std::string head = text("{}{} $shared({})", types, result.name, join(parameters, ", "));
    form.units[home] += text("{} {{\n    const uint sum = {};\n    return {};\n}}\n", head,
                             join(terms, " + "), result.packed("sum"));
    form.units[caller] += head + ";\n";
    probe_unit(form, caller, "a call of another unit", "call",
               text("{}const {} r = $shared({}); return {};", variables, result.name, join(arguments, ", "),
                    result.unpacked("r")),
               x, result.carried(sum));
}

// Each unit has its own thing of one name. In one of them it may be external.
void static_name(Form& form) {
    const size_t external = form.random.below(2 * form.unit_count);
    for (size_t unit = 0; unit < form.unit_count; ++unit) {
        const int own = form.random.between(100, 999);
        const int x = form.random.between(0, 2);
        const std::string linkage = unit == external ? "" : "static ";
        std::string& source = form.units[unit];
        std::string statements;
        switch (form.index % 4) {
            case 0:
                source += text("{}constant uint $own[{}] = {{{}, {}, {}}};\n", linkage, 3 + unit, own,
                               own + 1, own + 2);
                form.count_constant(4 * (3 + unit));
                statements = "return $own[x];";
                break;
            case 1:
                source += text("struct $own {{ {} before[{}]; uint v[3]; }};\n",
                               name_of(form.random.pick(form.number_types())), 1 + unit);
                source += text("{}uint $read(struct $own* p, uint x) {{ return p->v[x]; }}\n", linkage);
                statements = text("struct $own s = {{.v = {{{}, {}, {}}}}}; return $read(&s, x);", own,
                                  own + 1, own + 2);
                break;
            default:
                source += text("{}{}uint $own({} x) {{ return x + {}; }}\n", linkage,
                               linkage.empty()
                                   ? ""
                                   : form.random.pick(Names{"", "inline ", "__attribute__((noinline)) "}),
                               unit % 2 == 0 ? "uint" : "uchar", own);
                statements = "return $own(x);";
        }
        probe_unit(form, unit, "a unit's own", text("in_unit{}", unit), statements, x, own + x);
    }
}

// One unit defines an array, and the others declare it. It gives the first value; each further one is 1 more.
uint32_t define_shared_array(Form& form, const std::string& type, size_t home, bool is_zero) {
    const uint32_t first = form.random.between(1, 100);
    form.units[home] +=
        is_zero ? text("{} $data[4];\n", type)
                : text("{} $data[] = {{{}, {}, {}, {}}};\n", type, first, first + 1, first + 2, first + 3);
    for (size_t unit = 0; unit < form.unit_count; ++unit) {
        if (unit != home || form.random.one_in(3))
            form.units[unit] += text("extern {} $data[{}];\n", type, form.random.one_in(2) ? "4" : "");
    }
    return first;
}

uint32_t define_constant_array(Form& form, const std::string& type, size_t home) {
    form.count_constant(32);
    return define_shared_array(form, type, home, false);
}

std::string number_type_in(Form& form, const char* space) {
    return text("{} {}", space, name_of(form.random.pick(form.number_types())));
}

void extern_constant(Form& form) {
    const std::string type = number_type_in(form, "constant");
    const size_t home = form.any_unit();
    const size_t reader = unit_beside(form, home);
    const int x = form.random.between(0, 3);
    if (form.index % 3 == 2) {
        form.units[home] += text("{} $one = {};\n", type, 50 + x);
        form.count_constant(8);
        return probe_unit(form, reader, "data of another unit", "read",
                          text("extern {} $one; return (uint)$one + x;", type), x, 50 + 2 * x);
    }
    const uint32_t first = define_constant_array(form, type, home);
    probe_unit(form, reader, "data of another unit", "read", "return (uint)$data[x];", x, first + x);
    form.units[home] += text("{}* $where(void) {{ return $data; }}\n", type);
    form.units[reader] += text("{}* $where(void);\n", type);
    probe_unit(form, reader, "an address in two units", "compare", "return (uint)(&$data[x] - $where());", x,
               x);
}

void extern_global(Form& form) {
    const std::string type = number_type_in(form, "global");
    const bool is_zero = form.random.one_in(3);
    const uint32_t first = define_shared_array(form, type, form.any_unit(), is_zero);
    const size_t writer = form.any_unit();
    const int x = form.random.between(0, 3);
    const uint32_t changed = (is_zero ? 0 : first + x) + 9;
    probe_unit(form, writer, "data of another unit", "change", "return (uint)($data[x] += 9);", x, changed);
    probe_unit(form, unit_beside(form, writer), "data that another unit wrote", "read",
               "return (uint)$data[x];", x, changed);
    for (size_t unit = 0; unit < form.unit_count; ++unit) {
        const std::string counter = text("static global uint $count = {};", 10 * unit);
        const bool is_inside = form.random.one_in(2);
        if (!is_inside) form.units[unit] += counter + "\n";
        probe_unit(form, unit, "a unit's own", text("count{}", unit),
                   (is_inside ? counter + " " : "") + "return $count += x;", 3, 10 * unit + 3);
        form.probe("a unit's own", text("$count{}(in[2])", unit), 10 * unit + 5);
    }
}

// An initialiser holds addresses that only the linker knows.
void extern_address(Form& form) {
    const size_t home = form.any_unit();
    const size_t holder = unit_beside(form, home);
    const std::string type = number_type_in(form, "constant");
    const uint32_t first = define_constant_array(form, type, home);
    const std::array places = {form.random.between(0, 3), form.random.between(0, 3)};
    const int x = form.random.between(0, 1);
    form.units[holder] +=
        text("{}* constant $table[] = {{$data + {}, &$data[{}]}};\n", type, places[0], places[1]);
    form.count_constant(16);
    const size_t reader = form.any_unit();
    form.units[reader] += text("extern {}* constant $table[];\n", type);
    probe_unit(form, reader, "a given pointer", "read", "return (uint)*$table[x];", x, first + places[x]);
}

// One unit has the external definition, in each way that C99 has of making one. A call may use either.
void inline_definition(Form& form) {
    const uint32_t factor = form.random.between(2, 999);
    const std::string head = "uint $f(uint x)";
    const std::string defined = text("{} {{ return x * {} + 1; }}\n", head, factor);
    const Names externals = {"extern inline " + defined, text("inline {}extern {};\n", defined, head),
                             defined, text("{};\ninline {}", head, defined),
                             text("inline {}extern inline {};\n", defined, head)};
    const size_t home = form.any_unit();
    const size_t inliner = unit_beside(form, home);
    for (size_t unit = 0; unit < form.unit_count; ++unit) {
        form.units[unit] += unit == home ? externals[form.index % externals.size()]
                            : unit == inliner || form.random.one_in(2) ? "inline " + defined
                                                                       : head + ";\n";
        const int x = form.random.between(1, 60);
        probe_unit(form, unit, "an inline function", text("in_unit{}", unit), "return $f(x);", x,
                   x * factor + 1);
    }
}

// What a driver rewrites in a kernel, it must also rewrite in the functions of other units.
void work_items_in_unit(Form& form) {
    const size_t home = unit_beside(form, 0);
    const int x = form.random.between(2, 60);
    if (form.index % 3 == 0) {
        const std::string query =
            form.random.pick(Names{"get_global_id", "get_local_id", "get_local_size", "get_global_size",
                                   "get_group_id", "get_num_groups"});
        form.units[home] += text("size_t $ask(uint axis) {{ return {}(axis); }}\n", query);
        form.units[0] += "size_t $ask(uint axis);\n";
        form.probe("a work-item function", text("$ask(in[0]) == {}(0)", query), 1);
        return probe_unit(form, home, "a built-in", "count", "return popcount(x) + (uint)fabs(-(float)x);", x,
                          std::popcount<unsigned>(x) + x);
    }
    // Each work-item reads what its neighbour wrote, and clears its own place, or a later launch could find
    // the right value there without a barrier. The function may be a kernel.
    const std::string head = text("{}void $pass(local uint* tile, global uint* out, uint x)",
                                  form.index % 3 == 1 ? "" : "kernel ");
    form.units[home] += text(
        "{} {{\n    const size_t next = (get_local_id(0) + {}) % get_local_size(0);\n"
        "    tile[get_local_id(0)] = x + get_local_id(0);\n    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    *out = tile[next] - next;\n    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    ((volatile local uint*)tile)[get_local_id(0)] = 0;\n}}\n",
        head, form.random.between(1, 3));
    form.units[0] += head + ";\n";
    form.outermost += "local uint $tile[4];\n";
    form.body += text("$pass($tile, out + {}, {});\n", form.probes.size(), Form::unknown(x));
    form.probes.push_back({"a value from across a barrier in another unit", static_cast<uint32_t>(x)});
}

}  // namespace

std::vector<Family> linking_families() {
    std::vector<Family> families = {
        {"shared_functions", "a function of another unit gets its arguments and returns its result", 8,
         shared_function, Level::Quick, 6},
        {"static_names", "a static name and a struct's tag belong to their unit alone", 8, static_name},
        {"extern_constants", "an extern declaration refers to the one object that another unit defines", 6,
         extern_constant},
        {.name = "extern_globals",
         .rule = "units share an external variable, and each has its own static ones",
         .forms = 4,
         .draw = extern_global,
         .has_globals = true},
        {"extern_addresses", "an initialiser may hold the address of an object of another unit", 4,
         extern_address, Level::Full, 3},
        {"inline_definitions", "an inline definition is not external, and may stand beside one that is", 5,
         inline_definition, Level::Quick, 4},
        {.name = "work_items_in_units",
         .rule = "a function or kernel of another unit may use work-item functions, built-ins and barriers",
         .forms = 3,
         .draw = work_items_in_unit,
         .group_size = 4}};
    for (Family& family : families) family.is_linked = true;
    return families;
}

}  // namespace clcheck::language_units
