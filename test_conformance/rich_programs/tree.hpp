#pragma once

#include <functional>
#include <map>
#include <set>

#include "harness/values/column.hpp"

// A random program with data types, functions, jumps and shared memory. The device gets it as text, and the
// host runs it.
namespace clcheck::rich {

// Input is the one array that kernels only read.
enum class Space : uint8_t { Private, Local, Global, Input };

// A place in Tree::types, which starts with the integer types.
using TypeId = size_t;
constexpr TypeId id_of(Type integer) { return static_cast<TypeId>(integer); }
constexpr Type integer_of(TypeId type) { return static_cast<Type>(type); }
constexpr bool is_integer(TypeId type) { return type <= id_of(Type::ULong); }
constexpr TypeId int_id = id_of(Type::Int);
constexpr TypeId uint_id = id_of(Type::UInt);

struct DataType {
    enum class Kind : uint8_t { Integer, Vector, Array, Struct, Union, Pointer };

    Kind kind;
    // The members, or else the type of an element or of what it points to.
    std::vector<TypeId> parts{};
    // An array of length 0 has one element for each work-item that can reach it.
    size_t length = 0;
    // Of what it points to.
    Space space = Space::Private;
    bool is_packed = false;
    // On the host, which has no padding. All members of a union have this size, so none is ever unspecified.
    size_t size = 0;
    bool has_pointer = false;

    bool has_members() const { return kind == Kind::Struct || kind == Kind::Union; }
    TypeId part(size_t index) const { return parts[has_members() ? index : 0]; }
    size_t part_count() const { return has_members() ? parts.size() : length; }
};

// Ids are linear, so a program is right for any shape of group.
enum class Id : uint8_t { Local, Global, Group, Size };

// It has no side effects, so the order of evaluation never matters.
struct Expression {
    enum class Kind : uint8_t {
        Literal,
        Id,
        Variable,
        // Of a struct, a union or a vector.
        Member,
        Element,
        Dereference,
        Address,
        Cast,
        Unary,
        Binary,
        Choice,
        // The first parts of an aggregate. The rest are zero, except that one lane fills a vector.
        List,
    };

    Kind kind = Kind::Literal;
    TypeId type = int_id;
    // A literal's value, or which id, variable or member.
    uint64_t value = 0;
    std::vector<Expression> operands{};
    std::string_view symbol{};
    // Unique in its program, for the cuts.
    uint32_t number = 0;
};

using Expressions = std::vector<Expression>;

constexpr uint64_t local_fence = 1;
constexpr uint64_t global_fence = 2;

struct Statement {
    enum class Kind : uint8_t {
        // `symbol` is empty, or the operator of a compound assignment.
        Assign,
        // `symbol` ends the function's name. Operands: the address, and the function's other arguments.
        Atomic,
        // Of the function `value`.
        Call,
        // With the fences `value`.
        Barrier,
        Break,
        Continue,
        Return,
        // Forward to the label `value`, and never into a loop.
        Goto,
        Label,
        // These two stand directly in the body of a switch.
        Case,
        Default,
        If,
        Switch,
        // The target counts the turns up to the operand. Only For sets it to 0 first.
        For,
        Do,
    };

    Kind kind;
    // None or one: the place that it stores to.
    Expressions target{};
    Expressions operands{};
    std::string_view symbol{};
    uint64_t value = 0;
    std::vector<Statement> body{};
    std::vector<Statement> otherwise{};
    // Unique in its program, and rising through the text.
    uint32_t number = 0;

    bool is_compound() const { return kind >= Kind::If; }
    bool is_loop() const { return kind >= Kind::For; }
    bool is_case() const { return kind == Kind::Case || kind == Kind::Default; }
};

using Block = std::vector<Statement>;

struct Variable {
    std::string name;
    TypeId type = uint_id;
    Space space = Space::Private;
    // All work-items of a group hold the same.
    bool is_uniform = false;
    bool is_counter = false;
    bool is_volatile = false;
    // Of a local array: the host gives its size.
    bool is_argument = false;
    // Of a private variable that is no parameter.
    Expression initial{};
    // Of a global array or the input, for the largest launch.
    std::vector<uint64_t> content{};
};

struct Function {
    std::vector<size_t> parameters{};
    // All are declared at its start, so that no jump passes an initialiser.
    std::vector<size_t> locals{};
    // The arrays outside private memory that it or its callees use. They are its last parameters.
    std::vector<size_t> arrays{};
    Block body{};
    // None or one: what it returns at its end.
    Expressions result{};
    TypeId result_type = uint_id;
    std::string_view qualifier{};
    bool is_called = true;
};

struct Grid {
    size_t width = 1;
    size_t height = 1;
    size_t groups = 1;

    size_t group_size() const { return width * height; }
    size_t items() const { return group_size() * groups; }
};

constexpr size_t largest_group = 64;
constexpr size_t most_groups = 4;
// The variable that collects the results.
constexpr size_t output_array = 0;

struct Tree {
    Tree();

    // Works out its size, and gives an equal type's id if there is one.
    TypeId add(DataType type);
    Expression variable(size_t which) const {
        return {Expression::Kind::Variable, variables[which].type, which};
    }
    Expression member(Expression whole, size_t index) const;
    Expression element(Expression array, Expression index) const;
    Expression pointee(Expression pointer) const;
    TypeId element_type(size_t array) const { return types[variables[array].type].parts[0]; }

    std::vector<DataType> types;
    std::vector<Variable> variables;
    // Each calls only earlier ones. The last is the kernel.
    std::vector<Function> functions;
    Grid grid;
    // The source names the size of a group. Otherwise it holds for any up to `group_capacity`.
    bool is_size_fixed = false;
    size_t group_capacity = largest_group;
    bool has_constant_input = false;
    // The next numbers.
    uint32_t statement_count = 0;
    uint32_t expression_count = 0;
};

// After C's promotions.
TypeId promoted(TypeId type);
TypeId common_type(TypeId left, TypeId right);

Expression literal(uint64_t value, TypeId type = int_id);
Expression work_item(Id id);
Expression cast(TypeId type, Expression operand);
// Unary, Binary or Choice, by the number of operands.
Expression operation(std::string_view symbol, Expressions operands);

// These visit outer ones first.
void for_each_statement(Block& block, const std::function<void(Statement&)>& visit);
void for_each_part(Expression& whole, const std::function<void(Expression&)>& visit);
// The whole expressions of a function. `is_target` is set for those that are stored to.
void for_each_root(Tree& tree, Function& function,
                   const std::function<void(Expression&, bool is_target)>& visit);
void erase_statements(Block& block, const std::function<bool(const Statement&)>& is_unwanted);

// Drops the jumps that lead nowhere and all that is unused, and brings types and Function::arrays up to date.
void tidy(Tree& tree);

// Names at program scope end in `suffix`, which keeps the programs of a pack apart.
std::string listing_of(const Tree& tree, std::string_view suffix);
constexpr std::string_view kernel_name = "check";

struct Outcome {
    // Empty, or why the program has no one defined result.
    std::string flaw;
    // By variable: each global array at the end.
    std::map<size_t, Column> arrays;
    // By the number of an integer expression: the first value that it had.
    std::vector<std::optional<uint64_t>> first_values;
};

// Runs it on the host, and looks out for races, divergent barriers and other undefined behaviour.
Outcome outcome_of(const Tree& tree);

// The boldest way to make a tree smaller that leaves it defined, and is not among those tried.
std::optional<uint32_t> next_cut_of(const Tree& tree, const std::set<uint32_t>& tried);
void apply_cut(Tree& tree, uint32_t cut);

}  // namespace clcheck::rich
