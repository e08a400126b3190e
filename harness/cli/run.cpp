#include <algorithm>
#include <csignal>
#include <ctime>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/cli/output.hpp"
#include "harness/cli/setup.hpp"
#include "harness/cli/verdict.hpp"
#include "harness/outcome/earlier.hpp"
#include "harness/reports/console.hpp"
#include "harness/run/pack_runner.hpp"
#include "harness/run/reproducers.hpp"
#include "harness/worker/choose_device.hpp"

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

std::string now_in_words() {
    const std::time_t now = std::time(nullptr);
    std::array<char, 32> words{};
    return {words.data(), std::strftime(words.data(), words.size(), "%F %R UTC", std::gmtime(&now))};
}

class Run {
  public:
    Run(CommandLine command, const Catalogue& catalogue, Output& output)
        : command_(std::move(command)),
          output_(output),
          out_(output.folder()),
          catalogue_(catalogue),
          index_(catalogue),
          gate_(options().gate, index_),
          pins_edition_(options().edition != 0),
          selection_(selected_cases(command_, index_)) {
        blocks_ = shard_of(blocks_of(selection_, catalogue), options().shard, catalogue);
        for (const CaseRef place : cases_in(blocks_)) wanted_.insert(place);
        shards_cases_.assign(wanted_.begin(), wanted_.end());
        earlier_ = packs_named(options().after, index_);
        if (!earlier_.empty() && selection_.size() != 1) throw UserError("--after goes with one case id");
        if (!options().pack_with.empty()) {
            if (selection_.size() != 1) throw UserError("--pack-with goes with one case id");
            blocks_ = {pack_with(selection_.front(), options().pack_with, catalogue)};
        }
        if (!options().dump_kernels.empty()) make_folder(options().dump_kernels);
        // Whoever pins such an edition and its baseline is promised the gate that they had.
        constexpr unsigned first_edition_with_bulk = 3;
        if (pins_edition_ && options().edition < first_edition_with_bulk && !options().values &&
            gate_.baseline().has_no_bulk())
            command_.run.values = 0;
        run_.record = {std::string(clcheck_version()), {}, steering_variables(), options()};
        run_.record.started = now_in_words();
    }

    ExitCode execute() {
        output_.begin();
        Setup setup(options(), catalogue_);
        // One process has one setting, and an empty cache harms no other case.
        const auto needs_cache = [this](const Pack& block) {
            return catalogue_.group(block.group).needs_driver_cache;
        };
        if (options().in_process && std::ranges::any_of(blocks_, needs_cache))
            setup.environment.switch_cache_on();
        run_.record.options.icd = setup.icd;
        catch_interrupts();
        constexpr size_t spares = 6;
        Pool pool(
            workers(), [&] { return make_worker(setup); }, workers() > 1 ? spares : 0);
        const Inventory inventory = pool.inventory();
        start(inventory.devices[inventory.chosen]);
        pool.add_to_requests(gate_.known().avoided(), options().values);

        Inquest inquest(catalogue_, stand_ins_among(shards_cases_, catalogue_, run_.record.device, gate_));
        const PackRunner runner(catalogue_, run_.record, gate_,
                                rerun_prefix(command_.executable, run_.record, inventory), inquest, earlier_);
        run_plan(
            pool,
            plan_run(blocks_, {catalogue_, run_.record, gate_, wanted_, journal_ ? &*journal_ : nullptr}),
            runner);
        if (!interrupted) end_workers(pool, runner, options().timeout);
        const std::vector<Result> charged = runner.bring_charges(run_.results);
        if (log_ && !charged.empty()) log_->append(json_lines(charged));
        sort_by_id(run_.results);
        if (!out_.empty() && !interrupted)
            write_reproducers(out_, run_, index_, pool, inventory.command_prefix);
        if (command_.profile) print_profile(pool.profile());
        return finish(watch_.seconds());
    }

  private:
    const RunOptions& options() const { return command_.run; }

