#pragma once

#include "test_conformance/builds/builds.hpp"

// The cases of `language` that are about whole units of source. Each draws forms of one family, and puts them
// into one program.
namespace clcheck::language_units {

using namespace host;
using builds::Header;
using builds::Names;

// A value that the kernel stores, and what it must be.
struct Probe {
    std::string about;
    uint32_t value;
    // If not empty, another value only warns.
    std::string doubt{};
};

// A further kernel, which stores one value through its only parameter.
struct SideKernel {
    std::string name;
    std::string parameter;
    uint32_t value;
};

// One use of a construct. In all its texts `$` stands for a prefix that no other form of the program has.
struct Form {
    static constexpr size_t most_units = 4;
    // The kernel has `global const uint* in`, of which element j is j. A compiler cannot know that.
    static constexpr int inputs = 64;
    // In the options, for the folder that holds the headers.
    static constexpr char folder = '\1';

    // Adds a statement to the body, which stores the value. `kind` says what it is, before the expression.
    void probe(const std::string& kind, const std::string& expression, uint32_t value,
               const std::string& doubt = "");
    // Counts an object in constant memory.
    void count_constant(size_t bytes);
    // Reads that number from `in`.
    static std::string unknown(int number) { return text("in[{}]", number); }
    // The element types that the device has, without half.
    std::vector<Type> number_types() const;
    size_t any_unit() { return random.below(unit_count); }

    const Capabilities& device;
    int language;
    // The last part of the case's id.
    size_t case_number;
    // Its place among the forms of the program.
    size_t index;
    size_t unit_count;
    Random random;
    // The same stream in every form of the program.
    Random common;

    // At program scope. The kernel is in the first.
    std::array<std::string, most_units> units{};
    // In the kernel's outermost block, and in a block of the form's own.
    std::string outermost{};
    std::string body{};
    std::string options{};
    std::vector<Header> headers{};
    std::vector<Probe> probes{};
    std::vector<SideKernel> kernels{};
    size_t constants = 0;
    size_t constant_bytes = 0;
};

struct Family {
    const char* name;
    std::string rule;
    size_t forms;
    std::function<void(Form&)> draw;
    // Of its first case, which is the same with every seed. The others are in `full`, and follow the seed.
    Level level = Level::Quick;
    size_t cases = 3;
    // The last of each so many is compiled as OpenCL C 1.2.
    size_t cases_for_each_old_one = 3;
    // It needs variables at program scope in the global address space.
    bool has_globals = false;
    bool has_images = false;
    // Its units are compiled one by one and linked.
    bool is_linked = false;
    size_t group_size = 1;
    // If not empty, the specification does not clearly allow its programs, so whatever goes wrong only warns.
    std::string doubt{};
    // If not empty, a program that does not build only warns.
    std::string build_doubt{};
    // By default the program is built, and its probes are judged.
    std::function<void(Builder&, const std::vector<Form>&)> judge{};
};

// Empty forms are left out, as are those for which constant memory has no more room.
std::vector<Form> draw_forms(Builder& b, const Family& family, size_t number);
std::string unit_source(const std::vector<Form>& forms, size_t unit);
// The first unit, and after it the kernel `answer`.
std::string kernel_source(const std::vector<Form>& forms);
// The form's text with its prefix in place of `$`.
std::string with_prefix(const Form& form, std::string_view code);
void run_forms(Builder& b, const Family& family, const std::vector<Form>& forms);

// Replaces `%A`, `%B` and so on by the first, second and further texts.
std::string filled(std::string_view pattern, const Names& texts);

std::vector<Family> initialiser_families();
std::vector<Family> linking_families();
std::vector<Family> macro_families();
std::vector<Family> option_families();
std::vector<Family> name_families();
std::vector<Family> diagnostic_families();

}  // namespace clcheck::language_units
