#pragma once

#include <algorithm>

#include "harness/catalogue/group.hpp"

namespace clcheck {

// The first stage of a reduction has at most this many groups: more than some second stages have work-items.
constexpr size_t max_groups = 70;

inline size_t groups_for(size_t n, size_t group_size) {
    return std::clamp<size_t>((n + group_size - 1) / group_size, 1, max_groups);
}

// From 1 to past 2^20, on both sides of the group size and of the whole grid, as far as a buffer can hold.
inline std::vector<size_t> lengths(const Context& context, size_t group_size, size_t element_bytes) {
    std::vector<size_t> sizes = {1, group_size + 1, 2 * group_size + 3};
    if (context.level == Level::Smoke) return sizes;
    const size_t grid = max_groups * group_size;
    sizes.insert(sizes.end(),
                 {2, 3, group_size - 1, group_size, 2 * group_size, grid - 1, grid, grid + 1, (1 << 20) + 7});
    if (context.level >= Level::Full)
        sizes.insert(sizes.end(), {3 * grid + 5, 65535, 65536, 1 << 20, 3 << 20});
    std::erase_if(sizes,
                  [&](size_t n) { return n == 0 || n * element_bytes > context.device.allocation_bytes; });
    return sizes;
}

// The ends, both sides of the first group's end, and one place between; fewer in a long buffer.
inline std::set<size_t> places_in(size_t n, size_t group_size, size_t between) {
    if (n > 2 * max_groups * group_size) return {between, n - 1};
    return {0, std::min(group_size, n) - 1, std::min(group_size, n - 1), between, n - 1};
}

}  // namespace clcheck
