// A grossly wrong result never passes unremarked: it fails where there is a rule, and warns elsewhere.
#include <cmath>

#include "tests/oracle/rows.hpp"

namespace clcheck {
namespace {

constexpr double inf = INFINITY;
constexpr Verdict right = Verdict::Right;
constexpr Verdict warns = Verdict::Doubtful;
constexpr Verdict fails = Verdict::Wrong;

Capabilities flushing_device() {
    Capabilities device = capable_device();
    device.single.subnormals = device.half.subnormals = false;
    return device;
}

Capabilities embedded_device() {
    Capabilities device = flushing_device();
    device.embedded = true;
    return device;
}

Capabilities relaxed_device() {
    Capabilities device = flushing_device();
    device.language = 200;
    device.options.relaxed_math = true;
    return device;
}

struct Call {
    std::string overload;
    std::vector<double> arguments;
    double result;
    Verdict verdict;
};

Type type_in(const std::string& overload) {
    return *std::ranges::find_if(floating_types, [&](Type type) {
        return overload.substr(overload.rfind('.') + 1).starts_with(name_of(type));
    });
}

void expect_verdicts(const std::vector<Call>& calls, const Capabilities& device = capable_device()) {
    for (const Call& call : calls) {
        const Type type = type_in(call.overload);
        std::vector<uint64_t> bits;
        for (const double argument : call.arguments) bits.push_back(Scalar::from_real(type, argument).bits);
        const Allowed allowed = ask(call.overload, bits, device);
        EXPECT_EQ(allowed.verdict(Scalar::from_real(type, call.result).bits), call.verdict)
            << call.overload << " of " << testing::PrintToString(call.arguments) << " giving " << call.result
            << "; allowed " << describe(allowed);
    }
}

TEST(Unjudged, SmoothstepKeepsToItsEdges) {
    expect_verdicts({{"common.smoothstep.float", {0, 1, 0x1p120}, 0.5, fails},
                     {"common.smoothstep.float", {0, 1, -inf}, 0.5, fails},
                     {"common.smoothstep.float", {0, 1, inf}, 1, right},
                     {"common.smoothstep.float", {0, 0x1p-140, 5}, 0.5, fails},
                     {"common.smoothstep.double", {0, 1, 0x1p900}, 0.5, fails},
                     {"common.smoothstep.double", {0, 1, 2}, 1.001, warns},
                     {"common.smoothstep.half", {0, 1, 2}, 7, fails},
                     {"common.smoothstep.half", {0, 1, 0.5}, 7, warns},
                     {"common.smoothstep.half", {0, 1, 0.5}, 0.51, right},
                     // The formula divides one infinity by another.
                     {"common.smoothstep.float", {-3e38, 3e38, 3.1e38}, 0, right},
                     {"common.smoothstep.float", {-3e38, 3e38, 3.1e38}, 0.5, fails},
                     {"common.smoothstep.float", {-3e38, 3e38, 0}, 0, right},
                     {"common.smoothstep.float", {-3e38, 3e38, 0}, 7, warns},
                     {"common.smoothstep.float", {1, 1, 0}, 7, right}});
}

TEST(Unjudged, MixOfLargeValues) {
    expect_verdicts({{"common.mix.float", {300, 500, 0.5}, NAN, fails},
                     {"common.mix.float", {300, 500, 0.5}, 400.01, fails},
                     {"common.mix.float", {1e30, 1, 1}, 0, right},
                     {"common.mix.float", {-3e38, 3e38, 0}, NAN, right},
                     {"common.mix.float", {1, inf, 0.5}, 7, warns},
                     {"common.mix.double", {300, 500, 0.5}, NAN, warns},
                     {"common.mix.half", {300, 500, 0.5}, NAN, warns},
                     {"common.mix.half", {300, 500, 0.5}, 401, right},
                     {"common.mix.float", {1, 2, 3}, 7, right}});
}

TEST(Unjudged, NormsAtTheEndsOfTheRange) {
    expect_verdicts({{"geometric.fast_length.float2", {0x3p-60, 0x4p-60}, 5, fails},
                     {"geometric.fast_length.float2", {0x3p-60, 0x4p-60}, 0, fails},
                     {"geometric.fast_length.float2", {0x3p-80, 0x4p-80}, 0, right},
                     {"geometric.fast_length.float2", {0x3p-80, 0x4p-80}, 5, fails},
                     {"geometric.fast_length.float2", {0x3p80, 0x4p80}, inf, right},
                     {"geometric.fast_length.float2", {0x3p80, 0x4p80}, 5, fails},
                     {"geometric.fast_normalize.float2", {0x3p-60, 0x4p-60}, 0x3p-60, fails},
                     {"geometric.fast_normalize.float2", {0x3p-80, 0x4p-80}, 0x3p-80, right},
                     {"geometric.fast_normalize.float2", {0x3p-80, 0x4p-80}, inf, warns},
                     {"geometric.fast_normalize.float2", {0x3p-80, 0x4p-80}, -1, fails},
                     {"geometric.fast_normalize.float2", {0x3p80, 0x4p80}, 7, right},
                     {"geometric.length.float2", {1, -inf}, 0, fails},
                     {"geometric.length.float2", {1, -inf}, inf, right},
                     {"geometric.length.float2", {1, -inf}, NAN, warns},
                     {"geometric.length.float2", {NAN, inf}, inf, right},
                     {"geometric.length.float2", {1, NAN}, 1, warns},
                     {"geometric.distance.double", {inf, 1}, 0, fails},
                     {"geometric.dot.float", {0x1p-80, 0x1p-80}, 7, fails},
                     {"geometric.dot.float", {0x1p80, 0x1p-80}, 7, warns},
                     {"geometric.dot.float", {inf, 1}, 7, warns}});
    expect_verdicts({{"geometric.fast_length.float2", {0x3p-65, 0x5p-65}, 0x5p-65, right},
                     {"geometric.fast_length.float2", {0x3p-65, 0x5p-65}, 0x4p-65, fails},
                     {"geometric.fast_normalize.float2", {0x5p-65, 0x3p-65}, 1, right},
                     {"geometric.distance.float", {0x3p-127, 0x2p-127}, 0, right},
                     {"geometric.distance.float", {0x3p-127, 0x2p-127}, 7, fails}},
                    flushing_device());
}

TEST(Unjudged, WhatHasNoBoundWarnsOnlyWhenFarOff) {
    expect_verdicts({{"math.native_sqrt.float", {4}, std::sin(4), warns},
                     {"math.native_sqrt.float", {4}, 2.05, right},
                     {"math.native_sin.float", {1e-3}, 0, right},
                     {"math.native_sin.float", {1000}, 7, right},
                     {"math.mad.double", {2, 3, 4}, 7, warns},
                     {"math.mad.double", {1e10, 1e10, -1e20}, 1e10, right},
                     {"math.mad.half", {300, 300, -60000}, inf, right},
                     {"math.lgamma.float", {10}, 7, warns},
                     {"math.lgamma.float", {1.001}, 0, right}});
    expect_verdicts({{"math.mad.float", {2, 3, 4}, 7, warns},
                     {"geometric.length.float2", {3, 4}, 7, warns},
                     {"geometric.length.float2", {3, 4}, 5.01, right}},
                    embedded_device());
    expect_verdicts({{"math.sin.float", {0}, 7, warns},
                     {"math.sin.float", {10}, 7, warns},
                     {"math.log.float", {1}, 7, warns},
                     {"math.copysign.float", {3, 0}, -3, right},
                     {"operators.add.float", {0, 3}, 7, warns},
                     {"operators.divide.float", {0x1p70, 0x1p70}, 7, warns},
                     {"operators.divide.float", {1, 0}, 7, right}},
                    relaxed_device());
    const Allowed bytes = ask("conversions.as_uint.short2", {0x0102, 0x0304});
    EXPECT_EQ(bytes.likely(), 0x03040102U);
    EXPECT_EQ(bytes.verdict(0x01020304), right);
    EXPECT_EQ(bytes.verdict(7), warns);
    const Allowed product = ask("integer.mul24.uint", {0x1000002, 3});
    EXPECT_EQ(product.verdict(6), right);
    EXPECT_EQ(product.verdict(0x3000006), right);
    EXPECT_EQ(product.verdict(7), warns);
    EXPECT_FALSE(product.is_defined());
}

TEST(Unjudged, ArguableResultsDoNotFail) {
    expect_verdicts({{"geometric.fast_normalize.float", {-0.0}, 0, right},
                     {"geometric.normalize.float", {-0.0}, 0, fails},
                     {"geometric.normalize.float2", {1, 0}, 1 - 5 * 0x1p-24, warns},
                     {"geometric.normalize.float2", {1, 0}, 1 - 9 * 0x1p-24, fails},
                     {"geometric.length.float3", {3, 4, 0}, 5 + 5 * 0x1p-21, warns},
                     {"geometric.length.float3", {3, 4, 0}, 5 + 9 * 0x1p-21, fails},
                     {"math.nextafter.float", {0, -0.0}, 0, warns},
                     {"math.nextafter.float", {0, -0.0}, -0.0, right},
                     {"math.nextafter.float", {0, 0}, -0.0, fails}});
}

// What one result of one overload accepts.
struct Survey {
    static constexpr std::array<int, 3> constants = {0, 1, 7};

