#pragma once

#include <mutex>

#include "harness/base/files.hpp"
#include "harness/results/record.hpp"

// The files of a results folder that later runs read. docs/results.md has their formats.
namespace clcheck {

// While a folder has this file, which says why, its results are not those of the last command that was to
// write there.
constexpr const char* no_verdict_file = "no-verdict.txt";

// Throws UserError, with the reason, if the folder has that file.
void refuse_without_verdict(const Path& folder);

// The Journal's, which stays until every case has a result.
constexpr const char* journal_file = "running.txt";

inline bool is_unfinished(const Path& folder) { return std::filesystem::exists(folder / journal_file); }

// Whether the path, with its links followed, is the folder or lies below it.
bool lies_within(const Path& folder, const Path& path);

bool holds_a_run(const Path& folder);
RunRecord read_record(const Path& folder);
// The ids that the run selected, in all its shards.
std::vector<std::string> read_case_ids(const Path& folder);
// A torn last line is passed over. Of two lines for one case the later counts.
RunResults read_results(const Path& folder);

void write_record(const Path& folder, RunRecord record, const std::vector<std::string>& case_ids);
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
