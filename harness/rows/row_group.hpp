#pragma once

#include "harness/rows/row.hpp"

namespace clcheck {

// Adds a group for each variant, with a case for each overload of each of a suite's rows. A row's place in
// its suite moves its sample on, so that those of neighbouring rows cover every type between them.
void add_variants(Catalogue& catalogue, const std::vector<std::shared_ptr<const Row>>& rows);

struct RowCase {
    const Row* row = nullptr;
    const Overload* overload = nullptr;
};

// Null for a case that is no variant of a row.
RowCase row_case(const Catalogue& catalogue, CaseRef place);

std::vector<const Row*> rows_in(const Catalogue& catalogue);

}  // namespace clcheck
