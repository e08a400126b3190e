#pragma once

#include "harness/results/record.hpp"

// Comparing a result with an earlier run's, for `diff` and for a folder as the baseline.
namespace clcheck {

// The reason of a Skip that the user asked for.
constexpr std::string_view skipped_on_request = "listed in --skips";

// The device does not claim what the case needs.
inline bool is_unsupported(const Result& result) {
    return result.outcome == Status::Skip && result.reason != skipped_on_request;
}

// Counts and errors mean nothing across seeds, levels or sizes of the bulk.
bool have_same_inputs(const RunRecord& one, const RunRecord& other);

// Empty for one device on one platform, whatever the driver's build; else both their names.
std::string other_device(const RunRecord& then, const RunRecord& now);

// Empty, or how a case is worse than it was although it has no new fault: a failure has grown, or values
// that were right are doubtful.
std::string regression(const Result& before, const RunRecord& then, const Result& now,
                       const RunRecord& today);

}  // namespace clcheck
