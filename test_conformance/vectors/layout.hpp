#pragma once

#include "harness/catalogue/group.hpp"

namespace clcheck {

// Sizes and alignments, and the vectors that the host lays out as kernel arguments.
void add_layouts(Catalogue& catalogue);

}  // namespace clcheck
