#pragma once

#include "harness/rows/row.hpp"

// The operators that integers and floating values have in common.
namespace clcheck {

struct Comparison {
    const char* name;
    const char* symbol;
    // The built-in that does the same for floating values.
    const char* function;
    const char* anchor;
    bool (*holds)(std::partial_ordering);
};

inline constexpr std::array<Comparison, 6> comparisons = {{
    {"less", "<", "isless", "operators-relational", [](std::partial_ordering order) { return order < 0; }},
    {"greater", ">", "isgreater", "operators-relational",
     [](std::partial_ordering order) { return order > 0; }},
    {"less_equal", "<=", "islessequal", "operators-relational",
     [](std::partial_ordering order) { return order <= 0; }},
    {"greater_equal", ">=", "isgreaterequal", "operators-relational",
     [](std::partial_ordering order) { return order >= 0; }},
    {"equal", "==", "isequal", "operators-equality", [](std::partial_ordering order) { return order == 0; }},
    {"not_equal", "!=", "isnotequal", "operators-equality",
     [](std::partial_ordering order) { return order != 0; }},
}};

// What `select` and `?:` take for true.
inline bool selects(const Query& query, Scalar condition) {
    return query.overload.is_vector() ? condition.top_bit() : !condition.is_zero();
}

// Zeros, which chance alone makes rare.
inline void draw_zeros(const Overload& /*overload*/, std::span<Scalar> tuple, Random& random) {
    for (Scalar& value : tuple) value.bits &= random.one_in(3) ? mask_of(value.type) : 0;
}

inline void add_logical_operators(Suite& suite, const std::vector<Type>& types, unsigned sampling) {
    const auto add = [&](const char* name, const char* signature, const char* code) {
        return suite.builtin(name, signature)
            .over(types)
            .sampled(sampling)
            .written(code)
            .drawing(draw_zeros)
            .gives("1 where it holds, or -1 in a vector, and else 0");
    };
    suite.section("operators-logical");
    add("logical_and", "truth(gentype, gentype)", "$0 && $1")
        .also("truth(gentype, sgentype)")
        .also("truth(sgentype, gentype)")
        .exactly([](Scalar x, Scalar y) { return !x.is_zero() && !y.is_zero(); });
    add("logical_or", "truth(gentype, gentype)", "$0 || $1")
        .also("truth(gentype, sgentype)")
        .also("truth(sgentype, gentype)")
        .exactly([](Scalar x, Scalar y) { return !x.is_zero() || !y.is_zero(); });
    suite.section("operators-logical-unary");
    add("logical_not", "truth(gentype)", "!$0").exactly([](Scalar x) { return x.is_zero(); });
}

}  // namespace clcheck
