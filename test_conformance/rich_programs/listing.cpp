#include <set>
#include <utility>

#include "harness/base/text.hpp"
#include "test_conformance/rich_programs/tree.hpp"

namespace clcheck::rich {
namespace {

constexpr std::array<std::string_view, 4> id_names = {"lid", "gid", "group", "size"};

class Printer {
  public:
    Printer(const Tree& tree, std::string_view suffix) : tree_(tree), suffix_(suffix) {}

    std::string program() {
        std::string functions;
        for (size_t index = 0; index < tree_.functions.size(); ++index) {
            if (tree_.functions[index].is_called) functions += definition(index);
        }
        // Writing a type names its members' types, which have lower ids.
        std::string types;
        while (!named_types_.empty()) {
            const TypeId last = *named_types_.rbegin();
            types.insert(0, type_definition(last));
            named_types_.erase(last);
        }
        return types + functions;
    }

  private:
    std::string_view qualifier(Space space) const {
        if (space == Space::Input) return tree_.has_constant_input ? "constant " : "global const ";
        return space == Space::Private ? "" : space == Space::Local ? "local " : "global ";
    }

    std::string spelt(TypeId id) {
        const DataType& type = tree_.types[id];
        if (is_integer(id)) return std::string(name_of(integer_of(id)));
        if (type.kind == DataType::Kind::Vector) return text("{}{}", spelt(type.parts[0]), type.length);
        if (type.kind == DataType::Kind::Pointer)
            return text("{}{}*", qualifier(type.space), spelt(type.parts[0]));
        named_types_.insert(id);
        return text("{}{}{}", type.kind == DataType::Kind::Union ? "union U" : "struct S", id, suffix_);
    }

    std::string declared(TypeId id, const std::string& name) {
        const DataType& type = tree_.types[id];
        if (type.kind != DataType::Kind::Array) return text("{} {}", spelt(id), name);
        return declared(type.parts[0], text("{}[{}]", name, type.length));
    }

    std::string type_definition(TypeId id) {
        const DataType& type = tree_.types[id];
        std::string members;
        for (size_t index = 0; index < type.parts.size(); ++index)
            members += text(" {};", declared(type.parts[index], text("m{}", index)));
        return text("{} {{{} }}{};\n", spelt(id), members, type.is_packed ? " __attribute__((packed))" : "");
    }

    // C++ for OpenCL allows no narrowing in braces, and overloads need their own type.
    std::string exactly(TypeId type, const Expression& value) {
        if (value.kind == Expression::Kind::List) return list(value);
        const bool is_small = value.kind == Expression::Kind::Literal && value.value < 128;
        return expression(is_integer(type) && !is_small ? cast(type, value) : value);
    }

    std::string list(const Expression& whole) {
        const DataType& type = tree_.types[whole.type];
        std::vector<std::string> parts;
        for (const Expression& part : whole.operands) parts.push_back(exactly(type.part(parts.size()), part));
        if (type.kind == DataType::Kind::Vector)
            return text("({})({})", spelt(whole.type), join(parts, ", "));
        return text("{{{}}}", join(parts, ", "));
    }

    std::string id(Id which) {
        if (which == Id::Size && tree_.is_size_fixed) return text("{}u", tree_.grid.group_size());
        used_ids_.insert(which);
        return std::string(id_names.at(static_cast<size_t>(which)));
    }

    std::string member(const Expression& part) {
        const Expression& whole = part.operands[0];
        if (tree_.types[whole.type].kind == DataType::Kind::Vector)
            return text("{}.s{}", postfixed(whole), part.value);
        if (whole.kind == Expression::Kind::Dereference)
            return text("{}->m{}", postfixed(whole.operands[0]), part.value);
        return text("{}.m{}", postfixed(whole), part.value);
    }

    // As the operand of a postfix operator, and of any other.
    std::string postfixed(const Expression& whole) {
        return whole.kind <= Expression::Kind::Element ? expression(whole) : text("({})", expression(whole));
    }
    std::string nested(const Expression& whole) {
        return whole.kind <= Expression::Kind::Cast ? expression(whole) : postfixed(whole);
    }

