#include "harness/reports/call_clues.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "harness/base/text.hpp"
#include "harness/catalogue/group.hpp"

namespace clcheck {
namespace {

using Named = std::pair<std::string_view, RE2>;

// The name of the first pattern that is found, or nothing.
std::string first_in(std::span<const Named> patterns, const std::string& words) {
    const auto found = std::ranges::find_if(
        patterns, [&](const Named& each) { return RE2::PartialMatch(words, each.second); });
    return found == patterns.end() ? "" : std::string(found->first);
}

// The check that a misuse calls for, whichever argument or kind of object it is applied to.
std::string check_for(std::string_view situation) {
    static const std::array<Named, 10> checks = {
        {{"foreign event", "foreign_event"},
         {"foreign", "foreign"},
         {"bounds", "past_end|at_end|(past|than)_parent|byte_short|short_(\\w+_)?buffer"},
         {"equal pitches", "unequal"},
         {"null pitch", "null_\\w*pitch"},
         {"pitch", "pitch"},
         {"pattern", "pattern"},
         {"overlap", "overlapping"},
         {"header", "header"},
         {"limit", "limit|largest|past_(the_)?last"}}};
    static const RE2 incidental(
        "src|dst|source|destination|host|buffer|image\\w*|array|mem|object|of|in|for|size|offset|origin|"
        "region|sum|width|height|depth|row|slice");
    std::string check = first_in(checks, std::string(situation));
    if (!check.empty()) return check;
    for (const std::string_view word : split(situation, '_')) {
        if (!RE2::FullMatch(word, incidental)) check += text("{} ", word);
    }
    return check;
}

// The forms of a function are mostly one in a driver.
std::string stem_of(std::string_view function) {
    static const RE2 other_form("[23]D$|FromType$|WithProperties$");
    std::string stem(function);
    RE2::Replace(&stem, other_form, "");
    return stem;
}

// A driver checks most arguments in code that like functions share, but each function has flags of its own.
std::string mark_of_misuse(const IdParts& id) {
    static const RE2 flags("_only|read_write|access|flag|_host_ptr|invalidat");
    static const RE2 inherited("_a_\\w*buffer$");
    static const RE2 of_any_command("wait_list|foreign|queue|event");
    static const RE2 of_one_function("OVERLAP|PROPERTY|DESCRIPTOR|NOT_AVAILABLE");
    static const std::array<Named, 2> variations = {{{"sub-buffers", "sub_buffer"}, {"pitches", "pitch"}}};
    static const std::array<Named, 3> families = {
        {{"rectangles", "Rect(KHR)?$"}, {"commands", "^cl(Enqueue|Command)"}, {"queries", "^clGet"}}};
    const auto [suite, function, code, situation] = id;
    const std::string stem = stem_of(function);
    if (RE2::PartialMatch(situation, flags))
        return text("{} {} flags {}", stem, code, RE2::PartialMatch(situation, inherited));
    if (RE2::PartialMatch(code, of_one_function))
        return text("{} {} {}", stem, code, first_in(variations, std::string(situation)));
    const std::string family = RE2::PartialMatch(situation, of_any_command) ? "" : first_in(families, stem);
    return text("{} {} {} {}", suite, family, code, check_for(situation));
}

// The objects that a driver has code of its own for, so that a bug may be confined to one. Empty for others.
std::string peculiar_object_of(const Result& result) {
    static const std::array<Named, 5> objects = {{{"a 1D image buffer", "image1d_buffer"},
                                                  {"a sub-buffer", "sub_buffer"},
                                                  {"padded host memory", "padded_\\w+_host_ptr|host_pitches"},
                                                  {"a 1D array", "image1d_array"},
                                                  {"a part of the same image", "image\\w+\\.within_itself"}}};
    static const std::array<Named, 1> formats = {{{"halves", "half_float.*texel \\("}}};
    const std::string line = result.mismatches.empty() ? "" : result.mismatches.front().line();
    return parts_of(result.id)[0] == "images" ? first_in(formats, line)
                                              : first_in(objects, text("{} {}", result.id, line));
}

// What makes it another fault than the plain one of the same name.
std::string circumstance_of(const Result& result) {
    static const std::array<Named, 5> circumstances = {
        {{"after a failed event", "terminated|that_fails"},
         {"from another layer", ", as in layer"},
         {"for integers", "read_imageu?i\\(.*from the border|saturates_(un)?signed"},
         {"at the border", "linear.*from the border"},
         {"in a map", "^image.*the first content.*in the map"}}};
    return result.mismatches.empty()
               ? ""
               : first_in(circumstances, text("{} {}", result.id, result.mismatches.front().line()));
}

std::string without_particulars(std::string told) {
    static const RE2 particular(R"( \(.*|-?\b\d[\w.,]*|\bcl[A-Z]\w+)");
    RE2::GlobalReplace(&told, particular, "_");
    return told;
}

// Any case may make a valid call on its way, whichever function it is about.
Clues clues_in_refusal(const Result& result) {
    const auto [suite, function, object, situation] = parts_of(result.id);
    const std::string& call = result.mismatches.front().inputs;
    const std::string& code = result.mismatches.front().actual;
    Clues clues{{}, call, text("refuses a valid call with {}", code)};
    // A wait only passes on the failure of some command, and a query has many ways to be asked.
    const std::string_view context = call == "clWaitForEvents"                    ? suite
                                     : call == function && call.ends_with("Info") ? situation
                                                                                  : "";
    clues.marks = {text("{} {} {} {}", stem_of(call), code, context, complaint_of(result).general)};
    return clues;
}

Clues clues_in_misuse(const Result& result, Clues clues, const std::string& came_back) {
    const IdParts id = parts_of(result.id);
    clues.marks.push_back(text("{} {}", mark_of_misuse(id), came_back));
    if (const std::vector<std::string> frames = own_frames_of(result); !frames.empty())
        clues.marks.push_back(frames.front());
    clues.fault += text(" ({})", replace_all(id[3], "_", " "));
    return clues;
}

// Of a call that is valid, or of what it has done.
Clues clues_in_effect(const Result& result, Clues clues, const std::string& came_back) {
    const auto [suite, function, object, situation] = parts_of(result.id);
    const std::string peculiar = peculiar_object_of(result);
    const std::string circumstance = circumstance_of(result);
    const std::string fault = text("{} {}", came_back, circumstance);
    if (suite == "sequences") {
        // Its function is only a kind of sequence. Before it is reduced, only a last command that it names
        // tells.
        clues.marks = {situation.starts_with("then_") ? text("{} {}", situation, fault) : result.id};
        return clues;
    }
    if (came_back.starts_with("the first content")) {
        // The function under test was not to touch these bytes, and may not have been called yet.
        clues = {
            {text("{} {}", suite, fault)}, "", "an object does not hold the content that it was made with"};
    } else {
        clues.marks = {text("{} {} {}", suite, function, fault)};
        if (situation != "mixed_shapes" && situation != "whole_object")
            clues.marks.push_back(text("{} {} {}", suite, situation, fault));
    }
    if (!circumstance.empty()) clues.fault += ", " + circumstance;
    if (peculiar.empty() || circumstance == "from another layer") return clues;
    // All commands lay an image out in the same way, but each finds a sub-buffer or a layer for itself.
    const bool is_shared = suite == "image_objects" && peculiar != "a sub-buffer" && peculiar != "a 1D array";
    const bool is_of_bytes = came_back.starts_with("the first content") || came_back.starts_with("what was");
    clues.peculiarity = peculiar;
    if (suite != "images") clues.wider_mark = clues.marks.front();
    clues.marks = {
        text("{} {} {} {}", suite, peculiar, is_shared ? "" : function, is_of_bytes ? circumstance : fault)};
    return clues;
}

}  // namespace

Clues clues_in_calls(const Result& result) {
    constexpr std::string_view wrong = "wrong: ";
    const auto [suite, function, object, situation] = parts_of(result.id);
    if (result.cause.find(caused_by) != std::string::npos) return {{result.cause}, "", result.cause};
    const bool has_ended = result.phase.empty();
    const bool has_code = has_ended && result.cause.find(" returns ") != std::string::npos;
    Clues clues{{}, std::string(function), fault_after_subject(result.cause)};
    if (has_code && clues.fault.starts_with(text("{} ", function))) clues.fault.erase(0, function.size() + 1);
    if (has_ended && clues.fault.starts_with(wrong))
        clues.fault =
            text("{} is wrong", clues.fault.substr(wrong.size(), clues.fault.find(" (") - wrong.size()));
    const std::string came_back = !has_ended ? text("{} {}", name_of(result.outcome), result.signal)
                                  : has_code ? result.mismatches.front().actual
                                             : without_particulars(clues.fault);
    if (has_code && result.mismatches.front().allowed == "CL_SUCCESS" &&
        came_back != "CL_BUILD_PROGRAM_FAILURE")
        return clues_in_refusal(result);

    // Many cases of an error make a valid call first. A crash with one of those is no misuse's.
    const bool is_named = object.starts_with("CL_");
    if (is_named && (has_code || (!has_ended && peculiar_object_of(result).empty())))
        return clues_in_misuse(result, std::move(clues), came_back);
    if (const Complaint complaint = complaint_of(result); !has_ended && complaint.names_its_place) {
        clues.marks = {text("{} {}", suite, complaint.general)};
        clues.fault += ": " + complaint.line;
    } else if (const std::string place = place_of(result); !place.empty()) {
        clues.marks = {place};
    } else if (!is_named || !has_ended) {
        return clues_in_effect(result, std::move(clues), came_back);
    } else if (function.starts_with("clGet")) {
        clues.marks = {text("{} {} {} {}", suite, function, object, came_back)};
        clues.subject = text("{} of {}", function, object);
    } else {
        clues.marks = {text("{} {}", suite, came_back)};
    }
    return clues;
}

}  // namespace clcheck
