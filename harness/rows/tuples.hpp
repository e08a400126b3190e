#pragma once

#include "harness/rows/row.hpp"

namespace clcheck {

// Every width divides it, so a place in a block of this many tuples is the same lane in every block.
constexpr size_t block_size = values_in_block;

// The arguments of many calls.
struct Tuples {
    size_t arity = 0;
    size_t distinct = 0;
    std::vector<Scalar> scalars{};
    // The sequence that the device sees, as indexes of the distinct tuples.
    std::vector<uint32_t> order{};
    // The one that every call has in common, if any.
    std::optional<size_t> constant_argument{};

    std::span<const Scalar> operator[](size_t index) const { return {scalars.data() + index * arity, arity}; }
    uint32_t add(std::span<const Scalar> tuple) {
        scalars.insert(scalars.end(), tuple.begin(), tuple.end());
        return static_cast<uint32_t>(distinct++);
    }
};

// Overloads with the same key get the same tuples from `loaded_tuples`, and the same results.
std::string sharing_key(const Row& row, const Overload& overload);

// Special values and their cross product, in every lane; every input where there are few; random ones.
Tuples loaded_tuples(const Row& row, const Overload& overload, const Context& context);

// Whole calls whose results are defined: first on special values, then on the row's hard ones.
Tuples constant_tuples(const Row& row, const Overload& overload, const Context& context, size_t special_calls,
                       size_t hard_calls);

// For each of so many constants, calls in which one argument is that constant.
std::vector<Tuples> tuples_with_constant(const Row& row, const Overload& overload, const Context& context,
                                         size_t argument, size_t constants);

// Whole calls, on special and random values in turn.
Tuples varied_tuples(const Row& row, const Overload& overload, const Context& context,
                     const std::string& purpose, size_t calls);

// Enough calls for every special value of an argument, and as many random ones.
size_t varied_calls(const Overload& overload);

}  // namespace clcheck
