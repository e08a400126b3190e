#pragma once

#include "harness/base/files.hpp"
#include "harness/results/record.hpp"
#include "harness/select/selection.hpp"
#include "harness/supervisor/pool.hpp"

namespace clcheck {

// Writes repro/ for each cause that fails the gate, for as long as the options allow, and runs them.
// The results then name the files, and say what they did.
void write_reproducers(const Path& folder, RunResults& run, const CaseIndex& index, Pool& pool,
                       const std::string& command_prefix);

}  // namespace clcheck
