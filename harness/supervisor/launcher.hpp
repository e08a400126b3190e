#pragma once

#include <atomic>
#include <memory>

#include "harness/base/stopwatch.hpp"
#include "harness/catalogue/group.hpp"
#include "harness/supervisor/local_process.hpp"

namespace clcheck {

// Where the workers of a run live if --launcher starts them. Any thread may use it.
class Remote {
  public:
    struct Options {
        std::string launcher;
        // Empty for this executable.
        std::string worker;
        std::string icd;
        bool keeps_cache = false;
        // How long a machine that has answered may stay away.
        double reconnect_seconds = 0;
        std::function<void(const std::string&)> notify;
    };

    // Before a DriverEnvironment changes the variables that are to travel.
    Remote(Options given, const Catalogue& catalogue);

    const Options options;
    const std::string identity;
    const Variables variables;
    // For a shell.
    const std::string command;
    std::atomic<bool> has_answered = false;
    std::atomic<bool> is_away = false;
};

// One run of the launcher, with the keeper at its other end. It outlives many workers, as a connection may
// take longer to make than a worker to start.
class Connection {
  public:
    // Throws UserError if no keeper of this version answers.
    Connection(const Remote& remote, double timeout);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    // One at a time. Throws UserError if the keeper refuses.
    std::unique_ptr<Process> start_worker(bool with_cache);
    bool is_lost() const { return is_lost_; }

  private:
    class RemoteProcess;

    // Shows the frames that come within that time.
    void listen(std::string& output, int milliseconds, const std::function<void(std::string_view)>& visit);

    const Remote& remote_;
    LocalProcess launcher_;
    std::string received_;
    bool is_lost_ = false;
    Stopwatch watch_;
    double silent_seconds_ = 0;
    double patience_;
};

}  // namespace clcheck
