#include "harness/gate/known_bugs.hpp"
#include "harness/base/error.hpp"
#include "harness/gate/worsening.hpp"
#include "harness/worker/isolation.hpp"

#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

Scalar real(double value) { return Scalar::from_real(Type::Float, value); }

KnownBug bug_with(Symptom symptom) {
    KnownBug bug;
    bug.statuses = {Status::Fail};
    bug.shows = SymptomTest(std::move(symptom));
    return bug;
}

bool is_excused(const Result& result, const std::vector<KnownBug>& bugs) {
    std::vector<const KnownBug*> all;
    for (const KnownBug& bug : bugs) all.push_back(&bug);
    return explanation_of(result, all) != nullptr;
}

// Every result should be 1, within 2 ulp. One that is not given stays unwritten.
Result judged(const std::vector<std::optional<Scalar>>& results, const std::vector<KnownBug>& known = {},
              const std::vector<size_t>& stray_bytes = {}) {
    Allowed one = Allowed::bits(real(1));
    one.accuracy = {0x1p-23, 0, 2};
    Trial trial;
    trial.output(expect(std::vector(results.size(), one)), "x");
    std::vector<Bytes> after = {trial.buffers[0].content};
    for (size_t index = 0; index < results.size(); ++index) {
        if (results[index]) store_bits(&after[0][4 * index], 4, results[index]->bits);
    }
    for (const size_t place : stray_bytes) ++after[0][4 * results.size() + place];
    std::vector<Tally> tallies(1);
    for (const KnownBug& bug : known) tallies[0].evidence.known.push_back(bug.shows);
    judge(trial, after, tallies);
    Result result;
    conclude(result, tallies[0]);
    return result;
}

const Scalar three_off = real(1 + 0x3p-23);

std::vector<std::optional<Scalar>> slightly_wrong_and(std::optional<Scalar> last) {
    std::vector<std::optional<Scalar>> results(20, three_off);
    results.push_back(last);
    return results;
}

TEST(KnownBugs, BoundOnTheErrorExplainsOnlyWhatItCanMeasure) {
    for (const Symptom& bound :
         {Symptom{.evidence = "", .max_ulps = 3}, Symptom{.evidence = "", .max_absolute_error = 1e-6},
          Symptom{.evidence = "", .max_relative_error = 1e-6}}) {
        const std::vector bugs = {bug_with(bound)};
        // Whether or not the run had the entry.
        for (const auto& known : {bugs, {}}) {
            EXPECT_TRUE(is_excused(judged(slightly_wrong_and(three_off), known), bugs));
            EXPECT_FALSE(is_excused(judged(slightly_wrong_and(three_off), known, {5}), bugs));
            for (const std::optional<Scalar> other :
                 {std::optional(real(NAN)), {real(INFINITY)}, {real(42)}, {}})
                EXPECT_FALSE(is_excused(judged(slightly_wrong_and(other), known), bugs));
        }
    }
}

TEST(KnownBugs, EntryThatIsRuledOutExplainsNoLaterValue) {
    const std::vector bugs = {bug_with({.evidence = "", .max_ulps = 4}),
                              bug_with({"actual (42|1.0000004) "})};
    auto results = slightly_wrong_and(real(42));
    EXPECT_TRUE(is_excused(judged(results, bugs), bugs));
    results.emplace_back(real(1 + 0x4p-23));
    EXPECT_FALSE(is_excused(judged(results, bugs), bugs));
}

TEST(KnownBugs, EveryByteOfAStrayWriteNeedsAnEntry) {
    const std::vector bugs = {bug_with({"^guard byte [0-7] past"})};
    EXPECT_TRUE(is_excused(judged({real(1)}, bugs, {0, 1, 2, 3, 4}), bugs));
    EXPECT_FALSE(is_excused(judged({real(1)}, bugs, {0, 1, 2, 3, 4, 64}), bugs));
}

