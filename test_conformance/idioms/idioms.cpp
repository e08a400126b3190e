#include <cmath>

#include "harness/base/text.hpp"
#include "harness/teams/team.hpp"
#include "test_conformance/idioms/idiom.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

constexpr unsigned sampling = 8;

// A function with the terms that the statements use.
Code code_for(const Idiom& idiom, const Overload& overload) {
    const Type type = overload.gentype.element;
    const Type with_sign = signed_of(type);
    std::string terms = "    typedef $T U;\n";
    const auto define = [&](std::string_view word, const std::string& line) {
        terms += has_word(idiom.statements, word) ? text("    {};\n", line) : "";
    };
    define("S", text("typedef {} S", name_of(with_sign)));
    define("P", text("typedef {} P", name_of(std::max(type, Type::UInt))));
    for (const bool is_signed : {false, true}) {
        const char* name = is_signed ? "SW" : "W";
        if (size_of(type) < 8)
            define(name, text("typedef {} {}", name_of(integer_type(2 * size_of(type), is_signed)), name));
    }
    define("N", text("const uint N = {}", bits_of(type)));
    for (const auto& [name, value] : {std::pair("ONE", Scalar{type, 1}),
                                      {"TOP", {type, top_bit_of(type)}},
                                      {"ALL", {type, mask_of(type)}},
                                      {"MIN", {with_sign, top_bit_of(type)}},
                                      {"MAX", {with_sign, top_bit_of(type) - 1}}})
        define(name, text("const {} {} = {}", name_of(value.type), name, literal_of(value)));
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    for (const char operand : std::string_view("xyz").substr(0, overload.parameters.size())) {
        define(text("s{}", operand), text("const {0} s{1} = as_{0}({1})", name_of(with_sign), operand));
        arguments.push_back(text("${}", parameters.size()));
        parameters.push_back(text("$T {}", operand));
    }
    return {text("{}_$T({})", idiom.name, join(arguments, ", ")), "",
            text("static $T {}_$T({}) {{\n{}    {}\n}}", idiom.name, join(parameters, ", "), terms,
                 replace_all(idiom.statements, "as_S", text("as_{}", name_of(with_sign))))};
}

// Small counts, and neighbours of the multiples of a small number, where division by a constant goes wrong.
void draw_edges(const Overload& overload, std::span<Scalar> tuple, Random& random) {
    const Type type = overload.gentype.element;
    const uint64_t divisor = random.pick(std::array{3, 5, 6, 7, 10, 19, 60, 100, 127});
    const bool is_negative = random.one_in(2);
    const uint64_t multiple =
        (is_negative ? top_bit_of(type) : mask_of(type)) / divisor * divisor - random.below(3) * divisor;
    if (random.one_in(2))
        tuple[0] =
            Scalar::from_integer(type, (is_negative ? -Wide{multiple} : multiple) + random.between(-1, 1));
    if (tuple.size() > 1) tuple.back() = Scalar::from_integer(type, random.below(2 * bits_of(type) + 2));
}

// What is right for real numbers, or where there is no NaN and one zero, is not right for these.
void add_floating_idioms(Suite& suite) {
    const auto add = [&](const char* name, bool is_binary, const char* expression) {
        return suite.builtin(name, is_binary ? "gentype(gentype, gentype)" : "gentype(gentype)")
            .over(floating_types, {1})
            .family("floating_idioms")
            .sampled(3)
            .written(expression)
            .gives("what the expression says in IEEE 754");
    };
    add("select_smaller", true, "$0 < $1 ? $0 : $1").exactly([](double x, double y) {
        return x < y ? x : y;
    });
    add("select_larger", true, "$0 >= $1 ? $0 : $1").exactly([](double x, double y) {
        return x >= y ? x : y;
    });
    add("select_not_smaller", true, "!($0 < $1) ? $0 : $1").exactly([](double x, double y) {
        return !(x < y) ? x : y;
    });
    add("select_if_equal", true, "$0 == $1 ? $1 : $0").exactly([](double x, double y) {
        return x == y ? y : x;
    });
    add("select_magnitude", false, "$0 < 0 ? -$0 : $0").exactly([](double x) { return x < 0 ? -x : x; });
    add("select_positive", false, "$0 > 0 ? $0 : ($T)0").exactly([](double x) { return x > 0 ? x : 0.0; });
    add("select_unit_range", false, "$0 > 1 ? ($T)1 : $0 < 0 ? ($T)0 : $0").exactly([](double x) {
        return x > 1 ? 1.0 : x < 0 ? 0.0 : x;
    });
    // An embedded device may give +0 for any zero of arithmetic.
    const auto computed = [](const Query& query, double value) {
        Allowed allowed = Allowed::value(Scalar::from_real(query.type(), value));
        return query.device.embedded && value == 0 ? allowed.add_zeros() : allowed;
    };
    add("add_zero", false, "$0 + ($T)0").exactly([=](const Query& query, double x) {
        return computed(query, x + 0.0);
    });
    add("multiply_by_zero", false, "$0 * ($T)0").exactly([=](const Query& query, double x) {
        return computed(query, x * 0.0);
    });
    add("subtract_from_zero", false, "($T)0 - $0").exactly([=](const Query& query, double x) {
        return computed(query, 0.0 - x);
    });
    add("subtract_itself", false, "$0 - $0").exactly([](double x) {
        return std::isfinite(x) ? 0.0 : std::nan("");
    });
}

}  // namespace

void add_family(Suite& suite, const std::string& family, const std::vector<Idiom>& idioms, float cost) {
    for (const Idiom& idiom : idioms) {
        const auto has = [&](std::string_view plain, std::string_view with_sign) {
            return has_word(idiom.statements, plain) || has_word(idiom.statements, with_sign);
        };
        const size_t arity = has("z", "sz") ? 3 : has("y", "sy") ? 2 : 1;
        std::vector<Type> types = {Type::UChar, Type::UShort, Type::UInt, Type::ULong};
        if (idiom.evaluate.back() == nullptr) types.pop_back();
        RowBuilder row =
            suite.builtin(idiom.name, std::array{"gentype(gentype)", "gentype(gentype, gentype)",
                                                 "gentype(gentype, gentype, gentype)"}[arity - 1]);
        row.over(types, {1})
            .family(family)
            .sampled(sampling)
            .costs(cost)
            .drawing(draw_edges)
            .gives("what its statements say in C99")
            .written([idiom](const Overload& overload) { return code_for(idiom, overload); })
            .exactly([evaluate = idiom.evaluate](const Query& query) {
                const auto operand = [&](size_t index) {
                    return index < query.arguments.size() ? query.arguments[index].bits : 0;
                };
                return evaluate[std::countr_zero(size_of(query.type()))](operand(0), operand(1), operand(2));
            });
        if (idiom.evaluate.back() == nullptr) row.widens();
    }
}

void add_idioms(Catalogue& catalogue) {
    Suite suite("idioms");
    suite.section("operators");
    add_bit_idioms(suite);
    add_arithmetic_idioms(suite);
    add_loop_idioms(suite);
    add_floating_idioms(suite);
    suite.add_to(catalogue);
}

}  // namespace clcheck
