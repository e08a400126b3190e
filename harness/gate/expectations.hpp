#pragma once

#include "harness/gate/baseline.hpp"
#include "harness/gate/terms.hpp"
#include "harness/select/selection.hpp"

namespace clcheck {

// What the baselines, files and folders alike, expect of a run. Its const members are thread-safe.
class Expectations {
  public:
    // Throws UserError for a baseline that is malformed, or that is to be updated and cannot be.
    Expectations(const GateOptions& options, const CaseIndex& index);

    // Sets the record's lost claims, and returns what the user should be warned of.
    std::vector<std::string> bind(RunRecord& record);

    // A crash or a hang, or in a folder a build error too. A folder also says whether the case had it alone.
    bool expects_trouble(std::string_view id) const;
    bool expects_hang(std::string_view id) const;
    // There is a baseline, and it was recorded without the bulk.
    bool has_no_bulk() const;
    // Sets the status and the note. False if no baseline has anything to say of the result.
    bool apply(Result& result) const;
    // What to do about failures that the baseline could not have expected.
    std::vector<std::string> advice(std::span<const Result> results) const;
    // Rewrites the files so that these results are expected, and returns how many entries changed.
    size_t record(std::span<const Result> results);

  private:
    struct Expected {
        Status status;
        // Of a results folder: the strict form.
        const RunResults* run = nullptr;
        const Result* result = nullptr;
    };

    // Null if no baseline lists the case.
    const Expected* entry_for(std::string_view id) const;
    void read_file_of_entries(const Path& path);
    void read_folder(const Path& path);
    std::string against_folder(const Result& result, const Expected& expected) const;
    bool would_have_been_listed(const Result& warning) const;
    bool is_at_lower_level(const Expected& expected) const;
    BaselineChanges as_overrides(BaselineChanges changes, std::span<const Result> results) const;
    Terms terms_after(std::span<const Result> results) const;

    const CaseIndex& index_;
    bool is_updating_;
    std::vector<Path> files_;
    // Of the last file that has any.
    std::optional<Terms> terms_;
    std::vector<std::unique_ptr<const RunResults>> earlier_runs_;
    // By the id in lower case.
    std::unordered_map<std::string, Expected> entries_;
    std::vector<std::string> warnings_;
    RunRecord run_;
    // The device without what it has gained since the files were recorded.
    Capabilities earlier_device_;
};

}  // namespace clcheck
