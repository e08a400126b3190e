#pragma once

#include "harness/results/record.hpp"
#include "harness/supervisor/pool.hpp"

namespace clcheck {

// Takes a pack to its cases' final results.
class PackRunner {
  public:
    // `command` starts a rerun command: the environment, the executable and the options that matter.
    PackRunner(const Catalogue& catalogue, const RunOptions& options, std::string command)
        : catalogue_(catalogue), options_(options), command_(std::move(command)) {}

    // One for each member, in order.
    std::vector<Result> run(const Pack& pack, Pool::Seat& seat) const;

  private:
    std::vector<Result> run_once(const Pack& pack, Pool::Seat& seat) const;
    void annotate(Result& result, const Group& group) const;

    const Catalogue& catalogue_;
    const RunOptions& options_;
    std::string command_;
};

// What every rerun command of this run starts with.
std::string rerun_prefix(const std::string& executable, const RunRecord& record, const Inventory& inventory);

}  // namespace clcheck
