#pragma once

#include "harness/teams/stage.hpp"

// Cases whose work-items work together. docs/writing-suites.md has an example.
namespace clcheck {

using Shapes = std::function<std::vector<Shape>(const Limits&)>;

// One case's OpenCL C and its host side. In the C, `$in0` and `$out0` are byte pointers to what `fill`
// gives first, and any other name that starts with `$` is the case's own. These are defined, as uint:
//   lid, size, group   the linear local id, the size of a group and the linear group id
//   gid                group * size + lid
//   turn               which of the case's launches this is
//   lane, slot, place  in a team with sub-groups: the id in the sub-group, and lid and gid in their order
struct Script {
    // Cases share a kernel, which runs the first phase of each, then a barrier, then the second of each.
    std::vector<std::string> phases;
    std::function<void(Stage&)> fill;
    // At program scope.
    std::string declarations{};
    // At kernel scope, and the local memory that they take.
    std::string locals{};
    size_t local_bytes = 0;
    // If set, the case has a kernel and launches of its own.
    Shapes shapes{};
    // Of such a kernel: a last parameter, which points to local memory.
    std::string local_argument{};
    // If not 0, the case has so many launches in which no other case runs.
    size_t turns = 0;
    // How many variables it has in constant memory. Each may count as a constant argument.
    size_t constants = 0;
};

// What the cases of one function have in common.
struct Topic {
    std::vector<std::string> families;
    Rule rule;
};

struct Piece {
    std::string id;
    Level level;
    float cost;
    std::shared_ptr<const Topic> topic;
    // The one that it loads and stores.
    Type type;
    std::function<Script(const Context&)> write;
    // What it needs beyond that type: empty, or the reason for the Skip.
    std::function<std::string(const Capabilities&)> lacks{};
    // As Group::next_cut.
    std::function<std::optional<uint32_t>(const Context&, const std::set<uint32_t>& tried)> next_cut{};
};

struct Team {
    Shapes shapes{};
    bool has_sub_groups = false;
    // Its cases of the level `full` are new ones with each seed.
    bool is_fuzzed = false;
    std::vector<Piece> pieces{};
};

void add_team(Catalogue& catalogue, Team team);

std::shared_ptr<const Topic> topic(std::vector<std::string> families, std::string anchor,
                                   std::string statement);

// For Piece::lacks.
std::function<std::string(const Capabilities&)> needs(std::vector<Requirement> requirements);

// Empty if the device has the basic sub-group functions; else the reason for the Skip.
std::string missing_sub_groups(const Capabilities& device);

// Code with each `$name` of the list replaced, in its order.
std::string filled(std::string code,
                   std::initializer_list<std::pair<std::string_view, std::string_view>> words);

// Whether the code has this name, and not just as a part of another.
bool has_word(std::string_view code, std::string_view word);

}  // namespace clcheck
