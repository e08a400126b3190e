#include <cmath>

#include "harness/base/text.hpp"
#include "harness/teams/team.hpp"
#include "harness/values/inputs.hpp"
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

// The value that printf returns is a case of its own, so that it hides no conversion.
void expect_printed(Stage& stage, const Spelling& spelling, const std::string& call) {
    stage.output(Type::Int, Results(stage.shape.items(), Allowed::bits({Type::Int, 0})),
                 [call](size_t) { return "r after " + call; });
    stage.prints({spelling.pattern, spelling.likely, call});
}

// Each call is a launch of one work-item, so nothing can come between its characters.
Script switched(const std::string& loading, const std::vector<std::string>& calls, size_t turns_each,
                bool keeps_result = false) {
    std::string code = text("{}int r = 0;\nswitch (turn / {}) {{\n", loading, turns_each);
    for (size_t call = 0; call < calls.size(); ++call)
        code += text("    case {}: {}printf({}); break;\n", call, keeps_result ? "r = " : "", calls[call]);
    Script script{{code + "}\n*(global int*)$out0 = r;"}, {}};
    script.turns = calls.size() * turns_each;
    return script;
}

Script conversion_script(char letter, VectorType type, const std::vector<std::string>& options,
                         const Context& context) {
    const std::vector<Scalar> values = values_of(letter, type.element, context.device);
    const size_t turns_each = (values.size() + type.width - 1) / type.width;
    std::vector<std::string> calls;
    calls.reserve(options.size());
    for (const std::string& each : options)
        calls.push_back(text(R"("<{}>\n", x)", format_for({each, letter}, type)));
    Script script =
        switched(text("const {0} x = *(global const {0}*)$in0;\n", type.name()), calls, turns_each);
    script.fill = [=](Stage& stage) {
        const Conversion conversion{options[stage.round / turns_each], letter};
        Column lanes(type.element, type.padded_width());
        Spelling spelling = Spelling::exactly("<");
        std::vector<std::string> arguments;
        for (unsigned lane = 0; lane < type.width; ++lane) {
            const Scalar value = values[(stage.round % turns_each * type.width + lane) % values.size()];
            lanes.set(lane, value.bits);
            arguments.push_back(describe(value));
            spelling = spelling + spelling_of(conversion, value) +
                       Spelling::exactly(lane + 1 < type.width ? "," : ">\n");
        }
        stage.input(lanes);
        expect_printed(stage, spelling,
                       text("{} of {}", format_for(conversion, type), join(arguments, ", ")));
    };
    return script;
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
};

// `n` is 65, from a buffer.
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
          {R"("%d\n", n)", "65\n"},
          {R"("%v2hlf\n", (float2)(1, 2))", "1.000000,2.000000\n"}}},
        {"int",
         "character",
         {{R"("<%c>\n", n)", "<A>\n"},
          {R"("<%3c|%-3c>\n", n, n + 1)", "<  A|B  >\n"},
          {R"("<%c>\n", n + 256)", "<A>\n"}}},
        {"char_constant",
         "string",
         {{R"("<%s>\n", "text")", "<text>\n"},
          {R"("<%6s|%-6s>\n", "ab", "cd")", "<    ab|cd    >\n"},
          {R"("<%.2s|%5.1s|%.9s>\n", "text", "text", "text")", "<te|    t|text>\n"},
          {R"("<%s%s>\n", "", "%d")", "<%d>\n"}}},
        {"void_global", "pointer", {{R"("<%p>\n", (global const void*)in)", "<0x1000>\n", "<[ -~]+>\n"}}},
        {"int",
         "many_arguments",
         {{R"("%d %s %c %x %.1f %u %v2hld %d\n", n, "b", n, n, 0.5f, 7u, (int2)(n, -n), -n)",
           "65 b A 41 0.5 7 65,-65 -65\n"},
          {R"("%hhd %v3hhd %hd %d\n", (char)n, (char3)(1, 2, 3), (short)-n, n)", "65 1,2,3 -65 65\n"}}},
        {"int", "excess_arguments", {{R"("%d\n", n, n + 1, 0.5f)", "65\n"}, {R"("none\n", n)", "none\n"}}},
        {"size_t", "unsigned", {{R"("%zu %zx\n", (size_t)n, (size_t)n)", "65 41\n"}}, {.core_since = 310}},
        {"ptrdiff_t", "signed_d", {{R"("%td\n", (ptrdiff_t)-n)", "-65\n"}}, {.core_since = 310}},
    };
    return all;
}

Script sample_script(const Samples& each) {
    std::vector<std::string> calls;
    for (const Sample& sample : each.samples) calls.emplace_back(sample.arguments);
    Script script = switched("const int n = *(global const int*)$in0;\n", calls, 1,
                             each.variant == std::string_view("returned"));
    script.fill = [&each](Stage& stage) {
        const Sample& sample = each.samples[stage.round];
        stage.input(column_of(Type::Int, {65}));
        expect_printed(stage,
                       sample.pattern == nullptr ? Spelling::exactly(sample.printed)
                                                 : Spelling{sample.pattern, sample.printed},
                       text("printf({})", sample.arguments));
    };
    return script;
}

// Their output may interleave, so all print the same one character.
Script crowd_script(const Context& /*context*/) {
    Script script{{R"(for (uint k = 0; k < gid % 3; ++k) printf("%c", 'x');
((global int*)$out0)[gid] = 0;)"},
                  [](Stage& stage) {
                      size_t calls = 0;
                      for (size_t item = 0; item < stage.shape.items(); ++item) calls += item % 3;
                      expect_printed(stage, Spelling::exactly(std::string(calls, 'x')),
                                     "a character from each of several work-items");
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
        team.pieces.push_back({case_id("printf", "printf", each.signature, each.variant), Level::Smoke, 2,
                               about, Type::Int, [&each](const Context&) { return sample_script(each); },
                               needs({each.requirement})});
    }
    team.pieces.push_back(
        {"printf.printf.int.many_work_items", Level::Quick, 8, about, Type::Int, crowd_script});
    add_team(catalogue, std::move(team));
}

}  // namespace clcheck