    std::unique_ptr<Worker> make_worker(const Setup& setup) const {
        DeviceChoice choice = device_choice(options().device, setup.icd);
        choice.route = options().route;
        // A short time-out is meant for kernels, not for a driver's start on a busy machine.
        return options().in_process ? in_process_worker(catalogue_, choice)
                                    : process_worker(catalogue_, setup.site, choice,
                                                     std::max(options().timeout, RunOptions().timeout));
    }

    // No more than there may be packs for.
    size_t workers() const {
        size_t packs = 0;
        for (const Pack& block : blocks_)
            packs += options().pack != 0 ? block.members.size() : most_packs_of(block, catalogue_);
        return options().in_process ? 1 : std::clamp<size_t>(packs, 1, options().jobs);
    }

    void start(const Capabilities& device) {
        run_.record.device = device;
        for (const std::string& warning : gate_.bind(run_.record)) print_warning(warning);
        const auto is_sweep = [this](CaseRef place) { return catalogue_[place].level == Level::Exhaustive; };
        if (options().level == Level::Exhaustive && std::ranges::none_of(selection_, is_sweep))
            print_warning("no selected case tries every input; those that do have the variants sweep*");
        const Shard shard = options().shard;
        print(text("Device: {}\nDriver: {}\n{} at the level {}, seed {}{}\n", describe(run_.record),
                   printable(device.library), counted(wanted_.size(), "case"), name_of(options().level),
                   options().seed, shard.count == 1 ? "" : text(", shard {}/{}", shard.index, shard.count)));
        if (out_.empty()) return;
        if (output_.is_resumed()) take_over_results();
        write_record(out_, run_.record, selected_ids());
        output_.take_over();
        log_.emplace(out_ / "results.jsonl");
        journal_.emplace(out_);
    }

    std::vector<std::string> selected_ids() const {
        std::vector<std::string> ids;
        for (const CaseRef place : selection_) ids.push_back(catalogue_[place].id);
        return ids;
    }

    void take_over_results() {
        RunResults earlier = read_results(out_);
        std::string difference = disagreement(earlier.record, run_.record);
        if (difference.empty() && earlier.record.options.shard.index != options().shard.index)
            difference = "the shard";
        if (difference.empty()) difference = difference_in_environment(earlier.record, run_.record);
        if (difference.empty() &&
            claims_of(earlier.record.device).names != claims_of(run_.record.device).names)
            difference = "the device's claims";
        if (difference.empty() && read_case_ids(out_) != selected_ids()) difference = "the selected cases";
        if (!difference.empty())
            throw UserError(
                text("cannot resume {}: its run and this one differ in {}", out_.string(), difference));
        for (Result& result : earlier.results) {
            const std::optional<CaseRef> place = index_.find(std::string_view(result.id));
            if (result.outcome == Status::Missing || !place || wanted_.erase(*place) == 0) continue;
            gate_.apply(result);
            run_.results.push_back(std::move(result));
        }
        write_results(out_, run_.results);
        print(text("Resuming: {} done\n", counted(run_.results.size(), "case")));
    }

