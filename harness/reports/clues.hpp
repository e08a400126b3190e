#pragma once

#include "harness/outcome/result.hpp"

namespace clcheck {

// What a result's evidence says about the bug behind it.
struct Clues {
    // Results that have one of these in common have one cause.
    std::vector<std::string> marks;
    // For a title: the function, and what it does wrong.
    std::string subject;
    std::string fault;
    bool has_constants = false;
};

// Where the evidence leaves it open whether two results have one cause, their marks differ. A bug that is
// shown twice costs a minute, and one that hides behind another may ship.
Clues clues_in(const Result& result);

}  // namespace clcheck
