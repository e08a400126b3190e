#include "harness/supervisor/pace.hpp"

#include <cmath>

#include "harness/base/text.hpp"

namespace clcheck {

double Pace::work_of(const Pack& pack) const { return cost_of(pack, catalogue_) + cost_of_a_program; }

std::string Pace::function_of(const Pack& pack) const {
    const Case& first = catalogue_[{pack.group, pack.members.front()}];
    return text("{}.{}", parts_of(first.id)[0], catalogue_.group(pack.group).families_of(first).front());
}

void Pace::note(const Pack& pack, const Attempt& attempt) {
    const std::lock_guard lock(mutex_);
    if (!attempt.trouble) {
        work_ += work_of(pack);
        for (const Activity each : {Activity::FirstLaunches, Activity::Launching})
            seconds_ += attempt.profile[static_cast<size_t>(each)];
    } else if (attempt.trouble->kind == Trouble::Kind::Timeout && attempt.trouble->phase == Phase::Launch &&
               !attempt.trouble->is_suspicion && pack.members.size() == 1) {
        hanging_functions_.insert(function_of(pack));
    }
}

double Pace::stall_seconds(const Pack& pack) const {
    constexpr double least_seconds = 2;
    constexpr double margin = 6;
    const std::lock_guard lock(mutex_);
    return std::ceil(least_seconds + margin * work_of(pack) * seconds_ / std::max(work_, 1.0));
}

bool Pace::has_hung_before(const Pack& pack) const {
    const std::lock_guard lock(mutex_);
    return pack.members.size() == 1 && hanging_functions_.contains(function_of(pack));
}

}  // namespace clcheck
