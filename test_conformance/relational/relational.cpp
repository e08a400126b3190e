#include <algorithm>

#include "harness/base/text.hpp"
#include "test_conformance/operators/comparisons.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

RowBuilder add_test(Suite& suite, const char* name, const char* signature, std::string_view condition) {
    return suite.builtin(name, signature)
        .over(floating_types)
        .gives(text("1 where {}, or -1 in a vector, and else 0", condition));
}

void add_tests(Suite& suite) {
    constexpr const char* unary = "truth(gentype)";
    constexpr const char* binary = "truth(gentype, gentype)";
    for (const Comparison& each : comparisons) {
        const auto holds = [&each](double x, double y) { return each.holds(x <=> y); };
        const std::string condition = text("x {} y", each.symbol);
        suite.section(each.anchor);
        add_test(suite, each.name, binary, condition)
            .also("truth(gentype, sgentype)")
            .also("truth(sgentype, gentype)")
            .written(text("$0 {} $1", each.symbol))
            .exactly(holds);
        suite.section("relational-functions");
        add_test(suite, each.function, binary, condition).exactly(holds);
    }
    add_test(suite, "islessgreater", binary, "x < y or x > y").exactly([](double x, double y) {
        return x < y || x > y;
    });
    add_test(suite, "isordered", binary, "neither is a NaN").exactly([](Scalar x, Scalar y) {
        return !x.is_nan() && !y.is_nan();
    });
    add_test(suite, "isunordered", binary, "either is a NaN").exactly([](Scalar x, Scalar y) {
        return x.is_nan() || y.is_nan();
    });
    add_test(suite, "isfinite", unary, "x is finite").exactly([](Scalar x) { return x.is_finite(); });
    add_test(suite, "isinf", unary, "x is infinite").exactly([](Scalar x) {
        return !x.is_finite() && !x.is_nan();
    });
    add_test(suite, "isnan", unary, "x is a NaN").exactly([](Scalar x) { return x.is_nan(); });
    add_test(suite, "isnormal", unary, "x is normal").exactly([](Scalar x) {
        return x.is_finite() && !x.is_zero() && !x.is_subnormal();
    });
    add_test(suite, "signbit", unary, "the sign bit is set").exactly([](const Query& query, Scalar x) {
        Allowed allowed = query.truth(x.top_bit());
        return x.is_signalling() ? allowed.add(query.truth(!x.top_bit())) : allowed;
    });
}

// All top bits alike, or all but one.
void draw_top_bits(const Overload& overload, std::span<Scalar> lanes, Random& random) {
    const uint64_t top = top_bit_of(overload.gentype.element);
    const uint64_t common = random.one_in(2) ? top : 0;
    for (Scalar& lane : lanes) lane.bits = (lane.bits & ~top) | common;
    if (random.one_in(2)) lanes[random.below(lanes.size())].bits ^= top;
}

Allowed bitselect(Scalar a, Scalar b, Scalar c) {
    const Scalar selected{a.type, (a.bits & ~c.bits) | (b.bits & c.bits)};
    // A signalling NaN may have become a quiet one on its way in.
    if (a.is_signalling() || b.is_signalling() || c.is_signalling())
        return Allowed::copy_of(selected).or_warn(
            "the bits of a signalling NaN changed, which need not be supported");
    return Allowed::copy_of(selected);
}

void add_selections(Suite& suite) {
    suite.builtin("any", "int(gentype)")
        .over(signed_types)
        .mixes_lanes()
        .drawing(draw_top_bits)
        .gives("1 if any lane has its top bit set, else 0")
        .exactly(
            [](const Query& query) { return int{std::ranges::any_of(query.arguments, &Scalar::top_bit)}; });
    suite.builtin("all", "int(gentype)")
        .over(signed_types)
        .mixes_lanes()
        .drawing(draw_top_bits)
        .gives("1 if every lane has its top bit set, else 0")
        .exactly(
            [](const Query& query) { return int{std::ranges::all_of(query.arguments, &Scalar::top_bit)}; });
    suite.builtin("bitselect", "gentype(gentype, gentype, gentype)")
        .over(all_types)
        .moves_bits()
        .gives("each bit of b where that of c is set, else that of a")
        .exactly(bitselect);
    suite.builtin("select", "gentype(gentype, gentype, igentype)")
        .also("gentype(gentype, gentype, ugentype)")
        .over(all_types)
        .moves_bits()
        .gives("b where c is not zero, or in a vector has its top bit set; else a")
        .exactly([](const Query& query, Scalar a, Scalar b, Scalar c) {
            return Allowed::copy_of(selects(query, c) ? b : a);
        });
    suite.section("operators-ternary-selection");
    suite.builtin("conditional", "gentype(igentype, gentype, gentype)")
        .over(floating_types)
        .moves_bits()
        .written("$0 ? $1 : $2")
        .gives("a where c is not zero, or in a vector has its top bit set; else b")
        .exactly([](const Query& query, Scalar c, Scalar a, Scalar b) {
            return Allowed::copy_of(selects(query, c) ? a : b);
        });
}

}  // namespace

void add_relational(Catalogue& catalogue) {
    Suite suite("relational");
    add_tests(suite);
    add_selections(suite);
    add_logical_operators(suite, floating_types, 1);
    suite.add_to(catalogue);
}

}  // namespace clcheck
