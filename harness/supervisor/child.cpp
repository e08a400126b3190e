#include "harness/supervisor/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <utility>

#include "harness/base/text.hpp"
#include "harness/supervisor/worker.hpp"
#include "harness/worker/protocol.hpp"

namespace clcheck {
namespace {

constexpr size_t kept_output_bytes = 4096;
constexpr size_t max_message_bytes = size_t{64} << 20;
constexpr int poll_milliseconds = 50;
constexpr double seconds_between_observations = 0.04;

// Appends what can be read now. At the end of the stream the descriptor is closed.
bool drain_once(Descriptor& from, std::string& to) {
    std::array<char, 65536> block;
    const ssize_t size = from.is_open() ? read(from.number(), block.data(), block.size()) : 0;
    if (size > 0) to.append(block.data(), static_cast<size_t>(size));
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) from = Descriptor();
    return size > 0;
}

std::vector<std::string> environment_with(const Variables& changes) {
    std::vector<std::string> settings;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (!changes.contains(std::string(*entry, std::strcspn(*entry, "=")))) settings.emplace_back(*entry);
    }
    for (const auto& [name, value] : changes) settings.push_back(text("{}={}", name, value));
    return settings;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), [](std::string& each) { return each.data(); });
    return pointers;
}

// The time of one wait that is the driver's to answer for.
class WaitingClock {
  public:
    explicit WaitingClock(pid_t group) : times_(group) {}

    // True if there is a new reading. Most waits are over before the first.
    bool advance() {
        constexpr double seconds_between_readings = 0.25;
        // Counted in polls, which leaves out the time that the run spends suspended.
        elapsed_ += std::min(watch_.lap(), 1.0);
        if (elapsed_ < last_reading_ + seconds_between_readings) return false;
        last_reading_ = elapsed_;
        const ThreadTimes times = times_.read();
        seconds_ = usable_seconds(elapsed_, times);
        running_ = times.running;
        return true;
    }

    double seconds() const { return seconds_; }
    bool is_busy() const { return running_ > seconds_ / 2; }

  private:
    GroupTimes times_;
    Stopwatch watch_;
    double elapsed_ = 0;
    double last_reading_ = 0;
    double seconds_ = 0;
    double running_ = 0;
};

}  // namespace

Child::Child(const char* executable, std::vector<std::string> arguments, const Variables& changes) {
    std::array<int, 2> channel{-1, -1};
    std::array<int, 2> output{-1, -1};
    const bool connected = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel.data()) == 0 &&
                           pipe2(output.data(), O_CLOEXEC) == 0;
    channel_ = Descriptor(channel[0]);
    output_pipe_ = Descriptor(output[0]);
    const Descriptor childs_channel(channel[1]);
    const Descriptor childs_output(output[1]);
    if (!connected) throw_file_error("connect to a worker of", executable);
    fcntl(channel[0], F_SETFL, O_NONBLOCK);
    fcntl(output[0], F_SETFL, O_NONBLOCK);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output[1], STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, channel[1], channel_descriptor);
    // In a group of its own, Ctrl-C passes it by, and a linker that the driver started dies with it.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::vector<std::string> environment = environment_with(changes);
    errno = posix_spawn(&process_, executable, &files, &attributes, pointers_to(arguments).data(),
                        pointers_to(environment).data());
    const bool started = errno == 0;
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    if (!started) throw_file_error("start a worker from", executable);
}

Child::~Child() {
    kill(-process_, SIGKILL);
    while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

void Child::send(std::string_view line) {
    // The worker is reading, unless it is dead or stuck, and then the next wait says so.
    constexpr int patience_milliseconds = 10000;
    pollfd channel{channel_.number(), POLLOUT, 0};
    while (!line.empty() && channel_.is_open() && poll(&channel, 1, patience_milliseconds) != 0) {
        const ssize_t size = ::send(channel.fd, line.data(), line.size(), MSG_NOSIGNAL);
        if (size < 0 && errno != EAGAIN && errno != EINTR) return;
        line.remove_prefix(static_cast<size_t>(std::max<ssize_t>(size, 0)));
    }
}

bool Child::read_output() {
    const bool has_read = drain_once(output_pipe_, output_);
    if (output_.size() > kept_output_bytes) output_.erase(0, output_.size() - kept_output_bytes);
    return has_read;
}

std::string Child::take_output() {
    // Bounded, as a driver may write for ever.
    for (int block = 0; block < 4 && read_output(); ++block) {
    }
    return printable(trim(std::exchange(output_, {})));
}

size_t Child::resident_bytes() const {
    size_t pages = 0;
    std::ifstream(text("/proc/{}/statm", process_)) >> pages >> pages;
    return pages * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

const Usage& Child::usage() {
    since_observed_.lap();
    usage_.observe(process_);
    return usage_;
}

// The process stays a zombie until the destructor, so that its id cannot be reused before the kill.
std::optional<Child::Event> Child::ending() {
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(process_), &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid == 0) return std::nullopt;
    const bool has_exited = info.si_code == CLD_EXITED;
    const int number = has_exited ? info.si_status - own_thread_code : info.si_status;
    const bool is_fatal = std::ranges::count(fatal_signals, number) > 0;
    if (has_exited && !is_fatal)
        return Event{.ending = text("the process exited with code {}", info.si_status),
                     .code = info.si_status};
    const char* abbreviation = sigabbrev_np(number);
    const std::string signal =
        abbreviation != nullptr ? text("SIG{}", abbreviation) : text("signal {}", number);
    return Event{.ending = signal, .signal = signal, .is_on_drivers_thread = is_fatal && !has_exited};
}

Child::Event Child::wait(Patience patience) {
    auto& [seconds, stagnant_seconds, stall_seconds, on_stall] = patience;
    WaitingClock clock(process_);
    size_t most_bytes = 0;
    double last_growth = 0;
    while (true) {
        if (workers_are_stopped()) throw Stopped();
        if (since_observed_.seconds() > seconds_between_observations) usage();
        const size_t end = received_.size() > max_message_bytes ? 0 : received_.find('\n');
        if (end != std::string::npos) {
            Event event{received_.substr(0, end)};
            received_.erase(0, end + 1);
            return event;
        }
        std::optional<Event> ended = ending();
        if (drain_once(channel_, received_)) continue;
        if (ended) return *ended;
        if (clock.seconds() >= seconds) return {.timed_out = seconds};
        if (clock.seconds() - last_growth >= stagnant_seconds) return {.timed_out = stagnant_seconds};
        if (on_stall && clock.seconds() - last_growth >= stall_seconds &&
            std::exchange(on_stall, nullptr)(clock.is_busy()))
            return {.timed_out = stall_seconds, .is_stall = true};
        std::array<pollfd, 2> streams = {
            {{channel_.number(), POLLIN, 0}, {output_pipe_.number(), POLLIN, 0}}};
        poll(streams.data(), streams.size(), channel_.is_open() ? poll_milliseconds : 1);
        if (streams[1].revents != 0) read_output();
        if (const size_t bytes = clock.advance() ? resident_bytes() : 0; bytes > most_bytes) {
            most_bytes = bytes;
            last_growth = clock.seconds();
        }
    }
}

}  // namespace clcheck
