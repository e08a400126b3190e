#pragma once

#include "harness/catalogue/group.hpp"

namespace clcheck {

// The pragmas that enable each extension without which one of these cases would be skipped.
// Those of the types are left to `preamble`.
std::string extension_pragmas(const Group& group, std::span<const Case* const> members,
                              const Capabilities& device);

}  // namespace clcheck
