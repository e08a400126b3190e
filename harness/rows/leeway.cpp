#include "harness/rows/leeway.hpp"

#include <algorithm>

namespace clcheck {
namespace {

bool has_infinities(Type floating, const Capabilities& device) {
    return device.config(floating).infinities && !device.options.relaxed_math;
}

// Relaxed math may also get the edge cases wrong, and has bounds only for float, from OpenCL C 2.0 on.
bool is_beyond(Scalar value, const Capabilities& device) {
    const BuildOptions& options = device.options;
    if (options.relaxed_math && (value.type != Type::Float || device.language < 200)) return true;
    if (!value.is_finite()) return !has_infinities(value.type, device);
    if (value.is_zero()) return options.relaxed_math || options.ignores_zero_signs;
    return options.relaxed_math && value.is_subnormal();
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
            // With whole vectors there would be thousands of ways, and only a zero result's sign to gain.
            if (arguments.size() > 4) break;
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
    if (may_flush) {
        std::vector<Scalar> arguments(query.arguments.begin(), query.arguments.end());
        Query flushed = query;
        flushed.arguments = arguments;
        add_flushed(reference, flushed, arguments, 0, allowed);
        add_unflushed_operands(query, allowed);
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
               is_beyond(value, query.device);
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
