#pragma once

#include "test_conformance/math/functions.hpp"

namespace clcheck {

// The native_ form of a function, which is given by its name without the prefix.
void add_native(Suite& suite, const std::string& name, const char* signature, const Evaluation& exact);

}  // namespace clcheck
