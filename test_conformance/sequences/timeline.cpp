#include "test_conformance/sequences/timeline.hpp"

#include <utility>

#include "test_conformance/objects/objects.hpp"

namespace clcheck::sequences {

Timeline::Commands Timeline::conflicts(const std::vector<Access>& accesses) const {
    Commands found;
    for (const auto& [earlier, command] : pending_) {
        for (const Access& access : accesses) {
            if (access.storage == earlier.storage && access.stretch.overlaps(earlier.stretch) &&
                (access.writes || earlier.writes) && !sent_[command].has_ended)
                found.insert(command);
        }
    }
    return found;
}

// A marker stands for the commands of its queue that have no event.
Values Timeline::events_of(const Commands& earlier, bool by_markers) {
    Values events;
    std::set<size_t> marked;
    for (const size_t each : earlier) {
        const Sent& command = sent_[each];
        if (!by_markers && !command.event.is_null()) {
            events.push_back(command.event);
        } else if (marked.insert(command.queue).second) {
            events.push_back(b_.enqueue("clEnqueueMarkerWithWaitList", {lanes_[command.queue].handle}));
        }
    }
    b_.random.shuffle(events);
    return events;
}

void Timeline::flush(const Commands& earlier, std::optional<size_t> except) {
    std::set<size_t> queues;
    for (const size_t each : earlier) queues.insert(sent_[each].queue);
    for (const size_t queue : queues) {
        if (queue != except) b_.call("clFlush", {lanes_[queue].handle});
    }
}

void Timeline::finish_queue(size_t queue) {
    b_.call("clFinish", {lanes_[queue].handle});
    for (Sent& command : sent_) command.has_ended |= command.queue == queue;
}

void Timeline::wait_for(const Commands& earlier, Order how) {
    if (earlier.empty()) return;
    unblock();
    if (how == Order::Finish) {
        for (const size_t each : earlier) {
            if (!sent_[each].has_ended) finish_queue(sent_[each].queue);
        }
        return;
    }
    const Values events = events_of(earlier, false);
    if (how == Order::Callback) {
        flush(earlier);
        for (const Value& event : events) {
            const Callback callback = b_.callback();
            b_.call("clSetEventCallback", {event, CL_COMPLETE, Callback::function(), callback.data});
            b_.await(callback.calls() > 0, "the number of calls of a callback");
        }
    } else {
        objects::wait_for(b_, events);
    }
    for (const size_t each : earlier) sent_[each].has_ended = true;
}

void Timeline::wait(const std::vector<Access>& accesses, Order how) { wait_for(conflicts(accesses), how); }

Timeline::Sent Timeline::order(const std::vector<Access>& accesses, size_t queue, Order how) {
    const Lane& lane = lanes_[queue];
    Commands earlier = conflicts(accesses);
    Sent command{queue};
    command.is_held = std::ranges::any_of(earlier, [&](size_t each) { return sent_[each].is_held; });
    std::erase_if(earlier, [&](size_t each) {
        return sent_[each].queue == queue && (!lane.is_out_of_order || each < barriers_[queue]);
    });
    if (earlier.empty()) return command;
    if (how >= Order::Finish) {
        wait_for(earlier, how);
        return {queue};
    }
    if (how == Order::Barrier &&
        std::ranges::all_of(earlier, [&](size_t each) { return sent_[each].queue == queue; })) {
        b_.call("clEnqueueBarrierWithWaitList", {lane.handle});
        barriers_[queue] = sent_.size();
        return command;
    }
    command.waits = events_of(earlier, how == Order::Marker);
    flush(earlier, how == Order::Relay ? std::nullopt : std::optional(queue));
    if (how == Order::Barrier || how == Order::ListedBarrier) {
        b_.call("clEnqueueBarrierWithWaitList", {lane.handle, command.waits.size(), list(command.waits)});
        command.waits.clear();
    }
    if (how != Order::Relay) return command;
    for (Value& event : command.waits) {
        const Relay& relay = relays_.emplace_back(Relay{b_.user_event(), b_.callback()});
        b_.assign(relay.callback.completes(), relay.event);
        b_.call("clSetEventCallback", {event, CL_COMPLETE, Callback::function(), relay.callback.data});
        event = relay.event;
    }
    return command;
}

void Timeline::hold(Sent& command) {
    command.waits.push_back(gates_.emplace_back(b_.user_event()));
    command.is_held = true;
}

void Timeline::note(const std::vector<Access>& accesses, const Sent& command) {
    // Whatever waits for this command also waits for those that it makes redundant.
    std::erase_if(pending_, [&](const Pending& old) {
        const Sent& earlier = sent_[old.command];
        const bool precedes_in_queue =
            earlier.queue == command.queue && !lanes_[command.queue].is_out_of_order;
        return earlier.has_ended || std::ranges::any_of(accesses, [&](const Access& access) {
                   return access.storage == old.access.storage &&
                          access.stretch.begin <= old.access.stretch.begin &&
                          access.stretch.end >= old.access.stretch.end &&
                          (access.writes || (precedes_in_queue && !old.access.writes));
               });
    });
    for (const Access& access : accesses) pending_.push_back({access, sent_.size()});
    sent_.push_back(command);
}

void Timeline::unblock() {
    if (!gates_.empty()) {
        const auto last = std::find_if(sent_.rbegin(), sent_.rend(), [](const Sent& each) {
            return each.is_held && !each.event.is_null();
        });
        if (last != sent_.rend()) {
            const Value waits = status_of_event(last->event) > CL_RUNNING;
            const char* about = "the status of a command behind an open user event";
            lingers_ ? b_.expect_to_stay(waits, about) : b_.expect(waits, about);
        }
        for (Sent& command : sent_) command.is_held = false;
    }
    b_.random.shuffle(gates_);
    for (const Value& gate : std::exchange(gates_, {})) objects::complete(b_, gate);
    for (const auto& [event, callback] : std::exchange(relays_, {})) {
        b_.await(callback.completes() == nullptr, "the return of clSetUserEventStatus in a callback");
        b_.release(event);
    }
}

void Timeline::finish(Order how) {
    unblock();
    Commands all;
    for (size_t each = 0; each < sent_.size(); ++each) {
        // A marker then stands for each queue.
        sent_[each].event = {};
        if (!sent_[each].has_ended) all.insert(each);
    }
    wait_for(all, how);
    sent_.clear();
    pending_.clear();
    std::ranges::fill(barriers_, 0);
}

}  // namespace clcheck::sequences
