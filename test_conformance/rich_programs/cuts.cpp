// Ways to make a program smaller. A cut names its subject by a number that other cuts leave alone.
#include <algorithm>
#include <utility>

#include "test_conformance/rich_programs/tree.hpp"

namespace clcheck::rich {
namespace {

struct Cut {
    enum class Kind : uint8_t {
        // The statements that lie wholly in the run `subject` of 2^detail numbers.
        RemoveRun,
        // Of a statement.
        Remove,
        KeepBody,
        KeepOtherwise,
        Inline,
        DropResult,
        PlainStore,
        // Of a variable. To Merge is to use the variable `detail` in its place.
        Merge,
        Substitute,
        PlainVariable,
        // Of an expression.
        ToOperand,
        ToLiteral,
        ToId,
        FirstPartOnly,
        // Of the whole.
        PlainDeclarations,
        Regrid,
    };
    static constexpr uint32_t detail_bits = 12;
    static constexpr uint32_t subject_bits = 16;

    Kind kind;
    size_t subject = 0;
    size_t detail = 0;

    uint32_t packed() const {
        return static_cast<uint32_t>((static_cast<size_t>(kind) << subject_bits | subject) << detail_bits |
                                     detail);
    }
    static Cut unpacked(uint32_t bits) {
        return {static_cast<Kind>(bits >> (subject_bits + detail_bits)),
                bits >> detail_bits & low_bits(subject_bits), bits & low_bits(detail_bits)};
    }
};

void all_statements(Tree& tree, const std::function<void(Statement&)>& visit) {
    for (Function& function : tree.functions) for_each_statement(function.body, visit);
}

// `is_place` is set for one that is stored to, or whose address is taken.
using PartVisitor = std::function<void(Expression& part, bool is_place)>;

void visit_parts(Expression& whole, bool is_place, const PartVisitor& visit) {
    visit(whole, is_place);
    for (Expression& operand : whole.operands)
        visit_parts(operand, whole.kind == Expression::Kind::Address, visit);
}

void all_parts(Tree& tree, const PartVisitor& visit) {
    for (Function& function : tree.functions)
        for_each_root(tree, function,
                      [&](Expression& root, bool is_target) { visit_parts(root, is_target, visit); });
}

bool lies_in(const Statement& statement, const Cut& run) {
    const auto is_inside = [&](const Statement& each) { return lies_in(each, run); };
    return statement.number >> run.detail == run.subject && std::ranges::all_of(statement.body, is_inside) &&
           std::ranges::all_of(statement.otherwise, is_inside);
}

// Whether it is that variable, a part of it, or what it points to.
bool is_within(const Expression& place, size_t variable) {
    using enum Expression::Kind;
    if (place.kind == Variable) return place.value == variable;
    return (place.kind == Member || place.kind == Element || place.kind == Dereference) &&
           is_within(place.operands[0], variable);
}

// Whether it may differ between the work-items of a group.
bool may_diverge(const Tree& tree, const Expression& whole) {
    if (whole.kind == Expression::Kind::Id) return static_cast<Id>(whole.value) < Id::Group;
    if (whole.kind == Expression::Kind::Variable)
        return tree.variables[whole.value].space == Space::Private && !tree.variables[whole.value].is_uniform;
    return std::ranges::any_of(whole.operands,
                               [&](const Expression& each) { return may_diverge(tree, each); });
}

// A uniform value must stay so: a barrier under a divergent condition, even if none runs it, invites other
// bugs.
Id id_like(const Tree& tree, const Expression& whole) {
    return may_diverge(tree, whole) ? Id::Local : Id::Group;
}

class CutLister {
  public:
    explicit CutLister(Tree tree) : tree_(std::move(tree)) {}

    std::set<uint32_t> removals() {
        all_statements(tree_, [&](const Statement& each) { add_removals(each); });
        return std::exchange(cuts_, {});
    }

