/* The worker compiles these, and a reproducer gets the ones that it uses, so both compute the same. They are
 * C and C++ at once. A blank line ends each, and each uses only those above it. */
#pragma once

/* A reproducer's heading has the #include lines. */

typedef void(CL_CALLBACK* context_notify)(const char*, const void*, size_t, void*);

typedef void(CL_CALLBACK* context_callback)(cl_context, void*);

typedef void(CL_CALLBACK* memory_callback)(cl_mem, void*);

typedef void(CL_CALLBACK* event_callback)(cl_event, cl_int, void*);

typedef void(CL_CALLBACK* program_callback)(cl_program, void*);

typedef void(CL_CALLBACK* native_function)(void*);

typedef void(CL_CALLBACK* svm_callback)(cl_command_queue, cl_uint, void**, void*);

typedef struct _cl_command_buffer_khr* cl_command_buffer_khr;

typedef cl_uint cl_command_buffer_info_khr;

typedef cl_uint cl_command_buffer_state_khr;

typedef cl_uint cl_mutable_command_info_khr;

static unsigned char noise_at(uint32_t seed, uint64_t index) {
    const uint64_t mixed = (index + ((uint64_t)seed << 40) + 1) * 0x9e3779b97f4a7c15u;
    return (unsigned char)(((mixed ^ (mixed >> 29)) * 0xbf58476d1ce4e5b9u) >> 56);
}

static void store_noise(void* address, size_t size, uint32_t seed, uint64_t start) {
    for (size_t at = 0; at < size; ++at) ((unsigned char*)address)[at] = noise_at(seed, start + at);
}

static void store_cycle(void* address, size_t size, const void* cycle, size_t length, uint64_t start) {
    for (size_t at = 0, from = start % length, part; at < size; at += part, from = 0) {
        part = size - at < length - from ? size - at : length - from;
        memcpy((char*)address + at, (const char*)cycle + from, part);
    }
}

static int64_t quotient(int64_t left, int64_t right) {
    return right == 0 ? 0 : (int64_t)((uint64_t)left / (uint64_t)right);
}

static int64_t modulo(int64_t left, int64_t right) {
    return right == 0 ? 0 : (int64_t)((uint64_t)left % (uint64_t)right);
}

static int64_t length_of(const void* words) { return (int64_t)strlen((const char*)words); }

static int64_t same_text(const void* words, const void* other) {
    return strcmp((const char*)words, (const char*)other) == 0;
}

static int64_t same_bytes(const void* address, const void* other, int64_t size) {
    return memcmp(address, other, (size_t)size) == 0;
}

static int64_t has_word(const void* words, const void* word) {
    const size_t length = strlen((const char*)word);
    for (const char* at = (const char*)words; *(at += strspn(at, " ;")) != 0; at += strcspn(at, " ;")) {
        if (strcspn(at, " ;") == length && memcmp(at, word, length) == 0) return 1;
    }
    return 0;
}

static int64_t count_words(const void* words) {
    int64_t count = 0;
    for (const char* at = (const char*)words; *(at += strspn(at, " ;")) != 0; at += strcspn(at, " ;"))
        ++count;
    return count;
}

static int64_t matches(const void* words, const void* expression) {
    regex_t compiled;
    if (regcomp(&compiled, (const char*)expression, REG_EXTENDED | REG_NOSUB) != 0) return 0;
    const int is_found = regexec(&compiled, (const char*)words, 0, NULL, 0) == 0;
    regfree(&compiled);
    return is_found;
}

