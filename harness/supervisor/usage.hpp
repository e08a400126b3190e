#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>

namespace clcheck {

constexpr const char* ended_for_lack_of_memory = "the kernel ended the worker for lack of memory";

// How many processes the kernel has ended for lack of memory.
uint64_t out_of_memory_kills();

// The most that a process has been seen to take of what the system limits.
struct Usage {
    uint64_t address_bytes = 0;
    uint64_t data_bytes = 0;
    uint64_t threads = 0;
    double cpu_seconds = 0;
    // Before it started.
    uint64_t earlier_memory_kills = 0;

    // A process that has ended shows only its CPU time, so this has to be called while it runs too.
    void observe(pid_t process);
};

// What the threads of some processes have done with their time.
struct ThreadTimes {
    double running = 0;
    // Ready to run, while others had the CPUs.
    double queued = 0;
};

// The part of `elapsed` that a worker could use. One that had a core's worth had all of it, however many more
// threads it queued.
double usable_seconds(double elapsed, ThreadTimes times);

// Follows the threads of a process group: a worker, and the linkers that its driver starts.
class GroupTimes {
  public:
    // Of all threads that any call has seen.
    ThreadTimes read(pid_t group);

  private:
    std::map<pid_t, ThreadTimes> last_;
    ThreadTimes total_;
};

}  // namespace clcheck
