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
    // What sets its case apart from a plain one, such as "constant arguments".
    std::string peculiarity{};
    // The mark of the plain case. If that fails too, the peculiarity is beside the point, and this mark takes
    // the place of the others.
    std::string wider_mark{};
};

// Where the evidence leaves it open whether two results have one cause, their marks differ. A bug that is
// shown twice costs a minute, and one that hides behind another may ship.
Clues clues_in(const Result& result);

// What the driver itself said as it failed.
struct Complaint {
    // Fit for a title.
    std::string line;
    // Without the names and numbers that differ among the cases of one bug.
    std::string general;
    // "Undefined symbol" is said of many bugs, and a failed assertion of one.
    bool names_its_place = false;
};

Complaint complaint_of(const Result& result);

// Those of its stack that are not libc's, from the innermost. An abort has none, as all aborts look alike.
std::vector<std::string> own_frames_of(const Result& result);

// Where it crashed: the innermost frame, and its caller, since a helper dies of its callers' mistakes.
std::string place_of(const Result& result);

// The cause as it was stored names the suite and the function before a colon.
std::string fault_after_subject(const std::string& cause);

}  // namespace clcheck
