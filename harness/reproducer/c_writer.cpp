#include "harness/reproducer/c_writer.hpp"

#include <map>
#include <set>

#include "harness/base/text.hpp"
#include "harness/host/examiner.hpp"

namespace clcheck {
namespace {

using namespace host;
using Kind = Node::Kind;

std::string as_type(const Value& value, std::string_view type);

std::string type_of(const Value& value) {
    return value->kind == Kind::Variable || value->kind == Kind::Load ? value->type : "";
}

bool is_address(const Value& value) {
    if (value->kind == Kind::Operator) return value->name == "+" && is_address(value->operands[0]);
    return value->kind != Kind::Number && value->kind != Kind::Helper &&
           (type_of(value).empty() || is_pointer_type(value->type));
}

std::string text_literal(std::string_view words) {
    if (words.find('\n') == std::string_view::npos) return c_string(words);
    std::string lines;
    for (size_t end = 0; !words.empty(); words.remove_prefix(end)) {
        end = std::min(words.find('\n'), words.size() - 1) + 1;
        lines += "\n        " + c_string(words.substr(0, end));
    }
    return lines;
}

std::string bytes_literal(std::span<const uint8_t> bytes) {
    constexpr size_t bytes_a_line = 24;
    std::string literal = "\"";
    for (size_t index = 0; index < bytes.size(); ++index) {
        if (index > 0 && index % bytes_a_line == 0) literal += "\"\n        \"";
        literal += {'\\', 'x', "0123456789abcdef"[bytes[index] / 16], "0123456789abcdef"[bytes[index] % 16]};
    }
    return literal + "\"";
}

std::string literal(int64_t number, std::string_view type) {
    if (number == 0 && is_pointer_type(type)) return "NULL";
    std::string digits = constant_name(type, number);
    if (!digits.empty()) return digits;
    digits = number == INT64_MIN ? "INT64_MIN" : std::to_string(number);
    return is_pointer_type(type) || (number < 0 && !type.empty() && !is_signed_type(type))
               ? text("({}){}", type, digits)
               : digits;
}

std::string operand(const Value& value, std::string_view compared_type = "") {
    const std::string code = value->kind == Kind::Number
                                 ? literal(value->number, is_pointer_type(compared_type) ? "" : compared_type)
                                 : c_expression(value);
    const bool is_compound =
        value->kind == Kind::Operator || (value->kind == Kind::Number && code.find(' ') != std::string::npos);
    return is_compound ? "(" + code + ")" : code;
}

// In its own C type. `pointee` is that of a list that names none.
std::string natural(const Value& value, std::string_view pointee = "") {
    const Values& operands = value->operands;
    std::vector<std::string> parts;
    switch (value->kind) {
        case Kind::Variable:
            return value->name;
        case Kind::AddressOf:
            return "&" + operands[0]->name;
        case Kind::Load:
            // A callback may write it at any time.
            return text("(({} volatile*)({}))[{}]", value->type, as_type(operands[0], "const void*"),
                        c_expression(operands[1]));
        case Kind::Text:
            return text_literal(value->name);
        case Kind::Data:
            return bytes_literal(*value->data);
        case Kind::List:
            if (!value->type.empty()) pointee = value->type;
            for (const Value& element : operands) parts.push_back(as_type(element, pointee));
            return text("({}[]){{{}}}", pointee, join(parts, ", "));
        case Kind::Helper:
            for (const Value& each : operands) {
                const bool takes_number =
                    value->name == "quotient" || value->name == "modulo" || parts.size() == 2;
                parts.push_back(takes_number ? c_expression(each) : as_type(each, "void*"));
            }
            return text("{}({})", value->name, join(parts, ", "));
        case Kind::Operator:
            if (value->name == "!") return "!" + operand(operands[0]);
            if (is_address(value))
                return text("{} + {}", as_type(operands[0], "char*"), operand(operands[1]));
            return text("{} {} {}", operand(operands[0]), value->name,
                        operand(operands[1], type_of(operands[0])));
        default:
            return literal(value->number, "");
    }
}

std::string as_type(const Value& value, std::string_view type) {
    if (value->kind == Kind::Number) return literal(value->number, type);
    if (value->kind == Kind::Callback) return text("on_{}", type);
    if (type_of(value) == type) return natural(value);
    if (!is_pointer_type(type)) return c_expression(value);
    if (!is_address(value)) return text("({})(intptr_t)({})", type, c_expression(value));
    const std::string code = natural(value, pointee_of(type));
    const bool is_read_only =
        value->kind == Kind::Data || (value->kind == Kind::Text && type != "const char*");
    const bool converts = type.ends_with("void*") ? !is_read_only || type.starts_with("const")
                                                  : value->kind == Kind::AddressOf ||
                                                        (value->kind == Kind::List && value->type.empty()) ||
                                                        (value->kind == Kind::Text && !is_read_only);
    if (converts || (value->kind == Kind::Operator && type == "char*")) return code;
    return value->kind == Kind::Operator ? text("({})({})", type, code) : text("({}){}", type, code);
}

std::string callee(const Function& function) {
    if (!function.is_looked_up()) return std::string(function.name);
    std::vector<std::string> types;
    for (const Parameter& parameter : function.parameters) types.emplace_back(parameter.type);
    return text("(({}(CL_API_CALL*)({}))function_named(\"{}\"))", function.result, join(types, ", "),
                function.name);
}

std::string any_of(const std::vector<cl_int>& codes) {
    std::vector<std::string> tests;
    for (const cl_int code : codes) tests.push_back("code == " + code_name(code));
    return join(tests, " || ");
}

std::string lines_of(const Call& call) {
    const Function& function = *call.function;
    std::vector<std::string> arguments;
    for (const auto& [type, name] : function.parameters) {
        const Value& value = call.arguments[arguments.size()];
        const bool is_status = name == "execution_status" || name == "command_exec_callback_type";
        const std::string status =
            is_status && value->kind == Kind::Number ? constant_name("execution_status", value->number) : "";
        if (name == "errcode_ret") {
            arguments.emplace_back(call.omits_code ? "NULL" : "&code");
        } else {
            arguments.push_back(status.empty() ? as_type(value, type) : status);
        }
    }
    const std::string made = text("{}({})", callee(function), join(arguments, ", "));
    const bool returns_code = function.result == "cl_int";
    std::string lines = returns_code ? text("code = {};\n", made)
                        : call.result.is_null()
                            ? made + ";\n"
                            : text("{} {} = {};\n", function.result, call.result->name, made);
    if (!returns_code && (call.omits_code || !function.find("errcode_ret"))) return lines;
    const std::string name = c_string(function.name);
    const bool builds = function.name == "clBuildProgram" || function.name == "clCompileProgram";
    if (!call.codes.doubted.empty())
        lines += text("if ({}) leave(wrong > 0 ? FAULTY : CORRECT);\n", any_of(call.codes.doubted));
    if (!call.codes.is_success()) {
        lines += text("check_that({}, code, {});\n", any_of(call.codes.allowed), name);
    } else if (builds || function.name == "clLinkProgram") {
        lines += text("check_build(code, {}, {});\n", name, builds ? arguments[0] : call.result->name);
    } else if (returns_code && call.code.is_null()) {
        return text("check({}, {});\n", made, name);
    } else {
        lines += text("check(code, {});\n", name);
    }
    return call.code.is_null() ? lines : lines + text("const cl_int {} = code;\n", call.code->name);
}

std::string lines_of(const Assign& step) {
    return text("{}{} = {};\n", step.declares ? step.target->type + " " : "", natural(step.target),
                as_type(step.value, step.target->type));
}

std::string lines_of(const Allocate& step) {
    const std::string size = c_expression(step.size);
    return text("char* {} = {};\n", step.variable->name,
                step.placement == Allocate::Placement::Anywhere
                    ? text("new_memory({})", size)
                    : text("new_pages({}, {})", size,
                           step.placement == Allocate::Placement::BeforeGuardPage ? 1 : 0));
}

// The end of a helper's name, and its arguments.
std::string with_content(const Value& address, const Value& size, const Content& content) {
    const std::string place = text("{}, {}", as_type(address, "void*"), c_expression(size));
    if (!content.cycle) return text("noise({}, {}, {}", place, content.seed, content.start);
    return text("cycle({}, {}, {}, {}", place, bytes_literal(*content.cycle), content.cycle->size(),
                content.start);
}

std::string lines_of(const Store& step) {
    return text("store_{});\n", with_content(step.address, step.size, step.content));
}

// Any other value could lose the bits that are set on its way into an int.
bool is_truth(const Value& value) {
    static const std::set<std::string> operators = {"==", "!=", "<", "<=", ">", ">=", "&&", "||", "!"};
    return value->kind == Kind::Helper || (value->kind == Kind::Operator && operators.contains(value->name));
}

// What only warns is no fault, so a reproducer passes over it.
std::string lines_of(const Expect& step) {
    const std::string condition = c_expression(step.condition);
    std::string lines;
    if (step.when == Expect::When::Eventually)
        lines = text("for (int naps = 0; naps < NAPS_OF_A_WAIT && !({}); ++naps) nap(naps);\n", condition);
    if (step.when == Expect::When::Throughout)
        lines = text("for (int naps = 0; naps < NAPS_OF_A_MOMENT && ({}); ++naps) nap(naps);\n", condition);
    if (!step.doubt.empty())
        return step.otherwise == Expect::Otherwise::GoOn
                   ? lines
                   : lines + text("if (!({})) leave(wrong > 0 ? FAULTY : CORRECT);\n", condition);
    constexpr std::array helpers = {"expect", "require", "assume"};
    return lines + text("{}({}, {});\n", helpers.at(static_cast<size_t>(step.otherwise)),
                        is_truth(step.condition) ? condition : text("({}) != 0", condition),
                        c_string(step.about));
}

std::string lines_of(const ExpectBytes& step) {
    return step.doubt.empty() ? text("expect_{}, {});\n", with_content(step.address, step.size, step.content),
                                     c_string(step.about))
                              : "";
}

std::string lines_of(const ExpectResults& step) {
    constexpr size_t most_demands = 4096;
    std::string lines;
    for (const auto& [first_bit, bits, ranges] : step.examiner->demands(most_demands)) {
        std::vector<std::string> ends;
        for (const auto& [low, high] : ranges) ends.push_back(text("{:#x}, {:#x}", low, high));
        lines += text("expect_bits({}, {}, {}, {}, (uint32_t[]){{{}}});\n", as_type(step.address, "char*"),
                      first_bit, bits, ranges.size(), join(ends, ", "));
    }
    return lines;
}

std::string lines_of(const Scenario& /*step*/) { return "\n"; }

std::string lines_of(const Repeat& step) {
    const std::string count = c_expression(step.count);
    const std::string head = step.index.is_null() ? text("if ({})", count)
                                                  : text("for (int64_t {0} = 0, end = {1}; {0} < end; ++{0})",
                                                         step.index->name, count);
    return text("{} {{\n{}}}\n", head, indent(c_statements(step.body), "    "));
}

std::string lines_of(const Remark& step) { return text("\n/* {} */\n", step.words); }

// The lines that a thread starts with, which copy the variables that it does not declare itself.
class Captures {
  public:
    void add(const Sequence& steps) {
        for (const Step& step : steps) std::visit([this](const auto& each) { add_step(each); }, step);
    }

