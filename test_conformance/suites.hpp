#pragma once

#include "harness/catalogue/group.hpp"

namespace clcheck {

void add_integer(Catalogue& catalogue);
void add_operators(Catalogue& catalogue);
void add_conversions(Catalogue& catalogue);
void add_relational(Catalogue& catalogue);
void add_vectors(Catalogue& catalogue);
void add_math(Catalogue& catalogue);
void add_floating_operators(Catalogue& catalogue);
void add_common(Catalogue& catalogue);
void add_geometric(Catalogue& catalogue);
void add_vload_vstore(Catalogue& catalogue);
void add_iamax(Catalogue& catalogue);
void add_statistics(Catalogue& catalogue);

Catalogue standard_catalogue();

}  // namespace clcheck
