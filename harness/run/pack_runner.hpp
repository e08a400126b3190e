#pragma once

#include "harness/run/plan.hpp"
#include "harness/supervisor/pool.hpp"

namespace clcheck {

// Takes a job to its cases' final results.
class PackRunner {
  public:
    // `command` starts a rerun command: the environment, the executable and the options that matter.
    PackRunner(const Catalogue& catalogue, const RunRecord& record, const Gate& gate, std::string command)
        : catalogue_(catalogue),
          options_(record.options),
          device_(record.device),
          gate_(gate),
          command_(std::move(command)) {}

    // One for each member, in order.
    std::vector<Result> run(const Job& job, Pool::Seat& seat) const;

  private:
    std::string doubt_about(CaseRef place) const;
    void conclude(Result& result, CaseRef place) const;
    bool is_expected(const Pack& alone, const Attempt& troubled) const;
    Request request_for(const Pack& pack) const;
    Narrowed run_once(const Pack& pack, Pool::Seat& seat) const;
    Narrowed run_around_expected_trouble(const Pack& pack, Pool::Seat& seat) const;
    void run_again(const Pack& part, const Pack& whole, Narrowed& kept, Pool::Seat& seat) const;
    bool fails_alone_too(Result& result, CaseRef place, Pool::Seat& seat) const;
    void annotate(Result& result, CaseRef place) const;

    const Catalogue& catalogue_;
    const RunOptions& options_;
    const Capabilities& device_;
    const Gate& gate_;
    std::string command_;
};

// What every rerun command of this run starts with.
std::string rerun_prefix(const std::string& executable, const RunRecord& record, const Inventory& inventory);

}  // namespace clcheck
