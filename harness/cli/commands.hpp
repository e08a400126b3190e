#pragma once

#include "harness/results/record.hpp"
#include "harness/select/selection.hpp"

namespace clcheck {

enum ExitCode : int { GatePassed = 0, GateFailed = 1, NoVerdict = 2, Interrupted = 130 };

struct CommandLine {
    RunOptions run;
    std::vector<std::string> caselists;
    std::string out;
    bool overwrite = false;
    // As the user started it, for rerun commands.
    std::string executable;
};

// The cases that the selectors, case lists and exclusions leave. The lists' entries join the options'
// selectors.
std::vector<CaseRef> selected_cases(CommandLine& command, const CaseIndex& index);

ExitCode run_command(CommandLine command, const Catalogue& catalogue);
ExitCode list_command(CommandLine command, const Catalogue& catalogue);
ExitCode devices_command(const CommandLine& command);

}  // namespace clcheck
