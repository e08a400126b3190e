#pragma once

#include "harness/values/column.hpp"
#include "test_conformance/language/data.hpp"

namespace clcheck::forms {

// An address is an object's index above so many bits of offset. The object 0 is empty, for null.
inline constexpr unsigned offset_bits = 22;

// A variable or a buffer. No function is recursive, so a work-item has one of each private variable.
struct Object {
    std::string name;
    Space space = Space::Private;
    size_t size = 0;
    // Further bytes for each work-item that shares it.
    size_t size_per_item = 0;
    // What an argument holds that is passed by value.
    Bytes content{};
    // A buffer starts with noise if it is an input or a result. Scratch memory starts without values.
    enum class Role : uint8_t { Scratch, Input, Result } role = Role::Scratch;
};

struct Parameter {
    std::string declaration;
    // 0 for a null pointer.
    size_t object;
};

// The bits of a barrier's number.
inline constexpr uint32_t local_fence = 1;
inline constexpr uint32_t global_fence = 2;

struct Step {
    enum class Kind : uint8_t {
        Store,    // `value` to `address`, as the Type `number`
        Copy,     // `number` bytes from `value` to `address`
        Forget,   // `number` bytes at `address` have no value
        Label,    // `number` names it
        Jump,     // to the label `number`, unless `value` is 0
        Call,     // of the label `number`
        Return,   // from the call, or from the kernel
        Barrier,  // with the fences `number`; `value` tells the turns of the loops around it apart
    };

    Kind kind;
    uint32_t number = 0;
    Value value{1};
    Value address{};
};

struct Line {
    // Empty if only the host has it.
    std::string code;
    std::vector<Step> steps{};
    uint32_t part = 0;
    // If set, the line is left out unless a later one has this name.
    std::string declares{};
};

// A statement that reduction may take out. The part 0 is what must stay.
struct Part {
    uint32_t parent = 0;
    // Its own lines may go, and leave the statements inside it.
    bool can_unwrap = false;
};

// A function or a type, which is left out unless something later has its name.
struct Definition {
    std::string name;
    std::vector<Line> lines;
};

// Names at program scope start with `$`.
struct Form {
    std::vector<Object> objects{{}};
    std::vector<Parameter> parameters;
    // The last is the kernel, which starts at the label 0.
    std::vector<Definition> definitions;
    std::vector<Part> parts{{}};
    // For each launch, the sizes that a group has at most.
    std::vector<std::vector<size_t>> launches;
    size_t groups = 1;
    // Of the buffers' noise.
    uint64_t seed = 0;
};

std::string source_of(const Form& form);

// A cut takes out one statement, or unwraps it. Larger ones come first.
std::vector<uint32_t> cuts_of(const Form& form);
void apply_cut(Form& form, uint32_t cut);

}  // namespace clcheck::forms
