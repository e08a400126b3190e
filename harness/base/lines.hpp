#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace clcheck {

// Unlike `split`, it takes no memory for each line. A line end at the very end starts no further line.
template <typename Visit>
void for_each_line(std::string_view content, Visit visit) {
    while (!content.empty()) {
        const std::string_view line = content.substr(0, content.find('\n'));
        content.remove_prefix(std::min(content.size(), line.size() + 1));
        visit(line);
    }
}

// Text that is pasted from a web page or a spreadsheet has spaces that look like the plain one, or like
// nothing. They become plain spaces, byte for byte, so that every other letter keeps its place.
std::string with_plain_spaces(std::string_view line);

}  // namespace clcheck
