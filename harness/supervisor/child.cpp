#include "harness/supervisor/child.hpp"

#include <algorithm>
#include <utility>

#include "harness/base/stopwatch.hpp"
#include "harness/supervisor/worker.hpp"

namespace clcheck {
namespace {

constexpr size_t max_message_bytes = size_t{64} << 20;
constexpr int poll_milliseconds = 50;

// The time of one wait that is the driver's to answer for.
class WaitingClock {
  public:
    // Most waits are over before the first reading.
    void advance(Process& process) {
        constexpr double seconds_between_readings = 0.25;
        // Counted in polls, which leaves out the time that the run spends suspended.
        elapsed_ += std::min(watch_.lap(), 1.0);
        if (elapsed_ < last_reading_ + seconds_between_readings) return;
        const auto [times, bytes] = process.vitals();
        if (last_reading_ == 0) start_ = times;
        last_reading_ = elapsed_;
        running_ = times.running - start_.running;
        seconds_ = usable_seconds(elapsed_, {running_, times.queued - start_.queued});
        if (bytes > most_bytes_) last_growth_ = seconds_;
        most_bytes_ = std::max(most_bytes_, bytes);
    }

    double seconds() const { return seconds_; }
    double stagnant_seconds() const { return seconds_ - last_growth_; }
    bool is_busy() const { return running_ > seconds_ / 2; }

  private:
    Stopwatch watch_;
    ThreadTimes start_;
    double elapsed_ = 0;
    double last_reading_ = 0;
    double seconds_ = 0;
    double running_ = 0;
    size_t most_bytes_ = 0;
    double last_growth_ = 0;
};

}  // namespace

bool Child::receive(int milliseconds) {
    std::string output;
    const bool has_received = process_->receive(received_, output, milliseconds);
    output_.add(output);
    return has_received;
}

Child::Event Child::wait(Patience patience) {
    auto& [seconds, stagnant_seconds, stall_seconds, on_stall] = patience;
    WaitingClock clock;
    while (true) {
        if (workers_are_stopped()) throw Stopped();
        const size_t end = received_.size() > max_message_bytes ? 0 : received_.find('\n');
        if (end != std::string::npos) {
            Event event{received_.substr(0, end)};
            received_.erase(0, end + 1);
            return event;
        }
        const std::optional<Process::Ending> ending = process_->ending();
        if (receive(ending ? 0 : poll_milliseconds)) continue;
        if (ending) return {.ending = *ending};
        clock.advance(*process_);
        if (clock.seconds() >= seconds) return {.timed_out = seconds};
        if (clock.stagnant_seconds() >= stagnant_seconds) return {.timed_out = stagnant_seconds};
        if (on_stall && clock.stagnant_seconds() >= stall_seconds &&
            std::exchange(on_stall, nullptr)(clock.is_busy()))
            return {.timed_out = stall_seconds, .is_stall = true};
    }
}

}  // namespace clcheck
