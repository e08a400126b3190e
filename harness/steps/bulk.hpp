#pragma once

#include "harness/catalogue/group.hpp"

namespace clcheck {

// Random items for a step, beyond those of its columns. They are too many to hold, so they are made, run and
// judged one run at a time. An item depends on its number alone.
class Bulk {
  public:
    // What the kernel has made of a run of items.
    struct Run {
        uint64_t first;
        size_t count;
        // For each output of the step.
        std::vector<const uint8_t*> outputs;
        size_t member;
        size_t step;
    };

    Bulk(uint64_t all_items, unsigned lanes_of_item) : items(all_items), lanes(lanes_of_item) {}
    virtual ~Bulk() = default;

    // A run may reach past the last item.
    virtual void write(size_t input, uint64_t first, size_t count, uint8_t* to) const = 0;
    // Gives the number of wrong items. It stops at `most_wrong` of them.
    virtual size_t judge(const Run& run, size_t most_wrong, Sink& sink) = 0;

    const uint64_t items;
    // So many values make an item. The bulk steps of a kernel all take the same number of values at a time.
    const unsigned lanes;
};

// How many random values the bulk of an overload of that type has.
uint64_t bulk_values(Type type, uint64_t in_full, const Context& context);

// Every number of lanes divides it.
inline constexpr size_t values_in_block = 48;
inline constexpr uint64_t values_in_quick = uint64_t{1} << 20;

}  // namespace clcheck
