#include "harness/rows/approximation.hpp"

#include <algorithm>

#include "harness/rows/coarse.hpp"
#include "harness/rows/leeway.hpp"

namespace clcheck {
namespace {

bool is_edge(Scalar value) { return value.is_zero() || !value.is_finite(); }

// Empty wherever more than a bound could apply.
std::optional<Exact> estimate(Screen screen, const Query& query) {
    const Type type = query.type();
    if (screen == nullptr || !query.may_estimate || type == Type::Double || is_edge(query.arguments[0]))
        return std::nullopt;
    std::array<double, screen_width> values{};
    values.fill(query.arguments[0].real());
    screen(values.data(), values.data(), screen_width);
    // Next to a power of two, the exact value may lie on the side with the smaller ulp.
    const Scalar result = Scalar::from_real(Type::Double, values[0] * (1 - 0x1p-44));
    if (is_edge(result) || result.exact().binade() >= format_of(type).max_exponent) return std::nullopt;
    return result.exact();
}

Allowed rounded_correctly(Exact value, const Query& query) {
    const Rounding rounding = query.device.config(query.type()).default_rounding();
    Allowed allowed = rounded(value, rounding, query);
    // Such a device's arithmetic truncates, but math functions are said to round to nearest everywhere.
    if (rounding != Rounding::Nearest) allowed.add(rounded(value, Rounding::Nearest, query));
    if (query.device.embedded && Scalar{query.type(), allowed.likely()}.is_zero()) allowed.add_bits(0, 0);
    return allowed;
}

Tolerance tolerance_for(const Approximation& function, const Query& query) {
    const double listed = function.ulps.of(query.type(), query.device);
    return function.tolerance ? function.tolerance(query, listed) : Tolerance{listed};
}

}  // namespace

Allowed tolerated(const Real& exact, Tolerance tolerance, const Query& query) {
    const Type type = query.type();
    if (tolerance.bound == unbounded) return Allowed::anything(type);
    Allowed allowed = exact.kind != Real::Kind::Finite ? Allowed::value(exact.rounded(type))
                      : tolerance.bound == correctly_rounded
                          ? rounded_correctly(exact.value, query)
                          : within(exact.value, tolerance, type, query.flushes(type));
    if (exact.kind == Real::Kind::Finite && !query.device.config(type).round_to_nearest)
        allowed.add(exact.rounded(type, Rounding::Zero));
    return tolerance.doubt == nullptr ? allowed : allowed.or_warn(tolerance.doubt);
}

long double Estimate::operator()(const Query& query) const {
    const auto number = [](Scalar value) {
        return is_floating(value.type) ? value.real() : static_cast<double>(static_cast<int>(value.bits));
    };
    const double x = number(query.arguments.front());
    const double y = number(query.arguments.back());
    return query.type() == Type::Float ? of_floats(x, y) : of_doubles(x, y);
}

Interval Approximation::near(const Query& query, long double estimate) const {
    const Tolerance allowance = tolerance_for(*this, query);
    if (allowance.bound == unbounded) return Interval::anything(query.type());
    return allowance.unit == 0 ? within_ulps(query.type(), estimate, allowance.bound) : Interval();
}

Allowed Approximation::allowed(const Query& query) const {
    const Tolerance allowance = tolerance_for(*this, query);
    if (allowance.bound == unbounded) return Allowed::anything(query.type());
    if (const auto near = allowance.bound >= 1 ? estimate(screen, query) : std::nullopt)
        return tolerated({Real::Kind::Finite, *near, false}, allowance, query);

    const Real value = exact(query);
    if (allowance.bound != correctly_rounded && value.is_exact &&
        (is_prescribed ? is_prescribed(query, value)
                       : value.is_zero() || std::ranges::any_of(query.arguments, is_edge))) {
        if (!query.device.options.relaxed_math) return Allowed::value(value.rounded(query.type()));
        // The formulas that may stand for pow, atan2 and their kin pass through an infinity here.
        return query.arguments.size() == 1 ? roughly(value, query.type(), 0)
                                           : Allowed::anything(query.type());
    }
    return tolerated(value, allowance, query);
}

}  // namespace clcheck
