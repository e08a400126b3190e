#pragma once

#include "harness/gate/expectations.hpp"
#include "harness/gate/known_bug_list.hpp"
#include "harness/gate/regression.hpp"

namespace clcheck {

// Decides what a result means for the build. Its const members are thread-safe.
class Gate {
  public:
    // Reads every list. Throws UserError, with the file and the line, for one that is malformed.
    Gate(const GateOptions& options, const CaseIndex& index);

    // Picks the driver's known bugs, and sets the record's lost claims. Returns what the user should be
    // warned of, such as entries that name no case.
    std::vector<std::string> bind(RunRecord& record);

    bool skips(std::string_view id) const { return skips_.matches(id); }
    // Of the known bugs and the baseline together. Trouble is what would take the case's pack with it.
    bool expects_trouble(std::string_view id) const {
        return known_.expects_trouble(id) || baseline_.expects_trouble(id);
    }
    bool expects_hang(std::string_view id) const {
        return known_.expects_hang(id) || baseline_.expects_hang(id);
    }
    const KnownBugList& known() const { return known_; }
    const Expectations& baseline() const { return baseline_; }
    Expectations& baseline() { return baseline_; }
    // Sets the status and the note from the outcome.
    void apply(Result& result) const;

  private:
    const CaseIndex& index_;
    Patterns skips_;
    Patterns flakes_;
    KnownBugList known_;
    Expectations baseline_;
};

}  // namespace clcheck
