#pragma once

#include "harness/gate/gate.hpp"
#include "harness/pack/pack.hpp"
#include "harness/results/journal.hpp"

namespace clcheck {

struct Job {
    Pack pack;
    // Its pack was running at two deaths of the whole run, so it runs while nothing else does.
    bool is_suspect = false;
};

// What a run has to do on its device.
struct Plan {
    // Without running them: skips, and cases that took the machine down.
    std::vector<Result> settled;
    // First those that cost a worker its process, while it has nothing to lose. Then the costliest, so that
    // the workers end together.
    std::vector<Job> jobs;
    std::vector<Job> suspects;
};

struct PlanInputs {
    const Catalogue& catalogue;
    const RunRecord& record;
    const Gate& gate;
    // The cases that need a result. The rest of a block is built with them, as it was the first time.
    const std::set<CaseRef>& wanted;
    const Journal* journal;
};

// The cases that can stand for all in an Inquest: the first few by id, among the oldest that the device runs.
std::vector<CaseRef> stand_ins_among(std::vector<CaseRef> cases, const Catalogue& catalogue,
                                     const Capabilities& device, const Gate& gate);

Plan plan_run(const std::vector<Pack>& blocks, const PlanInputs& inputs);

// For a run that may be cut short: the groups take turns, so that it has something of each.
void take_turns(std::vector<Job>& jobs);

}  // namespace clcheck
