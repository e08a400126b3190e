#pragma once

#include <optional>

#include "harness/catalogue/capabilities.hpp"
#include "harness/values/allowed.hpp"
#include "harness/values/column.hpp"

namespace clcheck {

// A BLAS vector inside a buffer. Offset and stride count elements, each of `parts` scalars.
struct BlasVector {
    int n;
    int offset = 0;
    int stride = 1;
    int parts = 1;
};

// The 1-based index of the first largest |re| + |im|; 0 for no element or a stride below 1.
uint32_t iamax(const Column& scalars, BlasVector vector);

struct Statistics {
    uint32_t nans = 0;
    uint32_t infinities = 0;
    // Over everything but the NaNs.
    double max_abs = 0;
};

Statistics statistics_of(const Column& values);
int check_buffer(const Statistics& buffer);
int compare_buffers(const Statistics& work, const Statistics& ref);

// Empty for two buffers of zeros. Values must be multiples of 2^-32 below 2^12, so that the sum is exact.
std::optional<double> rmsd(const Column& work, const Column& ref);

// What a device may give for that value, where no square passes through more than `additions` additions.
// docs/suites.md derives it.
Allowed rmsd_tolerance(double exact, Type sum, size_t additions, const Capabilities& device);

}  // namespace clcheck