    size_t asked = 0;
    size_t unjudged = 0;
    bool has_leeway = false;
    std::array<size_t, constants.size()> accepted{};

    void add(const Allowed& allowed) {
        ++asked;
        unjudged += allowed.is_anything();
        for (const Allowed::Range& range : allowed.ranges())
            has_leeway |= !range.doubtful && range.low != range.high;
        for (size_t index = 0; index < constants.size(); ++index) {
            Scalar constant = Scalar::from_integer(is_floating(allowed.type()) ? Type::Int : allowed.type(),
                                                   constants[index]);
            if (is_floating(allowed.type())) constant = constant.to_floating(allowed.type());
            accepted[index] += allowed.verdict(constant.bits) == right;
        }
    }
};

void expect_judged(const Row& row, const Capabilities& device, bool only_float = false) {
    std::map<std::pair<const Overload*, size_t>, Survey> surveys;
    for_each_query(
        row, 128,
        [&](const Query& query) {
            if (!only_float || query.overload.gentype.element == Type::Float)
                surveys[{&query.overload, query.result}].add(row.oracle(query));
        },
        device);
    for (const auto& [place, survey] : surveys) {
        const auto& [overload, result] = place;
        // That is the test's own check of FP_ILOGB0 and FP_ILOGBNAN.
        if (row.name == "ilogb" && result == 1) continue;
        SCOPED_TRACE(text("{}.{}, result {}", row.function(*overload), overload->signature(), result));
        EXPECT_LE(survey.unjudged * 8, survey.asked * 7);
        // A comparison may well be false for every tuple of so few.
        EXPECT_FALSE(survey.has_leeway && std::ranges::count(survey.accepted, survey.asked) > 0);
    }
}

// Notices the next row that leaves nearly everything unjudged, or that a constant would pass.
TEST(Unjudged, NoRowAcceptsAConstantOrNearlyAnything) {
    for (const char* suite :
         {"math", "common", "geometric", "integer", "operators", "relational", "conversions"}) {
        for (const Row* row : rows_of(suite)) {
            expect_judged(*row, capable_device());
            if (!row->has_math_options) continue;
            expect_judged(*row, embedded_device());
            // Relaxed math has no NaNs.
            if (row->name != "nan") expect_judged(*row, relaxed_device(), true);
        }
    }
}

}  // namespace
}  // namespace clcheck
