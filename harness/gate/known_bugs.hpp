#pragma once

#include "harness/gate/patterns.hpp"
#include "harness/select/selection.hpp"
#include "harness/worker/result.hpp"

namespace clcheck {

struct KnownBug {
    // Which drivers have it.
    Patterns platform;
    Patterns version;
    std::vector<Selector> cases;
    std::vector<Status> statuses;
    std::string reason;
    // Empty where there is no upstream report.
    std::string link;
    // The file and the entry's number.
    std::string where;

    bool is_in(const Capabilities& device) const;
};

// Each path is a JSON file, or a folder of them. docs/gate.md has the format.
std::vector<KnownBug> read_known_bugs(const std::vector<std::string>& paths);

}  // namespace clcheck
