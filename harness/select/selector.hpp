#pragma once

#include "harness/catalogue/group.hpp"

namespace clcheck {

// One or more consecutive whole parts of a case id, with `*` and `?` inside a part.
class Selector {
  public:
    enum class Match : uint8_t { No, Yes, NamesVariant };

    // Throws UserError unless it is well formed. Letter case does not matter.
    explicit Selector(std::string_view written);

    // A family's name stands for the function.
    Match match(std::string_view whole_id, const std::vector<std::string>& families) const;

    const std::string& written() const { return written_; }
    const std::vector<std::string>& parts() const { return parts_; }
    bool could_be_an_id() const;
    // False only if no case of that suite can match.
    bool admits_suite(std::string_view suite) const;

  private:
    std::string written_;
    std::string lowered_;
    std::vector<std::string> parts_;
};

bool glob_matches(std::string_view lower_case_pattern, std::string_view name);

}  // namespace clcheck
