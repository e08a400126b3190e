#include "harness/base/profile.hpp"

#include <utility>

#include "harness/base/stopwatch.hpp"

namespace clcheck {
namespace {

thread_local Activity current = Activity::Starting;
thread_local Stopwatch watch;
thread_local Profile spent{};

}  // namespace

Activity switch_to(Activity activity) {
    spent[static_cast<size_t>(current)] += watch.lap();
    return std::exchange(current, activity);
}

Profile take_profile() {
    switch_to(current);
    return std::exchange(spent, {});
}

}  // namespace clcheck
