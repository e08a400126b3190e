#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace clcheck::host {

struct Parameter {
    std::string_view type;
    std::string_view name;
};

struct Function {
    // Its place in functions.def.
    size_t index;
    // As OpenCL C writes versions: 120.
    int since;
    // Empty for a core function.
    std::string_view extension;
    std::string_view result;
    std::string_view name;
    std::vector<Parameter> parameters;

    std::optional<size_t> find(std::string_view parameter) const;
    // Throws std::logic_error if it has no such parameter.
    size_t place_of(std::string_view parameter) const;
    bool enqueues() const { return name.starts_with("clEnqueue"); }
    // A loader need not export it, so it is called through its address.
    bool is_looked_up() const { return !extension.empty() || since > 300; }
};

const std::vector<Function>& functions();

// Throws std::logic_error if there is none.
const Function& function_named(std::string_view name);

}  // namespace clcheck::host
