#pragma once

#include "harness/reports/clues.hpp"

namespace clcheck {

// The function without what seldom tells bugs apart: types, widths and rounding modes.
std::string topic_of(const Result& result);

// As a peculiarity: some or all of its arguments are constants in the source. Else empty.
std::string constants_in(const Result& result);

// What a reduced program still has of the constructs that compilers get wrong.
std::string constructs_in(const std::string& source);

// Of a kernel that ran to its end and gave wrong values.
Clues clues_in_values(const Result& result);

}  // namespace clcheck
