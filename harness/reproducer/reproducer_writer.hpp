#pragma once

#include <optional>

#include "harness/catalogue/group.hpp"

namespace clcheck {

// Writes trials out as C, and runs none of them. reproducer.c has the functions that the C calls.
class ReproducerWriter : public Runner {
  public:
    // Only that member's results are checked. `built` knows the kernels' limits.
    ReproducerWriter(size_t member, Runner& built) : member_(member), built_(built) {}

    size_t group_limit(const std::string& kernel) override { return built_.group_limit(kernel); }
    void run(const Trial& trial) override;
    std::vector<Bytes> observe(const Trial& trial) override { return built_.observe(trial); }

    // Empty if the inputs are too large for a source file.
    std::optional<std::string> statements() const;

  private:
    void write_launch(const Launch& launch);
    void write_check(const Check& check);
    void write_expectations(const Trial& trial);

    size_t member_;
    Runner& built_;
    std::string statements_;
};

// What a program is built from, and how.
struct Recipe {
    std::string route;
    // OpenCL C, or a SPIR-V module.
    std::string code;
    std::string options;
};

// The definition of run_case(): it builds the program, then runs the statements.
std::string reproducer_function(const Recipe& recipe, const std::string& statements);

// Bytes as a string literal.
std::string c_string(std::string_view bytes);

}  // namespace clcheck