    void run_plan(Pool& pool, Plan plan, const PackRunner& runner) {
        if (command_.time_limit) take_turns(plan.jobs);
        double cost = 0;
        for (const Job& job : plan.jobs) cost += cost_of(job.pack, catalogue_);
        for (const Job& job : plan.suspects) cost += cost_of(job.pack, catalogue_);
        Progress progress(wanted_.size(), cost);
        std::mutex mutex;
        const auto keep = [&](std::vector<Result> results, double spent) {
            if (log_) log_->append(json_lines(results));
            const std::lock_guard lock(mutex);
            progress.advance(results, spent);
            if (options().fail_fast && !std::ranges::all_of(results, passes_gate, &Result::status))
                stop_workers();
            run_.unfinished -= results.size();
            std::ranges::move(results, std::back_inserter(run_.results));
        };
        const auto run_job = [&](const Job& job, Pool::Seat& seat) {
            if (journal_) journal_->starting(job.pack, job.is_suspect);
            std::vector<Result> all = runner.run(job, seat, [&](const std::string& sighting) {
                const std::lock_guard lock(mutex);
                progress.announce(sighting);
            });
            std::vector<Result> results;
            for (size_t member = 0; member < all.size(); ++member) {
                if (wanted_.contains({job.pack.group, job.pack.members[member]}))
                    results.push_back(std::move(all[member]));
            }
            keep(std::move(results), cost_of(job.pack, catalogue_));
        };
        const auto tick = [&] {
            const std::lock_guard lock(mutex);
            progress.tick();
            if (command_.time_limit && !run_.results.empty() && watch_.seconds() > *command_.time_limit)
                stop_workers();
        };

        run_.unfinished = wanted_.size();
        for (Result& result : plan.settled) gate_.apply(result);
        keep(std::move(plan.settled), 0);
        const auto run_suspects = [&](size_t, Pool::Seat& seat) {
            for (const Job& job : plan.suspects) run_job(job, seat);
        };
        if (!plan.suspects.empty()) pool.run(1, run_suspects, tick);
        pool.run(
            plan.jobs.size(), [&](size_t job, Pool::Seat& seat) { run_job(plan.jobs[job], seat); }, tick);
    }

    static void end_workers(Pool& pool, const PackRunner& runner, double timeout) {
        let_workers_run();
        const std::vector<Incident> incidents = pool.retire(timeout);
        if (incidents.empty()) return;
        print(text("Looking for the cases behind {}\n", reason_for(incidents.front().trouble)));
        const auto investigate = [&](size_t, Pool::Seat& seat) {
            for (const Incident& incident : incidents) runner.investigate(incident, seat);
        };
        pool.run(1, investigate, [] {});
    }

    ExitCode finish(double seconds) {
        if (options().gate.update_baseline && !interrupted) update_baseline(gate_, run_);
        print_outcome(run_, &gate_);
        print(text("\n{} in {:.1f} s{}\n", counted(run_.results.size(), "case"), seconds,
                   run_.unfinished == 0 ? "" : text("; stopped with {} not run", grouped(run_.unfinished))));
        if (!out_.empty()) {
            // An update of the baseline has changed the lost claims.
            if (options().gate.update_baseline) write_record(out_, run_.record, selected_ids());
            write_results(out_, run_.results);
            if (run_.unfinished == 0) {
                journal_->close();
            } else {
                print("Continue with --resume\n");
            }
        }
        return output_.close({&run_, 1}, [this] { return interrupted ? Interrupted : verdict(); });
    }

    ExitCode verdict() const {
        // Which shard gets the cases that a device can run is chance.
        const bool others_have_work =
            options().shard.count > 1 && std::ranges::any_of(selection_, [this](CaseRef place) {
                return catalogue_.group(place.group).lacks(catalogue_[place], run_.record.device).empty();
            });
        return close_with_verdict({&run_, 1}, blocks_.empty() || others_have_work);
    }

    Stopwatch watch_;
    CommandLine command_;
    Output& output_;
    Path out_;
    const Catalogue& catalogue_;
    CaseIndex index_;
    Gate gate_;
    bool pins_edition_;
    // Of all shards.
    std::vector<CaseRef> selection_;
    std::vector<Pack> blocks_;
    std::vector<Pack> earlier_;
    std::vector<CaseRef> shards_cases_;
    // This shard's cases that had no result at the start.
    std::set<CaseRef> wanted_;

    std::optional<DurableLog> log_;
    std::optional<Journal> journal_;
    RunResults run_;
};

}  // namespace

ExitCode run_command(CommandLine command, const Catalogue& catalogue) {
    Output output(command);
    return output.guard([&] { return Run(std::move(command), catalogue, output).execute(); });
}

}  // namespace clcheck
