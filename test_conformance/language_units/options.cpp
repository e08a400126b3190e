// Options of a build, as people write them.
#include "test_conformance/language_units/forms.hpp"

namespace clcheck::language_units {
namespace {

// With these options the expression is %A + %B.
struct Definition {
    const char* kind;
    const char* options;
    const char* expression;
};

using Definitions = std::vector<Definition>;

const Definitions bare_names = {{"a name before a value", "-D $A -D $B=%B", "$A * %A + $B"},
                                {"a name after a value", "-D $B=%B -D $A", "$A * %A + $B"},
                                {"two names", "-D $A -D $B", "$A * %A + $B * %B"},
                                {"a name in another's value", "-D $A -D $B=$A*%B", "%A + $B"}};

const Definitions plain_values = {{"a number", "-D $A=%A", "$A + %B"},
                                  {"a negative number", "-D $A=-%A", "%B - $A"},
                                  {"a floating number", "-D $A=%A.0e+1f", "(uint)$A / 10 + %B"},
                                  {"a type", "-D $T=ushort", "($T)(65536 + %A) + %B"},
                                  {"an expression", "-D $A=(%A<<2>>2|0&1)", "$A + %B"},
                                  {"equals signs", "-D $A=(1==1?%A:2>=3)", "$A + %B"},
                                  {"a later macro", "-D $A=$B+%A -D $B=%B", "$A"},
                                  {"a built-in", "-D $F=max", "$F(%A, 1) + %B"},
                                  {"a list", "-D $L=%A,%B", "((uint2)($L)).x + ((uint2)($L)).y"},
                                  {"braces", "-D $L={%A,%B}", "(uint[])$L[in[0]] + %B"},
                                  {"an empty value", "-D $E= -D $B=%B", "%A $E + $B"},
                                  {"a value like an option", "-D $A=%A-D -D D=0", "$A + %B"},
                                  {"a value like a switch", "-D $A=%A-w-g-I -D w=0 -D g=0 -D I=0", "$A + %B"},
                                  {"a comment", "-D $A=%A/*9*/", "$A + %B"}};

const Definitions quoted_letters = {{"a character", "-D $C='a'", "$C - 97 + %A + %B"},
                                    {"an escape", "-D $C='\\n'", "$C - 10 + %A + %B"},
                                    {"an escaped string", "-D $S=\\\"ab\\\"", "sizeof $S - 3 + %A + %B"}};

const Definitions quoted_blanks = {{"a quoted value", "-D $A=\"%A + %B\"", "$A"},
                                   {"a quoted definition", "-D \"$T=unsigned int\"", "($T)%A + %B"}};

const Definitions joined_names = {{"a joined value", "-D$A=%A", "$A + %B"},
                                  {"a joined name", "-D$A -D$B=%B", "$A * %A + $B"},
                                  {"a joined expression", "-D$A=(%A+%B)", "$A"}};

const Definitions with_parameters = {{"a parameter", "-D $F(x)=(x+%A)", "$F(%B)"},
                                     {"two parameters", "-D $F(x,y)=x+y", "$F(%A, %B)"}};

const Definitions other_blanks = {{"a tab", "-D $A=%A\t-D\t$B=%B", "$A + $B"},
                                  {"a new line", "-D $A=%A\n-D $B=%B\n", "$A + $B"}};

const Definitions repeated_names = {{"the same definition", "-D $A=%A -D $A=%A", "$A + %B"},
                                    {"a later definition", "-D $A=1 -D $A=%A", "$A + %B"}};

std::string blanks(Form& form) { return std::string(form.random.one_in(4) ? 3 : 1, ' '); }

// A parser of options may depend on the length of a word, so $A and $B are one letter, or a few, or very
// many.
std::string with_macro_names(const Form& form, const std::string& code) {
    const size_t turn = form.index + form.case_number;
    if (turn % 2 == 0 && form.index < 4)
        return replace_all(replace_all(code, "$A", {&"AEGJ"[form.index], 1}), "$B", {&"BFHK"[form.index], 1});
    return turn % 4 == 3 ? replace_all(code, "$A", "$" + std::string(300, 'A')) : code;
}

Family definitions(const char* name, const Definitions& rows, Level level, const std::string& doubt = "") {
    const auto draw = [&rows](Form& form) {
        std::vector<Definition> order = rows;
        form.common.shuffle(order);
        const Definition& row = order[form.index];
        const int a = form.random.between(1, 999);
        const int b = form.random.between(1, 999);
        const Names numbers = {std::to_string(a), std::to_string(b)};
        form.options = blanks(form) + with_macro_names(form, filled(row.options, numbers));
        form.probe(row.kind, with_macro_names(form, filled(row.expression, numbers)), a + b);
    };
    return {.name = name,
            .rule = "-D defines a macro as a #define does, and as 1 if it has no value",
            .forms = rows.size(),
            .draw = draw,
            .level = level,
            .cases = doubt.empty() ? 2U : 1U,
            .doubt = doubt};
}

// `@` is the folder. Each spelling has a case, or another would find the headers for it.
Family searches(const char* name, const Names& spellings, Level level, const std::string& doubt = "") {
    const auto draw = [spellings](Form& form) {
        const int value = form.random.between(1, 999);
        form.options =
            text(" {} -D $D={}", replace_all(spellings[form.case_number], "@", {&Form::folder, 1}), value);
        form.headers = {{"$inner.h", "#ifndef $GUARD\n#define $GUARD\nenum { $line = __LINE__ };\n#endif\n"},
                        {"$outer.cl", "#include \"$inner.h\"\nuint $f(uint x) { return x + $D; }\n"}};
        const Names includes = {"#include \"$outer.cl\"\n", "#include <$outer.cl>\n#include <$inner.h>\n",
                                "#define $NAME \"$outer.cl\"\n#include $NAME\n",
                                "#include \"./$inner.h\"\n  #  include\t\"$outer.cl\" // a comment\n"};
        form.units[0] = includes[form.index];
        form.probe("a header's function", "$f(in[1])", value + 1);
        form.probe("a header's line", "$line", 3);
    };
    return {.name = name,
            .rule = "-I adds a folder, which may be in double quotes, to those that #include searches",
            .forms = 4,
            .draw = draw,
            .level = level,
            .cases = spellings.size(),
            .doubt = doubt};
}

// Switches that leave these probes alone, in any order around one that does not.
void mix_switches(Form& form, const std::string& chosen) {
    Names options = {"-cl-mad-enable",  "-cl-no-signed-zeros", "-cl-denorms-are-zero",
                     "-cl-opt-disable", "-cl-kernel-arg-info", "-w",
                     "-D $UNUSED=1"};
    form.random.shuffle(options);
    options.resize(form.random.below(4));
    options.push_back(chosen);
    form.random.shuffle(options);
    form.options = " " + join(options, " ");
}

void single_precision_constants(Form& form) {
    mix_switches(form, "-cl-single-precision-constant");
    // No float has this value.
    const int whole = form.random.between(0, 99);
    const std::string literal = text("{}.{}", whole, form.random.pick(std::array{1, 3, 7, 9}));
    form.body = "const float x = in[1];\n";
    form.probe("a literal", text("{0} * x == {0}f", literal), 1);
    form.probe("a literal beside a vector", text("((float4)(x) * {0}).w == {0}f", literal), 1);
    form.probe("a literal in a built-in", text("fmax({0}, -x) == {0}f", literal), 1);
    if (!form.device.has(Type::Double)) return;
    form.body += text("const double wide = {};\n", literal);
    if (form.case_number > 0)
        form.probe(
            "a literal in a double", text("wide * x == (double){}f", literal), 1,
            "the specification does not say that a conversion straight back to double keeps the rounding");
    form.probe("a double that is no literal", "(double)x / 3 != (double)(x / 3) && sizeof wide == 8", 1);
}

void relaxed_math_macro(Form& form) {
    const bool is_due = form.case_number % 2 == 0;
    mix_switches(form, is_due ? "-cl-fast-relaxed-math" : "-cl-finite-math-only");
    form.units[0] =
        "#ifndef __FAST_RELAXED_MATH__\n#define $VALUE 0\n"
        "#else\n#define $VALUE __FAST_RELAXED_MATH__\n#endif\n";
    form.probe("__FAST_RELAXED_MATH__ or else 0", "$VALUE", is_due);
}

// Source that gives a compiler nothing to warn of. Its own headers and options must not either.
void clean_source(Form& form) {
    const Type element = form.random.pick(form.number_types());
    const std::string type(name_of(element));
    const int x = form.random.between(1, 30);
    form.options = text("{} -D $N={}", form.index == 0 ? " -Werror" : "", x);
    form.units[0] = filled("static %A $f(%A a, %A b) { return %B(a, b); }\n",
                           {type, is_floating(element) ? "fmax" : "max"});
    form.probe("a value under -Werror", filled("(uint)$f((%A)in[$N], (%A)1)", {type}), x);
}

// Compilers are apt to warn of these by name.
void risky_source(Form& form) {
    const Names risks = {"#warning $risky\n", "#pragma OPENCL EXTENSION $risky : disable\n",
                         "uint $f(void) __attribute__(($risky));\n", "#define $risky 1\n#define $risky 2\n"};
    form.units[0] = risks[form.case_number];
}

// No construct is sure to earn a warning, so the driver's own log says whether this one does.
void expect_warning_to_stop(Builder& b, const std::vector<Form>& forms) {
    const std::string source = kernel_source(forms);
    const auto build = [&](const std::string& options) {
        const Value program = builds::unbuilt(b, source);
        const Value code = b.attempt("clBuildProgram", {program, 0, nullptr, options},
                                     {CL_SUCCESS, CL_BUILD_PROGRAM_FAILURE})
                               .code;
        const Value log = b.answer("clGetProgramBuildInfo", {program, b.device(), CL_PROGRAM_BUILD_LOG}).data;
        return std::pair(code, matches(log, "[Ww]arning.*risky|risky.*[Ww]arning"));
    };
    const auto [code, warns] = build("");
    b.assume(code == CL_SUCCESS && warns, "a compiler whose log warns of this source");
    b.expect(build("-Werror").first == CL_BUILD_PROGRAM_FAILURE,
             "the code of a build with a warning and -Werror");
    const auto [quiet_code, quiet_warns] = build("-w");
    b.expect(quiet_code == CL_SUCCESS, "the code of a build with a warning and -w");
    b.expect(quiet_warns == 0, "the warnings in the log of a build with -w");
}

}  // namespace

std::vector<Family> option_families() {
    const std::string unsaid = "the specification does not say how options are split or quoted";
    const std::string joined = "without a blank after the option, the behaviour is implementation-defined";
    return {
        definitions("defined_names", bare_names, Level::Quick),
        definitions("defined_values", plain_values, Level::Quick),
        definitions("joined_definitions", joined_names, Level::Quick, joined),
        definitions("quoted_letters", quoted_letters, Level::Full, unsaid),
        definitions("quoted_blanks", quoted_blanks, Level::Full, unsaid),
        definitions("tabs_and_new_lines", other_blanks, Level::Full, unsaid),
        definitions("defined_parameters", with_parameters, Level::Full, "-D is only said to take a name"),
        definitions("repeated_definitions", repeated_names, Level::Full,
                    "C forbids a second, other definition"),
        searches("searched_folders", {"-I @", "-I @/", "-I @/.", "-I @/absent -I @", "-I   @ -I @"},
                 Level::Quick),
        searches("quoted_folders", {"-I \"@\"", "-I \"@/not here\" -I \"@/\""}, Level::Quick),
        searches("joined_folders", {"-I@", "-I\"@\""}, Level::Full, joined),
        {"single_precision_constants", "-cl-single-precision-constant makes floating literals floats", 1,
         single_precision_constants, Level::Quick, 3},
        {"relaxed_math_macro", "__FAST_RELAXED_MATH__ is 1 with -cl-fast-relaxed-math, and else not defined",
         1, relaxed_math_macro, Level::Full},
        {.name = "clean_under_werror",
         .rule = "-Werror changes nothing in a program without warnings",
         .forms = 6,
         .draw = clean_source,
         .cases = 3,
         .build_doubt = "a compiler may warn of anything"},
        {.name = "warned_under_werror",
         .rule = "-Werror makes every warning an error, and -w inhibits them",
         .forms = 1,
         .draw = risky_source,
         .cases = 4,
         .judge = expect_warning_to_stop}};
}

}  // namespace clcheck::language_units
