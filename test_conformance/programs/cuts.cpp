#include <algorithm>

#include "test_conformance/programs/tree.hpp"

namespace clcheck::programs {
namespace {

// A cut is a node's number, with one of these in its low bits. Some take an operand's index after them.
enum Action : uint32_t {
    OnlyResult,
    Remove,
    Unwrap,
    UnwrapOtherwise,
    ObserveHere,
    ToVariable,
    ToOperand,
    ObserveOperand = 10,
    Actions = 16
};

constexpr uint32_t cut_of(uint32_t number, uint32_t action) { return number * Actions + action; }

bool is_observation(const Statement& statement) { return statement.kind == Statement::Kind::Observe; }

template <typename Predicate>
bool erase_statements(Block& block, const Predicate& is_doomed) {
    bool has_erased = std::erase_if(block, is_doomed) > 0;
    for (Statement& statement : block) {
        has_erased |= erase_statements(statement.body, is_doomed);
        has_erased |= erase_statements(statement.otherwise, is_doomed);
    }
    return has_erased;
}

// Drops what no result depends on, as far as names show it.
void drop_dead_code(Tree& tree) {
    while (!tree.statements.empty()) {
        bool observes = false;
        for_each_statement(tree.statements.back().body,
                           [&](const Statement& each) { observes |= is_observation(each); });
        for_each_statement(tree.statements.back().otherwise,
                           [&](const Statement& each) { observes |= is_observation(each); });
        if (observes || is_observation(tree.statements.back())) break;
        tree.statements.pop_back();
    }
    for (bool has_erased = true; has_erased;) {
        const std::vector<bool> is_read = read_variables(tree);
        has_erased = erase_statements(tree.statements, [&](const Statement& statement) {
            const bool nests =
                statement.kind == Statement::Kind::If || statement.kind == Statement::Kind::Loop;
            return nests ? statement.body.empty() && statement.otherwise.empty()
                         : statement.stores() && !is_read[statement.variable];
        });
    }
}

std::optional<size_t> plain_variable(const Tree& tree, VectorType type) {
    for (size_t index = 0; index < tree.variables.size(); ++index) {
        if (tree.variables[index].role == Variable::Role::Plain && tree.variables[index].type == type)
            return index;
    }
    return std::nullopt;
}

// A loop whose counter is read, or that is left early, cannot give way to its body.
bool can_unwrap(const Statement& statement, const std::vector<bool>& is_read) {
    if (statement.kind != Statement::Kind::Loop) return statement.kind == Statement::Kind::If;
    bool leaves = false;
    for_each_statement(statement.body, [&](const Statement& each) {
        leaves |= each.kind == Statement::Kind::Break || each.kind == Statement::Kind::Continue;
    });
    return !leaves && !is_read[statement.variable];
}

void unwrap(Block& block, uint32_t number, bool takes_body) {
    for (size_t index = 0; index < block.size(); ++index) {
        if (block[index].number == number) {
            const Block inner = takes_body ? block[index].body : block[index].otherwise;
            block.insert(block.erase(block.begin() + static_cast<ptrdiff_t>(index)), inner.begin(),
                         inner.end());
            return;
        }
        unwrap(block[index].body, number, takes_body);
        unwrap(block[index].otherwise, number, takes_body);
    }
}

void cut_statement(Statement& statement, uint32_t action) {
    Expression value = statement.operands[0];
    if (action >= ObserveOperand) value = statement.operands[0].operands[action - ObserveOperand];
    statement = {Statement::Kind::Observe, statement.number, {value}};
}

}  // namespace

std::vector<bool> read_variables(const Tree& tree) {
    std::vector<bool> is_read(tree.variables.size());
    for_each_statement(tree.statements, [&](const Statement& statement) {
        for_each_expression(statement.operands, [&](const Expression& each) {
            if (each.kind == Expression::Kind::Read) is_read[each.variable] = true;
        });
    });
    return is_read;
}

std::vector<uint32_t> cuts_of(const Tree& tree) {
    const std::vector<bool> is_read = read_variables(tree);
    size_t results = 0;
    for_each_statement(tree.statements,
                       [&](const Statement& statement) { results += is_observation(statement) ? 1 : 0; });
    std::array<std::vector<uint32_t>, 5> by_boldness;
    for_each_statement(tree.statements, [&](const Statement& statement) {
        const auto add = [&](size_t boldness, uint32_t action) {
            by_boldness[boldness].push_back(cut_of(statement.number, action));
        };
        if (is_observation(statement) && results > 1) add(0, OnlyResult);
        if (!is_observation(statement) || results > 1) add(2, Remove);
        if (can_unwrap(statement, is_read)) add(3, Unwrap);
        if (!statement.otherwise.empty()) add(3, UnwrapOtherwise);
        if (!is_observation(statement)) add(1, ObserveHere);
        for (uint32_t operand = 0; operand < statement.operands[0].operands.size() && operand < 4;
             ++operand) {
            if (is_observation(statement) &&
                statement.operands[0].operands[operand].kind == Expression::Kind::Call)
                add(3, ObserveOperand + operand);
        }
        for_each_expression(statement.operands, [&](const Expression& each) {
            for (uint32_t operand = 0; operand < each.operands.size() && operand < 4; ++operand) {
                if (each.operands[operand].type == each.type)
                    by_boldness[4].push_back(cut_of(each.number, ToOperand + operand));
            }
            if (!each.operands.empty() && plain_variable(tree, each.type))
                by_boldness[4].push_back(cut_of(each.number, ToVariable));
        });
    });
    std::vector<uint32_t> cuts;
    for (const std::vector<uint32_t>& some : by_boldness) cuts.insert(cuts.end(), some.begin(), some.end());
    return cuts;
}

void apply_cut(Tree& tree, uint32_t cut) {
    const uint32_t number = cut / Actions;
    const uint32_t action = cut % Actions;
    if (action == Unwrap || action == UnwrapOtherwise) unwrap(tree.statements, number, action == Unwrap);
    for_each_statement(tree.statements, [&](Statement& statement) {
        if (statement.number == number && (action == ObserveHere || action >= ObserveOperand))
            cut_statement(statement, action);
        for_each_expression(statement.operands, [&](Expression& each) {
            if (each.number != number) return;
            each = action == ToVariable ? Expression{Expression::Kind::Read,
                                                     each.type,
                                                     0,
                                                     {},
                                                     {},
                                                     plain_variable(tree, each.type).value()}
                                        : Expression(each.operands.at(action - ToOperand));
        });
    });
    erase_statements(tree.statements, [&](const Statement& statement) {
        if (action == OnlyResult || action == ObserveHere)
            return is_observation(statement) && statement.number != number;
        return action == Remove && statement.number == number;
    });
    drop_dead_code(tree);
}

}  // namespace clcheck::programs
