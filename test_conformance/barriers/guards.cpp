#include "harness/base/text.hpp"
#include "test_conformance/barriers/placement.hpp"

// Work-items that go different ways. Only the first `n` have work, and the others must write nothing.
namespace clcheck {
namespace {

struct Guard {
    const char* name;
    // Around `$work`, for the item `i`.
    const char* code;
};

constexpr std::array<Guard, 9> guards = {{
    {"guard_return", "const uint i = gid;\nif (i >= n) return;\n$work"},
    {"guard_if", "const size_t i = get_global_id(0);\nif (i < n) {\n$work}"},
    {"guard_signed", "const int i = get_global_id(0);\nif ((int)n - i > 0) {\n$work}"},
    {"guard_range", "const int i = get_global_id(0) - 2;\nif (i < 0 || i > (int)n - 1) return;\n$work"},
    {"guard_goto", "const uint i = gid;\nif (!(i < n)) goto idle;\n{\n$work}\nidle:;"},
    {"guard_stride",
     "for (uint i = gid; i < n; i += get_global_size(0) / 2 + 1) {\n    if (gid > get_global_size(0) / 2) "
     "break;\n$work}"},
    {"guard_backward", "const uint i = get_global_size(0) - 1 - gid;\nif (i < n) {\n$work}"},
    {"guard_after_barrier",
     "const uint i = gid;\nconst bool is_busy = i < n;\nbarrier(CLK_GLOBAL_MEM_FENCE);\nif (!is_busy) "
     "return;\n$work"},
    {"guard_between_barriers",
     "const uint i = gid;\nfor (uint pass = 0; pass < 2; ++pass) {\n    barrier(CLK_GLOBAL_MEM_FENCE);\n    "
     "if (i >= n || i % 2 != pass) continue;\n$work}"},
}};

// From `x`, each leaves `r`.
struct Work {
    const char* variant;
    const char* code;
    uint32_t (*result)(uint32_t x);
};

constexpr std::array<Work, 4> works = {{
    {"buffer", "const uint r = x * 3 + 1;", [](uint32_t x) { return x * 3 + 1; }},
    {"own_trip_count", "uint r = x;\nfor (uint k = 0; k < x % 7; ++k) r = r * 5 + k;",
     [](uint32_t x) {
         uint32_t r = x;
         for (uint32_t k = 0; k < x % 7; ++k) r = r * 5 + k;
         return r;
     }},
    {"own_exits",
     "uint r = x;\nfor (uint k = 0; k < 9; ++k) {\n    if (x >> k & 1) continue;\n    uint left = k % 3;\n"
     "    while (left-- > 0) r = r * 3 + left;\n    if (r % 5 == 0) break;\n}",
     [](uint32_t x) {
         uint32_t r = x;
         for (uint32_t k = 0; k < 9; ++k) {
             if ((x >> k & 1) != 0) continue;
             for (uint32_t left = k % 3; left-- > 0;) r = r * 3 + left;
             if (r % 5 == 0) break;
         }
         return r;
     }},
    {"own_case",
     "uint r = x;\nswitch (x % 5) {\n    case 0: r += 7;\n    case 1: r ^= 0x55; break;\n    case 3: r = x % "
     "4 ? r / (x % 4) : 9; break;\n    default: r = ~r;\n}",
     [](uint32_t x) {
         if (x % 5 < 2) return (x % 5 == 0 ? x + 7 : x) ^ 0x55;
         return x % 5 != 3 ? ~x : x % 4 != 0 ? x / (x % 4) : 9;
     }},
}};

Script guard_script(const Guard& guard, const Work& work, std::vector<size_t> sizes) {
    const std::string statements = indent(
        text("const uint x = ((global const uint*)$in1)[i];\n{}\n((global uint*)$out0)[i] = r;", work.code),
        "    ");
    const auto fill = [&work](Stage& stage) {
        const size_t items = stage.shape.items();
        // The last busy work-item is near the end, or anywhere.
        const size_t busy = stage.round % 2 == 0 ? items - 3 : 1 + stage.random.below(items - 2);
        Column values(Type::UInt);
        Results results(items + 2);
        for (size_t item = 0; item < results.size(); ++item) {
            values.push(stage.random.bits());
            if (item < busy)
                results[item] =
                    Allowed::bits({Type::UInt, work.result(static_cast<uint32_t>(values[item].bits))});
        }
        stage.input(column_of(Type::UInt, {busy}));
        stage.input(values);
        stage.output(Type::UInt, std::move(results), [=](size_t item) {
            return text("item {} where n is {}, x = {}", item, busy, describe(values[item]));
        });
    };
    Script script{
        {"const uint n = *(global const uint*)$in0;\n" + replace_all(guard.code, "$work", statements)}, fill};
    script.shapes = [sizes = std::move(sizes)](const Limits& limits) {
        std::vector<Shape> shapes;
        for (const size_t size : sizes) shapes.insert(shapes.end(), 4, limits.grid({5}, {size}));
        return shapes;
    };
    return script;
}

}  // namespace

void add_guards(Team& team) {
    size_t turn = 0;
    for (const Guard& guard : guards) {
        const auto about = topic({guard.name, "guard"}, "control-flow",
                                 "each work-item follows its own way, and an idle one writes nothing");
        for (const Work& work : works) {
            const size_t size = std::array{5, 64, 5, 19, 64}[turn++ % 5];
            team.pieces.push_back({case_id("barriers", guard.name, "uint", work.variant),
                                   &work == works.data() ? Level::Smoke : Level::Quick, 8, about, Type::UInt,
                                   [&guard, &work, size](const Context& context) {
                                       return guard_script(guard, work,
                                                           context.level >= Level::Full
                                                               ? std::vector<size_t>{1, 5, 19, 64}
                                                               : std::vector{size});
                                   }});
        }
    }
}

}  // namespace clcheck
