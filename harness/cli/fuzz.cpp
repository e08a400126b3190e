#include <ctime>

#include "harness/base/error.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/reports/console.hpp"
#include "harness/results/ownership.hpp"
#include "harness/supervisor/worker.hpp"

namespace clcheck {

namespace {

// The selected cases that follow the seed.
std::vector<std::string> fuzzed_ids(CommandLine command, const Catalogue& catalogue) {
    std::vector<std::string> ids;
    for (const CaseRef place : selected_cases(command, CaseIndex(catalogue))) {
        if (catalogue.group(place.group).is_fuzzed && catalogue[place].level == Level::Full)
            ids.push_back(catalogue[place].id);
    }
    if (ids.empty())
        throw UserError("no selected case is a random program or sequence that follows the seed");
    return ids;
}

}  // namespace

ExitCode fuzz_command(CommandLine command, const Catalogue& catalogue, bool has_seed) {
    command.run.level = Level::Full;
    command.run.selectors = fuzzed_ids(command, catalogue);
    command.run.exclusions.clear();
    const uint64_t first_seed =
        has_seed ? command.run.seed : static_cast<uint64_t>(std::time(nullptr)) * 1000;
    std::vector<std::string> failures;
    const Stopwatch watch;
    uint64_t seeds = 0;
    do {
        CommandLine batch = command;
        batch.run.seed = first_seed + seeds++;
        batch.time_limit = 60 * command.minutes - watch.seconds();
        if (!command.out.empty()) batch.out = Path(command.out) / text("seed-{}", batch.run.seed);
        let_workers_run();
        const ExitCode code = run_command(batch, catalogue);
        if (code == Interrupted) return code;
        if (code == GateFailed)
            failures.push_back(batch.out.empty() ? std::to_string(batch.run.seed) : batch.out);
        if (code == GatePassed && !batch.out.empty()) {
            clear_results(batch.out);
            if (std::filesystem::is_empty(batch.out)) std::filesystem::remove(batch.out);
        }
        print("\n");
    } while (watch.seconds() < 60 * command.minutes && (failures.empty() || !command.run.fail_fast));
    print(text("Fuzzed with {} from {}: {}\n", counted(seeds, "seed"), first_seed,
               failures.empty() ? "no failure" : "failures in " + join(failures, ", ")));
    return failures.empty() ? GatePassed : GateFailed;
}

}  // namespace clcheck
