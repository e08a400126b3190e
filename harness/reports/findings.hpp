#pragma once

#include <span>

#include "harness/results/record.hpp"

namespace clcheck {

// Results with one status and one cause.
struct Finding {
    std::vector<const Result*> results;
    // What is wrong, without the number of cases.
    std::string title;

    const Result& example() const { return *results.front(); }
};

// Everything but passes and skips. What fails the gate comes first: crashes and hangs, and then the widest.
// Warnings follow, and then what the gate expects.
std::vector<Finding> findings_in(std::span<const Result> results);

// "12 passed, 3 failed (2 causes), 5 known failures, 1 warning, 7 skipped".
std::string totals_of(std::span<const Result> results, std::span<const Finding> findings);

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
