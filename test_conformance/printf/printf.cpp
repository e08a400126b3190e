#include <cmath>

#include "harness/base/text.hpp"
#include "harness/teams/team.hpp"
#include "test_conformance/printf/conversion.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

// The letter cannot be the variant, as ids ignore letter case.
struct Letter {
    char letter;
    const char* variant;
};

constexpr std::array<Letter, 14> letters = {{{'d', "signed_d"},
                                             {'i', "signed_i"},
                                             {'u', "unsigned"},
                                             {'o', "octal"},
                                             {'x', "hex"},
                                             {'X', "hex_upper"},
                                             {'f', "fixed"},
                                             {'F', "fixed_upper"},
                                             {'e', "exponent"},
                                             {'E', "exponent_upper"},
                                             {'g', "general"},
                                             {'G', "general_upper"},
                                             {'a', "hex_float"},
                                             {'A', "hex_float_upper"}}};

std::vector<Type> types_of(char letter) {
    if (letter == 'd' || letter == 'i') return signed_types;
    return std::string_view("uoxX").find(letter) != std::string_view::npos
               ? std::vector{Type::UChar, Type::UShort, Type::UInt, Type::ULong}
               : floating_types;
}

// Flags are a variant of their own, so that one bad flag hides no conversion.
std::vector<std::string> options_of(char letter) {
    switch (std::tolower(letter)) {
        case 'd':
        case 'i':
            return {"+", " ", "-8", "08", "12.5", ".0", "+-9.3", "012.4"};
        case 'u':
            return {"-8", "08", "12.5", ".0", "-012"};
        case 'o':
        case 'x':
            return {"#", "-8", "08", "#12.5", "#.0", "#012"};
        case 'a':
            return {"+", ".3", " .4"};
        default:
            return {"+", " ", ".0", "#.0", "-14.2", "014.3", "+9.1", "#"};
    }
}

std::vector<Scalar> values_of(char letter, Type type, const Capabilities& device) {
    if (!is_floating(type))
        return {whole(type, 0), whole(type, min_of(type)), whole(type, max_of(type)),
                whole(type, 1), whole(type, -42),          whole(type, 0x123456789abcdef)};
    std::vector<double> reals = {0, -0.0, 1, -2.5, 0.15625, 1000, 0x1.cp-9};
    if (std::tolower(letter) != 'a') reals.insert(reals.end(), {0.1, -3.14159, 9.9999, 0.00012, 999.96});
    if (type != Type::Half) reals.insert(reals.end(), {0x1p70, -0x1.8p-40, 1048576});
    if (device.config(type).infinities) reals.insert(reals.end(), {INFINITY, -INFINITY, NAN});
    std::vector<Scalar> values;
    values.reserve(reals.size());
    for (const double real : reals) values.push_back(Scalar::from_real(type, real));
    return values;
}

using Part = Printout::Part;

// Only one work-item prints, so nothing can come between its characters. It makes the calls from `first` to
// `end`.
constexpr const char* calling = R"(
const uint first = ((global const uint*)$in0)[0], end = ((global const uint*)$in0)[1];
int r = 0;
for (uint k = first; k < end; ++k) {
    const $T x = ((global const $T*)$in1)[k];
    switch (k / $each) {
$cases    }
}
*(global int*)$out0 = r;
)";

// Each statement serves so many parts in a row. `arguments` has a value for each part.
Script script_of(VectorType type, const std::vector<std::string>& statements, const Column& arguments,
                 const std::vector<Part>& parts, const Capabilities& device) {
    std::string cases;
    for (size_t index = 0; index < statements.size(); ++index)
        cases += text("        case {}: {}; break;\n", index, statements[index]);
    // The buffer of an embedded device may hold no more than one.
    const size_t in_launch = device.printf_bytes >= 1 << 20 ? parts.size() : 1;
    Script script{
        {filled(calling, {{"$T", type.name()},
                          {"$each", std::to_string(parts.size() / statements.size())},
                          {"$cases", cases}})},
        [=](Stage& stage) {
            const auto own = std::span(parts).subspan(stage.round * in_launch, in_launch);
            stage.input(column_of(Type::UInt, {stage.round * in_launch, (stage.round + 1) * in_launch}));
            stage.input(arguments);
            stage.output(Type::Int, {Allowed::bits({Type::Int, 0})},
                         [](size_t) { return "r, after the calls"; });
            stage.prints({{own.begin(), own.end()}});
        }};
    script.turns = parts.size() / in_launch;
    return script;
}

