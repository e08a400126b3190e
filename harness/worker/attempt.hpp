#pragma once

#include "harness/pack/pack.hpp"
#include "harness/worker/result.hpp"

namespace clcheck {

enum class Phase : uint8_t { Start, Generate, Build, Transfer, Launch, ReadBack, Judge };

inline constexpr std::array<std::string_view, 7> phase_names = {"start",  "generate",  "build", "transfer",
                                                                "launch", "read-back", "judge"};
inline std::string_view name_of(Phase phase) { return phase_names.at(static_cast<size_t>(phase)); }

// In the others only clcheck's own code runs.
constexpr bool is_drivers(Phase phase) { return phase != Phase::Generate && phase != Phase::Judge; }

struct Request {
    Pack pack;
    Level level = Level::Quick;
    uint64_t seed = 0;
    Focus focus;
    // Where to leave the source, if anywhere.
    std::string dump_folder;
};

// What kept a pack from its verdicts.
struct Trouble {
    enum class Kind : uint8_t { BuildError, OutOfResources, ApiError, Crash, Timeout, Internal };

    Kind kind = Kind::Internal;
    Phase phase = Phase::Start;
    std::string what;
    std::string signal{};
    std::string build_log{};
    // Set if the canary has the same trouble.
    std::string cause{};
};

struct Attempt {
    // One for each member, unless there was trouble.
    std::vector<Result> results;
    std::optional<Trouble> trouble;
    // Of a pack of one case.
    std::string source;
    std::string driver_output;
    double seconds = 0;
};

// Hears from an attempt while it runs, so that a crash leaves something behind.
class Observer {
  public:
    virtual ~Observer() = default;
    virtual void enter(Phase phase) = 0;
    virtual void generated(const std::string& source) = 0;
};

struct DeviceChoice {
    // An index, a type or a part of a name. Empty for the first GPU, else the first device.
    std::string wanted;
    bool list_only = false;
};

struct Inventory {
    std::vector<Capabilities> devices;
    // Platforms with no device.
    std::vector<std::string> empty_platforms;
    size_t chosen = 0;
};

// Throws UserError, with the devices that there are, if none fits.
size_t choose_device(const Inventory& inventory, const DeviceChoice& choice);

}  // namespace clcheck
