#pragma once

#include <deque>

#include "test_conformance/sequences/operands.hpp"

namespace clcheck::sequences {

// A queue that has been made.
struct Lane {
    Value handle{};
    bool is_out_of_order = false;
};

struct Access {
    // A Storage, or whatever else commands must take turns at.
    const void* storage;
    Stretch stretch;
    bool writes;
};

// Knows which commands of one host thread may not have ended, and gives each new one just the order that it
// needs. It also keeps the rules of user events, on which nothing may block or be released.
class Timeline {
  public:
    // A command that is about to be enqueued, and afterwards.
    struct Sent {
        size_t queue = 0;
        Values waits{};
        // Null if it has none.
        Value event{};
        // It cannot start before the open gates complete.
        bool is_held = false;
        bool has_ended = false;
    };

    Timeline(Builder& b, const std::vector<Lane>& lanes, bool lingers)
        : b_(b), lanes_(lanes), lingers_(lingers), barriers_(lanes.size()) {}

    // Makes the calls that order a command after those that it conflicts with, and gives its wait list.
    Sent order(const std::vector<Access>& accesses, size_t queue, Order how);
    // The host waits for them, by events unless `how` is another way of the host's.
    void wait(const std::vector<Access>& accesses, Order how);
    // Puts the command behind a new user event, a gate.
    void hold(Sent& command);
    void note(const std::vector<Access>& accesses, const Sent& command);

    bool has_open_events() const { return !gates_.empty() || !relays_.empty(); }
    // Afterwards no user event is open.
    void unblock();
    // Afterwards every command has ended.
    void finish(Order how);

  private:
    struct Pending {
        Access access;
        size_t command;
    };
    // A user event that a callback completes.
    struct Relay {
        Value event;
        Callback callback;
    };
    using Commands = std::set<size_t>;

    Commands conflicts(const std::vector<Access>& accesses) const;
    void wait_for(const Commands& earlier, Order how);
    Values events_of(const Commands& earlier, bool by_markers);
    void flush(const Commands& earlier, std::optional<size_t> except = {});
    void finish_queue(size_t queue);

    Builder& b_;
    const std::vector<Lane>& lanes_;
    bool lingers_;
    std::deque<Sent> sent_;
    std::vector<Pending> pending_;
    // For each queue, how many commands had been sent at its last full barrier.
    std::vector<size_t> barriers_;
    Values gates_;
    std::vector<Relay> relays_;
};

}  // namespace clcheck::sequences
