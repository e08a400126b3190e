#pragma once

#include "harness/gate/version_range.hpp"
#include "harness/outcome/symptom.hpp"
#include "harness/select/selection.hpp"

namespace clcheck {

struct KnownBug {
    // Which drivers have it.
    Patterns platform;
    std::optional<Patterns> version;
    // The file's and the entry's.
    std::vector<VersionRange> ranges;
    std::vector<Selector> cases;
    std::vector<Status> statuses;
    std::string reason;
    // Empty where there is no upstream report.
    std::string link;
    // The file and the entry's number.
    std::string where;
    // Empty for all.
    std::optional<Patterns> device_name;
    std::vector<std::string> routes;
    std::vector<std::string> languages;
    // What else a failure must show to be this bug.
    SymptomTest shows;
    // What each error in the build log must be.
    std::optional<Patterns> errors;
    // Its cases do not build.
    bool stops_builds = false;
    // It is also the bug of any random program that is reduced to such code.
    std::optional<Patterns> reduced;
    // Likewise for the outline of a generated sequence.
    std::optional<Patterns> sequence;
    SymptomTest reduced_shows;
    // Empty, or an expression for the lines of an outline that sequences steer around.
    std::string avoided;

    bool is_in(const Capabilities& device) const;
    // Of a case that the entry names, whatever its mismatches are.
    bool could_explain(const Result& result) const;
    bool explains_reduced_program(const Result& result) const;
};

// Of the result's code or outline. Nearly any pattern is found in a longer one.
bool has_short_source(const Result& result);

// One of the bugs, if together they explain the whole failure of a case that they name; else null.
const KnownBug* explanation_of(const Result& result, std::vector<const KnownBug*> bugs);

// Each path is a JSON file, or a folder of them. docs/known-bugs.md has the format.
std::vector<KnownBug> read_known_bugs(const std::vector<std::string>& paths);

}  // namespace clcheck
