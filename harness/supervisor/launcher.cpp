#include "harness/supervisor/launcher.hpp"

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/supervisor/child.hpp"
#include "harness/supervisor/frames.hpp"
#include "harness/supervisor/keeper.hpp"
#include "harness/supervisor/worker.hpp"

namespace clcheck {
namespace {

// A keeper speaks four times a second while it has a worker.
constexpr double seconds_of_a_lost_connection = 20;
constexpr int listening_milliseconds = 50;

// `ssh` and `adb shell` join their arguments for a shell, and `env` or an emulator passes them as they are.
bool passes_through_a_shell(const std::string& launcher) {
    Child probe(std::make_unique<LocalProcess>(
        "/bin/sh", std::vector<std::string>{"sh", "-c", launcher + R"( echo "'probe'")"}, Variables(),
        LocalProcess::Wiring::StandardStreams));
    while (const std::optional<std::string> line = probe.wait({3 * seconds_of_a_lost_connection}).line) {
        if (trim(*line) == "probe") return true;
    }
    return false;
}

std::string command_for(const Remote::Options& options) {
    std::string worker =
        options.worker.empty() ? std::filesystem::read_symlink("/proc/self/exe").string() : options.worker;
    const std::string launcher(trim(options.launcher));
    if (shell_quote(worker) != worker && passes_through_a_shell(launcher)) worker = shell_quote(worker);
    return text("{} {} {}", launcher, shell_quote(worker), keeper_argument);
}

}  // namespace

Remote::Remote(Options given, const Catalogue& catalogue)
    : options(std::move(given)),
      identity(clcheck::identity(catalogue)),
      variables(travelling_variables()),
      command(command_for(options)) {}

class Connection::RemoteProcess : public Process {
  public:
    explicit RemoteProcess(Connection& connection) : connection_(connection) {}
    RemoteProcess(const RemoteProcess&) = delete;
    RemoteProcess& operator=(const RemoteProcess&) = delete;
    ~RemoteProcess() override { connection_.launcher_.send(frame(Frame::Kill)); }

    void send(std::string_view line) override {
        connection_.launcher_.send(text("{}{}", static_cast<char>(Frame::Channel), line));
    }

    bool receive(std::string& channel, std::string& output, int milliseconds) override {
        const size_t before = channel.size();
        connection_.listen(output, milliseconds, [&](std::string_view line) { take(line, channel, output); });
        return channel.size() > before;
    }

    std::optional<Ending> ending() override {
        if (ending_ || !connection_.is_lost_) return ending_;
        return Ending{.words = "the connection to the machine was lost", .is_lost = true};
    }

    Vitals vitals() override { return vitals_; }
    size_t resident_bytes() override { return vitals_.resident_bytes; }
    // This machine's limits do not bind it.
    Usage usage() override { return {.earlier_memory_kills = UINT64_MAX}; }

  private:
    void take(std::string_view line, std::string& channel, std::string& output) {
        const Frame kind{line.front()};
        line.remove_prefix(1);
        if (kind == Frame::Refusal) throw UserError(parse_json(line).get<std::string>());
        // What comes before is of the last worker.
        has_started_ |= kind == Frame::Start;
        if (!has_started_) return;
        if (kind == Frame::Channel) channel.append(line) += '\n';
        if (kind == Frame::Output) output += parse_json(line).get<std::string>();
        if (kind == Frame::Vitals) parse_json(line).get_to(vitals_);
        if (kind == Frame::Ending) ending_ = parse_json(line).get<Ending>();
    }

    Connection& connection_;
    bool has_started_ = false;
    Vitals vitals_;
    std::optional<Ending> ending_;
};

Connection::Connection(const Remote& remote, double timeout)
    : remote_(remote),
      launcher_("/bin/sh", {"sh", "-c", remote.command}, {}, LocalProcess::Wiring::StandardStreams),
      patience_(timeout) {
    std::optional<std::string> version;
    std::string output;
    for (const Stopwatch watch; !version && !is_lost_ && watch.seconds() < timeout;) {
        if (workers_are_stopped()) throw Stopped();
        listen(output, listening_milliseconds, [&](std::string_view line) {
            if (line.starts_with(greeting)) version = trim(line.substr(greeting.size()));
            if (!version) output.append(line) += '\n';
        });
        output = shortened(output, 2000);
    }
    if (!version) {
        const std::optional<Process::Ending> ending = launcher_.ending();
        throw UserError(text("no worker of this version of clcheck answered to {} ({}){}{}", remote.command,
                             ending ? ending->words : text("nothing came for {:g} s", timeout),
                             output.empty() ? "" : ". Its output:\n", indent(trim(output), "  ")));
    }
    if (*version != remote.identity)
        throw UserError(
            text("the worker is of version {}, and this clcheck of version {}; build both from one source",
                 shortened(*version, 100), remote.identity));
    patience_ = seconds_of_a_lost_connection;
}

// The keeper gets a moment to remove its files.
Connection::~Connection() {
    launcher_.hang_up();
    std::string ignored;
    for (const Stopwatch watch; !is_lost_ && !launcher_.ending() && watch.seconds() < 2; ignored.clear())
        launcher_.receive(ignored, ignored, listening_milliseconds);
}

void Connection::listen(std::string& output, int milliseconds,
                        const std::function<void(std::string_view)>& visit) {
    const bool has_ended = launcher_.ending().has_value();
    watch_.lap();
    const bool has_received = launcher_.receive(received_, output, milliseconds);
    silent_seconds_ = has_received ? 0 : silent_seconds_ + std::min(watch_.lap(), 1.0);
    is_lost_ |= (has_ended && !has_received) || silent_seconds_ > patience_;
    try {
        take_lines(received_, [&](std::string_view line) {
            if (!line.empty()) visit(line);
        });
    } catch (const Json::exception&) {
        is_lost_ = true;
        received_.clear();
    }
}

std::unique_ptr<Process> Connection::start_worker(bool with_cache) {
    const Remote::Options& options = remote_.options;
    launcher_.send(
        frame(Frame::Start, Setting{options.icd, options.keeps_cache, with_cache, remote_.variables}));
    return std::make_unique<RemoteProcess>(*this);
}

}  // namespace clcheck
