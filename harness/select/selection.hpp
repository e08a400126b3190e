#pragma once

#include <mutex>
#include <optional>

#include "harness/select/selector.hpp"

namespace clcheck {

// Finds cases by id or selector. Thread-safe.
class CaseIndex {
  public:
    struct Hit {
        CaseRef place;
        bool at_any_level;
    };

    explicit CaseIndex(const Catalogue& catalogue) : catalogue_(catalogue) {}

    const Catalogue& catalogue() const { return catalogue_; }
    // Letter case does not matter.
    std::optional<CaseRef> find(std::string_view id) const;
    // A selector that equals an id is never widened.
    std::vector<Hit> find(const Selector& selector) const;

  private:
    const Catalogue& catalogue_;
    mutable std::once_flag indexed_;
    // Sorted. Every run pays for it, so it copies no id.
    mutable std::vector<std::pair<size_t, CaseRef>> by_hash_;
};

// For the entries of a list that name no case: a line for each of the first few, and one for the rest.
// `verb` is what one entry does to a case, and `plural_verb` what several do.
std::vector<std::string> warnings_of_unknown(const std::string& list, const std::vector<std::string>& entries,
                                             std::string_view verb = "names",
                                             std::string_view plural_verb = "name");

unsigned latest_edition(const Catalogue& catalogue);

// A selector as the user gave it, and where: empty for the command line, else "file:line".
struct Wish {
    std::string selector;
    std::string origin{};
};

// The cases, in the catalogue's order. No wish means all. Throws UserError, with the nearest names,
// for a selector that matches nothing.
std::vector<CaseRef> select_cases(const CaseIndex& index, const std::vector<Wish>& wishes,
                                  const std::vector<std::string>& exclusions, Level level,
                                  unsigned edition = std::numeric_limits<unsigned>::max());

}  // namespace clcheck
