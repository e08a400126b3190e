#pragma once

#include <functional>
#include <memory>

#include "harness/supervisor/driver_output.hpp"
#include "harness/supervisor/process.hpp"

namespace clcheck {

// Waits for a process, line by line and within deadlines.
class Child {
  public:
    // A line, a time-out, or else the end of the process.
    struct Event {
        std::optional<std::string> line{};
        // The seconds that ran out.
        std::optional<double> timed_out{};
        bool is_stall = false;
        Process::Ending ending{};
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

    explicit Child(std::unique_ptr<Process> process) : process_(std::move(process)) {}

    Process& process() const { return *process_; }
    // Throws Stopped.
    Event wait(Patience patience);
    // What it has written to stdout and stderr, up to the last event.
    DriverOutput& output() { return output_; }

  private:
    bool receive(int milliseconds);

    std::unique_ptr<Process> process_;
    std::string received_;
    DriverOutput output_;
};

}  // namespace clcheck
