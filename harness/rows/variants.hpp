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

// A way for the arguments to reach the call.
struct Variant {
    std::string_view name;
    // Where its compile cost lies, against one call.
    float (*calls)(const Overload&);
    // Whether `quick` holds this overload, given whether it is its type's chosen vector.
    bool (*in_quick)(const Overload&, bool is_chosen_vector);
    std::vector<Step> (*steps)(const Subject&);
};

std::span<const Variant> variants();

}  // namespace clcheck
