#pragma once

#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {

// The specialisation constants of the module below.
constexpr uint32_t word_id = 1;
constexpr uint32_t truth_id = 2;
constexpr uint32_t byte_id = 700;
constexpr uint32_t default_word = 11;
constexpr uint32_t default_byte = 33;

// A module of SPIR-V 1.0 whose kernel `answer` stores the literal, the word, the truth as 0 or 1, and the
// byte. The truth is false by default.
Bytes answer_module(unsigned address_bits, uint32_t literal);

// Skips the case on a device without SPIR-V.
Value module_program(Builder& b, uint32_t literal);

}  // namespace clcheck::builds
