#include "harness/host/value.hpp"

namespace clcheck::host {
namespace {

using Kind = Node::Kind;

Value operation(const char* symbol, Values operands) {
    return Value({.kind = Kind::Operator, .name = symbol, .operands = std::move(operands)});
}

// The functions of harness/reproducer/shared_helpers.h.
Value helper(const char* name, Values operands) {
    return Value({.kind = Kind::Helper, .name = name, .operands = std::move(operands)});
}

}  // namespace

Value::Value() {
    static const auto zero = std::make_shared<const Node>();
    node_ = zero;
}

Value::Value(const char* words) : Value(std::string(words)) {}
Value::Value(const std::string& words) : Value(Node{.kind = Kind::Text, .name = words}) {}
Value::Value(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}
Value Value::of_number(int64_t number) { return number == 0 ? Value() : Value(Node{.number = number}); }
bool Value::is_null() const { return node_->kind == Kind::Number && node_->number == 0; }

Value list(Values elements) { return list("", std::move(elements)); }

Value list(std::string_view type, Values elements) {
    return Value({.kind = Kind::List, .type = std::string(type), .operands = std::move(elements)});
}

Value data(Bytes bytes) { return data(std::make_shared<const Bytes>(std::move(bytes))); }
Value data(std::shared_ptr<const Bytes> bytes) {
    return Value({.kind = Kind::Data, .data = std::move(bytes)});
}
Value address_of(const Value& variable) { return Value({.kind = Kind::AddressOf, .operands = {variable}}); }

Value load(std::string_view type, const Value& address, const Value& index) {
    return Value({.kind = Kind::Load, .type = std::string(type), .operands = {address, index}});
}

Value operator+(const Value& left, const Value& right) {
    return right.is_null() ? left : operation("+", {left, right});
}
Value operator-(const Value& left, const Value& right) { return operation("-", {left, right}); }
Value operator*(const Value& left, const Value& right) { return operation("*", {left, right}); }
Value operator&(const Value& left, const Value& right) { return operation("&", {left, right}); }
Value operator|(const Value& left, const Value& right) { return operation("|", {left, right}); }
Value operator>>(const Value& left, const Value& right) { return operation(">>", {left, right}); }
Value operator==(const Value& left, const Value& right) { return operation("==", {left, right}); }
Value operator!=(const Value& left, const Value& right) { return operation("!=", {left, right}); }
Value operator<(const Value& left, const Value& right) { return operation("<", {left, right}); }
Value operator<=(const Value& left, const Value& right) { return operation("<=", {left, right}); }
Value operator>(const Value& left, const Value& right) { return operation(">", {left, right}); }
Value operator>=(const Value& left, const Value& right) { return operation(">=", {left, right}); }
Value operator&&(const Value& left, const Value& right) { return operation("&&", {left, right}); }
Value operator||(const Value& left, const Value& right) { return operation("||", {left, right}); }
Value operator/(const Value& left, const Value& right) { return helper("quotient", {left, right}); }
Value operator%(const Value& left, const Value& right) { return helper("modulo", {left, right}); }
Value operator!(const Value& condition) { return operation("!", {condition}); }

Value length_of(const Value& words) { return helper("length_of", {words}); }
Value same_text(const Value& words, const Value& other) { return helper("same_text", {words, other}); }
Value has_word(const Value& words, const Value& word) { return helper("has_word", {words, word}); }
Value count_words(const Value& words) { return helper("count_words", {words}); }
Value matches(const Value& words, const Value& expression) { return helper("matches", {words, expression}); }
Value same_bytes(const Value& address, const Value& other, const Value& size) {
    return helper("same_bytes", {address, other, size});
}
Value status_of_event(const Value& event) { return helper("status_of_event", {event}); }
Value resident_bytes() { return helper("resident_bytes", {}); }

}  // namespace clcheck::host
