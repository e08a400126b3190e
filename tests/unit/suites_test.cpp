#include <algorithm>
#include <cfloat>
#include <cmath>

#include "harness/base/text.hpp"
#include "harness/rows/row.hpp"
#include "harness/values/inputs.hpp"
#include "test_conformance/reductions/references.hpp"
#include "tests/unit/support.hpp"

extern "C" {
int isamax_(const int* n, const void* x, const int* stride);
int idamax_(const int* n, const void* x, const int* stride);
int icamax_(const int* n, const void* x, const int* stride);
int izamax_(const int* n, const void* x, const int* stride);
}

namespace clcheck {
namespace {

TEST(Inputs, EverySpecialPairIsInEveryLaneAtEveryWidth) {
    for (const Type type : integer_types) {
        const std::vector<Scalar>& specials = special_values(type);
        const auto place_of = [&](uint64_t bits) {
            size_t place = 0;
            while (place < specials.size() && specials[place].bits != bits) ++place;
            return place;
        };
        for (const unsigned width : all_widths) {
            const std::string id = text("integer.abs_diff.{}.buffer", VectorType{type, width}.name());
            const size_t count = specials.size();
            std::vector<bool> seen(count * count * width);
            probe(id, [&](const Probe& each) {
                const size_t x = place_of(each.inputs.at(0));
                const size_t y = x < count ? place_of(each.inputs.at(1)) : count;
                if (y < count) seen.at((each.lane * count + x) * count + y) = true;
            });
            EXPECT_EQ(std::count(seen.begin(), seen.end(), false), 0) << id;
        }
    }
}

TEST(Inputs, AllEightBitPairsAndSixteenBitValuesAreTriedAtEveryWidth) {
    for (const char* selector : {"integer.abs_diff.*char*.buffer", "integer.popcount.*short*.buffer",
                                 "vload_half.*_global.buffer", "vloada_half.*_constant.buffer"}) {
        for (const CaseRef place : selected(selector)) {
            std::vector<bool> seen(65536);
            probe(catalogue()[place].id, [&](const Probe& each) {
                seen.at(each.inputs.size() == 2 ? each.inputs[0] << 8 | each.inputs[1] : each.inputs.at(0)) =
                    true;
            });
            EXPECT_EQ(std::count(seen.begin(), seen.end(), false), 0) << catalogue()[place].id;
        }
    }
}

TEST(Inputs, QuickHasLiteralsForEveryScalarTypeAndOneWidthOfEach) {
    for (const char* function : {"abs_diff", "popcount"}) {
        for (const Type type : integer_types) {
            const std::vector<CaseRef> cases = selected(text("{}.{}*.litera?", function, name_of(type)));
            EXPECT_EQ(cases.size(), 2U);
            for (const CaseRef place : cases) {
                size_t tuples = 0;
                probe(catalogue()[place].id, [&](const Probe&) { ++tuples; });
                EXPECT_GE(tuples, 16U) << catalogue()[place].id;
            }
        }
    }
}

// The plain device has no generic address space, which must cost no boundary.
TEST(Inputs, QuicksSharesOfTheHalfBoundariesCoverThemAll) {
    for (const auto& [selector, type] : {std::pair("vstore_half_rte.float*", Type::Float),
                                         std::pair("vstorea_half_rtz.double*", Type::Double)}) {
        std::vector<uint64_t> seen;
        probe(selector, [&](const Probe& each) { seen.push_back(each.inputs.at(0)); });
        std::sort(seen.begin(), seen.end());
        for (uint64_t bits = 0; bits < 0x7c00; ++bits) {
            const double half = Scalar{Type::Half, bits}.real();
            const double tie = (half + (bits == 0x7bff ? 65536 : Scalar{Type::Half, bits + 1}.real())) / 2;
            for (const double boundary : {half, -half, tie, -tie}) {
                for (int steps = boundary == 0 ? 0 : -1; steps <= 1; ++steps) {
                    const Scalar wanted = Scalar::from_real(type, boundary).stepped(steps);
                    ASSERT_TRUE(std::binary_search(seen.begin(), seen.end(), wanted.bits))
                        << describe(wanted);
                }
            }
        }
    }
}

TEST(Rows, NewBuiltinTakesFiveLines) {
    Suite suite("example");
    suite.section("integer-functions");
    suite.builtin("hadd", "gentype(gentype, gentype)")
        .over(integer_types)
        .gives("(x + y) >> 1 without overflow")
        .exactly([](Wide x, Wide y) { return (x + y) >> 1; });
    Catalogue own;
    suite.add_to(own);

    EXPECT_EQ(selected("hadd.*.buffer", Level::Quick, own).size(), 48U);
    size_t judged = 0;
    const auto check = [&](const Probe& each) {
        const uint64_t x = each.inputs.at(0);
        const uint64_t y = each.inputs.at(1);
        ASSERT_EQ(each.expected, (x & y) + ((x ^ y) >> 1));
        ++judged;
    };
    EXPECT_NE(probe("example.hadd.ulong3.buffer", check, own).find("hadd("), std::string::npos);
    EXPECT_GT(judged, 1000U);
}

Column column_of(Type type, const std::vector<double>& values) {
    Column column(type);
    for (const double value : values) {
        column.push(is_floating(type) ? Scalar::from_real(type, value).bits
                                      : Scalar::from_integer(type, static_cast<int>(value)).bits);
    }
    return column;
}

TEST(Iamax, AgreesWithReferenceBlas) {
    Random random(1, "blas");
    for (const auto& [routine, type, parts] :
         {std::tuple(&isamax_, Type::Float, 1), std::tuple(&idamax_, Type::Double, 1),
          std::tuple(&icamax_, Type::Float, 2), std::tuple(&izamax_, Type::Double, 2)}) {
        for (int count = 0; count < 1000; ++count) {
            const BlasVector vector{random.between(-1, 40), random.between(0, 3), random.between(-1, 3),
                                    parts};
            // Ties, some of which only the rounding of |re| + |im| makes.
            const std::vector<double> few = {0, -0.0, 1, -1, 0.5, 0x1p-30, -0x1p-60};
            std::vector<double> values(256);
            for (double& value : values)
                value = count % 2 == 0 ? random.pick(few)
                                       : random_in_binade(type, random.between(-3, 3), random).real();
            const Column x = column_of(type, values);
            const uint8_t* first = &x.bytes()[size_t{size_of(type)} * vector.offset * parts];
            ASSERT_EQ(static_cast<int>(iamax(x, vector)), routine(&vector.n, first, &vector.stride));
        }
    }
}

TEST(BufferStatistics, CountNansAndInfinitiesApart) {
    for (const Type type : {Type::Half, Type::Float}) {
        const Statistics found = statistics_of(column_of(type, {NAN, 1, -INFINITY, -NAN, INFINITY, NAN}));
        EXPECT_EQ(found.nans, 3U);
        EXPECT_EQ(found.infinities, 2U);
    }
    EXPECT_EQ(statistics_of(column_of(Type::Char, {127, -128})).max_abs, 128);
}

TEST(BufferStatistics, CheckAndCompareFollowTheirTables) {
    const auto of = [](double value) { return statistics_of(column_of(Type::Float, {0, value})); };
    const std::array buffers = {of(NAN), of(-INFINITY), of(std::nextafter(FLT_EPSILON, 0.0F)),
                                of(-FLT_EPSILON)};
    constexpr std::array checks = {-1, -1, 1, 0};
    constexpr std::array<std::array<int, 4>, 4> by_work_and_ref = {
        {{-1, -1, -2, -2}, {-1, -1, -2, -2}, {-1, -1, 1, 0}, {-1, -1, -3, 0}}};
    for (size_t work = 0; work < buffers.size(); ++work) {
        EXPECT_EQ(check_buffer(buffers[work]), checks[work]);
        for (size_t ref = 0; ref < buffers.size(); ++ref)
            EXPECT_EQ(compare_buffers(buffers[work], buffers[ref]), by_work_and_ref[work][ref]);
    }
}

TEST(BufferStatistics, RmsdIsScaledByLengthAndTheLargerMagnitude) {
    EXPECT_EQ(rmsd(column_of(Type::Half, {3, -4}), column_of(Type::Char, {0, -8})), 5.0 / (2 * 8));
    EXPECT_EQ(rmsd(column_of(Type::Float, {0, -0.0}), column_of(Type::Char, {0, 0})), std::nullopt);
    for (const Type sum : {Type::Float, Type::Double}) {
        const Allowed allowed = rmsd_tolerance(1.5, sum, 20, plain_device());
        const Scalar exact = Scalar::from_real(sum, 1.5);
        for (const int sign : {-1, 1}) {
            EXPECT_EQ(allowed.verdict(exact.stepped(10 * sign).bits), Verdict::Right);
            EXPECT_EQ(allowed.verdict(exact.stepped(40 * sign).bits), Verdict::Wrong);
        }
    }
}

}  // namespace
}  // namespace clcheck
