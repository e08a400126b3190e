#pragma once

#include "harness/values/column.hpp"
#include "harness/values/random.hpp"

namespace clcheck {

// An endless column of random values for one argument, of which any part is made in a few cycles a value.
//
// In the first argument, each lane of a vector of up to 16 meets every pattern of the lowest 16 bits within
// 2^20 values. A fault in one such pattern is then found for sure, and not just by chance.
class BulkInputs {
  public:
    struct Role {
        size_t argument = 0;
        // A scalar beside vectors stays the same for a block.
        bool is_shared = false;
        bool avoids_zero = false;
    };

    // The arguments of one call have one `purpose`.
    BulkInputs(Type type, Role role, uint64_t seed, const std::string& purpose);

    void write(uint64_t first, size_t count, uint8_t* to) const;

  private:
    // How the random bits of one block become values.
    struct Shape {
        // The kept bit from which a sign is extended.
        uint64_t sign = 0;
        uint64_t kept = ~uint64_t{0};
        uint64_t added = 0;
    };

    Shape shape_of(uint64_t block) const;
    template <typename Bits>
    void write_as(uint64_t first, uint64_t end, uint8_t* to) const;

    Type type_;
    Role role_;
    bool visits_low_bits_;
    uint64_t seed_of_all_arguments_;
    uint64_t seed_of_shapes_;
    uint64_t seed_of_bits_;
    std::array<uint16_t, 16> starts_of_lanes_{};
};

}  // namespace clcheck
