#pragma once

#include "harness/rows/approximation.hpp"

namespace clcheck {

// The screen's values at consecutive floats, from the one with these bits on.
void estimate_floats(Screen screen, uint32_t first, std::span<double> estimates);

// Sifts the results of a float function. It only ever clears; what it cannot is left to the oracle.
class Screening {
  public:
    explicit Screening(double ulps)
        : limit_(static_cast<float>(Accuracy{.bound = static_cast<float>(ulps)}.surely_allowed())) {}

    void add(uint32_t first, std::span<const double> estimates, const uint8_t* results);
    // The inputs that were not cleared, and the cleared one with the largest error.
    std::vector<uint32_t> finish();

  private:
    float limit_;
    std::vector<uint32_t> suspects_;
    float worst_ = -1;
    uint32_t worst_input_ = 0;
    std::vector<float> errors_;
};

}  // namespace clcheck
