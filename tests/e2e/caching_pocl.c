// Stands in front of PoCL, to which it is linked, so that the tests compile each kernel only once. Where
// clcheck has switched the kernel cache off, this switches on the one in the folder that CLCHECK_TEST_CACHE
// names.
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

__attribute__((constructor)) static void share_cache(void) {
    const char* folder = getenv("CLCHECK_TEST_CACHE");
    const char* wanted = getenv("POCL_KERNEL_CACHE");
    if (folder == NULL || wanted == NULL || strcmp(wanted, "0") != 0) return;
    // A file that is cut short must not reach other tests.
    struct rlimit size;
    if (getrlimit(RLIMIT_FSIZE, &size) != 0 || size.rlim_cur != RLIM_INFINITY) return;
    setenv("POCL_KERNEL_CACHE", "1", 1);
    setenv("POCL_CACHE_DIR", folder, 1);
}
