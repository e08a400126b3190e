#include "harness/base/text.hpp"
#include "test_conformance/math/estimates.hpp"
#include "test_conformance/math/functions.hpp"
#include "test_conformance/math/hard_inputs.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {

void add_math(Catalogue& catalogue) {
    Suite suite("math", Suite::WithMathOptions);
    // As many as the CTS's mode -w takes.
    suite.values_in_full(uint64_t{1} << 24);
    add_approximated_functions(suite);
    add_exact_functions(suite);
    suite.add_to(catalogue);
    add_floating_macros(catalogue);
}

void add_floating_operators(Catalogue& catalogue) {
    Suite suite("operators", Suite::WithMathOptions);
    suite.section("relative-error-as-ulps");
    const auto add = [&](const std::string& name, const char* symbol, const Approximation& function,
                         const Draw& draw) {
        suite.builtin(name + "_assign", two_arguments)
            .over(floating_types)
            .family("compound_assignment")
            .sampled(3)
            .written("v", text("$T v = $0;\nv {}= $1;", symbol))
            .within(function)
            .estimated(estimate_named(name))
            .drawing(draw);
        return suite.builtin(name, two_arguments)
            .also("gentype(gentype, sgentype)")
            .also("gentype(sgentype, gentype)")
            .over(floating_types)
            .written(text("$0 {} $1", symbol))
            .within(function)
            .estimated(estimate_named(name))
            .drawing(draw);
    };
    add("add", "+", {always_rounded, by(mpfr_add)}, draw_sum);
    add("subtract", "-", {always_rounded, by(mpfr_sub)}, draw_sum);
    add("multiply", "*", {always_rounded, by(mpfr_mul)}, draw_product);
    add("divide", "/", division(), draw_quotient).has_rounded_variant();
    suite.builtin("reciprocal", one_argument)
        .over(floating_types)
        .written("($S)1 / $0")
        .within(division())
        .estimated(estimate_named("recip"))
        .has_rounded_variant();
    suite.section("operators-unary");
    suite.builtin("negate", one_argument)
        .over(floating_types)
        .written("-$0")
        .gives("x with the other sign")
        .exactly([](Scalar x) { return x.negated(); });
    suite.builtin("plus", one_argument).over(floating_types).written("+$0").gives("x").exactly([](Scalar x) {
        return x;
    });
    suite.add_to(catalogue);
}

}  // namespace clcheck
