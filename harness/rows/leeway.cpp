#include "harness/rows/leeway.hpp"

#include <algorithm>

#include "harness/rows/coarse.hpp"

namespace clcheck {
namespace {

bool has_infinities(Type floating, const Capabilities& device) {
    return device.config(floating).infinities && !device.options.relaxed_math;
}

// Relaxed math has bounds only for float, from OpenCL C 2.0 on.
bool is_beyond(Scalar value, const Capabilities& device) {
    if (device.options.relaxed_math && (value.type != Type::Float || device.language < 200)) return true;
    return !value.is_finite() && !has_infinities(value.type, device);
}

// A build option may let the driver take it for a zero of either sign, and get the edge cases wrong.
bool is_loose_zero(Scalar value, const Capabilities& device) {
    const BuildOptions& options = device.options;
    if (!is_floating(value.type)) return false;
    return value.is_zero() ? options.relaxed_math || options.ignores_zero_signs
                           : options.relaxed_math && value.is_subnormal();
}

// With whole vectors there would be thousands of ways, and only a zero result's sign to gain.
bool tries_both_signs(std::span<const Scalar> arguments) { return arguments.size() <= 4; }

// Whatever is near the result for some sign of each loose zero from `first` on.
void add_loose_zeros(const std::function<Allowed(const Query&)>& reference, const Query& query,
                     std::span<Scalar> arguments, size_t first, Allowed& allowed) {
    const Allowed own = reference(query);
    allowed.add(own);
    if (is_floating(query.type()))
        allowed.add(coarsely_near(Real::of({query.type(), own.likely()}), query.type()));
    for (size_t index = first; index < arguments.size() && !allowed.is_anything(); ++index) {
        const Scalar kept = arguments[index];
        if (!is_loose_zero(kept, query.device)) continue;
        for (const uint64_t zero : {uint64_t{0}, top_bit_of(kept.type)}) {
            if (zero == kept.bits || (!tries_both_signs(arguments) && (zero != 0 || kept.is_zero())))
                continue;
            arguments[index].bits = zero;
            add_loose_zeros(reference, query, arguments, index + 1, allowed);
        }
        arguments[index] = kept;
    }
}

// Each subnormal operand from `first` on stays, or becomes a zero of either sign.
void add_flushed(const std::function<Allowed(const Query&)>& reference, const Query& query,
                 std::span<Scalar> arguments, size_t first, Allowed& allowed) {
    for (size_t index = first; index < arguments.size() && !allowed.is_anything(); ++index) {
        const Scalar kept = arguments[index];
        if (!kept.is_subnormal() || !query.flushes(kept.type)) continue;
        for (const uint64_t zero : {uint64_t{0}, top_bit_of(kept.type)}) {
            arguments[index].bits = zero;
            allowed.add(reference(query));
            add_flushed(reference, query, arguments, index + 1, allowed);
            if (!tries_both_signs(arguments)) break;
        }
        arguments[index] = kept;
    }
}

// A driver may take an operand for zero where it compares it, and then pass it on as it was.
void add_unflushed_operands(const Query& query, Allowed& allowed) {
    for (const Scalar operand : query.arguments) {
        if (operand.type == query.type() && operand.is_subnormal() &&
            allowed.verdict(operand.bits & top_bit_of(operand.type)) == Verdict::Right)
            allowed.add_doubtful(Allowed::bits(operand),
                                 "a subnormal operand was taken for zero, but came out unflushed");
    }
}

}  // namespace

Allowed with_leeway(const std::function<Allowed(const Query&)>& reference, const Query& query) {
    Allowed allowed = reference(query);
    const Capabilities& device = query.device;
    bool may_flush = false;
    for (const Scalar argument : query.arguments) {
        if (!is_floating(argument.type)) continue;
        if (is_beyond(argument, device)) return Allowed::anything(query.type());
        may_flush |= argument.is_subnormal() && query.flushes(argument.type);
    }
    const bool has_loose_zero =
        std::ranges::any_of(query.arguments, [&](Scalar value) { return is_loose_zero(value, device); });
    if (may_flush || has_loose_zero) {
        std::vector<Scalar> arguments(query.arguments.begin(), query.arguments.end());
        Query changed = query;
        changed.arguments = arguments;
        add_flushed(reference, changed, arguments, 0, allowed);
        add_unflushed_operands(query, allowed);
        if (has_loose_zero) {
            add_loose_zeros(reference, changed, arguments, 0, allowed);
            allowed.or_warn(grossly_wrong);
            allowed.accuracy = {};
        }
    }
    if (std::ranges::any_of(query.arguments, &Scalar::is_signalling))
        allowed.or_warn(
            "a signalling NaN was not taken for a NaN; it need not be supported, but the CTS expects it");
    const Type type = query.type();
    if (!is_floating(type) || allowed.is_anything()) return allowed;
    if (query.flushes(type) && allowed.holds_subnormals()) allowed.add_zeros();
    const bool ignores_signs = device.options.relaxed_math || device.options.ignores_zero_signs;
    if (ignores_signs && Scalar{type, allowed.likely()}.is_zero()) allowed.add_zeros();
    if (!has_infinities(type, device) && allowed.holds_nonfinite()) return Allowed::anything(type);
    return allowed;
}

Allowed moved(const std::function<Allowed(const Query&)>& reference, const Query& query) {
    // Only a build option lets a compiler assume that a value is finite, or drop a zero's sign.
    const auto is_assumed_away = [&](Scalar value) {
        return is_floating(value.type) && !query.device.build_options.empty() &&
               (is_beyond(value, query.device) || is_loose_zero(value, query.device));
    };
    if (std::ranges::any_of(query.arguments, is_assumed_away)) return Allowed::anything(query.type());
    const Allowed allowed = reference(query);
    return is_assumed_away({query.type(), allowed.likely()}) ? Allowed::anything(query.type()) : allowed;
}

Allowed rounded(Exact value, Rounding rounding, const Query& query) {
    const Type type = query.type();
    Allowed allowed = Allowed::bits({type, round_to_floating(value, type, rounding)});
    if (query.flushes(type) && value.significand != 0 && value.binade() < format_of(type).min_exponent())
        allowed.add_zeros();
    return allowed;
}

}  // namespace clcheck
