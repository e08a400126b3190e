#include "test_conformance/vload_vstore/half_values.hpp"

#include "harness/values/inputs.hpp"

namespace clcheck {
namespace {

void add_boundaries(std::vector<Scalar>& values, Type source, uint64_t magnitude) {
    const Scalar half{Type::Half, magnitude};
    for (const Exact boundary : {half.exact(), midpoint_above(half)}) {
        const Scalar centre{source, round_to_floating(boundary, source, Rounding::Nearest)};
        for (const int steps : {-1, 0, 1}) {
            values.push_back(centre.stepped(steps));
            values.push_back(centre.stepped(steps).negated());
        }
    }
}

}  // namespace

Allowed loaded_half(Scalar half, const Capabilities& device) {
    Allowed allowed = Allowed::value(half.to_floating(Type::Float));
    if (device.embedded && half.is_subnormal()) {
        allowed.add_doubtful(Allowed(Type::Float).add_zeros(),
                             "the embedded profile may flush a subnormal half, which the CTS rejects");
    }
    return allowed;
}

Allowed stored_half(Scalar source, std::optional<Rounding> rounding, const Capabilities& device) {
    Allowed allowed = Allowed::value(source.to_floating(Type::Half, rounding.value_or(Rounding::Nearest)));
    if (!rounding && !device.single.round_to_nearest)
        allowed.add(source.to_floating(Type::Half, Rounding::Zero));
    if (source.is_subnormal() && device.flushes(source.type)) allowed.add_zeros();
    if (device.embedded && !source.is_zero() &&
        source.to_floating(Type::Half, Rounding::Zero).magnitude_bits() <
            format_of(Type::Half).min_normal()) {
        allowed.add_zeros();
    }
    return allowed;
}

std::vector<Scalar> hard_to_store(Type source) {
    std::vector<Scalar> values = special_values(source);
    for (const uint64_t magnitude : {0x0000, 0x0001, 0x0002, 0x01ff, 0x03fe, 0x03ff, 0x0400, 0x0401, 0x07ff,
                                     0x3bff, 0x3c00, 0x3c01, 0x6800, 0x7bfe, 0x7bff}) {
        add_boundaries(values, source, magnitude);
    }
    for (const double magnitude : {0x1p16, 0x1.002p16, 0x1p17, 0x1p127, 0x1p-26, 0x1p-126}) {
        values.push_back(Scalar::from_real(source, magnitude));
        values.push_back(Scalar::from_real(source, -magnitude));
    }
    return values;
}

std::vector<Scalar> rounding_boundaries(Type source, size_t share, size_t shares) {
    std::vector<Scalar> values;
    for (uint64_t magnitude = 0; magnitude < format_of(Type::Half).infinity(); ++magnitude) {
        // In pairs, so that every share has ties to an odd half and to an even one.
        if (magnitude / 2 % shares == share) add_boundaries(values, source, magnitude);
    }
    return values;
}

}  // namespace clcheck