Script conversion_script(char letter, VectorType type, const std::vector<std::string>& options,
                         const Context& context) {
    const std::vector<Scalar> values = values_of(letter, type.element, context.device);
    std::vector<std::string> statements;
    Column arguments(type.element);
    std::vector<Part> parts;
    for (const std::string& each : options) {
        const Conversion conversion{each, letter};
        statements.push_back(text(R"(printf("{};\n", x))", format_for(conversion, type)));
        for (size_t first = 0; first < values.size(); first += type.width) {
            Spelling spelling;
            std::vector<std::string> lanes;
            for (unsigned lane = 0; lane < type.width; ++lane) {
                const Scalar value = values[(first + lane) % values.size()];
                arguments.push(value.bits);
                lanes.push_back(describe(value));
                spelling = spelling + spelling_of(conversion, value) +
                           Spelling::exactly(lane + 1 < type.width ? "," : ";\n");
            }
            if (type.width == 3) arguments.push(0);
            parts.push_back({spelling.pattern, spelling.likely,
                             text("{} of {}", format_for(conversion, type), join(lanes, ", "))});
        }
    }
    return script_of(type, statements, arguments, parts, context.device);
}

struct Sample {
    const char* arguments;
    const char* printed;
    const char* pattern = nullptr;
};

struct Samples {
    const char* signature;
    const char* variant;
    std::vector<Sample> samples;
    Requirement requirement{};
    // The value that printf returns is a case of its own, so that it hides no conversion.
    bool checks_return = false;
};

// `x` is 65, from a buffer.
const std::vector<Samples>& fixed_samples() {
    static const std::vector<Samples> all = {
        {"void",
         "buffer",
         {{R"("plain text\n")", "plain text\n"},
          {R"("100%% a\tb \\ \"c\"\n")", "100% a\tb \\ \"c\"\n"},
          {R"("one\ntwo\n")", "one\ntwo\n"},
          {R"("no line end")", "no line end"}}},
        {"int",
         "returned",
         {{R"("text\n")", "text\n"},
          {R"("%d\n", x)", "65\n"},
          {R"("%v2hlf\n", (float2)(1, 2))", "1.000000,2.000000\n"}},
         {},
         true},
        {"int",
         "character",
         {{R"("<%c>\n", x)", "<A>\n"},
          {R"("<%3c|%-3c>\n", x, x + 1)", "<  A|B  >\n"},
          {R"("<%c>\n", x + 256)", "<A>\n"}}},
        {"char_constant",
         "string",
         {{R"("<%s>\n", "text")", "<text>\n"},
          {R"("<%6s|%-6s>\n", "ab", "cd")", "<    ab|cd    >\n"},
          {R"("<%.2s|%5.1s|%.9s>\n", "text", "text", "text")", "<te|    t|text>\n"},
          {R"("<%s%s>\n", "", "%d")", "<%d>\n"}}},
        {"void_global", "pointer", {{R"("<%p>\n", (global const void*)in)", "<0x1000>\n", "<[ -~]+>\n"}}},
        {"int",
         "many_arguments",
         {{R"("%d %s %c %x %.1f %u %hhd %hd %d\n", x, "b", x, x, 0.5f, 7u, (char)x, (short)-x, -x)",
           "65 b A 41 0.5 7 65 -65 -65\n"}}},
        {"int2",
         "among_others",
         {{R"("<%v2hld>\n", (int2)(x, -x))", "<65,-65>\n"},
          {R"("%hhd %v3hhd %d %v2hlx\n", (char)x, (char3)(1, 2, 3), x, (uint2)((uint)x, 0))",
           "65 1,2,3 65 41,0\n"}}},
        {"int", "excess_arguments", {{R"("%d\n", x, x + 1, 0.5f)", "65\n"}, {R"("none\n", x)", "none\n"}}},
        {"size_t", "unsigned", {{R"("%zu %zx\n", (size_t)x, (size_t)x)", "65 41\n"}}, {.core_since = 310}},
        {"ptrdiff_t", "signed_d", {{R"("%td\n", (ptrdiff_t)-x)", "-65\n"}}, {.core_since = 310}},
    };
    return all;
}

