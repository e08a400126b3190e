#pragma once

#include "harness/catalogue/group.hpp"

namespace clcheck {

// The argument that makes the executable a keeper, which frames.hpp explains.
constexpr std::string_view keeper_argument = "--keep-workers";

// It returns when its stdin ends.
void keep_workers(const Catalogue& catalogue);

}  // namespace clcheck
