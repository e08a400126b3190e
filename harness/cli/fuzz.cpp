#include <ctime>

#include "harness/base/error.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/reports/console.hpp"
#include "harness/results/ownership.hpp"
#include "harness/supervisor/worker.hpp"

namespace clcheck {

ExitCode fuzz_command(CommandLine command, const Catalogue& catalogue, bool has_seed) {
    for (const auto& group : catalogue.groups()) {
        for (const Case& each : group->cases) {
            if (group->is_fuzzed && each.level == Level::Full) command.run.selectors.push_back(each.id);
        }
    }
    if (command.run.selectors.empty()) throw UserError("this clcheck has no random programs");
    command.run.level = Level::Full;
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
