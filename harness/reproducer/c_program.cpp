#include "harness/reproducer/c_program.hpp"

#include <re2/re2.h>

#include "harness/base/files.hpp"
#include "harness/base/text.hpp"
#include "harness/host/lowering.hpp"
#include "harness/reproducer/c_writer.hpp"

namespace clcheck {
namespace {

constexpr const char* instructions =
    R"(Shows one fault of an OpenCL driver. It needs nothing but the OpenCL headers and loader:

    cc {} -lOpenCL && {}./a.out

It exits 1 if the fault shows, 0 if it does not, and 2 if it could not run.
An argument chooses the device by a part of its name.
The driver runs in a child process; to debug it, compile with -DNO_FORK.
)";

constexpr std::string_view heading = R"(#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <regex.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A call's results are kept whether or not anything looks at them. */
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
)";

// Without those in strings and comments.
void add_words(std::string_view code, std::set<std::string>& words) {
    static const RE2 token(R"re((?s)/\*.*?\*/|"(?:\\.|[^"\\])*"|([A-Za-z_]\w*))re", RE2::Latin1);
    re2::StringPiece rest(code.data(), code.size());
    for (std::string word; RE2::FindAndConsume(&rest, token, &word);) words.insert(word);
}

// The names that a paragraph of the helpers' files declares.
std::vector<std::string> names_in(const std::string& paragraph) {
    static const RE2 plain(
        R"((?m)^(?:typedef .*?\* (\w+)\)|(?:struct|typedef [^(;]*) (\w+)[ ;]|static [^(;]*?(\w+)[(;]))");
    std::string names[3];
    if (RE2::PartialMatch(paragraph, plain, &names[0], &names[1], &names[2]))
        return {names[0] + names[1] + names[2]};
    std::vector<std::string> enumerators;
    re2::StringPiece rest(paragraph);
    for (std::string name; RE2::FindAndConsume(&rest, "([A-Z_]+) = ", &name);) enumerators.push_back(name);
    return enumerators;
}

std::string helpers_for(const std::string& code) {
    std::set<std::string> used;
    add_words(code, used);
    const std::string all = text("{}\n{}", asset_file("shared_helpers.h"), asset_file("helpers.c"));
    const std::string marked = replace_all(all, "\n\n", "\f");
    const std::vector<std::string_view> paragraphs = split(marked, '\f');
    std::string helpers;
    for (auto each = paragraphs.rbegin(); each != paragraphs.rend(); ++each) {
        const std::string paragraph(trim(*each));
        if (std::ranges::none_of(names_in(paragraph),
                                 [&](const std::string& name) { return used.contains(name); }))
            continue;
        add_words(paragraph, used);
        helpers.insert(0, paragraph + "\n\n");
    }
    return helpers;
}

// Replaces the body of each function for threads by the function's name, and gives the functions.
std::string take_thread_functions(std::string& body) {
    std::string functions;
    for (size_t count = 0, begin = 0; (begin = body.find(threads_begin)) != std::string::npos; ++count) {
        const size_t first = begin + threads_begin.size();
        const size_t end = body.find(threads_end, first);
        functions += text("static void threads{}(size_t thread, const intptr_t* given) {{{}\n}}\n\n", count,
                          body.substr(first, body.rfind('\n', end) - first));
        body.replace(begin, end + threads_end.size() - begin, text("threads{}", count));
    }
    return functions;
}

}  // namespace

std::string c_comment(const std::string& lines) {
    const std::string inert =
        replace_all(replace_all(replace_all(lines, "*/", "* /"), "/*", "/ *"), "??", "? ?");
    return "/*\n" + indent(inert, " * ") + " */\n";
}

std::string c_program(const Circumstances& circumstances, const std::vector<std::string>& blocks) {
    const Capabilities& device = circumstances.device;
    host::Builder opened = host::open_device(device);
    std::string body = c_statements(opened.take());
    for (const std::string& block : blocks) body += text("{{\n{}}}\n", indent(block, "    "));
    opened.end();
    body += c_statements(opened.take());
    const std::string functions = take_thread_functions(body);
    const std::string code =
        functions + text(
                        "static void run_case(void) {{\n{}}}\n\nint main(int argc, char** argv) {{\n"
                        "    original_library = {};\n    builds_may_fail = {:d};\n"
                        "    return watch(run_case, argc > 1 ? argv[1] : {}, argc > 1, {});\n}}\n",
                        indent(body, "    "), c_string(device.library), circumstances.builds_may_fail,
                        c_string(device.name), circumstances.deadline_seconds);
    const std::string use =
        c_comment(printable(text(instructions, circumstances.file_name, circumstances.command_prefix)));
    return text("{}{}{}\n{}{}", use, heading, host::newer_constants_in(code), helpers_for(code), code);
}

}  // namespace clcheck