    std::string declarations() const {
        std::string lines;
        size_t place = 0;
        for (const auto& [number, variable] : outer_)
            lines += text("{0} {1} = ({0})given[{2}];\n", variable->type, variable->name, place++);
        return lines;
    }

    std::string values() const {
        std::string all;
        for (const auto& [number, variable] : outer_) all += text("(intptr_t){}, ", variable->name);
        return all + "0";
    }

  private:
    void use(const Values& values) {
        for (const Value& value : values) {
            if (value->kind == Kind::Variable && !own_.contains(value->number))
                outer_.emplace(value->number, value);
            use(value->operands);
        }
    }
    void declare(const Value& variable) {
        if (!variable.is_null()) own_.insert(variable->number);
    }

    void add_step(const Call& step) {
        use(step.arguments);
        declare(step.result);
        declare(step.code);
    }
    void add_step(const Assign& step) {
        if (step.declares) declare(step.target);
        use({step.target, step.value});
    }
    void add_step(const Allocate& step) {
        declare(step.variable);
        use({step.size});
    }
    void add_step(const Store& step) { use({step.address, step.size}); }
    void add_step(const Expect& step) { use({step.condition}); }
    void add_step(const ExpectBytes& step) { use({step.address, step.size}); }
    void add_step(const ExpectResults& step) { use({step.address}); }
    void add_step(const Scenario& /*step*/) {}
    void add_step(const Remark& /*step*/) {}
    void add_step(const Repeat& step) {
        declare(step.index);
        use({step.count});
        add(step.body);
    }
    static void add_step(const Threads& /*step*/) { throw std::logic_error("a thread starts no threads"); }

