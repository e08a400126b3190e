#pragma once

#include <functional>

#include "harness/base/stopwatch.hpp"
#include "harness/supervisor/environment.hpp"
#include "harness/supervisor/process.hpp"

namespace clcheck {

class LocalProcess : public Process {
  public:
    // Where the process finds its channel.
    enum class Wiring : uint8_t { OwnDescriptor, StandardStreams };

    // It gets this process's environment, with these changes.
    LocalProcess(const char* executable, std::vector<std::string> arguments, const Variables& changes,
                 Wiring wiring = Wiring::OwnDescriptor);
    // A copy of this process, which must have one thread. An emulator or Valgrind goes on running that.
    LocalProcess(const std::function<void()>& life, const Variables& changes);
    LocalProcess(const LocalProcess&) = delete;
    LocalProcess& operator=(const LocalProcess&) = delete;
    ~LocalProcess() override;

    // `receive` also stops waiting when there is something to read there.
    void wake_on(int descriptor) { waker_ = descriptor; }
    // Closes its channel for writing.
    void hang_up();

    void send(std::string_view line) override;
    bool receive(std::string& channel, std::string& output, int milliseconds) override;
    std::optional<Ending> ending() override;
    Vitals vitals() override { return {times_.read(process_), resident_bytes()}; }
    size_t resident_bytes() override;
    Usage usage() override;

  private:
    // Gives the other ends of the channel and of the output.
    std::pair<Descriptor, Descriptor> connect();

    pid_t process_ = 0;
    Descriptor channel_;
    Descriptor output_pipe_;
    int waker_ = -1;
    // What came while `send` waited.
    std::string early_;
    GroupTimes times_;
    Usage usage_{.earlier_memory_kills = out_of_memory_kills()};
    Stopwatch since_observed_;
};

// A worker on this machine.
std::unique_ptr<LocalProcess> start_own_executable(const Variables& changes);

}  // namespace clcheck
