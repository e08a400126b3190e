#pragma once

#include <span>

#include "harness/host/sequence.hpp"

namespace clcheck {

// The references that calls have really made and not yet released, to tidy up after a sequence that stopped
// early.
class References {
  public:
    // Of a call that succeeded.
    void follow(const host::Function& function, std::span<const int64_t> arguments, int64_t result);
    // Adds those of a thread that has ended.
    void adopt(const References& other);
    // Those that are held now stay.
    void forget();
    // Completes the user events, finishes the queues and releases the rest, whatever the driver says to it.
    void release_all();
    // Its context may then do as it likes.
    bool has_failed_an_event() const { return has_failed_an_event_; }

  private:
    struct Held {
        int64_t handle;
        const host::Handle* kind;
        bool is_user_event = false;
    };

    std::vector<Held> held_;
    bool has_failed_an_event_ = false;
};

}  // namespace clcheck
