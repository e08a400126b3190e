#pragma once

#include "harness/catalogue/group.hpp"

namespace clcheck {

// The whole program, for any catalogue. Workers are this executable again, so `make_catalogue` must
// give the same cases every time.
int run_main(int argc, char** argv, Catalogue (*make_catalogue)());

}  // namespace clcheck
