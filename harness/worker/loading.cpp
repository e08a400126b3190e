#include "harness/worker/loading.hpp"

#include <dlfcn.h>
#include <re2/re2.h>

#include "harness/base/error.hpp"
#include "harness/base/files.hpp"
#include "harness/base/text.hpp"
#include "harness/worker/elf_file.hpp"

namespace clcheck {
namespace {

constexpr const char* preload = "LD_PRELOAD";
constexpr const char* users_preload = "CLCHECK_USERS_PRELOAD";
constexpr const char* api_library = "CLCHECK_API_LIBRARY";
constexpr const char* command_prefix = "CLCHECK_COMMAND_PREFIX";

std::string value_of(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::string take(const char* name) {
    std::string value = value_of(name);
    unsetenv(name);
    return value;
}

bool has_sanitizer() { return dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr; }

}  // namespace

Variables variables_to_load(const std::string& library, const Variables& loader) {
    static const RE2 sanitizer(R"(lib(clang_rt\.)?(a|hwa|l|t)san\b.*)");
    const ElfFile file(library.c_str());
    std::vector<std::string> first = file.needed();
    std::erase_if(first, [](const std::string& name) { return !RE2::FullMatch(name, sanitizer); });
    if (has_sanitizer()) first.clear();
    // Some libraries can serve both ways, and their name says which is meant.
    const bool is_direct =
        file.exports("clCreateBuffer") && (Path(library).filename().string().starts_with("libOpenCL") ||
                                           !file.mentions("clIcdGetPlatformIDsKHR"));
    if (is_direct && library.find_first_of(" :") != std::string::npos)
        throw UserError(
            text("--icd {}: a library that is no ICD cannot be preloaded from a path with a space or a colon",
                 library));

    Variables variables;
    Variables for_others = loader;
    if (is_direct || !first.empty()) {
        variables[users_preload] = value_of(preload);
        if (!value_of(preload).empty()) first.push_back(value_of(preload));
        if (is_direct) first.push_back(variables[api_library] = library);
        for_others[preload] = variables[preload] = join(first, ":");
    }
    if (is_direct)
        std::erase_if(for_others, [](const auto& each) { return each.first.starts_with("OCL_ICD_"); });
    for (const auto& [name, value] : for_others)
        variables[command_prefix] += text("{}={} ", name, shell_quote(value));
    return variables;
}

Loading take_loading() {
    if (std::getenv(users_preload) != nullptr) setenv(preload, take(users_preload).c_str(), 1);
    return {take(api_library), take(command_prefix)};
}

bool checks_leaks() {
    return dlsym(RTLD_DEFAULT, "__lsan_do_leak_check") != nullptr ||
           value_of(preload).find("vgpreload_memcheck") != std::string::npos;
}

}  // namespace clcheck
