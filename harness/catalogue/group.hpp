#pragma once

#include <limits>
#include <stdexcept>

#include "harness/catalogue/capabilities.hpp"
#include "harness/catalogue/trial.hpp"

namespace clcheck {

enum class Level : uint8_t { Smoke, Quick, Full, Exhaustive };

inline constexpr std::array<std::string_view, 4> level_names = {"smoke", "quick", "full", "exhaustive"};
inline std::string_view name_of(Level level) { return level_names.at(static_cast<size_t>(level)); }

// Throws std::invalid_argument for any other name.
Level level_named(std::string_view name);

template <typename Value>
Value by_level(Level level, Value smoke, Value quick, Value full) {
    if (level == Level::Smoke) return smoke;
    return level == Level::Quick ? quick : full;
}

struct Case {
    // suite.function.signature.variant
    std::string id;
    // The lowest level that holds it.
    Level level = Level::Quick;
    // Compile cost, where one plain integer call is 1. Packs and shards are balanced by it.
    float cost = 1;
    // What the group knows it by.
    uint32_t key = 0;
    // The first edition of the catalogue that had it.
    unsigned edition = 1;
};

// A run of consecutive steps or items.
struct Window {
    size_t first = 0;
    size_t count = std::numeric_limits<uint32_t>::max();

    bool holds(size_t index) const { return index >= first && index - first < count; }
    bool operator==(const Window&) const = default;
};

// The part of a case's inputs to run. All of them, except while a reproducer is cut down.
struct Focus {
    Window steps;
    Window items;
    // It is for a reproducer, whose inputs cannot depend on the driver's answers.
    bool is_cut = false;
    // Of a row: the one call to make, as an Origin has it.
    std::vector<uint64_t> call{};
    // Of a case with random code: what Group::next_cut has taken out of it, in order.
    std::vector<uint32_t> cuts{};
    // Each call with constants gets work-items of its own, and not just each case.
    bool isolates = false;
    // Of a row: these blocks of its bulk take the place of its other inputs.
    Window bulk{};

    bool operator==(const Focus&) const = default;
};

struct Context {
    const Capabilities& device;
    Level level;
    uint64_t seed;
    Focus focus{};
    // Regular expressions for the commands that a generated sequence is to steer around.
    std::span<const std::string> avoided{};
    // The random values of each overload's bulk, where the user has chosen their number.
    std::optional<uint64_t> values{};
};

// Runs and judges trials on a built program.
class Runner {
  public:
    virtual ~Runner() = default;
    // The largest work-group that the kernel can run with.
    virtual size_t group_limit(const std::string& kernel) = 0;
    virtual void run(const Trial& trial) = 0;
    // Runs it unjudged, and gives the buffers as it leaves them.
    virtual std::vector<Bytes> observe(const Trial& /*trial*/) {
        throw std::logic_error("this runner has no device");
    }
    // Its trials are for other devices too, so it takes one for each Premise that they may have.
    virtual bool is_for_any_device() const { return false; }
    // The case's largest errors so far, one for each region.
    virtual std::vector<Peak> peaks(size_t /*member*/) { return {}; }
    virtual void stream(const Stream& /*stream*/) { throw std::logic_error("this runner takes no stream"); }
    // A runner without a device leaves the bulk out.
    virtual void flood(const Flood& /*flood*/) {}
};

struct Program {
    std::string source;
    // Beside the language version, which every program gets.
    std::string options;
    // For each case, its part of the source.
    std::vector<std::string> excerpts;
    std::function<void(Runner&)> run;
    // Its oracle allows for the user's math options.
    bool follows_math_options = false;
    // Focus::isolates would make it another program.
    bool can_isolate = false;
};

// What the specification says, and where.
struct Rule {
    std::string anchor;
    std::string statement;

    std::string link() const;
};

// Cases that can share a program: one variant of a suite's rows, or a family of procedures.
class Group {
  public:
    virtual ~Group() = default;

    // Empty if the device can run the case; else the reason for the Skip.
    virtual std::string lacks(const Case& member, const Capabilities& device) const = 0;
    virtual Program program(std::span<const Case* const> members, const Context& context) const = 0;
    // The types that the case loads and stores around its call, for the canary.
    virtual std::vector<VectorType> scaffolding(const Case& member) const = 0;

    // A group of several functions overrides these.
    virtual const std::vector<std::string>& families_of(const Case& /*member*/) const { return families; }
    virtual const Rule& rule_of(const Case& /*member*/) const { return rule; }

    // A way to make the case's code smaller than the focus leaves it, which is not among those tried.
    virtual std::optional<uint32_t> next_cut(const Case& /*member*/, const Context& /*context*/,
                                             const std::set<uint32_t>& /*tried*/) const {
        return std::nullopt;
    }

    // Empty, or why the specification leaves open what this device must do here. Even a crash then only
    // warns.
    virtual std::string doubt_about(const Case& /*member*/, const Capabilities& /*device*/) const {
        return {};
    }

    // Stands for the function in a selector, as `vload` does for `vload4`.
    std::vector<std::string> families;
    Rule rule;
    std::vector<Case> cases;
    // A case's time against its compile cost, where running it takes longer.
    float weight = 1;
    // `fuzz` runs its cases of the level `full`.
    bool is_fuzzed = false;
    // Its cases are sequences of API calls, and share no program.
    bool is_host = false;
    // Its cases heed Context::avoided.
    bool is_steered = false;
    // Its cases need a worker whose driver has its kernel cache switched on.
    bool needs_driver_cache = false;
};

// A case's place in the catalogue.
struct CaseRef {
    uint32_t group;
    uint32_t member;

    auto operator<=>(const CaseRef&) const = default;
};

class Catalogue {
  public:
    void add(std::unique_ptr<Group> group);

    const std::vector<std::unique_ptr<Group>>& groups() const { return groups_; }
    const Group& group(size_t index) const { return *groups_.at(index); }
    const Case& operator[](CaseRef place) const { return group(place.group).cases.at(place.member); }

  private:
    std::vector<std::unique_ptr<Group>> groups_;
};

std::string case_id(std::string_view suite, std::string_view function, std::string_view signature,
                    std::string_view variant);

using IdParts = std::array<std::string_view, 4>;
IdParts parts_of(std::string_view id);

}  // namespace clcheck