    std::string expression(const Expression& whole) {
        using Kind = Expression::Kind;
        const Expressions& operands = whole.operands;
        switch (whole.kind) {
            case Kind::Literal:
                return text("{}{}", whole.value,
                            whole.type == int_id    ? ""
                            : whole.type == uint_id ? "u"
                                                    : "ul");
            case Kind::Id:
                return id(static_cast<Id>(whole.value));
            case Kind::Variable:
                return tree_.variables[whole.value].name;
            case Kind::Member:
                return member(whole);
            case Kind::Element:
                return text("{}[{}]", postfixed(operands[0]), expression(operands[1]));
            case Kind::Dereference:
                return "*" + nested(operands[0]);
            case Kind::Address:
                return "&" + nested(operands[0]);
            case Kind::Cast:
                return text("({}){}", spelt(whole.type), nested(operands[0]));
            case Kind::Unary:
                return text("{}{}", whole.symbol, nested(operands[0]));
            case Kind::Binary:
                return text("{} {} {}", nested(operands[0]), whole.symbol, nested(operands[1]));
            case Kind::Choice:
                return text("{} ? {} : {}", nested(operands[0]), nested(operands[1]), nested(operands[2]));
            default:
                return tree_.types[whole.type].has_members() ? text("({}){}", spelt(whole.type), list(whole))
                                                             : list(whole);
        }
    }

    std::string call(const Statement& statement) {
        const bool is_atomic = statement.kind == Statement::Kind::Atomic;
        std::vector<std::string> arguments;
        for (const Expression& operand : statement.operands)
            arguments.push_back(
                expression(is_atomic && !arguments.empty() ? cast(uint_id, operand) : operand));
        if (is_atomic) return text("atomic_{}({})", statement.symbol, join(arguments, ", "));
        for (const size_t array : tree_.functions[statement.value].arrays)
            arguments.push_back(tree_.variables[array].name);
        return text("f{}{}({})", statement.value, suffix_, join(arguments, ", "));
    }

