#include "harness/supervisor/environment.hpp"

#include <cstdlib>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace clcheck {

std::map<std::string, std::string> steering_variables() {
    std::map<std::string, std::string> variables;
    for (const char* name : {"OCL_ICD_VENDORS",
                             "OCL_ICD_FILENAMES",
                             "OPENCL_VENDOR_PATH",
                             "OPENCL_LAYERS",
                             "LD_LIBRARY_PATH",
                             "LD_PRELOAD",
                             "POCL_BUILDING",
                             "POCL_DEVICES",
                             "POCL_EXTRA_BUILD_FLAGS",
                             "POCL_KERNELLIB_NAME",
                             "POCL_LLVM_CPU_NAME",
                             "POCL_WORK_GROUP_METHOD",
                             "POCL_WORK_GROUP_SPECIALIZATION",
                             "POCL_MAX_PTHREAD_COUNT",
                             "POCL_CPU_MAX_CU_COUNT",
                             "POCL_MAX_WORK_GROUP_SIZE",
                             "RUSTICL_ENABLE",
                             "RUSTICL_FEATURES",
                             "RUSTICL_DEVICE_TYPE",
                             "RUSTICL_CL_VERSION",
                             "LP_NATIVE_VECTOR_WIDTH",
                             "LP_NUM_THREADS",
                             "GALLIVM_PERF",
                             "CL_CONFIG_CPU_TARGET_ARCH",
                             "CL_CONFIG_USE_VECTORIZER",
                             "CL_CONFIG_CPU_VECTORIZER_MODE",
                             "CUDA_VISIBLE_DEVICES",
                             "ROCR_VISIBLE_DEVICES",
                             "GPU_DEVICE_ORDINAL",
                             "AMD_OCL_BUILD_OPTIONS",
                             "AMD_OCL_BUILD_OPTIONS_APPEND",
                             "OCLGRIND_DATA_RACES",
                             "OCLGRIND_UNINITIALIZED",
                             "OCLGRIND_CHECK_API",
                             "OCLGRIND_BUILD_OPTIONS",
                             "OCLGRIND_QUICK"}) {
        if (const char* value = std::getenv(name)) variables[name] = value;
    }
    return variables;
}

// ocl-icd and Khronos's loader both take a folder of .icd files, but the latter adds OCL_ICD_FILENAMES to it.
void DriverEnvironment::point_loader_at(const Path& library) {
    const bool exists = std::filesystem::exists(library);
    if (library.has_parent_path() && !exists)
        throw UserError(text("--icd {}: no such file", library.string()));
    if (std::filesystem::is_directory(library))
        throw UserError(text("--icd {}: that is a folder, not a library", library.string()));
    icd_ = exists ? std::filesystem::absolute(library).lexically_normal() : library;
    const Path vendors = folder_.path() / "vendors" / "";
    make_folder(vendors);
    write_file(vendors / "driver.icd",
               (library.extension() == ".icd" ? std::string(trim(read_file(library))) : icd_) + "\n");
    setenv("OCL_ICD_VENDORS", vendors.c_str(), 1);
    unsetenv("OCL_ICD_FILENAMES");
    // In its build tree, PoCL finds its devices and its kernel library only when it is told where it is.
    const Path build_tree = Path(icd_).parent_path().parent_path().parent_path();
    if (library.filename().string().starts_with("libpocl") &&
        std::filesystem::exists(build_tree / "CMakeCache.txt")) {
        setenv("POCL_BUILDING", "1", 0);
    }
}

DriverEnvironment::DriverEnvironment(bool keep_cache, const std::string& icd) {
    if (!icd.empty()) point_loader_at(icd);
    if (keep_cache) return;
    for (const char* name :
         {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR"}) {
        setenv(name, folder_.path().c_str(), 1);
    }
    setenv("POCL_KERNEL_CACHE", "0", 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("NEO_CACHE_PERSISTENT", "0", 1);
    setenv("CLVK_CACHE_DIR", "", 1);
}

}  // namespace clcheck
