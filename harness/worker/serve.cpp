#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "harness/base/error.hpp"
#include "harness/base/files.hpp"
#include "harness/worker/engine.hpp"
#include "harness/worker/last_words.hpp"
#include "harness/worker/protocol.hpp"

namespace clcheck {
namespace {

// For what the driver's threads do after the last release.
constexpr std::chrono::milliseconds last_wait{100};

// With the supervisor gone, nobody would hear of an orderly exit.
class Channel : public Observer {
  public:
    void send(const Message& message) const {
        if (!socket_.write(encode(message))) _exit(0);
    }

    Message receive() {
        size_t end = 0;
        while ((end = received_.find('\n')) == std::string::npos) {
            std::array<char, 4096> block{};
            const ssize_t size = read(socket_.number(), block.data(), block.size());
            if (size < 0 && errno == EINTR) continue;
            if (size <= 0) _exit(0);
            received_.append(block.data(), static_cast<size_t>(size));
        }
        Message message = decode(std::string_view(received_).substr(0, end)).value();
        received_.erase(0, end + 1);
        return message;
    }

    void enter(Phase phase) override { send(phase); }
    void generated(const std::string& source) override { send(GeneratedSource{source}); }
    void calling(std::string_view function) override { send(Calling{std::string(function)}); }
    void dump(const std::string& name, const std::string& content) override { send(Dump{name, content}); }
    void finished(const Result& result) override { send(result); }

  private:
    Descriptor socket_{channel_descriptor};
    std::string received_;
};

}  // namespace

void serve(const Catalogue& catalogue) {
    // If the supervisor is gone already, the first write below ends the worker.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(channel_descriptor, F_SETFD, FD_CLOEXEC);
    // A broken driver would fill the disk with cores; --in-process is for getting one.
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);

    prepare_last_words();

    Channel channel;
    try {
        channel.enter(Phase::Start);
        Engine engine(catalogue, std::get<DeviceChoice>(channel.receive()));
        channel.send(engine.inventory());
        for (Message message = channel.receive(); std::holds_alternative<Request>(message);
             message = channel.receive()) {
            const Request& request = std::get<Request>(message);
            Attempt attempt = engine.attempt(request, channel);
            for (Result& result : attempt.results)
                result.is_host_case = catalogue.group(request.pack.group).is_host;
            std::fflush(nullptr);
            channel.send(attempt);
        }
        channel.enter(Phase::Exit);
    } catch (const UserError& error) {
        channel.send(Refusal{error.what()});
        _exit(0);
    }
    std::this_thread::sleep_for(last_wait);
    channel.send(Attempt());
    std::exit(0);
}

}  // namespace clcheck
