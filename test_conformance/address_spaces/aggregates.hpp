#pragma once

#include "harness/teams/team.hpp"

namespace clcheck {

// Structs, unions and arrays of odd sizes.
void add_aggregates(Team& team);

}  // namespace clcheck
