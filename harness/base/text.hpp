#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

namespace clcheck {

// Out of line, so that header-only fmt is compiled once and not in every file.
std::string format_packed(fmt::string_view pattern, fmt::format_args arguments);

template <typename... Arguments>
std::string text(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    return format_packed(pattern, fmt::make_format_args(arguments...));
}

std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::vector<std::string_view> split(std::string_view whole, char separator);
std::string_view trim(std::string_view whole);
std::string lower_case(std::string_view whole);
std::string replace_all(std::string_view whole, std::string_view from, std::string_view to);
std::string indent(std::string_view lines, std::string_view prefix);

// "1,200".
std::string grouped(unsigned long long count);
// "1 case", "1,200 cases".
std::string counted(unsigned long long count, std::string_view noun);

// One word for a POSIX shell.
std::string shell_quote(std::string_view word);

// Without control characters, which would steer a terminal and which XML forbids.
std::string printable(std::string_view foreign);

// At most `limit` bytes of the start, and a mark where more was cut.
std::string shortened(std::string_view whole, size_t limit);

}  // namespace clcheck
