#pragma once

#include <mutex>
#include <set>

#include "harness/outcome/attempt.hpp"

namespace clcheck {

// How fast this device has been so far, and which functions it hangs in. Any thread may use it.
class Pace {
  public:
    explicit Pace(const Catalogue& catalogue) : catalogue_(catalogue) {}

    void note(const Pack& pack, const Attempt& attempt);
    // As a Request has it.
    double stall_seconds(const Pack& pack) const;
    // Another case of the same function has used up a whole time-out.
    bool has_hung_before(const Pack& pack) const;

  private:
    double work_of(const Pack& pack) const;
    std::string function_of(const Pack& pack) const;

    const Catalogue& catalogue_;
    mutable std::mutex mutex_;
    double work_ = 0;
    double seconds_ = 0;
    std::set<std::string> hanging_functions_;
};

}  // namespace clcheck
