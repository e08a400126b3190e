#pragma once

#include "harness/values/types.hpp"

// A form is one generated kernel: OpenCL C, and beside each line the steps that the host takes for it.
namespace clcheck::forms {

// The linear ids of a work-item, and the size of its group.
enum class Id : uint8_t { Global, Local, Size, Group };

// An expression without side effects. The host has a uint for it: a number, or the address that a pointer
// holds or that an aggregate lies at.
struct Value {
    // A peek is a load that may find no value, and is in no kernel.
    enum class Kind : uint8_t { Number, Id, Load, Peek, Operator, Choice };

    Value(size_t literal = 0);
    Value(std::string code, Kind kind, uint32_t number, std::vector<Value> operands = {});

    std::string code;
    Kind kind = Kind::Number;
    // The literal, the Id, the Type that is loaded, or the operator.
    uint32_t number = 0;
    std::vector<Value> operands;
};

// A comparison has the type int, so it may only be a condition.
Value binary(const Value& left, std::string_view symbol, const Value& right);
uint32_t operate(uint32_t operation, uint32_t left, uint32_t right);

Value operator+(const Value& left, const Value& right);
Value operator*(const Value& left, const Value& right);
Value operator%(const Value& left, const Value& right);
Value operator^(const Value& left, const Value& right);
Value operator&(const Value& left, const Value& right);

Value choice(const Value& condition, const Value& chosen, const Value& otherwise);
Value both(const Value& left, const Value& right);
Value either(const Value& left, const Value& right);
// The same value in other words.
Value spelt(std::string code, Value value);
// Its code without the parentheses around all of it.
std::string bare(const Value& value);

// All arithmetic is on uint. A scalar of another type is made from one when it is stored, and gives one when
// it is loaded. Each way is exact, and defined for every number.
std::string stored_code(Type type, const Value& number);
uint64_t stored_bits(Type type, uint32_t number);
std::string loaded_code(Type type, const std::string& scalar);
uint32_t loaded_number(Type type, uint64_t bits);

}  // namespace clcheck::forms
