#include "harness/reports/clues.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/catalogue/group.hpp"
#include "harness/reports/call_clues.hpp"
#include "harness/reports/value_clues.hpp"
#include "harness/reproducer/complaint.hpp"

namespace clcheck {
namespace {

// That of the innermost frame. Empty if it has no name.
std::string function_in(const std::vector<std::string>& frames) {
    if (frames.empty() || frames.front().find(" (") == std::string::npos) return {};
    return frames.front().substr(0, frames.front().find_first_of(" ("));
}

// Of a program that did not build, or did not run to its end.
Clues clues_in_program_failure(const Result& result) {
    const std::string_view suite = parts_of(result.id)[0];
    Clues clues{{}, topic_of(result), fault_after_subject(result.cause), constants_in(result)};
    const Complaint complaint = complaint_of(result);
    const std::string place = place_of(result);
    if (!place.empty()) {
        clues.marks = {place};
    } else if (!complaint.general.empty()) {
        clues.marks = {text("{} {}", complaint.names_its_place ? "" : suite, complaint.general)};
    } else if (!result.cuts.empty()) {
        clues.marks = {text("{} {} {}", result.phase, result.signal, constructs_in(result.source))};
    } else {
        clues.marks = {text("{} {} {} {}", suite, clues.subject, result.phase, result.signal)};
    }
    if (!complaint.line.empty())
        clues.fault = text("{}: {}", clues.fault.substr(0, clues.fault.find(": ")), complaint.line);
    return clues;
}

}  // namespace

Complaint complaint_of(const Result& result) {
    static const RE2 symbol(R"('\w+'|\b_Z\w+|\bllvm\.\S+)");
    static const RE2 position(R"(^\S+:\d+:(\d+:)? )");
    static const RE2 of_one_place("(.*(?:ssert|panicked).*)");
    std::string log = result.build_log;
    std::string output = result.driver_output;
    // What follows it only tells of the abort.
    RE2::PartialMatch(result.driver_output, of_one_place, &output);
    // Not every linker calls its error one.
    if (!log.empty() && complaint_line(log, output).empty()) log.insert(0, "error: ");
    Complaint complaint{printable(complaint_line(log, output)), complaint_in(log, output)};
    RE2::GlobalReplace(&complaint.line, position, "");
    complaint.line = shortened(complaint.line, 160);
    RE2::GlobalReplace(&complaint.general, symbol, "_");
    complaint.names_its_place = RE2::PartialMatch(complaint.general, of_one_place);
    return complaint;
}

std::vector<std::string> own_frames_of(const Result& result) {
    static const RE2 foreign(R"(\blib(c|stdc\+\+|gcc_s|pthread)\.so|^generated code$)");
    if (result.signal == "SIGABRT") return {};
    std::vector<std::string> frames = result.stack;
    std::erase_if(frames, [](const std::string& each) { return RE2::PartialMatch(each, foreign); });
    return frames;
}

std::string place_of(const Result& result) {
    // Whatever runs a kernel is the same for all kernels.
    if (!result.stack.empty() && result.stack.front() == "generated code") return {};
    std::vector<std::string> frames = own_frames_of(result);
    frames.resize(std::min<size_t>(frames.size(), function_in(frames).empty() ? 2 : 1));
    return join(frames, " ");
}

std::string fault_after_subject(const std::string& cause) {
    static const RE2 subject(R"(^[\w.]+: )");
    std::string fault = cause;
    RE2::Replace(&fault, subject, "");
    return fault;
}

Clues clues_in(const Result& result) {
    // A tool names the kind and the place itself, whichever case met it.
    static const RE2 report(R"(^(\w+Sanitizer|Valgrind): )");
    if (RE2::PartialMatch(result.reason, report)) return {{result.reason}, "", result.reason};
    // A canary has said all that there is to say, and what came and went has no more evidence.
    const bool is_named =
        result.reason.starts_with("blocked: ") || (!is_fault(result.outcome) && !result.phase.empty());
    if (is_named || (result.phase.empty() && result.mismatches.empty()))
        return {{result.cause}, "", result.cause};
    if (!result.is_host_case && result.phase.empty()) return clues_in_values(result);
    Clues clues = result.is_host_case ? clues_in_calls(result) : clues_in_program_failure(result);
    if (const std::string function = function_in(own_frames_of(result)); !function.empty())
        clues.fault += ", in " + function;
    return clues;
}

}  // namespace clcheck
