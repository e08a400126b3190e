#include "harness/supervisor/environment.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr std::array<std::string_view, 21> steering_prefixes = {"OCL_ICD_",
                                                                "OPENCL_VENDOR_PATH",
                                                                "OPENCL_LAYERS",
                                                                "LD_LIBRARY_PATH",
                                                                "LD_PRELOAD",
                                                                "POCL_",
                                                                "RUSTICL_",
                                                                "LP_",
                                                                "GALLIVM_",
                                                                "GALLIUM_",
                                                                "NIR_",
                                                                "MESA_LOADER_",
                                                                "CL_CONFIG_",
                                                                "IGC_",
                                                                "CLVK_",
                                                                "CLSPV_",
                                                                "AMD_OCL_",
                                                                "OCLGRIND_",
                                                                "CUDA_VISIBLE_DEVICES",
                                                                "ROCR_VISIBLE_DEVICES",
                                                                "GPU_DEVICE_ORDINAL"};

constexpr std::array cache_folder_variables = {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH",
                                               "MESA_SHADER_CACHE_DIR"};

// Cases ask for more memory than there is, and LLVM replaces the signal stack that ASan would free. The
// user's options follow these, and so win.
constexpr std::array<std::pair<const char*, const char*>, 4> sanitizer_options = {
    {{"ASAN_OPTIONS", "allocator_may_return_null=1:use_sigaltstack=0"},
     {"LSAN_OPTIONS", "allocator_may_return_null=1"},
     {"TSAN_OPTIONS", "allocator_may_return_null=1:ignore_noninstrumented_modules=1"},
     {"UBSAN_OPTIONS", "print_stacktrace=1"}}};

constexpr const char* vendors_folder = "vendors";

// A run makes its vendors folder once it has the lock, so such a folder with a free lock has lost its run.
void remove_folders_of_killed_runs(const Path& parent) {
    std::error_code ignored;
    for (const Path& folder : std::filesystem::directory_iterator(parent, ignored)) {
        struct stat about {};
        if (!folder.filename().string().starts_with("clcheck-") || lstat(folder.c_str(), &about) != 0 ||
            !S_ISDIR(about.st_mode) || about.st_uid != getuid() ||
            !std::filesystem::exists(folder / vendors_folder, ignored) ||
            !std::filesystem::exists(folder / FolderLock::file_name, ignored))
            continue;
        try {
            if (const auto lock = FolderLock::take(folder)) std::filesystem::remove_all(folder, ignored);
        } catch (const UserError&) {
            // Another run has just removed it.
        }
    }
}

}  // namespace

Variables cache_variables(const Path& folder) {
    Variables variables = {
        {"POCL_KERNEL_CACHE", "1"},    {"CUDA_CACHE_DISABLE", "0"}, {"MESA_SHADER_CACHE_DISABLE", "false"},
        {"NEO_CACHE_PERSISTENT", "1"}, {"NEO_CACHE_DIR", folder},   {"CLVK_CACHE_DIR", folder}};
    for (const char* name : cache_folder_variables) variables[name] = folder;
    return variables;
}

std::map<std::string, std::string> steering_variables() {
    std::map<std::string, std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view setting = *entry;
        const std::string_view name = setting.substr(0, setting.find('='));
        const auto starts = [&](std::string_view prefix) { return name.starts_with(prefix); };
        // Caches are clcheck's to set, and a name goes into rerun commands as it is.
        if (name != setting && std::ranges::any_of(steering_prefixes, starts) &&
            name.find("CACHE") == std::string_view::npos && shell_quote(name) == name)
            variables.emplace(name, setting.substr(name.size() + 1));
    }
    return variables;
}

Variables travelling_variables() {
    Variables variables = steering_variables();
    std::erase_if(variables, [](const auto& each) { return each.first.starts_with("LD_"); });
    for (const auto& [name, defaults] : sanitizer_options) {
        if (const char* value = std::getenv(name)) variables[name] = value;
    }
    return variables;
}

