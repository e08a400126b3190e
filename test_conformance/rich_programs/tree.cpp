#include "test_conformance/rich_programs/tree.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace clcheck::rich {
namespace {

TypeId type_of_operation(const Expression& whole) {
    const Expressions& operands = whole.operands;
    const std::string_view symbol = whole.symbol;
    if (operands.size() == 3)
        return is_integer(operands[1].type) ? common_type(operands[1].type, operands[2].type)
                                            : operands[1].type;
    for (const std::string_view test : {"!", "&&", "||", "<", "<=", ">", ">=", "==", "!="}) {
        if (symbol == test) return int_id;
    }
    if (operands.size() == 1 || symbol == "<<" || symbol == ">>") return promoted(operands[0].type);
    return common_type(operands[0].type, operands[1].type);
}

void retype(const Tree& tree, Expression& whole) {
    using enum Expression::Kind;
    for (Expression& operand : whole.operands) retype(tree, operand);
    if (whole.kind == Variable) whole.type = tree.variables[whole.value].type;
    if (whole.kind == Unary || whole.kind == Binary || whole.kind == Choice)
        whole.type = type_of_operation(whole);
    if (whole.kind == Dereference && whole.operands[0].kind == Address)
        whole = Expression(whole.operands[0].operands[0]);
}

void drop_stray_exits(Block& block, bool is_in_loop, bool may_break, bool is_switch) {
    using enum Statement::Kind;
    std::erase_if(block, [&](const Statement& each) {
        return (each.kind == Break && !may_break) || (each.kind == Continue && !is_in_loop) ||
               (each.is_case() && !is_switch);
    });
    for (Statement& each : block) {
        drop_stray_exits(each.body, is_in_loop || each.is_loop(),
                         may_break || each.is_loop() || each.kind == Switch, each.kind == Switch);
        drop_stray_exits(each.otherwise, is_in_loop, may_break, false);
    }
}

void drop_stray_gotos(Block& body) {
    using enum Statement::Kind;
    std::set<std::pair<Statement::Kind, uint64_t>> present;
    for_each_statement(body, [&](const Statement& each) { present.emplace(each.kind, each.value); });
    erase_statements(body, [&](const Statement& each) {
        return (each.kind == Goto && !present.contains({Label, each.value})) ||
               (each.kind == Label && !present.contains({Goto, each.value}));
    });
}

void for_each_call(Tree& tree, size_t callee, const std::function<void(Statement&)>& visit) {
    for (Function& caller : tree.functions) {
        for_each_statement(caller.body, [&](Statement& each) {
            if (each.kind == Statement::Kind::Call && each.value == callee) visit(each);
        });
    }
}

void drop_unused_function_or_result(Tree& tree, size_t index) {
    Function& function = tree.functions[index];
    bool is_called = false;
    bool is_result_used = false;
    for_each_call(tree, index, [&](const Statement& call) {
        is_called = true;
        is_result_used |= !call.target.empty();
    });
    if (!is_called) function = {.is_called = false};
    if (is_result_used) return;
    function.result.clear();
    for_each_statement(function.body, [](Statement& each) {
        if (each.kind == Statement::Kind::Return) each.operands.clear();
    });
}

void drop_unused_variables(Tree& tree, size_t index) {
    Function& function = tree.functions[index];
    std::set<size_t> used;
    if (index + 1 == tree.functions.size()) used.insert(output_array);
    const auto note_uses = [&](Expression& root, bool /*is_target*/) {
        retype(tree, root);
        for_each_part(root, [&](const Expression& part) {
            if (part.kind == Expression::Kind::Variable) used.insert(part.value);
        });
    };
    const std::vector<size_t> declared = std::exchange(function.locals, {});
    for_each_root(tree, function, note_uses);
    // An initialiser uses only earlier variables.
    for (auto variable = declared.rbegin(); variable != declared.rend(); ++variable) {
        if (!used.contains(*variable)) continue;
        function.locals.insert(function.locals.begin(), *variable);
        note_uses(tree.variables[*variable].initial, false);
    }
    for (auto place = std::ssize(function.parameters); place-- > 0;) {
        if (used.contains(function.parameters[place])) continue;
        function.parameters.erase(function.parameters.begin() + place);
        for_each_call(tree, index,
                      [&](Statement& call) { call.operands.erase(call.operands.begin() + place); });
    }
    for_each_statement(function.body, [&](const Statement& each) {
        if (each.kind != Statement::Kind::Call) return;
        const std::vector<size_t>& passed_on = tree.functions[each.value].arrays;
        used.insert(passed_on.begin(), passed_on.end());
    });
    std::erase_if(used, [&](size_t variable) { return tree.variables[variable].space == Space::Private; });
    function.arrays.assign(used.begin(), used.end());
}

}  // namespace

