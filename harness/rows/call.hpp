#pragma once

#include "harness/rows/table.hpp"

namespace clcheck {

// How one argument reaches the call.
struct Operand {
    // An expression; empty for the table's column, loaded.
    std::string constant{};
    // Global, or Private for a kernel argument.
    Space space = Space::Global;
    // What is loaded has other bits set too, which the kernel clears.
    uint64_t mask = ~uint64_t{0};
};

// A step that makes one call for each of the table's. Operands that are not given are loaded.
Step call_step(const Row& row, const Overload& overload, const Table& table,
               std::vector<Operand> operands = {});

// An argument of one of the table's calls, as a constant.
Operand constant_operand(const Overload& overload, const Table& table, size_t argument, size_t call);

// The OpenCL C of one call with these arguments.
Code code_of(const Row& row, const Overload& overload, std::vector<std::string> arguments);

}  // namespace clcheck
