#pragma once

#include <span>

#include "harness/host/sequence.hpp"

namespace clcheck {

// Among statements, these enclose the body of a function for threads, which C wants elsewhere.
constexpr std::string_view threads_begin = "/*<threads>*/";
constexpr std::string_view threads_end = "/*</threads>*/";

// Bytes as a string literal.
std::string c_string(std::string_view bytes);

// As a condition or a number.
std::string c_expression(const host::Value& value);

// The steps as statements, which helpers.c and shared_helpers.h have the functions for.
std::string c_statements(std::span<const host::Step> steps);

}  // namespace clcheck
