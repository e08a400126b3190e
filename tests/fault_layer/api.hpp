#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Every function and constant of the OpenCL headers, by name.
namespace fault_layer {

// Every argument and result of the API is an integer or a pointer.
using Word = std::int64_t;

template <typename Pointer>
Pointer as(Word word) {
    return reinterpret_cast<Pointer>(word);  // NOLINT(performance-no-int-to-ptr)
}

inline Word word_of(const void* pointer) { return reinterpret_cast<Word>(pointer); }

struct Parameter {
    std::string name;
    // Of what it points to; 0 for a number or a handle.
    size_t element_bytes = 0;
    size_t pointee_bytes = 0;
    bool is_text = false;
    // How many arguments it takes, if it is a function.
    size_t callback_arity = 0;
};

struct Function {
    std::string name;
    std::vector<Parameter> parameters;
    bool returns_code = false;
    // Its offset in the dispatch table. An extension's function may have none.
    std::optional<size_t> entry;
    // Has the function's own type, and hands its arguments to `intercept`.
    void* stand_in = nullptr;
    Word (*invoke)(void* address, const Word* arguments) = nullptr;

    // The position of the parameter that has this name or number.
    std::optional<size_t> find(std::string_view parameter) const;
};

const std::vector<Function>& functions();
std::optional<Word> constant(const std::string& name);

// Gets every call of a stand-in. `function` is an index into functions().
Word intercept(size_t function, std::vector<Word> arguments);

// The real driver's entry points.
inline cl_icd_dispatch driver;

}  // namespace fault_layer
