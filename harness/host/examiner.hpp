#pragma once

#include <functional>
#include <span>

#include "harness/outcome/result.hpp"

namespace clcheck::host {

// One result that an oracle does not allow.
struct Objection {
    // Without the numbers that differ among the results of one bug.
    std::string cause;
    // Not empty if it only warns.
    std::string doubt;
    // Slow, and valid only during the call that gets the objection.
    std::function<Mismatch()> describe;
};

// What the examiners of one case have found so far.
struct Examination {
    std::function<void(const Objection&)> object;
    uint64_t judged = 0;
    std::optional<WorstError> worst_error;
    // As in Result.
    std::vector<std::string> picture;
};

// Judges results in host memory, for each of which several values may be right.
class Examiner {
  public:
    // A reproducer reads so many bits from that bit of the results on. They must lie in one of the ranges,
    // of which each is a pair of its lowest and highest value.
    struct Demand {
        size_t first_bit;
        unsigned bits;
        std::vector<std::pair<uint32_t, uint32_t>> ranges;
    };

    virtual ~Examiner() = default;
    virtual void examine(const uint8_t* results, Examination& examination) const = 0;
    // All that `examine` does not fail meets them. There are no more than `most`.
    virtual std::vector<Demand> demands(size_t most) const = 0;
};

}  // namespace clcheck::host
