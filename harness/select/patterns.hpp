#pragma once

#include <memory>
#include <string>
#include <vector>

namespace re2 {
class RE2;
}

namespace clcheck {

// Regular expressions in RE2's syntax, which are searched for and ignore letter case.
class Patterns {
  public:
    // Matches nothing.
    Patterns() = default;

    // Throws UserError, which starts with `where`, for a malformed one.
    static Patterns of(const std::string& expression, const std::string& where);
    // An expression a line.
    static Patterns read(const std::vector<std::string>& files);

    bool matches(std::string_view name) const;

    // Of those that were read from files: the ones that match none of the names, and all of them, each with
    // its file and line.
    struct Suspects {
        std::vector<std::string> match_none;
        std::vector<std::string> match_all;
    };
    Suspects suspects_among(const std::vector<std::string_view>& names) const;

  private:
    struct Line {
        std::string where;
        std::string expression;
    };

    std::vector<Line> lines_;
    std::vector<std::shared_ptr<const re2::RE2>> alternations_;
};

}  // namespace clcheck
