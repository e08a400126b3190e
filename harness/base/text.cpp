#include "harness/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clcheck {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments) {
    return fmt::vformat(pattern, arguments);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::to_string(fmt::join(parts, separator));
}

std::vector<std::string_view> split(std::string_view whole, char separator) {
    std::vector<std::string_view> parts;
    for (size_t end = whole.find(separator); end != std::string_view::npos; end = whole.find(separator)) {
        parts.push_back(whole.substr(0, end));
        whole.remove_prefix(end + 1);
    }
    parts.push_back(whole);
    return parts;
}

std::string_view trim(std::string_view whole) {
    constexpr std::string_view spaces = " \t\r\n";
    const size_t first = whole.find_first_not_of(spaces);
    if (first == std::string_view::npos) return {};
    return whole.substr(first, whole.find_last_not_of(spaces) - first + 1);
}

std::string lower_case(std::string_view whole) {
    std::string lowered(whole);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lowered;
}

std::string replace_all(std::string_view whole, std::string_view from, std::string_view to) {
    std::string replaced;
    for (size_t at = whole.find(from); at != std::string_view::npos; at = whole.find(from)) {
        replaced.append(whole.substr(0, at)).append(to);
        whole.remove_prefix(at + from.size());
    }
    return replaced.append(whole);
}

std::string indent(std::string_view lines, std::string_view prefix) {
    if (lines.ends_with('\n')) lines.remove_suffix(1);
    std::string indented;
    for (const std::string_view line : split(lines, '\n')) indented.append(prefix).append(line) += '\n';
    return indented;
}

std::string grouped(unsigned long long count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string counted(unsigned long long count, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string shell_quote(std::string_view word) {
    const auto plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-./,:=+@").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
    return "'" + replace_all(word, "'", R"('\'')") + "'";
}

std::string printable(std::string_view foreign) {
    std::string clean(foreign);
    std::erase(clean, '\r');
    for (char& letter : clean) {
        const auto code = static_cast<unsigned char>(letter);
        if ((code < 0x20 && letter != '\n' && letter != '\t') || code == 0x7f) letter = '?';
    }
    return clean;
}

std::string shortened(std::string_view whole, size_t limit) {
    if (whole.size() <= limit) return std::string(whole);
    // Never in the middle of a UTF-8 sequence.
    while (limit > 0 && (static_cast<unsigned char>(whole[limit]) & 0xc0) == 0x80) --limit;
    return std::string(whole.substr(0, limit)) + "...";
}

}  // namespace clcheck