    std::set<int64_t> own_;
    std::map<int64_t, Value> outer_;
};

std::string lines_of(const Threads& step) {
    Captures captures;
    std::string cases;
    for (size_t each = 0; each < step.bodies.size(); ++each) {
        captures.add(step.bodies[each]);
        cases += text("if (thread == {}) {{\n{}}}\n", each, indent(c_statements(step.bodies[each]), "    "));
    }
    return text("run_threads({}, (intptr_t[]){{{}}}, {}\ncl_int code;\n{}{}{});\n", step.bodies.size(),
                captures.values(), threads_begin, captures.declarations(), cases, threads_end);
}

}  // namespace

std::string c_string(std::string_view bytes) {
    std::string literal = "\"";
    for (const char letter : bytes) {
        const auto code = static_cast<unsigned char>(letter);
        // Two question marks could start a trigraph.
        if (letter == '"' || letter == '\\' || (letter == '?' && literal.back() == '?')) literal += '\\';
        literal += letter == '\n'                ? "\\n"
                   : code < 0x20 || code >= 0x7f ? text("\\{:03o}", code)
                                                 : std::string(1, letter);
    }
    return literal + "\"";
}

std::string c_expression(const Value& value) {
    const std::string code = natural(value);
    if (is_address(value)) return text("(intptr_t)({})", code);
    // The interpreter computes in signed 64 bits.
    return type_of(value).empty() || value->type == "int64_t" ? code : "(int64_t)" + code;
}

std::string c_statements(std::span<const Step> steps) {
    std::string lines;
    for (const Step& step : steps) lines += std::visit([](const auto& each) { return lines_of(each); }, step);
    return lines;
}

}  // namespace clcheck
