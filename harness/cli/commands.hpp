#pragma once

#include "harness/gate/gate.hpp"

namespace clcheck {

enum ExitCode : int { GatePassed = 0, GateFailed = 1, NoVerdict = 2, CannotBisect = 125, Interrupted = 130 };

struct CommandLine {
    RunOptions run;
    std::vector<std::string> caselists;
    std::string out;
    bool overwrite = false;
    bool resume = false;
    // What `report` and `diff` read.
    std::vector<std::string> folders;
    // As the user started it, for rerun commands.
    std::string executable;
    bool profile = false;
    // Of `fuzz`, and the seconds after which one of its runs stops.
    double minutes = 0;
    std::optional<double> time_limit;
};

// The cases that the selectors, case lists and exclusions leave. The lists' entries join the options'
// selectors, and the edition is settled.
std::vector<CaseRef> selected_cases(CommandLine& command, const CaseIndex& index);

ExitCode run_command(CommandLine command, const Catalogue& catalogue);
ExitCode fuzz_command(CommandLine command, const Catalogue& catalogue, bool has_seed);
ExitCode list_command(CommandLine command, const Catalogue& catalogue);
ExitCode devices_command(const CommandLine& command, const Catalogue& catalogue);
ExitCode report_command(const CommandLine& command, const Catalogue& catalogue);
ExitCode diff_command(const CommandLine& command);

// Records the results in the baseline files, and judges them again.
void update_baseline(Gate& gate, RunResults& run);

// The summary of a column, with the claims that it lost and the gate's advice.
void print_outcome(const RunResults& run, Gate* gate);

}  // namespace clcheck
