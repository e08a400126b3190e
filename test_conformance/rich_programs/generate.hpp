#pragma once

#include "test_conformance/rich_programs/chooser.hpp"

namespace clcheck::rich {

enum class Feature : uint8_t {
    // Of statements.
    Assignment,
    Copy,
    Branch,
    Switch,
    For,
    Do,
    // A loop whose number of turns differs between work-items, with barriers in the turns that all take.
    RaggedLoop,
    Goto,
    Exit,
    Call,
    Barrier,
    // Between two barriers, work-items use the elements of others.
    Exchange,
    Atomic,
    // Of data.
    Struct,
    Union,
    Vector,
    Array,
    Pointer,
    Volatile,
    LocalMemory,
    GlobalMemory,
};
constexpr size_t statement_features = static_cast<size_t>(Feature::Struct);
constexpr size_t all_features = static_cast<size_t>(Feature::GlobalMemory) + 1;

struct Recipe {
    // A program has much of most of these, and a little of some others.
    std::vector<Feature> stressed;
    bool is_size_fixed = false;
    bool has_longs = false;
    size_t group_capacity = largest_group;
};

// How often one program has each feature.
class Mix {
  public:
    Mix(const Recipe& recipe, Random& random);
    unsigned operator[](Feature feature) const { return weights_.at(static_cast<size_t>(feature)); }

  private:
    std::array<unsigned, all_features> weights_{};
};

// Gives the tree its grid, its types and its arrays outside private memory, and makes those visible.
void add_data(Tree& tree, const Recipe& recipe, const Mix& mix, Chooser& chooser, Random& random);

// It is defined for any inputs, and for any grid within its capacity.
Tree generate(const Recipe& recipe, Random random);

}  // namespace clcheck::rich
