#pragma once

#include "harness/outcome/attempt.hpp"

namespace clcheck {

// What a worker writes to stdout and stderr. There may be no end to it, so only what tells is kept.
class DriverOutput {
  public:
    void add(std::string_view more);

    // The end of what came since the last call, without the stack.
    std::string take_text();
    // Those that `take_text` has found since their last call. No two reports have one signature.
    std::vector<std::string> take_stack();
    std::vector<Report> take_reports();

  private:
    void find_reports();

    std::string text_;
    std::vector<std::string> stack_;
    std::vector<Report> reports_;
};

}  // namespace clcheck
