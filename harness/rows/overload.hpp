#pragma once

#include "harness/steps/step.hpp"

namespace clcheck {

// One way to call a row's function.
struct Overload {
    // What `gentype` stands for.
    VectorType gentype;
    std::vector<VectorType> parameters;
    // The returned value, then whatever comes back through a pointer.
    std::vector<VectorType> results;
    std::optional<Space> pointer_space;

    bool is_vector() const { return gentype.width > 1; }
    // The third part of a case id.
    std::string signature() const;
};

// The overloads of a signature such as "ugentype(gentype, gentype)" for one type and width.
// docs/writing-suites.md lists the type names that it may use.
std::vector<Overload> instantiate(std::string_view signature, VectorType gentype);

}  // namespace clcheck
