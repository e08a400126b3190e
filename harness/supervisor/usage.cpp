#include "harness/supervisor/usage.hpp"

#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <vector>

#include "harness/base/files.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

// The lines of a file under /proc that hold a name and a number.
std::map<std::string, uint64_t> numbers_in(const Path& path) {
    std::map<std::string, uint64_t> numbers;
    std::ifstream file(path);
    for (std::string name, rest; file >> name && std::getline(file, rest);)
        numbers[name] = std::strtoull(rest.c_str(), nullptr, 10);
    return numbers;
}

// Processes and threads end while their folder is being read.
std::vector<pid_t> ids_in(const Path& folder) {
    std::vector<pid_t> ids;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (const long id = std::strtol(entry->path().filename().c_str(), nullptr, 10); id > 0)
            ids.push_back(static_cast<pid_t>(id));
    }
    return ids;
}

}  // namespace

void Usage::observe(pid_t process) {
    std::map<std::string, uint64_t> status = numbers_in(text("/proc/{}/status", process));
    address_bytes = std::max(address_bytes, status["VmPeak:"] << 10);
    data_bytes = std::max(data_bytes, status["VmData:"] << 10);
    threads = std::max(threads, status["Threads:"]);
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &time) == 0)
        cpu_seconds = static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

uint64_t out_of_memory_kills() { return numbers_in("/proc/vmstat")["oom_kill"]; }

double usable_seconds(double elapsed, ThreadTimes times) {
    // A hang has to end even where its threads do little but queue.
    constexpr double most_slowdown = 20;
    return std::clamp(std::max(elapsed - times.queued, times.running), elapsed / most_slowdown, elapsed);
}

ThreadTimes GroupTimes::read(pid_t group) {
    for (const pid_t process : ids_in("/proc")) {
        if (getpgid(process) != group) continue;
        for (const pid_t thread : ids_in(text("/proc/{}/task", process))) {
            ThreadTimes nanoseconds;
            std::ifstream file(text("/proc/{}/task/{}/schedstat", process, thread));
            if (!(file >> nanoseconds.running >> nanoseconds.queued)) continue;
            ThreadTimes& last = last_[thread];
            total_.running += 1e-9 * (nanoseconds.running - last.running);
            total_.queued += 1e-9 * (nanoseconds.queued - last.queued);
            last = nanoseconds;
        }
    }
    return total_;
}

}  // namespace clcheck
