#pragma once

#include "test_conformance/programs/tree.hpp"

namespace clcheck::programs {

// What a kind of program has beyond scalar integer expressions.
struct Kind {
    std::string_view name;
    bool has_vectors = false;
    bool has_control = false;
    bool has_arrays = false;
    bool has_barriers = false;
    bool has_floating = false;
};

// Lists of rows. A call takes one of the lists, then one of its overloads.
using Vocabulary = std::vector<std::vector<const Row*>>;

Vocabulary vocabulary_of(const Catalogue& catalogue);

// Every call in it has one defined result for the inputs that come with it.
Tree generate(const Kind& kind, const Vocabulary& vocabulary, const Capabilities& device, Random random);

}  // namespace clcheck::programs
