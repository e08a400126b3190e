#pragma once

#include <span>

#include "harness/results/record.hpp"

namespace clcheck {

// Results with one status and one cause.
struct Finding {
    std::vector<const Result*> results;

    const Result& example() const { return *results.front(); }
    std::string title() const;
};

// Everything but passes and skips; what fails the gate comes first.
std::vector<Finding> findings_in(std::span<const Result> results);

// What keeps a run from passing and is no case's result, in the form of results: a lost claim is a Fail, and
// the lack of a verdict is Missing.
std::vector<Result> objections_to(const RunResults& run);

// The lines that tell a driver's developer what happened in one case, and how to see it again.
std::string explain(const Result& result);

// "2.1 ulp of 4".
std::string describe(const WorstError& error);

// "name (CPU), platform version, OpenCL C 3.0".
std::string describe(const Capabilities& device);
// The same, after the run's label.
std::string describe(const RunRecord& record);

}  // namespace clcheck
