#pragma once

#include "harness/rows/sieve.hpp"
#include "harness/rows/table.hpp"

namespace clcheck {

// Random tuples, which the overloads of one sharing key have in common.
Sieve::Source bulk_source(const Row& row, const Overload& overload, const Context& context);

// Those that the focus names.
Tuples bulk_tuples(const Row& row, const Overload& overload, const Context& context);

// Gives the bulk to a step that loads all its arguments from the table.
void add_bulk(Step& step, const Row& row, const Overload& overload, const Context& context, Table& table);

}  // namespace clcheck
