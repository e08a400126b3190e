#include "harness/supervisor/environment.hpp"

#include <cstdlib>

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

DriverEnvironment::DriverEnvironment(bool keep_cache) {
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
