#pragma once

#include "harness/teams/team.hpp"

namespace clcheck {

// The work-items that make one call together: a work-group or a sub-group.
struct Members {
    const Stage& stage;
    VectorType type;
    size_t count;
    // The size of a whole one.
    size_t most;
    // Member by member, and lane by lane.
    std::vector<Scalar> values{};
    std::vector<uint32_t> picks{};
    std::vector<bool> active{};
    // Kept by `folded`.
    mutable std::vector<Scalar> prefixes{};

    Scalar value(size_t member, unsigned lane = 0) const { return values[member * type.width + lane]; }
    // Undefined for a member that makes no call.
    Allowed value_of(size_t member, unsigned lane) const;
};

// Gives the members their values.
using DrawValues = std::function<void(Members&, Random&)>;

struct Collective {
    std::string name;
    // Of `x`, the member's own value, and `x0`, the first member's; and the random numbers `k` and `k0`.
    // `$f` is the name.
    std::string call;
    std::vector<Type> types;
    DrawValues draw;
    std::function<Allowed(const Members&, size_t self, unsigned lane)> result;
    std::string gives;
    std::vector<unsigned> widths = {1};
    // Unless it is the argument's.
    std::optional<VectorType> result_type{};
    std::string family{};
    // Some members may stay out of the call.
    bool is_partial = false;
    // As Piece::cost.
    float cost = 3;
};

// What a group of collectives has in common.
struct Section {
    std::string suite;
    std::string anchor;
    std::function<std::string(VectorType, const Capabilities&)> lacks;
};

// Adds a case for each overload. In the variant `divergent` only some work-items make the call.
void add_pieces(Team& team, const Section& section, const Collective& collective, const std::string& variant);

Allowed truth(bool holds);
void draw_any(Members& members, Random& random);
void draw_predicates(Members& members, Random& random);

// An associative operation, with values for which every order of applying it gives one result.
struct Operation {
    std::string name;
    bool takes_floating;
    Scalar (*identity)(Type);
    Scalar (*combine)(Scalar, Scalar);
    void (*draw)(Members&, Random&);
    // It needs no extension for further arithmetic.
    bool is_basic = false;

    bool is_logical() const { return name.starts_with("logical"); }
    std::vector<Type> among(const std::vector<Type>& types) const;
    Allowed allowed(Scalar result, const Capabilities& device) const;
};

const std::vector<Operation>& operations();

// The reduction and the two scans, whose names start with the prefix.
std::vector<Collective> folds(const std::string& prefix, const Operation& operation,
                              const std::vector<Type>& types);

// The functions `all` and `any`.
std::vector<Collective> votes(const std::string& prefix);

}  // namespace clcheck
