#pragma once

#include <unordered_map>

#include "harness/base/files.hpp"
#include "harness/outcome/result.hpp"

namespace clcheck {

struct BaselineEntry {
    std::string id;
    // ExpectedFail stands for any of Fail, Crash and Timeout.
    Status status;
    size_t line;
};

// Lines of `id,Status`, by their ids in lower case. Throws UserError, with the line, for one that is
// malformed.
std::unordered_map<std::string, BaselineEntry> read_baseline(const Path& path);

// What a case's entry is to become, by its id in lower case. No status removes it.
struct BaselineChange {
    std::string id;
    std::optional<Status> status;
};
using BaselineChanges = std::unordered_map<std::string, BaselineChange>;

// Changes entries where they stand, and adds new ones to the last file. Its lines of terms, if any are given,
// are replaced. Everything else stays as it was.
void update_baselines(const std::vector<Path>& files, const BaselineChanges& changes,
                      const std::vector<std::string>& terms = {});

// Moves the entries that all these files have in common into the shared one.
void share_common_entries(const std::vector<Path>& files, const Path& shared);

}  // namespace clcheck
