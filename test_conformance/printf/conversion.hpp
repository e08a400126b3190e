#pragma once

#include "harness/values/scalar.hpp"

namespace clcheck {

// One conversion specification of a format.
struct Conversion {
    // The flags, the width and the precision: "-8.3".
    std::string options;
    char letter;
};

// What may be printed.
struct Spelling {
    // In the syntax that RE2 and POSIX share.
    std::string pattern;
    std::string likely;

    static Spelling exactly(std::string_view printed);
    Spelling operator+(const Spelling& next) const { return {pattern + next.pattern, likely + next.likely}; }
};

// The specification in OpenCL C: "%-8.3v4hlf".
std::string format_for(const Conversion& conversion, VectorType type);

// With %a, a finite value must be normal or zero, and need no rounding.
Spelling spelling_of(const Conversion& conversion, Scalar value);

}  // namespace clcheck
