// The range and the accuracy of a native_ function are implementation-defined, so it can only warn.
#include "test_conformance/math/native.hpp"

#include <map>
#include <numbers>

#include "harness/rows/coarse.hpp"
#include "harness/values/inputs.hpp"

namespace clcheck {
namespace {

// Of one argument's magnitude.
struct Span {
    double least;
    double most;
    bool has_negatives;

    bool holds(Scalar x) const {
        return magnitude(x) >= least && magnitude(x) <= most && (has_negatives || !x.top_bit());
    }

    Scalar draw(Random& random) const {
        const int top = binade_of(Scalar::from_real(Type::Float, most));
        const int bottom = least == 0 ? top - 6 : binade_of(Scalar::from_real(Type::Float, least));
        const Scalar x = random_in_binade(Type::Float, random.between(bottom, top), random);
        return has_negatives || !x.top_bit() ? x : x.negated();
    }
};

// Where even a small hardware approximation is of use.
struct Domain {
    std::vector<Span> arguments;
    // Zero where hardware keeps an absolute error near the function's roots, and not a relative one.
    int least_binade = no_binade;
};

const Domain& domain_of(const std::string& name) {
    constexpr Span angle{0, std::numbers::pi, true};
    constexpr Span exponent{0, 16, true};
    constexpr Span positive{0x1p-32, 0x1p32, false};
    constexpr Span nonzero{0x1p-32, 0x1p32, true};
    static const std::map<std::string, Domain> domains = {{"cos", {{angle}, 0}},
                                                          {"sin", {{angle}, 0}},
                                                          {"tan", {{{0, 1.25, true}}, 0}},
                                                          {"exp", {{exponent}}},
                                                          {"exp2", {{exponent}}},
                                                          {"exp10", {{exponent}}},
                                                          {"log", {{positive}, 0}},
                                                          {"log2", {{positive}, 0}},
                                                          {"log10", {{positive}, 0}},
                                                          {"powr", {{{0x1p-8, 0x1p8, false}, {0, 4, true}}}},
                                                          {"divide", {{nonzero, nonzero}}},
                                                          {"recip", {{nonzero}}},
                                                          {"rsqrt", {{positive}}},
                                                          {"sqrt", {{positive}}}};
    return domains.at(name);
}

}  // namespace

void add_native(Suite& suite, const std::string& name, const char* signature, const Evaluation& exact) {
    const Domain& domain = domain_of(name);
    suite.builtin("native_" + name, signature)
        .over({Type::Float})
        .family("native_math")
        .costs(2)
        .unbounded()
        .gives("any result, but for moderate arguments it should be near the exact one")
        .drawing([&domain](const Overload&, std::span<Scalar> tuple, Random& random) {
            for (size_t index = 0; index < tuple.size(); ++index)
                tuple[index] = domain.arguments[index].draw(random);
        })
        .exactly([&domain, exact](const Query& query) {
            for (size_t index = 0; index < query.arguments.size(); ++index) {
                if (!domain.arguments[index].holds(query.arguments[index]))
                    return Allowed::anything(Type::Float);
            }
            return roughly(exact(query), Type::Float, domain.least_binade);
        })
        .same_for_vectors();
}

}  // namespace clcheck
