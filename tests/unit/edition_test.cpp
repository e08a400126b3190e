#include "harness/base/error.hpp"
#include "harness/gate/expectations.hpp"
#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

class Editions : public testing::Test {
  protected:
    Editions() {
        auto group = std::make_unique<ListedGroup>();
        group->cases = {{.id = "s.old.int.buffer"}, {.id = "s.young.int.buffer", .edition = 2}};
        both.add(std::move(group));
    }

    // Gates the results of a run of that edition, and gives the advice.
    std::vector<std::string> gate(unsigned edition, std::vector<Status> outcomes, bool updates) {
        Expectations baseline({{folder.path() / "fails.csv"}, {}, {}, {}, updates}, index);
        RunRecord record;
        record.options.edition = edition;
        baseline.bind(record);
        results.assign(outcomes.size(), {});
        for (uint32_t each = 0; each < outcomes.size(); ++each) {
            results[each].id = both[{0, each}].id;
            results[each].conclude(outcomes[each], "");
            baseline.apply(results[each]);
        }
        if (updates) baseline.record(results);
        return baseline.advice(results);
    }

    Catalogue both;
    CaseIndex index{both};
    TemporaryFolder folder;
    std::vector<Result> results;
};

TEST_F(Editions, SelectTheCasesThatTheyHad) {
    EXPECT_EQ(latest_edition(both), 2U);
    EXPECT_EQ(select_cases(index, {}, {}, Level::Quick, 1).size(), 1U);
    EXPECT_EQ(select_cases(index, {}, {}, Level::Quick, 2).size(), 2U);
    EXPECT_THROW(select_cases(index, {{"young"}}, {}, Level::Quick, 1), UserError);
}

TEST_F(Editions, FailuresInNewerCasesAreCountedUntilTheyAreAdopted) {
    gate(1, {Status::Pass}, true);
    const std::vector<std::string> advice = gate(2, {Status::Fail, Status::Fail}, false);
    ASSERT_EQ(advice.size(), 1U);
    EXPECT_TRUE(advice[0].starts_with("1 of 2 failures is in cases newer")) << advice[0];
    EXPECT_NE(advice[0].find("--edition 1"), std::string::npos);

    gate(2, {Status::Pass}, true);
    gate(2, {Status::Pass, Status::Warn}, false);
    EXPECT_EQ(results[1].status, Status::Warn);

    gate(2, {Status::Pass, Status::Pass}, true);
    EXPECT_TRUE(gate(2, {Status::Pass, Status::Warn}, false).empty());
    EXPECT_EQ(results[1].status, Status::Fail);
}

}  // namespace
}  // namespace clcheck
