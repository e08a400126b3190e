#include "harness/base/text.hpp"
#include "harness/catalogue/procedure.hpp"
#include "harness/steps/step.hpp"
#include "test_conformance/address_spaces/aggregates.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

constexpr size_t group_size = 4;
constexpr std::array named_spaces = {Space::Global, Space::Local, Space::Private};

// `p` leads to the work-item's value in the space that `which` names. The other two hold another value.
constexpr const char* pointing = R"(
const uint which = $which;
const $T value = ((global const $T*)$in0)[gid], other = ((global const $T*)$in1)[gid];
global $T* const in_global = (global $T*)$out0 + gid;
local $T* const in_local = &$cells[lid];
$T own;
private $T* const in_private = &own;
*in_global = which == 0 ? value : other;
*in_local = which == 1 ? value : other;
own = which == 2 ? value : other;
$T* const p = which == 0 ? ($T*)in_global : which == 1 ? ($T*)in_local : ($T*)in_private;
)";

// Gives the results of one work-item.
using Judge =
    std::function<void(Space which, std::span<const Scalar> value, std::span<const Scalar> other, Results&)>;

Script pointer_script(VectorType type, std::optional<size_t> fixed, const std::string& declarations,
                      const std::string& use, Type result_type, const Judge& judge) {
    const auto resolve = [&](const std::string& code) {
        return filled(code, {{"$which", fixed ? std::to_string(*fixed) : "$in2[gid]"}, {"$T", type.name()}});
    };
    const auto fill = [=](Stage& stage) {
        Column which(Type::UChar);
        std::array<Column, 2> given;
        for (Column& column : given)
            column = plain_values(type.element, stage.shape.items() * type.width, stage.random);
        Results results;
        for (size_t item = 0; item < stage.shape.items(); ++item) {
            which.push(fixed.value_or(item % 3));
            std::vector<Scalar> lanes;
            for (size_t lane = 0; lane < 2 * size_t{type.width}; ++lane)
                lanes.push_back(given[lane / type.width][item * type.width + lane % type.width]);
            judge(named_spaces[which[item].bits], std::span(lanes).first(type.width),
                  std::span(lanes).last(type.width), results);
        }
        for (const Column& column : {given[0], given[1], which}) stage.input(column);
        stage.scratch(given[0]);
        const size_t each = results.size() / which.size();
        stage.output(result_type, std::move(results), [which, each](size_t index) {
            return text("a pointer to {} memory, result {}", name_of(named_spaces[which[index / each].bits]),
                        index % each);
        });
    };
    return {{resolve(pointing + use)},
            fill,
            resolve(declarations),
            resolve(text("local $T $cells[{}];", group_size)),
            group_size * type.size()};
}

Script qualifier_script(Space space, VectorType type, std::optional<size_t> fixed) {
    const std::string use = text(
        "{0} $T* const r = to_{0}(p);\n((global uint*)$out1)[gid] = r == in_{0} ? 1 : r == NULL ? 0 : 2;",
        name_of(space));
    return pointer_script(type, fixed, "", use, Type::UInt,
                          [space](Space which, auto, auto, Results& results) {
                              Allowed allowed = Allowed::bits({Type::UInt, which == space ? 1U : 0U});
                              if (which != space)
                                  allowed.add_doubtful(Allowed::bits({Type::UInt, 2}),
                                                       "a pointer into another space was cast; the "
                                                       "specification does not say when that can be done");
                              results.emplace_back(allowed);
                          });
}

Script fence_script(VectorType type, std::optional<size_t> fixed) {
    const std::string use =
        "const cl_mem_fence_flags r = get_fence(p);\n"
        "const cl_mem_fence_flags needed = which == 0 ? CLK_GLOBAL_MEM_FENCE : which == 1 ? "
        "CLK_LOCAL_MEM_FENCE : 0;\n"
        "((global uint*)$out1)[gid] = r & ~(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE | "
        "CLK_IMAGE_MEM_FENCE) ? 2 : (r & needed) != needed;";
    return pointer_script(type, fixed, "", use, Type::UInt, [](Space, auto, auto, Results& results) {
        results.emplace_back(
            Allowed::bits({Type::UInt, 0})
                .add_doubtful(
                    Allowed::bits({Type::UInt, 1}),
                    "the fence is valid, but not of the pointer's space; the specification may ask no more"));
    });
}

