#include "harness/supervisor/shortage.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "harness/base/files.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

// What a build may need. A compiler removes its files when it fails, so a full disk is not full afterwards.
constexpr rlim_t needed_file_bytes = rlim_t{8} << 20;
constexpr rlim_t needed_stack_bytes = rlim_t{2} << 20;
constexpr rlim_t needed_open_files = 64;
constexpr uint64_t needed_spare_threads = 4;
// The allocation that was refused is not part of the usage. It may be larger where the driver tells of one.
constexpr uint64_t silent_allocation_bytes = uint64_t{256} << 20;
constexpr uint64_t reported_allocation_bytes = uint64_t{2} << 30;

rlim_t limit_of(int resource) {
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

std::string byte_limit(std::string_view what, char flag, rlim_t bytes) {
    return text("{} is limited to {} KiB (ulimit -{})", what, grouped(bytes >> 10), flag);
}

std::string address_limit(const ProcessLimits& limits) {
    return byte_limit("virtual memory", 'v', limits.address_bytes);
}
std::string data_limit(const ProcessLimits& limits) {
    return byte_limit("data memory", 'd', limits.data_bytes);
}
std::string file_limit(const ProcessLimits& limits) {
    return byte_limit("the size of a file", 'f', limits.file_bytes);
}
std::string open_file_limit(const ProcessLimits& limits) {
    return text("open files are limited to {} (ulimit -n)", grouped(limits.open_files));
}

// `phrases` are in lower case.
bool mentions(const Attempt& attempt, std::initializer_list<std::string_view> phrases) {
    const std::string said = lower_case(
        text("{}\n{}\n{}", attempt.trouble->what, attempt.trouble->build_log, attempt.driver_output));
    return std::ranges::any_of(phrases,
                               [&](std::string_view each) { return said.find(each) != std::string::npos; });
}

// Only trying finds a quota, or the end of the inodes. The result is an errno.
int try_to_fill(const Path& folder) {
    std::string name = (folder / "clcheck-XXXXXX").string();
    const Descriptor file(mkostemp(name.data(), O_CLOEXEC));
    if (!file.is_open()) return errno;
    unlink(name.c_str());
    return posix_fallocate(file.number(), 0,
                           static_cast<off_t>(std::min(needed_file_bytes, own_limits().file_bytes)));
}

std::string full_folder() {
    const auto variable = [](const char* name, const Path& otherwise = {}) {
        const char* value = std::getenv(name);
        return value != nullptr && *value != '\0' ? Path(value) : otherwise;
    };
    const auto cache = [](const Path& folder) { return std::pair("the driver's cache folder", folder); };
    for (const auto& [role, folder] : {std::pair("the temporary folder (TMPDIR)", variable("TMPDIR", "/tmp")),
                                       cache(variable("POCL_CACHE_DIR")), cache(variable("CUDA_CACHE_PATH")),
                                       cache(variable("MESA_SHADER_CACHE_DIR")),
                                       cache(variable("XDG_CACHE_HOME", variable("HOME") / ".cache"))}) {
        const int error = folder.empty() ? 0 : try_to_fill(folder);
        if (error == ENOSPC || error == EDQUOT)
            return text("{} {} is full ({})", role, folder.string(), std::generic_category().message(error));
    }
    return {};
}

// The limit counts all of a user's or a container's threads, so again only trying finds it.
bool can_start_threads(uint64_t count) {
    constexpr size_t stack_bytes = size_t{256} << 10;
    std::mutex barrier;
    std::unique_lock closed(barrier);
    const auto wait = [](void* mutex) -> void* {
        const std::lock_guard passed(*static_cast<std::mutex*>(mutex));
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    std::vector<pthread_t> threads;
    threads.reserve(count);
    int error = 0;
    for (pthread_t thread{}; threads.size() < count && error == 0;) {
        error = pthread_create(&thread, &attributes, wait, &barrier);
        if (error == 0) threads.push_back(thread);
    }
    closed.unlock();
    for (const pthread_t thread : threads) pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    return error != EAGAIN;
}

// What the machine lacks right now, for a worker with so many threads.
std::string lack(uint64_t threads) {
    // Two tries at once would take each other's room.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    if (std::string full = full_folder(); !full.empty()) return full;
    if (can_start_threads(threads + needed_spare_threads)) return {};
    return "no more threads or processes can start (ulimit -u, or the container's limit)";
}

std::string shortage_behind(const Attempt& troubled, const Usage& usage) {
    if (std::string limit = limit_behind(troubled, usage, own_limits()); !limit.empty()) return limit;
    if (std::string lacking = lack(usage.threads); !lacking.empty()) return lacking;
    if (mentions(troubled, {"no space left on device", "disk quota exceeded"}))
        return "a compiler found no space left on a disk, such as that of TMPDIR or of the driver's cache";
    // On another machine, its keeper says so.
    if ((troubled.trouble->signal == "SIGKILL" && out_of_memory_kills() > usage.earlier_memory_kills) ||
        mentions(troubled, {ended_for_lack_of_memory}))
        return ended_for_lack_of_memory;
    return {};
}

}  // namespace

ProcessLimits own_limits() {
    return {limit_of(RLIMIT_AS),    limit_of(RLIMIT_DATA),   limit_of(RLIMIT_STACK),
            limit_of(RLIMIT_FSIZE), limit_of(RLIMIT_NOFILE), limit_of(RLIMIT_CPU)};
}

std::string limit_behind(const Attempt& troubled, const Usage& usage, const ProcessLimits& limits) {
    const std::string& signal = troubled.trouble->signal;
    if (limits.file_bytes != RLIM_INFINITY &&
        (signal == "SIGXFSZ" || mentions(troubled, {"file size limit exceeded", "file too large"})))
        return file_limit(limits);
    // The kernel counts in ticks, and so may strike a little early.
    const bool is_out_of_time = 1.1 * usage.cpu_seconds >= static_cast<double>(limits.cpu_seconds);
    if (limits.cpu_seconds != RLIM_INFINITY &&
        (signal == "SIGXCPU" || (signal == "SIGKILL" && is_out_of_time)))
        return text("CPU time is limited to {} s (ulimit -t)", grouped(limits.cpu_seconds));
    if (mentions(troubled, {"too many open files"})) return open_file_limit(limits);

    const bool tells_of_memory =
        mentions(troubled, {"bad_alloc", "out of memory", "cannot allocate memory", "memory exhausted",
                            "failed to map segment", "memory allocation", "cl_out_of_host_memory",
                            "cl_mem_object_allocation_failure"});
    const uint64_t refused = tells_of_memory ? reported_allocation_bytes : silent_allocation_bytes;
    if (usage.address_bytes + refused > limits.address_bytes) return address_limit(limits);
    if (usage.data_bytes + refused > limits.data_bytes) return data_limit(limits);

    // These leave no sign, so a limit that is far below the usual is taken for the cause.
    if (limits.file_bytes < needed_file_bytes) return file_limit(limits);
    if (limits.open_files < needed_open_files) return open_file_limit(limits);
    if (limits.stack_bytes < needed_stack_bytes && signal == "SIGSEGV")
        return byte_limit("the stack", 's', limits.stack_bytes);
    return {};
}

void excuse_if_short(Attempt& attempt, const Usage& usage) {
    Attempt troubled;
    troubled.trouble = attempt.trouble;
    troubled.driver_output = attempt.driver_output;
    const auto may_be_short = [](const Result& result) {
        return result.outcome == Status::Skip ? !result.build_log.empty()
                                              : result.is_host_case && result.outcome == Status::Fail;
    };
    for (const Result& result : attempt.results) {
        if (!may_be_short(result)) continue;
        if (!troubled.trouble) {
            troubled.trouble = result.outcome == Status::Skip
                                   ? Trouble{Trouble::Kind::Offline, Phase::Offline, "an error"}
                                   : Trouble{Trouble::Kind::ApiError, Phase::Host, result.reason};
        }
        troubled.trouble->build_log += result.build_log;
    }
    const std::string cause = troubled.trouble ? shortage_behind(troubled, usage) : "";
    if (cause.empty()) return;
    Trouble& trouble = attempt.trouble.emplace(*troubled.trouble);
    trouble.kind = Trouble::Kind::Shortage;
    trouble.what = text("{}; {}", cause, trouble.what);
    trouble.cause.clear();
    attempt.results.erase(std::ranges::find_if(attempt.results, may_be_short), attempt.results.end());
}

std::string hints_of_shortage() {
    const ProcessLimits limits = own_limits();
    std::string hints;
    const auto add = [&](bool applies, const std::string& hint) {
        if (applies) hints += text("\nA possible cause: {}", hint);
    };
    add(limits.address_bytes != RLIM_INFINITY, address_limit(limits));
    add(limits.data_bytes != RLIM_INFINITY, data_limit(limits));
    add(limits.file_bytes < needed_file_bytes, file_limit(limits));
    add(limits.open_files < needed_open_files, open_file_limit(limits));
    // A driver for CPUs starts a thread for each.
    const std::string lacking = lack(static_cast<uint64_t>(sysconf(_SC_NPROCESSORS_ONLN)));
    add(!lacking.empty(), lacking);
    return hints;
}

}  // namespace clcheck
