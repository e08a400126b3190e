#pragma once

#include "harness/supervisor/child.hpp"
#include "harness/worker/protocol.hpp"

namespace clcheck {

// The talk with one worker process, which is killed with this object.
class WorkerSession {
  public:
    // Throws UserError if the driver gives no device.
    WorkerSession(std::unique_ptr<Process> worker, const DeviceChoice& choice, double timeout);

    const Inventory& inventory() const { return inventory_; }
    bool has_cache() const { return has_cache_; }
    Attempt attempt(const Request& request, double timeout);
    // These add their trouble, if any, to the attempt. The first gives the driver's own threads a moment.
    void linger(Attempt& attempt);
    void exit(Attempt& attempt, double timeout);
    // All that it was asked to run.
    const std::vector<Pack>& work() const { return work_; }
    // False after a crash, a hang or an error that may have spoilt the driver.
    bool is_sound() const { return is_sound_; }
    // Its driver leaks.
    bool is_bloated() const;

  private:
    // Makes them the attempt's trouble, in that phase unless it has some already.
    void heed_reports(Attempt& attempt, Phase phase);
    void end_with(Trouble trouble, Attempt& attempt);
    template <typename Answer>
    std::optional<Answer> converse(const Message& question, double timeout, Attempt& attempt);

    Child child_;
    bool has_cache_;
    // They are no case's, so they count as trouble at the exit.
    std::vector<Report> reports_of_start_;
    std::vector<Pack> work_;
    size_t starting_bytes_ = 0;
    bool is_sound_ = true;
    Inventory inventory_;
};

}  // namespace clcheck
