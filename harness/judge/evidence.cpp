#include "harness/judge/evidence.hpp"

#include <algorithm>

namespace clcheck {
namespace {

constexpr size_t first_mismatches = 3;
constexpr size_t most_kinds = 16;

}  // namespace

void Evidence::add_wrong(uint32_t kind, const Describe& describe) {
    if (kinds_.empty()) first_.clear();
    bool is_new = kinds_.size() < most_kinds && kinds_.insert(kind).second;
    if (!known.empty() && !has_unexplained_) {
        const Mismatch mismatch = describe(std::ranges::any_of(
            known, [](const SymptomTest& test) { return !test.symptom().lanes.empty(); }));
        std::vector<bool> explanation;
        for (const SymptomTest& test : known) explanation.push_back(test.explains(mismatch));
        has_unexplained_ = std::ranges::count(explanation, true) == 0;
        // The gate may rule an entry out, and must then see a value that had no other.
        is_new |= explanations_.insert(std::move(explanation)).second;
        // A report starts with what is new.
        if (has_unexplained_) {
            std::ranges::move(first_, std::back_inserter(further_));
            first_.clear();
        }
    }
    if (first_.size() < first_mismatches) {
        first_.push_back(describe(true));
    } else if (is_new) {
        further_.push_back(describe(true));
    }
}

void Evidence::add_doubtful(const Describe& describe) {
    if (kinds_.empty() && first_.size() < first_mismatches) first_.push_back(describe(false));
}

void Evidence::store_in(Result& result) const {
    result.mismatches = first_;
    result.further_mismatches = further_;
    if (kinds_.empty() || has_unexplained_) return;
    std::vector<Symptom> symptoms;
    for (const SymptomTest& test : known) symptoms.push_back(test.symptom());
    result.compared_with = digest_of(symptoms);
}

}  // namespace clcheck
