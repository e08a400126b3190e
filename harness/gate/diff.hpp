#pragma once

#include "harness/results/record.hpp"

namespace clcheck {

// What changed between two runs, whatever their gates made of it. Each entry is a line for people.
struct Differences {
    std::vector<std::string> regressions;
    std::vector<std::string> fixes;
    // By the feature: how many cases it takes along.
    std::map<std::string, size_t> lost_features;
    std::map<std::string, size_t> gained_features;
    std::set<std::string> lost_claims;
    // Cases that the new run has no verdict for, although the old one had, or it set out to run them.
    std::vector<std::string> untested;
    std::vector<std::string> error_changes;
    std::vector<std::string> other_changes;
    size_t compared = 0;
    // With a verdict in one run only.
    size_t only_old = 0;
    size_t only_new = 0;
    // Counts and errors mean nothing across seeds, levels or sizes of the bulk.
    bool same_inputs = true;

    // Each with its title, the worst news first.
    std::vector<std::pair<std::string, std::vector<std::string>>> sections() const;
    bool has_regression() const {
        return !regressions.empty() || !lost_features.empty() || !lost_claims.empty();
    }
};

Differences diff(const RunResults& old_run, const RunResults& new_run);

}  // namespace clcheck
