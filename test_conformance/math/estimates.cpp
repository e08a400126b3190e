// The C library's functions are off by a few ulps of the wider type, each at most a 2,048th of the
// argument's. No formula here cancels, so it adds no more than a few of them.
#include "test_conformance/math/estimates.hpp"

#include <map>
#include <numbers>

#include "test_conformance/math/functions.hpp"

namespace clcheck {
namespace {

using Long = long double;

constexpr Long long_pi = std::numbers::pi_v<Long>;

template <typename Number>
Number pi_like(Number /*x*/) {
    return std::numbers::pi_v<Number>;
}

// The argument in its own type, where the host rounds as the device must. A quotient or a root of floats that
// is rounded to a double first is still rounded correctly.
float own(double x) { return static_cast<float>(x); }
double own(Long x) { return static_cast<double>(x); }
double as_double(Long x) { return static_cast<double>(x); }

// Of the magnitude, and exact.
Long modulo_two(Long x) {
    const double half = std::abs(static_cast<double>(x)) / 2;
    return std::abs(x) - 2 * Long{std::floor(half)};
}

Long sine_of_half_turns(Long x) {
    const Long turn = modulo_two(x);
    const Long part = turn < 1 ? turn : turn - 1;
    const Long sine = std::sin(long_pi * std::min(part, 1 - part));
    return std::copysign(sine, turn > 1 ? -x : x);
}

Long cosine_of_half_turns(Long x) {
    const Long turn = modulo_two(x);
    return std::sin(long_pi * (0.5L - std::min(turn, 2 - turn)));
}

// The rounding of 1 / n costs up to an eighth of an ulp, of a bound of 16.
template <typename Number>
Number nth_root(Number x, Number n) {
    if (x < 0 && modulo_two(n) == 0) return NAN;
    return std::copysign(std::pow(std::abs(x), 1 / n), x);
}

Interval just(const Query& query, double value) {
    return Interval::of(Scalar::from_real(query.type(), value));
}
Interval just_integer(Wide value) { return Interval::of(Scalar::from_integer(Type::Int, value)); }

}  // namespace

Estimate estimate_named(std::string_view name) {
    static const std::map<std::string_view, Estimate> estimates = {
        {"acos", [](auto x, auto) { return std::acos(x); }},
        {"acosh", [](auto x, auto) { return std::acosh(x); }},
        {"acospi", [](auto x, auto) { return std::acos(x) / pi_like(x); }},
        {"add", [](auto x, auto y) -> decltype(x) { return own(x) + own(y); }},
        {"asin", [](auto x, auto) { return std::asin(x); }},
        {"asinh", [](auto x, auto) { return std::asinh(x); }},
        {"asinpi", [](auto x, auto) { return std::asin(x) / pi_like(x); }},
        {"atan", [](auto x, auto) { return std::atan(x); }},
        {"atan2", [](auto x, auto y) { return std::atan2(x, y); }},
        {"atan2pi", [](auto x, auto y) { return std::atan2(x, y) / pi_like(x); }},
        {"atanh", [](auto x, auto) { return std::atanh(x); }},
        {"atanpi", [](auto x, auto) { return std::atan(x) / pi_like(x); }},
        {"cbrt", [](auto x, auto) { return std::cbrt(x); }},
        {"cos", [](auto x, auto) { return std::cos(x); }},
        {"cosh", [](auto x, auto) { return std::cosh(x); }},
        {"cospi", [](auto x, auto) -> decltype(x) { return cosine_of_half_turns(x); }},
        {"degrees", [](auto x, auto) { return x * (180 / pi_like(x)); }},
        {"divide", [](auto x, auto y) -> decltype(x) { return as_double(x) / as_double(y); }},
        {"erf", [](auto x, auto) { return std::erf(x); }},
        {"erfc", [](auto x, auto) { return std::erfc(x); }},
        {"exp", [](auto x, auto) { return std::exp(x); }},
        {"exp10", [](auto x, auto) -> decltype(x) { return exp10l(x); }},
        {"exp2", [](auto x, auto) { return std::exp2(x); }},
        {"expm1", [](auto x, auto) { return std::expm1(x); }},
        {"fdim", [](auto x, auto y) -> decltype(x) { return std::fdim(own(x), own(y)); }},
        {"fmod", [](auto x, auto y) -> decltype(x) { return std::fmod(Long{x}, Long{y}); }},
        {"hypot", [](auto x, auto y) { return std::sqrt(x * x + y * y); }},
        {"ldexp", [](auto x, auto n) -> decltype(x) { return std::ldexp(own(x), static_cast<int>(n)); }},
        {"log", [](auto x, auto) { return std::log(x); }},
        {"log10", [](auto x, auto) { return std::log10(x); }},
        {"log1p", [](auto x, auto) { return std::log1p(x); }},
        {"log2", [](auto x, auto) { return std::log2(x); }},
        {"multiply", [](auto x, auto y) -> decltype(x) { return own(x) * own(y); }},
        {"pow", [](auto x, auto y) { return std::pow(x, y); }},
        {"pown", [](auto x, auto n) { return std::pow(x, n); }},
        {"powr", [](auto x, auto y) { return x < 0 ? NAN : std::pow(x, y); }},
        {"radians", [](auto x, auto) { return x * (pi_like(x) / 180); }},
        {"recip", [](auto x, auto) -> decltype(x) { return 1 / as_double(x); }},
        {"remainder", [](auto x, auto y) -> decltype(x) { return std::remainder(Long{x}, Long{y}); }},
        {"rootn", [](auto x, auto n) { return nth_root(x, n); }},
        {"rsqrt", [](auto x, auto) { return 1 / std::sqrt(x); }},
        {"sin", [](auto x, auto) { return std::sin(x); }},
        {"sinh", [](auto x, auto) { return std::sinh(x); }},
        {"sinpi", [](auto x, auto) -> decltype(x) { return sine_of_half_turns(x); }},
        {"sqrt", [](auto x, auto) -> decltype(x) { return std::sqrt(as_double(x)); }},
        {"subtract", [](auto x, auto y) -> decltype(x) { return own(x) - own(y); }},
        {"tan", [](auto x, auto) { return std::tan(x); }},
        {"tanh", [](auto x, auto) { return std::tanh(x); }},
        {"tanpi",
         [](auto x, auto) -> decltype(x) { return sine_of_half_turns(x) / cosine_of_half_turns(x); }},
        {"tgamma", [](auto x, auto) { return std::tgamma(x); }}};
    return estimates.at(name);
}

Interval fract_shortcut(const Query& query) {
    const double x = query.arguments[0].real();
    if (query.result == 1) return just(query, std::floor(x));
    const Scalar below_one{query.type(), format_of(query.type()).one() - 1};
    return within_ulps(query.type(), std::min<Long>(Long{x} - std::floor(x), below_one.real()),
                       correctly_rounded);
}

Interval modf_shortcut(const Query& query) {
    const double x = query.arguments[0].real();
    return just(query, query.result == 1 ? std::trunc(x) : std::copysign(x - std::trunc(x), x));
}

Interval remquo_shortcut(const Query& query) {
    const Long x = query.arguments[0].real();
    const Long y = query.arguments[1].real();
    if (query.result == 0) return just(query, static_cast<double>(std::remainder(x, y)));
    const Long rest = std::fmod(std::abs(x), 128 * std::abs(y));
    const auto quotient = std::llround((rest - std::remainder(rest, y)) / std::abs(y)) % 128;
    return just_integer((x < 0) == (y < 0) ? quotient : -quotient);
}

Interval lgamma_shortcut(const Query& query) {
    const double x = query.arguments[0].real();
    const bool is_pole = x < 0 && x == std::floor(x);
    if (query.result == 1) return just_integer(is_pole ? 0 : x < 0 && modulo_two(x) < 1 ? -1 : 1);
    if (is_pole) return just(query, unbounded);
    int sign = 0;
    const Long value = lgammal_r(x, &sign);
    return value == 0 ? Interval()
                      : within_distance(query.type(), value, std::max(std::abs(value), 1.0L) / 64);
}

Interval fma_shortcut(const Query& query) {
    const auto operand = [&](size_t index) { return query.arguments[index].real(); };
    if (query.type() == Type::Double) return just(query, std::fma(operand(0), operand(1), operand(2)));
    return just(query, std::fma(static_cast<float>(operand(0)), static_cast<float>(operand(1)),
                                static_cast<float>(operand(2))));
}

Interval mad_shortcut(const Query& query) {
    const Long product = Long{query.arguments[0].real()} * query.arguments[1].real();
    const double addend = query.arguments[2].real();
    if (query.type() == Type::Double || query.device.embedded) {
        return within_distance(query.type(), product + addend,
                               std::max<Long>(std::abs(product), std::abs(addend)) / 64);
    }
    const Interval once = fma_shortcut(query);
    const Interval twice = just(query, static_cast<float>(product) + static_cast<float>(addend));
    const uint64_t first = std::min(once.first, twice.first);
    return std::max(once.first, twice.first) == first + 1 ? Interval{first, 2} : once;
}

}  // namespace clcheck
