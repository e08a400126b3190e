#include "harness/supervisor/pool.hpp"

#include <algorithm>
#include <utility>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/supervisor/shortage.hpp"

namespace clcheck {
namespace {

constexpr std::chrono::milliseconds tick_interval{100};
// Processes that open a GPU together slow each other down, and a short run needs few of them.
constexpr size_t starting_together = 2;

}  // namespace

// Any worker's case may have taken the machine down, or none. So only a loss that comes alone can count.
Attempt Pool::Seat::attempt(const Request& request, double timeout, Company company) {
    Attempt first = attempt_once(request, timeout, company);
    return first.trouble && first.trouble->is_lost ? attempt_once(request, timeout, Company::Alone) : first;
}

Attempt Pool::Seat::attempt_once(Request request, double timeout, Company company) {
    request.avoided = pool_.avoided_;
    request.values = pool_.values_;
    std::unique_lock turn(pool_.turnstile_);
    std::unique_lock alone(pool_.machine_, std::defer_lock);
    std::shared_lock shared(pool_.machine_, std::defer_lock);
    company == Company::Alone ? alone.lock() : shared.lock();
    if (shared) turn.unlock();
    std::shared_ptr<Pool> asleep;
    if (request.on_stall) {
        // On a CPU the others cannot make it late, as the time that they take from it is not counted.
        request.on_stall = [&, ends = std::move(request.on_stall)](bool is_busy) {
            if (ends(is_busy)) return true;
            if (!pool_.is_on_a_cpu()) return false;
            alone = {};
            shared = {};
            turn = {};
            if (is_busy || asleep) return false;
            pool_.count_sleeper(1);
            asleep = {&pool_, [](Pool* pool) { pool->count_sleeper(-1); }};
            return false;
        };
    }
    return pool_.counted(worker_.attempt(request, timeout));
}

void Pool::count_sleeper(int change) {
    const std::lock_guard lock(mutex_);
    sleepers_ += change;
    changed_.notify_all();
}

bool Pool::is_on_a_cpu() const { return inventory_ && inventory_->devices[inventory_->chosen].type == "CPU"; }

Pool::Pool(size_t size, const std::function<std::unique_ptr<Worker>()>& make_worker, size_t spares)
    : size_(size) {
    try {
        for (size_t index = 0; index < size + spares; ++index) {
            // The worker ends in its own thread, since a process dies with the thread that started it.
            threads_.emplace_back([this, worker = make_worker()]() mutable {
                work(*worker);
                worker.reset();
            });
        }
    } catch (const std::system_error& error) {
        // The threads that did start would be waited for without end.
        close();
        throw UserError(text("cannot start {}: {}{}", clcheck::counted(size, "worker"), error.what(),
                             hints_of_shortage()));
    } catch (...) {
        close();
        throw;
    }
}

Pool::~Pool() { close(); }

void Pool::close() {
    stop_workers();
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
}

void Pool::guarded(const std::function<void()>& action) {
    try {
        action();
    } catch (const Stopped&) {
        return;
    } catch (...) {
        const std::lock_guard lock(mutex_);
        if (!error_) error_ = std::current_exception();
        stop_workers();
    }
}

bool Pool::has_task() const { return next_ < tasks_ && busy_ < size_ + sleepers_ && !workers_are_stopped(); }

bool Pool::may_start() const {
    if (started_ >= size_ + sleepers_) return false;
    if (!inventory_) return started_ < starting_together;
    return has_task() && (starting_ < starting_together || is_on_a_cpu());
}

void Pool::work(Worker& worker) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closing_ || may_start(); });
    if (closing_) return;
    ++started_;
    ++starting_;
    lock.unlock();
    guarded([&] {
        const Inventory& inventory = worker.open();
        const std::lock_guard first(mutex_);
        if (!inventory_) inventory_ = inventory;
    });
    lock.lock();
    --starting_;
    ++open_;
    size_t retirements = retirements_;
    Seat seat(*this, worker);
    while (true) {
        changed_.notify_all();
        changed_.wait(lock, [&] { return closing_ || has_task() || retirements < retirements_; });
        if (closing_) return;
        if (std::exchange(retirements, retirements_) < retirements_) {
            std::vector<Incident> incidents;
            lock.unlock();
            guarded([&] { incidents = worker.retire(retiring_timeout_); });
            lock.lock();
            std::ranges::move(incidents, std::back_inserter(incidents_));
            --busy_;
            continue;
        }
        const size_t index = next_++;
        ++busy_;
        lock.unlock();
        guarded([&] { (*task_)(index, seat); });
        lock.lock();
        --busy_;
    }
}

std::vector<Incident> Pool::retire(double timeout) {
    std::unique_lock lock(mutex_);
    retiring_timeout_ = timeout;
    ++retirements_;
    busy_ += open_;
    changed_.notify_all();
    changed_.wait(lock, [this] { return busy_ == 0; });
    if (error_) std::rethrow_exception(error_);
    return std::exchange(incidents_, {});
}

Attempt Pool::counted(Attempt attempt) {
    const std::lock_guard lock(mutex_);
    for (size_t activity = 0; activity < profile_.size(); ++activity)
        profile_[activity] += attempt.profile[activity];
    return attempt;
}

Profile Pool::profile() {
    const std::lock_guard lock(mutex_);
    return profile_;
}

Inventory Pool::inventory() {
    std::unique_lock lock(mutex_);
    while (!inventory_ && !workers_are_stopped()) changed_.wait_for(lock, tick_interval);
    if (error_) std::rethrow_exception(error_);
    if (!inventory_) throw Stopped();
    return *inventory_;
}

void Pool::run(size_t tasks, const Task& task, const std::function<void()>& tick) {
    std::unique_lock lock(mutex_);
    task_ = &task;
    next_ = 0;
    tasks_ = tasks;
    changed_.notify_all();
    const auto is_over = [this] { return busy_ == 0 && (next_ == tasks_ || workers_are_stopped()); };
    while (!changed_.wait_for(lock, tick_interval, is_over)) {
        lock.unlock();
        guarded(tick);
        lock.lock();
    }
    tasks_ = 0;
    if (error_) std::rethrow_exception(error_);
}

}  // namespace clcheck