    std::set<uint32_t> simplifications() {
        first_values_ = outcome_of(tree_).first_values;
        all_statements(tree_, [&](const Statement& each) { add_rewrites(each); });
        for (const Function& function : tree_.functions) add_variable_cuts(function);
        all_parts(tree_, [&](const Expression& part, bool is_place) { add_expression_cuts(part, is_place); });
        add({Cut::Kind::PlainDeclarations});
        const Grid& grid = tree_.grid;
        for (const size_t width : {2, 4, 8}) {
            if (width < grid.group_size()) add({Cut::Kind::Regrid, width, grid.groups});
        }
        if (grid.height > 1) add({Cut::Kind::Regrid, 0, grid.groups});
        if (grid.groups > 1) add({Cut::Kind::Regrid, 0, 1});
        return std::exchange(cuts_, {});
    }

  private:
    void add(const Cut& cut) { cuts_.insert(cut.packed()); }

    void add_removals(const Statement& statement) {
        for (size_t level = 1; size_t{1} << level < tree_.statement_count; ++level)
            add({Cut::Kind::RemoveRun, statement.number >> level, level});
        if (statement.kind != Statement::Kind::Label) add({Cut::Kind::Remove, statement.number});
        if (!statement.body.empty()) add({Cut::Kind::KeepBody, statement.number});
        if (!statement.otherwise.empty()) add({Cut::Kind::KeepOtherwise, statement.number});
    }

    void add_rewrites(const Statement& statement) {
        using enum Statement::Kind;
        if (statement.kind == Call) {
            size_t calls = 0;
            all_statements(tree_, [&](const Statement& each) {
                calls += each.kind == Call && each.value == statement.value;
            });
            if (calls == 1) add({Cut::Kind::Inline, statement.number});
        }
        if ((statement.kind == Call || statement.kind == Atomic) && !statement.target.empty())
            add({Cut::Kind::DropResult, statement.number});
        if (statement.kind == Atomic || (statement.kind == Assign && !statement.symbol.empty()))
            add({Cut::Kind::PlainStore, statement.number});
    }

    void add_variable_cuts(const Function& function) {
        std::vector<size_t> earlier = function.parameters;
        if (&function == &tree_.functions.back()) earlier = function.arrays;
        const size_t first = &function == &tree_.functions.back() ? 0 : earlier.size();
        earlier.insert(earlier.end(), function.locals.begin(), function.locals.end());
        for (size_t place = first; place < earlier.size(); ++place) {
            const size_t index = earlier[place];
            const Variable& variable = tree_.variables[index];
            const auto twin = std::ranges::find_if(earlier, [&](size_t other) {
                const Variable& each = tree_.variables[other];
                return each.type == variable.type && each.space == variable.space &&
                       each.is_uniform == variable.is_uniform && each.is_counter == variable.is_counter &&
                       each.is_volatile == variable.is_volatile;
            });
            if (*twin != index) add({Cut::Kind::Merge, index, *twin});
            if (variable.space != Space::Private || variable.is_counter) continue;
            size_t uses = 0;
            size_t integer_uses = 0;
            bool is_changed = false;
            all_parts(tree_, [&](const Expression& part, bool is_place) {
                const bool is_itself = part.kind == Expression::Kind::Variable && part.value == index;
                uses += is_itself;
                is_changed |= is_itself && is_place;
                integer_uses += is_integer(part.type) && is_within(part, index);
                // The type of its address would change.
                if (part.kind == Expression::Kind::Address && is_within(part.operands[0], index)) ++uses;
            });
            const bool is_scalar =
                is_integer(variable.type) || tree_.types[variable.type].kind == DataType::Kind::Pointer;
            if (is_scalar && !is_changed) add({Cut::Kind::Substitute, index});
            if (uses == integer_uses && (variable.type != uint_id || variable.is_volatile))
                add({Cut::Kind::PlainVariable, index});
        }
    }