    std::string simple(const Statement& statement) {
        using Kind = Statement::Kind;
        constexpr std::array fences = {"CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                       "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
        const std::string target = statement.target.empty() ? "" : expression(statement.target[0]);
        switch (statement.kind) {
            case Kind::Assign:
                return text("{} {}= {};", target, statement.symbol, expression(statement.operands[0]));
            case Kind::Atomic:
            case Kind::Call:
                return text("{}{}{};", target, target.empty() ? "" : " = ", call(statement));
            case Kind::Barrier:
                return text("barrier({});", fences.at(statement.value - 1));
            case Kind::Return:
                return statement.operands.empty() ? "return;"
                                                  : text("return {};", expression(statement.operands[0]));
            case Kind::Goto:
                return text("goto L{};", statement.value);
            case Kind::Label:
                return text("L{}:", statement.value);
            case Kind::Case:
                return text("case {}:", statement.value);
            case Kind::Default:
                return "default:";
            default:
                return statement.kind == Kind::Break ? "break;" : "continue;";
        }
    }

    static bool is_label(const Statement& statement) {
        return statement.is_case() || statement.kind == Statement::Kind::Label;
    }

    std::string braced(const Block& body) {
        return body.empty() ? "{}" : text("{{\n{}}}", indent(lines(body), "    "));
    }

    std::string governed(const Block& body) {
        return body.size() == 1 && !body[0].is_compound() && !is_label(body[0]) ? simple(body[0])
                                                                                : braced(body);
    }

    std::string compound(const Statement& statement) {
        using Kind = Statement::Kind;
        const Expression& operand = statement.operands[0];
        if (statement.kind == Kind::Switch)
            return text("switch ({}) {}", expression(operand), braced(statement.body));
        if (statement.kind == Kind::If) {
            const std::string first = text("if ({}) {}", expression(operand), governed(statement.body));
            if (statement.otherwise.empty()) return first;
            return text("{}{}else {}", first, first.ends_with('}') ? " " : "\n",
                        governed(statement.otherwise));
        }
        const std::string counter = expression(statement.target[0]);
        if (statement.kind == Kind::Do)
            return text("do {} while (++{} < {});", braced(statement.body), counter, nested(operand));
        return text("for ({0} = 0; {0} < {1}; ++{0}) {2}", counter, nested(operand),
                    governed(statement.body));
    }

    // A label shares the line of its statement.
    std::string lines(const Block& block) {
        std::string all;
        for (const Statement& statement : block) {
            all += statement.is_compound() ? compound(statement) : simple(statement);
            all += !is_label(statement) ? "\n" : &statement == &block.back() ? ";\n" : " ";
        }
        return all;
    }

    std::string id_declarations() {
        const bool is_flat = tree_.grid.height == 1;
        const std::string size = is_flat ? "get_local_size(0)" : "get_local_size(0) * get_local_size(1)";
        const std::string local =
            is_flat ? "get_local_id(0)" : "get_local_id(1) * get_local_size(0) + get_local_id(0)";
        const std::array<std::string, 4> values = {
            local, is_flat ? "get_global_id(0)" : text("get_group_id(0) * {} + {}", size, local),
            "get_group_id(0)", size};
        std::vector<std::string> parts;
        for (const Id which : std::exchange(used_ids_, {})) {
            const auto index = static_cast<size_t>(which);
            parts.push_back(text("{} = {}", id_names.at(index), values.at(index)));
        }
        return parts.empty() ? "" : text("const uint {};\n", join(parts, ", "));
    }

    // Neighbours of one integer type share a declaration.
    std::string declarations(const Function& function) {
        std::string all;
        const Variable* previous = nullptr;
        for (const size_t index : function.locals) {
            const Variable& variable = tree_.variables[index];
            const Expression& initial = variable.initial;
            const std::string value =
                initial.kind == Expression::Kind::List ? list(initial) : expression(initial);
            if (previous != nullptr && is_integer(variable.type) && previous->type == variable.type &&
                previous->is_volatile == variable.is_volatile) {
                all.insert(all.size() - 2, text(", {} = {}", variable.name, value));
            } else {
                all += text("{}{} = {};\n", variable.is_volatile ? "volatile " : "",
                            declared(variable.type, variable.name), value);
            }
            previous = &variable;
        }
        return all;
    }

    std::string heading(size_t index, const std::string& parameters) {
        const Function& function = tree_.functions[index];
        const Grid& grid = tree_.grid;
        if (index + 1 < tree_.functions.size())
            return text("{}{} f{}{}({}) {{\n", function.qualifier,
                        function.result.empty() ? "void" : spelt(function.result_type), index, suffix_,
                        parameters.empty() ? "void" : parameters);
        const std::string attribute =
            tree_.is_size_fixed
                ? text("__attribute__((reqd_work_group_size({}, {}, 1))) ", grid.width, grid.height)
                : "";
        return text("kernel {}void {}{}({}) {{  // {} of {}{}\n", attribute, kernel_name, suffix_, parameters,
                    counted(grid.groups, "group"), grid.width,
                    grid.height == 1 ? "" : text("x{}", grid.height));
    }

    std::string definition(size_t index) {
        const Function& function = tree_.functions[index];
        std::vector<std::string> parameters;
        for (const size_t variable : function.parameters)
            parameters.push_back(declared(tree_.variables[variable].type, tree_.variables[variable].name));
        std::string body;
        for (const size_t array : function.arrays) {
            const Variable& variable = tree_.variables[array];
            const std::string element = spelt(tree_.element_type(array));
            if (index + 1 == tree_.functions.size() && variable.space == Space::Local &&
                !variable.is_argument) {
                body += text("local {} {}[{}];\n", element, variable.name,
                             tree_.is_size_fixed ? tree_.grid.group_size() : tree_.group_capacity);
            } else {
                parameters.push_back(text("{}{}* {}", qualifier(variable.space), element, variable.name));
            }
        }
        body += declarations(function) + lines(function.body);
        for (const Expression& result : function.result) body += text("return {};\n", expression(result));
        body.insert(0, id_declarations());
        return heading(index, join(parameters, ", ")) + (body.empty() ? "" : indent(body, "    ")) + "}\n";
    }

    const Tree& tree_;
    std::string_view suffix_;
    std::set<TypeId> named_types_;
    // By the function at hand.
    std::set<Id> used_ids_;
};

}  // namespace

std::string listing_of(const Tree& tree, std::string_view suffix) { return Printer(tree, suffix).program(); }

}  // namespace clcheck::rich