// A function exchanges through the pointer; then the named pointers must see it, as must one that is cast
// back.
Script access_script(VectorType type, std::optional<size_t> fixed) {
    const std::string declaration =
        "$T $exchange($T* const* place, $T next) {\n    const $T old = **place;\n    **place = next;\n    "
        "return old;\n}";
    const std::string use =
        "global $T* const results = (global $T*)$out1 + 3 * gid;\nresults[0] = $exchange(&p, other);\n"
        "results[1] = which == 0 ? *in_global : which == 1 ? *in_local : own;\n*in_global = *in_local = own "
        "= value;\n"
        "results[2] = which == 0 ? *(global $T*)p : which == 1 ? *(local $T*)p : *(private $T*)p;";
    return pointer_script(type, fixed, declaration, use, type.element,
                          [](Space, auto value, auto other, Results& results) {
                              for (const auto lanes : {value, other, value}) {
                                  for (const Scalar lane : lanes) results.emplace_back(Allowed::bits(lane));
                              }
                          });
}

void add_pointers(Team& team) {
    const auto add = [&](const std::string& name, const char* statement, VectorType type,
                         const std::function<Script(std::optional<size_t>)>& write) {
        const auto about = topic({name}, "address-space-qualifier-functions", statement);
        for (size_t form = 0; form < 4; ++form) {
            const auto fixed = form == 0 ? std::nullopt : std::optional(form - 1);
            const bool is_plainest = type == VectorType{Type::Int};
            team.pieces.push_back(
                {case_id("address_spaces", name,
                         text("{}_{}", type.name(), fixed ? name_of(named_spaces[*fixed]) : "generic"),
                         "buffer"),
                 fixed         ? is_plainest ? Level::Quick : Level::Full
                 : is_plainest ? Level::Smoke
                               : Level::Quick,
                 3, about, type.element, [=](const Context&) { return write(fixed); },
                 needs({generic_address_space})});
        }
    };
    for (const VectorType type : {VectorType{Type::Int}, {Type::UChar}, {Type::Float, 4}}) {
        for (const Space space : named_spaces)
            add(text("to_{}", name_of(space)),
                "a generic pointer is cast to the space that it leads to, and else gives NULL", type,
                [=](auto fixed) { return qualifier_script(space, type, fixed); });
        add("get_fence", "get_fence gives a valid fence for the pointer", type,
            [=](auto fixed) { return fence_script(type, fixed); });
    }
    for (const Type element : all_types) {
        for (const VectorType type : {VectorType{element}, {element, 4}})
            add("generic_pointer", "a generic pointer reads and writes what the named one does", type,
                [=](auto fixed) { return access_script(type, fixed); });
    }
}

constexpr size_t table_size = 5;

std::string initialiser_of(const Column& values, VectorType type) {
    std::vector<std::string> elements;
    for (size_t first = 0; first < values.size(); first += type.width) {
        std::vector<std::string> lanes;
        for (unsigned lane = 0; lane < type.width; ++lane) lanes.push_back(literal_of(values[first + lane]));
        elements.push_back(type.width == 1 ? lanes[0] : text("({})({})", type.name(), join(lanes, ", ")));
    }
    return join(elements, ", ");
}

// The table's last element has no initialiser, and so is zero.
Script constant_script(VectorType type, std::string_view variant, const Context& context) {
    Random random(context.seed, "constant " + type.name());
    Column values = plain_values(type.element, (table_size - 1) * type.width, random);
    const std::string list = initialiser_of(values, type);
    while (values.size() < table_size * type.width) values.push(0);
    const bool is_member = variant == "in_struct";
    const std::string table =
        is_member ? text("constant struct {{ char before; {} at[{}]; }} $table = {{1, {{{}}}}};", type.name(),
                         table_size, list)
                  : text("constant {} $table[{}] = {{{}}};", type.name(), table_size, list);
    const auto fill = [type, values](Stage& stage) {
        Column picks(Type::UChar);
        Results results;
        for (size_t item = 0; item < stage.shape.items(); ++item) {
            picks.push(item % table_size);
            for (unsigned lane = 0; lane < type.padded_width(); ++lane)
                results.push_back(lane < type.width
                                      ? Allowed::bits(values[item % table_size * type.width + lane])
                                      : Allowed::anything(type.element));
        }
        stage.input(picks);
        stage.output(type.element, std::move(results));
    };
    Script script{
        {text("((global {}*)$out0)[gid] = $table{}[$in0[gid]];", type.name(), is_member ? ".at" : "")}, fill};
    (variant == "kernel_scope" ? script.locals : script.declarations) = table;
    script.constants = 1;
    return script;
}

