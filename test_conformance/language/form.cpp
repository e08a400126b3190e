#include "test_conformance/language/form.hpp"

#include <algorithm>

#include "harness/teams/team.hpp"

namespace clcheck::forms {
namespace {

std::string text_of(const Definition& definition) {
    std::string later;
    size_t depth = 0;
    for (auto line = definition.lines.rbegin(); line != definition.lines.rend(); ++line) {
        const std::string& code = line->code;
        if (code.empty() || (!line->declares.empty() && !has_word(later, line->declares))) continue;
        if (code.ends_with('{')) --depth;
        const bool is_label = code.ends_with(':') || code.ends_with(":;");
        later.insert(0, std::string(4 * depth - (is_label ? 2 : 0), ' ') + code + "\n");
        if (code.starts_with('}')) ++depth;
    }
    return later;
}

bool is_within(const Form& form, uint32_t part, uint32_t outer) {
    while (part != outer && part != 0) part = form.parts[part].parent;
    return part == outer;
}

}  // namespace

std::string source_of(const Form& form) {
    std::string later;
    for (auto each = form.definitions.rbegin(); each != form.definitions.rend(); ++each) {
        if (later.empty() || has_word(later, each->name)) later.insert(0, text_of(*each));
    }
    return later;
}

std::vector<uint32_t> cuts_of(const Form& form) {
    std::vector<size_t> lines(form.parts.size());
    for (const Definition& definition : form.definitions) {
        for (const Line& line : definition.lines) {
            for (uint32_t part = line.part; part != 0; part = form.parts[part].parent) ++lines[part];
        }
    }
    // Among equals the last goes first, as it may need what the earlier ones have stored.
    std::vector<uint32_t> cuts;
    for (auto part = static_cast<uint32_t>(lines.size() - 1); part > 0; --part) {
        if (lines[part] > 0) cuts.push_back(2 * part);
    }
    std::ranges::stable_sort(cuts, std::greater(), [&](uint32_t cut) { return lines[cut / 2]; });
    for (uint32_t part = 1; part < lines.size(); ++part) {
        if (lines[part] > 0 && form.parts[part].can_unwrap) cuts.push_back(2 * part + 1);
    }
    return cuts;
}

void apply_cut(Form& form, uint32_t cut) {
    for (Definition& definition : form.definitions) {
        std::erase_if(definition.lines, [&](const Line& line) {
            return cut % 2 == 1 ? line.part == cut / 2 : is_within(form, line.part, cut / 2);
        });
    }
}

}  // namespace clcheck::forms
