#define CL_TARGET_OPENCL_VERSION 300
#define MPFR_USE_INTMAX_T
#include <CL/cl_half.h>
#include <gtest/gtest.h>
#include <mpfr.h>

#include <cmath>

#include "harness/judge/judge.hpp"
#include "harness/values/allowed.hpp"
#include "harness/values/inputs.hpp"

namespace clcheck {
namespace {

constexpr std::array mpfr_modes = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};

double rounded_by_mpfr(Exact value, Format format, mpfr_rnd_t mode) {
    MPFR_DECL_INIT(exact, 64);
    mpfr_set_uj_2exp(exact, value.significand, value.exponent, mode);
    mpfr_setsign(exact, exact, value.negative, mode);
    mpfr_t rounded;
    mpfr_init2(rounded, format.fraction_bits + 1);
    const int inexact = mpfr_set(rounded, exact, mode);
    const std::pair range(mpfr_get_emin(), mpfr_get_emax());
    mpfr_set_emin(format.tiniest_exponent() + 1);
    mpfr_set_emax(format.max_exponent + 1);
    mpfr_subnormalize(rounded, mpfr_check_range(rounded, inexact, mode), mode);
    mpfr_set_emin(range.first);
    mpfr_set_emax(range.second);
    const double result = mpfr_get_d(rounded, mode);
    mpfr_clear(rounded);
    return result;
}

// Few significant bits make ties; the last bit breaks them.
Exact random_exact(int lowest_binade, int highest_binade, Random& random) {
    uint64_t significand = random.bits() | top_bit_of(Type::ULong);
    if (random.one_in(4)) significand = ~uint64_t{0};
    significand &= ~low_bits(random.between(0, 63));
    if (random.one_in(4)) significand |= 1;
    const int shift = random.one_in(2) ? 0 : random.between(0, 63);
    return {random.one_in(2), significand >> shift,
            random.between(lowest_binade, highest_binade) - 63 + shift};
}

TEST(Rounding, ToFloatingAgreesWithMpfr) {
    Random random(1, "floating");
    for (const Type type : floating_types) {
        const Format format = format_of(type);
        const int tiniest = format.tiniest_exponent();
        for (const auto& [low, high] :
             {std::pair(tiniest - 70, format.max_exponent), std::pair(tiniest - 3, format.min_exponent() + 1),
              std::pair(format.max_exponent - 1, format.max_exponent + 2)}) {
            for (size_t count = 0; count < 40000; ++count) {
                const Exact value = random_exact(low, high, random);
                const Scalar ours{type, round_to_floating(value, type, all_roundings[count % 4])};
                ASSERT_EQ(std::bit_cast<uint64_t>(ours.real()),
                          std::bit_cast<uint64_t>(rounded_by_mpfr(value, format, mpfr_modes[count % 4])))
                    << name_of(type) << ' ' << value.significand << " * 2^" << value.exponent;
            }
        }
    }
}

TEST(Rounding, ToIntegerAgreesWithMpfr) {
    Random random(1, "integer");
    MPFR_DECL_INIT(exact, 64);
    for (size_t count = 0; count < 40000; ++count) {
        const Exact value = random_exact(-70, 61, random);
        mpfr_set_uj_2exp(exact, value.significand, value.exponent, MPFR_RNDN);
        mpfr_setsign(exact, exact, value.negative, MPFR_RNDN);
        ASSERT_EQ(static_cast<int64_t>(round_to_integer(value, all_roundings[count % 4])),
                  mpfr_get_sj(exact, mpfr_modes[count % 4]));
    }
}

TEST(Half, EveryOneConvertsAsInTheKhronosHeader) {
    constexpr std::array modes = {CL_HALF_RTE, CL_HALF_RTZ, CL_HALF_RTP, CL_HALF_RTN};
    for (uint64_t bits = 0; bits < 65536; ++bits) {
        const Scalar half{Type::Half, bits};
        const float wide = cl_half_to_float(bits);
        ASSERT_EQ(half.to_floating(Type::Float).is_nan(), std::isnan(wide));
        if (std::isnan(wide)) continue;
        ASSERT_EQ(half.to_floating(Type::Float).bits, std::bit_cast<uint32_t>(wide));
        if (std::isinf(wide)) continue;
        const double next =
            half.magnitude_bits() == 0x7bff ? std::copysign(65536, wide) : cl_half_to_float(bits + 1);
        const double tie = (wide + next) / 2;
        for (const double value : {double{wide}, tie, std::nextafter(tie, 0), std::nextafter(tie, next)}) {
            for (size_t mode = 0; mode < modes.size(); ++mode) {
                ASSERT_EQ(Scalar::from_real(Type::Half, value, all_roundings[mode]).bits,
                          cl_half_from_double(value, modes[mode]));
            }
        }
    }
}

TEST(Literal, HasExactlyItsTypeAndValue) {
    EXPECT_EQ(literal_of({Type::Char, 0x80}), "((char)-128)");
    EXPECT_EQ(literal_of({Type::UShort, 0xffff}), "((ushort)65535)");
    EXPECT_EQ(literal_of({Type::Int, 0x80000000}), "(-2147483647 - 1)");
    EXPECT_EQ(literal_of({Type::UInt, 0x80000000}), "2147483648U");
    EXPECT_EQ(literal_of({Type::Long, 1}), "1L");
    EXPECT_EQ(literal_of({Type::Long, uint64_t{1} << 63}), "(-9223372036854775807L - 1)");
    EXPECT_EQ(literal_of({Type::ULong, ~uint64_t{0}}), "18446744073709551615UL");
    EXPECT_EQ(literal_of({Type::Float, 0x80000000}), "(-0x0p+0f)");
    EXPECT_EQ(literal_of({Type::Float, 1}), "as_float(1U)");
    EXPECT_EQ(literal_of({Type::Half, 0x7e00}), "as_half(((ushort)32256))");
    EXPECT_EQ(literal_of({Type::Double, 0x3ff0000000000001}), "(0x1.0000000000001p+0)");
}

TEST(AllowedSet, IntervalHoldsExactlyTheNumbersBetweenItsEnds) {
    Random random(1, "intervals");
    for (const Type type : all_types) {
        const auto less = [type](Scalar a, Scalar b) {
            return is_floating(type) ? a.real() < b.real() : a.integer() < b.integer();
        };
        for (int count = 0; count < 2000; ++count) {
            Scalar low = random_value(type, random);
            Scalar high = random_value(type, random);
            if (low.is_nan() || high.is_nan()) continue;
            if (less(high, low)) std::swap(low, high);
            const Allowed allowed = Allowed(type).add_between(low, high);
            for (const Scalar value : {low, high, low.stepped(1), low.stepped(-1), high.stepped(1),
                                       high.stepped(-1), low.negated(), random_value(type, random)}) {
                const bool is_inside = !value.is_nan() && !less(value, low) && !less(high, value);
                ASSERT_EQ(allowed.verdict(value.bits), is_inside ? Verdict::Right : Verdict::Wrong)
                    << describe(value) << " in " << describe(allowed);
            }
            if (!allowed.is_anything()) {
                ASSERT_EQ(allowed.verdict(allowed.poison()), Verdict::Wrong) << describe(allowed);
            }
        }
    }
}

TEST(AllowedSet, PoisonIsWrongForEverySixteenBitValue) {
    for (const Type type : {Type::UChar, Type::Short, Type::Half}) {
        for (const Scalar value : every_value(type)) {
            for (const Allowed& allowed : {Allowed::value(value), Allowed::copy_of(value)}) {
                ASSERT_EQ(allowed.verdict(value.bits), Verdict::Right);
                ASSERT_EQ(allowed.verdict(allowed.poison()), Verdict::Wrong) << describe(value);
            }
        }
    }
}

TEST(AllowedSet, KeepsZerosApartAndNansTogether) {
    EXPECT_EQ(Allowed::value({Type::Float, 0}).verdict(0x80000000), Verdict::Wrong);
    const Scalar nan{Type::Float, 0x7fc00000};
    EXPECT_EQ(Allowed::value(nan).verdict(0xff800001), Verdict::Right);
    EXPECT_EQ(Allowed::value(nan).verdict(0x7f800000), Verdict::Wrong);
    EXPECT_EQ(Allowed::copy_of(nan).verdict(0x7fc00001), Verdict::Doubtful);
}

// Judges a buffer that starts with these bytes, and is otherwise as before the launch.
Result judged(const std::vector<Allowed>& expected, const Bytes& written) {
    Trial trial;
    trial.output(expect(expected), "inputs");
    std::vector<Bytes> after = {trial.buffers[0].content};
    std::copy(written.begin(), written.end(), after[0].begin());
    std::vector<Tally> tallies(1);
    judge(trial, after, tallies);
    Result result;
    conclude(result, tallies[0]);
    return result;
}

const Allowed seven = Allowed::bits({Type::UChar, 7});

TEST(Judge, FindsOneWrongValueAnywhere) {
    const std::vector<Allowed> expected(130, seven);
    EXPECT_EQ(judged(expected, Bytes(130, 7)).status, Status::Pass);
    for (unsigned place = 0; place < 130; ++place) {
        Bytes written(130, 7);
        written[place] = 8;
        const Result result = judged(expected, written);
        ASSERT_EQ(result.status, Status::Fail);
        EXPECT_EQ(result.reason, "1 of 130 values wrong");
        EXPECT_EQ(result.mismatches.at(0).lane, place);
    }
}

TEST(Judge, TellsUnwrittenAndStrayFromWrong) {
    EXPECT_EQ(judged({seven, seven}, {7}).reason, "1 of 2 values wrong: never written");
    const Result stray = judged({seven}, {7, 7});
    EXPECT_EQ(stray.status, Status::Fail);
    EXPECT_EQ(stray.wrong, 0U);
}

TEST(Judge, DoubtWarnsAndHidesNoFailure) {
    const Allowed lenient = Allowed(seven).or_warn("unclear");
    EXPECT_EQ(judged({lenient}, {8}).status, Status::Warn);
    const Result mixed = judged({lenient, lenient, lenient, seven, lenient}, Bytes(5, 8));
    EXPECT_EQ(mixed.status, Status::Fail);
    ASSERT_EQ(mixed.mismatches.size(), 1U);
    EXPECT_EQ(mixed.mismatches[0].lane, 3U);
}

TEST(Judge, CaseThatJudgedNoValueHasNoVerdict) {
    EXPECT_EQ(judged({Allowed::anything(Type::UChar)}, {1}).status, Status::Missing);
}

}  // namespace
}  // namespace clcheck