void DriverEnvironment::set(const char* name, const char* value) {
    const char* before = std::getenv(name);
    replaced_.emplace(name, before == nullptr ? std::nullopt : std::optional<std::string>(before));
    value == nullptr ? unsetenv(name) : setenv(name, value, 1);
}

// ocl-icd and Khronos's loader both take a folder of .icd files, but the latter adds OCL_ICD_FILENAMES to it.
void DriverEnvironment::point_loader_at(const Path& library) {
    const bool exists = std::filesystem::exists(library);
    if (library.has_parent_path() && !exists)
        throw UserError(text("--icd {}: no such file", library.string()));
    if (std::filesystem::is_directory(library))
        throw UserError(text("--icd {}: that is a folder, not a library", library.string()));
    icd_ = exists ? std::filesystem::absolute(library).lexically_normal() : library;
    const Path vendors = folder_.path() / vendors_folder / "";
    const std::string named = library.extension() == ".icd" ? std::string(trim(read_file(library))) : icd_;
    write_file(vendors / "driver.icd", named + "\n");
    set("OCL_ICD_VENDORS", vendors.c_str());
    set("OCL_ICD_FILENAMES", nullptr);
    // The folder goes away with the run. Of these two, each loader understands one.
    Variables loader = {{"OCL_ICD_VENDORS", named}, {"OCL_ICD_FILENAMES", named}};
    // In its build tree, PoCL finds its devices and its kernel library only when it is told where it is.
    const Path build_tree = Path(named).parent_path().parent_path().parent_path();
    const bool is_pocl = Path(named).filename().string().starts_with("libpocl") ||
                         std::filesystem::exists(build_tree / "pocl_opencl.h");
    if (is_pocl && std::filesystem::exists(build_tree / "CMakeCache.txt") &&
        std::getenv("POCL_BUILDING") == nullptr)
        set("POCL_BUILDING", (loader["POCL_BUILDING"] = "1").c_str());
    for_workers_ = variables_to_load(named, loader);
}

void DriverEnvironment::load_here() {
    const auto preload = for_workers_.find("LD_PRELOAD");
    const char* loaded = std::getenv("LD_PRELOAD");
    if (preload != for_workers_.end() && (loaded == nullptr || !std::string_view(loaded).ends_with(icd_)))
        throw UserError(
            text("for --in-process, this driver needs LD_PRELOAD={}", shell_quote(preload->second)));
    for (const auto& [name, value] : for_workers_) set(name.c_str(), value.c_str());
}

DriverEnvironment::DriverEnvironment(bool keep_cache, const std::string& icd)
    : lock_(FolderLock::take(folder_.path())) {
    remove_folders_of_killed_runs(folder_.path().parent_path());
    make_folder(folder_.path() / vendors_folder);
    if (!icd.empty()) point_loader_at(icd);
    // What a killed worker or its driver leaves behind then goes away with the run.
    set("TMPDIR", folder_.path().c_str());
    for (const auto& [name, defaults] : sanitizer_options) {
        const char* given = std::getenv(name);
        set(name, text("{}:{}", defaults, given == nullptr ? "" : given).c_str());
    }
    if (keep_cache) return;
    for (const char* name : cache_folder_variables) set(name, folder_.path().c_str());
    set("POCL_KERNEL_CACHE", "0");
    set("CUDA_CACHE_DISABLE", "1");
    set("MESA_SHADER_CACHE_DISABLE", "true");
    set("NEO_CACHE_PERSISTENT", "0");
    set("CLVK_CACHE_DIR", "");
}

void DriverEnvironment::switch_cache_on() {
    for (const auto& [name, value] : cache_variables(folder_.path())) set(name.c_str(), value.c_str());
}

DriverEnvironment::~DriverEnvironment() {
    for (const auto& [name, value] : replaced_)
        value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
}

}  // namespace clcheck
