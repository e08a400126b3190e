#include "harness/worker/isolation.hpp"

namespace clcheck {
namespace {

// A fault that needs the calls to share their work-items is a fault all the same.
bool loses_nothing(const Tally& isolated, const Tally& shared) {
    return isolated.defect > Defect::Doubtful && isolated.stray >= shared.stray &&
           isolated.wrong - isolated.unwritten >= shared.wrong - shared.unwritten;
}

}  // namespace

void isolate_constants(const Request& request, std::vector<Tally>& tallies, const RunRequest& run) {
    Request again = request;
    again.focus.isolates = true;
    again.pack.members.clear();
    std::vector<Tally*> shared;
    for (size_t index = 0; index < tallies.size(); ++index) {
        if (tallies[index].unwritten == 0) continue;
        again.pack.members.push_back(request.pack.members[index]);
        shared.push_back(&tallies[index]);
    }
    if (shared.empty()) return;
    std::vector<Tally> isolated = run(again);
    for (size_t index = 0; index < shared.size(); ++index) {
        if (loses_nothing(isolated[index], *shared[index])) *shared[index] = std::move(isolated[index]);
    }
}

}  // namespace clcheck
