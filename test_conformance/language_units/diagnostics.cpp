// Programs with one error each, and their valid twin.
#include <algorithm>
#include <numeric>

#include "test_conformance/language_units/forms.hpp"

namespace clcheck::language_units {
namespace {

enum class Demand : uint8_t {
    // The specification of OpenCL C calls it an error or illegal, or C99 forbids the translation.
    Refusal,
    // A message is enough, as for a syntax rule or a constraint of C99.
    Message,
    // The specification says that it cannot be done or is not supported, and not what happens then.
    Unclear
};
using enum Demand;

// In the code, `@` is the valid or the invalid text. %A is an integer type and %B another, %C is a number of
// lanes and %D another, %E is global or local and %F the other, and %G is a number.
struct Offence {
    const char* what;
    Demand demand;
    // A statement, unless it ends in a new line.
    const char* code;
    const char* valid;
    const char* invalid;
    int below_language = 1000;
};

using Offences = std::vector<Offence>;

const Offences of_syntax = {
    {"a missing semicolon", Message, "%A a = %G@ a++;", ";", ""},
    {"a missing parenthesis", Message, "%A a = (%G + 1@;", ")", ""},
    {"a missing brace", Message, "void $g(void) { if (%G) { @ }\n", "}", ""},
    {"a missing operand", Message, "%A a = %G * @;", "1", ""},
    {"an else without an if", Message, "@ {} else {}", "if (in[1])", ""},
    {"a keyword as a name", Message, "%A (@) = %G;", "a", "%E"},
    {"a wrong digit", Message, "%A a = 0@;", "7", "9"},
    {"a stray character", Message, "%A a = @%G;", "", "`"},
    {"#error", Refusal, "#if @\n#error %G\n#endif\n", "0", "1"},
    {"#if without #endif", Message, "#if %G\n@\n", "#endif", ""},
    {"a missing header", Message, "#if @\n#include \"$absent.h\"\n#endif\n", "0", "1"},
    {"too few arguments of a macro", Message, "#define $M(a, b) a\nenum { $e = $M(%G@) };\n", ", 1", ""}};

const Offences of_constraints = {
    {"an undeclared name", Message, "%A a = %G; a += @;", "a", "$absent"},
    {"a second definition in a block", Message, "%A a; %B @;", "b", "a"},
    {"conflicting declarations", Message, "%A $g(void);\n@ $g(void);\n", "%A", "%B"},
    {"a store to a const", Message, "@ %A a = 0; a = %G;", "", "const"},
    {"a store to no object", Message, "%A a = 0; (a@) = %G;", "", " + 1"},
    {"a missing argument", Message, "void $g(%A a, %B b) {}\nvoid $h(void) { $g(%G@); }\n", ", 1", ""},
    {"an unknown member", Message, "struct { %A m; } s; s.@ = %G;", "m", "n"},
    {"two equal cases", Message, "switch (in[1]) { case %G: break; case @: break; }", "0", "%G"},
    {"a missing label", Message, "goto $one; @:;", "$one", "$two"},
    {"a break outside a loop", Message, "void $g(uint n) { @ (n > %G) break; }\n", "while", "if"},
    {"an array of negative size", Message, "%A a[@%G];", "", "-"},
    {"the size of an incomplete type", Message, "struct $s@; (void)sizeof(struct $s);", " { %A m; }", ""},
    {"a remainder of floats", Message, "@ a = in[1]; a = a % %G;", "%A", "float"},
    {"a struct as a condition", Message, "struct { %A m; } s = {%G}; if (s@) {}", ".m", ""}};

const Offences of_vectors = {
    {"an implicit conversion of a vector", Refusal, "%A%C a = 1; @%C b = a;", "%A", "%B"},
    {"a cast of a vector", Refusal, "%A%C a = 1; (void)(@%C)a;", "%A", "%B"},
    {"operands of two vector types", Refusal, "%A%C a = 1; %A@ b = 2; (void)(a + b);", "%C", "%D"},
    {"a scalar of higher rank", Refusal, "%A%C a = 1; a = a * @;", "(%A)2", "2.0f"},
    {"a lane past the last", Refusal, "%A%C a = 1; a.s@ = 2;", "1", "%C"},
    {"a lane stored twice", Refusal, "%A%C a = 1; a.s0@ = (%A2)(2);", "1", "0"},
    {"letters and numbers in a swizzle", Refusal, "%A4 a = 1; a.lo = a.x@;", "y", "1"},
    {"a swizzle of five lanes", Refusal, "%A8 a = 1; (void)a.s0123@;", "", "4"},
    {"a literal with too few lanes", Message, "%A4 a = (%A4)((%A2)(1), (%A)2@);", ", (%A)3", ""},
    {"a reinterpretation of another size", Refusal, "%A4 a = 1; (void)as_%A@(a);", "4", "8"},
    {"a built-in without that overload", Message, "%A%C a = 1; %A@ b = 2; (void)max(a, b);", "%C", "%D"},
    {"the address of a lane", Refusal, "%A%C a = 1; (void)&a@;", "", ".s0"}};

const Offences of_spaces = {
    {"a store to constant memory", Refusal, "void $g(@ %A* p) { p[%G] = 1; }\n", "%E", "constant"},
    {"an assignment across address spaces", Refusal, "void $g(%E %A* p) { @ %A* q = p; }\n", "%E", "%F"},
    {"a cast across address spaces", Refusal, "void $g(%E %A* p) { (void)(@ %B*)p; }\n", "%E", "%F"},
    {"an argument in another address space", Refusal, "void $g(%E %A* p) {}\nvoid $h(@ %A* p) { $g(p); }\n",
     "%E", "constant"},
    {"a constant without a value", Refusal, "kernel void $k(void) { constant %A c@; }\n", " = %G", ""},
    {"a constant with a computed value", Refusal, "kernel void $k(%A n) { constant %A c = @; }\n", "%G", "n"},
    {"a local variable with a value", Refusal, "kernel void $k(void) { local %A l@; }\n", "", " = %G"},
    {"a local variable in an inner block", Refusal, "kernel void $k(uint n) { if (n) { @ %A l[%G]; } }\n",
     "private", "local"},
    {"a global variable that is not static", Refusal, "kernel void $k(void) { @ %A g; }\n", "private",
     "global"},
    {"a local variable at program scope", Unclear, "@ %A $v;\n", "typedef", "local"},
    {"two address spaces", Refusal, "void $g(%E @ %A* p) {}\n", "const", "%F"},
    {"a result in an address space", Refusal, "@ %A $g(void) { return %G; }\n", "", "private"},
    {"a global variable in OpenCL C 1.2", Unclear, "@ %A $v = %G;\n", "constant", "global", 200}};

const Offences of_kernels = {
    {"a kernel with a result", Unclear, "@ %A $k(void) { return %G; }\n", "", "kernel"},
    {"a kernel's pointer without an address space", Refusal, "kernel void $k(@ %A* p) {}\n", "%E", ""},
    {"a kernel's pointer to private memory", Refusal, "kernel void $k(@ %A* p) {}\n", "%E", "private"},
    {"a kernel's pointer to a pointer", Unclear, "kernel void $k(global %A*@ p) {}\n", "", " global*", 200},
    {"a kernel's bool", Unclear, "kernel void $k(@ a) {}\n", "%A", "bool"},
    {"a kernel's size_t", Unclear, "kernel void $k(@ a) {}\n", "%A", "size_t"},
    {"a kernel's event", Unclear, "@ void $k(event_t e) {}\n", "", "kernel"},
    {"a static kernel", Unclear, "static @ void $k(%A a) {}\n", "", "kernel"},
    {"a function named main", Unclear, "void @(void) {}\n", "$g", "main"},
    {"a pointer to a function", Unclear, "void $g(void) { %A (*p)@; }\n", "", "(void)"},
    {"an event in a struct", Unclear, "struct $s { @ m; };\n", "%A", "event_t"},
    {"restrict on a number", Message, "%A@ restrict a;", "*", ""}};

const Offences of_images = {
    {"a write to a read-only image", Refusal,
     "void $g(@ image2d_t i) { write_imageui(i, (int2)(%G), (uint4)(1)); }\n", "write_only", "read_only"},
    {"a read of a write-only image", Refusal,
     "uint4 $g(@ image2d_t i) { return read_imageui(i, (int2)(%G)); }\n", "read_only", "write_only"},
    {"an image as a variable", Unclear, "@ a;", "%A", "image2d_t"},
    {"a pointer to an image", Unclear, "void $g(image3d_t@ i) {}\n", "", "*"},
    {"an image in a struct", Unclear, "struct $s { @ m; };\n", "%A", "image1d_t"},
    {"an image in an address space", Unclear, "void $g(@ image2d_t i) {}\n", "", "%E"},
    {"an array of samplers", Unclear, "void $g(sampler_t s@) {}\n", "", "[%G]"},
    {"a store to a sampler", Unclear, "void $g(@ s, @ t) { s = t; }\n", "%A", "sampler_t"}};

const Offences unsupported = {
    {"a bit-field", Unclear, "struct $s { uint m@; };\n", "", " : 3"},
    {"an array of variable length", Unclear, "%A a[@];", "%G", "in[%G]"},
    {"a flexible array", Unclear, "struct $s { uint n; %A m[@]; };\n", "%G", ""},
    {"a variadic function", Unclear, "void $g(%A a@) {}\n", "", ", ..."},
    {"a register variable", Unclear, "@ %A a = %G;", "", "register"},
    {"an implicit declaration", Unclear, "@\nint $h(void) { return $g(); }\nint $g(void) { return %G; }\n",
     "int $g(void);", ""},
    {"the enabling of an unknown extension", Message, "#pragma OPENCL EXTENSION $absent : @\n", "disable",
     "enable"},
    {"the enabling of all extensions", Message, "#pragma OPENCL EXTENSION all : @\n", "disable", "enable"},
    {"a header of the C library", Unclear, "#if @\n#include <stdlib.h>\n#endif\n", "0", "1"}};

// A statement stands where it runs, where it cannot run, or in a function that nothing calls.
const Names places = {"%A\n", "if (in[1]) {\n%A\n}\n", "if (0) {\n%A\n}\n",
                      "for (uint turn = 0; turn < in[2]; ++turn) {\n%A\n}\n"};

// It marks the two texts in a form, of which `either` keeps one.
constexpr char choice_mark = '\2';

std::string either(std::string_view marked, bool is_invalid) {
    std::string code;
    size_t place = 0;
    for (const std::string_view piece : split(marked, choice_mark)) {
        if (place % 3 == 0 || (place % 3 == 2) == is_invalid) code += piece;
        ++place;
    }
    return code;
}

void write_offence(Form& form, const Offence& offence) {
    if (form.language >= offence.below_language) return;
    std::vector<Type> types = form.number_types();
    std::erase_if(types, is_floating);
    form.random.shuffle(types);
    Names widths = {"2", "3", "4", "8"};
    form.random.shuffle(widths);
    Names spaces = {"global", "local"};
    form.random.shuffle(spaces);
    const std::string both = text("{0}{1}{0}{2}{0}", choice_mark, offence.valid, offence.invalid);
    const std::string code =
        filled(replace_all(offence.code, "@", both),
               {std::string(name_of(types[0])), std::string(name_of(types[1])), widths[0], widths[1],
                spaces[0], spaces[1], std::to_string(form.random.between(1, 60))});
    if (code.ends_with('\n')) {
        form.units[0] = code;
    } else if (form.random.one_in(3)) {
        form.units[0] = text("void $unused(global const uint* in) {{\n{}\n}}\n", code);
    } else {
        form.body = filled(form.random.pick(places), {code});
    }
}

// Each invalid program differs from the twin in one place.
std::string source_with(std::vector<Form> forms, std::optional<size_t> offender) {
    for (Form& form : forms) {
        form.units[0] = either(form.units[0], form.index == offender);
        form.body = either(form.body, form.index == offender);
    }
    return kernel_source(forms);
}

void expect_refusal(Builder& b, const Offence& offence, const std::string& source,
                    const std::string& options) {
    const Value program = builds::unbuilt(b, source);
    const Value code =
        b.attempt("clBuildProgram", {program, 0, nullptr, options}, {CL_BUILD_PROGRAM_FAILURE, CL_SUCCESS})
            .code;
    const std::string about = text("the code of a build with {}", offence.what);
    b.expect(code == CL_BUILD_PROGRAM_FAILURE, about,
             offence.demand == Refusal   ? ""
             : offence.demand == Message ? "the language asks for a message, and not for a refusal"
                                         : "the specification does not say that the build fails");
    if (offence.demand != Message) return;
    b.when(code == CL_SUCCESS, [&] {
        const Value log = b.answer("clGetProgramBuildInfo", {program, b.device(), CL_PROGRAM_BUILD_LOG}).data;
        b.expect(matches(log, "[[:alpha:]]") == 1, text("the presence of a message about {}", offence.what));
    });
}

Family refusals(const char* name, const Offences& offences, Level level) {
    const auto judge = [&offences](Builder& b, const std::vector<Form>& forms) {
        const std::string options = builds::language_option(forms.front().language);
        // Each takes a build, so `quick` tries a sample.
        std::vector<size_t> tried(offences.size());
        std::iota(tried.begin(), tried.end(), 0);
        Random(forms.front().common).shuffle(tried);
        if (b.level < Level::Full) tried.resize(4);
        for (const Form& form : forms) {
            if (std::ranges::count(tried, form.index) > 0)
                b.scope([&] {
                    expect_refusal(b, offences[form.index], source_with(forms, form.index), options);
                });
        }
        // It comes last, to show that the errors have left the compiler sound.
        b.call("clCreateKernel", {builds::built(b, source_with(forms, {}), options), "answer"});
    };
    return {.name = name,
            .rule = "a program with an error does not build, and the same program without it does",
            .forms = offences.size(),
            .draw = [&offences](Form& form) { write_offence(form, offences[form.index]); },
            .level = level,
            .cases = 2,
            .cases_for_each_old_one = 2,
            .judge = judge};
}

}  // namespace

std::vector<Family> diagnostic_families() {
    Family with_images = refusals("image_errors", of_images, Level::Full);
    with_images.has_images = true;
    return {refusals("syntax_errors", of_syntax, Level::Quick),
            refusals("broken_constraints", of_constraints, Level::Quick),
            refusals("vector_errors", of_vectors, Level::Quick),
            refusals("address_space_errors", of_spaces, Level::Quick),
            refusals("restricted_declarations", of_kernels, Level::Quick),
            with_images,
            refusals("unsupported_constructs", unsupported, Level::Full)};
}

}  // namespace clcheck::language_units
