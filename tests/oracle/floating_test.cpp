// The floating-point oracle against the specification's definitions, worked out with MPFR at 256 bits.
#include <cfenv>
#include <cmath>

#include "harness/rows/screening.hpp"
#include "harness/values/inputs.hpp"
#include "harness/values/precise.hpp"
#include "tests/oracle/number.hpp"
#include "tests/oracle/rows.hpp"

namespace clcheck {
namespace {

uint64_t f(double value) { return Scalar::from_real(Type::Float, value).bits; }
uint64_t d(double value) { return std::bit_cast<uint64_t>(value); }

bool is_only(const Allowed& allowed, uint64_t bits) {
    return allowed.ranges().size() == 1 && allowed.ranges()[0].low == bits &&
           allowed.ranges()[0].high == bits;
}

// By the definition: the gap around the exact value, or the smaller gap at a power of two.
bool is_within(const Number& exact, Scalar candidate, double bound) {
    const Format format = format_of(candidate.type);
    if (exact.rounds_to(candidate, MPFR_RNDN)) return true;
    if (candidate.is_nan()) return false;
    const Number error(candidate);
    if (!candidate.is_finite())
        mpfr_set_si_2exp(error, candidate.top_bit() ? -1 : 1, format.max_exponent + 1, MPFR_RNDN);
    const long binade = mpfr_get_exp(exact) - (mpfr_min_prec(exact) == 1 ? 2 : 1);
    mpfr_sub(error, error, exact, MPFR_RNDA);
    mpfr_abs(error, error, MPFR_RNDN);
    mpfr_div_2si(error, error,
                 std::clamp<long>(binade, format.min_exponent(), format.max_exponent) - format.fraction_bits,
                 MPFR_RNDN);
    return mpfr_cmp_d(error, bound) <= 0;
}

TEST(Ulps, AllowedSetIsWhatTheDefinitionGives) {
    Random random(1, "ulps");
    for (int count = 0; count < 6000; ++count) {
        const Type type = random.pick(floating_types);
        const Scalar x = random_value(type, random);
        const Scalar y = random.one_in(2) ? random_value(type, random)
                                          : Scalar::from_real(type, 1).stepped(random.between(-9, 9));
        const Number exact;
        mpfr_div(exact, Number(x), Number(y), MPFR_RNDN);
        if (!mpfr_regular_p(exact)) continue;
        const double bound = random.pick(std::array{0.75, 1.0, 2.5, 4.0, 16.0});
        const Allowed allowed =
            within(evaluate(mpfr_div, Operand64(x), Operand64(y)).value, {bound}, type, false);
        for (int steps = -35; steps <= 35; ++steps) {
            Scalar candidate = Scalar{type, allowed.likely()}.stepped(steps);
            if (candidate.is_nan()) candidate = Scalar{type, allowed.likely()}.negated().stepped(-steps);
            ASSERT_EQ(allowed.verdict(candidate.bits) == Verdict::Right, is_within(exact, candidate, bound))
                << describe(x) << " / " << describe(y) << " within " << bound << ": " << describe(candidate);
        }
    }
}

std::vector<uint64_t> near_the_limits(const Allowed& allowed) {
    std::vector<uint64_t> candidates = {0, top_bit_of(allowed.type()), format_of(allowed.type()).nan()};
    for (const Allowed::Range& range : allowed.ranges()) {
        for (uint64_t step = 0; step < 3; ++step)
            candidates.insert(candidates.end(), {(range.low - step) & mask_of(allowed.type()),
                                                 (range.high + step) & mask_of(allowed.type())});
    }
    return candidates;
}

TEST(Screen, NeverClearsWhatMpfrRejects) {
    size_t cleared = 0;
    for (const char* suite : {"math", "common"}) {
        for (const Row* row : rows_of(suite)) {
            if (!row->approximation || row->approximation->screen == nullptr) continue;
            for_each_query(*row, 1500, [&](Query query) {
                const Type type = query.type();
                if (type == Type::Double) return;
                const Allowed judged = row->oracle(query);
                query.may_estimate = true;
                const Allowed estimated = row->oracle(query);
                const Scalar likely{type, estimated.likely()};
                ASSERT_EQ(judged.verdict(likely.bits), Verdict::Right);

                const auto input = static_cast<uint32_t>(query.arguments[0].bits);
                std::array<double, screen_width> estimates{};
                estimate_floats(row->approximation->screen, input, estimates);
                for (const uint64_t bits : near_the_limits(judged)) {
                    const Accuracy& accuracy = estimated.accuracy;
                    bool is_cleared = accuracy.bound > 0 &&
                                      accuracy.error(likely, {type, bits}) <= accuracy.surely_allowed();
                    if (type == Type::Float) {
                        // A cleared input comes back once, as the worst; a suspect each time. The other lanes
                        // are suspects.
                        const std::array<uint32_t, screen_width> results = {
                            static_cast<uint32_t>(bits), 0xdadadada, 0xdadadada, 0xdadadada};
                        Screening screening(row->approximation->ulps.f32);
                        for (int time = 0; time < 2; ++time)
                            screening.add(input, estimates, reinterpret_cast<const uint8_t*>(results.data()));
                        is_cleared |= std::ranges::count(screening.finish(), input) == 1;
                    }
                    cleared += is_cleared;
                    ASSERT_TRUE(!is_cleared || judged.verdict(bits) == Verdict::Right)
                        << describe(Scalar{type, bits}) << " is not " << describe(judged);
                }
            });
        }
    }
    EXPECT_GT(cleared, 100000U);
}

// Or a sweep would take days.
TEST(Screen, ClearsNearlyEveryRightResult) {
    for (const Row* row : rows_of("math")) {
        if (!row->approximation || row->approximation->screen == nullptr) continue;
        const Overload& overload =
            *std::ranges::find(row->overloads, VectorType{Type::Float}, &Overload::gentype);
        const Capabilities device = capable_device();
        Random random(1, row->name);
        Screening screening(row->approximation->ulps.f32);
        for (int count = 0; count < 300; ++count) {
            const auto first = static_cast<uint32_t>(random.bits());
            std::array<double, screen_width> estimates{};
            estimate_floats(row->approximation->screen, first, estimates);
            std::array<uint32_t, screen_width> results{};
            for (uint32_t lane = 0; lane < screen_width; ++lane) {
                const std::array arguments = {Scalar{Type::Float, first + lane}};
                results[lane] =
                    row->approximation->exact({overload, device, arguments}).rounded(Type::Float).bits;
            }
            screening.add(first, estimates, reinterpret_cast<const uint8_t*>(results.data()));
        }
        const std::vector<uint32_t> suspects = screening.finish();
        EXPECT_LE(suspects.size(), 2U)
            << row->name << " at " << describe(Scalar{Type::Float, suspects.front()});
    }
}

// The host's library judges nothing in the product, which makes it an independent witness here.
TEST(Math, ExactFunctionsAgreeWithTheHost) {
    using Binary = double (*)(double, double);
    const std::map<std::string, Binary> models = {
        {"ceil", [](double x, double) { return std::ceil(x); }},
        {"floor", [](double x, double) { return std::floor(x); }},
        {"trunc", [](double x, double) { return std::trunc(x); }},
        {"round", [](double x, double) { return std::round(x); }},
        {"rint", [](double x, double) { return std::rint(x); }},
        {"logb", [](double x, double) { return std::logb(x); }},
        {"modf", [](double x, double y) { return std::modf(x, &y); }},
        {"frexp",
         [](double x, double) {
             int exponent = 0;
             return std::frexp(x, &exponent);
         }},
        {"fmod", std::fmod},
        {"remainder", std::remainder},
        {"remquo", std::remainder},
        {"fdim", std::fdim},
        {"copysign", std::copysign},
        {"fmin", std::fmin},
        {"fmax", std::fmax},
        {"nextafter", std::nextafter}};
    size_t compared = 0;
    for (const Row* row : rows_of("math")) {
        if (!models.contains(row->name)) continue;
        ++compared;
        for_each_query(*row, 1500, [&](const Query& query) {
            if (query.result > 0 || query.type() != Type::Double ||
                std::ranges::any_of(query.arguments, &Scalar::is_signalling))
                return;
            const double host =
                models.at(row->name)(query.arguments.front().real(), query.arguments.back().real());
            ASSERT_EQ(row->oracle(query).verdict(d(host)), Verdict::Right) << host;
            ASSERT_TRUE(std::isnan(host) || row->oracle(query).verdict(d(host) ^ 1) == Verdict::Wrong);
        });
    }
    EXPECT_EQ(compared, models.size());
}

TEST(Math, PrescribedResultsHaveNoTolerance) {
    const double inf = INFINITY;
    for (const auto& [function, inputs, result] :
         std::vector<std::tuple<std::string, std::vector<double>, double>>{{"sin", {-0.0}, -0.0},
                                                                           {"cos", {0}, 1},
                                                                           {"sinpi", {1}, 0},
                                                                           {"sinpi", {-2}, -0.0},
                                                                           {"cospi", {-1.5}, 0},
                                                                           {"tanpi", {1}, -0.0},
                                                                           {"tanpi", {-1}, 0},
                                                                           {"tanpi", {-2}, -0.0},
                                                                           {"tanpi", {0.5}, inf},
                                                                           {"tanpi", {1.5}, -inf},
                                                                           {"acospi", {1}, 0},
                                                                           {"atanpi", {-inf}, -0.5},
                                                                           {"atan2pi", {-0.0, -0.0}, -1},
                                                                           {"atan2pi", {inf, -inf}, 0.75},
                                                                           {"exp10", {-inf}, 0},
                                                                           {"expm1", {-inf}, -1},
                                                                           {"erfc", {-inf}, 2},
                                                                           {"log", {1}, 0},
                                                                           {"log", {-0.0}, -inf},
                                                                           {"pow", {1, NAN}, 1},
                                                                           {"pow", {-1, inf}, 1},
                                                                           {"pow", {-0.0, -3}, -inf},
                                                                           {"pow", {0, -inf}, inf},
                                                                           {"powr", {-0.0, -3}, inf},
                                                                           {"powr", {1, 7}, 1},
                                                                           {"hypot", {NAN, -inf}, inf},
                                                                           {"hypot", {-3, 0}, 3},
                                                                           {"ceil", {-0.5}, -0.0},
                                                                           {"round", {-0.25}, -0.0},
                                                                           {"lgamma", {2}, 0},
                                                                           {"half_cos", {0}, 1},
                                                                           {"sqrt", {-0.0}, -0.0}}) {
        std::vector<uint64_t> bits;
        for (const double input : inputs) bits.push_back(f(input));
        EXPECT_TRUE(is_only(ask("math." + function + ".float", bits), f(result)))
            << function << " of " << inputs[0];
    }
    for (const auto& [x, y] : {std::pair(-1.0, 2.0), {0, 0}, {inf, 0}, {1, inf}, {1, NAN}, {NAN, 0}})
        EXPECT_EQ(describe(ask("math.powr.float", {f(x), f(y)})), "any NaN");
    EXPECT_TRUE(is_only(ask("math.pown.float_int", {f(NAN), 0}), f(1)));
    EXPECT_TRUE(is_only(ask("math.rootn.float_int", {f(-0.0), 2}), f(0)));
    EXPECT_TRUE(is_only(ask("math.rootn.float_int", {f(-0.0), static_cast<uint32_t>(-3)}), f(-inf)));
    EXPECT_EQ(describe(ask("math.rootn.float_int", {f(8), 0})), "any NaN");
    // Exact, but nowhere prescribed.
    for (const auto& [function, input] :
         {std::pair("erfc", 0), {"acospi", 0}, {"exp10", 0}, {"sqrt", 4}, {"cospi", 1}})
        EXPECT_GT(ask(text("math.{}.float", function), {f(input)}).accuracy.bound, 0) << function;
}

TEST(Math, SecondResults) {
    const auto second = [](const std::string& overload, const std::vector<uint64_t>& inputs) {
        const Allowed allowed = ask("math." + overload + "_private", inputs, capable_device(), 1);
        return describe(allowed).substr(0, describe(allowed).find(' '));
    };
    EXPECT_EQ(second("remquo.float", {f(-1001), f(2)}), "-116");
    EXPECT_EQ(second("remquo.float", {f(5), f(0)}), "0");
    EXPECT_EQ(second("frexp.float", {1}), "-148");
    EXPECT_EQ(second("frexp.float", {f(INFINITY)}), "0");
    EXPECT_EQ(second("lgamma_r.float", {f(-2)}), "0");
    EXPECT_EQ(second("lgamma_r.float", {f(-0.5)}), "-1");
    EXPECT_EQ(second("lgamma_r.float", {f(-1.5)}), "1");
    EXPECT_EQ(second("fract.float", {f(-0x1p-40)}), "-1");
    EXPECT_TRUE(is_only(ask("math.fract.float_private", {f(-0x1p-40)}), f(1) - 1));
}

TEST(Math, DeviceAndOptionsWidenTheSet) {
    Capabilities device = capable_device();
    const auto allows = [&](const std::string& overload, const std::vector<uint64_t>& inputs,
                            uint64_t result) {
        return ask(overload, inputs, device).verdict(result) == Verdict::Right;
    };
    EXPECT_FALSE(allows("math.exp2.float", {f(-130)}, 0));
    EXPECT_FALSE(allows("math.log.float", {1}, f(-INFINITY)));
    EXPECT_TRUE(allows("math.half_log.float", {1}, f(-INFINITY)));
    EXPECT_TRUE(allows("operators.multiply.float", {f(0x1.fffffep127), f(1)}, f(0x1.fffffep127)));
    EXPECT_FALSE(allows("operators.multiply.float", {f(0x1.fffffep127), f(1)}, f(INFINITY)));
    EXPECT_TRUE(allows("operators.divide.float", {f(0x1.fffffep127), f(1)}, f(INFINITY)));
    EXPECT_FALSE(allows("math.sqrt.float", {f(9)}, f(3) + 4));

    device.single.subnormals = false;
    for (const double zero : {0.0, -0.0}) EXPECT_TRUE(allows("math.exp2.float", {f(-130)}, f(zero)));
    EXPECT_TRUE(allows("math.exp2.float", {f(-130)}, f(0x1p-130)));
    EXPECT_TRUE(allows("operators.divide.float", {f(1), 1}, f(-INFINITY)));
    EXPECT_TRUE(allows("math.nextafter.float", {0, f(1)}, f(0x1p-126)));
    EXPECT_FALSE(allows("math.exp2.double", {d(-1030)}, 0));

    device.embedded = true;
    EXPECT_TRUE(allows("math.sqrt.float", {f(9)}, f(3) + 4));
    device.embedded = false;
    device.options.rounds_divide_and_sqrt = true;
    EXPECT_FALSE(allows("math.sqrt.float", {f(9)}, f(3) + 1));

    device.options = {.relaxed_math = true};
    // OpenCL C 1.2 has no relaxed bounds.
    EXPECT_TRUE(allows("math.sin.float", {f(1)}, f(17)));
    device.language = 200;
    EXPECT_TRUE(allows("math.sin.float", {f(1)}, f(0.84147098 + 0.00048)));
    EXPECT_FALSE(allows("math.sin.float", {f(1)}, f(0.84147098 + 0.00049)));
    EXPECT_TRUE(allows("math.sin.float", {f(4)}, f(-0.75)));
    EXPECT_TRUE(allows("math.sin.float", {f(4000)}, f(17)));
    EXPECT_TRUE(allows("math.exp2.float", {f(10.0)}, f(1024) - 23));
    EXPECT_FALSE(allows("math.exp2.float", {f(10.0)}, f(1024) - 24));
    EXPECT_FALSE(allows("math.erf.float", {f(9)}, f(1) - 17));
}

TEST(Math, UnclearResultsWarnAndClearOnesFail) {
    Capabilities flushing = capable_device();
    flushing.single.subnormals = false;
    EXPECT_EQ(ask("conversions.cast_float.double", {d(INFINITY) + 1}).verdict(f(INFINITY)),
              Verdict::Doubtful);
    EXPECT_EQ(ask("conversions.cast_float.double", {d(NAN)}).verdict(f(INFINITY)), Verdict::Wrong);
    EXPECT_EQ(ask("math.minmag.float", {0, 5}, flushing).verdict(5), Verdict::Doubtful);
    EXPECT_EQ(ask("math.minmag.float", {0, 5}).verdict(5), Verdict::Wrong);
    // An exact zero is not a flushed one, so its sign counts.
    EXPECT_EQ(ask("math.remainder.float", {f(-1), 1}, flushing).verdict(0), Verdict::Wrong);
    EXPECT_EQ(ask("geometric.length.half", {0xbc00}).verdict(0x3c02), Verdict::Doubtful);
    EXPECT_EQ(ask("geometric.length.half", {0xbc00}).verdict(0xbc00), Verdict::Wrong);
    EXPECT_EQ(describe(Allowed(Type::Float).add_nan().add_zeros()).find(" to "), std::string::npos);
}

TEST(Math, OracleIgnoresTheHostsRoundingMode) {
    for (const Row* row : rows_of("math")) {
        for_each_query(*row, 8, [&](const Query& query) {
            const std::string nearest = describe(row->oracle(query));
            std::fesetround(FE_UPWARD);
            const Allowed upward = row->oracle(query);
            std::fesetround(FE_TONEAREST);
            ASSERT_EQ(describe(upward), nearest);
        });
    }
}

TEST(Geometric, NormsDoNotOverflowOnTheWay) {
    EXPECT_EQ(ask("geometric.length.float2", {f(0x3p120), f(0x4p120)}).likely(), f(0x5p120));
    EXPECT_EQ(ask("geometric.normalize.float2", {f(0x3p-140), f(0x4p-140)}).likely(), f(0.6));
    EXPECT_EQ(ask("geometric.normalize.float2", {f(-INFINITY), f(4)}).likely(), f(-1));
    EXPECT_EQ(ask("geometric.distance.double2", {d(1), d(2), d(4), d(6)}).accuracy.bound, 9.5);
    EXPECT_EQ(
        ask("geometric.cross.float3", {f(1), f(2), f(3), f(4), f(5), f(7)}, capable_device(), 0, 1).likely(),
        f(5));
}

TEST(Inputs, QuickHasEveryBinadeAndEveryHalf) {
    const Capabilities device = capable_device();
    const Row& row = *row_case(catalogue(), selected("math.log.float.buffer").front()).row;
    for (const Overload& overload : row.overloads) {
        if (overload.is_vector()) continue;
        const Format format = format_of(overload.gentype.element);
        std::set<int> binades;
        std::set<uint64_t> values;
        for (const Scalar value : loaded_tuples(row, overload, {device, Level::Quick, 1}).scalars) {
            values.insert(value.bits);
            if (value.is_finite() && !value.is_zero() && !value.top_bit())
                binades.insert(value.exact().binade());
        }
        EXPECT_EQ(binades.size(), format.max_exponent - format.tiniest_exponent() + 1U);
        EXPECT_TRUE(overload.gentype.element != Type::Half || values.size() == 65536);
    }
}

}  // namespace
}  // namespace clcheck
