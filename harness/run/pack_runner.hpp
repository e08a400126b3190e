#pragma once

#include "harness/run/plan.hpp"
#include "harness/supervisor/inquest.hpp"
#include "harness/supervisor/pace.hpp"
#include "harness/supervisor/pool.hpp"

namespace clcheck {

// Takes a job to its cases' final results.
class PackRunner {
  public:
    // `command` starts a rerun command: the environment, the executable and the options that matter.
    // `earlier` is the work of --after.
    PackRunner(const Catalogue& catalogue, const RunRecord& record, const Gate& gate, std::string command,
               Inquest& inquest, std::vector<Pack> earlier = {})
        : catalogue_(catalogue),
          options_(record.options),
          device_(record.device),
          gate_(gate),
          command_(std::move(command)),
          inquest_(inquest),
          earlier_(std::move(earlier)),
          pace_(catalogue) {}

    // Hears of a job's first unexpected crash or hang, which may then take minutes to narrow down.
    using Announce = std::function<void(const std::string&)>;

    // One for each member, in order.
    std::vector<Result> run(const Job& job, Pool::Seat& seat, Announce announce = {}) const;
    void investigate(const Incident& incident, Pool::Seat& seat) const;
    // Makes the inquest's charges part of the results, and gives those that changed.
    std::vector<Result> bring_charges(std::vector<Result>& results) const;

  private:
    Replay replay_on(Pool::Seat& seat) const;
    std::string doubt_about(CaseRef place) const;
    void conclude(Result& result, CaseRef place) const;
    bool is_expected(const Pack& alone, const Attempt& troubled) const;
    std::string sighting_of(const Pack& pack, const Attempt& troubled) const;
    Request request_for(const Pack& pack) const;
    Attempt attempt_at_pace(Request request, Company company, Pool::Seat& seat) const;
    Narrowed run_once(const Pack& pack, Pool::Seat& seat, Request::Process process = Request::Process::Any,
                      const std::vector<Pack>& earlier = {}) const;
    std::optional<Result> expected_trouble(CaseRef place, Pool::Seat& seat) const;
    Narrowed run_around_expected_trouble(const Pack& pack, Pool::Seat& seat) const;
    void run_again(const Pack& part, const Pack& whole, Narrowed& kept, Pool::Seat& seat) const;
    bool fails_alone_too(Result& result, CaseRef place, Pool::Seat& seat) const;
    void annotate(Result& result, CaseRef place) const;

    const Catalogue& catalogue_;
    const RunOptions& options_;
    const Capabilities& device_;
    const Gate& gate_;
    std::string command_;
    Inquest& inquest_;
    std::vector<Pack> earlier_;
    mutable Pace pace_;
};

// What every rerun command of this run starts with.
std::string rerun_prefix(const std::string& executable, const RunRecord& record, const Inventory& inventory);

}  // namespace clcheck
