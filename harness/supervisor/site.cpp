#include "harness/supervisor/site.hpp"

#include <thread>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/supervisor/shortage.hpp"
#include "harness/supervisor/worker.hpp"

namespace clcheck {

std::unique_ptr<WorkerSession> Starter::start_here(const DeviceChoice& choice) {
    cache_.reset();
    Variables variables = site_.variables;
    if (choice.with_cache) variables.merge(cache_variables(cache_.emplace().path()));
    try {
        return std::make_unique<WorkerSession>(start_own_executable(variables), choice, timeout_);
    } catch (const UserError& error) {
        throw UserError(error.what() + hints_of_shortage());
    }
}

std::unique_ptr<WorkerSession> Starter::start_there(const DeviceChoice& choice) {
    // An emulator or Valgrind takes long to start anything.
    const double timeout = 4 * timeout_;
    if (connection_ && connection_->is_lost()) connection_.reset();
    if (!connection_) connection_.emplace(*site_.remote, timeout);
    return std::make_unique<WorkerSession>(connection_->start_worker(choice.with_cache), choice, timeout);
}

std::unique_ptr<WorkerSession> Starter::start(const DeviceChoice& choice) {
    if (!site_.remote) return start_here(choice);
    Remote& remote = *site_.remote;
    const double limit = remote.options.reconnect_seconds;
    // A machine that has just come back may not have its driver ready.
    bool was_away = connection_ && connection_->is_lost();
    for (const Stopwatch watch;; std::this_thread::sleep_for(std::chrono::milliseconds(500))) {
        if (workers_are_stopped()) throw Stopped();
        try {
            std::unique_ptr<WorkerSession> session = start_there(choice);
            remote.has_answered = true;
            if (remote.is_away.exchange(false)) remote.options.notify("the machine is back");
            return session;
        } catch (const UserError& error) {
            was_away |= !connection_ || connection_->is_lost();
            if (!remote.has_answered || !was_away) throw;
            if (watch.seconds() > limit)
                throw UserError(text("the machine did not come back within {:g} s (--reconnect): {}", limit,
                                     error.what()));
            if (!remote.is_away.exchange(true))
                remote.options.notify(
                    text("the machine does not answer; waiting for it for up to {:g} s", limit));
        }
    }
}

}  // namespace clcheck
