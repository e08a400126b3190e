#pragma once

#include "harness/teams/team.hpp"

namespace clcheck {

// Where in a kernel the statements with the barriers stand. Each is a variant.
struct Placement {
    std::string_view name;
    // Around `$body`. `given` has the number 2, the length, the size of a group, and for each group whether
    // it takes part.
    const char* code;
    // Some groups do nothing.
    bool skips = false;
    // The statements are a function's.
    bool is_called = false;
};

const std::vector<Placement>& placements();

// Statements that every work-item of a group runs, and that may run again with the same result.
struct Routine {
    // `source` and `result` point to the group's first input and output, of the type `$T`.
    // `length` is how many inputs the group has, but for half a group's size.
    std::string body;
    VectorType type;
    // For each work-item.
    size_t inputs = 1;
    size_t outputs = 1;
    // The arrays that the group shares, and their elements for each work-item.
    std::vector<std::string> tiles{};
    size_t tile_elements = 1;
    // Gives one group its inputs and its results.
    std::function<void(const Shape&, Random&, std::vector<Scalar>& inputs, Results&)> model{};
    bool is_planar = false;
};

// Where the shared arrays are, and how the barrier and the ids are spelt.
struct Sharing {
    // "local", "argument" for local memory that the host sizes, or "global".
    std::string_view memory = "local";
    std::string_view barrier = "barrier";
    bool names_scope = false;
    // The type of `lid` and `size`, straight from the work-item functions; "calls" for a call at each use;
    // empty for the linear ones.
    std::string_view index{};
};

// `sizes` are the group sizes of `quick`; 0 stands for the largest.
Script placed(const Routine& routine, const Placement& placement, const Sharing& sharing,
              std::vector<size_t> sizes, const Context& context);

// Two sizes that move on with the number, so that neighbouring cases cover the range between them.
std::vector<size_t> sampled_sizes(size_t number);

void add_algorithms(Team& team);
void add_live_values(Team& team);
void add_guards(Team& team);

}  // namespace clcheck
