#include "test_conformance/reductions/references.hpp"

#include <algorithm>
#include <cmath>

namespace clcheck {
namespace {

double number(Scalar value) {
    return is_floating(value.type) ? value.real() : static_cast<int>(value.integer());
}

}  // namespace

uint32_t iamax(const Column& scalars, BlasVector vector) {
    uint32_t index = 0;
    double largest = -1;
    for (int element = 0; element < vector.n && vector.stride > 0; ++element) {
        const auto at = static_cast<size_t>(vector.offset + element * vector.stride) * vector.parts;
        double magnitude = std::abs(scalars[at].real());
        if (vector.parts == 2) {
            // BLAS adds in the vector's own precision.
            magnitude += std::abs(scalars[at + 1].real());
            if (scalars.type() == Type::Float) magnitude = static_cast<float>(magnitude);
        }
        if (magnitude > largest) {
            largest = magnitude;
            index = element + 1;
        }
    }
    return index;
}

Statistics statistics_of(const Column& values) {
    Statistics statistics;
    for (size_t index = 0; index < values.size(); ++index) {
        const Scalar value = values[index];
        if (value.is_nan()) {
            ++statistics.nans;
            continue;
        }
        statistics.infinities += value.is_finite() ? 0 : 1;
        statistics.max_abs = std::max(statistics.max_abs, std::abs(number(value)));
    }
    return statistics;
}

int check_buffer(const Statistics& buffer) {
    if (buffer.nans + buffer.infinities > 0) return -1;
    return buffer.max_abs < std::numeric_limits<float>::epsilon() ? 1 : 0;
}

int compare_buffers(const Statistics& work, const Statistics& ref) {
    if (check_buffer(ref) == -1) return -1;
    if (check_buffer(work) == -1) return -2;
    if (check_buffer(ref) == 0) return 0;
    return check_buffer(work) == 1 ? 1 : -3;
}

std::optional<double> rmsd(const Column& work, const Column& ref) {
    constexpr double grid = 0x1p32;
    Wide squares = 0;
    double scale = 0;
    for (size_t index = 0; index < work.size(); ++index) {
        const double left = number(work[index]);
        const double right = number(ref[index]);
        const Wide difference = static_cast<int64_t>((left - right) * grid);
        squares += difference * difference;
        scale = std::max({scale, std::abs(left), std::abs(right)});
    }
    if (scale == 0) return std::nullopt;
    return std::sqrt(static_cast<double>(squares)) / grid / (static_cast<double>(work.size()) * scale);
}

Allowed rmsd_tolerance(double exact, Type sum, size_t additions, const Capabilities& device) {
    const double sqrt_and_divide = sum == Type::Double ? 1 : device.embedded ? 7 : 5.5;
    const double ulps = (static_cast<double>(additions) + 3) / 2 + sqrt_and_divide + 4;
    const double error = exact * std::ldexp(ulps, -format_of(sum).fraction_bits);
    return Allowed::value(Scalar::from_real(sum, exact))
        .add_between(Scalar::from_real(sum, exact - error, Rounding::Down),
                     Scalar::from_real(sum, exact + error, Rounding::Up));
}

}  // namespace clcheck
