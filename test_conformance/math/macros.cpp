#include "harness/base/text.hpp"
#include "harness/steps/expressions.hpp"
#include "test_conformance/math/functions.hpp"

namespace clcheck {
namespace {

std::vector<std::pair<const char*, Real>> constants() {
    const auto number = [](int value) { return Scalar::from_integer(Type::Int, value); };
    const Operand64 one(number(1));
    const Operand64 two(number(2));
    const Operand64 ten(number(10));
    const Working pi;
    const Working ln2;
    const Working ln10;
    const Working root_of_pi;
    mpfr_const_pi(pi, MPFR_RNDN);
    mpfr_const_log2(ln2, MPFR_RNDN);
    mpfr_log(ln10, ten, MPFR_RNDN);
    mpfr_sqrt(root_of_pi, pi, MPFR_RNDN);
    return {{"E", evaluate(mpfr_exp, one)},
            {"LOG2E", evaluate(mpfr_div, one, ln2)},
            {"LOG10E", evaluate(mpfr_div, one, ln10)},
            {"LN2", evaluate(mpfr_log, two)},
            {"LN10", evaluate(mpfr_log, ten)},
            {"PI", evaluate(mpfr_div, pi, one)},
            {"PI_2", evaluate(mpfr_div, pi, two)},
            {"PI_4", evaluate(mpfr_div, pi, Operand64(number(4)))},
            {"1_PI", evaluate(mpfr_div, one, pi)},
            {"2_PI", evaluate(mpfr_div, two, pi)},
            {"2_SQRTPI", evaluate(mpfr_div, two, root_of_pi)},
            {"SQRT2", evaluate(mpfr_sqrt, two)},
            {"SQRT1_2", evaluate(mpfr_rec_sqrt, two)}};
}

struct Spelling {
    Type type;
    const char* prefix;
    const char* suffix;
    int digits;
    int max_10_exponent;
    int min_10_exponent;
};

}  // namespace

void add_floating_macros(Catalogue& catalogue) {
    std::vector<Expression> macros;
    const auto add = [&](const std::string& name, const Allowed& allowed, Type about) {
        macros.push_back({case_id("math", name, name_of(allowed.type()), "literal"), name, allowed, about});
    };
    const auto integer = [](Wide value) { return Allowed::bits(Scalar::from_integer(Type::Int, value)); };
    const auto values = constants();
    for (const Spelling& each :
         {Spelling{Type::Half, "HALF", "_H", 3, 4, -4}, Spelling{Type::Float, "FLT", "_F", 6, 38, -37},
          Spelling{Type::Double, "DBL", "", 15, 308, -307}}) {
        const Type type = each.type;
        const Format format = format_of(type);
        for (const auto& [name, value] : {std::pair("DIG", each.digits),
                                          {"MANT_DIG", format.fraction_bits + 1},
                                          {"MAX_10_EXP", each.max_10_exponent},
                                          {"MAX_EXP", format.max_exponent + 1},
                                          {"MIN_10_EXP", each.min_10_exponent},
                                          {"MIN_EXP", format.min_exponent() + 1}}) {
            add(text("{}_{}", each.prefix, name), integer(value), type);
        }
        if (type != Type::Double) add(text("{}_RADIX", each.prefix), integer(2), type);
        for (const auto& [name, bits] :
             {std::pair("MAX", format.infinity() - 1),
              {"MIN", format.min_normal()},
              {"EPSILON", format.one() - format.fraction_bits * format.min_normal()}}) {
            add(text("{}_{}", each.prefix, name), Allowed::bits({type, bits}), type);
        }
        for (const auto& [name, value] : values) {
            const Allowed neighbours = Allowed(type).add_between(value.rounded(type, Rounding::Down),
                                                                 value.rounded(type, Rounding::Up));
            add(text("M_{}{}", name, each.suffix),
                Allowed::bits(value.rounded(type))
                    .add_doubtful(neighbours, "within the type's precision, but not the nearest value"),
                type);
        }
    }
    const Format single = format_of(Type::Float);
    for (const auto& [name, bits] : {std::pair("MAXFLOAT", single.infinity() - 1),
                                     {"HUGE_VALF", single.infinity()},
                                     {"INFINITY", single.infinity()},
                                     {"NAN", single.nan()}}) {
        add(name, Allowed::value({Type::Float, bits}), Type::Float);
    }
    add("HUGE_VAL", Allowed::value({Type::Double, format_of(Type::Double).infinity()}), Type::Double);
    const Wide most = max_of(Type::Int);
    add("FP_ILOGB0", integer(-most - 1).add(integer(-most)), Type::Int);
    add("FP_ILOGBNAN", integer(-most - 1).add(integer(most)), Type::Int);
    add_expressions(catalogue, "macros",
                    {"floating-point-macros-and-pragmas", "the macros have the values that are listed"},
                    std::move(macros));
}

}  // namespace clcheck
