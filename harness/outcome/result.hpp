#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clcheck {

enum class Status : uint8_t {
    Pass,
    Warn,
    Skip,
    Fail,
    Crash,
    Timeout,
    Missing,
    // From here on they are the gate's.
    ExpectedFail,
    Flake,
    KnownFlake,
    ImprovedToPass,
    ImprovedToWarn,
    ImprovedToSkip,
    ImprovedToFail,
};

std::string_view name_of(Status status);
// Letter case does not matter.
std::optional<Status> status_named(std::string_view name);

// The driver is at fault.
constexpr bool is_fault(Status status) {
    return status == Status::Fail || status == Status::Crash || status == Status::Timeout;
}

constexpr bool passes_gate(Status status) {
    return status <= Status::Skip || status == Status::ExpectedFail || status == Status::KnownFlake;
}

// How the reason of a Missing starts where clcheck itself is at fault.
constexpr std::string_view own_error = "an error in clcheck: ";
// The whole reason, where the offline compiler is.
constexpr std::string_view offline_error = "the offline compiler failed, which says nothing about the driver";

// Result::reproducer_run. The last is followed by the cause.
constexpr std::string_view reproducer_shows = "shows the fault";
constexpr std::string_view reproducer_misses = "does not show the fault";
constexpr std::string_view reproducer_untried = "is untried: ";

// How Mismatch::actual ends for a result that was never written, and Mismatch::inputs starts for a fence.
constexpr std::string_view unwritten_remark = ", as before the launch";
constexpr std::string_view guard_byte = "guard byte";
// How the reason of a Fail starts, before the number of places.
constexpr std::string_view wrote_outside = "wrote outside its results in ";
// In the cause of a reduced sequence, it follows the signature and precedes the functions that are left.
constexpr std::string_view caused_by = ", after ";
// The error of a value that has none to measure, such as a NaN. JSON has no infinity.
constexpr double immeasurable = 1e30;

struct Mismatch {
    std::string inputs;
    unsigned lane = 0;
    std::string allowed;
    std::string actual;
    size_t step = 0;
    size_t item = 0;
    // Every argument's bits, where no step has the call.
    std::vector<uint64_t> call{};
    // The inputs of all lanes of its call, without repeats. Only a row has them.
    std::vector<std::string> lanes{};
    // As WorstError counts them; 0 in results that were stored without it.
    double ulps = 0;

    // What a known bug's evidence is searched for in.
    std::string line() const { return inputs + " allowed " + allowed + " actual " + actual; }
};

struct WorstError {
    double ulps = 0;
    double bound = 0;
    std::string input;
    // Where the bound is absolute, what `ulps` and `bound` count.
    double unit = 0;
    // For each region of the first argument, the largest error as a share of its bound; -1 where none was
    // measured.
    std::vector<double> profile{};
};

struct Result {
    std::string id;
    // What the case did, and what the gate makes of it.
    Status outcome = Status::Missing;
    Status status = Status::Missing;
    double seconds = 0;
    uint64_t values = 0;
    uint64_t wrong = 0;
    // Places outside its results that it wrote to.
    uint64_t stray = 0;
    // Of the wrong values, those that were never written, and the NaNs and infinities. Older results lack
    // them.
    std::optional<uint64_t> unwritten;
    std::optional<uint64_t> not_finite;
    std::string reason;
    std::optional<WorstError> worst_error;
    std::vector<Mismatch> mismatches;
    // One for each other way in which its values were wrong. Reports leave them out.
    std::vector<Mismatch> further_mismatches;
    // A digest of the known bugs that explained every wrong value when it ran, also those that are not
    // stored.
    std::string compared_with;
    // The members of its group that it was built with.
    std::string pack;

    // The rest is empty for a pass. Results with one cause are reported together.
    std::string cause;
    std::string rule;
    std::string link;
    std::string source;
    std::string rerun;
    std::string phase;
    std::string signal;
    // Of the thread that died, from the innermost frame.
    std::vector<std::string> stack;
    // Where a single call's arguments bring about the crash or the hang.
    std::string input;
    std::string build_log;
    std::string driver_output;
    // Relative to the results folder.
    std::string reproducer;
    // What happened when clcheck ran it.
    std::string reproducer_run;
    // Where in an image the wrong results lie. The first line is a caption, and each other a row of cells:
    // '#' has a wrong result, '.' only right ones, and ' ' none.
    std::vector<std::string> picture;
    // The packs that the process must have run before, as --after takes them.
    std::vector<std::string> earlier;
    // Its `source` is the API calls that it made.
    bool is_host_case = false;
    // As in Focus: what was taken out of a random program to give `source`.
    std::vector<uint32_t> cuts;

    // What the gate adds to the reason, such as a known bug's description. A pass may have one too.
    std::string note;

    // A Warn with a phase tells of trouble that did not return, and says nothing about the values.
    bool warns_of_values() const { return outcome == Status::Warn && phase.empty(); }

    // Or in a search: both come after the inputs that a step holds.
    bool is_flawed_in_bulk_only() const { return !mismatches.empty() && !mismatches.front().call.empty(); }

    std::string full_reason() const { return reason + (reason.empty() || note.empty() ? "" : "; ") + note; }

    void conclude(Status verdict, std::string why) {
        outcome = status = verdict;
        reason = std::move(why);
    }
};

}  // namespace clcheck
