#include "harness/outcome/symptom.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "harness/base/text.hpp"
#include "harness/values/random.hpp"

namespace clcheck {
namespace {

// The finite values of a text such as "1 (0x3f800000) to 2 (0x40000000), or any NaN".
std::vector<double> numbers_in(std::string_view described) {
    const std::vector<std::string_view> words = split(described, ' ');
    std::vector<double> numbers;
    for (size_t index = 0; index + 1 < words.size(); ++index) {
        double number = NAN;
        std::from_chars(words[index].begin(), words[index].end(), number);
        if (words[index + 1].starts_with("(0x") && std::isfinite(number)) numbers.push_back(number);
    }
    return numbers;
}

// A NaN, an infinity and a result that was never written are near to nothing.
bool is_near(const Mismatch& mismatch, double absolute, double relative) {
    const std::vector<double> actual = numbers_in(mismatch.actual);
    if (actual.empty() || mismatch.actual.find(unwritten_remark) != std::string::npos ||
        mismatch.inputs.starts_with(guard_byte))
        return false;
    return std::ranges::any_of(numbers_in(mismatch.allowed), [&](double allowed) {
        const double distance = std::abs(actual.front() - allowed);
        return distance <= absolute || distance <= relative * std::abs(allowed);
    });
}

}  // namespace

SymptomTest::SymptomTest(Symptom symptom) : symptom_(std::move(symptom)) {
    if (!symptom_.evidence.empty()) evidence_ = Patterns::of(symptom_.evidence, "\"evidence\"");
    if (!symptom_.lanes.empty()) lanes_ = Patterns::of(symptom_.lanes, "\"lanes\"");
}

bool SymptomTest::explains(const Mismatch& mismatch) const {
    const auto& [evidence, lanes, ulps, absolute, relative] = symptom_;
    if (!evidence.empty() && !evidence_.matches(mismatch.line())) return false;
    // Older results have neither the lanes nor the error, and one that was lost to other calls has no lanes.
    if (!lanes.empty() && !mismatch.lanes.empty() &&
        std::ranges::none_of(mismatch.lanes, [&](const std::string& lane) { return lanes_.matches(lane); }))
        return false;
    if (ulps >= 0 && (mismatch.ulps > ulps || !is_near(mismatch, INFINITY, 0))) return false;
    return (absolute < 0 && relative < 0) || is_near(mismatch, absolute, relative < 0 ? 0 : relative);
}

bool SymptomTest::explains(const std::string& told) const {
    const auto& [evidence, lanes, ulps, absolute, relative] = symptom_;
    const bool is_about_values = !lanes.empty() || absolute >= 0 || relative >= 0;
    return !is_about_values && (evidence.empty() || evidence_.matches(told));
}

std::string digest_of(const std::vector<Symptom>& symptoms) {
    std::string all;
    for (const auto& [evidence, lanes, ulps, absolute, relative] : symptoms)
        all += text("{}\n{}\n{} {} {}\n", evidence, lanes, ulps, absolute, relative);
    return all.empty() ? all : text("{:016x}", Random(0, all).bits());
}

}  // namespace clcheck
