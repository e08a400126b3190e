#include "harness/supervisor/worker.hpp"

#include <unistd.h>

#include <atomic>
#include <utility>

#include "harness/base/stopwatch.hpp"
#include "harness/base/text.hpp"
#include "harness/supervisor/shortage.hpp"
#include "harness/supervisor/site.hpp"
#include "harness/worker/engine.hpp"

namespace clcheck {
namespace {

std::atomic<bool> stopping = false;

// Only a reproducer's writer is told of the earlier work.
Attempt after_earlier_work(Request request, const std::function<Attempt(const Request&)>& run) {
    if (request.task != Request::Task::Run) return run(request);
    for (const Pack& pack : std::exchange(request.earlier, {})) {
        Attempt attempt = in_turns(
            {.pack = pack, .level = request.level, .seed = request.seed, .values = request.values}, run);
        attempt.results.clear();
        if (attempt.trouble && !is_a_compilers_refusal(*attempt.trouble)) return attempt;
    }
    return in_turns(request, run);
}

class ProcessWorker : public Worker {
  public:
    ProcessWorker(const Catalogue& catalogue, const Site& site, DeviceChoice choice, double start_timeout)
        : catalogue_(catalogue), choice_(std::move(choice)), starter_(site, start_timeout) {}

    const Inventory& open() override {
        if (!session_) {
            const Stopwatch watch;
            session_ = starter_.start(choice_);
            starting_seconds_ += watch.seconds();
        }
        return session_->inventory();
    }

    Attempt attempt(const Request& request, double timeout) override {
        if (session_ && !session_->is_sound()) session_.reset();
        choice_.with_cache = catalogue_.group(request.pack.group).needs_driver_cache;
        const bool is_new = request.process != Request::Process::Any || !request.earlier.empty();
        // A worker that is killed later would take the leaks of all its packs with it.
        const bool is_spent = session_ && !session_->work().empty() &&
                              (is_new || session_->inventory().checks_leaks || session_->is_bloated());
        if (is_spent || (session_ && session_->has_cache() != choice_.with_cache)) end_session(timeout);
        Attempt attempt = after_earlier_work(
            request, [&](const Request& rest) { return attempt_in_one_process(rest, timeout); });
        if (!is_new || request.task != Request::Task::Run || !session_ || attempt.trouble) return attempt;
        session_->linger(attempt);
        if (!attempt.trouble && request.process == Request::Process::NewToExit)
            session_->exit(attempt, timeout);
        if (!session_->is_sound()) session_.reset();
        return attempt;
    }

    std::vector<Incident> retire(double timeout) override {
        // One that was stopped in the middle of a pack still has that to answer.
        if (session_ && !session_->is_sound()) session_.reset();
        if (session_) end_session(timeout);
        return std::exchange(incidents_, {});
    }

  private:
    void end_session(double timeout) {
        Attempt last;
        session_->exit(last, timeout);
        if (last.trouble && last.trouble->reports.empty())
            incidents_.push_back({session_->work(), *last.trouble, last.driver_output});
        for (const Report& report : last.trouble ? last.trouble->reports : std::vector<Report>()) {
            Incident& incident =
                incidents_.emplace_back(Incident{session_->work(), *last.trouble, report.text});
            incident.trouble.what = report.signature;
            incident.trouble.reports = {report};
        }
        session_.reset();
    }

    Attempt attempt_in_one_process(const Request& request, double timeout) {
        open();
        const Stopwatch watch;
        Attempt attempt = session_->attempt(request, timeout);
        if (!session_->is_sound()) session_.reset();
        attempt.profile[static_cast<size_t>(Activity::Starting)] += std::exchange(starting_seconds_, 0);
        attempt.seconds = watch.seconds();
        return attempt;
    }

    const Catalogue& catalogue_;
    DeviceChoice choice_;
    Starter starter_;
    std::unique_ptr<WorkerSession> session_;
    std::vector<Incident> incidents_;
    double starting_seconds_ = 0;
};

class InProcessWorker : public Worker, private Observer {
  public:
    InProcessWorker(const Catalogue& catalogue, DeviceChoice choice)
        : catalogue_(catalogue), choice_(std::move(choice)) {}

    const Inventory& open() override {
        if (!engine_) engine_.emplace(catalogue_, choice_);
        return engine_->inventory();
    }

    Attempt attempt(const Request& request, double /*timeout*/) override {
        if (workers_are_stopped()) throw Stopped();
        open();
        dump_folder_ = request.dump_folder;
        Attempt attempt = after_earlier_work(
            request, [this](const Request& rest) { return engine_->attempt(rest, *this); });
        Usage usage;
        usage.observe(getpid());
        excuse_if_short(attempt, usage);
        return attempt;
    }

  private:
    void enter(Phase /*phase*/) override {}
    void generated(const std::string& /*source*/) override {}
    void dump(const std::string& name, const std::string& content) override {
        write_file(dump_folder_ / name, content);
    }

    const Catalogue& catalogue_;
    DeviceChoice choice_;
    std::optional<Engine> engine_;
    Path dump_folder_;
};

}  // namespace

Trouble hang(Phase phase, double seconds) {
    return {Trouble::Kind::Timeout, phase, text("no progress for {:g} s", seconds)};
}

void stop_workers() { stopping = true; }
void let_workers_run() { stopping = false; }
bool workers_are_stopped() { return stopping; }

Attempt in_turns(const Request& request, const std::function<Attempt(const Request&)>& run) {
    const std::vector<uint32_t>& members = request.pack.members;
    Attempt whole = run(request);
    while (whole.spoils_worker && !whole.trouble && !whole.results.empty() &&
           whole.results.size() < members.size()) {
        Request rest = request;
        rest.pack.members.assign(members.begin() + std::ssize(whole.results), members.end());
        Attempt turn = run(rest);
        for (Result& result : whole.results) {
            if (result.outcome != Status::Pass && result.driver_output.empty())
                result.driver_output = whole.driver_output;
        }
        turn.results.insert(turn.results.begin(), whole.results.begin(), whole.results.end());
        turn.seconds += whole.seconds;
        for (size_t activity = 0; activity < turn.profile.size(); ++activity)
            turn.profile[activity] += whole.profile[activity];
        whole = std::move(turn);
    }
    return whole;
}

Inventory list_devices(const Site& site, const DeviceChoice& choice, double timeout) {
    Starter starter(site, timeout);
    return starter.start(choice)->inventory();
}

std::unique_ptr<Worker> process_worker(const Catalogue& catalogue, const Site& site,
                                       const DeviceChoice& choice, double start_timeout) {
    return std::make_unique<ProcessWorker>(catalogue, site, choice, start_timeout);
}

std::unique_ptr<Worker> in_process_worker(const Catalogue& catalogue, const DeviceChoice& choice) {
    return std::make_unique<InProcessWorker>(catalogue, choice);
}

}  // namespace clcheck
