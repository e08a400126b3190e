// The preprocessor's directives, and the macros that a compiler defines.
#include "test_conformance/language_units/forms.hpp"

namespace clcheck::language_units {
namespace {

// %A and %B are numbers of two digits.
struct Expansion {
    const char* kind;
    const char* directives;
    const char* expression;
    uint32_t (*value)(uint32_t a, uint32_t b);
    int since = 120;
};

uint32_t first_of(uint32_t a, uint32_t /*b*/) { return a; }
uint32_t sum_of(uint32_t a, uint32_t b) { return a + b; }
uint32_t digits_of(uint32_t a, uint32_t b) { return 100 * a + b; }

const std::vector<Expansion> expansions = {
    {"text without parentheses", "#define $S %A + %B\n", "$S * 2",
     [](uint32_t a, uint32_t b) { return a + 2 * b; }},
    {"pasted digits", "#define $P(a, b) a##b\n", "$P(%A, %B)", digits_of},
    {"pasting after expansion", "#define $P(a, b) a##b\n#define $Q(a, b) $P(a, b)\n#define $N %A\n",
     "$Q($N, %B)", digits_of},
    {"pasting before expansion", "#define $P(a, b) a##b\n#define $N %B\n#define $N1 %A\n", "$P($N, 1)",
     first_of},
    {"a pasted type and built-in", "#define $V(t, n) convert_##t##n((int##n)(%A, %B))\n", "$V(uint, 2).x",
     first_of},
    {"a pasted operator", "#define $O(a, b) a##b\n", "%A $O(<, <) 2",
     [](uint32_t a, uint32_t) { return 4 * a; }},
    {"an empty argument", "#define $E(a, b, c) a b##c\n", "$E(, %A, ) + $E(%B, , )", sum_of},
    {"a string of an argument", "#define $T(a) #a\n", "sizeof $T(  %A   +  \"\\n\"  ) + %B",
     [](uint32_t, uint32_t b) { return 10 + b; }},
    {"a macro that names itself", "enum { $R = %A };\n#define $R ($R + %B)\n", "$R", sum_of},
    {"macros that name each other", "enum { $X = %A };\n#define $X ($Y + %B)\n#define $Y $X\n", "$X", sum_of},
    {"a name without arguments", "enum { $F = %A };\n#define $F(a) a\n", "$F + $F (%B)", sum_of},
    {"arguments from after the expansion", "#define $G $F\n#define $F(a) (a + %A)\n", "$G(%B)", sum_of},
    {"commas in parentheses", "#define $L(a, b) a.x + b\n", "$L(((uint2)(%A, 1)), max(1, %B))", sum_of},
    {"a new definition", "#define $D 1\n#define $U $D\n#undef $D\n#define $D %A\n#define $D  %A\n", "$U",
     first_of},
    {"a blank before the parenthesis", "enum { $p = %A };\n#define $W ($p) + %B\n", "$W", sum_of},
    {"a built-in's name", "#define $C(f) f(%A, %A + %B)\n", "$C(max)", sum_of},
    {"an unknown pragma", "#pragma $nothing %A\n#\n#define $H _Pragma(\"$nothing\") %A\n", "$H", first_of},
    {"variable arguments", "#define $V(f, ...) f(__VA_ARGS__)\n#define $I(a, b) a * 100 + b\n",
     "$V($I, %A, %B)", digits_of, 300}};

const std::vector<Expansion> spellings = {
    {"digraphs", "%:define $P(a, b) a%:%:b\nuint $f(void) <% uint v<:1:> = <%%A%>; return v<:0:>; %>\n",
     "$P(%B, 0) / 10 + $f()", sum_of},
    {"trigraphs", "?\?=define $T ?\?/\n(%A ?\?! 0)\nuint $f(void) ?\?< return %B ?\?' 0; ?\?>\n", "$T + $f()",
     sum_of},
    {"a comment that goes on", "#define $V %A\n// one \\\n#undef $V\n", "$V", first_of},
    {"a directive in a comment", "/* one\n#error two\n*/ #define $V %A /* three\n four */ + %B\n", "$V",
     sum_of},
    {"comment marks in a string", "#define $V sizeof \"/* // \"\n", "$V - 7 + %A /* \" */", first_of},
    {"blanks in a directive", " \t# \tdefine\t$V(\ta\t)\ta\n\f\v\n", "$V(%A)", first_of},
    {"a keyword in a string and a comment",
     "// kernel void $k(void) {\n#define $V sizeof \"kernel void k()\"\n", "$V - 16 + %A", first_of}};

void expand(Form& form, const Expansion& row, bool may_splice) {
    if (form.language < row.since) return;
    const int a = form.random.between(10, 99);
    const int b = form.random.between(10, 99);
    const Names numbers = {std::to_string(a), std::to_string(b)};
    form.units[0] = filled(row.directives, numbers);
    // Lines are joined before anything else is read, so one may be broken anywhere.
    if (may_splice && form.random.one_in(2))
        form.units[0].insert(form.random.below(form.units[0].size()), "\\\n");
    form.probe(row.kind, filled(row.expression, numbers), row.value(a, b));
}

// Each macro calls the one before it, once or twice, and mixes its arguments.
void nested_macros(Form& form) {
    std::function<uint32_t(uint32_t, uint32_t)> value = [](uint32_t a, uint32_t b) { return a - b; };
    form.units[0] = "#define $M0(a, b) ((a) - (b))\n";
    const int depth = form.random.between(2, 5);
    for (int level = 1; level <= depth; ++level) {
        const uint32_t k = form.random.between(2, 9);
        const bool is_twice = form.random.one_in(2);
        form.units[0] += filled(is_twice ? "#define $M%A(a, b) $M%B($M%B(b, %Cu), a)\n"
                                         : "#define $M%A(b, a) $M%B((a) * %Cu, b)\n",
                                {std::to_string(level), std::to_string(level - 1), std::to_string(k)});
        value = [=](uint32_t a, uint32_t b) { return is_twice ? value(value(b, k), a) : value(b * k, a); };
    }
    form.probe("nested macros", text("$M{0}(in[3], $M{0}(5u, 7u))", depth), value(3, value(5, 7)));
}

struct Condition {
    std::string written;
    int64_t value;
};

Condition draw_condition(Form& form, int depth) {
    Random& random = form.random;
    if (depth == 0) {
        const int number = random.between(0, 9);
        return random.pick(std::vector<Condition>{{std::to_string(number), number},
                                                  {text("{:#x}", number + 9), number + 9},
                                                  {text("0{:o}", number + 5), number + 5},
                                                  {"$SEVEN", 7},
                                                  {"$ABSENT", 0},
                                                  {"defined $SEVEN", 1},
                                                  {"defined($EMPTY)", 1},
                                                  {"!defined $ABSENT", 1},
                                                  {"('b' - 'a')", 1},
                                                  {"(-1 < 0u)", 0},
                                                  {"(-7 / 2)", -3},
                                                  {"(-7 % 4)", -3},
                                                  {"(0 && 1 / 0)", 0},
                                                  {"(INT_MAX > 65535)", 1},
                                                  {"(CL_VERSION_1_2 - 118)", 2}});
    }
    const Condition left = draw_condition(form, depth - 1);
    const Condition right = draw_condition(form, depth - 1);
    const int64_t a = left.value;
    const int64_t b = right.value;
    const Condition symbol = random.pick(std::vector<Condition>{{"+", a + b},
                                                                {"-", a - b},
                                                                {"* 3 +", a * 3 + b},
                                                                {"<", a < b},
                                                                {">=", a >= b},
                                                                {"!=", a != b},
                                                                {"&&", a != 0 && b != 0},
                                                                {"||", a != 0 || b != 0},
                                                                {"^", a ^ b},
                                                                {"| ~", a | ~b},
                                                                {"? 5 :", a != 0 ? 5 : b}});
    return {text("({} {} {})", left.written, symbol.written, right.written), symbol.value};
}

// A chain of #if and #elif, of which one group is taken. The others hold what would not compile.
void conditional_groups(Form& form) {
    std::string& source = form.units[0];
    source = "#define $SEVEN 7\n#define $EMPTY\n";
    const int taken = form.random.between(0, 3);
    for (int group = 0; group < 3; ++group) {
        const Condition condition = draw_condition(form, form.random.between(1, 3));
        const bool holds = group == taken || (group > taken && form.random.one_in(2));
        source += text("#{} {} {} {}\n", group == 0 ? "if" : "elif", condition.written,
                       holds ? "==" : "!=", condition.value);
        source += text("#define $TAKEN {}\n", group);
        if (form.random.one_in(2))
            source += form.random.pick(Names{"#ifdef $ABSENT\n#error skipped\n#endif\n",
                                             "#ifndef $EMPTY\n#include \"absent.h\"\n#unknown\n#endif\n",
                                             "#if 0\n#if 1\nnot { C\n#else\nnor } this\n#endif\n#endif\n"});
    }
    source += "#else\n#define $TAKEN 3\n#endif\n";
    form.probe("the group that is taken", "$TAKEN", taken);
}

void predefined_macro(Form& form) {
    const int lines = form.random.between(0, 40);
    const int line = form.random.between(100, 30000);
    std::string& source = form.units[0];
    switch (form.index) {
        case 0:
            // Only the first form knows where it stands. What a driver puts in front must not count.
            source = std::string(lines, '\n') + "/*\n*/ enum { $line = \\\n__LINE__ };\n";
            return form.probe("the line of the source", "$line", lines + 3);
        case 1:
            source =
                text("#define $HERE __LINE__\n#line {0} \"{0}.cl\"\n{1}", line, std::string(lines, '\n'));
            source += "enum { $line = $HERE, $file = sizeof __FILE__ };\n";
            form.probe("the line after #line", "$line", line + lines);
            return form.probe("the file after #line", "$file", std::to_string(line).size() + 4);
        case 2: {
            const std::string name = "$" + std::string(1 + lines, static_cast<char>('a' + line % 26));
            const std::string whole = with_prefix(form, name);
            source = text("uint {}(uint at) {{ return at == 0 ? sizeof __func__ : __func__[at]; }}\n", name);
            form.count_constant(whole.size() + 1);
            form.probe("the size of __func__", name + "(in[0])", whole.size() + 1);
            return form.probe("a letter of __func__", text("{}(in[{}])", name, whole.size() - 1),
                              whole.back());
        }
        case 3:
        case 4: {
            const char* macro = form.index == 3 ? "kernel_exec" : "__kernel_exec";
            source = text(
                "#ifdef {0}\n{0}(1, int{1}) void $k(void) {{}}\n#define $HAS 1\n"
                "#else\n#define $HAS 0\n#endif\n",
                macro, form.random.pick(vector_widths));
            return form.probe(text("the macro {}", macro), "$HAS", 1);
        }
        default:
            source = "#pragma OPENCL FP_CONTRACT " + form.random.pick(Names{"ON", "OFF", "DEFAULT"}) + "\n";
            form.probe("the version of the language", "__OPENCL_C_VERSION__", form.language);
            if (form.language < 200) return;
            form.body += "global uint* none = NULL;\n";
            form.probe("a null pointer", "none == 0 && in != NULL", 1);
    }
}

// A use of what a macro announces. It leaves `r` as %A + 1, where `x` is %A.
struct Announced {
    const char* macro;
    const char* statements;
    int since = 120;
    const char* before = "";
};

const std::vector<Announced> announced = {
    {"cl_khr_fp64", "r = (uint)((x + 0x1p-40 - x) * 0x1p40) + x;"},
    {"cl_khr_fp16", "half h = x; r = (uint)(h + (half)1);"},
    {"cl_khr_byte_addressable_store", "out[0] = 0; *(global uchar*)out = x; r = *(global uchar*)out + 1;"},
    {"cl_khr_global_int32_base_atomics", "out[0] = x; atom_inc(out); r = out[0];"},
    {"cl_khr_global_int32_extended_atomics", "out[0] = x; atom_max(out, x + 1); r = out[0];"},
    {"cl_khr_local_int32_base_atomics", "$l = x; atom_add(&$l, 1u); r = $l;", 120, "local uint $l;\n"},
    {"cl_khr_int64_base_atomics", "$l = x; atom_inc(&$l); r = (uint)$l;", 120, "local ulong $l;\n"},
    {"cl_khr_extended_bit_ops", "r = bit_reverse(bit_reverse(x)) + 1;"},
    {"cl_khr_subgroups", "r = x + get_num_sub_groups();", 200},
    {"__opencl_c_fp64", "r = (uint)((x + 0x1p-40 - x) * 0x1p40) + x;", 300},
    {"__opencl_c_int64", "r = (uint)(((ulong)x << 40) >> 40) + 1;", 300},
    {"__opencl_c_generic_address_space", "out[0] = x; uint* p = out; r = *p + 1;", 300},
    {"__opencl_c_program_scope_global_variables", "static global uint g = 1; r = g += x;", 300},
    {"__opencl_c_work_group_collective_functions", "r = work_group_reduce_add(x) + 1;", 300},
    {"__opencl_c_subgroups", "r = x + get_sub_group_size();", 300},
    {"__opencl_c_atomic_order_acq_rel",
     "out[0] = 1; r = x + atomic_load_explicit((global atomic_uint*)out, memory_order_acquire, "
     "memory_scope_work_group);",
     300},
    {"__opencl_c_atomic_scope_device",
     "out[0] = 1; r = x + atomic_load_explicit((global atomic_uint*)out, memory_order_relaxed, "
     "memory_scope_device);",
     300}};

// As portable source does, it uses a feature only where the macro says so.
void guarded_feature(Form& form) {
    const Announced& row = announced[form.index];
    if (form.language < row.since) return;
    const std::string_view macro = row.macro;
    const bool is_claimed = form.device.has(macro);
    const std::string test = filled(form.random.pick(Names{"#ifdef %A\n", "#if defined(%A)\n"}), {row.macro});
    const int x = form.random.between(1, 60);
    if (is_claimed && macro.starts_with("cl_"))
        form.units[0] = text("{}#pragma OPENCL EXTENSION {} : enable\n#endif\n", test, macro);
    if (is_claimed) form.outermost = row.before;
    form.body = text("uint x = {}, r = 0;\n{}{}\n#endif\n", Form::unknown(x), test,
                     is_claimed ? row.statements : "r = 1;");
    form.probe(text("{}, which the device {}", macro, is_claimed ? "claims" : "does not claim"), "r",
               is_claimed ? x + 1 : 0);
}

}  // namespace

std::vector<Family> macro_families() {
    const auto any_expansion = [](Form& form) {
        form.index < expansions.size() ? expand(form, expansions[form.index], true) : nested_macros(form);
    };
    return {
        {"macro_expansion", "macros expand as in C99", expansions.size() + 6, any_expansion, Level::Smoke},
        {"rare_spellings", "source is read in the phases of C99", spellings.size(),
         [](Form& form) { expand(form, spellings[form.index], false); }, Level::Full, 3},
        {"conditional_groups", "#if and #elif compute as in C99, and take the first group that holds", 24,
         conditional_groups},
        {"predefined_macros", "the predefined macros and __func__ have the values of the specification", 6,
         predefined_macro, Level::Quick, 3},
        {"guarded_features",
         "an extension or feature has its macro if and only if the device claims it, and can then be used",
         announced.size(), guarded_feature, Level::Quick, 3}};
}

}  // namespace clcheck::language_units
