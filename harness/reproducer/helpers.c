/* What only a reproducer needs, of which it gets the parts that it uses. A blank line ends each, and each
 * uses only those above it and those of shared_helpers.h. */

/* A driver may call exit(0) itself, so the child has a code of its own for success. */
enum { FAULTY = 1, CANNOT_RUN = 42, CORRECT = 43 };

static cl_platform_id platform;

static cl_device_id device;

static unsigned long wrong;

/* The driver that had the fault. */
static const char* original_library;

static int builds_may_fail;

/* A launch's results are judged once the device has told the size of its sub-groups. */
static int unjudged_launches;

/* That of the last call which gave it through a pointer. */
static cl_int code;

static void leave(int exit_code) {
    fflush(NULL);
#ifdef NO_FORK
    if (exit_code != FAULTY) _exit(exit_code == CORRECT ? 0 : 2);
#endif
    _exit(exit_code);
}

static void check_that(int is_allowed, cl_int actual, const char* call) {
    if (is_allowed) return;
    printf("%s returned %d\n", call, actual);
    leave(FAULTY);
}

static void check(cl_int actual, const char* call) { check_that(actual == CL_SUCCESS, actual, call); }

static void check_build(cl_int actual, const char* call, cl_program program) {
    static char log[1 << 20];
    if (actual == CL_SUCCESS) return;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
    printf("%s\n", log);
    if (!builds_may_fail) {
        printf("the program does not build here, which is not the fault that it is to show\n");
        leave(CANNOT_RUN);
    }
    check(actual, call);
}

static void* function_named(const char* name) {
    void* address = look_up(platform, name);
    if (address == NULL) printf("there is no %s\n", name);
    if (address == NULL) leave(strstr(name, "KHR") != NULL ? FAULTY : CANNOT_RUN);
    return address;
}

static int expect(int holds, const char* about) {
    if (!holds && ++wrong <= 16) printf("wrong: %s\n", about);
    return holds;
}

static void require(int holds, const char* about) {
    if (!expect(holds, about)) leave(FAULTY);
}

static void assume(int holds, const char* reason) {
    if (holds) return;
    printf("this case %s\n", reason);
    leave(wrong > 0 ? FAULTY : CANNOT_RUN);
}

static char* new_memory(size_t size) {
    char* memory = calloc(size + 256, 1);
    assume(memory != NULL, "needs more memory");
    return memory;
}

/* It starts a page, or else ends before an inaccessible one. */
static char* new_pages(size_t size, int is_guarded) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), pages = (size + page - 1) / page * page;
    char* memory = mmap(NULL, pages + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assume(memory != MAP_FAILED && mprotect(memory + pages, page, PROT_NONE) == 0, "needs more memory");
    return is_guarded ? memory + pages - size : memory;
}

static void expect_same(const void* address, char* right, size_t size, const char* about) {
    size_t at = 0;
    while (at < size && ((const char*)address)[at] == right[at]) ++at;
    if (!expect(at == size, about) && wrong <= 16)
        printf("    byte %zu is 0x%02x, not 0x%02x\n", at, ((const unsigned char*)address)[at],
               (unsigned char)right[at]);
    free(right);
}

static void expect_noise(const void* address, size_t size, uint32_t seed, uint64_t start, const char* about) {
    char* right = new_memory(size);
    store_noise(right, size, seed, start);
    expect_same(address, right, size, about);
}

static void expect_cycle(const void* address, size_t size, const void* cycle, size_t length, uint64_t start,
                         const char* about) {
    char* right = new_memory(size);
    store_cycle(right, size, cycle, length, start);
    expect_same(address, right, size, about);
}

/* So many bits from that one on must lie in one of the ranges, of which each has two ends. */
static void expect_bits(const char* results, size_t first, unsigned bits, size_t ranges,
                        const uint32_t* ends) {
    uint64_t value = 0;
    memcpy(&value, results + first / 8, (first % 8 + bits + 7) / 8);
    value = value >> first % 8 & ((1ULL << bits) - 1);
    for (size_t each = 0; each < ranges; ++each) {
        if (value >= ends[2 * each] && value <= ends[2 * each + 1]) return;
    }
    if (++wrong > 16) return;
    printf("wrong: the %u bits from bit %zu are 0x%x; allowed:", bits, first, (unsigned)value);
    for (size_t each = 0; each < ranges; ++each) printf(" 0x%x-0x%x", ends[2 * each], ends[2 * each + 1]);
    printf("\n");
}

struct thread_work {
    void (*body)(size_t, const intptr_t*);
    size_t index;
    const intptr_t* given;
    pthread_barrier_t* start;
    pthread_t thread;
};

static void* work_on_thread(void* data) {
    const struct thread_work* work = data;
    pthread_barrier_wait(work->start);
    work->body(work->index, work->given);
    return NULL;
}

static void run_threads(size_t count, const intptr_t* given, void (*body)(size_t, const intptr_t*)) {
    struct thread_work* works = (struct thread_work*)new_memory(count * sizeof *works);
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, (unsigned)count);
    for (size_t each = 0; each < count; ++each) {
        works[each] = (struct thread_work){.body = body, .index = each, .given = given, .start = &start};
        assume(pthread_create(&works[each].thread, NULL, work_on_thread, &works[each]) == 0, "needs threads");
    }
    for (size_t each = 0; each < count; ++each) pthread_join(works[each].thread, NULL);
    pthread_barrier_destroy(&start);
    free(works);
}

/* Some drivers finish a build only here. */
static void create_kernels(cl_program program) {
    size_t size = 0;
    check(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size), "clGetProgramInfo");
    char* names = new_memory(size);
    check(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL), "clGetProgramInfo");
    for (const char* name = strtok(names, ";"); name != NULL; name = strtok(NULL, ";")) {
        cl_kernel created = clCreateKernel(program, name, &code);
        check(code, "clCreateKernel");
        check(clReleaseKernel(created), "clReleaseKernel");
    }
}