Tree::Tree() {
    for (const Type type : integer_types)
        types.push_back({.kind = DataType::Kind::Integer, .size = size_of(type)});
}

TypeId Tree::add(DataType type) {
    const auto same = std::ranges::find_if(types, [&](const DataType& known) {
        return known.kind == type.kind && known.parts == type.parts && known.length == type.length &&
               known.space == type.space;
    });
    if (same != types.end()) return static_cast<TypeId>(same - types.begin());
    for (const TypeId part : type.parts) {
        type.size += types[part].size;
        type.has_pointer |= types[part].has_pointer;
    }
    if (type.kind == DataType::Kind::Pointer) {
        type.size = sizeof(uint64_t);
        type.has_pointer = true;
    } else if (type.kind != DataType::Kind::Struct) {
        type.size = types[type.parts[0]].size * (type.has_members() ? 1 : type.length);
    }
    types.push_back(std::move(type));
    return types.size() - 1;
}

Expression Tree::member(Expression whole, size_t index) const {
    const TypeId type = types[whole.type].part(index);
    return {Expression::Kind::Member, type, index, {std::move(whole)}};
}

Expression Tree::element(Expression array, Expression index) const {
    const TypeId type = types[array.type].parts[0];
    return {Expression::Kind::Element, type, 0, {std::move(array), std::move(index)}};
}

Expression Tree::pointee(Expression pointer) const {
    const TypeId type = types[pointer.type].parts[0];
    return {Expression::Kind::Dereference, type, 0, {std::move(pointer)}};
}

TypeId promoted(TypeId type) { return std::max(type, int_id); }

// The order of the types is that of C's ranks, and a long holds every uint.
TypeId common_type(TypeId left, TypeId right) { return std::max(promoted(left), promoted(right)); }

Expression literal(uint64_t value, TypeId type) { return {Expression::Kind::Literal, type, value}; }

Expression work_item(Id id) { return {Expression::Kind::Id, uint_id, static_cast<uint64_t>(id)}; }

Expression cast(TypeId type, Expression operand) {
    if (operand.type == type) return operand;
    return {Expression::Kind::Cast, type, 0, {std::move(operand)}};
}

Expression operation(std::string_view symbol, Expressions operands) {
    using enum Expression::Kind;
    const Expression::Kind kind = std::array{Unary, Binary, Choice}.at(operands.size() - 1);
    Expression whole{kind, int_id, 0, std::move(operands), symbol};
    whole.type = type_of_operation(whole);
    return whole;
}

void for_each_statement(Block& block, const std::function<void(Statement&)>& visit) {
    for (Statement& statement : block) {
        visit(statement);
        for_each_statement(statement.body, visit);
        for_each_statement(statement.otherwise, visit);
    }
}

void for_each_part(Expression& whole, const std::function<void(Expression&)>& visit) {
    visit(whole);
    for (Expression& operand : whole.operands) for_each_part(operand, visit);
}

void for_each_root(Tree& tree, Function& function,
                   const std::function<void(Expression&, bool is_target)>& visit) {
    for (const size_t variable : function.locals) visit(tree.variables[variable].initial, false);
    for_each_statement(function.body, [&](Statement& statement) {
        for (Expression& target : statement.target) visit(target, true);
        for (Expression& operand : statement.operands) visit(operand, false);
    });
    for (Expression& result : function.result) visit(result, false);
}

void erase_statements(Block& block, const std::function<bool(const Statement&)>& is_unwanted) {
    std::erase_if(block, is_unwanted);
    for (Statement& statement : block) {
        erase_statements(statement.body, is_unwanted);
        erase_statements(statement.otherwise, is_unwanted);
    }
}

void tidy(Tree& tree) {
    for (Function& function : tree.functions) {
        drop_stray_exits(function.body, false, false, false);
        drop_stray_gotos(function.body);
    }
    for (size_t index = tree.functions.size() - 1; index-- > 0;) drop_unused_function_or_result(tree, index);
    for (size_t index = 0; index < tree.functions.size(); ++index) drop_unused_variables(tree, index);
}

}  // namespace clcheck::rich
