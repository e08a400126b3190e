#include "harness/reports/value_clues.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>

#include "harness/base/text.hpp"
#include "harness/catalogue/group.hpp"

namespace clcheck {
namespace {

// Beyond this a value is not inaccurate, but another value.
constexpr double most_inaccurate_ulps = 1 << 20;
constexpr std::string_view other_value = "gives a wrong value";

std::string without_bits(std::string value) {
    static const RE2 bits(R"( \(0x\w+\)|, as before the launch$)");
    RE2::GlobalReplace(&value, bits, "");
    return value;
}

std::string fault_in(const Mismatch& mismatch) {
    static const RE2 nan("-?nan");
    static const RE2 zero("-?0");
    static const RE2 infinite("-?inf");
    const std::string allowed = without_bits(mismatch.allowed);
    const std::string actual = without_bits(mismatch.actual);
    if (mismatch.inputs.ends_with("through the pointer"))
        return RE2::FullMatch(allowed, zero) ? "does not store the 0 that is due through its pointer"
                                             : "stores a wrong value through its pointer";
    if (allowed == "any NaN") return "gives a number where NaN is due";
    if (RE2::FullMatch(actual, nan)) return "gives NaN where a number is due";
    if (RE2::FullMatch(allowed, zero) && RE2::FullMatch(actual, zero))
        return "gives a zero of the wrong sign";
    if (RE2::FullMatch(actual, infinite))
        return RE2::FullMatch(allowed, infinite) ? "gives an infinity of the wrong sign"
                                                 : "gives an infinity that is not due";
    if (mismatch.ulps > 0 && mismatch.ulps < most_inaccurate_ulps) return "is less accurate than is allowed";
    return std::string(other_value);
}

// The class of input that every stored call has, or nothing.
std::string input_class_of(const Result& result) {
    static const std::array<std::pair<std::string_view, RE2>, 3> classes = {
        {{"NaN", R"(\bnan\b)"}, {"an infinity", R"(\binf\b)"}, {"zero", R"((^|[ (])-?0($|[,;)]))"}}};
    for (const auto& [name, pattern] : classes) {
        if (std::ranges::all_of(result.mismatches, [&, &own = pattern](const Mismatch& each) {
                return RE2::PartialMatch(without_bits(each.inputs), own);
            }))
            return std::string(name);
    }
    return {};
}

std::string topic_named(std::string function) {
    static const std::array<std::pair<RE2, std::string_view>, 12> rules = {
        {{R"(^convert_\w+_sat\w*)", "saturating conversions"},
         {R"(^(convert|cast)_(float|double|half)\w*)", "conversions to floating point"},
         {R"(^(convert|cast)_\w+)", "conversions to integers"},
         {R"(^as_\w+)", "as_type"},
         {R"(^(sin|cos|tan|sincos)$)", "sin and its kin"},
         {R"(^(sin|cos|tan)pi$)", "sinpi and its kin"},
         {R"(^reduce_\w+)", "reductions with barriers"},
         {R"(^(vloada?|vstorea?)(_half)?\d*\w*)", R"(\1\2)"},
         {R"(_(strong|weak)|_explicit$)", ""},
         {R"(_assign$)", ""},
         {R"(_(ex|in)clusive_)", "_"},
         {R"(^(\w*_group\w*_(reduce|scan))_\w+)", R"(\1)"}}};
    for (const auto& [pattern, replacement] : rules) RE2::GlobalReplace(&function, pattern, replacement);
    return function;
}

// Types that a function is seldom written for in the same way as for the others.
std::string_view own_code_for(std::string_view suite, std::string_view type) {
    if (suite == "integer" && type.find("long") != std::string_view::npos) return "64-bit integers";
    return (suite == "math" || suite == "geometric") && type.starts_with("half") ? "halves" : "";
}

// Without those that every generated program has to fetch its inputs and to store its results.
std::set<std::string> built_ins_in(std::string_view source) {
    static const RE2 call(R"(\b([a-z][a-z_0-9]+)\()");
    static const RE2 scaffolding(R"(get_\w+|check\d*|as_\w+|v(load|store)\d+)");
    std::set<std::string> called;
    re2::StringPiece rest(source);
    for (std::string name; RE2::FindAndConsume(&rest, call, &name);) {
        if (!RE2::FullMatch(name, scaffolding)) called.insert(topic_named(name));
    }
    return called;
}

Clues clues_in_program(const Result& result) {
    const std::string constructs = constructs_in(result.source);
    if (!constructs.empty())
        return {{"program with " + constructs}, "", text("a program with {} {}", constructs, other_value)};
    const std::set<std::string> called = built_ins_in(result.source);
    if (called.size() != 1) return {{result.id}, result.id, std::string(other_value)};
    return {{text("{} {}", *called.begin(), other_value)}, *called.begin(), std::string(other_value)};
}

// Each piece of a format has code of its own, so the variant says more than the function.
Clues clues_in_printing(const Result& result) {
    const auto [suite, function, type, variant] = parts_of(result.id);
    const std::string_view piece = variant.substr(variant.rfind('_') + 1);
    const bool is_vector = std::isdigit(static_cast<unsigned char>(type.back())) != 0;
    const Mismatch& first = result.mismatches.front();
    return {{text("printing {} {}", piece, is_vector)},
            text("{} of {}", function, is_vector ? "a vector" : "a scalar"),
            text("gives {} where {} is due", shortened(without_bits(first.actual), 40),
                 shortened(without_bits(first.allowed), 40))};
}

}  // namespace

std::string constructs_in(const std::string& source) {
    static const std::array<std::pair<std::string_view, RE2>, 9> constructs = {
        {{"a barrier", R"(barrier\()"},
         {"a loop", R"(\b(for|while) \()"},
         {"a switch", R"(\bswitch \()"},
         {"a goto", R"(\bgoto )"},
         {"an early return", R"(\breturn;)"},
         {"a union", R"(\bunion\b)"},
         {"a struct", R"(\bstruct\b)"},
         {"an atomic", R"(\batomic_)"},
         {"a volatile", R"(\bvolatile\b)"}}};
    std::vector<std::string> found;
    for (const auto& [name, pattern] : constructs) {
        if (RE2::PartialMatch(source, pattern)) found.emplace_back(name);
    }
    return join(found, ", ");
}

std::string constants_in(const Result& result) {
    const std::string_view variant = parts_of(result.id)[3];
    return variant == "literal" || variant == "mixed" ? "constant arguments" : "";
}

std::string topic_of(const Result& result) {
    const IdParts id = parts_of(result.id);
    return topic_named(std::string(id[1])) + (id[0] == "operators" ? " (the operator)" : "");
}

Clues clues_in_values(const Result& result) {
    const auto [suite, function, type, variant] = parts_of(result.id);
    if (!result.cuts.empty()) return clues_in_program(result);
    // A random program has too much in it to be likened to another before it is reduced.
    if (suite.ends_with("programs")) return {{result.id}, result.id, std::string(other_value)};
    if (suite == "printf") return clues_in_printing(result);
    Clues clues{{}, topic_of(result), std::string(other_value), constants_in(result)};
    const Mismatch& first = result.mismatches.front();
    const bool is_a_call = !first.lanes.empty() && first.inputs.find("work-item") == std::string::npos;
    const std::string input_class = is_a_call ? input_class_of(result) : "";
    if (result.stray > 0) {
        clues.fault = "writes outside its results";
    } else if (result.unwritten == result.wrong && result.wrong > 0) {
        clues.fault = "leaves its result unwritten";
        // A compiler drops the store of what it takes for undefined, whichever function gave that.
        if (!clues.peculiarity.empty() && !input_class.empty())
            clues.marks.push_back(text("{} folding of {}", suite, input_class));
    } else if (is_a_call) {
        clues.fault = fault_in(first);
    }
    // A generated kernel's function is a whole part of the language, and its third word the construct.
    if (suite == "language") clues.subject = text("{} ({})", function, type);
    const std::string_view own_code = own_code_for(suite, type);
    const std::string mark = text("{} {} {}", clues.subject, clues.fault, own_code);
    // A constant's bug is the compiler's, unless the same overload fails with loaded arguments.
    const std::string overload = text("{} {} {}", mark, type, input_class);
    if (clues.peculiarity.empty()) {
        clues.marks = {mark, overload};
    } else {
        clues.marks.push_back(mark + " with constants");
        clues.wider_mark = overload;
    }
    // These functions are one in a compiler, and the variant is what they are asked.
    if (suite == "work_items") clues.marks.push_back(text("{} {} {}", suite, variant, clues.fault));
    if (clues.subject.ends_with(" and its kin")) clues.subject = function;
    if (!own_code.empty()) clues.subject += text(" of {}", own_code);
    if (input_class == "NaN" && clues.fault == other_value) {
        static const RE2 top_bit(R"(\(0x80*\)$)");
        clues.fault =
            text("NaN becomes {}, where {} is due",
                 RE2::PartialMatch(first.actual, top_bit) ? "the top bit" : without_bits(first.actual),
                 without_bits(first.allowed));
    } else if (!input_class.empty() && clues.fault.find(input_class) == std::string::npos) {
        clues.fault += text(", given {}", input_class);
    }
    return clues;
}

}  // namespace clcheck
