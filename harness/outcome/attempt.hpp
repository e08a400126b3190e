#pragma once

#include <algorithm>
#include <map>

#include "harness/base/profile.hpp"
#include "harness/outcome/symptom.hpp"
#include "harness/pack/pack.hpp"
#include "harness/route/route.hpp"

namespace clcheck {

// Host is the whole of a case that is a sequence of API calls. In Exit a worker releases what it has, and
// ends. No worker enters Idle: it is where a driver dies that has no call to answer.
enum class Phase : uint8_t {
    Start,
    Generate,
    Offline,
    Build,
    Transfer,
    Launch,
    ReadBack,
    Host,
    Exit,
    Judge,
    Idle
};

inline constexpr std::array<std::string_view, 11> phase_names = {"start",    "generate", "offline",   "build",
                                                                 "transfer", "launch",   "read-back", "host",
                                                                 "exit",     "judge",    "idle"};
inline std::string_view name_of(Phase phase) { return phase_names.at(static_cast<size_t>(phase)); }

// In the others only clcheck's own code runs, or the offline compiler.
constexpr bool is_drivers(Phase phase) {
    return phase != Phase::Generate && phase != Phase::Offline && phase != Phase::Judge;
}

struct Trouble;

struct Request {
    // The last two run nothing, and answer with a block of a reproducer: one that only builds, or one with
    // the trials.
    enum class Task : uint8_t { Run, WriteBuild, WriteTrials };
    // A New one has run nothing but `earlier`, and waits a moment afterwards for the driver's own threads.
    // With NewToExit it then releases everything and exits.
    enum class Process : uint8_t { Any, New, NewToExit };

    Pack pack;
    Level level = Level::Quick;
    uint64_t seed = 0;
    Focus focus{};
    // Where to leave the source, if anywhere.
    std::string dump_folder{};
    Task task = Task::Run;
    // The member that a reproducer is for.
    uint32_t subject = 0;
    // By member, what its known bugs do to a value. Any other mismatch is reported first.
    std::map<uint32_t, std::vector<Symptom>> known_mismatches{};
    // What the same process has run before. A reproducer starts with that work.
    std::vector<Pack> earlier{};
    // As Context has them.
    std::vector<std::string> avoided{};
    std::optional<uint64_t> values{};
    // For the supervisor: whether this hang is expected, and so not worth a whole time-out. It may be empty.
    std::function<bool(const Trouble&)> accepts_hang{};
    // For the supervisor too. With earlier work, Any means New.
    Process process = Process::Any;
    // For the supervisor too. A launch or a call *stalls* if it makes no progress for far longer than its
    // work should take. `on_stall` is told whether the driver is busy, and gives true to end the attempt
    // there.
    double stall_seconds = 0;
    std::function<bool(bool is_busy)> on_stall{};
};

// What a sanitizer or Valgrind has found.
struct Report {
    // Its kind and its place, which are the same each time.
    std::string signature;
    std::string text;
};

// What kept a pack from its verdicts.
struct Trouble {
    enum class Kind : uint8_t {
        BuildError,
        OutOfResources,
        ApiError,
        Crash,
        Timeout,
        Offline,
        Shortage,
        Internal
    };

    Kind kind = Kind::Internal;
    Phase phase = Phase::Start;
    std::string what;
    std::string signal{};
    std::string build_log{};
    // Set if the canary has the same trouble.
    std::string cause{};
    // The API function that a host case had reached, if it ran alone.
    std::string call{};
    // The signal was not seen on the worker's own thread, so the phase may be chance.
    bool is_on_drivers_thread = false;
    // A time-out that was cut short at a stall, and so proves nothing yet.
    bool is_suspicion = false;
    // The connection to the worker's machine was lost, which any case on that machine may have caused.
    bool is_lost = false;
    std::vector<std::string> stack{};
    // With any, `what` is the signature of one of them.
    std::vector<Report> reports{};
};

// Makes it the trouble of the report with that signature. False if it has none.
inline bool single_out(const std::string& signature, Trouble& trouble, std::string& driver_output) {
    const auto report = std::ranges::find(trouble.reports, signature, &Report::signature);
    if (report == trouble.reports.end()) return false;
    trouble.what = signature;
    driver_output = report->text;
    return true;
}

// It leaves the worker sound, and no load brings it about.
constexpr bool is_a_compilers_refusal(const Trouble& trouble) {
    return trouble.kind == Trouble::Kind::BuildError || trouble.kind == Trouble::Kind::Offline;
}

constexpr Status status_of(const Trouble& trouble) {
    if (trouble.kind == Trouble::Kind::Crash) return Status::Crash;
    if (trouble.kind == Trouble::Kind::Timeout) return Status::Timeout;
    return trouble.kind >= Trouble::Kind::Offline ? Status::Missing : Status::Fail;
}

struct Attempt {
    // One for each member, unless there was trouble. Host cases end one by one, so with trouble these are the
    // members before the troubled one.
    std::vector<Result> results;
    std::optional<Trouble> trouble;
    // Of a pack of one case, or of a reproducer.
    std::string source;
    std::string reproducer;
    // Of a reproducer that makes a single call.
    std::string inputs;
    std::string driver_output;
    double seconds = 0;
    Profile profile{};
    // The last host case that has a result left the driver in an unknown state. The members after it have not
    // run, and need another process.
    bool spoils_worker = false;
    // With trouble, what its process had run before.
    std::vector<Pack> earlier{};
};

// Hears from an attempt while it runs, so that a crash leaves something behind.
class Observer {
  public:
    virtual ~Observer() = default;
    virtual void enter(Phase phase) = 0;
    virtual void generated(const std::string& source) = 0;
    // A file for the request's `dump_folder`.
    virtual void dump(const std::string& /*name*/, const std::string& /*content*/) {}
    // Of a host case that runs alone: the API function that is about to be called.
    virtual void calling(std::string_view /*function*/) {}
    // Of each host case in turn.
    virtual void finished(const Result& /*result*/) {}
};

struct DeviceChoice {
    // An index, a type or a part of a name. Empty for the first GPU, else the first device.
    std::string wanted;
    bool list_only = false;
    // As the CTS's variables give them. The index counts the platform's devices of that type.
    std::string cts_type{};
    std::string cts_platform_index{};
    std::string cts_device_index{};
    // The one library that the loader was pointed at, if any.
    std::string icd{};
    RouteOptions route{};
    // The driver's kernel cache is switched on, in the run's own empty folder.
    bool with_cache = false;
};

struct Inventory {
    std::vector<Capabilities> devices;
    // Platforms with no device.
    std::vector<std::string> empty_platforms;
    size_t chosen = 0;
    // The worker runs under a tool that looks for leaks when it exits.
    bool checks_leaks = false;
    // The variables that lead another program to the library of --icd, as a shell takes them.
    std::string command_prefix{};
};

}  // namespace clcheck
