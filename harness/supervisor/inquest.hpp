#pragma once

#include <mutex>

#include "harness/supervisor/worker.hpp"

namespace clcheck {

// Runs the packs in a new process, which then waits a moment, and with `to_exit` releases all and exits.
using Replay = std::function<Attempt(const std::vector<Pack>& work, bool to_exit)>;

// Finds the cases behind trouble that is a process's and not one pack's: it needs earlier work, comes late,
// or comes at the exit. Which pack it strikes is chance, so that has no bearing on who is charged.
// Thread-safe.
class Inquest {
  public:
    // Trouble that any case can bring about is charged to the first of the `stand_ins` that passes.
    Inquest(const Catalogue& catalogue, std::vector<CaseRef> stand_ins)
        : catalogue_(catalogue), stand_ins_(std::move(stand_ins)) {}

    // True if the trouble returns, and so is among the charges.
    bool explains(const Incident& incident, const Replay& replay);
    // For an incident that no result tells of yet. If it does not return, it is a flake or a warning.
    void settle(const Incident& incident, const Replay& replay);
    // For a crash whose pack has one of its own, but that may have been the late effect of the packs before.
    void look_behind(const Incident& incident, const Replay& replay);

    // Once no thread investigates.
    const std::map<CaseRef, Result>& charges() const { return charges_; }

  private:
    class Search;

    std::optional<Pack> stand_in(const Replay& replay);
    bool forget_charged(std::vector<Pack>& work) const;

    const Catalogue& catalogue_;
    std::vector<CaseRef> stand_ins_;
    std::mutex mutex_;
    std::optional<std::optional<Pack>> stand_in_;
    // The reasons of the troubles that the stand-in is charged with.
    std::set<std::string> general_;
    size_t unexplained_ = 0;
    std::map<CaseRef, Result> charges_;
};

// Says in the result that its trouble needs this earlier work.
void note_earlier_work(Result& result, const std::vector<Pack>& earlier, const Catalogue& catalogue);

}  // namespace clcheck
