// The integer references against GMP. The models here share no code with them.
#include <gmpxx.h>

#include "tests/oracle/rows.hpp"

namespace clcheck {
namespace {

using Z = mpz_class;
using Maybe = std::optional<Z>;

Z power(unsigned long exponent) { return Z(1) << exponent; }
Z floor_mod(const Z& value, const Z& modulus) { return (value % modulus + modulus) % modulus; }

struct Kind {
    unsigned bits;
    bool has_sign;

    explicit Kind(Type type) : bits(bits_of(type)), has_sign(name_of(type)[0] != 'u') {}
    Kind(unsigned bits, bool has_sign) : bits(bits), has_sign(has_sign) {}
    Z low() const { return has_sign ? Z(-power(bits - 1)) : Z(0); }
    Z high() const { return low() + power(bits) - 1; }
    Z wrap(const Z& value) const { return floor_mod(value - low(), power(bits)) + low(); }
    Z clamp(const Z& value) const { return value < low() ? low() : value > high() ? high() : value; }
};

std::string digits(const Z& value, Kind kind) {
    return Z(floor_mod(value, power(kind.bits)) + power(kind.bits)).get_str(2).substr(1);
}
Z from_digits(const std::string& binary) { return Z("0" + binary, 2); }

std::vector<Z> arguments_of(const Query& query) {
    std::vector<Z> values;
    for (const Scalar value : query.arguments) values.push_back(Kind(value.type).wrap(Z(value.bits)));
    return values;
}

Maybe bitfield(const std::string& name, const std::vector<Z>& v, Kind kind) {
    if (v.rbegin()[1] + v.back() > kind.bits) return std::nullopt;
    const size_t count = v.back().get_ui();
    const size_t start = kind.bits - v.rbegin()[1].get_ui() - count;
    std::string base = digits(v[0], kind);
    if (name == "bitfield_insert")
        return from_digits(base.replace(start, count, digits(v[1], kind).substr(kind.bits - count)));
    const Z field = from_digits(base.substr(start, count));
    return count > 0 && name == "bitfield_extract_signed" ? Kind(count, true).wrap(field) : field;
}

Z dot(const std::string& name, const std::vector<Z>& v, Kind result) {
    Z sum = name.starts_with("dot_acc") ? v.back() : 0;
    const size_t signs = name.find("packed_") + 7;
    for (unsigned lane = 0; lane < 4; ++lane) {
        const auto byte = [&](size_t side) {
            return Kind(8, name[signs + side] == 's').wrap(v[side] >> (8 * lane));
        };
        sum += v.size() < 8 ? Z(byte(0) * byte(1)) : Z(v[lane] * v[lane + 4]);
    }
    return result.clamp(sum);
}

Maybe builtin(const std::string& name, std::vector<Z> v, Kind kind, Kind result) {
    if (name.starts_with("bitfield")) return bitfield(name, v, kind);
    if (name.starts_with("dot")) return dot(name, v, result);
    v.resize(3);
    const Z &x = v[0], &y = v[1], &z = v[2];
    std::string binary = digits(x, kind);
    if (name == "abs" || name == "abs_diff") return Z(abs(x - y));
    if (name == "add_sat") return kind.clamp(x + y);
    if (name == "sub_sat") return kind.clamp(x - y);
    if (name == "mad_sat") return kind.clamp(x * y + z);
    if (name == "hadd" || name == "rhadd") return Z((x + y + (name == "rhadd")) >> 1);
    if (name == "min") return std::min(x, y);
    if (name == "max") return std::max(x, y);
    if (name == "clamp") return y > z ? Maybe() : std::min(std::max(x, y), z);
    if (name == "mul_hi" || name == "mad_hi") return Z(((x * y) >> kind.bits) + z);
    if (name == "upsample") return Z(x * power(kind.bits) + y);
    if (name == "mul24" || name == "mad24") {
        const Kind narrow(24, kind.has_sign);
        return narrow.clamp(x) == x && narrow.clamp(y) == y ? Maybe(x * y + z) : Maybe();
    }
    if (name == "popcount") return Z(std::ranges::count(binary, '1'));
    if (name == "clz") return Z((binary + "1").find('1'));
    if (name == "rotate")
        return from_digits((binary + binary).substr(floor_mod(y, kind.bits).get_ui(), kind.bits));
    std::ranges::reverse(binary);
    if (name == "ctz") return Z((binary + "1").find('1'));
    EXPECT_EQ(name, "bit_reverse") << "there is no model of it";
    return from_digits(binary);
}

// The type that C99 and OpenCL C do the arithmetic in.
Kind operation_kind(const Query& query, size_t operands) {
    if (query.overload.is_vector()) return Kind(query.overload.gentype.element);
    Kind kind(32, true);
    for (const Scalar operand : query.arguments.first(std::min(operands, query.arguments.size()))) {
        const Kind own(operand.type);
        if (own.bits > kind.bits || (own.bits == kind.bits && !own.has_sign)) kind = own;
    }
    return kind;
}

Maybe operation(std::string name, const Query& query) {
    if (name.ends_with("_assign")) name.resize(name.size() - 7);
    const Kind kind = operation_kind(query, name.starts_with("shift") ? 1 : 2);
    std::vector<Z> v = arguments_of(query);
    v.resize(3);
    const Z x = kind.wrap(v[0]), y = kind.wrap(v[1]);
    const bool is_vector = query.overload.is_vector();
    const std::map<std::string, bool> truths = {{"less", x < y},
                                                {"greater", x > y},
                                                {"less_equal", x <= y},
                                                {"greater_equal", x >= y},
                                                {"equal", x == y},
                                                {"not_equal", x != y},
                                                {"logical_and", x != 0 && y != 0},
                                                {"logical_or", x != 0 || y != 0},
                                                {"logical_not", x == 0}};
    if (truths.contains(name)) return Z(truths.at(name) ? (is_vector ? -1 : 1) : 0);
    if (name == "conditional") return (is_vector ? digits(x, kind)[0] == '1' : x != 0) ? v[1] : v[2];
    if (name == "divide" || name == "remainder") {
        if (y == 0 || x / y > kind.high()) return std::nullopt;
        return name == "divide" ? Z(x / y) : Z(x % y);
    }
    if (name.starts_with("post_") && query.result == 0) return x;
    const unsigned long count = floor_mod(y, kind.bits).get_ui();
    return std::map<std::string, Z>{{"add", x + y},
                                    {"subtract", x - y},
                                    {"multiply", x * y},
                                    {"bitwise_and", x & y},
                                    {"bitwise_or", x | y},
                                    {"bitwise_xor", x ^ y},
                                    {"bitwise_not", -x - 1},
                                    {"shift_left", x << count},
                                    {"shift_right", x >> count},
                                    {"plus", x},
                                    {"negate", -x},
                                    {"pre_increment", x + 1},
                                    {"post_increment", x + 1},
                                    {"pre_decrement", x - 1},
                                    {"post_decrement", x - 1}}
        .at(name);
}

void expect_same(const Allowed& allowed, const Maybe& model) {
    if (!model) {
        ASSERT_FALSE(allowed.is_defined());
        ASSERT_NE(allowed.verdict(allowed.poison()), Verdict::Wrong);
        return;
    }
    const uint64_t bits = floor_mod(*model, power(bits_of(allowed.type()))).get_ui();
    ASSERT_EQ(allowed.verdict(bits), Verdict::Right) << describe(allowed) << " against " << model->get_str();
    ASSERT_NE(allowed.verdict(bits ^ 1), Verdict::Right);
}

TEST(Integers, BuiltinsAgreeWithGmp) {
    for (const Row* row : rows_of("integer")) {
        for_each_query(*row, 600, [&](const Query& query) {
            expect_same(row->oracle(query),
                        builtin(row->name, arguments_of(query), Kind(query.overload.gentype.element),
                                Kind(query.type())));
        });
    }
}

TEST(Integers, OperatorsAgreeWithGmp) {
    for (const Row* row : rows_of("operators")) {
        if (is_floating(row->types.front())) continue;
        for_each_query(*row, 100, [&](const Query& query) {
            expect_same(row->oracle(query), operation(row->name, query));
        });
    }
}

TEST(Integers, OnlyOverflowOfASignedTypeWarns) {
    const auto other = [](const Allowed& allowed) { return allowed.verdict(allowed.likely() ^ 1); };
    EXPECT_EQ(other(ask("operators.add.int", {0x7fffffff, 1})), Verdict::Doubtful);
    EXPECT_EQ(other(ask("operators.multiply.ushort", {0xffff, 0xffff})), Verdict::Doubtful);
    EXPECT_EQ(other(ask("operators.multiply.ushort4", {0xffff, 0xffff})), Verdict::Wrong);
    EXPECT_EQ(other(ask("operators.add.char", {127, 1})), Verdict::Wrong);
    EXPECT_EQ(other(ask("operators.add_assign.char", {127, 1})), Verdict::Doubtful);
    EXPECT_EQ(other(ask("operators.shift_left.int", {0x7fffffff, 1})), Verdict::Wrong);
    EXPECT_EQ(ask("operators.divide.char", {0x80, 0xff}).likely(), 128U);
    EXPECT_TRUE(ask("operators.divide.char2", {0x80, 0xff}).is_anything());
}

TEST(Integers, RandomInputsMakeEachOutcomeCommon) {
    const std::map<std::string, std::function<bool(uint64_t)>> outcomes = {
        {"integer.mad_sat.long.buffer",
         [](uint64_t bits) { return bits == INT64_MAX || bits == uint64_t{INT64_MAX} + 1; }},
        {"integer.add_sat.ulong.buffer", [](uint64_t bits) { return bits == UINT64_MAX; }},
        {"relational.any.int16.buffer", [](uint64_t bits) { return bits == 0; }},
        {"relational.all.int16.buffer", [](uint64_t bits) { return bits == 0; }},
        {"relational.isequal.double.buffer", [](uint64_t bits) { return bits == 0; }}};
    for (const auto& [id, holds] : outcomes) {
        std::array<size_t, 2> counts{};
        probe(id, [&, &holds = holds](const Probe& each) { ++counts[holds(each.expected)]; });
        EXPECT_GT(std::ranges::min(counts), 300U) << id;
    }
}

}  // namespace
}  // namespace clcheck
