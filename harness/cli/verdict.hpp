#pragma once

#include "harness/cli/commands.hpp"

namespace clcheck {

// Prints the closing line, in the CTS's words, and gives the exit code. Throws UserError where there is
// no verdict: after an error in clcheck or a shortage on the machine, or if a column executed nothing and
// that is not to be expected.
ExitCode close_with_verdict(std::span<const RunResults> columns, bool may_be_empty);

}  // namespace clcheck
