#pragma once

#include "harness/base/lock.hpp"
#include "harness/cli/commands.hpp"
#include "harness/gate/diff.hpp"

namespace clcheck {

// The folder of --out, if there is one, for as long as a command runs. At every moment its junit.xml and
// report.html tell this command's verdict or why there is none, so that old results never stand for it.
class Output {
  public:
    // Throws UserError, and changes nothing, if the folder is in use, holds what the command may not replace,
    // or holds what it is to read.
    explicit Output(const CommandLine& command);

    const Path& folder() const { return folder_; }
    bool is_resumed() const { return is_resumed_; }

    // Runs the command. If that throws, the folder says why.
    ExitCode guard(const std::function<ExitCode()>& command);
    // Once the inputs are read: removes the old results, unless they are resumed.
    void begin();
    // Once the folder's results are this command's.
    void take_over();
    // Both of those, and in between a results folder for each column that has been read.
    void write_columns(std::span<RunResults> columns);
    // Writes the reports, and gives the verdict of `decide`, which may throw UserError.
    ExitCode close(std::span<RunResults> columns, const std::function<ExitCode()>& decide,
                   const Differences* comparison = nullptr);

    void say_no_verdict(const std::string& why) const;

  private:
    Path folder_;
    std::unique_ptr<FolderLock> lock_;
    bool is_resumed_ = false;
    bool holds_own_results_ = false;
    bool has_reports_ = false;
};

}  // namespace clcheck
