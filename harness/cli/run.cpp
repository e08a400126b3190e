#include <algorithm>
#include <csignal>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/pack_runner.hpp"
#include "harness/reports/console.hpp"
#include "harness/results/folder.hpp"
#include "harness/supervisor/environment.hpp"

namespace clcheck {
namespace {

std::atomic<bool> interrupted = false;

// A second Ctrl-C ends the process at once.
void catch_interrupts() {
    struct sigaction action {};
    action.sa_handler = [](int) {
        interrupted = true;
        stop_workers();
    };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

class Run {
  public:
    Run(CommandLine command, const Catalogue& catalogue)
        : command_(std::move(command)), catalogue_(catalogue) {
        selection_ = selected_cases(command_, CaseIndex(catalogue));
        if (options().pack_with.empty()) {
            blocks_ = blocks_of(selection_, catalogue);
        } else if (selection_.size() == 1) {
            blocks_ = {pack_with(selection_.front(), options().pack_with, catalogue)};
        } else {
            throw UserError("--pack-with goes with one case id");
        }
        if (!command_.out.empty()) check_output_folder(command_.out, command_.overwrite);
        if (!options().dump_kernels.empty()) make_folder(options().dump_kernels);
    }

    ExitCode execute() {
        const Stopwatch watch;
        RunRecord record{std::string(clcheck_version()), {}, steering_variables(), options()};
        const DriverEnvironment environment(options().driver_cache);
        catch_interrupts();
        Pool pool(workers(), [this] { return make_worker(); });
        const Inventory inventory = pool.inventory();
        record.device = inventory.devices[inventory.chosen];
        print(text("Device: {}\nDriver: {}\n{} at the level {}, seed {}\n", describe(record.device),
                   printable(record.device.library), counted(selection_.size(), "case"),
                   name_of(options().level), options().seed));
        if (!command_.out.empty()) log_.emplace(command_.out, record);

        run_packs(pool, plan(record.device),
                  PackRunner(catalogue_, options(), rerun_prefix(command_.executable, record, inventory)));
        if (log_) write_results_csv(command_.out, results_);
        print_summary(results_);
        return verdict(watch.seconds());
    }

  private:
    const RunOptions& options() const { return command_.run; }

    std::unique_ptr<Worker> make_worker() const {
        const DeviceChoice choice{options().device};
        // A short time-out is meant for kernels, not for a driver's start on a busy machine.
        return options().in_process
                   ? in_process_worker(catalogue_, choice)
                   : process_worker(choice, std::max(options().timeout, RunOptions().timeout));
    }

    // No more than there may be packs for.
    size_t workers() const {
        size_t packs = 0;
        for (const Pack& block : blocks_)
            packs += options().pack != 0 ? block.members.size() : most_packs_of(block, catalogue_);
        return options().in_process ? 1 : std::clamp<size_t>(packs, 1, options().jobs);
    }

    // Settles the cases that the device cannot run, and packs the others, the costliest first.
    std::vector<Pack> plan(const Capabilities& device) {
        std::vector<Result> skipped;
        std::vector<Pack> packs;
        for (Pack block : blocks_) {
            std::erase_if(block.members, [&](uint32_t member) {
                const Case& each = catalogue_[{block.group, member}];
                std::string reason = catalogue_.group(block.group).lacks(each, device);
                if (reason.empty()) return false;
                if (std::ranges::binary_search(selection_, CaseRef{block.group, member})) {
                    skipped.emplace_back().id = each.id;
                    skipped.back().conclude(Status::Skip, std::move(reason));
                }
                return true;
            });
            const size_t max_cases = options().pack_with.empty() ? options().pack : block.members.size();
            std::ranges::move(packs_of(block, catalogue_, device, max_cases), std::back_inserter(packs));
        }
        keep(std::move(skipped));
        std::ranges::stable_sort(packs, std::greater(),
                                 [this](const Pack& pack) { return cost_of(pack, catalogue_); });
        return packs;
    }

    void run_packs(Pool& pool, const std::vector<Pack>& packs, const PackRunner& runner) {
        double cost = 0;
        for (const Pack& pack : packs) cost += cost_of(pack, catalogue_);
        Progress progress(selection_.size() - results_.size(), cost);
        std::mutex mutex;
        const auto task = [&](size_t index, Pool::Seat& seat) {
            const Pack& pack = packs[index];
            std::vector<Result> all = runner.run(pack, seat);
            std::vector<Result> results;
            for (size_t member = 0; member < all.size(); ++member) {
                if (std::ranges::binary_search(selection_, CaseRef{pack.group, pack.members[member]})) {
                    results.push_back(std::move(all[member]));
                }
            }
            const std::lock_guard lock(mutex);
            progress.advance(results, cost_of(pack, catalogue_));
            if (options().fail_fast && !std::ranges::all_of(results, passes_gate, &Result::status))
                stop_workers();
            keep(std::move(results));
        };
        pool.run(packs.size(), task, [&] {
            const std::lock_guard lock(mutex);
            progress.tick();
        });
    }

    void keep(std::vector<Result> results) {
        if (log_) log_->append(results);
        std::ranges::move(results, std::back_inserter(results_));
    }

    ExitCode verdict(double seconds) const {
        const auto count = [this](auto condition) {
            return std::ranges::count_if(results_, condition, &Result::status);
        };
        const size_t executed = count([](Status status) { return status != Status::Skip; });
        const size_t failed = count(std::not_fn(passes_gate));
        print(text("\n{} in {:.1f} s", counted(results_.size(), "case"), seconds));
        print(results_.size() < selection_.size()
                  ? text("; stopped with {} not run\n", grouped(selection_.size() - results_.size()))
                  : "\n");
        if (interrupted) return Interrupted;
        if (count([](Status status) { return status == Status::Missing; }) > 0)
            throw UserError("some cases have no verdict");
        if (executed == 0)
            throw UserError("no case was executed: the device claims none of the selected ones");
        print(failed == 0 ? text("PASSED {0} of {0} tests.\n", executed)
                          : text("FAILED {} of {} tests.\n", failed, executed));
        return failed == 0 ? GatePassed : GateFailed;
    }

    CommandLine command_;
    const Catalogue& catalogue_;
    std::vector<CaseRef> selection_;
    std::vector<Pack> blocks_;
    std::optional<ResultLog> log_;
    std::vector<Result> results_;
};

}  // namespace

ExitCode run_command(CommandLine command, const Catalogue& catalogue) {
    return Run(std::move(command), catalogue).execute();
}

}  // namespace clcheck
