#include "harness/supervisor/local_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <utility>

#include "harness/base/text.hpp"
#include "harness/worker/last_words.hpp"
#include "harness/worker/protocol.hpp"

namespace clcheck {
namespace {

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

}  // namespace

std::pair<Descriptor, Descriptor> LocalProcess::connect() {
    std::array<int, 2> channel{-1, -1};
    std::array<int, 2> output{-1, -1};
    const bool connected = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel.data()) == 0 &&
                           pipe2(output.data(), O_CLOEXEC) == 0;
    channel_ = Descriptor(channel[0]);
    output_pipe_ = Descriptor(output[0]);
    std::pair others{Descriptor(channel[1]), Descriptor(output[1])};
    if (!connected) throw_file_error("connect to a worker of", "clcheck");
    fcntl(channel[0], F_SETFL, O_NONBLOCK);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    return others;
}

LocalProcess::LocalProcess(const char* executable, std::vector<std::string> arguments,
                           const Variables& changes, Wiring wiring) {
    const auto [channel, output] = connect();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output.number(), STDERR_FILENO);
    if (wiring == Wiring::StandardStreams) {
        posix_spawn_file_actions_adddup2(&files, channel.number(), STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&files, channel.number(), STDOUT_FILENO);
    } else {
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&files, output.number(), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&files, channel.number(), channel_descriptor);
    }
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

LocalProcess::LocalProcess(const std::function<void()>& life, const Variables& changes) {
    const auto [channel, output] = connect();
    process_ = fork();
    if (process_ < 0) throw_file_error("start a worker from", "clcheck");
    setpgid(process_, process_);
    if (process_ > 0) return;
    channel_ = Descriptor();
    output_pipe_ = Descriptor();
    dup2(Descriptor(open("/dev/null", O_RDONLY)).number(), STDIN_FILENO);
    dup2(output.number(), STDOUT_FILENO);
    dup2(output.number(), STDERR_FILENO);
    dup2(channel.number(), channel_descriptor);
    for (const auto& [name, value] : changes) setenv(name.c_str(), value.c_str(), 1);
    // What the original has on its stack is not for the copy to tidy up.
    [&]() noexcept { life(); }();
    _exit(0);
}

LocalProcess::~LocalProcess() {
    kill(-process_, SIGKILL);
    while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

void LocalProcess::hang_up() { shutdown(channel_.number(), SHUT_WR); }

void LocalProcess::send(std::string_view line) {
    // The process is reading, unless it is dead or stuck, and then the next wait says so.
    constexpr int patience_milliseconds = 10000;
    pollfd channel{channel_.number(), POLLOUT | POLLIN, 0};
    while (!line.empty() && channel_.is_open() && poll(&channel, 1, patience_milliseconds) != 0) {
        const ssize_t size = ::send(channel.fd, line.data(), line.size(), MSG_NOSIGNAL);
        if (size < 0 && errno != EAGAIN && errno != EINTR) return;
        // It may be waiting to write, too.
        if (size < 0) drain_once(channel_, early_);
        line.remove_prefix(static_cast<size_t>(std::max<ssize_t>(size, 0)));
    }
}

bool LocalProcess::receive(std::string& channel, std::string& output, int milliseconds) {
    if (since_observed_.seconds() > seconds_between_observations) usage();
    const size_t before = channel.size();
    channel += std::exchange(early_, {});
    std::array<pollfd, 3> streams = {
        {{channel_.number(), POLLIN, 0}, {output_pipe_.number(), POLLIN, 0}, {waker_, POLLIN, 0}}};
    if (channel.size() == before) poll(streams.data(), streams.size(), channel_.is_open() ? milliseconds : 1);
    drain_once(channel_, channel);
    drain_once(output_pipe_, output);
    return channel.size() > before;
}

size_t LocalProcess::resident_bytes() {
    size_t pages = 0;
    std::ifstream(text("/proc/{}/statm", process_)) >> pages >> pages;
    return pages * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

Usage LocalProcess::usage() {
    since_observed_.lap();
    usage_.observe(process_);
    return usage_;
}

// The process stays a zombie until the destructor, so that its id cannot be reused before the kill.
std::optional<Process::Ending> LocalProcess::ending() {
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(process_), &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid == 0) return std::nullopt;
    const bool has_exited = info.si_code == CLD_EXITED;
    const int number = has_exited ? info.si_status - own_thread_code : info.si_status;
    const bool is_fatal = std::ranges::count(fatal_signals, number) > 0;
    if (has_exited && !is_fatal)
        return Ending{.words = text("the process exited with code {}", info.si_status),
                      .code = info.si_status};
    const char* abbreviation = sigabbrev_np(number);
    const std::string signal =
        abbreviation != nullptr ? text("SIG{}", abbreviation) : text("signal {}", number);
    return Ending{.words = signal, .signal = signal, .is_on_drivers_thread = is_fatal && !has_exited};
}

std::unique_ptr<LocalProcess> start_own_executable(const Variables& changes) {
    return std::make_unique<LocalProcess>(
        "/proc/self/exe", std::vector<std::string>{"clcheck", std::string(worker_argument)}, changes);
}

}  // namespace clcheck
