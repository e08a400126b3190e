#include "harness/worker/executor.hpp"

#include "harness/worker/capture.hpp"
#include "harness/worker/native.hpp"

namespace clcheck {

Executor::Executor(OpenDevice& device, Observer& observer, const Program& program)
    : tallies(program.excerpts.size()),
      device_(device),
      observer_(observer),
      lowering_(device.opened),
      interpreter_(device.interpreter) {
    const host::Sequence steps = lowering_.build(recipe_of(device, observer, program));
    observer_.enter(Phase::Build);
    try {
        perform(steps);
    } catch (const ApiFailure&) {
        // The worker goes on after a build error.
        interpreter_.references.release_all();
        throw;
    }
    observer_.enter(Phase::Generate);
}

void Executor::close() {
    observer_.enter(Phase::Build);
    perform(lowering_.end());
    device_.memory.retire();
}

size_t Executor::group_limit(const std::string& kernel) {
    observer_.enter(Phase::Build);
    host::Value limit;
    perform(lowering_.ask_group_limit(kernel, limit));
    observer_.enter(Phase::Generate);
    return std::max<uint64_t>(
        1, std::min<uint64_t>(interpreter_.evaluate(limit), device_.capabilities.max_item_sizes.at(0)));
}

std::vector<Bytes> Executor::run_on_device(const Trial& trial) {
    observer_.enter(Phase::Transfer);
    perform(lowering_.transfer(trial));
    observer_.enter(Phase::Launch);
    for (const Launch& launch : trial.launches) {
        if (launched_.emplace(launch.kernel, launch.local).second) switch_to(Activity::FirstLaunches);
    }
    std::optional<Capture> capture;
    if (trial.printout) capture.emplace();
    perform(lowering_.launch(trial));
    if (capture) printed_ = capture->content();
    capture.reset();
    observer_.enter(Phase::ReadBack);
    host::Values results;
    perform(lowering_.read_back(trial, results));
    std::vector<Bytes> after;
    for (const host::Value& each : results)
        after.push_back(each.is_null() ? Bytes()
                                       : device_.memory.take(native::pointer(interpreter_.evaluate(each))));
    return after;
}

void Executor::run(const Trial& trial) {
    const std::vector<Bytes> after = run_on_device(trial);
    observer_.enter(Phase::Judge);
    judge(trial, after, tallies);
    if (trial.printout) judge_printout(*trial.printout, printed_, tallies[trial.printout->member]);
    observer_.enter(Phase::Generate);
}

std::vector<Bytes> Executor::observe(const Trial& trial) {
    std::vector<Bytes> after = run_on_device(trial);
    observer_.enter(Phase::Generate);
    return after;
}

std::vector<Peak> Executor::peaks(size_t member) {
    std::vector<Peak> all;
    for (const auto& [region, peak] : tallies[member].peaks) all.push_back(peak);
    return all;
}

}  // namespace clcheck
