#include <algorithm>

#include "harness/reports/findings.hpp"
#include "harness/reproducer/reduce.hpp"
#include "tests/unit/mock_run.hpp"

namespace clcheck {
namespace {

using Kind = Trouble::Kind;
using Statuses = std::map<uint32_t, Status>;
using Attempts = std::vector<std::string>;

// Its cases pass, up to the first that dies.
MockRun::Driver dying(const std::function<bool(uint32_t, const Pack&)>& dies) {
    return [dies](const Request& request) {
        Attempt attempt;
        for (const uint32_t member : request.pack.members) {
            if (dies(member, request.pack)) {
                attempt.trouble = {Kind::Crash, Phase::Host, "SIGSEGV", "SIGSEGV"};
                if (request.pack.members.size() == 1) attempt.trouble->call = "clFlush";
                break;
            }
            attempt.results.emplace_back().conclude(Status::Pass, "");
        }
        return attempt;
    };
}

const MockRun::Driver dying_at_3 = dying([](uint32_t member, const Pack&) { return member == 3; });

std::string known_bug(const std::string& keys) {
    return R"({"platform": "mock", "version": "mock", "bugs": [{"cases": ["mock.clFinish.queue.n3"], "reason": "r", )" +
           keys + "}]}";
}

TEST(HostPacks, CrashCostsOneRunAloneAndNoHalving) {
    MockRun mock(true);
    const std::vector<Result> results = mock.run(dying_at_3);
    EXPECT_EQ(statuses_of(results), (Statuses{{3, Status::Crash}}));
    EXPECT_EQ(mock.attempts, (Attempts{"0-7", "3", "4-7"}));
    EXPECT_EQ(results[3].reason, "SIGSEGV at clFlush in the host phase");
    EXPECT_EQ(results[3].rerun, "clcheck " + MockGroup::id(3));
    EXPECT_TRUE(results[3].is_host_case);
    EXPECT_FALSE(results[2].is_host_case);
}

TEST(HostPacks, ChargeExactlyTheCasesThatCrash) {
    for (uint32_t set = 0; set < 256; set += 5) {
        Statuses expected;
        for (uint32_t member = 0; member < 8; ++member) {
            if ((set >> member & 1) != 0) expected[member] = Status::Crash;
        }
        ASSERT_EQ(statuses_of(MockRun(true).run(
                      dying([&](uint32_t member, const Pack&) { return expected.contains(member); }))),
                  expected);
    }
}

TEST(HostPacks, CrashThatTakesAnEarlierCaseIsChargedToBoth) {
    const auto dies = [](uint32_t member, const Pack& pack) {
        return member == 5 && std::ranges::count(pack.members, 1) > 0;
    };
    EXPECT_EQ(statuses_of(MockRun(true).run(dying(dies))),
              (Statuses{{1, Status::Crash}, {5, Status::Crash}}));
}

TEST(HostPacks, CrashThatNeverReturnsIsAFlakeOfItsCaseAlone) {
    int meetings = 0;
    const auto dies = [&](uint32_t member, const Pack&) { return member == 5 && ++meetings == 1; };
    EXPECT_EQ(statuses_of(MockRun(true).run(dying(dies))), (Statuses{{5, Status::Flake}}));
}

TEST(HostPacks, ExpectedCrashCostsOneAttempt) {
    MockRun known(true);
    known.record.options.gate.known = {
        known.file("known.json", known_bug(R"("statuses": ["Crash"], "evidence": "at clFlush")"))};
    MockRun listed(true);
    listed.record.options.gate.baselines = {listed.file("baseline", MockGroup::id(3) + ",Crash\n")};
    for (MockRun* mock : {&known, &listed}) {
        EXPECT_EQ(statuses_of(mock->run(dying_at_3)), (Statuses{{3, Status::ExpectedFail}}));
        EXPECT_EQ(mock->attempts, (Attempts{"3", "0-2,4-7"}));
    }
}

TEST(HostPacks, CrashOfADoubtedCaseWarnsWithNoSecondLook) {
    MockRun mock(true);
    mock.group->doubted = {3, 4};
    const std::vector<Result> results = mock.run(dying_at_3);
    EXPECT_EQ(statuses_of(results), (Statuses{{3, Status::Warn}}));
    EXPECT_TRUE(results[3].warns_of_values());
    EXPECT_EQ(results[3].reason,
              "SIGSEGV at clFlush in the host phase, which only warns: the text is unclear");
    EXPECT_EQ(mock.attempts, (Attempts{"3", "4", "0-2,5-7"}));
}

TEST(HostPacks, KnownHangHasTheShortDeadlineAtItsCallAlone) {
    MockRun mock(true);
    mock.record.options.gate.known = {
        mock.file("known.json", known_bug(R"("statuses": ["Timeout"], "evidence": "at clFinish")"))};
    std::vector<std::string> accepted;
    mock.run([&](const Request& request) {
        Trouble hung = hang(Phase::Host, known_hang_timeout);
        for (const char* call : {"clBuildProgram", "clFinish"}) {
            hung.call = call;
            if (request.accepts_hang && request.accepts_hang(hung))
                accepted.push_back(member_ranges(request.pack) + " " + call);
        }
        return dying([](uint32_t, const Pack&) { return false; })(request);
    });
    EXPECT_EQ(accepted, std::vector<std::string>{"3 clFinish"});
}

TEST(HostPacks, FailureIsLookedAtAgainAloneAndListsItsCalls) {
    MockRun mock(true);
    const std::vector<Result> results = mock.run([](const Request& request) {
        Attempt attempt;
        for (const uint32_t member : request.pack.members) {
            Result& result = attempt.results.emplace_back();
            result.conclude(member == 3 ? Status::Fail : member == 4 ? Status::Skip : Status::Pass, "why");
            result.source = "clFlush(queue)";
            result.mismatches = {{"in", 0, "one", "two"}};
        }
        return attempt;
    });
    EXPECT_EQ(statuses_of(results), (Statuses{{3, Status::Fail}, {4, Status::Skip}}));
    EXPECT_EQ(mock.attempts, (Attempts{"0-7", "3"}));
    EXPECT_NE(explain(results[3]).find("  calls\n    | clFlush(queue)"), std::string::npos);
    EXPECT_EQ(explain(results[3]).find("lane"), std::string::npos);
}

TEST(HostPacks, GoOnAfterACaseThatSpoilsTheWorker) {
    Attempts attempts;
    const Attempt whole = in_turns({{0, {0, 1, 2, 3, 4}}}, [&](const Request& request) {
        attempts.push_back(member_ranges(request.pack));
        Attempt attempt;
        for (size_t index = 0; index < request.pack.members.size() && !attempt.spoils_worker; ++index) {
            const uint32_t member = request.pack.members[index];
            attempt.results.emplace_back().values = member;
            attempt.spoils_worker = member == 1 || member == 2 || member == 4;
        }
        return attempt;
    });
    EXPECT_EQ(attempts, (Attempts{"0-4", "2-4", "3-4"}));
    ASSERT_EQ(whole.results.size(), 5U);
    for (size_t index = 0; index < 5; ++index) EXPECT_EQ(whole.results[index].values, index);
}

TEST(HostPacks, CutMustKeepTheCause) {
    Result failure;
    failure.conclude(Status::Fail, "why");
    failure.is_host_case = true;
    failure.cause = "one";
    Attempt attempt;
    attempt.results = {failure};
    EXPECT_TRUE(shows(failure, attempt, 0));
    attempt.results[0].cause = "another";
    EXPECT_FALSE(shows(failure, attempt, 0));

    const Result crash = MockRun(true).run(dying_at_3)[3];
    attempt = dying_at_3({{0, {3}}});
    EXPECT_TRUE(shows(crash, attempt, 0));
    attempt.trouble->call = "clFinish";
    EXPECT_FALSE(shows(crash, attempt, 0));
}

TEST(Baseline, CrashThatTakesTwoCasesIsStillSeen) {
    MockRun mock(false);
    mock.record.options.gate.baselines = {
        mock.file("baseline", text("{},Crash\n{},Crash\n", MockGroup::id(1), MockGroup::id(5)))};
    const auto dies = [](uint32_t, const Pack& pack) {
        return std::ranges::includes(pack.members, std::array{1U, 5U});
    };
    EXPECT_EQ(statuses_of(mock.run(dying(dies))),
              (Statuses{{1, Status::ExpectedFail}, {5, Status::ExpectedFail}}));
}

}  // namespace
}  // namespace clcheck
