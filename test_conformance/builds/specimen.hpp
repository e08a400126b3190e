#pragma once

#include "test_conformance/builds/builds.hpp"

// The one program whose kernels serve the cases about arguments, queries and launches.
namespace clcheck::builds {

Value specimen(Builder& b);
Value specimen_kernel(Builder& b, const std::string& name);
Names specimen_names();

// The kernel `put`, ready to launch. The work-item with the id 0 stores `value` in `out`.
Value put_kernel(Builder& b, const Value& out, uint32_t value = 7);

// What `gather` stores for a null pointer.
constexpr uint32_t null_mark = 999999;
// Of the array that `scratch` declares.
size_t static_local_bytes(const Builder& b);
// The work-group size that `where_required` asks for; all ones on a device with tiny work-groups.
Sizes required_size(const Builder& b);
// The kernel `where` alone, for other options than the specimen's.
std::string where_source();

// A type that is passed by value.
struct ValueType {
    std::string name;
    size_t size;
    // The offsets and lengths of what is not padding.
    std::vector<std::pair<size_t, size_t>> parts;
    bool is_floating = false;
    bool is_struct = false;
};

// Each argument of `values` is stored in a slot of its own.
constexpr size_t slot_bytes = 128;
std::vector<ValueType> value_types(const Builder& b);
// As many of the wanted types as the device allows one kernel, in their order.
std::vector<ValueType> fitting(const Builder& b, const std::vector<ValueType>& wanted);
std::string values_source(const Builder& b, const std::vector<ValueType>& types);
std::vector<ValueType> sample_types(const Builder& b, bool are_structs);

}  // namespace clcheck::builds
