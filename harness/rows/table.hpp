#pragma once

#include "harness/rows/tuples.hpp"

namespace clcheck {

class Sieve;

// Tuples as the device reads them, one column an argument, and the allowed results.
// A vector is as many consecutive scalars as it has lanes, so one table serves every width.
struct Table {
    size_t tuples = 0;
    std::vector<std::shared_ptr<const Column>> arguments;
    std::vector<std::shared_ptr<const Expectation>> results;
    // An offline compiler would work out a call of constants itself, and the driver would answer for that.
    bool holds_constants_in_variables = false;
    // For the bulk of the steps that share the table.
    std::shared_ptr<Sieve> sieve{};
};

// Asks the oracle once for each distinct tuple.
Table tabulate(const Row& row, const Overload& overload, const Tuples& tuples, const Context& context);

}  // namespace clcheck
