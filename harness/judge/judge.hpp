#pragma once

#include <map>

#include "harness/catalogue/trial.hpp"
#include "harness/judge/evidence.hpp"

namespace clcheck {

// What is wrong with a case's results, from the least telling to the most.
enum class Defect : uint8_t { None, Doubtful, Unwritten, WrongValue, StrayWrite };

struct Tally {
    uint64_t values = 0;
    uint64_t wrong = 0;
    uint64_t doubtful = 0;
    uint64_t stray = 0;
    uint64_t unwritten = 0;
    uint64_t not_finite = 0;
    Defect defect = Defect::None;
    const char* doubt = nullptr;
    Evidence evidence;
    Mismatch first_unwritten;
    // By region.
    std::map<size_t, Peak> peaks;
};

void judge_check(const Check& check, const Bytes& buffer, Tally& tally);

void judge_printout(const Printout& printout, const std::string& printed, Tally& tally);

// Empty if some serial order explains the chain, with which `memory` starts.
std::string flaw_in(const Chain& chain, std::span<const uint8_t> memory);

// Reads a trial's buffers, as they were after the launches, into its cases' tallies.
void judge(const Trial& trial, std::span<const Bytes> after, std::span<Tally> tallies);

// Sets the status, the reason and the counts.
void conclude(Result& result, const Tally& tally);

}  // namespace clcheck
