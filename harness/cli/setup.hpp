#pragma once

#include "harness/results/record.hpp"
#include "harness/supervisor/site.hpp"

namespace clcheck {

// Where a command's workers start, and what they find there.
struct Setup {
    Setup(const RunOptions& options, const Catalogue& catalogue);

    Site site;
    DriverEnvironment environment;
    // As the worker's loader gets it.
    std::string icd;
};

}  // namespace clcheck
