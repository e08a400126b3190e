#pragma once

#include "harness/base/files.hpp"
#include "harness/results/record.hpp"
#include "harness/select/selection.hpp"
#include "harness/supervisor/pool.hpp"

namespace clcheck {

// Writes repro/ for each cause that fails the gate, for as long as the options allow, and names the
// files in the results.
void write_reproducers(const Path& folder, RunResults& run, const CaseIndex& index, Pool& pool);

}  // namespace clcheck
