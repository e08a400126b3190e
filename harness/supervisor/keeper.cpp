#include "harness/supervisor/keeper.hpp"

#include <poll.h>
#include <unistd.h>

#include <csignal>

#include "harness/base/text.hpp"
#include "harness/base/version.hpp"
#include "harness/supervisor/frames.hpp"
#include "harness/supervisor/local_process.hpp"
#include "harness/worker/protocol.hpp"

namespace clcheck {
namespace {

constexpr double seconds_between_vitals = 0.25;

class Keeper {
  public:
    explicit Keeper(const Catalogue& catalogue) : catalogue_(catalogue) {}

    void run() {
        say(text("\n{}{}\n", greeting, identity(catalogue_)));
        for (std::string received; is_heard_ && listen(received);) {
            take_lines(received, [this](std::string_view line) { obey(line); });
            if (worker_) pass_on();
        }
    }

  private:
    void say(std::string_view lines) { is_heard_ &= stdout_.write(lines); }

    bool listen(std::string& received) const {
        pollfd input{STDIN_FILENO, POLLIN, 0};
        if (poll(&input, 1, worker_ ? 0 : -1) <= 0) return true;
        std::array<char, 65536> block;
        const ssize_t size = read(STDIN_FILENO, block.data(), block.size());
        if (size > 0) received.append(block.data(), static_cast<size_t>(size));
        return size > 0;
    }

    void obey(std::string_view line) {
        if (line.empty()) return;
        if (Frame{line[0]} == Frame::Channel) {
            if (worker_) worker_->send(text("{}\n", line.substr(1)));
            return;
        }
        worker_.reset();
        if (Frame{line[0]} != Frame::Start) return;
        try {
            start(parse_json(line.substr(1)).get<Setting>());
            say(frame(Frame::Start));
        } catch (const std::exception& error) {
            say(frame(Frame::Refusal, error.what()));
        }
    }

    void start(const Setting& setting) {
        for (const auto& [name, value] : setting.variables) setenv(name.c_str(), value.c_str(), 0);
        if (!environment_) environment_.emplace(setting.keeps_cache, setting.icd);
        cache_.reset();
        Variables variables = environment_->for_workers();
        if (setting.with_cache) variables.merge(cache_variables(cache_.emplace().path()));
        worker_ = variables.contains("LD_PRELOAD")
                      ? start_own_executable(variables)
                      : std::make_unique<LocalProcess>([this] { serve(catalogue_); }, variables);
        worker_->wake_on(STDIN_FILENO);
        from_worker_.clear();
        memory_kills_ = out_of_memory_kills();
    }

    void pass_on() {
        constexpr int poll_milliseconds = 50;
        const std::optional<Process::Ending> ending = worker_->ending();
        std::string output;
        const bool has_received = worker_->receive(from_worker_, output, ending ? 0 : poll_milliseconds);
        const bool has_ended = ending && !has_received;
        if (has_ended && ending->signal == "SIGKILL" && out_of_memory_kills() > memory_kills_)
            output += text("\n{}\n", ended_for_lack_of_memory);
        std::string lines = output.empty() ? "" : frame(Frame::Output, output);
        take_lines(from_worker_, [&](std::string_view line) {
            lines += text("{}{}\n", static_cast<char>(Frame::Channel), line);
        });
        if (since_vitals_.seconds() > seconds_between_vitals) {
            since_vitals_.lap();
            lines += frame(Frame::Vitals, worker_->vitals());
        }
        if (has_ended) {
            lines += frame(Frame::Ending, *ending);
            worker_.reset();
        }
        say(lines);
    }

    const Catalogue& catalogue_;
    Descriptor stdout_{STDOUT_FILENO};
    bool is_heard_ = true;
    std::optional<DriverEnvironment> environment_;
    std::optional<TemporaryFolder> cache_;
    std::unique_ptr<LocalProcess> worker_;
    std::string from_worker_;
    uint64_t memory_kills_ = 0;
    Stopwatch since_vitals_;
};

}  // namespace

std::string identity(const Catalogue& catalogue) {
    // It rises with each change to the messages that the version does not tell.
    constexpr uint64_t protocol = 1;
    uint64_t digest = protocol;
    for (const auto& group : catalogue.groups()) {
        for (const Case& each : group->cases) {
            for (const unsigned char letter : each.id) digest = (digest ^ letter) * 0x100000001b3;
        }
        ++digest;
    }
    return text("{} with the catalogue {:016x}", clcheck_version(), digest);
}

void keep_workers(const Catalogue& catalogue) {
    // A handler, unlike SIG_IGN, is not handed on to the driver's own programs.
    std::signal(SIGPIPE, [](int) {});
    Keeper(catalogue).run();
}

}  // namespace clcheck