void add_constants(Team& team) {
    const auto about = topic({"constant_table"}, "constant-or-constant",
                             "a constant array holds its initialisers, and zeros after them");
    size_t turn = 0;
    for (const Type element : all_types) {
        for (const unsigned width : all_widths) {
            for (const std::string_view variant : {"buffer", "kernel_scope", "in_struct"}) {
                const bool is_plain = variant == "buffer" && width == 1;

                team.pieces.push_back(
                    {case_id("address_spaces", "constant_table", VectorType{element, width}.name(), variant),
                     is_plain          ? Level::Smoke
                     : turn++ % 4 == 0 ? Level::Quick
                                       : Level::Full,
                     2, about, element, [=](const Context& context) {
                         return constant_script({element, width}, variant, context);
                     }});
            }
        }
    }
}

// One kernel reads and overwrites the variables, and another reads them again.
constexpr const char* variables = R"(
global $T $initialised[2] = {$list};
global $T $zeroed;
global $T* global $pointer = &$initialised[1];
global $T* $kept(void) {
    static global $T kept = $last;
    return &kept;
}
kernel void $read(global $T* out, uint first) {
    out[first] = $initialised[0];
    out[first + 1] = *$pointer;
    out[first + 2] = $zeroed;
    out[first + 3] = *$kept();
}
kernel void $rotate(void) {
    $zeroed = $initialised[0];
    $initialised[0] = *$kept();
    *$kept() = *$pointer;
    $pointer = &$zeroed;
}
)";

Procedure variable_procedure(VectorType type) {
    const auto values_of = [type](const Context& context, size_t count) {
        Random random(context.seed, text("variable {} {}", type.name(), count));
        return plain_values(type.element, count * type.width, random);
    };
    const auto source = [=](const Context& context) {
        return filled(variables, {{"$list", initialiser_of(values_of(context, 2), type)},
                                  {"$last", initialiser_of(values_of(context, 1), type)},
                                  {"$T", type.name()}});
    };
    const auto run = [=](Session& session) {
        const Column pair = values_of(session.context, 2);
        const Column kept = values_of(session.context, 1);
        std::vector<Allowed> results;
        for (const char which : std::string_view("abzkkaab")) {
            for (unsigned lane = 0; lane < type.width; ++lane)
                results.push_back(Allowed::bits(which == 'z'   ? whole(type.element, 0)
                                                : which == 'k' ? kept[lane]
                                                               : pair[(which - 'a') * type.width + lane]));
        }
        Trial trial;
        const BufferHandle out = trial.output(expect(std::move(results)),
                                              "four variables, before and after another kernel changes them");
        trial.launches = {{"read", {out, by_value(0)}, {1}, {1}},
                          {"rotate", {}, {1}, {1}},
                          {"read", {out, by_value(4)}, {1}, {1}}};
        session.run(std::move(trial));
    };
    return {case_id("address_spaces", "program_variable", type.name(), "buffer"),
            type == VectorType{Type::Int}                  ? Level::Smoke
            : (type.width == 1) == is_signed(type.element) ? Level::Quick
                                                           : Level::Full,
            12,
            {type.element},
            {{{"__opencl_c_program_scope_global_variables"}}},
            source,
            run};
}

}  // namespace

void add_address_spaces(Catalogue& catalogue) {
    for (const auto add : {add_pointers, add_constants, add_aggregates}) {
        Team team{[](const Limits& limits) { return std::vector{limits.grid({9}, {group_size})}; }};
        add(team);
        add_team(catalogue, std::move(team));
    }
    std::vector<Procedure> procedures;
    for (const Type element : all_types) {
        for (const unsigned width : {1, 4}) procedures.push_back(variable_procedure({element, width}));
    }
    add_procedures(
        catalogue, "program_variable",
        {"global-or-global",
         "a variable at program scope starts as it is initialised, and lasts from kernel to kernel"},
        std::move(procedures));
}

}  // namespace clcheck
