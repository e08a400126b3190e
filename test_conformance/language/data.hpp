#pragma once

#include <memory>

#include "test_conformance/language/value.hpp"

namespace clcheck::forms {

enum class Space : uint8_t { Private, Local, Global, Constant, Generic };

struct DataType;
using Data = std::shared_ptr<const DataType>;

// A type of OpenCL C with its layout. The host gives a pointer four bytes, so no type that has one is handed
// to a kernel or looked at as bytes.
struct DataType {
    enum class Kind : uint8_t { Scalar, Vector, Array, Struct, Union, Pointer };
    // Not every pattern of bits is a float that a device keeps, and a union's shorter member spoils the rest.
    enum class Use : uint8_t { Any, OnlyWritten, None };

    struct Member {
        Data type;
        Use use = Use::Any;
        size_t offset = 0;
    };

    Kind kind;
    std::string name;
    size_t size;
    size_t alignment;
    Type scalar = Type::UInt;
    // Of a vector or an array; or what a pointer points to, and where.
    Data element{};
    size_t count = 0;
    Space space = Space::Private;
    // They are called m0, m1 and so on.
    std::vector<Member> members{};

    bool is_aggregate() const { return kind != Kind::Scalar && kind != Kind::Pointer; }
};

Data scalar_type(Type type = Type::UInt);
Data vector_type(Type type, unsigned width);
Data array_of(const Data& element, size_t count);
// `qualifier` is the pointer's own, as `restrict` is.
Data pointer_to(const Data& target, Space space, std::string_view qualifier = "");
Data record_type(DataType::Kind kind, std::string name, std::vector<DataType::Member> members,
                 bool is_packed);

// "uint a[3]".
std::string declarator(const Data& type, const std::string& name);

// An lvalue.
struct Place {
    std::string code;
    Data type;
    Value address;
    Space space = Space::Private;
};

struct Pointer {
    Value value;
    Data type;
};

Value load(const Place& place);
Place member(const Place& record, size_t index);
Place lane(const Place& vector, size_t index);
Place element(const Place& array, const Value& index);
Place element(const Pointer& pointer, const Value& index);
Place target(const Pointer& pointer);

Pointer address_of(const Place& place);
// What a variable of a pointer type holds.
Pointer held(const Place& variable);
Pointer advanced(const Pointer& pointer, const Value& elements);
Pointer cast(const Pointer& pointer, const Data& type);

}  // namespace clcheck::forms
