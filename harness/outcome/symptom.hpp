#pragma once

#include "harness/outcome/result.hpp"
#include "harness/select/patterns.hpp"

namespace clcheck {

// What a known bug does to a value. The members are the keys of docs/known-bugs.md; empty or negative ones
// ask nothing.
struct Symptom {
    std::string evidence;
    std::string lanes{};
    double max_ulps = -1;
    double max_absolute_error = -1;
    double max_relative_error = -1;

    bool operator==(const Symptom&) const = default;
    auto operator<=>(const Symptom&) const = default;
};

// The worker shows it every wrong value, and the gate those that were stored.
class SymptomTest {
  public:
    // Throws UserError for a malformed expression.
    explicit SymptomTest(Symptom symptom = {});

    const Symptom& symptom() const { return symptom_; }
    bool explains(const Mismatch& mismatch) const;
    // For a failure without wrong values, of which `told` is the reason, the build log and the driver's
    // output.
    bool explains(const std::string& told) const;

  private:
    Symptom symptom_;
    Patterns evidence_;
    Patterns lanes_;
};

// For Result::compared_with.
std::string digest_of(const std::vector<Symptom>& symptoms);

}  // namespace clcheck
