// The math functions that have an error bound. docs/floating-point.md explains the rules.
#include <map>
#include <numbers>

#include "harness/rows/coarse.hpp"
#include "test_conformance/math/estimates.hpp"
#include "test_conformance/math/functions.hpp"
#include "test_conformance/math/hard_inputs.hpp"
#include "test_conformance/math/native.hpp"
#include "test_conformance/math/screens.hpp"

namespace clcheck {
namespace {

using std::numbers::ln10;
using std::numbers::ln2;
using std::numbers::pi;

constexpr float heavy = 5;

// The bound under -cl-fast-relaxed-math, from the first argument's value and the ordinary bound.
using Relaxed = Tolerance (*)(double x, double ulps);

Tolerance as_ordinary(double /*x*/, double ulps) { return {ulps}; }
Tolerance coarse(double /*x*/, double /*ulps*/) { return {4096}; }
Tolerance derived(double /*x*/, double /*ulps*/) {
    return {8192, 0, "beyond 8192 ulp, which only a derived implementation may be"};
}
template <int Limit>
Tolerance derived_up_to(double x, double ulps) {
    return std::abs(x) <= Limit ? derived(x, ulps) : Tolerance{unbounded};
}
// Outside a bound's domain, for a result that is at most 1.
constexpr Tolerance roughly_absolute{1, 0x1p-4, grossly_wrong};
Tolerance periodic(double half_turns) {
    if (half_turns <= 1) return {1, 0x1p-11};
    return half_turns <= 64 ? roughly_absolute : Tolerance{unbounded};
}
Tolerance radians_near_zero(double x, double /*ulps*/) { return periodic(std::abs(x) / pi); }
Tolerance turns_near_zero(double x, double /*ulps*/) { return periodic(std::abs(x)); }
Tolerance growing(double x, double ulps) {
    if (std::abs(x) < 0x1p20) return {ulps + static_cast<int>(std::abs(2 * x))};
    return x < 0 ? roughly_absolute : Tolerance{unbounded};
}
Tolerance absolute_near_one(double x, double ulps) {
    return x >= 0.5 && x <= 2 ? Tolerance{1, 0x1p-21} : Tolerance{ulps};
}

auto unless_relaxed(Relaxed relaxed) {
    return [relaxed](const Query& query, double ulps) {
        return query.device.options.relaxed_math ? relaxed(query.arguments[0].real(), ulps) : Tolerance{ulps};
    };
}

bool where_zero(const Query& /*query*/, const Real& result) { return result.is_zero(); }
bool at_infinity(const Query& query, const Real& /*result*/) { return !query.arguments[0].is_finite(); }
bool at_zero(const Query& query, const Real& /*result*/) { return query.arguments[0].is_zero(); }

struct Unary {
    const char* name;
    MpfrUnary exact;
    Ulps ulps;
    Relaxed relaxed;
    Draw draw;
    std::function<bool(const Query&, const Real&)> is_prescribed{};
};

std::vector<Unary> unary_functions() {
    const Draw unit = one_of({between(-1, 1), around({-1, 1, -0.5, 0.5})});
    const Draw angle = one_of({draw_angle, between(-2 * pi, 2 * pi), around_multiples(pi / 4, 1e6)});
    const Draw turns = one_of({between(-2, 2), around_multiples(0.25, 0x1p56)});
    const Draw logarithm = one_of({around({1, 2, 0.5, std::numbers::sqrt2, 10, 1000}), between(0.5, 2)});
    const Draw slope = one_of({between(-4, 4), around({-1, 1})});
    const Draw hyperbolic = one_of({exponential(ln2), between(-3, 3)});
    return {
        {"acos", mpfr_acos, {2, 4, 4, 3}, coarse, unit, where_zero},
        {"acosh", mpfr_acosh, {2, 4, 4, 3}, derived, one_of({around({1, 2}), between(1, 4)})},
        {"acospi", mpfr_acospi, {2, 5, 5, 3}, derived, unit, where_zero},
        {"asin", mpfr_asin, {2, 4, 4, 3}, coarse, unit},
        {"asinh", mpfr_asinh, {2, 4, 4, 3}, derived, slope},
        {"asinpi", mpfr_asinpi, {2, 5, 5, 3}, derived, unit},
        {"atan", mpfr_atan, {2, 5, 5, 3}, coarse, slope},
        {"atanh", mpfr_atanh, {2, 5, 5, 3}, derived, unit},
        {"atanpi", mpfr_atanpi, {2, 5, 5, 3}, derived, slope},
        {"cbrt", mpfr_cbrt, {2, 2, 2, 2, 4}, derived, around({1, -8, 27, 0.125, 1000})},
        {"cos", mpfr_cos, {2, 4, 4}, radians_near_zero, angle},
        {"cosh", mpfr_cosh, {2, 4, 4, 3}, derived_up_to<88>, hyperbolic},
        {"cospi", mpfr_cospi, {2, 4, 4}, turns_near_zero, turns},
        {"erf", mpfr_erf, {4, 16, 16}, as_ordinary, between(-6, 6)},
        {"erfc", mpfr_erfc, {4, 16, 16}, as_ordinary, one_of({between(-3, 11), between(9, 28)}), at_infinity},
        {"exp",
         mpfr_exp,
         {2, 3, 3, 3, 4},
         growing,
         one_of({exponential(ln2), around_multiples(ln2 / 2, 2200)})},
        {"exp2", mpfr_exp2, {2, 3, 3, 3, 4}, growing, one_of({exponential(1), around_multiples(0.5, 2200)})},
        {"exp10",
         mpfr_exp10,
         {2, 3, 3, 3, 4},
         derived,
         one_of({exponential(ln2 / ln10), around_multiples(1, 330)}),
         at_infinity},
        {"expm1",
         mpfr_expm1,
         {2, 3, 3, 3, 4},
         derived,
         one_of({exponential(ln2), between(-2, 2), between(-40, 40)})},
        {"log", mpfr_log, {2, 3, 3, 3, 4}, absolute_near_one, logarithm},
        {"log2", mpfr_log2, {2, 3, 3, 3, 4}, absolute_near_one, logarithm},
        {"log10", mpfr_log10, {2, 3, 3, 3, 4}, absolute_near_one, logarithm},
        {"log1p", mpfr_log1p, {2, 2, 2, 3, 4}, derived, one_of({around({-1, -0.5, 1}), between(-1, 2)})},
        {"sin", mpfr_sin, {2, 4, 4}, radians_near_zero, angle},
        {"sinh", mpfr_sinh, {2, 4, 4, 3}, derived_up_to<88>, hyperbolic},
        {"sinpi", mpfr_sinpi, {2, 4, 4}, turns_near_zero, turns},
        {"tan", mpfr_tan, {2.5, 5, 5, 3}, derived, angle},
        {"tanh", mpfr_tanh, {2, 5, 5, 3}, derived, one_of({between(-1, 1), between(-20, 20)})},
        {"tanpi", mpfr_tanpi, {2, 6, 6, 3}, derived_up_to<1>, turns},
        {"tgamma",
         mpfr_gamma,
         {4, 16, 16},
         as_ordinary,
         one_of({between(-45, 36), between(-185, 172), around_multiples(1, 185)})},
    };
}

// The reciprocal of the square root, which keeps a zero's sign; MPFR's does not.
int reciprocal_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, rounding) : mpfr_rec_sqrt(result, x, rounding);
}

int reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_ui_div(result, 1, x, rounding);
}

Real positive_power(const Query& query) {
    const Scalar x = query.arguments[0];
    const Scalar y = query.arguments[1];
    const bool is_undefined = x.is_nan() || y.is_nan() || x.real() < 0 ||
                              (y.is_zero() && (x.is_zero() || !x.is_finite())) ||
                              (x.real() == 1 && !y.is_finite());
    return is_undefined ? Real{} : evaluate(mpfr_pow, Operand64({x.type, x.magnitude_bits()}), Operand64(y));
}

Real root(const Query& query) {
    return evaluate(mpfr_rootn_si, Operand64(query.arguments[0]),
                    static_cast<long>(query.arguments[1].integer()));
}

bool has_trivial_operand(const Query& query, const Real& /*result*/) {
    return query.arguments[0].is_zero() || query.arguments[1].is_zero() ||
           (is_floating(query.arguments[1].type) && query.arguments[0].real() == 1);
}

bool is_prescribed_for_pow(const Query& query, const Real& result) {
    return has_trivial_operand(query, result) || !query.arguments[0].is_finite() ||
           !query.arguments[1].is_finite();
}

Tolerance relaxed_power(const Query& query, double ulps) {
    if (!query.device.options.relaxed_math) return {ulps};
    const Scalar y = query.arguments[1];
    return query.arguments[0].top_bit() && is_floating(y.type) && magnitude(y) > 0x1p24 ? Tolerance{unbounded}
                                                                                        : derived(0, ulps);
}

