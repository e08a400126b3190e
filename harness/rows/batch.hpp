#pragma once

#include "harness/rows/overload.hpp"

namespace clcheck {

// A run of tuples, for a row that can give one allowed result for each in a plain loop.
class Batch {
  public:
    // Every `stride`th of these is of one place in the tuples.
    struct Slot {
        const uint64_t* values;
        size_t stride;

        uint64_t operator[](size_t tuple) const { return values[tuple * stride]; }
    };

    Batch(const Overload& of, const Capabilities& on, const std::vector<Column>& columns)
        : overload(of), device(on), arguments(columns), widened_(columns.size()) {}

    // After the columns have changed.
    void widen();
    // A signed integer has its sign extended. The places count over all arguments, as in a Query.
    Slot slot(size_t place) const;
    size_t tuples() const {
        return arguments.front().size() / overload.scalars_in_tuple(overload.parameters.front());
    }
    unsigned lanes() const { return overload.scalars_in_tuple(overload.results[result]); }
    Type type() const { return overload.results[result].element; }

    // `answer` takes a tuple's number, and gives the bits of that lane of its result. It gives nothing where
    // any result is allowed. Bits beyond the type's do not count.
    template <typename Answer>
    void fill(unsigned lane, Answer answer) {
        const size_t stride = lanes();
        const size_t count = tuples();
        uint64_t* to = bits.data() + lane;
        uint8_t* open = is_open.data() + lane;
        for (size_t tuple = 0; tuple < count; ++tuple, to += stride, open += stride) {
            const std::optional<uint64_t> found = answer(tuple);
            *to = found.value_or(0);
            *open = found ? 0 : 1;
        }
    }

    const Overload& overload;
    const Capabilities& device;
    const std::vector<Column>& arguments;
    // The one that is asked for, and its scalars.
    size_t result = 0;
    std::vector<uint64_t> bits;
    std::vector<uint8_t> is_open;

  private:
    std::vector<std::vector<uint64_t>> widened_;
};

}  // namespace clcheck
