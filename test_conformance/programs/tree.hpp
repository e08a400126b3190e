#pragma once

#include "harness/rows/row.hpp"

// A random program, which the device gets as text and the host evaluates.
namespace clcheck::programs {

struct Variable {
    enum class Role : uint8_t { Plain, Array, Counter, LocalId, GroupId };

    VectorType type;
    Role role = Role::Plain;
    size_t length = 1;
    // All work-items of a group hold the same.
    bool is_uniform = false;
};

struct Expression {
    enum class Kind : uint8_t {
        Literal,
        // Of a variable. An array's has an operand for the index, modulo the length.
        Read,
        Call,
        // The operand's low bits with the lowest set: within the domain of a division or a signed product.
        Tamed,
    };

    Kind kind;
    VectorType type;
    // Unique in its program, for the cuts.
    uint32_t number = 0;
    std::vector<Expression> operands{};
    std::vector<Scalar> lanes{};
    size_t variable = 0;
    const Row* row = nullptr;
    const Overload* overload = nullptr;
};

// What Tamed keeps.
inline uint64_t tame_mask(Type type) { return low_bits(bits_of(type) / 2 - 1); }

struct Statement {
    enum class Kind : uint8_t {
        // operands: the value, and an array's index. With `lane`, to that lane alone.
        Assign,
        // operands: a scalar, of which the lowest bit is the condition.
        If,
        Break,
        Continue,
        // operands: the number of turns, modulo 4. `variable` counts them.
        Loop,
        // `variable` gets the operand's value in the work-item `lane` further on in the group.
        Exchange,
        // Stores the operand as a result.
        Observe,
    };

    Kind kind;
    uint32_t number = 0;
    std::vector<Expression> operands{};
    size_t variable = 0;
    std::optional<unsigned> lane{};
    std::vector<Statement> body{};
    std::vector<Statement> otherwise{};

    bool stores() const { return kind == Kind::Assign || kind == Kind::Exchange; }
};

using Block = std::vector<Statement>;

struct Tree {
    std::vector<Variable> variables;
    // For each variable: work-item by work-item, element by element, lane by lane.
    std::vector<std::vector<Scalar>> inputs;
    Block statements;
    size_t items = 0;
    size_t group_size = 0;
};

// Calls `visit` for each statement, outer ones first.
template <typename Statements, typename Visit>
void for_each_statement(Statements& block, const Visit& visit) {
    for (auto& statement : block) {
        visit(statement);
        for_each_statement(statement.body, visit);
        for_each_statement(statement.otherwise, visit);
    }
}

template <typename Expressions, typename Visit>
void for_each_expression(Expressions& expressions, const Visit& visit) {
    for (auto& expression : expressions) {
        visit(expression);
        for_each_expression(expression.operands, visit);
    }
}

// Whether any expression reads each variable.
std::vector<bool> read_variables(const Tree& tree);

struct Listing {
    std::string statements;
    std::string locals;
    size_t local_bytes = 0;
    // The variables that `$in0` and so on are for, and the statements that `$out0` and so on are for.
    std::vector<size_t> inputs;
    std::vector<const Statement*> outputs;
};

Listing listing_of(const Tree& tree);

// The ways to make a tree smaller, the boldest first, and what one of them leaves.
std::vector<uint32_t> cuts_of(const Tree& tree);
void apply_cut(Tree& tree, uint32_t cut);

}  // namespace clcheck::programs
