#include "harness/base/lines.hpp"

#include "harness/base/text.hpp"

namespace clcheck {

std::string with_plain_spaces(std::string_view line) {
    std::string plain(line);
    if (std::ranges::all_of(line, [](unsigned char letter) { return letter < 0x80; })) return plain;
    for (const std::string_view space : {"\u00a0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200b", "\u200e",
                                         "\u202f", "\u2060", "\u3000", "\ufeff"})
        plain = replace_all(plain, space, std::string(space.size(), ' '));
    return plain;
}

}  // namespace clcheck
