#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/supervisor/narrowing.hpp"
#include "harness/values/random.hpp"
#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

TEST(Ids, AreUniqueAndWellFormed) {
    std::set<std::string> seen;
    for (const auto& group : catalogue().groups()) {
        for (const Case& member : group->cases) {
            const Rule& rule = group->rule_of(member);
            ASSERT_FALSE(rule.anchor.empty() || rule.statement.empty() || group->families_of(member).empty())
                << member.id;
            const std::string id = lower_case(member.id);
            ASSERT_TRUE(seen.insert(id).second) << id;
            ASSERT_EQ(id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_."), std::string::npos)
                << id;
            ASSERT_EQ(split(id, '.').size(), 4U) << id;
            ASSERT_EQ(std::ranges::count(parts_of(id), ""), 0) << id;
        }
    }
}

TEST(Selectors, MatchConsecutiveWholeParts) {
    const auto matches = [](const char* selector) {
        return Selector(selector).match("memory.vload4.int4_local.buffer", {"vload"}) != Selector::Match::No;
    };
    for (const char* selector : {"memory", "vload", "VLOAD4", " vload4.int?_* ", "*.buffer", "*.*.*.*",
                                 "v*d*4", "memory.vload.*.buffer", "MEM*.vload?.int4_*.*"})
        EXPECT_TRUE(matches(selector)) << selector;
    for (const char* selector : {"load4", "int4", "memory.int4_local", "memory*buffer", "buffer.*", "vload4?",
                                 "*.vload2.*.*", "memory.*.buffer.*"})
        EXPECT_FALSE(matches(selector)) << selector;
    for (const char* selector : {"", "a..b", "a.b.c.d.e", "a/b", "a."})
        EXPECT_THROW(Selector{selector}, UserError);
}

TEST(Selectors, IdIsNeverWidenedThoughItsFunctionNamesAFamily) {
    EXPECT_EQ(selected("vload_vstore.vstore_half.float_global.buffer").size(), 1U);
    EXPECT_GT(selected("vstore_half.float_global.buffer").size(), 1U);
}

TEST(Selectors, SpeltOutVariantRunsAtAnyLevel) {
    EXPECT_EQ(selected("popcount.*.literal", Level::Smoke).size(), 48U);
    EXPECT_LT(selected("popcount.*.lit*", Level::Quick).size(), 48U);
}

TEST(Packs, HoldEverySelectedCaseOnce) {
    const std::vector<CaseRef> selection = selected("*", Level::Full);
    Capabilities device = plain_device();
    for (const auto& [platform, max_cases] :
         {std::pair("any", 0U), std::pair("rusticl", 0U), std::pair("any", 5U)}) {
        device.platform = platform;
        std::vector<CaseRef> packed;
        for (const Pack& block : blocks_of(selection, catalogue())) {
            for (const Pack& pack : packs_of(block, catalogue(), device, max_cases)) {
                ASSERT_FALSE(pack.members.empty());
                ASSERT_TRUE(max_cases == 0 || pack.members.size() <= max_cases);
                for (const uint32_t member : pack.members) packed.push_back({pack.group, member});
            }
        }
        std::ranges::sort(packed);
        EXPECT_TRUE(packed == selection) << platform;
    }
}

TEST(Kernels, OfACostlyCaseAreSplitWhereTheyMustBeSmallAndJudgeTheSameResults) {
    const CaseRef place = selected("math.fmod.float16.mixed").front();
    const auto kernels_and_results = [&](const char* platform) {
        Capabilities device = plain_device();
        device.platform = platform;
        const Program program = program_of(place, {device, Level::Quick, 1});
        std::vector<uint64_t> results;
        ProbingRunner runner([&](const Probe& probe) { results.push_back(probe.expected); });
        program.run(runner);
        size_t kernels = 0;
        for (const std::string_view line : split(program.source, '\n'))
            kernels += line.starts_with("kernel ") ? 1 : 0;
        return std::pair(kernels, results);
    };
    const auto [whole, results] = kernels_and_results("any");
    const auto [parts, results_of_parts] = kernels_and_results("rusticl");
    EXPECT_EQ(whole, 1U);
    EXPECT_EQ(parts, 5U);
    EXPECT_FALSE(results.empty());
    EXPECT_EQ(results_of_parts, results);
}

Pack pack_of(uint32_t size) {
    static const auto group = selected("integer.popcount.char.buffer").front().group;
    Pack pack{group, {}};
    for (uint32_t member = 0; member < size; ++member) pack.members.push_back(member);
    return pack;
}

TEST(Packs, AreRebuiltFromTheirRanges) {
    const Pack pack{pack_of(0).group, {0, 1, 2, 5, 7, 8}};
    EXPECT_EQ(member_ranges(pack), "0-2,5,7-8");
    EXPECT_EQ(pack_with({pack.group, 5}, "0-2,5,7-8", catalogue()).members, pack.members);
    for (const char* ranges : {"x", "1-", "0-99999", "1,,2"})
        EXPECT_THROW(pack_with({pack.group, 5}, ranges, catalogue()), UserError) << ranges;
}

using Kind = Trouble::Kind;
using Members = std::set<uint32_t>;
using Verdicts = std::map<uint32_t, Status>;

bool holds(const Pack& pack, const Members& members) { return std::ranges::includes(pack.members, members); }

// What does not pass in a pack of 24, on a driver that has this trouble when the condition holds.
Verdicts narrowed(Kind kind, const std::function<bool(const Pack&, Company)>& has_trouble) {
    static const Pack whole = pack_of(24);
    const std::vector<Result> results = settle(whole, catalogue(), [&](const Pack& pack, Company company) {
        Attempt attempt;
        if (has_trouble(pack, company)) {
            attempt.trouble = {kind, kind == Kind::BuildError ? Phase::Build : Phase::Launch, "trouble"};
        } else {
            attempt.results.resize(pack.members.size());
            for (Result& result : attempt.results) result.conclude(Status::Pass, "");
        }
        return attempt;
    });
    Verdicts verdicts;
    for (const uint32_t member : whole.members) {
        EXPECT_EQ(results.at(member).id, (catalogue()[{whole.group, member}].id));
        if (results[member].status != Status::Pass) verdicts[member] = results[member].status;
    }
    return verdicts;
}

TEST(Narrowing, ChargesExactlyTheCasesThatCauseTrouble) {
    Random random(1, "culprits");
    for (const auto& [kind, status] :
         {std::pair(Kind::Crash, Status::Crash), std::pair(Kind::Timeout, Status::Timeout),
          std::pair(Kind::BuildError, Status::Fail), std::pair(Kind::OutOfResources, Status::Fail),
          std::pair(Kind::ApiError, Status::Fail), std::pair(Kind::Internal, Status::Missing)}) {
        for (int count = 0; count < 30; ++count) {
            Verdicts culprits;
            for (int each = 0; each < count; ++each) culprits[random.below(24)] = status;
            const auto has_culprit = [&](const Pack& pack, Company) {
                return std::ranges::any_of(pack.members,
                                           [&](uint32_t member) { return culprits.contains(member); });
            };
            ASSERT_EQ(narrowed(kind, has_culprit), culprits);
        }
    }
}

TEST(Narrowing, FindsAnyTwoCasesThatCrashOnlyTogether) {
    for (uint32_t first = 0; first < 24; ++first) {
        for (uint32_t second = first + 1; second < 24; ++second) {
            ASSERT_EQ(narrowed(Kind::Crash,
                               [&](const Pack& pack, Company) {
                                   return holds(pack, {first, second});
                               }),
                      (Verdicts{{first, Status::Crash}, {second, Status::Crash}}));
        }
    }
}

TEST(Narrowing, CaseThatCrashesAloneHidesNoPair) {
    const auto crashes = [](const Pack& pack, Company) { return holds(pack, {3}) || holds(pack, {5, 20}); };
    EXPECT_EQ(narrowed(Kind::Crash, crashes),
              (Verdicts{{3, Status::Crash}, {5, Status::Crash}, {20, Status::Crash}}));
}

Verdicts all(Status status) {
    Verdicts verdicts;
    for (const uint32_t member : pack_of(24).members) verdicts[member] = status;
    return verdicts;
}

TEST(Narrowing, PackThatIsTooLargeIsAWarning) {
    for (const Kind kind : {Kind::OutOfResources, Kind::Timeout, Kind::Shortage})
        EXPECT_EQ(narrowed(kind, [](const Pack& pack, Company) { return pack.members.size() > 8; }),
                  all(Status::Warn));
}

TEST(Narrowing, ErrorFailsHoweverManyCasesItTakes) {
    Random random(1, "many culprits");
    for (const Kind kind : {Kind::BuildError, Kind::ApiError}) {
        for (size_t count = 2; count <= 24; ++count) {
            Members culprits;
            while (culprits.size() < count) culprits.insert(random.below(24));
            Verdicts expected;
            for (const uint32_t member : culprits) expected[member] = Status::Fail;
            ASSERT_EQ(narrowed(kind, [&](const Pack& pack, Company) { return holds(pack, culprits); }),
                      expected);
        }
    }
}

TEST(Narrowing, LoadedMachineIsAWarning) {
    EXPECT_EQ(narrowed(Kind::Timeout, [](const Pack&, Company company) { return company == Company::Any; }),
              all(Status::Warn));
}

TEST(Narrowing, LastingShortageIsMissingAndNotTriedForEveryCase) {
    int attempts = 0;
    EXPECT_EQ(narrowed(Kind::Shortage, [&](const Pack&, Company) { return ++attempts > 0; }),
              all(Status::Missing));
    EXPECT_LT(attempts, 12);
}

TEST(Narrowing, NoTroubleEndsAsAPlainPass) {
    Random random(1, "passing trouble");
    for (int round = 0; round < 2000; ++round) {
        bool had_trouble = false;
        const std::vector<Result> results =
            settle(pack_of(1 + random.below(12)), catalogue(), [&](const Pack& pack, Company) {
                Attempt attempt;
                attempt.results.resize(pack.members.size());
                for (Result& result : attempt.results) result.conclude(Status::Pass, "");
                constexpr std::array kinds = {Kind::BuildError, Kind::OutOfResources, Kind::ApiError,
                                              Kind::Crash,      Kind::Timeout,        Kind::Shortage,
                                              Kind::Internal};
                if (random.below(3) == 0)
                    attempt.trouble = {kinds.at(random.below(kinds.size())), Phase::Launch, "x"};
                had_trouble |= attempt.trouble.has_value();
                return attempt;
            });
        ASSERT_EQ(had_trouble, std::ranges::any_of(results, [](const Result& result) {
                      return result.outcome != Status::Pass && !result.phase.empty() &&
                             !result.reason.empty();
                  }));
    }
}

TEST(Narrowing, ValuesKeepTheirVerdictBesidePassingTrouble) {
    for (const Status verdict : {Status::Warn, Status::Fail}) {
        int attempts = 0;
        const Result result = settle(pack_of(2), catalogue(), [&](const Pack& pack, Company) {
                                  Attempt attempt;
                                  if (++attempts == 1)
                                      attempt.trouble = {Kind::Timeout, Phase::Launch, "a hang"};
                                  attempt.seconds = attempt.trouble ? 60 : 1;
                                  attempt.results.resize(pack.members.size());
                                  for (Result& each : attempt.results)
                                      each.conclude(pack.members.size() == 1 ? verdict : Status::Pass, "odd");
                                  return attempt;
                              }).front();
        EXPECT_EQ(result.outcome, verdict);
        EXPECT_EQ(result.phase, "");
        EXPECT_EQ(result.reason,
                  "odd; also a hang in the launch phase, in a pack of 2 cases, but not every time");
    }
}

TEST(Mishaps, AreFlakesOnlyIfTheDriversTroubleComesAndGoes) {
    const auto repeated = [](Kind kind, bool in_first, bool in_second) {
        const Mishaps some = {{0, {{kind, Phase::Build, "trouble"}, "", pack_of(9)}}};
        Mishaps kept = in_first ? some : Mishaps();
        merge_mishaps(kept, in_second ? some : Mishaps(), true);
        Result result;
        result.conclude(Status::Pass, "");
        leave_trace(result, kept.at(0), true);
        return result.outcome;
    };
    EXPECT_EQ(repeated(Kind::OutOfResources, true, false), Status::Flake);
    EXPECT_EQ(repeated(Kind::OutOfResources, false, true), Status::Flake);
    EXPECT_EQ(repeated(Kind::OutOfResources, true, true), Status::Warn);
    EXPECT_EQ(repeated(Kind::Shortage, true, false), Status::Warn);
}

TEST(Narrowing, CrashThatNeverComesBackIsAFlake) {
    int attempts = 0;
    const Verdicts verdicts = narrowed(Kind::Crash, [&](const Pack&, Company) { return ++attempts == 1; });
    EXPECT_FALSE(verdicts.empty());
    for (const auto& [member, status] : verdicts) EXPECT_EQ(status, Status::Flake);
}

}  // namespace
}  // namespace clcheck
