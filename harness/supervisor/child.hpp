#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>

#include "harness/base/files.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/supervisor/environment.hpp"
#include "harness/supervisor/usage.hpp"

namespace clcheck {

// A process with a channel to the supervisor. It is killed with this object, and whatever it started too.
class Child {
  public:
    // A line, a time-out, or else the end of the process.
    struct Event {
        std::optional<std::string> line{};
        // The seconds that ran out.
        std::optional<double> timed_out{};
        std::string ending{};
        std::string signal{};
        std::optional<int> code{};
        bool is_on_drivers_thread = false;
        bool is_stall = false;
    };

    // Time in which the child is queued for a CPU does not count. The last two limits start again whenever
    // its memory grows, as that of a compiler does.
    struct Patience {
        double seconds;
        double stagnant_seconds = seconds;
        double stall_seconds = seconds;
        // As a Request has it, and asked once.
        std::function<bool(bool is_busy)> on_stall{};
    };

    // It gets this process's environment, with these changes.
    Child(const char* executable, std::vector<std::string> arguments, const Variables& changes);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    // If the child is dead, the next wait says so.
    void send(std::string_view line);
    // Throws Stopped.
    Event wait(Patience patience);
    // The end of what it wrote to stdout and stderr since the last call.
    std::string take_output();
    size_t resident_bytes() const;
    const Usage& usage();

  private:
    bool read_output();
    std::optional<Event> ending();

    pid_t process_ = 0;
    Descriptor channel_;
    Descriptor output_pipe_;
    std::string received_;
    std::string output_;
    Usage usage_{.earlier_memory_kills = out_of_memory_kills()};
    Stopwatch since_observed_;
};

// The argument that makes the executable a worker.
constexpr std::string_view worker_argument = "--serve-as-worker";

}  // namespace clcheck
