#include "test_conformance/language/data.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/catalogue/trial.hpp"

namespace clcheck::forms {
namespace {

Data shared(DataType type) { return std::make_shared<const DataType>(std::move(type)); }

// An index needs no cast, and a compiler knows more of an id that has none.
std::string index_code(const Value& index) {
    return index.kind == Value::Kind::Id ? replace_all(index.code, "(uint)", "") : bare(index);
}

}  // namespace

Data scalar_type(Type type) {
    return shared({DataType::Kind::Scalar, std::string(name_of(type)), size_of(type), size_of(type), type});
}

Data vector_type(Type type, unsigned width) {
    const VectorType vector{type, width};
    return shared({DataType::Kind::Vector, vector.name(), vector.size(), vector.size(), type,
                   scalar_type(type), width});
}

Data array_of(const Data& element, size_t count) {
    return shared({DataType::Kind::Array, "", count * element->size, element->alignment, element->scalar,
                   element, count});
}

Data pointer_to(const Data& target, Space space, std::string_view qualifier) {
    constexpr std::array<std::string_view, 5> words = {"private ", "local ", "global ", "constant ", ""};
    const std::string_view word = words.at(static_cast<size_t>(space));
    std::string name = target->kind == DataType::Kind::Pointer ? text("{} {}*", target->name, trim(word))
                                                               : text("{}{}*", word, target->name);
    if (!qualifier.empty()) name += text(" {}", qualifier);
    return shared({DataType::Kind::Pointer, name, 4, 4, Type::UInt, target, 0, space});
}

Data record_type(DataType::Kind kind, std::string name, std::vector<DataType::Member> members,
                 bool is_packed) {
    DataType record{kind, std::move(name), 0, 1};
    for (DataType::Member& each : members) {
        const size_t alignment = is_packed ? 1 : each.type->alignment;
        each.offset = kind == DataType::Kind::Union ? 0 : aligned(record.size, alignment);
        record.size = std::max(record.size, each.offset + each.type->size);
        record.alignment = std::max(record.alignment, alignment);
    }
    record.size = aligned(record.size, record.alignment);
    record.members = std::move(members);
    return shared(std::move(record));
}

std::string declarator(const Data& type, const std::string& name) {
    if (type->kind != DataType::Kind::Array) return text("{} {}", type->name, name);
    return declarator(type->element, text("{}[{}]", name, type->count));
}

Value load(const Place& place) {
    if (place.type->is_aggregate()) return spelt(place.code, place.address);
    const Type type = place.type->scalar;
    return {loaded_code(type, place.code), Value::Kind::Load, static_cast<uint32_t>(type), {place.address}};
}

Place member(const Place& record, size_t index) {
    const DataType::Member& chosen = record.type->members.at(index);
    return {text("{}.m{}", record.code, index), chosen.type, record.address + chosen.offset, record.space};
}

Place lane(const Place& vector, size_t index) {
    const Data& type = vector.type->element;
    return {text("{}.s{:x}", vector.code, index), type, vector.address + index * type->size, vector.space};
}

Place element(const Place& array, const Value& index) {
    const Data& type = array.type->element;
    return {text("{}[{}]", array.code, index_code(index)), type, array.address + index * type->size,
            array.space};
}

Place element(const Pointer& pointer, const Value& index) {
    return element(Place{pointer.value.code, pointer.type, pointer.value, pointer.type->space}, index);
}

Place target(const Pointer& pointer) {
    return {text("(*{})", pointer.value.code), pointer.type->element, pointer.value, pointer.type->space};
}

Pointer address_of(const Place& place) {
    return {spelt(text("(&{})", place.code), place.address), pointer_to(place.type, place.space)};
}

Pointer held(const Place& variable) { return {load(variable), variable.type}; }

Pointer advanced(const Pointer& pointer, const Value& elements) {
    return {spelt(text("({} + {})", pointer.value.code, elements.code),
                  pointer.value + elements * pointer.type->element->size),
            pointer.type};
}

Pointer cast(const Pointer& pointer, const Data& type) {
    return {spelt(text("(({}){})", type->name, pointer.value.code), pointer.value), type};
}

}  // namespace clcheck::forms
