#pragma once

#include "harness/supervisor/environment.hpp"
#include "harness/supervisor/launcher.hpp"
#include "harness/supervisor/session.hpp"

namespace clcheck {

// Where workers are started.
struct Site {
    // For those on this machine.
    Variables variables;
    std::shared_ptr<Remote> remote{};
};

// Starts one thread's workers, one after the other.
class Starter {
  public:
    // `timeout` is how long a driver may take to open its device.
    Starter(Site site, double timeout) : site_(std::move(site)), timeout_(timeout) {}

    // The last one must be gone. It waits for a machine that has gone away, and throws UserError if the
    // driver gives no device.
    std::unique_ptr<WorkerSession> start(const DeviceChoice& choice);

  private:
    std::unique_ptr<WorkerSession> start_here(const DeviceChoice& choice);
    std::unique_ptr<WorkerSession> start_there(const DeviceChoice& choice);

    Site site_;
    double timeout_;
    std::optional<TemporaryFolder> cache_;
    std::optional<Connection> connection_;
};

}  // namespace clcheck
