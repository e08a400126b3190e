#include "test_conformance/math/screens.hpp"

#include <cstring>
#include <map>
#include <numbers>

#ifdef CLCHECK_WITHOUT_SLEEF

clcheck::Screen clcheck::screen_named(std::string_view /*name*/) { return nullptr; }

#else

// SLEEF's header hides its wide functions from a file that must also run without them, so they are declared
// here.
#ifdef __x86_64__
#define CLCHECK_WIDE(name, accuracy, lanes, instructions)                                              \
    using name##_of_##lanes = double __attribute__((vector_size(8 * (lanes))));                        \
    extern "C" __attribute__((target(instructions)))                                                   \
    name##_of_##lanes Sleef_##name##d##lanes##_##accuracy(name##_of_##lanes);                          \
    __attribute__((target(instructions))) static void name##_by_##lanes(const double* in, double* out, \
                                                                        size_t count) {                \
        for (size_t index = 0; index < count; index += (lanes)) {                                      \
            name##_of_##lanes values;                                                                  \
            std::memcpy(&values, in + index, sizeof values);                                           \
            values = Sleef_##name##d##lanes##_##accuracy(values);                                      \
            std::memcpy(out + index, &values, sizeof values);                                          \
        }                                                                                              \
    }
#define CLCHECK_SLEEF(name, accuracy)                    \
    extern "C" double Sleef_##name##_##accuracy(double); \
    CLCHECK_WIDE(name, accuracy, 4, "avx")               \
    CLCHECK_WIDE(name, accuracy, 8, "avx512f")           \
    static constexpr clcheck::Screen sleef_##name =      \
        widest<each<Sleef_##name##_##accuracy>, name##_by_4, name##_by_8>;

template <clcheck::Screen ByOne, clcheck::Screen ByFour, clcheck::Screen ByEight>
static void widest(const double* in, double* out, size_t count) {
    if (count % 8 == 0 && __builtin_cpu_supports("avx512f")) return ByEight(in, out, count);
    (__builtin_cpu_supports("avx") ? ByFour : ByOne)(in, out, count);
}
#else
#define CLCHECK_SLEEF(name, accuracy)                    \
    extern "C" double Sleef_##name##_##accuracy(double); \
    static constexpr clcheck::Screen sleef_##name = each<Sleef_##name##_##accuracy>;
#endif

template <double (*Function)(double)>
static void each(const double* in, double* out, size_t count) {
    for (size_t index = 0; index < count; ++index) out[index] = Function(in[index]);
}

// The second word is the error in tenths of an ulp of a double.
CLCHECK_SLEEF(acos, u10)
CLCHECK_SLEEF(acosh, u10)
CLCHECK_SLEEF(asin, u10)
CLCHECK_SLEEF(asinh, u10)
CLCHECK_SLEEF(atan, u10)
CLCHECK_SLEEF(atanh, u10)
CLCHECK_SLEEF(cbrt, u10)
CLCHECK_SLEEF(cos, u35)
CLCHECK_SLEEF(cosh, u10)
CLCHECK_SLEEF(cospi, u05)
CLCHECK_SLEEF(erf, u10)
CLCHECK_SLEEF(erfc, u15)
CLCHECK_SLEEF(exp, u10)
CLCHECK_SLEEF(exp10, u10)
CLCHECK_SLEEF(exp2, u10)
CLCHECK_SLEEF(expm1, u10)
CLCHECK_SLEEF(log, u10)
CLCHECK_SLEEF(log10, u10)
CLCHECK_SLEEF(log1p, u10)
CLCHECK_SLEEF(log2, u10)
CLCHECK_SLEEF(sin, u35)
CLCHECK_SLEEF(sinh, u10)
CLCHECK_SLEEF(sinpi, u05)
CLCHECK_SLEEF(sqrt, u05)
CLCHECK_SLEEF(tan, u35)
CLCHECK_SLEEF(tanh, u10)
CLCHECK_SLEEF(tgamma, u10)

namespace clcheck {
namespace {

using std::numbers::pi;

// A function of the input and of another screen's value at it.
template <Screen Inner, double (*Finish)(double x, double inner)>
void derived(const double* in, double* out, size_t count) {
    for (size_t first = 0; first < count; first += screen_width) {
        std::array<double, screen_width> inner{};
        Inner(in + first, inner.data(), screen_width);
        for (size_t lane = 0; lane < screen_width; ++lane)
            out[first + lane] = Finish(in[first + lane], inner[lane]);
    }
}

double over_pi(double /*x*/, double angle) { return angle / pi; }
double reciprocal_of(double /*x*/, double value) { return 1 / value; }
double signed_as_input(double x, double value) { return value == 0 ? std::copysign(0.0, x) : value; }
double unsigned_zero(double /*x*/, double value) { return value == 0 ? 0.0 : value; }
// Where it underflows, SLEEF gives a zero of either sign, which would pass for an exact one.
double never_zero(double /*x*/, double value) { return value == 0 ? 0x1p-1000 : value; }

void tanpi(const double* in, double* out, size_t count) {
    for (size_t first = 0; first < count; first += screen_width) {
        std::array<double, screen_width> cosines{};
        derived<sleef_cospi, unsigned_zero>(in + first, cosines.data(), screen_width);
        derived<sleef_sinpi, signed_as_input>(in + first, out + first, screen_width);
        for (size_t lane = 0; lane < screen_width; ++lane) out[first + lane] /= cosines[lane];
    }
}

double recip(double x) { return 1 / x; }
double degrees(double x) { return x * (180 / pi); }
double radians(double x) { return x * (pi / 180); }

}  // namespace

Screen screen_named(std::string_view name) {
    static const std::map<std::string_view, Screen> screens = {
        {"acos", sleef_acos},
        {"acosh", sleef_acosh},
        {"acospi", derived<sleef_acos, over_pi>},
        {"asin", sleef_asin},
        {"asinh", sleef_asinh},
        {"asinpi", derived<sleef_asin, over_pi>},
        {"atan", sleef_atan},
        {"atanh", sleef_atanh},
        {"atanpi", derived<sleef_atan, over_pi>},
        {"cbrt", sleef_cbrt},
        {"cos", sleef_cos},
        {"cosh", sleef_cosh},
        {"cospi", derived<sleef_cospi, unsigned_zero>},
        {"degrees", each<degrees>},
        {"erf", sleef_erf},
        {"erfc", sleef_erfc},
        {"exp", sleef_exp},
        {"exp10", sleef_exp10},
        {"exp2", sleef_exp2},
        {"expm1", sleef_expm1},
        {"log", sleef_log},
        {"log10", sleef_log10},
        {"log1p", sleef_log1p},
        {"log2", sleef_log2},
        {"radians", each<radians>},
        {"recip", each<recip>},
        {"rsqrt", derived<sleef_sqrt, reciprocal_of>},
        {"sin", sleef_sin},
        {"sinh", sleef_sinh},
        {"sinpi", derived<sleef_sinpi, signed_as_input>},
        {"sqrt", sleef_sqrt},
        {"tan", sleef_tan},
        {"tanh", sleef_tanh},
        {"tanpi", tanpi},
        {"tgamma", derived<sleef_tgamma, never_zero>}};
    return screens.at(name);
}

}  // namespace clcheck

#endif
