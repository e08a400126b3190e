#pragma once

#include "harness/host/builder.hpp"

// Header files for `#include` to find, in a temporary folder of the process.
namespace clcheck::host {

// Gives the option -I with that folder, which stays the same while it has a file.
inline Value write_header(Builder& b, const std::string& name, const std::string& content) {
    Value option = b.variable(
        "const char*", Value({.kind = Node::Kind::Helper, .name = "put_header", .operands = {name, content}}),
        "option");
    b.assume(option != nullptr, "room for a header file");
    return option;
}

inline void remove_header(Builder& b, const std::string& name) {
    b.variable("const char*",
               Value({.kind = Node::Kind::Helper, .name = "put_header", .operands = {name, nullptr}}));
}

}  // namespace clcheck::host
