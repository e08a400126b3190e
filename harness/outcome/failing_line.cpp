#include "harness/outcome/failing_line.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

using Lines = std::vector<std::string_view>;

// Each step is a block that opens with the case's id in a comment.
std::vector<size_t> starts_of_steps(const Lines& lines) {
    std::vector<size_t> starts;
    for (size_t line = 0; line < lines.size(); ++line) {
        if (!lines[line].starts_with(' ') && lines[line].find("{  // ") != std::string_view::npos)
            starts.push_back(line);
    }
    return starts;
}

size_t last_line_with(const Lines& lines, size_t first, size_t end, std::string_view words) {
    for (size_t line = end; line > first; --line) {
        if (lines[line - 1].find(words) != std::string_view::npos) return line;
    }
    return 0;
}

}  // namespace

std::string excerpt_for(const std::string& source, size_t step, size_t most_bytes) {
    const Lines lines = split(source, '\n');
    const std::vector<size_t> starts = starts_of_steps(lines);
    if (step == 0 || step >= starts.size()) return shortened(source, most_bytes);
    const auto offset = [&](size_t each) {
        return each < starts.size() ? static_cast<size_t>(lines[starts[each]].data() - source.data())
                                    : source.size();
    };
    const bool is_cut_off = offset(step + 1) > most_bytes;
    return shortened(is_cut_off ? source.substr(offset(step), offset(step + 1) - offset(step)) : source,
                     most_bytes);
}

size_t failing_line(const Result& result) {
    if (result.mismatches.empty()) return 0;
    const Mismatch& first = result.mismatches.front();
    const Lines lines = split(result.source, '\n');
    if (result.is_host_case) {
        const std::string about = first.inputs.substr(0, first.inputs.find(": byte "));
        return last_line_with(lines, 0, lines.size(), about.starts_with("cl") ? about + "(" : about);
    }
    std::vector<size_t> starts = starts_of_steps(lines);
    const size_t step = starts.size() == 1 ? 0 : first.step;
    if (step >= starts.size()) return 0;
    starts.push_back(lines.size());
    // A row's call, or else the load or store that is under test.
    for (const char* words : {" r = ", "vstore", "vload"}) {
        if (const size_t line = last_line_with(lines, starts[step], starts[step + 1], words)) return line;
    }
    return 0;
}

}  // namespace clcheck