TEST(KnownBugs, EntryMayAskForAnotherLane) {
    const SymptomTest test({"actual 7", "^nan"});
    Mismatch mismatch{"2", 0, "2", "7"};
    EXPECT_TRUE(test.explains(mismatch)) << "older results have no lanes";
    mismatch.lanes = {"2", "3"};
    EXPECT_FALSE(test.explains(mismatch));
    mismatch.lanes.emplace_back("nan");
    EXPECT_TRUE(test.explains(mismatch));
}

TEST(KnownBugs, EveryErrorOfABuildLogNeedsAnEntry) {
    std::vector bugs = {bug_with({"ambiguous"})};
    Result result;
    result.conclude(Status::Fail, "valid source does not build");
    result.build_log = "k.cl:1:2: error: call is ambiguous\nnote: candidate\n1 error generated.";
    bugs[0].errors = Patterns::of("ambiguous", "");
    EXPECT_TRUE(is_excused(result, bugs));
    result.build_log += "\nk.cl:7:2: error: unknown type";
    EXPECT_FALSE(is_excused(result, bugs));
    bugs[0].errors.reset();
    EXPECT_TRUE(is_excused(result, bugs));
}

TEST(KnownBugs, RangeHoldsForItsBoundsAndWhatLiesBetween) {
    const VersionRange range{version_bound("3.1"), version_bound("7.1")};
    for (const char* inside : {"3.1+debian", "3.10", "6.0", "4", "7.1.2", "Chip 7.0-rc1"})
        EXPECT_TRUE(range.holds(inside)) << inside;
    for (const char* outside : {"3", "3.0.9", "7.2", "7.10", "10.0", "unknown"})
        EXPECT_FALSE(range.holds(outside)) << outside;
    EXPECT_TRUE(VersionRange().holds("unknown"));
    EXPECT_THROW(version_bound("7.x"), UserError);
}

TEST(Worsening, CountsWhatHasNoErrorToGrow) {
    const Result before = judged({three_off, three_off});
    EXPECT_EQ(worsening(before, before), "");
    EXPECT_EQ(worsening(before, judged({three_off, three_off}, {}, {0})),
              "writes outside its results in 1 place where there were 0");
    EXPECT_EQ(worsening(before, judged({three_off, {}})), "1 value never written where there were 0");
    const Result with_nan = judged({three_off, real(NAN)});
    EXPECT_EQ(worsening(before, with_nan), "1 value wrongly NaN or infinite where there were 0");
    Result older = with_nan;
    older.unwritten = older.not_finite = std::nullopt;
    EXPECT_EQ(worsening(older, with_nan), "");
}

TEST(Isolation, NarrowsAFailureAndLosesNothingOfIt) {
    const auto failure = [](uint64_t wrong, uint64_t unwritten) {
        Tally tally;
        tally.values = 24;
        tally.wrong = wrong;
        tally.unwritten = unwritten;
        tally.defect = wrong > 0 ? Defect::Unwritten : Defect::None;
        return tally;
    };
    std::vector tallies = {failure(0, 0), failure(23, 23), failure(23, 23), failure(23, 22), failure(5, 0)};
    isolate_constants({{0, {10, 11, 12, 13, 14}}}, tallies, [&](const Request& again) {
        EXPECT_TRUE(again.focus.isolates);
        EXPECT_EQ(again.pack.members, (std::vector<uint32_t>{11, 12, 13}));
        return std::vector{failure(2, 1), failure(0, 0), failure(1, 1)};
    });
    std::vector<uint64_t> wrong;
    for (const Tally& tally : tallies) wrong.push_back(tally.wrong);
    EXPECT_EQ(wrong, (std::vector<uint64_t>{0, 2, 23, 23, 5}));
    Result beside;
    conclude(beside, tallies[2]);
    EXPECT_EQ(beside.status, Status::Fail);
    EXPECT_TRUE((beside.mismatches.at(0).actual.ends_with("only beside the case's other calls")));
}

}  // namespace
}  // namespace clcheck
