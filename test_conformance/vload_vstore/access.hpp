#pragma once

#include "harness/steps/step.hpp"
#include "harness/values/random.hpp"

namespace clcheck {

// One overload of a vector load or store function.
struct VectorAccess {
    std::string function;
    bool is_store;
    // In registers.
    VectorType value;
    // In memory.
    Type stored;
    Space space;
    // The vloada and vstorea forms.
    bool is_aligned = false;

    // Elements from one offset to the next.
    unsigned stride() const { return is_aligned ? value.padded_width() : value.width; }
    Type source_type() const { return is_store ? value.element : stored; }
    Type result_type() const { return is_store ? stored : value.element; }
};

// What an access makes of one value.
using Transfer = std::function<Allowed(Scalar)>;

// Moves the values, a vector for each item. Every item has a block of memory to itself, in which
// the pointer and the offset vary; what a store must leave alone there is checked too.
Step access_step(const VectorAccess& access, Column values, const Transfer& transfer, Random& random);

std::string describe_place(const VectorAccess& access, size_t item);

}  // namespace clcheck
