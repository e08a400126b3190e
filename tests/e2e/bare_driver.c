// A driver that is no ICD, for the sanitizers to watch. It passes each call on to the library that WRAPPED
// names, but has bugs of its own in programs that hold the text of BUG_IN.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_platform_id wrapped_platform(void) {
    typedef cl_int (*list_platforms)(cl_uint, cl_platform_id*, cl_uint*);
    // In two parts, as a library that has this name whole is taken for an ICD.
    char name[32] = "clIcdGet";
    void* (*look_up)(const char*) = dlsym(dlopen(WRAPPED, RTLD_LAZY), "clGetExtensionFunctionAddress");
    cl_platform_id platform = NULL;
    ((list_platforms)look_up(strncat(name, "PlatformIDsKHR", sizeof name / 2)))(1, &platform, NULL);
    return platform;
}

static const cl_icd_dispatch* entries(void) {
    static const cl_icd_dispatch* table;
    if (table == NULL) table = *(const cl_icd_dispatch**)wrapped_platform();
    return table;
}

cl_int clGetPlatformIDs(cl_uint count, cl_platform_id* platforms, cl_uint* count_ret) {
    if (count > 0) platforms[0] = wrapped_platform();
    if (count_ret != NULL) *count_ret = 1;
    return CL_SUCCESS;
}

static void* volatile forgotten;
static volatile int* volatile nowhere;
static volatile int largest = INT_MAX;

__attribute__((noinline)) static void misbehave(const char* bug) {
    forgotten = malloc(40);
    if (strcmp(bug, "overflow") == 0) ((volatile char*)forgotten)[40] = 1;
    if (strcmp(bug, "undefined") == 0) largest += 1;
    if (strcmp(bug, "null") == 0) *nowhere = 1;
    if (strcmp(bug, "valgrind") == 0)
        fputs("==7== Invalid read of size 4\n==7==    at 0x48A: fetch (kernel.c:9)\n==7== \n", stderr);
    if (strcmp(bug, "leak") != 0) free(forgotten);
    forgotten = NULL;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** sources,
                                     const size_t* lengths, cl_int* code) {
    const char* text = getenv("BUG_IN");
    if (text != NULL && strstr(sources[0], text) != NULL) misbehave(getenv("BUG"));
    return entries()->clCreateProgramWithSource(context, count, sources, lengths, code);
}

// No function has more parameters, and all are passed as whole words.
#define WORDS \
    void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j, void *k, void *l
#define PASS_ON(name)                                                                   \
    void* pass_##name(WORDS) __asm__(#name);                                            \
    void* pass_##name(WORDS) {                                                          \
        return ((void* (*)(WORDS))entries()->name)(a, b, c, d, e, f, g, h, i, j, k, l); \
    }
PASSED_ON
