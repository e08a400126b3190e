#include "harness/base/text.hpp"
#include "harness/rows/call.hpp"
#include "test_conformance/programs/tree.hpp"

namespace clcheck::programs {
namespace {

class Printer {
  public:
    explicit Printer(const Tree& tree) : tree_(tree) {}

    Listing print() {
        std::vector<bool> is_used = read_variables(tree_);
        for_each_statement(tree_.statements, [&](const Statement& statement) {
            if (statement.stores()) is_used[statement.variable] = true;
        });
        for (size_t variable = 0; variable < is_used.size(); ++variable) {
            if (is_used[variable] && tree_.variables[variable].role <= Variable::Role::Array)
                declare(variable);
        }
        listing_.statements += block_of(tree_.statements);
        for (const VectorType type : tiles_) {
            listing_.locals += text("local {0} tile_{0}[{1}];\n", type.name(), tree_.group_size);
            listing_.local_bytes += tree_.group_size * type.size();
        }
        return listing_;
    }

  private:
    void declare(size_t variable) {
        const auto& [type, role, length, is_uniform] = tree_.variables[variable];
        const std::string input = text("((global const {}*)$in{})", type.name(), listing_.inputs.size());
        listing_.inputs.push_back(variable);
        listing_.statements +=
            role == Variable::Role::Plain
                ? text("{} v{} = {}[gid];\n", type.name(), variable, input)
                : text("{0} v{1}[{2}];\nfor (uint k = 0; k < {2}; ++k) v{1}[k] = {3}[{2} * gid + k];\n",
                       type.name(), variable, length, input);
    }

    std::string place_of(size_t variable, const Expression* index) const {
        const Variable& declared = tree_.variables[variable];
        if (declared.role == Variable::Role::LocalId) return "lid";
        if (declared.role == Variable::Role::GroupId) return "group";
        return index == nullptr ? text("v{}", variable)
                                : text("v{}[{} % {}]", variable, text_of(*index), declared.length);
    }

    // A primary expression of exactly its type.
    std::string text_of(const Expression& expression) const {
        const VectorType type = expression.type;
        if (expression.kind == Expression::Kind::Read)
            return place_of(expression.variable,
                            expression.operands.empty() ? nullptr : expression.operands.data());
        std::vector<std::string> parts;
        for (const Scalar lane : expression.lanes) parts.push_back(literal_of(lane));
        if (expression.kind == Expression::Kind::Literal)
            return type.width == 1 ? parts[0] : text("(({})({}))", type.name(), join(parts, ", "));
        for (const Expression& operand : expression.operands) parts.push_back(text_of(operand));
        if (expression.kind == Expression::Kind::Tamed) {
            return text("(({})(({} & {}) | {}))", type.name(), parts[0],
                        literal_of({type.element, tame_mask(type.element)}), literal_of({type.element, 1}));
        }
        const std::string code = code_of(*expression.row, *expression.overload, std::move(parts)).expression;
        if (!expression.row->code) return code;
        // In C++ a comparison of scalars is a bool.
        return expression.overload->results[0] == VectorType{Type::Int} ? text("((int)({}))", code)
                                                                        : text("({})", code);
    }

    std::string block_of(const Block& block) {
        std::string lines;
        for (const Statement& statement : block) lines += line_of(statement) + "\n";
        return lines;
    }

    std::string braced(const Block& block) {
        return block.empty() ? "{}" : text("{{\n{}}}", indent(block_of(block), "    "));
    }

    std::string line_of(const Statement& statement) {
        const std::string value = text_of(statement.operands[0]);
        const VectorType type = statement.operands[0].type;
        switch (statement.kind) {
            case Statement::Kind::Assign:
                return text("{}{} = {};",
                            place_of(statement.variable,
                                     statement.operands.size() > 1 ? &statement.operands[1] : nullptr),
                            statement.lane ? text(".s{:x}", *statement.lane) : "", value);
            case Statement::Kind::If: {
                const std::string taken = braced(statement.body);
                return text("if ({} & 1) {}{}", value, taken,
                            statement.otherwise.empty() ? "" : " else " + braced(statement.otherwise));
            }
            case Statement::Kind::Break:
                return text("if ({} & 1) break;", value);
            case Statement::Kind::Continue:
                return text("if ({} & 1) continue;", value);
            case Statement::Kind::Loop:
                return text("for (uint v{0} = 0, end{0} = {1} & 3; v{0} < end{0}; ++v{0}) {2}",
                            statement.variable, value, braced(statement.body));
            case Statement::Kind::Exchange:
                tiles_.insert(type);
                return text("tile_{0}[lid] = {1};\n{2}\nv{3} = tile_{0}[(lid + {4}) % size];\n{2}",
                            type.name(), value, "barrier(CLK_LOCAL_MEM_FENCE);", statement.variable,
                            *statement.lane);
            case Statement::Kind::Observe:
                listing_.outputs.push_back(&statement);
        }
        const size_t output = listing_.outputs.size() - 1;
        if (type.width == 3)
            return text("vstore3({}, gid, (global {}*)$out{});", value, name_of(type.element), output);
        return text("((global {}*)$out{})[gid] = {};", type.name(), output, value);
    }

    const Tree& tree_;
    Listing listing_;
    std::set<VectorType> tiles_;
};

}  // namespace

Listing listing_of(const Tree& tree) { return Printer(tree).print(); }

}  // namespace clcheck::programs
