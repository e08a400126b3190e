#include "harness/supervisor/worker.hpp"

#include <unistd.h>

#include <atomic>
#include <utility>

#include "harness/base/error.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/base/text.hpp"
#include "harness/supervisor/child.hpp"
#include "harness/supervisor/shortage.hpp"
#include "harness/worker/engine.hpp"
#include "harness/worker/protocol.hpp"

namespace clcheck {
namespace {

std::atomic<bool> stopping = false;

// clcheck's own phases are not the driver's to answer for, but they must not block a run either.
constexpr double min_host_timeout = 600;
// A worker that has grown past this between packs has a driver that leaks, and starts again.
constexpr size_t max_resident_bytes = size_t{640} << 20;

class ProcessWorker : public Worker {
  public:
    ProcessWorker(DeviceChoice choice, double start_timeout)
        : choice_(std::move(choice)), start_timeout_(start_timeout) {}

    const Inventory& open() override {
        try {
            if (!child_) start();
            return inventory_;
        } catch (const UserError& error) {
            child_.reset();
            throw UserError(error.what() + hints_of_shortage());
        }
    }

    Attempt attempt(const Request& request, double timeout) override {
        open();
        const Stopwatch watch;
        child_->take_output();
        Attempt attempt;
        std::optional<Attempt> answer = converse<Attempt>(request, timeout, attempt);
        if (answer) {
            answer->source = std::move(attempt.source);
            answer->driver_output = child_->take_output();
            attempt = std::move(*answer);
        }
        if (!attempt.trouble && request.task == Request::Task::Run &&
            attempt.results.size() != request.pack.members.size()) {
            attempt.trouble = {Trouble::Kind::Internal, Phase::Judge, "a garbled message"};
        }
        excuse_if_short(attempt, child_->usage());
        if (!answer || (attempt.trouble && !is_a_compilers_refusal(*attempt.trouble))) child_.reset();
        if (child_ && child_->resident_bytes() > std::max(max_resident_bytes, 2 * starting_bytes_))
            child_.reset();
        attempt.profile[static_cast<size_t>(Activity::Starting)] += std::exchange(starting_seconds_, 0);
        attempt.seconds = watch.seconds();
        return attempt;
    }

  private:
    void start() {
        const Stopwatch watch;
        child_.emplace();
        Attempt failed;
        if (auto inventory = converse<Inventory>(choice_, start_timeout_, failed)) {
            starting_seconds_ += watch.seconds();
            starting_bytes_ = child_->resident_bytes();
            child_->usage();
            inventory_ = std::move(*inventory);
            return;
        }
        const std::string output =
            failed.driver_output.empty() ? "" : ". Its output:\n" + indent(failed.driver_output, "  ");
        throw UserError(text("the driver did not start: {}{}", failed.trouble->what, output));
    }

    // Sends a message and waits for its answer. If none comes, `attempt` says why, and the child is of no
    // more use.
    template <typename Answer>
    std::optional<Answer> converse(const Message& question, double timeout, Attempt& attempt) {
        child_->send(encode(question));
        const auto* request = std::get_if<Request>(&question);
        Phase phase = Phase::Start;
        Trouble trouble{Trouble::Kind::Crash, phase, ""};
        while (trouble.what.empty()) {
            const double allowed = is_drivers(phase) ? timeout : std::max(timeout, min_host_timeout);
            const bool hangs = request != nullptr && request->expects_hang && phase == Phase::Launch;
            const Child::Event event = child_->wait(allowed, hangs ? known_hang_timeout : allowed);
            std::optional<Message> message = event.line ? decode(*event.line) : std::nullopt;
            if (event.timed_out) {
                trouble = hang(phase, *event.timed_out);
            } else if (!event.line) {
                trouble = {Trouble::Kind::Crash, phase, event.ending, event.signal};
            } else if (!message) {
                trouble = {Trouble::Kind::Crash, phase, "a garbled message"};
            } else if (auto* answer = std::get_if<Answer>(&*message)) {
                return std::move(*answer);
            } else if (const auto* refusal = std::get_if<Refusal>(&*message)) {
                throw UserError(refusal->message);
            } else if (const auto* generated = std::get_if<GeneratedSource>(&*message)) {
                attempt.source = generated->source;
            } else if (const auto* entered = std::get_if<Phase>(&*message)) {
                phase = *entered;
            }
        }
        if (!is_drivers(phase))
            trouble.kind = phase == Phase::Offline ? Trouble::Kind::Offline : Trouble::Kind::Internal;
        attempt.trouble = trouble;
        attempt.driver_output = child_->take_output();
        return std::nullopt;
    }

    DeviceChoice choice_;
    double start_timeout_;
    std::optional<Child> child_;
    double starting_seconds_ = 0;
    size_t starting_bytes_ = 0;
    Inventory inventory_;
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
        Attempt attempt = engine_->attempt(request, *this);
        Usage usage;
        usage.observe(getpid());
        excuse_if_short(attempt, usage);
        return attempt;
    }

  private:
    void enter(Phase /*phase*/) override {}
    void generated(const std::string& /*source*/) override {}

    const Catalogue& catalogue_;
    DeviceChoice choice_;
    std::optional<Engine> engine_;
};

}  // namespace

Trouble hang(Phase phase, double seconds) {
    return {Trouble::Kind::Timeout, phase, text("no progress for {:g} s", seconds)};
}

void stop_workers() { stopping = true; }
void let_workers_run() { stopping = false; }
bool workers_are_stopped() { return stopping; }

std::unique_ptr<Worker> process_worker(const DeviceChoice& choice, double start_timeout) {
    return std::make_unique<ProcessWorker>(choice, start_timeout);
}

std::unique_ptr<Worker> in_process_worker(const Catalogue& catalogue, const DeviceChoice& choice) {
    return std::make_unique<InProcessWorker>(catalogue, choice);
}

}  // namespace clcheck