bool is_within(Scalar value, double least, double most) {
    return magnitude(value) >= least && magnitude(value) <= most;
}

// The specification gives the domain for positive values, and the sign can hardly matter.
Tolerance for_division(const Query& query, double ulps) {
    const BuildOptions& options = query.device.options;
    if (options.rounds_divide_and_sqrt) return {correctly_rounded};
    const bool is_bounded = query.arguments.size() == 1 ? is_within(query.arguments[0], 0x1p-126, 0x1p126)
                                                        : is_within(query.arguments[0], 0x1p-62, 0x1p62) &&
                                                              is_within(query.arguments[1], 0x1p-62, 0x1p62);
    if (!options.relaxed_math || is_bounded) return {ulps};
    // Nearer to the ends of the range, a reciprocal or a step that refines it may overflow or be flushed.
    const bool is_moderate = is_within(query.arguments.front(), 0, 0x1p100) &&
                             is_within(query.arguments.back(), 0x1p-100, 0x1p100);
    return is_moderate ? Tolerance{0x1p19, 0, grossly_wrong} : Tolerance{unbounded};
}

class Functions {
  public:
    explicit Functions(Suite& suite) : suite_(suite) {}

    RowBuilder add(const std::string& name, const char* signature, const Approximation& function,
                   const Draw& draw) {
        listed_[name] = {signature, function, draw};
        return suite_.builtin(name, signature)
            .over(floating_types)
            .costs(heavy)
            .within(function)
            .estimated(estimate_named(name))
            .drawing(draw);
    }

    // For the forms that exist only with a prefix.
    void note(const std::string& name, const char* signature, const Approximation& function,
              const Draw& draw) {
        listed_[name] = {signature, function, draw};
    }

    void add_prefixed(const std::string& name) {
        auto [signature, function, draw] = listed_.at(name);
        add_native(suite_, name, signature, function.exact);
        const bool is_periodic = name == "sin" || name == "cos" || name == "tan";
        function.ulps = {8192, 8192, 8192};
        function.tolerance = [is_periodic](const Query& query, double ulps) {
            const char* doubt =
                "beyond 8192 ulp; the relaxed table leaves it out, but it is to behave as its plain twin "
                "does";
            return Tolerance{is_periodic && magnitude(query.arguments[0]) > 0x1p16 ? unbounded : ulps, 0,
                             query.device.options.relaxed_math ? doubt : nullptr};
        };
        suite_.builtin("half_" + name, signature)
            .over({Type::Float})
            .family("half_math")
            .costs(heavy)
            .within(function)
            .estimated(estimate_named(name))
            .drawing(draw)
            .always_flushes();
    }

  private:
    Suite& suite_;
    std::map<std::string, std::tuple<const char*, Approximation, Draw>> listed_;
};

