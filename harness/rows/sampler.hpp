#pragma once

#include "harness/rows/row.hpp"

namespace clcheck {

using Tuple = std::vector<Scalar>;

// Draws single tuples for an overload. What it returns lasts until the next draw.
class Sampler {
  public:
    // One scalar of a tuple.
    struct Slot {
        size_t argument;
        Type type;
        bool is_shared;
        std::vector<Scalar> specials;
    };

    Sampler(const Row& row, const Overload& overload, const Context& context, const std::string& purpose);

    // Half of them are the row's hard ones, if it has any.
    Tuple& random_tuple();
    Tuple& hard_tuple();
    // One slot walks through its special values, the extremes first; the others favour the extremes.
    Tuple& special_tuple(size_t walking = 0);

    // A scalar argument of a vector call is the same for all its lanes.
    void share(const Tuple& from, Tuple& to) const;
    // A compiler may treat an undefined constant as it likes, and spoil the whole vector.
    bool is_defined(const Tuple& tuple) const;

    Random random;
    std::vector<Slot> slots;

  private:
    Tuple& plain_tuple();

    const Row& row_;
    const Overload& overload_;
    const Context& context_;
    size_t walked_ = 0;
    Tuple tuple_;
};

}  // namespace clcheck