static int64_t status_of_event(void* event) {
    cl_int status = CL_QUEUED + 1;
    const cl_int code =
        clGetEventInfo((cl_event)event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return code != CL_SUCCESS ? code : status;
}

/* Adds 1 to a 32-bit counter that a kernel may be using, and gives what it held before. */
static int64_t count_atomically(void* counter) {
    return __atomic_fetch_add((uint32_t*)counter, 1, __ATOMIC_SEQ_CST);
}

static int64_t resident_bytes(void) {
    /* A sanitizer keeps freed memory aside, so under one only what is still allocated counts. */
    extern size_t allocated(void) __asm__("__sanitizer_get_current_allocated_bytes") __attribute__((weak));
    if (allocated != NULL) return (int64_t)allocated();
    long pages = 0;
    FILE* file = fopen("/proc/self/statm", "r");
    if (file != NULL && fscanf(file, "%*s %ld", &pages) != 1) pages = 0;
    if (file != NULL) fclose(file);
    return pages * sysconf(_SC_PAGESIZE);
}

/* Writes a file into a folder of this process, and gives the option with which a compiler searches there,
 * or else 0. Without a content it removes the file, and with the last file the folder. */
static int64_t put_header(const void* name, const void* content) {
    static char folder[4096], option[4200];
    char path[4400];
    if (folder[0] == 0) {
        snprintf(folder, sizeof folder, "%s/headers-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
        if (mkdtemp(folder) == NULL) return folder[0] = 0;
        snprintf(option, sizeof option, strchr(folder, ' ') != NULL ? "-I \"%s\"" : "-I %s", folder);
    }
    snprintf(path, sizeof path, "%s/%s", folder, (const char*)name);
    if (content == NULL && unlink(path) == 0 && rmdir(folder) == 0) folder[0] = 0;
    FILE* file = content == NULL ? NULL : fopen(path, "w");
    if (file == NULL) return 0;
    const int is_written = fputs((const char*)content, file) >= 0;
    return fclose(file) == 0 && is_written ? (intptr_t)option : 0;
}

/* A wait is counted in naps and not by the clock, so it stretches on a busy machine. The first naps are
 * short. */
enum { NAPS_OF_A_MOMENT = 12, NAPS_OF_A_WAIT = 5000 };

static void nap(int naps_so_far) { usleep(naps_so_far < 50 ? 50 : 1000); }

/* Of an extension, or of a version that the loader may not know. */
static void* look_up(cl_platform_id platform, const char* name) {
    void* address = clGetExtensionFunctionAddressForPlatform(platform, name);
    return address != NULL || strstr(name, "KHR") != NULL ? address : dlsym(NULL, name);
}

/* The user data of a callback: what it was given, and what it is to do. */
struct callback_record {
    int64_t calls, order, object, status, copies_from, copies_to, copied_bytes, completes, original;
};

static void note_call(void* data, const void* object, int64_t status) {
    static int64_t all_calls;
    const struct callback_record* given = (struct callback_record*)data;
    struct callback_record* record = (struct callback_record*)(intptr_t)given->original;
    cl_event event = (cl_event)(intptr_t)given->completes;
    if (given->copied_bytes > 0)
        memcpy((void*)(intptr_t)given->copies_to, (void*)(intptr_t)given->copies_from,
               (size_t)given->copied_bytes);
    record->object = (intptr_t)object;
    record->status = status;
    record->order = __atomic_add_fetch(&all_calls, 1, __ATOMIC_SEQ_CST);
    __atomic_add_fetch(&record->calls, 1, __ATOMIC_SEQ_CST);
    if (event == NULL) return;
    clSetUserEventStatus(event, CL_COMPLETE);
    /* Only now may the event be released. */
    __atomic_store_n(&record->completes, 0, __ATOMIC_SEQ_CST);
}

static void CL_CALLBACK on_context_notify(const char* message, const void* details, size_t size, void* data) {
    note_call(data, message, details == NULL ? 0 : (int64_t)size);
}

static void CL_CALLBACK on_context_callback(cl_context context, void* data) { note_call(data, context, 0); }

static void CL_CALLBACK on_memory_callback(cl_mem object, void* data) { note_call(data, object, 0); }

static void CL_CALLBACK on_event_callback(cl_event event, cl_int status, void* data) {
    note_call(data, event, status);
}

static void CL_CALLBACK on_program_callback(cl_program program, void* data) { note_call(data, program, 0); }

static void CL_CALLBACK on_native_function(void* arguments) { note_call(arguments, arguments, 0); }

static void CL_CALLBACK on_svm_callback(cl_command_queue queue, cl_uint count, void** addresses, void* data) {
    /* What it is told to copy is its list. */
    if (addresses != NULL) ((struct callback_record*)data)->copies_from = (intptr_t)addresses;
    note_call(data, queue, addresses == NULL ? 0 : count);
}
