#pragma once

#include <algorithm>
#include <map>

#include "harness/base/version.hpp"
#include "harness/outcome/result.hpp"
#include "harness/pack/pack.hpp"
#include "harness/route/route.hpp"

namespace clcheck {

constexpr int format_version = 1;

// Paths, as the user gave them.
struct GateOptions {
    std::vector<std::string> baselines;
    std::vector<std::string> skips;
    std::vector<std::string> flakes;
    std::vector<std::string> known;
    bool update_baseline = false;

    // With the label in place of each `{label}` in a path. Throws UserError if there is none to put there.
    GateOptions for_label(const std::string& label) const;
    bool is_empty() const {
        return baselines.empty() && skips.empty() && flakes.empty() && known.empty() && !update_baseline;
    }
};

// What a run was asked to do.
struct RunOptions {
    // Those of --caselist too.
    std::vector<std::string> selectors;
    std::vector<std::string> exclusions;
    Level level = Level::Quick;
    // 0 on a command line that names none, and in a record from before there were editions.
    unsigned edition = 0;
    uint64_t seed = 1;
    // The size of each overload's bulk. Empty leaves it to the level. A record that does not say has 0.
    std::optional<uint64_t> values;
    std::string device;
    unsigned jobs = 1;
    double timeout = 30;
    // 0 leaves it to the rule for the driver.
    unsigned pack = 0;
    std::string pack_with;
    std::vector<std::string> after;
    unsigned repeat = 1;
    bool in_process = false;
    bool driver_cache = false;
    bool fail_fast = false;
    std::string dump_kernels;
    std::string icd;
    Shard shard;
    GateOptions gate;
    unsigned repro_seconds = 60;
    RouteOptions route;
    std::string label;
    std::string launcher;
    std::string worker;
    double reconnect = 300;

    bool is_launched() const { return !launcher.empty() || !worker.empty(); }
    // Of a record: one that names no edition is of the first.
    unsigned recorded_edition() const { return std::max(1U, edition); }
    // As `values`, but one size has one spelling.
    std::optional<uint64_t> bulk() const { return level == Level::Smoke ? values.value_or(0) : values; }
};

// The content of run.json.
struct RunRecord {
    std::string version;
    Capabilities device;
    std::map<std::string, std::string> environment;
    RunOptions options;
    // How many cases were selected, in all shards; 0 in a record that does not say.
    uint64_t selected = 0;
    // What the device claimed in the baseline and claims no more. Each fails the gate.
    std::set<std::string> lost_claims{};
    // As "2026-12-31 08:05 UTC". Older records lack it.
    std::string started{};
};

// One device, driver build, route and label, with the results in the order of their ids: a report's column.
struct RunResults {
    RunRecord record;
    std::vector<Result> results;
    // Where its own files lie, relative to the report: empty, or a folder's name and a slash.
    std::string folder{};
    // Cases that a stopped run did not reach.
    size_t unfinished = 0;
    // Why the command ended with no verdict, if it did.
    std::string no_verdict{};
};

std::string to_json_text(const RunRecord& record);

RunRecord record_from_json_text(const std::string& json_text);

// As "--values 0".
std::string describe_values(std::optional<uint64_t> values);

// What tells one build of a driver from another.
std::string driver_build(const Capabilities& device);

// Empty if the two can be parts of one run; else what differs, with both values.
std::string disagreement(const RunRecord& one, const RunRecord& other);

// The variables that steer drivers and differ, with both values; or empty.
std::string difference_in_environment(const RunRecord& one, const RunRecord& other);

}  // namespace clcheck
