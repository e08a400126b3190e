#pragma once

#include <functional>
#include <set>

#include "harness/outcome/symptom.hpp"

namespace clcheck {

// Chooses which of a case's wrong values are stored. There may be millions, and the gate sees only these.
class Evidence {
  public:
    // Describing a value is slow, and the other lanes of its call are slower.
    using Describe = std::function<Mismatch(bool with_lanes)>;

    // Those of the case's known bugs.
    std::vector<SymptomTest> known;

    // Values of one kind are wrong in much the same way.
    void add_wrong(uint32_t kind, const Describe& describe);
    // It is kept only while no value is wrong.
    void add_doubtful(const Describe& describe);
    void store_in(Result& result) const;

  private:
    std::vector<Mismatch> first_;
    std::vector<Mismatch> further_;
    std::set<uint32_t> kinds_;
    // For the values so far, which of the known bugs explain them.
    std::set<std::vector<bool>> explanations_;
    bool has_unexplained_ = false;
};

}  // namespace clcheck
