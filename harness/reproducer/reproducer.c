/* Shows one fault of an OpenCL driver. It needs nothing but the OpenCL headers and loader:
 *
 *     cc THIS_FILE.c -lOpenCL && ./a.out [PART_OF_A_DEVICE_NAME]
 *
 * It exits 1 if the fault shows, 0 if it does not, and 2 if it could not run.
 * The driver runs in a child process; to debug it, compile with -DNO_FORK.
 */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <regex.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A driver may call exit(0) itself, so the child has a code of its own for success. */
enum { FAULTY = 1, CANNOT_RUN = 42, CORRECT = 43, MAX_OBJECTS = 64 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queues[2];
static cl_program program;
static cl_kernel kernel;
static cl_event last_launch;
static int last_queue;
static cl_mem buffers[MAX_OBJECTS];
static const char* initial[MAX_OBJECTS];
static unsigned long wrong;

static void leave(int code) {
    fflush(NULL);
    _exit(code);
}

static void check(cl_int error, const char* call) {
    if (error >= 0) return;
    printf("%s returned %d\n", call, error);
    leave(FAULTY);
}

/* The device with this in its name, else the first GPU, else the first device. */
static void open_device(const char* wanted, int must_match) {
    cl_platform_id platforms[MAX_OBJECTS];
    cl_uint platform_count = 0;
    char name[1024] = "";
    int best = must_match ? 2 : 0;
    cl_int error = clGetPlatformIDs(MAX_OBJECTS, platforms, &platform_count);
    for (cl_uint p = 0; error == CL_SUCCESS && p < platform_count && p < MAX_OBJECTS; ++p) {
        cl_device_id devices[MAX_OBJECTS];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_OBJECTS, devices, &count) != CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < count && d < MAX_OBJECTS; ++d) {
            cl_device_type type = 0;
            clGetDeviceInfo(devices[d], CL_DEVICE_TYPE, sizeof type, &type, NULL);
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            const int score = strstr(name, wanted) != NULL ? 3 : (type & CL_DEVICE_TYPE_GPU) != 0 ? 2 : 1;
            if (score <= best) continue;
            best = score;
            device = devices[d];
        }
    }
    if (device != NULL) context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    if (context == NULL) {
        printf("no such OpenCL device\n");
        leave(CANNOT_RUN);
    }
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    printf("device: %s\n", name);
    for (int index = 0; index < 2; ++index) {
        queues[index] = clCreateCommandQueue(context, device, 0, &error);
        check(error, "clCreateCommandQueue");
    }
}

static void check_build(cl_int error, const char* call, const char* options) {
    static char log[1 << 20];
    if (error == CL_SUCCESS) return;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    printf("%s with %s returned %d\n%s\n", call, options, error, log);
    leave(error == CL_INVALID_BUILD_OPTIONS || error == CL_INVALID_COMPILER_OPTIONS ? CANNOT_RUN : FAULTY);
}

static void build_created(cl_int error, const char* creation, const char* options) {
    check(error, creation);
    check_build(clBuildProgram(program, 1, &device, options, NULL, NULL), "clBuildProgram", options);
}

void build(const char* source, const char* options) {
    cl_int error;
    program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    build_created(error, "clCreateProgramWithSource", options);
}

/* Some drivers finish a build only here. */
void create_kernels(void) {
    size_t size = 0;
    check(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size), "clGetProgramInfo");
    char* names = malloc(size);
    check(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL), "clGetProgramInfo");
    for (const char* name = strtok(names, ";"); name != NULL; name = strtok(NULL, ";")) {
        cl_int error;
        cl_kernel created = clCreateKernel(program, name, &error);
        check(error, "clCreateKernel");
        clReleaseKernel(created);
    }
    free(names);
}

void build_through_binary(const char* source, const char* options) {
    size_t size = 0;
    cl_int error;
    build(source, options);
    check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL), "clGetProgramInfo");
    const unsigned char* binary = malloc(size);
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL), "clGetProgramInfo");
    clReleaseProgram(program);
    program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &error);
    build_created(error, "clCreateProgramWithBinary", options);
}

