/* Shows one fault of an OpenCL driver. It needs nothing but the OpenCL headers and loader:
 *
 *     cc THIS_FILE.c -lOpenCL && ./a.out [PART_OF_A_DEVICE_NAME]
 *
 * It exits 1 if the fault shows, 0 if it does not, and 2 if it could not run.
 * The driver runs in a child process; to debug it, compile with -DNO_FORK.
 */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

void build(const char* source, const char* options) {
    static char log[1 << 20];
    cl_int error;
    program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check(error, "clCreateProgramWithSource");
    error = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (error == CL_SUCCESS) return;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    printf("clBuildProgram with %s returned %d\n%s\n", options, error, log);
    leave(error == CL_INVALID_BUILD_OPTIONS ? CANNOT_RUN : FAULTY);
}

void buffer(int index, cl_mem_flags flags, size_t size, const char* content) {
    cl_int error;
    initial[index] = content;
    buffers[index] = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, (void*)content, &error);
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
