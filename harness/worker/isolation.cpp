#include "harness/worker/isolation.hpp"

namespace clcheck {
namespace {

// A fault that needs the calls to share their work-items is a fault all the same.
bool loses_nothing(const Tally& isolated, const Tally& shared) {
    return isolated.stray >= shared.stray &&
           isolated.wrong - isolated.unwritten >= shared.wrong - shared.unwritten;
}

// So are results that go unwritten only then. One of them stands for all, as their inputs are not the cause.
void carry_unwritten(Tally& isolated, const Tally& shared) {
    isolated.unwritten = shared.unwritten;
    isolated.wrong = std::min(isolated.values, isolated.wrong + shared.unwritten);
    isolated.defect = std::max(isolated.defect, Defect::Unwritten);
    Mismatch first = shared.first_unwritten;
    first.actual += ", but only beside the case's other calls";
    isolated.evidence.add_wrong(static_cast<uint32_t>(Defect::Unwritten),
                                [&](bool /*with_lanes*/) { return first; });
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
        if (!loses_nothing(isolated[index], *shared[index])) continue;
        if (isolated[index].unwritten == 0) carry_unwritten(isolated[index], *shared[index]);
        *shared[index] = std::move(isolated[index]);
    }
}

}  // namespace clcheck
