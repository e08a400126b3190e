// Names that are long, or that others use and OpenCL C leaves free.
#include "test_conformance/language_units/forms.hpp"

namespace clcheck::language_units {
namespace {

// C99 reserves these for its library, but only as external names.
constexpr const char* c99_names =
    "memcpy memset memmove memcmp strlen strcpy malloc calloc free abort exit puts putchar rand time clock "
    "signal div labs qsort sinf cosf floorf fmodf sqrtf ldexpf powf expf fmaf fminf rintf";
constexpr const char* posix_names =
    "read write open close index bzero bcopy bcmp ffs link sleep random y0 y1 j0 j1 gamma sincosf "
    "exp10f environ optarg timezone alloca dlopen mmap pthread_create getpid sync";
// Of LLVM's and other intermediate languages, of assemblers and linkers, of C++, and of host compilers.
constexpr const char* tool_names =
    "entry retval label i1 i32 phi undef poison define declare llvm null ptr call ret tmp rax eax rip xmm0 "
    "r8 sp lr offset byte end etext init class new delete this template namespace operator try catch virtual "
    "and not xor bitand nullptr linux unix i386 shared device threadIdx warpSize WARP_SZ";
// From the headers and the generated code of open drivers.
constexpr const char* driver_names =
    "context args work_dim group_x local_id_x local_size_x num_groups_x global_offset_x printf_buffer "
    "pocl_context answer_workgroup answer_wrapper dummy_barrier barrier_id kernel_entry scratch dev_image_t "
    "dev_sampler_t CLANG_MAJOR IMG_RO_AQ IMG_WO_AQ INTTYPE POCL_DEVICE_ADDRESS_BITS LLVM_15_0 SPIR "
    "OVERLOADABLE";
// A block may hide a built-in. A name with an underscore and a small letter is free there too.
constexpr const char* inner_names =
    "min max step length distance dot cross mix clamp sign select normalize rotate shuffle round log exp all "
    "any barrier prefetch printf get_global_id convert_int vload4 atomic_add _local_id_x _group_id_x "
    "_work_dim _printf_buffer _cl_sin _end main";

enum class Role : uint8_t {
    Function,
    Table,
    TypeName,
    Enumerator,
    Variable,
    Parameter,
    Member,
    Label,
    Macro
};
using Roles = std::vector<Role>;

const Roles linked_roles = {Role::Function, Role::Function, Role::Function, Role::Table};
const Roles inner_roles = {Role::Variable, Role::Parameter, Role::Member, Role::Label};
const Roles every_role = {Role::Function, Role::Function,   Role::Function, Role::Table,
                          Role::TypeName, Role::Enumerator, Role::Variable, Role::Parameter,
                          Role::Member,   Role::Label,      Role::Macro};

// Makes `$NAME(x)` give x + `offset` through the name. No line has it twice, as lines have a limit.
void use_name(Form& form, const std::string& name, Role role, bool is_static, int offset) {
    struct Use {
        const char* kind;
        const char* source;
    };
    static const std::array<Use, 9> uses = {{
        {"a function", "%C%Duint %A(uint x) { return x + %B; }\nuint %E(uint x) { return %A(x); }\n"},
        {"a table", "%Cconstant uint %A[] = {0, %B};\nuint %E(uint x) { return x + %A[x != 0]; }\n"},
        {"a type", "typedef uchar %A;\nuint %E(uint x) { return x + (%A)(256 + %B); }\n"},
        {"an enumerator", "enum { %A = %B };\nuint %E(uint x) { return x + %A; }\n"},
        {"a variable", "uint %E(uint x) {\n    uint %A = x;\n    return %A + %B;\n}\n"},
        {"a parameter", "uint %E(uint %A) {\n    return %A + %B;\n}\n"},
        {"a member", "uint %E(uint x) {\n    struct { uint %A; } s = {x};\n    return s.%A + %B;\n}\n"},
        {"a label",
         "uint %E(uint x) {\n    if (x != 0) goto %A;\n    x = 999;\n%A:\n    return x + %B;\n}\n"},
        {"a macro", "#define %A %B\nuint %E(uint x) { return x + %A; }\n#undef %A\n"},
    }};
    const Use& use = uses.at(static_cast<size_t>(role));
    const std::string caller = text("$use{}", form.probes.size());
    // A function that is not inlined reaches the driver's linker under its name.
    form.units[0] += filled(use.source, {name, std::to_string(offset), is_static ? "static " : "",
                                         form.random.one_in(3) ? "" : "__attribute__((noinline)) ", caller});
    if (role == Role::Table) form.count_constant(8);
    const int x = form.random.between(1, 60);
    form.probe(text("{} named {}", use.kind, shortened(name, 30)), text("{}({})", caller, Form::unknown(x)),
               x + offset);
}

// Only the first forms get tables, so that no name is left out for lack of room in constant memory.
Role draw_role(Form& form, const Roles& roles) {
    const Role role = form.random.pick(roles);
    return role == Role::Table && form.index >= 4 ? Role::Function : role;
}

std::string draw_name(Form& form, const std::string& pool) {
    std::vector<std::string_view> names = split(pool, ' ');
    form.common.shuffle(names);
    return std::string(names.at(form.index));
}

// Code that compilers turn into calls of the C library, which must not reach the program's own functions.
void tempt_library_calls(Form& form, const std::string& pool) {
    if (pool.find("memcpy") != std::string::npos) {
        form.body +=
            "struct { uint v[300]; } rows[2] = {{{0}}};\n"
            "rows[in[0]].v[in[9]] = 7;\nrows[in[1]] = rows[in[0]];\n";
        form.probe("a copy beside the names", "rows[1].v[in[9]] + rows[1].v[in[60] + 200]", 7);
    }
    form.body += "const float x = in[9];\n";
    form.probe("built-ins beside the names", "(uint)(fmod(x, 4.0f) + floor(x / 2) + ldexp(x, (int)in[1]))",
               23);
    form.probe("built-ins beside the names",
               "(uint)(sqrt(x) + sin(x - 9) + cos(x - 9) + pow(x, x - 8) + 0.5f)", 13);
}

Family foreign_names(const char* name, const std::string& pool, const Roles& roles, bool is_static,
                     Level level) {
    const size_t count = split(pool, ' ').size();
    const auto draw = [=](Form& form) {
        if (form.index == count) return tempt_library_calls(form, pool);
        const std::string drawn = draw_name(form, pool);
        const Role role = draw_role(form, roles);
        use_name(form, drawn, role, is_static, form.random.between(1, 200));
    };
    return {name, "a program may use any name that the language does not reserve",
            count + (roles == linked_roles ? 1 : 0), draw, level};
}

// A macro of the driver's would stop the build, and hide the other names. So it is reported and removed.
void name_of_a_driver(Form& form) {
    const std::string name = draw_name(form, driver_names);
    form.units[0] = text("#ifdef {0}\n#undef {0}\n#define $TAKEN 1\n#else\n#define $TAKEN 0\n#endif\n", name);
    form.probe(text("a predefined macro {}", name), "$TAKEN", 0);
    // An inner name may hide a typedef; `driver_types` has the outer ones.
    const Role role = draw_role(form, name.ends_with("_t") ? inner_roles : every_role);
    use_name(form, name, role, false, form.random.between(1, 200));
}

std::string long_name(Form& form, size_t length) {
    std::string name = with_prefix(form, "$");
    while (name.size() < length) name += form.random.pick(std::string_view("abcXYZ_019"));
    return name;
}

// Two names that differ in one letter. C99 promises 31 significant ones in an external name, and else 63.
void long_names(Form& form, bool differs_late) {
    const Role role = draw_role(form, every_role);
    const bool is_static = form.random.one_in(2);
    const size_t significant = role <= Role::Table && !is_static ? 31 : 63;
    std::string name =
        long_name(form, form.random.pick(std::array{64, 65, 127, 128, 255, 256, 257, 1023, 1025, 3900}));
    for (const char letter : {'p', 'q'}) {
        name[differs_late ? name.size() - 1 : significant - 1] = letter;
        use_name(form, name, role, is_static, form.random.between(1, 200));
    }
}

void add_side_kernel(Form& form, const std::string& name, const std::string& parameter) {
    const uint32_t value = form.random.between(1, 99999);
    form.units[0] =
        text("kernel void {0}(\n    global uint* {1}) {{\n    *{1} = {2};\n}}\n", name, parameter, value);
    form.kernels.push_back({name, parameter, value});
}

Family kernel_names(const char* name, const std::string& pool, size_t kernels, Level level) {
    return {name, "a kernel may have any name that the language does not reserve", kernels,
            [pool](Form& form) { add_side_kernel(form, draw_name(form, pool), "out"); }, level};
}

// The lengths lie around the limits of file names, which drivers make from them.
Family long_kernel_names(const char* name, int shortest, int longest) {
    return {name,
            "a name may be of any length",
            1,
            [=](Form& form) {
                const std::string kernel = long_name(form, form.random.between(shortest, longest));
                add_side_kernel(form, kernel, long_name(form, form.random.between(shortest, longest)));
            },
            Level::Quick,
            3};
}

Family doubting(Family family, const std::string& doubt) {
    family.doubt = doubt;
    family.cases = 2;
    return family;
}

}  // namespace

std::vector<Family> name_families() {
    const std::string reserved =
        "C99 reserves the external names of its library, which OpenCL C does not have";
    const auto named_parameter = [](Form& form) {
        add_side_kernel(form, with_prefix(form, "$k"), draw_name(form, inner_names));
    };
    const auto named_type = [](Form& form) {
        use_name(form, draw_name(form, "dev_image_t dev_sampler_t uint32_t int64_t wchar_t bool_t"),
                 form.random.pick(Roles{Role::Function, Role::TypeName, Role::Enumerator}), true, 7);
    };
    return {
        {"long_identifiers", "a name may be of any length", 16, [](Form& form) { long_names(form, false); }},
        doubting({"long_common_prefixes", "every letter of a name counts", 16,
                  [](Form& form) { long_names(form, true); }, Level::Full},
                 "C99 lets a compiler ignore all but the first 31 or 63 letters"),
        long_kernel_names("long_kernels", 100, 200),
        long_kernel_names("very_long_kernels", 256, 1500),
        foreign_names("static_libc_names", c99_names, linked_roles, true, Level::Quick),
        doubting(foreign_names("external_libc_names", c99_names, linked_roles, false, Level::Full), reserved),
        foreign_names("posix_names", posix_names, linked_roles, false, Level::Quick),
        foreign_names("tool_names", tool_names, every_role, false, Level::Quick),
        foreign_names("hidden_built_ins", inner_names, inner_roles, false, Level::Quick),
        {"driver_names", "a driver's own names must be among those that the language reserves",
         split(driver_names, ' ').size(), name_of_a_driver, Level::Quick, 3},
        {"driver_types", "a driver's own names must be among those that the language reserves", 6, named_type,
         Level::Full, 2},
        kernel_names("foreign_kernels", text("{} {}", posix_names, tool_names), 2, Level::Quick),
        doubting(kernel_names("libc_kernels", c99_names, 4, Level::Full), reserved),
        {"named_parameters", "a kernel's parameter may hide a built-in, and is reported by its name", 3,
         named_parameter, Level::Full, 3}};
}

}  // namespace clcheck::language_units
