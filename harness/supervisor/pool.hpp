#pragma once

#include <condition_variable>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include "harness/supervisor/narrowing.hpp"
#include "harness/supervisor/worker.hpp"

namespace clcheck {

// Workers, each with a thread of the supervisor to wait for it. They start while there is work for them, and
// stay alive from one batch of tasks to the next.
class Pool {
  public:
    // A worker, for the length of one task.
    class Seat {
      public:
        Seat(Pool& pool, Worker& worker) : pool_(pool), worker_(worker) {}
        Attempt attempt(const Request& request, double timeout, Company company);

        // Whoever is to hear of the task's first trouble.
        std::function<void(const std::string&)> announce;

      private:
        Attempt attempt_once(Request request, double timeout, Company company);

        Pool& pool_;
        Worker& worker_;
    };

    using Task = std::function<void(size_t index, Seat&)>;

    // So many work at a time. On a CPU, `spares` more stand in for those whose driver sleeps in a stall.
    Pool(size_t size, const std::function<std::unique_ptr<Worker>()>& make_worker, size_t spares = 0);
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool();

    // These throw the first error of any thread. Once the workers are stopped, the first throws Stopped
    // and the second returns with tasks undone.
    Inventory inventory();
    // Between batches: every later request gets these.
    void add_to_requests(std::vector<std::string> avoided, std::optional<uint64_t> values) {
        avoided_ = std::move(avoided);
        values_ = values;
    }
    // Of all attempts so far.
    Profile profile();
    // Hands out the tasks in order, and calls `tick` a few times a second while it waits.
    void run(size_t tasks, const Task& task, const std::function<void()>& tick);
    // Between batches: every worker that has started exits in order. Gives what went wrong at any exit so
    // far.
    std::vector<Incident> retire(double timeout);

  private:
    void close();
    void work(Worker& worker);
    bool has_task() const;
    bool may_start() const;
    bool is_on_a_cpu() const;
    void count_sleeper(int change);
    Attempt counted(Attempt attempt);
    void guarded(const std::function<void()>& action);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Inventory> inventory_;
    std::exception_ptr error_;
    const Task* task_ = nullptr;
    size_t size_;
    // Of the busy ones.
    size_t sleepers_ = 0;
    size_t next_ = 0;
    size_t tasks_ = 0;
    size_t busy_ = 0;
    size_t started_ = 0;
    size_t starting_ = 0;
    size_t open_ = 0;
    size_t retirements_ = 0;
    double retiring_timeout_ = 0;
    std::vector<Incident> incidents_;
    bool closing_ = false;
    Profile profile_{};
    std::vector<std::string> avoided_;
    std::optional<uint64_t> values_;

    // Held shared by every attempt, and alone by one that needs an idle machine. The turnstile keeps
    // new attempts from starving that one.
    std::shared_mutex machine_;
    std::mutex turnstile_;
    std::vector<std::jthread> threads_;
};

}  // namespace clcheck
