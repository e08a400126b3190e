#include "test_conformance/language/value.hpp"

#include <algorithm>
#include <bit>

#include "harness/base/text.hpp"
#include "harness/values/scalar.hpp"

namespace clcheck::forms {
namespace {

struct Operator {
    std::string_view symbol;
    uint32_t (*apply)(uint32_t, uint32_t);
};

constexpr std::array<Operator, 11> operators = {{
    {"+", [](uint32_t x, uint32_t y) { return x + y; }},
    {"-", [](uint32_t x, uint32_t y) { return x - y; }},
    {"*", [](uint32_t x, uint32_t y) { return x * y; }},
    {"/", [](uint32_t x, uint32_t y) { return x / y; }},
    {"%", [](uint32_t x, uint32_t y) { return x % y; }},
    {"^", [](uint32_t x, uint32_t y) { return x ^ y; }},
    {"&", [](uint32_t x, uint32_t y) { return x & y; }},
    {">>", [](uint32_t x, uint32_t y) { return x >> y % 32; }},
    {"<", [](uint32_t x, uint32_t y) -> uint32_t { return x < y; }},
    {"==", [](uint32_t x, uint32_t y) -> uint32_t { return x == y; }},
    {"!=", [](uint32_t x, uint32_t y) -> uint32_t { return x != y; }},
}};

// Spreads a number over both halves of 64 bits.
constexpr uint64_t spreader = 0x9e3779b97f4a7c15;

}  // namespace

Value::Value(size_t literal) : code(text("{}u", literal)), number(static_cast<uint32_t>(literal)) {}

Value::Value(std::string code, Kind kind, uint32_t number, std::vector<Value> operands)
    : code(std::move(code)), kind(kind), number(number), operands(std::move(operands)) {}

Value binary(const Value& left, std::string_view symbol, const Value& right) {
    const auto found = std::ranges::find(operators, symbol, &Operator::symbol);
    return {text("({} {} {})", left.code, symbol, right.code),
            Value::Kind::Operator,
            static_cast<uint32_t>(found - operators.begin()),
            {left, right}};
}

uint32_t operate(uint32_t operation, uint32_t left, uint32_t right) {
    return operators.at(operation).apply(left, right);
}

Value operator+(const Value& left, const Value& right) { return binary(left, "+", right); }
Value operator*(const Value& left, const Value& right) { return binary(left, "*", right); }
Value operator%(const Value& left, const Value& right) { return binary(left, "%", right); }
Value operator^(const Value& left, const Value& right) { return binary(left, "^", right); }
Value operator&(const Value& left, const Value& right) { return binary(left, "&", right); }

Value choice(const Value& condition, const Value& chosen, const Value& otherwise) {
    return {text("({} ? {} : {})", condition.code, chosen.code, otherwise.code),
            Value::Kind::Choice,
            0,
            {condition, chosen, otherwise}};
}

Value both(const Value& left, const Value& right) {
    return spelt(text("({} && {})", left.code, right.code), choice(left, right, 0));
}

Value either(const Value& left, const Value& right) {
    return spelt(text("({} || {})", left.code, right.code), choice(left, 1, right));
}

Value spelt(std::string code, Value value) {
    value.code = std::move(code);
    return value;
}

std::string bare(const Value& value) {
    const std::string& code = value.code;
    int depth = 0;
    for (size_t at = 0; at + 1 < code.size(); ++at) {
        depth += code[at] == '(' ? 1 : code[at] == ')' ? -1 : 0;
        if (depth == 0) return code;
    }
    return code.starts_with('(') ? code.substr(1, code.size() - 2) : code;
}

std::string stored_code(Type type, const Value& number) {
    if (type == Type::UInt) return bare(number);
    if (type == Type::Float) return text("(float)({} & 65535u)", number.code);
    if (type == Type::ULong) return text("{} * {:#x}UL", number.code, spreader);
    // A conversion to a signed type that does not hold the value is left to the implementation.
    if (type != Type::Double && is_signed(type))
        return text("as_{}({})", name_of(type), stored_code(unsigned_of(type), number));
    return text("({}){}", name_of(type), number.code);
}

uint64_t stored_bits(Type type, uint32_t number) {
    if (type == Type::Float) return std::bit_cast<uint32_t>(static_cast<float>(number & 65535));
    if (type == Type::Double) return std::bit_cast<uint64_t>(static_cast<double>(number));
    return size_of(type) == 8 ? number * spreader : number & mask_of(type);
}

std::string loaded_code(Type type, const std::string& scalar) {
    if (type == Type::UInt) return scalar;
    if (size_of(type) < 8 || type == Type::Double) return "(uint)" + scalar;
    return text("(uint)({} * 0x100000001UL >> 32)", scalar);
}

uint32_t loaded_number(Type type, uint64_t bits) {
    const Scalar scalar{type, bits};
    if (is_floating(type)) return static_cast<uint32_t>(scalar.real());
    if (size_of(type) == 8) return static_cast<uint32_t>(bits * 0x100000001 >> 32);
    return static_cast<uint32_t>(scalar.integer());
}

}  // namespace clcheck::forms
