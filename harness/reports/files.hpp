#pragma once

#include "harness/base/files.hpp"
#include "harness/gate/diff.hpp"
#include "harness/results/record.hpp"

namespace clcheck {

// results.csv, failures.csv and causes/ in each column's folder, and the summaries for all of them.
void write_reports(const Path& folder, std::span<const RunResults> columns,
                   const Differences* comparison = nullptr);

// summary.md, junit.xml and report.html.
void write_summaries(const Path& folder, std::span<const RunResults> columns,
                     const Differences* comparison = nullptr);

// The JSON file that the CTS writes to CL_CONFORMANCE_RESULTS_FILENAME, if that is set. A failure in any
// column counts.
void write_cts_results(std::span<const RunResults> columns);

}  // namespace clcheck