void add_powers(Functions& table) {
    constexpr Ulps ulps{4, 16, 16, 5};
    const Specials exponents = [](const Overload&, size_t argument, std::vector<Scalar>& values) {
        for (const int exponent : {-3, 4, -4, 5}) {
            if (argument == 1) values.push_back(Scalar::from_integer(Type::Int, exponent));
        }
    };
    table.add("pow", two_arguments, {ulps, by(mpfr_pow), nullptr, relaxed_power, is_prescribed_for_pow},
              draw_power);
    table.add("powr", two_arguments, {ulps, positive_power, nullptr, relaxed_power, has_trivial_operand},
              draw_power);
    table
        .add("pown", "gentype(gentype, intn)",
             {ulps, by(mpfr_pow), nullptr, relaxed_power, has_trivial_operand}, draw_power)
        .specials(exponents);
    table.add("rootn", "gentype(gentype, intn)", {ulps, root, nullptr, relaxed_power, at_zero}, draw_root)
        .specials(exponents);

    const auto for_sqrt = [](const Query& query, double listed) {
        return Tolerance{query.device.options.rounds_divide_and_sqrt ? correctly_rounded : listed};
    };
    table
        .add("sqrt", one_argument,
             {{1.5, 3, correctly_rounded, 1.5, 4}, by(mpfr_sqrt), screen_named("sqrt"), for_sqrt},
             draw_square)
        .costs(1)
        .has_rounded_variant();
    table
        .add("rsqrt", one_argument,
             {{1, 2, 2, 1, 4}, by(reciprocal_root), screen_named("rsqrt"), {}, never_prescribed}, draw_square)
        .costs(1);
    table.add("hypot", two_arguments, {{2, 4, 4, 3}, by(mpfr_hypot)}, draw_like_sizes);
}

}  // namespace

Approximation division() {
    const Evaluation quotient = [](const Query& query) {
        return query.arguments.size() == 1 ? by(reciprocal)(query) : by(mpfr_div)(query);
    };
    return {{1, 2.5, correctly_rounded, 1, 3}, quotient, nullptr, for_division, never_prescribed};
}

void add_approximated_functions(Suite& suite) {
    suite.section("relative-error-as-ulps");
    Functions table(suite);
    std::map<std::string_view, Approximation> unaries;
    for (const Unary& each : unary_functions()) {
        unaries[each.name] = {each.ulps, by(each.exact), screen_named(each.name),
                              unless_relaxed(each.relaxed), each.is_prescribed};
        table.add(each.name, one_argument, unaries[each.name], each.draw);
    }
    const std::array both = {unaries.at("sin"), unaries.at("cos")};
    suite.builtin("sincos", "gentype(gentype, gentype*)")
        .over(floating_types)
        .costs(2 * heavy)
        .drawing(one_of({draw_angle, between(-2 * pi, 2 * pi)}))
        .gives("the sine and the cosine, each within the bound of sin and cos")
        .exactly([both](const Query& query) { return both[query.result].allowed(query); })
        .shortcut(
            [both, estimates = std::array{estimate_named("sin"), estimate_named("cos")}](const Query& query) {
                return both[query.result].near(query, estimates[query.result](query));
            })
        .same_for_vectors();
    table.add("atan2", two_arguments, {{2, 6, 6, 3}, by(mpfr_atan2), nullptr, unless_relaxed(derived)},
              draw_like_sizes);
    table.add("atan2pi", two_arguments, {{2, 6, 6, 3}, by(mpfr_atan2pi), nullptr, unless_relaxed(derived)},
              draw_like_sizes);
    add_powers(table);

    suite.section("table-builtin-half-native-math");
    Approximation screened_reciprocal = division();
    screened_reciprocal.screen = screen_named("recip");
    table.note("divide", two_arguments, division(), draw_quotient);
    table.note("recip", one_argument, screened_reciprocal, around({0x1p126, 0x1p127, 0x1p-126, 1}));
    for (const char* name : {"cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "recip",
                             "rsqrt", "sin", "sqrt", "tan"})
        table.add_prefixed(name);
}

}  // namespace clcheck