Script sample_script(const Samples& each, const Capabilities& device) {
    std::vector<std::string> statements;
    std::vector<Part> parts;
    for (const auto& [arguments, printed, pattern] : each.samples) {
        statements.push_back(text("{}printf({})", each.checks_return ? "r |= " : "", arguments));
        parts.push_back(
            {pattern == nullptr ? Spelling::exactly(printed).pattern : pattern, printed, statements.back()});
    }
    return script_of({Type::Int}, statements, column_of(Type::Int, std::vector<uint64_t>(parts.size(), 65)),
                     parts, device);
}

// Their output may interleave, so all print the same one character.
Script crowd_script(const Context& /*context*/) {
    Script script{{R"(for (uint k = 0; k < gid % 3; ++k) printf("%c", 'x');
((global int*)$out0)[gid] = 0;)"},
                  [](Stage& stage) {
                      size_t calls = 0;
                      for (size_t item = 0; item < stage.shape.items(); ++item) calls += item % 3;
                      const std::string printed(calls, 'x');
                      stage.output(Type::Int, Results(stage.shape.items(), Allowed::bits({Type::Int, 0})));
                      stage.prints({{{printed, printed, "a character from each of several work-items"}}});
                  }};
    script.shapes = [](const Limits& limits) { return std::vector{limits.grid({3}, {5})}; };
    return script;
}

}  // namespace

void add_printf(Catalogue& catalogue) {
    const auto about = topic({"printf"}, "printf", "printf writes what its format says, and returns 0");
    Team team{[](const Limits& limits) { return std::vector{limits.grid({1}, {1})}; }};
    size_t turn = 0;
    for (const auto& [letter, variant] : letters) {
        for (const Type element : types_of(letter)) {
            const unsigned sampled = vector_widths[turn++ % vector_widths.size()];
            for (const unsigned width : all_widths) {
                const VectorType type{element, width};
                const bool is_plainest =
                    width == 1 && std::string_view("duf").find(letter) != std::string_view::npos;
                const auto add = [&, letter = letter](const std::string& name, Level level,
                                                      const std::vector<std::string>& options) {
                    team.pieces.push_back({case_id("printf", "printf", type.name(), name), level,
                                           0.5F * static_cast<float>(1 + options.size()), about, element,
                                           [=](const Context& context) {
                                               return conversion_script(letter, type, options, context);
                                           }});
                };
                add(variant,
                    is_plainest                      ? Level::Smoke
                    : width == 1 || width == sampled ? Level::Quick
                                                     : Level::Full,
                    {""});
                const bool has_flags_in_quick = size_of(element) == 4 && (width == 1 || width == sampled);
                add(text("{}_flags", variant), has_flags_in_quick ? Level::Quick : Level::Full,
                    options_of(letter));
            }
        }
    }
    for (const Samples& each : fixed_samples()) {
        team.pieces.push_back(
            {case_id("printf", "printf", each.signature, each.variant), Level::Smoke, 2, about, Type::Int,
             [&each](const Context& context) { return sample_script(each, context.device); },
             needs({each.requirement})});
    }
    team.pieces.push_back(
        {"printf.printf.int.many_work_items", Level::Quick, 8, about, Type::Int, crowd_script});
    add_team(catalogue, std::move(team));
}

}  // namespace clcheck
