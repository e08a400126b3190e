#pragma once

#include <optional>

#include "harness/host/lowering.hpp"

namespace clcheck {

// Writes the calls of a program and its trials out as C, with what their results may be. It runs no trial.
class TrialWriter : public Runner {
  public:
    // Only that member's results are checked. `built` gives a runner of the same program, for the driver's
    // answers.
    TrialWriter(const host::Builder& opened, const host::Recipe& recipe, size_t member,
                std::function<Runner&()> built);

    size_t group_limit(const std::string& kernel) override;
    void run(const Trial& trial) override;
    std::vector<Bytes> observe(const Trial& trial) override;
    bool is_for_any_device() const override { return true; }
    // For trouble in the build, where the trials cannot be known.
    void create_kernels();

    // A block for c_program. Empty if the inputs are too large for a source file.
    std::string finish();
    // Those of the member's first call.
    std::string inputs() const;

  private:
    host::Values write_calls(const Trial& trial);
    void write_check(const Check& check, const std::string& results);
    void write_expectations(const Trial& trial, const host::Values& results);

    host::Lowering lowering_;
    size_t member_;
    std::function<Runner&()> built_;
    std::string statements_;
    // Of the last trial that was only observed.
    host::Values observed_;
    std::vector<std::string> first_lanes_;
};

}  // namespace clcheck
