#pragma once

#include <optional>

#include "harness/catalogue/group.hpp"

namespace clcheck {

Allowed loaded_half(Scalar half, const Capabilities& device);

// Without a rounding suffix, the default applies.
Allowed stored_half(Scalar source, std::optional<Rounding> rounding, const Capabilities& device);

// Special values, ties, the edges of overflow and of the subnormal range, and values that a second
// rounding spoils.
std::vector<Scalar> hard_to_store(Type source);

// Each finite half and the point half-way to the next, with both neighbours of each; of those halves,
// one share.
std::vector<Scalar> rounding_boundaries(Type source, size_t share, size_t shares);

}  // namespace clcheck
