#pragma once

#include <unordered_map>

#include "harness/gate/baseline.hpp"
#include "harness/gate/known_bug_list.hpp"
#include "harness/results/record.hpp"

namespace clcheck {

// The reason of a Skip that the user asked for.
constexpr std::string_view skipped_on_request = "listed in --skips";

// The device does not claim what the case needs.
inline bool is_unsupported(const Result& result) {
    return result.outcome == Status::Skip && result.reason != skipped_on_request;
}

// Decides what a result means for the build. Its const members are thread-safe.
class Gate {
  public:
    // Reads every list. Throws UserError, with the file and the line, for one that is malformed.
    Gate(const GateOptions& options, const CaseIndex& index);

    // Entries that name no case, and the like.
    const std::vector<std::string>& warnings() const { return warnings_; }
    // Picks the driver's known bugs, and the earlier results that can be compared.
    void bind(const RunRecord& record);

    bool skips(std::string_view id) const { return skips_.matches(id); }
    const KnownBugList& known() const { return known_; }
    // Sets the status and the note from the outcome.
    void apply(Result& result) const;

    // Rewrites the baseline files so that these results are expected, and returns how many entries changed.
    size_t record(std::span<const Result> results);

  private:
    struct Expected {
        Status status;
        // Of a results folder: the strict form.
        const RunRecord* run = nullptr;
        const Result* result = nullptr;
    };

    void read_baseline_file(const Path& path);
    void apply_baseline(Result& result, const Expected& expected) const;

    const CaseIndex& index_;
    Patterns skips_;
    Patterns flakes_;
    std::vector<Path> baseline_files_;
    std::vector<std::unique_ptr<const RunResults>> earlier_runs_;
    // By the id in lower case.
    std::unordered_map<std::string, Expected> baseline_;
    KnownBugList known_;
    RunOptions run_;
    std::vector<std::string> warnings_;
};

}  // namespace clcheck
