#pragma once

#include <array>
#include <cstdint>

// Where a thread's time goes, for --profile.
namespace clcheck {

enum class Activity : uint8_t {
    Starting,
    Generating,
    References,
    CompilingOffline,
    Building,
    FirstLaunches,
    Launching,
    Transfers,
    Judging,
};

// Seconds, by activity.
using Profile = std::array<double, 9>;

// Returns the activity that ends.
Activity switch_to(Activity activity);

// This thread's time since the last call.
Profile take_profile();

// Runs a function as an activity, and goes back to the one before.
template <typename Function>
auto timed_as(Activity activity, Function function) {
    struct Return {
        Activity before;
        ~Return() { switch_to(before); }
    } const back{switch_to(activity)};
    return function();
}

}  // namespace clcheck
