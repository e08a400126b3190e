#pragma once

#include "harness/rows/batch.hpp"

namespace clcheck {

struct ConversionMode {
    bool saturates = false;
    // Empty for the default.
    std::optional<Rounding> rounding{};
};

void convert_batch(Batch& batch, ConversionMode mode);

// The result's bytes are the first of the argument's.
void reinterpret_batch(Batch& batch);

}  // namespace clcheck
