#pragma once

#include "test_conformance/vload_vstore/access.hpp"

namespace clcheck {

inline constexpr std::array generic_targets = {Space::Global, Space::Local, Space::Private};

// The memory that one item has to itself.
class Block {
  public:
    // Where in its block an item loads or stores. The kernel reads it from memory, as three bytes.
    struct Placement {
        unsigned shift;
        unsigned offset;
        unsigned target;
    };

    explicit Block(const VectorAccess& access)
        : stride_(access.stride()),
          shift_step_(access.is_aligned ? stride_ : 1),
          targets_(access.space == Space::Generic ? generic_targets.size() : 1) {
        // Conversions move many values, and keep to the misalignments of their own width.
        const bool converts = access.stored != access.value.element;
        shifts_ = access.is_aligned ? 2 : converts ? std::max(2U, access.value.padded_width()) : 16;
    }

    size_t size() const { return aligned((shifts_ - 1) * shift_step_ + offsets * stride_ + 1, stride_); }
    // The number of items that reach every offset, misalignment and target of a generic pointer.
    size_t placements() const { return size_t{shifts_} * offsets * targets_; }
    Placement placement(size_t item) const {
        const auto turn = static_cast<unsigned>(item % placements());
        return {turn % shifts_ * shift_step_, turn / shifts_ % offsets, turn / shifts_ / offsets};
    }
    // The item's first element, counted over all blocks.
    size_t start(size_t item) const {
        const Placement place = placement(item);
        return item * size() + place.shift + size_t{place.offset} * stride_;
    }

  private:
    static constexpr unsigned offsets = 2;

    unsigned stride_;
    unsigned shift_step_;
    unsigned targets_;
    unsigned shifts_;
};

}  // namespace clcheck
