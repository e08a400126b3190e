#include "harness/base/text.hpp"
#include "harness/rows/row.hpp"
#include "test_conformance/arithmetic.hpp"
#include "test_conformance/operators/batches.hpp"
#include "test_conformance/operators/comparisons.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

constexpr unsigned sampling = 2;

// The result in a type, of operands that are of that type.
using Operation = Allowed (*)(Type, Wide, Wide);

struct Operator {
    const char* name;
    const char* symbol;
    const char* anchor;
    Operation apply;
    // The count of a shift takes no part in the usual arithmetic conversions.
    bool is_shift = false;
};

bool has_quotient(Type type, Wide x, Wide y) { return y != 0 && fits(type, x / y); }

Allowed plain(Type type, Wide value) { return Allowed::bits(Scalar::from_integer(type, value)); }

unsigned shift_count(Type type, Wide count) { return static_cast<unsigned>(count) % bits_of(type); }

constexpr std::array<Operator, 10> operators = {{
    {"add", "+", "operators-arithmetic", [](Type type, Wide x, Wide y) { return wrapped(type, x + y); }},
    {"subtract", "-", "operators-arithmetic", [](Type type, Wide x, Wide y) { return wrapped(type, x - y); }},
    {"multiply", "*", "operators-arithmetic",
     [](Type type, Wide x, Wide y) { return wrapped(type, product(x, y)); }},
    {"divide", "/", "operators-arithmetic",
     [](Type type, Wide x, Wide y) {
         return has_quotient(type, x, y) ? plain(type, x / y) : Allowed::anything(type);
     }},
    {"remainder", "%", "operators-arithmetic",
     [](Type type, Wide x, Wide y) {
         return has_quotient(type, x, y) ? plain(type, x % y) : Allowed::anything(type);
     }},
    {"bitwise_and", "&", "operators-bitwise", [](Type type, Wide x, Wide y) { return plain(type, x & y); }},
    {"bitwise_or", "|", "operators-bitwise", [](Type type, Wide x, Wide y) { return plain(type, x | y); }},
    {"bitwise_xor", "^", "operators-bitwise", [](Type type, Wide x, Wide y) { return plain(type, x ^ y); }},
    {"shift_left", "<<", "operators-shift",
     [](Type type, Wide x, Wide y) { return plain(type, static_cast<uint64_t>(x) << shift_count(type, y)); },
     true},
    {"shift_right", ">>", "operators-shift",
     [](Type type, Wide x, Wide y) { return plain(type, x >> shift_count(type, y)); }, true},
}};

Wide operand(const Query& query, size_t index, Type type) {
    return Scalar::from_integer(type, query.arguments[index].integer()).integer();
}

Allowed evaluate(const Operator& each, const Query& query) {
    const Type type = common_type(std::span(query.overload.parameters).first(each.is_shift ? 1 : 2)).element;
    return each.apply(type, operand(query, 0, type), operand(query, 1, type));
}

// A result as it is after an assignment to the row's type.
Allowed assigned(const Allowed& result, Type type) {
    if (result.type() == type) return result;
    if (result.is_anything()) return Allowed::anything(type);
    Allowed allowed = truncated(type, Scalar{result.type(), result.likely()}.integer());
    return result.is_defined() ? allowed : allowed.or_undefined(result.doubt());
}

// With a scalar on either side of a vector, and between scalars of two types.
RowBuilder add_binary(Suite& suite, const std::string& name, std::string_view symbol,
                      std::string_view result) {
    return suite.builtin(name, text("{}(gentype, gentype)", result))
        .also(text("{}(gentype, sgentype)", result))
        .also(text("{}(gentype, uint)", result), {}, {1})
        .also(text("{}(gentype, long)", result), {}, {1})
        .over(integer_types)
        .sampled(sampling)
        .written(text("$0 {} $1", symbol))
        .gives(text("x {} y, after the promotions and conversions of its operands", symbol));
}

