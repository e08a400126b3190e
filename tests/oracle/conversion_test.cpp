// Conversions and relations against MPFR, and the moves of lanes against their written form.
#include "tests/oracle/number.hpp"
#include "tests/oracle/rows.hpp"

namespace clcheck {
namespace {

mpfr_rnd_t mode_of(const std::string& name, Type to) {
    if (name.ends_with("_rtp")) return MPFR_RNDU;
    if (name.ends_with("_rtn")) return MPFR_RNDD;
    return name.ends_with("_rte") || (is_floating(to) && !name.ends_with("_rtz")) ? MPFR_RNDN : MPFR_RNDZ;
}

void check_conversion(const Row& row, const Query& query) {
    const Type to = query.type();
    const Allowed allowed = row.oracle(query);
    const Scalar likely{to, allowed.likely()};
    const Number x(query.arguments[0]);
    if (is_floating(to)) {
        ASSERT_TRUE(x.rounds_to(likely, mode_of(row.name, to))) << describe(likely);
        ASSERT_TRUE(likely.is_nan() || allowed.verdict(likely.bits ^ 1) == Verdict::Wrong);
        return;
    }
    const Number low(Scalar{to, is_signed(to) ? top_bit_of(to) : 0});
    const Number high(Scalar{to, is_signed(to) ? top_bit_of(to) - 1 : mask_of(to)});
    mpfr_rint(x, x, mode_of(row.name, to));
    if (row.name.find("_sat") != std::string::npos) {
        if (mpfr_nan_p(x)) mpfr_set_zero(x, 1);
        mpfr_min(x, x, high, MPFR_RNDN);
        mpfr_max(x, x, low, MPFR_RNDN);
    } else if (!mpfr_greaterequal_p(x, low) || !mpfr_lessequal_p(x, high)) {
        ASSERT_EQ(allowed.is_anything(), is_floating(query.arguments[0].type));
        if (allowed.is_anything()) return;
        mpfr_sub(x, x, Number(likely), MPFR_RNDN);
        mpfr_div_2ui(x, x, bits_of(to), MPFR_RNDN);
        ASSERT_TRUE(mpfr_integer_p(x));
        ASSERT_EQ(allowed.verdict(likely.bits ^ 1), is_signed(to) ? Verdict::Doubtful : Verdict::Wrong);
        return;
    }
    ASSERT_TRUE(mpfr_equal_p(x, Number(likely))) << describe(allowed);
    ASSERT_NE(allowed.verdict(likely.bits ^ 1), Verdict::Right);
}

TEST(Conversions, AgreeWithMpfr) {
    for (const Row* row : rows_of("conversions")) {
        if (row->name.starts_with("as_") || row->name.find("bool") != std::string::npos) continue;
        for_each_query(*row, 200, [&](const Query& query) { check_conversion(*row, query); });
    }
}

TEST(Conversions, DeviceThatFlushesMayAndNeedNot) {
    Capabilities flushing = capable_device();
    flushing.single.subnormals = false;
    EXPECT_EQ(describe(ask("conversions.convert_int_rtp.float", {1})), "1 (0x00000001)");
    EXPECT_EQ(describe(ask("conversions.convert_int_rtp.float", {1}, flushing)),
              "0 (0x00000000) to 1 (0x00000001)");
    // Just below FLT_MIN, to which it rounds.
    const Allowed tiny = ask("conversions.convert_float.double", {0x380fffffffffffff}, flushing);
    for (const uint64_t bits : {0x800000U, 0U, 0x80000000U}) EXPECT_EQ(tiny.verdict(bits), Verdict::Right);
    EXPECT_EQ(ask("conversions.as_uint.float", {1}, flushing).verdict(0), Verdict::Wrong);
}

TEST(Conversions, QuickSamplesEveryTypeAndModeWithConstants) {
    for (const char* variant : {"litera?", "mixe?"}) {
        std::set<std::string> functions;
        std::set<std::string> pairs;
        for (const CaseRef place : selected(text("conversions.convert.*.{}", variant))) {
            const IdParts id = parts_of(catalogue()[place].id);
            if (!type_named(id[2])) continue;
            functions.emplace(id[1]);
            pairs.insert(text("{} {}", split(id[1], '_')[1], id[2]));
        }
        EXPECT_EQ(functions.size(), 8 * 10 + 3 * 5U);
        EXPECT_EQ(pairs.size(), 11 * 11U);
    }
}

TEST(Relations, AgreeWithMpfr) {
    using Relation = int (*)(mpfr_srcptr, mpfr_srcptr);
    const std::map<std::string, Relation> relations = {
        {"less", mpfr_less_p},
        {"greater", mpfr_greater_p},
        {"lessequal", mpfr_lessequal_p},
        {"greaterequal", mpfr_greaterequal_p},
        {"equal", mpfr_equal_p},
        {"lessgreater", mpfr_lessgreater_p},
        {"unordered", mpfr_unordered_p},
        {"notequal", [](mpfr_srcptr x, mpfr_srcptr y) -> int { return !mpfr_equal_p(x, y); }},
        {"ordered", [](mpfr_srcptr x, mpfr_srcptr y) -> int { return !mpfr_unordered_p(x, y); }},
        {"finite", [](mpfr_srcptr x, mpfr_srcptr) { return mpfr_number_p(x); }},
        {"inf", [](mpfr_srcptr x, mpfr_srcptr) -> int { return mpfr_inf_p(x); }},
        {"nan", [](mpfr_srcptr x, mpfr_srcptr) -> int { return mpfr_nan_p(x); }},
        {"signbit", [](mpfr_srcptr x, mpfr_srcptr) -> int { return mpfr_signbit(x); }}};
    size_t compared = 0;
    for (const Row* row : rows_of("relational")) {
        const auto relation =
            relations.find(replace_all(row->name.substr(row->name.starts_with("is") ? 2 : 0), "_", ""));
        if (relation == relations.end()) continue;
        ++compared;
        for_each_query(*row, 300, [&](const Query& query) {
            const bool holds =
                relation->second(Number(query.arguments.front()), Number(query.arguments.back())) != 0;
            const uint64_t truth = query.overload.is_vector() ? mask_of(query.type()) : 1;
            ASSERT_EQ(row->oracle(query).likely(), holds ? truth : 0);
        });
    }
    EXPECT_EQ(compared, relations.size() + 6);
}

TEST(Vectors, LanesGoWhereTheSpecificationSays) {
    const auto lanes = [](const std::string& overload, const std::vector<uint64_t>& inputs, unsigned count) {
        std::vector<uint64_t> results;
        for (unsigned lane = 0; lane < count; ++lane)
            results.push_back(ask("vectors." + overload, inputs, capable_device(), 0, lane).likely());
        return results;
    };
    using Lanes = std::vector<uint64_t>;
    EXPECT_EQ(lanes("odd.int4", {10, 11, 12, 13}, 2), (Lanes{11, 13}));
    EXPECT_EQ(lanes("hi_even.char8", {10, 11, 12, 13, 14, 15, 16, 17}, 2), (Lanes{14, 16}));
    EXPECT_EQ(lanes("assign_hi.int3_int2", {10, 11, 12, 20, 21}, 3), (Lanes{10, 11, 20}));
    EXPECT_EQ(lanes("shuffle2.int2_int2_uint4", {10, 11, 20, 21, 3, 4, 0xfffffffe, 1}, 4),
              (Lanes{21, 10, 20, 11}));
    EXPECT_TRUE(ask("vectors.hi.int3", {10, 11, 12}, capable_device(), 0, 1).is_anything());
}

// For the sanitizer, which ends the test at any undefined behaviour in a reference or a generator.
TEST(Rows, EveryOracleAllowsItsLikelyResultAndNotItsPoison) {
    for (const char* suite : {"conversions", "relational", "vectors", "math", "common", "geometric"}) {
        for (const Row* row : rows_of(suite)) {
            for_each_query(*row, 16, [&](const Query& query) {
                const Allowed allowed = row->oracle(query);
                ASSERT_EQ(allowed.verdict(allowed.likely()), Verdict::Right);
                ASSERT_TRUE(allowed.is_anything() || allowed.verdict(allowed.poison()) != Verdict::Right);
            });
        }
    }
}

}  // namespace
}  // namespace clcheck
