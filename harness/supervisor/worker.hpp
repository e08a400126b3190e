#pragma once

#include "harness/outcome/attempt.hpp"

namespace clcheck {

struct Site;

// The seconds that a launch or a host case's call gets if its request accepts a hang there.
constexpr double known_hang_timeout = 5;

Trouble hang(Phase phase, double seconds);

// Unwinds a thread that waits for its worker, once the run is to stop.
struct Stopped {};

// From Ctrl-C, --fail-fast or an error. It may be called from a signal handler.
void stop_workers();
void let_workers_run();
bool workers_are_stopped();

// Trouble of a whole process, which had run this work.
struct Incident {
    std::vector<Pack> work;
    Trouble trouble;
    std::string driver_output{};
};

// The supervisor's handle on an engine. One thread uses it, which must outlive it.
class Worker {
  public:
    virtual ~Worker() = default;

    // Starts the driver, unless it runs. Throws UserError if that gives no device.
    virtual const Inventory& open() = 0;
    // `timeout` is how long the driver may go without progress.
    virtual Attempt attempt(const Request& request, double timeout) = 0;
    // Has the driver release everything and exit. Gives the trouble of this and of all earlier such exits.
    virtual std::vector<Incident> retire(double /*timeout*/) { return {}; }
};

// Runs the request, and again for the members that are left whenever a host case has spoilt the worker.
Attempt in_turns(const Request& request, const std::function<Attempt(const Request&)>& run);

// Asks a worker process. Throws UserError if there is no device.
Inventory list_devices(const Site& site, const DeviceChoice& choice, double timeout);

// A process of its own, started again after every crash, hang or error that may have spoilt the driver.
std::unique_ptr<Worker> process_worker(const Catalogue& catalogue, const Site& site,
                                       const DeviceChoice& choice, double start_timeout);

// No isolation and no deadline: for debuggers and sanitizers.
std::unique_ptr<Worker> in_process_worker(const Catalogue& catalogue, const DeviceChoice& choice);

}  // namespace clcheck
