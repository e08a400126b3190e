#pragma once

#include "test_conformance/rich_programs/tree.hpp"

// The integer arithmetic of OpenCL C. What it leaves undefined throws Undefined.
namespace clcheck::rich {

struct Undefined {
    const char* why;
};

void demand(bool holds, const char* otherwise);

// As a conversion leaves it.
Wide wrapped(TypeId type, Wide value);
// As the result of an operation, which must not overflow a signed type.
Wide fitted(TypeId type, Wide exact);
// By any binary operator but && and ||.
Wide combined(std::string_view symbol, TypeId left_type, Wide left, TypeId right_type, Wide right);
// What atomic_FUNCTION stores.
Wide atomically_updated(std::string_view function, Wide old, const std::vector<Wide>& arguments);

}  // namespace clcheck::rich
