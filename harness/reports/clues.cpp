#include "harness/reports/clues.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/catalogue/group.hpp"
#include "harness/reports/value_clues.hpp"
#include "harness/reproducer/reduce.hpp"

namespace clcheck {
namespace {

// A misuse, without the words that say which argument or which kind of object it was applied to.
std::string misuse_in(std::string_view situation) {
    static const RE2 subject("(pitch|pattern|foreign|overlapping|header)");
    static const RE2 incidental(
        "src|dst|source|destination|host|buffer|image\\w*|array|mem|object|of|in|for|size|offset|origin|"
        "region|sum|width|height|depth|row|slice");
    std::string misuse;
    if (RE2::PartialMatch(situation, subject, &misuse)) return misuse;
    for (const std::string_view word : split(situation, '_')) {
        if (!RE2::FullMatch(word, incidental)) misuse += text("{} ", word);
    }
    return misuse;
}

// A driver checks most arguments in code that its functions share, but each function has flags of its own.
std::string mark_of_misuse(const IdParts& id) {
    static const RE2 flags("_only|read_write|access|flag|_host_ptr|invalidat");
    static const RE2 of_one_function("OVERLAP|PROPERTY|DESCRIPTOR|NOT_AVAILABLE");
    static const RE2 other_form("[23]D$|FromType$|WithProperties$");
    const auto [suite, function, code, situation] = id;
    std::string stem(function);
    RE2::Replace(&stem, other_form, "");
    if (RE2::PartialMatch(situation, flags)) return text("{} {} flags", stem, code);
    if (RE2::PartialMatch(code, of_one_function)) return text("{} {}", stem, code);
    return text("{} {} {}", suite, code, misuse_in(situation));
}

std::string without_particulars(std::string told) {
    static const RE2 particular(R"( \(.*|-?\b\d[\w.,]*|\bcl[A-Z]\w+)");
    RE2::GlobalReplace(&told, particular, "_");
    return told;
}

// The innermost frame that is the driver's own. In libc every abort looks alike.
std::string place_in(const std::vector<std::string>& stack) {
    static const RE2 system(R"(\blib(c|stdc\+\+|gcc_s|pthread)\.so)");
    const auto frame =
        std::ranges::find_if(stack, [](const std::string& each) { return !RE2::PartialMatch(each, system); });
    return frame == stack.end() ? "" : *frame;
}

std::string function_in(const std::string& frame) { return frame.substr(0, frame.find_first_of(" (")); }

// The cause as it was stored names the suite and the function before a colon.
std::string fault_after_subject(const std::string& cause) {
    static const RE2 subject(R"(^[\w.]+: )");
    std::string fault = cause;
    RE2::Replace(&fault, subject, "");
    return fault;
}

Clues clues_in_calls(const Result& result) {
    constexpr std::string_view wrong = "wrong: ";
    const auto [suite, function, object, situation] = parts_of(result.id);
    Clues clues{{}, std::string(function), fault_after_subject(result.cause)};
    if (result.cause.find(caused_by) != std::string::npos) return {{result.cause}, "", result.cause};
    const bool has_code = result.phase.empty() && result.cause.find(" returns ") != std::string::npos;
    if (has_code && clues.fault.starts_with(text("{} ", function))) clues.fault.erase(0, function.size() + 1);
    if (result.phase.empty() && clues.fault.starts_with(wrong))
        clues.fault =
            text("{} is wrong", clues.fault.substr(wrong.size(), clues.fault.find(" (") - wrong.size()));
    const std::string came_back = !result.phase.empty()
                                      ? text("{} {}", name_of(result.outcome), result.signal)
                                  : has_code ? result.mismatches.front().actual
                                             : without_particulars(clues.fault);
    const bool is_refusal = has_code && result.mismatches.front().allowed == "CL_SUCCESS";
    if (is_refusal && came_back != "CL_BUILD_PROGRAM_FAILURE") {
        // Any case may make a valid call on its way, whichever function it is about.
        const std::string& call = result.mismatches.front().inputs;
        clues = {{text("{} refuses with {}", call, came_back)},
                 call,
                 text("refuses a valid call with {}", came_back)};
    } else if (object.starts_with("CL_") && (has_code || !result.phase.empty())) {
        clues.marks.push_back(text("{} {}", mark_of_misuse(parts_of(result.id)), came_back));
        clues.fault += text(" ({})", replace_all(situation, "_", " "));
    } else if (object.starts_with("CL_") && !function.starts_with("clGet")) {
        clues.marks.push_back(text("{} {}", suite, came_back));
    } else if (object.starts_with("CL_")) {
        clues.marks.push_back(text("{} {} {}", function, object, came_back));
        clues.subject = text("{} of {}", function, object);
    } else if (came_back.starts_with("the first content")) {
        // It went wrong before the function under test was called.
        return {{text("{} first content", suite)},
                "",
                "an object does not hold the content that it was made with"};
    } else {
        clues.marks.push_back(text("{} {} {}", suite, function, came_back));
        if (situation != "mixed_shapes" && situation != "whole_object")
            clues.marks.push_back(text("{} {} {}", suite, situation, came_back));
    }
    return clues;
}

Clues clues_in_trouble(const Result& result) {
    const std::string_view suite = parts_of(result.id)[0];
    Clues clues{{}, topic_of(result), fault_after_subject(result.cause), has_constants(result)};
    static const RE2 symbol(R"('\w+'|\b_Z\w+|\bllvm\.\S+)");
    std::string complaint = complaint_in(result.build_log, result.driver_output);
    RE2::GlobalReplace(&complaint, symbol, "_");
    if (!complaint.empty()) {
        static const RE2 position(R"(^\S+:\d+:(\d+:)? )");
        std::string line = printable(complaint_line(result.build_log, result.driver_output));
        RE2::GlobalReplace(&line, position, "");
        clues.fault = text("{}: {}", clues.fault.substr(0, clues.fault.find(": ")), shortened(line, 160));
        // "Undefined symbol" is said of many bugs, and a failed assertion of one.
        clues.marks.push_back(complaint.find("ssert") == std::string::npos ? text("{} {}", suite, complaint)
                                                                           : complaint);
    } else if (!result.cuts.empty()) {
        clues.marks.push_back(text("{} {} {}", result.phase, result.signal, constructs_in(result.source)));
    } else {
        clues.marks.push_back(text("{} {} {} {}", suite, clues.subject, result.phase, result.signal));
    }
    return clues;
}

}  // namespace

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
    Clues clues = result.is_host_case ? clues_in_calls(result) : clues_in_trouble(result);
    if (const std::string place = place_in(result.stack); !place.empty() && result.signal != "SIGABRT") {
        clues.marks.push_back(place);
        if (place.find(" (") != std::string::npos) clues.fault += text(", in {}", function_in(place));
    }
    return clues;
}

}  // namespace clcheck