void add_arithmetic(Suite& suite) {
    for (const Operator& each : operators) {
        suite.section(each.anchor);
        RowBuilder row = add_binary(suite, each.name, each.symbol, each.is_shift ? "promoted" : "common");
        if (!each.is_shift) row.also("common(sgentype, gentype)");
        // Compilers rewrite these the most where an operand is constant.
        if (std::string_view("*/%<>").find(each.symbol[0]) != std::string_view::npos) row.sampled(1);
        row.exactly([&each](const Query& query) { return evaluate(each, query); })
            .in_batches([&each](Batch& batch) { operate_on_batch(batch, each.symbol[0]); });
    }
    suite.section("operators-assignment");
    for (const Operator& each : operators) {
        suite.builtin(text("{}_assign", each.name), "gentype(gentype, gentype)")
            .also("gentype(gentype, sgentype)")
            .over(integer_types)
            .family("compound_assignment")
            .sampled(sampling)
            .written("v", text("$T v = $0;\nv {}= $1;", each.symbol))
            .gives(text("x {} y, converted to the type of x", each.symbol))
            .exactly([&each](const Query& query) { return assigned(evaluate(each, query), query.type()); })
            .in_batches([&each](Batch& batch) { operate_on_batch(batch, each.symbol[0]); });
    }
}

void add_unary(Suite& suite) {
    const auto add = [&](const char* name, const char* symbol) {
        return suite.builtin(name, "promoted(gentype)")
            .over(integer_types)
            .sampled(sampling)
            .written(text("{}$0", symbol))
            .gives(text("{}x, after the promotion of x", symbol));
    };
    suite.section("operators-unary");
    add("plus", "+").exactly([](Wide x) { return x; });
    add("negate", "-").exactly([](Type type, Wide x) { return wrapped(type, -x); });
    suite.section("operators-bitwise");
    add("bitwise_not", "~").exactly([](Wide x) { return ~x; });

    suite.section("operators-prepost");
    for (const auto& [name, code, step] : {std::tuple("pre_increment", "++*$p", 1),
                                           {"pre_decrement", "--*$p", -1},
                                           {"post_increment", "(*$p)++", 1},
                                           {"post_decrement", "(*$p)--", -1}}) {
        const bool gives_old = code[0] == '(';
        suite.builtin(name, "gentype(gentype, gentype&)")
            .over(integer_types)
            .sampled(sampling)
            .written(code, "*$p = $0;")
            .gives(text("the {} value, and changes the variable by {}", gives_old ? "old" : "new", step))
            .exactly([gives_old, step = step](const Query& query, Wide x) {
                const Allowed changed =
                    assigned(wrapped(common_type(query.overload.parameters).element, x + step), query.type());
                if (!gives_old || query.result == 1) return changed;
                return changed.is_defined() ? plain(query.type(), x)
                                            : plain(query.type(), x).or_undefined(changed.doubt());
            });
    }
}

void add_conditions(Suite& suite) {
    for (const Comparison& each : comparisons) {
        suite.section(each.anchor);
        add_binary(suite, each.name, each.symbol, "truth")
            .also("truth(sgentype, gentype)")
            .exactly([&each](const Query& query) {
                const Type type = common_type(query.overload.parameters).element;
                return each.holds(operand(query, 0, type) <=> operand(query, 1, type));
            })
            .in_batches([&each](Batch& batch) {
                compare_batch(batch, {each.holds(0 <=> 1), each.holds(1 <=> 1), each.holds(1 <=> 0)});
            });
    }
    add_logical_operators(suite, integer_types, sampling);

    suite.section("operators-ternary-selection");
    suite.builtin("conditional", "promoted(gentype, gentype, gentype)")
        .also("promoted(gentype, gentype, sgentype)")
        .over(integer_types)
        .sampled(sampling)
        .written("$0 ? $1 : $2")
        .gives("a where c is not zero, or in a vector has its top bit set; else b")
        .exactly([](const Query& query, Scalar c, Wide a, Wide b) { return selects(query, c) ? a : b; });
}

}  // namespace

void add_operators(Catalogue& catalogue) {
    Suite suite("operators");
    add_arithmetic(suite);
    add_unary(suite);
    add_conditions(suite);
    suite.add_to(catalogue);
}

}  // namespace clcheck