void build_through_link(const char* source, const char* options) {
    cl_int error;
    cl_program part = program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check(error, "clCreateProgramWithSource");
    check_build(clCompileProgram(part, 1, &device, options, 0, NULL, NULL, NULL, NULL), "clCompileProgram",
                options);
    program = clLinkProgram(context, 1, &device, "", 1, &part, NULL, NULL, &error);
    check_build(error, "clLinkProgram", options);
}

void build_module(const char* module, size_t size, const char* options) {
    cl_int error;
    program = clCreateProgramWithIL(context, module, size, &error);
    if (error == CL_INVALID_OPERATION) leave(CANNOT_RUN);
    build_created(error, "clCreateProgramWithIL", options);
}

void buffer(int index, cl_mem_flags flags, size_t size, const char* content) {
    cl_int error;
    initial[index] = content;
    buffers[index] = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, (void*)content, &error);
    check(error, "clCreateBuffer");
}

/* In host memory that ends before an inaccessible page. */
void buffer_at_page_end(int index, cl_mem_flags flags, size_t size, const char* content) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), pages = (size + page - 1) / page * page;
    char* memory = mmap(NULL, pages + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cl_int error;
    if (memory == MAP_FAILED || mprotect(memory, pages, PROT_READ | PROT_WRITE) != 0) leave(CANNOT_RUN);
    initial[index] = content;
    memory = memcpy(memory + pages - size, content, size);
    buffers[index] = clCreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, size, memory, &error);
    check(error, "clCreateBuffer");
}

void select_kernel(const char* name) {
    cl_int error;
    kernel = clCreateKernel(program, name, &error);
    check(error, "clCreateKernel");
}

void argument(cl_uint index, size_t size, const void* value) {
    check(clSetKernelArg(kernel, index, size, value), "clSetKernelArg");
}

void launch(int queue, cl_uint dimensions, const size_t* offset, const size_t* global, const size_t* local) {
    cl_event before = queue != last_queue ? last_launch : NULL;
    if (before != NULL) check(clFlush(queues[last_queue]), "clFlush");
    check(clEnqueueNDRangeKernel(queues[queue], kernel, dimensions, offset, global, local, before != NULL,
                                 before != NULL ? &before : NULL, &last_launch),
          "clEnqueueNDRangeKernel");
    last_queue = queue;
}

static unsigned char* results[MAX_OBJECTS];

void read_back(int index, size_t size) {
    cl_int status = CL_COMPLETE;
    check(clFinish(queues[last_queue]), "clFinish");
    clGetEventInfo(last_launch, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    check(status, "the kernel's event");
    free(results[index]);
    results[index] = malloc(size);
    if (results[index] == NULL) leave(CANNOT_RUN);
    memcpy(results[index], initial[index], size);
    check(clEnqueueReadBuffer(queues[0], buffers[index], CL_TRUE, 0, size, results[index], 0, NULL, NULL),
          "clEnqueueReadBuffer");
}

/* A scalar's bits must lie in one of the ranges that have its offset. */
struct range {
    size_t offset;
    uint64_t low;
    uint64_t high;
};

void expect(int index, size_t size, const struct range* ranges, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint64_t bits = 0;
        int allowed = 0;
        memcpy(&bits, results[index] + ranges[first].offset, size);
        for (; end < count && ranges[end].offset == ranges[first].offset; ++end) {
            allowed |= bits >= ranges[end].low && bits <= ranges[end].high;
        }
        if (allowed || ++wrong > 16) continue;
        printf("buffer %d, byte %zu: got 0x%llx, allowed", index, ranges[first].offset,
               (unsigned long long)bits);
        for (size_t each = first; each < end; ++each) {
            printf(" 0x%llx", (unsigned long long)ranges[each].low);
            if (ranges[each].high != ranges[each].low)
                printf("-0x%llx", (unsigned long long)ranges[each].high);
        }
        printf("\n");
    }
}

void expect_unchanged(int index, size_t offset, size_t size) {
    if (memcmp(results[index] + offset, initial[index] + offset, size) == 0) return;
    ++wrong;
    printf("buffer %d: the guard bytes from %zu to %zu were written to\n", index, offset, offset + size - 1);
}

