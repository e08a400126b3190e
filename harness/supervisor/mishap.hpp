#pragma once

#include "harness/outcome/attempt.hpp"

namespace clcheck {

// Trouble that a case was part of, but is not charged with: it did not return, or smaller packs are free of
// it.
struct Mishap {
    Trouble trouble;
    std::string driver_output;
    Pack pack;
    // The same pack has also run without it. Otherwise the pack may just be too large for the device.
    bool comes_and_goes = false;
};

// By member.
using Mishaps = std::map<uint32_t, Mishap>;

// A busy machine can do these to a correct driver.
bool may_come_from_load(const Trouble& trouble);

// The start of the reason of a case that has this trouble.
std::string reason_for(const Trouble& trouble);

// Adds the mishaps of one more run. With `is_repeat`, both runs were of the same pack.
void merge_mishaps(Mishaps& kept, const Mishaps& again, bool is_repeat);

// A Pass becomes a Warn, and a verdict on the values gains the mishap in its reason. With `hunts_flakes`,
// what comes and goes is a Flake.
void leave_trace(Result& result, const Mishap& mishap, bool hunts_flakes);

}  // namespace clcheck
