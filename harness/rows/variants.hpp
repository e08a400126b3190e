#pragma once

#include <map>

#include "harness/rows/table.hpp"

namespace clcheck {

// What a variant needs to write the steps of one case.
struct Subject {
    const Row& row;
    const Overload& overload;
    const Context& context;
    // By sharing key, for the whole pack.
    std::map<std::string, Table>& tables;
};

// Which of a row's overloads `quick` has in a variant. The others wait for `full`.
enum class InQuick : uint8_t { All, ScalarsAndOneVector, Scalars, None };

// A build option, and what it does to the allowed results.
struct MathMode {
    std::string_view option{};
    bool flushes = false;
    BuildOptions effects{};

    Capabilities applied_to(Capabilities device) const;
};

// A way for the arguments to reach the call.
struct Variant {
    std::string_view name;
    InQuick in_quick;
    // Its compile cost, against one call. Zero where the overload has no such case.
    float (*calls)(const Row&, const Overload&);
    std::vector<Step> (*steps)(const Subject&);
    MathMode mode{};
    // Its operands are kernel arguments.
    bool passes_by_value = false;

    // Empty if the device can run the overload in this way; else the reason for the Skip.
    std::string lacks(const Overload& overload, const Capabilities& device) const;
};

std::span<const Variant> variants();

}  // namespace clcheck
