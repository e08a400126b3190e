#pragma once

#include <mutex>

#include "harness/base/files.hpp"
#include "harness/results/record.hpp"

// The files of a results folder that later runs read. docs/results.md has their formats.
namespace clcheck {

// Throws UserError if the folder cannot be written to, or holds results and `may_hold_results` is false.
// Changes nothing in it, so a run that never starts loses nothing.
void check_output_folder(const Path& folder, bool may_hold_results);

// Removes an earlier run's or report's files, and no others.
void clear_results(const Path& folder);

bool holds_a_run(const Path& folder);
RunRecord read_record(const Path& folder);
// The ids that the run selected, in all its shards.
std::vector<std::string> read_case_ids(const Path& folder);
// A torn last line is passed over. Of two lines for one case the later counts.
RunResults read_results(const Path& folder);

void write_record(const Path& folder, const RunRecord& record, const std::vector<std::string>& case_ids);
void write_results(const Path& folder, std::span<const Result> results);

void sort_by_id(std::vector<Result>& results);

// Lines that outlast the machine once `append` has returned. Thread-safe.
class DurableLog {
  public:
    // A torn last line is cut off.
    explicit DurableLog(Path path);

    void append(std::string_view lines) const;
    // Back to what it held when it was opened. This works on a full disk too.
    void roll_back() const;

  private:
    Path path_;
    Descriptor file_;
    off_t opening_size_ = 0;
    mutable std::mutex mutex_;
};

std::string json_lines(std::span<const Result> results);

}  // namespace clcheck
