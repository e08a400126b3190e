#pragma once

#include "harness/base/files.hpp"
#include "harness/results/record.hpp"
#include "harness/worker/result.hpp"

namespace clcheck {

// Throws UserError if the folder cannot be written to, or holds results and `may_hold_results` is false.
// Changes nothing in it, so a run that never starts loses nothing.
void check_output_folder(const Path& folder, bool may_hold_results);

// The files of a run, written as it goes.
class ResultLog {
  public:
    // Removes an earlier run's files, and no others.
    ResultLog(const Path& folder, const RunRecord& record);

    void append(std::span<const Result> results);

  private:
    Path path_;
    Descriptor file_;
};

// Sorts the results by id and writes results.csv.
void write_results_csv(const Path& folder, std::vector<Result>& results);

}  // namespace clcheck
