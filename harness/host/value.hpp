#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <vector>

#include "harness/values/column.hpp"

namespace clcheck::host {

struct Node;

// An argument or a condition, whose value is known only when its sequence runs. It computes as a signed
// 64-bit integer, and an address counts in bytes.
class Value {
  public:
    // Zero, which is also the null pointer.
    Value();
    Value(std::nullptr_t) : Value() {}
    template <std::integral Whole>
    Value(Whole number) : Value(of_number(static_cast<int64_t>(number))) {}
    // The address of that text.
    Value(const char* words);
    Value(const std::string& words);
    explicit Value(Node node);

    const Node* operator->() const { return node_.get(); }
    // One that was made from 0 or nullptr.
    bool is_null() const;
    bool is_same(const Value& other) const { return node_ == other.node_; }

  private:
    static Value of_number(int64_t number);

    std::shared_ptr<const Node> node_;
};

using Values = std::vector<Value>;

struct Node {
    enum class Kind : uint8_t {
        Number,
        Variable,
        AddressOf,
        Load,
        Text,
        Data,
        List,
        Callback,
        Operator,
        Helper
    };

    Kind kind = Kind::Number;
    // A variable's place among the variables.
    int64_t number = 0;
    // The C type of a variable, of what is loaded, or of a list's elements.
    std::string type{};
    // Of a variable, an operator or a helper; a text's letters.
    std::string name{};
    Values operands{};
    std::shared_ptr<const Bytes> data{};
};

// The address of an array of these. Its elements have the type that the parameter points to, unless one is
// named.
Value list(Values elements);
Value list(std::string_view type, Values elements);
// The address of these bytes, which the driver must not change.
Value data(Bytes bytes);
Value data(std::shared_ptr<const Bytes> bytes);
// For a parameter that the driver writes to.
Value address_of(const Value& variable);
// What lies at that address, or in that element of an array there, at the moment when it is used.
Value load(std::string_view type, const Value& address, const Value& index = {});

Value operator+(const Value& left, const Value& right);
Value operator-(const Value& left, const Value& right);
Value operator*(const Value& left, const Value& right);
// These two give 0 for a divisor of 0, as a driver may answer that.
Value operator/(const Value& left, const Value& right);
Value operator%(const Value& left, const Value& right);
Value operator&(const Value& left, const Value& right);
Value operator|(const Value& left, const Value& right);
Value operator>>(const Value& left, const Value& right);
Value operator==(const Value& left, const Value& right);
Value operator!=(const Value& left, const Value& right);
Value operator<(const Value& left, const Value& right);
Value operator<=(const Value& left, const Value& right);
Value operator>(const Value& left, const Value& right);
Value operator>=(const Value& left, const Value& right);
// These two leave the right side alone where the left decides.
Value operator&&(const Value& left, const Value& right);
Value operator||(const Value& left, const Value& right);
Value operator!(const Value& condition);

inline Value implies(const Value& premise, const Value& conclusion) { return !premise || conclusion; }
inline Value has_bits(const Value& flags, const Value& bits) { return (flags & bits) == bits; }

Value length_of(const Value& words);
Value same_text(const Value& words, const Value& other);
// Words are separated by spaces or semicolons.
Value has_word(const Value& words, const Value& word);
Value count_words(const Value& words);
// Whether a POSIX extended regular expression is found in the text.
Value matches(const Value& words, const Value& expression);
Value same_bytes(const Value& address, const Value& other, const Value& size);
// As clGetEventInfo gives it at that moment, or the error code of that call.
Value status_of_event(const Value& event);
// Of the process.
Value resident_bytes();

}  // namespace clcheck::host