/* A scalar's bits must lie in one of the ranges that have its offset. */
struct range {
    size_t offset;
    uint64_t low;
    uint64_t high;
};

static void expect_ranges(const char* results, size_t size, const struct range* ranges, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint64_t bits = 0;
        int allowed = 0;
        memcpy(&bits, results + ranges[first].offset, size);
        for (; end < count && ranges[end].offset == ranges[first].offset; ++end) {
            allowed |= bits >= ranges[end].low && bits <= ranges[end].high;
        }
        if (allowed || ++wrong > 16) continue;
        printf("byte %zu: got 0x%llx, allowed", ranges[first].offset, (unsigned long long)bits);
        for (size_t each = first; each < end; ++each) {
            printf(" 0x%llx", (unsigned long long)ranges[each].low);
            if (ranges[each].high != ranges[each].low)
                printf("-0x%llx", (unsigned long long)ranges[each].high);
        }
        printf("\n");
    }
}

/* The expected results rest on the sub-group size, with which the results start. */
static int has_sub_group_size(const char* results, uint32_t size) {
    const int has_it = memcmp(results, &size, sizeof size) == 0;
    unjudged_launches -= has_it;
    return has_it;
}

/* A place's last value is followed by what each update found and left there. This walks along unused updates,
 * and steps back where there is none; it steps back over all of them in one line if some order explains them.
 */
static void expect_chain(const char* results, size_t offset, size_t size, uint64_t first, size_t links) {
    uint64_t *values = calloc(2 * links + 1, sizeof *values), at = first;
    size_t *path = calloc(links + 1, sizeof *path), depth = 0, explained = 0;
    char* is_used = calloc(links + 1, 1);
    for (size_t each = 0; each <= 2 * links; ++each)
        memcpy(&values[each], results + offset + each * size, size);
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
        printf("byte %zu: no serial order explains the %zu updates\n", offset, links);
    free(values);
    free(path);
    free(is_used);
}

static FILE* captured;

static int real_stdout;

static const char* unread;

static void capture_stdout(void) {
    fflush(stdout);
    real_stdout = dup(STDOUT_FILENO);
    if ((captured = tmpfile()) == NULL || dup2(fileno(captured), STDOUT_FILENO) < 0) leave(CANNOT_RUN);
}

static void end_capture(void) {
    static char printed[1 << 16];
    fflush(stdout);
    dup2(real_stdout, STDOUT_FILENO);
    const ssize_t size = pread(fileno(captured), printed, sizeof printed - 1, 0);
    if (size <= 0) leave(CANNOT_RUN);
    printed[size] = 0;
    unread = printed;
    wrong += strlen(printed) != (size_t)size;
}

static void expect_printed(const char* pattern, const char* likely) {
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

static void tell_if_another_driver(void) {
    char line[4096];
    int is_loaded = 0;
    FILE* maps = fopen("/proc/self/maps", "r");
    if (maps == NULL) return;
    while (fgets(line, sizeof line, maps) != NULL) is_loaded |= strstr(line, original_library) != NULL;
    fclose(maps);
    if (!is_loaded) printf("this is another driver than %s, which had the fault\n", original_library);
}

/* The device with this in its name, else the first GPU, else the first device. */
static void choose_device(const char* wanted, int must_match) {
    enum { MOST = 64 };
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0;
    char name[1024] = "";
    int best = must_match ? 2 : 0;
    if (clGetPlatformIDs(MOST, platforms, &platform_count) != CL_SUCCESS) platform_count = 0;
    for (cl_uint p = 0; p < platform_count && p < MOST; ++p) {
        cl_device_id devices[MOST];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &count) != CL_SUCCESS) continue;
        for (cl_uint d = 0; d < count && d < MOST; ++d) {
            cl_device_type type = 0;
            clGetDeviceInfo(devices[d], CL_DEVICE_TYPE, sizeof type, &type, NULL);
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            const int score = strstr(name, wanted) != NULL ? 3 : (type & CL_DEVICE_TYPE_GPU) != 0 ? 2 : 1;
            if (score <= best) continue;
            best = score;
            platform = platforms[p];
            device = devices[d];
        }
    }
    if (device == NULL) {
        printf("no such OpenCL device\n");
        leave(CANNOT_RUN);
    }
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    printf("device: %s\n", name);
    if (strstr(name, wanted) == NULL) printf("this is another device than %s, which had the fault\n", wanted);
    tell_if_another_driver();
}

/* The driver runs in a child process, so that its death or hang is seen. */
static int watch(void (*run_case)(void), const char* device_name, int must_match, unsigned deadline_seconds) {
    int status = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
#ifndef NO_FORK
    const pid_t child = fork();
    if (child < 0 || (child > 0 && waitpid(child, &status, 0) < 0)) return 2;
    if (child > 0) {
        const int exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : FAULTY;
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
            printf("no end after %u s\n", deadline_seconds);
        if (WIFSIGNALED(status) && WTERMSIG(status) != SIGALRM)
            printf("died of signal %d\n", WTERMSIG(status));
        if (exit_code == CANNOT_RUN) return 2;
        printf(exit_code == CORRECT ? "correct\n" : "the fault shows\n");
        return exit_code != CORRECT;
    }
#endif
    /* The programs that a driver starts are not to get its libraries. */
    unsetenv("LD_PRELOAD");
    choose_device(device_name, must_match);
#ifndef NO_FORK
    alarm(deadline_seconds);
    status = CORRECT;
#endif
    run_case();
    /* For what the driver's own threads do after the last call. */
    usleep(250000);
    return wrong > 0 ? FAULTY : status;
}
