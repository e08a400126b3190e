#pragma once

#include <unordered_map>

#include "harness/gate/known_bugs.hpp"

namespace clcheck {

// What --known says about the driver at hand. Its const members are thread-safe.
class KnownBugList {
  public:
    KnownBugList(const std::vector<std::string>& paths, const CaseIndex& index)
        : index_(index), paths_(paths), bugs_(read_known_bugs(paths)) {}

    // Picks the driver's entries, and returns what the user should be warned of.
    std::vector<std::string> bind(const Capabilities& device);

    bool expects_hang(std::string_view id) const;
    // A hang, a crash or a build error, which would take the case's pack with it.
    bool expects_trouble(std::string_view id) const;
    // As Request::known_mismatches has it, or empty.
    std::vector<Symptom> known_mismatches(std::string_view id) const;
    // As Request::avoided has it.
    std::vector<std::string> avoided() const;
    // Makes a failure that the entries explain an ExpectedFail, and sets the note.
    void apply(Result& result) const;

  private:
    std::vector<const KnownBug*> bugs_of(std::string_view id) const;
    const KnownBug* bug_in_reduced_program(const Result& result) const;
    std::string unseen_values(const Result& result, const KnownBug& cause) const;

    const CaseIndex& index_;
    std::vector<std::string> paths_;
    std::vector<KnownBug> bugs_;
    // Those of the driver at hand.
    std::vector<const KnownBug*> own_bugs_;
    std::unordered_multimap<std::string_view, const KnownBug*> known_by_id_;
};

}  // namespace clcheck
