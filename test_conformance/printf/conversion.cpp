#include "test_conformance/printf/conversion.hpp"

#include <cmath>
#include <cstdio>
#include <set>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

// C99's printf is the reference wherever OpenCL C follows it. clcheck never leaves the "C" locale.
template <typename Value>
std::string by_host(const std::string& format, Value value) {
    std::array<char, 512> printed{};
    std::snprintf(printed.data(), printed.size(), format.c_str(), value);
    return printed.data();
}

Spelling any_of(const std::vector<Spelling>& spellings) {
    std::set<std::string> patterns;
    for (const Spelling& spelling : spellings) patterns.insert(spelling.pattern);
    return {text("({})", join({patterns.begin(), patterns.end()}, "|")), spellings.front().likely};
}

bool is_upper(const Conversion& conversion) { return std::isupper(conversion.letter) != 0; }

// No more digits need be right than a double holds.
Spelling to_15_digits(const std::string& printed) {
    Spelling spelling{"", printed};
    int digits = 0;
    bool is_exponent = false;
    for (const char letter : printed) {
        is_exponent |= letter == 'e' || letter == 'E';
        const bool counts = std::isdigit(letter) != 0 && !is_exponent && (digits > 0 || letter != '0');
        spelling.pattern += counts && ++digits > 15 ? "[0-9]" : Spelling::exactly({&letter, 1}).pattern;
    }
    return spelling;
}

Spelling infinity(const Conversion& conversion, const std::string& by_c) {
    const std::string longer = std::string(trim(by_c)) + (is_upper(conversion) ? "INITY" : "inity");
    return any_of({Spelling::exactly(by_c), {text(" *{} *", Spelling::exactly(longer).pattern), ""}});
}

// The digit before the point may hold from one bit to four.
Spelling hexadecimal(const Conversion& conversion, Scalar value, const std::string& by_c) {
    const size_t point = conversion.options.find('.');
    const bool has_precision = point != std::string::npos;
    const size_t precision = has_precision ? std::stoul(conversion.options.substr(point + 1)) : 0;
    int exponent = 0;
    const double fraction = std::abs(std::frexp(value.real(), &exponent));
    std::vector<Spelling> spellings;
    for (int bits = 1; bits <= 4; ++bits) {
        std::string digits = text("{:014x}", static_cast<uint64_t>(std::ldexp(fraction, 52 + bits)));
        digits.erase(std::max<size_t>(digits.find_last_not_of('0') + 1, 1));
        if (has_precision) digits.resize(1 + precision, '0');
        std::string tail = digits.size() > 1 ? "[.]" + digits.substr(1) : "";
        if (!has_precision) tail = tail.empty() ? "([.]0+)?" : tail + "0*";
        std::string pattern = text("0x{}{}p", digits[0], tail);
        if (is_upper(conversion)) std::ranges::transform(pattern, pattern.begin(), ::toupper);
        pattern += Spelling::exactly(text("{:+}", value.is_zero() ? 0 : exponent - bits)).pattern;
        spellings.push_back({Spelling::exactly(by_c.substr(0, by_c.find('0'))).pattern + pattern, by_c});
    }
    return any_of(spellings);
}

}  // namespace

Spelling Spelling::exactly(std::string_view printed) {
    Spelling spelling{"", std::string(printed)};
    for (const char letter : printed) {
        if (std::string_view("\\^$.|?*+()[{").find(letter) != std::string_view::npos)
            spelling.pattern += '\\';
        spelling.pattern += letter;
    }
    return spelling;
}

std::string format_for(const Conversion& conversion, VectorType type) {
    const unsigned size = size_of(type.element);
    std::string_view length = size == 1 ? "hh" : size == 2 ? "h" : size == 4 ? "hl" : "l";
    if (type.width == 1 && (size == 4 || is_floating(type.element))) length = "";
    return text("%{}{}{}{}", conversion.options, type.width == 1 ? "" : text("v{}", type.width), length,
                conversion.letter);
}

Spelling spelling_of(const Conversion& conversion, Scalar value) {
    if (!is_floating(value.type))
        return Spelling::exactly(by_host(text("%{}ll{}", conversion.options, conversion.letter),
                                         static_cast<long long>(value.integer())));
    const std::string format = text("%{}{}", conversion.options, conversion.letter);
    const double real = value.real();
    const std::string by_c = by_host(format, real);
    if (value.is_nan())
        return {text(" *[-+]?{}(\\([A-Za-z0-9_]*\\))? *", is_upper(conversion) ? "NAN" : "nan"), by_c};
    if (!value.is_finite()) return infinity(conversion, by_c);
    if (std::tolower(conversion.letter) == 'a') return hexadecimal(conversion, value, by_c);
    if (value.is_zero()) return Spelling::exactly(by_c);
    // A tie may go either way.
    return any_of({to_15_digits(by_c), to_15_digits(by_host(format, std::nextafter(real, 0))),
                   to_15_digits(by_host(format, std::nextafter(real, 2 * real)))});
}

}  // namespace clcheck