/* The expected results rest on the sub-group size, with which the buffer starts. */
void assume(int index, uint32_t value) {
    if (memcmp(results[index], &value, sizeof value) == 0) return;
    printf("this device's sub-groups do not have the size %u\n", (unsigned)value);
    leave(CANNOT_RUN);
}

/* A place's last value is followed by what each update found and left there. This walks along unused updates,
 * and steps back where there is none; it steps back over all of them in one line if some order explains them.
 */
void expect_chain(int index, size_t offset, size_t size, uint64_t first, size_t links) {
    uint64_t *values = calloc(2 * links + 1, sizeof *values), at = first;
    size_t *path = calloc(links + 1, sizeof *path), depth = 0, explained = 0;
    char* is_used = calloc(links + 1, 1);
    for (size_t each = 0; each <= 2 * links; ++each)
        memcpy(&values[each], results[index] + offset + each * size, size);
    for (uint64_t end = values[0];;) {
        size_t link = 0;
        while (link < links && (is_used[link] || values[2 * link + 1] != at)) ++link;
        if (link < links) {
            is_used[path[depth++] = link] = 1;
            at = values[2 * link + 2];
        } else if (depth > 0 && at == end) {
            at = end = values[2 * path[--depth] + 1];
            ++explained;
        } else {
            break;
        }
    }
    if (explained < links && ++wrong <= 16)
        printf("buffer %d, byte %zu: no serial order explains the %zu updates\n", index, offset, links);
    free(values);
    free(path);
    free(is_used);
}

static FILE* captured;
static int real_stdout;
static char printed[1 << 16];
static const char* unread;

void capture_stdout(void) {
    fflush(stdout);
    real_stdout = dup(STDOUT_FILENO);
    if ((captured = tmpfile()) == NULL || dup2(fileno(captured), STDOUT_FILENO) < 0) leave(CANNOT_RUN);
}

void end_capture(void) {
    fflush(stdout);
    dup2(real_stdout, STDOUT_FILENO);
    const ssize_t size = pread(fileno(captured), printed, sizeof printed - 1, 0);
    if (size <= 0) leave(CANNOT_RUN);
    printed[size] = 0;
    unread = printed;
    wrong += strlen(printed) != (size_t)size;
}

void expect_printed(const char* pattern, const char* likely) {
    regex_t expression;
    regmatch_t match;
    if (regcomp(&expression, pattern, REG_EXTENDED) != 0) leave(CANNOT_RUN);
    if (regexec(&expression, unread, 1, &match, 0) != 0) {
        match.rm_eo = (regoff_t)(strcspn(unread, "\n") + (strchr(unread, '\n') != NULL));
        if (++wrong <= 16) printf("printed: %.*s\nallowed: %s\n", (int)match.rm_eo, unread, likely);
    }
    unread += match.rm_eo;
    regfree(&expression);
}

/* The part of the file that clcheck wrote for this fault defines these. */
extern const char device_name[];
extern const unsigned deadline_seconds;
void run_case(void);

int main(int argc, char** argv) {
    int status = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
#ifndef NO_FORK
    const pid_t child = fork();
    if (child < 0 || (child > 0 && waitpid(child, &status, 0) < 0)) return 2;
    if (child > 0) {
        const int code = WIFEXITED(status) ? WEXITSTATUS(status) : FAULTY;
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
            printf("no end after %u s\n", deadline_seconds);
        if (WIFSIGNALED(status) && WTERMSIG(status) != SIGALRM)
            printf("died of signal %d\n", WTERMSIG(status));
        if (code == CANNOT_RUN) return 2;
        printf(code == CORRECT ? "correct\n" : "the fault shows\n");
        return code != CORRECT;
    }
#endif
    open_device(argc > 1 ? argv[1] : device_name, argc > 1);
#ifndef NO_FORK
    alarm(deadline_seconds);
    status = CORRECT;
#endif
    run_case();
    leave(wrong > 0 ? FAULTY : status);
}
