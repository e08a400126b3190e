#pragma once

#include "harness/steps/step.hpp"

namespace clcheck {

// One way to call a row's function.
//
// The oracle is asked about *tuples*. Where lanes are independent, a tuple is one lane of each argument, and
// a call takes as many tuples as it has lanes. Where they mix, a tuple is all lanes of a call.
struct Overload {
    // What `gentype` stands for.
    VectorType gentype;
    std::vector<VectorType> parameters;
    // The returned value, then whatever comes back through a pointer.
    std::vector<VectorType> results;
    // Empty where the pointer is the test's own means, and always private.
    std::optional<Space> pointer_space;
    bool mixes_lanes = false;

    bool is_vector() const { return gentype.width > 1; }
    unsigned tuples_in_call() const { return mixes_lanes ? 1 : gentype.width; }
    unsigned scalars_in_tuple(VectorType type) const { return mixes_lanes ? type.width : 1; }
    unsigned scalars_in_call(VectorType type) const { return tuples_in_call() * scalars_in_tuple(type); }
    // A scalar argument of a vector call, which all its tuples have in common.
    bool is_shared(VectorType parameter) const { return parameter.width < tuples_in_call(); }
    // Of its parameters, then of its results.
    std::vector<VectorType> types() const;
    // The third part of a case id.
    std::string signature() const;
};

// The overloads of a signature such as "ugentype(gentype, gentype)" for one type and width.
// docs/writing-suites.md lists the type names that it may use.
std::vector<Overload> instantiate(std::string_view signature, VectorType gentype);

// What the usual arithmetic conversions make of integer operands: a vector's type, or at least `int`.
VectorType common_type(std::span<const VectorType> operands);

}  // namespace clcheck