    void add_expression_cuts(const Expression& part, bool is_place) {
        using enum Expression::Kind;
        if (part.kind == List && part.operands.size() > 1) add({Cut::Kind::FirstPartOnly, part.number});
        if (is_place || (!is_integer(part.type) && part.kind != Choice)) return;
        if (is_integer(part.type) && (part.kind != Literal || part.value > low_bits(Cut::detail_bits))) {
            const uint64_t first = first_values_[part.number].value_or(0);
            add({Cut::Kind::ToLiteral, part.number, first <= low_bits(Cut::detail_bits) ? first : 1});
            if (part.kind != Literal && part.kind != Id)
                add({Cut::Kind::ToId, part.number, static_cast<size_t>(id_like(tree_, part))});
        }
        for (size_t index = 0; index < part.operands.size() && part.kind >= Cast; ++index) {
            const Expression& operand = part.operands[index];
            if (operand.kind != Literal && is_integer(operand.type) == is_integer(part.type))
                add({Cut::Kind::ToOperand, part.number, index});
        }
    }

    Tree tree_;
    std::vector<std::optional<uint64_t>> first_values_;
    std::set<uint32_t> cuts_;
};

// A part that is copied or new needs a number of its own.
Expression renumbered(Tree& tree, Expression whole) {
    for_each_part(whole, [&](Expression& part) { part.number = tree.expression_count++; });
    return whole;
}

// Puts a block in the place of each statement for which `replacement` gives one.
void splice(Block& block, const std::function<std::optional<Block>(Statement&)>& replacement) {
    Block spliced;
    for (Statement& statement : block) {
        splice(statement.body, replacement);
        splice(statement.otherwise, replacement);
        if (const std::optional<Block> others = replacement(statement)) {
            spliced.insert(spliced.end(), others->begin(), others->end());
        } else {
            spliced.push_back(std::move(statement));
        }
    }
    block = std::move(spliced);
}

// The callee's variables are now initialised just once, so the program may compute something else.
Block inlined(Tree& tree, Function& caller, const Statement& call) {
    Function callee = std::exchange(tree.functions[call.value], {});
    const auto made = [&](Statement statement) {
        statement.number = tree.statement_count++;
        for (Expression& place : statement.target) place = renumbered(tree, place);
        return statement;
    };
    Block block;
    for (size_t index = 0; index < callee.parameters.size(); ++index) {
        const size_t parameter = callee.parameters[index];
        Variable& variable = tree.variables[parameter];
        variable.initial = renumbered(tree, is_integer(variable.type) ? literal(0) : call.operands[index]);
        caller.locals.push_back(parameter);
        block.push_back(made({Statement::Kind::Assign, {tree.variable(parameter)}, {call.operands[index]}}));
    }
    caller.locals.insert(caller.locals.end(), callee.locals.begin(), callee.locals.end());
    // Generated labels are far below it.
    const uint64_t end = 1000 + call.number;
    splice(callee.body, [&](const Statement& each) -> std::optional<Block> {
        if (each.kind != Statement::Kind::Return) return std::nullopt;
        Block leaving = {made({.kind = Statement::Kind::Goto, .value = end})};
        if (!call.target.empty())
            leaving.insert(leaving.begin(), made({Statement::Kind::Assign, call.target, each.operands}));
        return leaving;
    });
    block.insert(block.end(), callee.body.begin(), callee.body.end());
    if (!call.target.empty()) block.push_back(made({Statement::Kind::Assign, call.target, callee.result}));
    block.push_back(made({.kind = Statement::Kind::Label, .value = end}));
    return block;
}

Block rewritten(Tree& tree, Function& function, Statement statement, Cut::Kind kind) {
    if (kind == Cut::Kind::Remove) return {};
    if (kind == Cut::Kind::KeepBody) {
        // An outer switch may have the same cases.
        std::erase_if(statement.body, [](const Statement& each) { return each.is_case(); });
        return statement.body;
    }
    if (kind == Cut::Kind::KeepOtherwise) return statement.otherwise;
    if (kind == Cut::Kind::Inline) return inlined(tree, function, statement);
    if (kind == Cut::Kind::DropResult) {
        statement.target.clear();
        return {statement};
    }
    if (statement.kind == Statement::Kind::Atomic) {
        statement.target = {renumbered(tree, tree.pointee(statement.operands[0]))};
        statement.operands = {statement.operands.size() > 1 ? statement.operands.back()
                                                            : renumbered(tree, literal(1))};
    }
    statement.kind = Statement::Kind::Assign;
    statement.symbol = "";
    return {statement};
}

void cut_variable(Tree& tree, const Cut& cut) {
    Variable& variable = tree.variables[cut.subject];
    all_parts(tree, [&](Expression& part, bool /*is_place*/) {
        if (cut.kind == Cut::Kind::PlainVariable && is_within(part, cut.subject))
            part = renumbered(tree, tree.variable(cut.subject));
        if (part.kind != Expression::Kind::Variable || part.value != cut.subject) return;
        if (cut.kind == Cut::Kind::Merge) part.value = cut.detail;
        if (cut.kind == Cut::Kind::Substitute) part = renumbered(tree, variable.initial);
    });
    if (cut.kind != Cut::Kind::PlainVariable) return;
    if (!is_integer(variable.type)) variable.initial = renumbered(tree, work_item(Id::Local));
    variable.type = uint_id;
    variable.is_volatile = false;
}

void cut_expression(Expression& part, const Cut& cut) {
    if (cut.kind == Cut::Kind::FirstPartOnly) return part.operands.resize(1);
    if (cut.kind == Cut::Kind::ToOperand) {
        part = Expression(part.operands.at(cut.detail));
        return;
    }
    part = cut.kind == Cut::Kind::ToLiteral ? literal(cut.detail) : work_item(static_cast<Id>(cut.detail));
    part.number = static_cast<uint32_t>(cut.subject);
}

Tree after_cut(Tree tree, uint32_t cut) {
    apply_cut(tree, cut);
    return tree;
}

// The one that leaves the least text. Each costs a build, so none may come to the same as one that was tried.
std::optional<uint32_t> boldest_of(const Tree& tree, const std::set<uint32_t>& cuts,
                                   const std::set<uint32_t>& tried) {
    std::set<std::string> seen = {listing_of(tree, "")};
    std::set<std::tuple<ptrdiff_t, size_t, uint32_t, std::string>> by_size;
    for (const uint32_t cut : cuts) {
        const std::string listing = listing_of(after_cut(tree, cut), "");
        if (tried.contains(cut)) seen.insert(listing);
        by_size.emplace(std::ranges::count(listing, '\n'), listing.size(), cut, listing);
    }
    for (const auto& [lines, size, cut, listing] : by_size) {
        // An undefined program could fail on any driver.
        if (seen.insert(listing).second && outcome_of(after_cut(tree, cut)).flaw.empty()) return cut;
    }
    return std::nullopt;
}

}  // namespace

std::optional<uint32_t> next_cut_of(const Tree& tree, const std::set<uint32_t>& tried) {
    CutLister lister(tree);
    const std::optional<uint32_t> removal = boldest_of(tree, lister.removals(), tried);
    return removal ? removal : boldest_of(tree, lister.simplifications(), tried);
}

void apply_cut(Tree& tree, uint32_t packed) {
    const Cut cut = Cut::unpacked(packed);
    if (cut.kind == Cut::Kind::RemoveRun) {
        for (Function& function : tree.functions)
            erase_statements(function.body, [&](const Statement& each) { return lies_in(each, cut); });
    } else if (cut.kind <= Cut::Kind::PlainStore) {
        for (Function& function : tree.functions) {
            splice(function.body, [&](const Statement& each) {
                return each.number == cut.subject ? std::optional(rewritten(tree, function, each, cut.kind))
                                                  : std::nullopt;
            });
        }
    } else if (cut.kind <= Cut::Kind::PlainVariable) {
        cut_variable(tree, cut);
    } else if (cut.kind <= Cut::Kind::FirstPartOnly) {
        all_parts(tree, [&](Expression& part, bool /*is_place*/) {
            if (part.number == cut.subject) cut_expression(part, cut);
        });
    } else if (cut.kind == Cut::Kind::PlainDeclarations) {
        tree.is_size_fixed = tree.has_constant_input = false;
        for (Function& function : tree.functions) function.qualifier = "";
    } else {
        tree.grid = {cut.subject > 0 ? cut.subject : tree.grid.group_size(), 1, cut.detail};
    }
    tidy(tree);
}

}  // namespace clcheck::rich
