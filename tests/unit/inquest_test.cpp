#include "harness/supervisor/inquest.hpp"

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/outcome/earlier.hpp"
#include "harness/values/random.hpp"
#include "tests/unit/mock_run.hpp"

namespace clcheck {
namespace {

using Work = std::vector<Pack>;
// Whether a process that has run this work dies in that phase.
using Fate = std::function<bool(const Work&, Phase)>;
// By member, the status and the earlier work.
using Charges = std::map<uint32_t, std::string>;

bool has_run(const Work& work, uint32_t member) {
    return std::ranges::any_of(
        work, [&](const Pack& pack) { return std::ranges::count(pack.members, member) > 0; });
}

Attempt live(const Fate& dies, const Work& work, bool lingers, bool to_exit) {
    Attempt attempt;
    const auto meets = [&](const Work& done, Phase phase) {
        if (dies(done, phase)) attempt.trouble = {Trouble::Kind::Crash, phase, "SIGSEGV", "SIGSEGV"};
        return attempt.trouble.has_value();
    };
    for (auto end = work.begin(); end != work.end();) {
        attempt.earlier.assign(work.begin(), end);
        if (meets({work.begin(), ++end}, Phase::Build)) return attempt;
    }
    attempt.results.resize(work.back().members.size());
    for (Result& result : attempt.results) result.conclude(Status::Pass, "");
    if (!(lingers && meets(work, Phase::Idle)) && to_exit) meets(work, Phase::Exit);
    return attempt;
}

// Four packs go through one or two processes, in an order that the seed chooses.
Charges charges_after(const Fate& dies, uint64_t seed) {
    const MockRun mock(false);
    Inquest inquest(mock.cases, {{0, 0}, {0, 1}});
    const Replay replay = [&](const Work& work, bool to_exit) { return live(dies, work, true, to_exit); };
    Random random(seed, "order");
    Work waiting = {{0, {0, 1}}, {0, {2, 3}}, {0, {4, 5}}, {0, {6, 7}}};
    std::vector<Work> processes(1 + seed % 2);
    for (size_t turn = 0; !waiting.empty(); ++turn) {
        Work& work = processes[turn % processes.size()];
        const auto next = waiting.begin() + static_cast<ptrdiff_t>(random.below(waiting.size()));
        work.push_back(*next);
        waiting.erase(next);
        if (const auto trouble = live(dies, work, false, false).trouble) {
            EXPECT_TRUE(inquest.explains({work, *trouble}, replay));
            work = {work.back()};
        }
    }
    for (const Work& work : processes) {
        if (const auto trouble = live(dies, work, true, true).trouble)
            inquest.settle({work, *trouble}, replay);
    }
    Charges charges;
    for (const auto& [place, result] : inquest.charges())
        charges[place.member] = text("{} {}", name_of(result.outcome), result.earlier.size());
    return charges;
}

void expect_in_any_order(const Fate& dies, const Charges& expected) {
    for (uint64_t seed = 0; seed < 24; ++seed) ASSERT_EQ(charges_after(dies, seed), expected) << seed;
}

TEST(Inquest, ChargesTheStandInWithWhatAnyCaseBringsAbout) {
    expect_in_any_order([](const Work&, Phase phase) { return phase == Phase::Exit; }, {{0, "Crash 0"}});
    expect_in_any_order([](const Work& work, Phase) { return work.size() == 2; }, {{0, "Crash 1"}});
}

TEST(Inquest, ChargesEveryCaseThatSpoilsTheExit) {
    expect_in_any_order(
        [](const Work& work, Phase phase) {
            return phase == Phase::Exit && (has_run(work, 3) || has_run(work, 4) || has_run(work, 5));
        },
        {{3, "Crash 0"}, {4, "Crash 0"}, {5, "Crash 0"}});
}

TEST(Inquest, ChargesALateDeathToItsCauseAndNotToWhatRanThen) {
    const auto dies = [](const Work& work, Phase phase) {
        return has_run({work.begin(), work.end() - (phase == Phase::Build ? 1 : 0)}, 5);
    };
    expect_in_any_order(dies, {{5, "Crash 0"}});
}

TEST(Inquest, NamesTheEarlierWorkThatACrashNeeds) {
    const MockRun mock(false);
    const Fate dies = [](const Work& work, Phase) {
        return has_run({work.back()}, 7) && has_run({work.begin(), work.end() - 1}, 2);
    };
    const Work work = {{0, {0, 1}}, {0, {2, 3}}, {0, {4, 5}}, {0, {6, 7}}};
    Inquest inquest(mock.cases, {{0, 0}});
    ASSERT_TRUE(
        inquest.explains({work, *live(dies, work, false, false).trouble},
                         [&](const Work& part, bool to_exit) { return live(dies, part, true, to_exit); }));
    ASSERT_EQ(inquest.charges().size(), 1U);
    const Result& result = inquest.charges().at({0, 7});
    EXPECT_EQ(result.earlier, std::vector{MockGroup::id(2)});
    EXPECT_EQ(result.reason, "SIGSEGV in the build phase, only after 1 earlier pack in the same process");
}

TEST(Inquest, ExitThatGoesWellTheNextTimeIsNoPlainPass) {
    const MockRun mock(false);
    const Replay sound = [](const Work& work, bool) {
        return live([](const Work&, Phase) { return false; }, work, true, true);
    };
    for (const auto& [trouble, status] :
         {std::pair(Trouble{Trouble::Kind::Crash, Phase::Exit, "SIGABRT", "SIGABRT"}, Status::Flake),
          std::pair(hang(Phase::Exit, 30), Status::Warn)}) {
        Inquest inquest(mock.cases, {{0, 0}});
        inquest.settle({{{0, {2, 3}}}, trouble}, sound);
        EXPECT_EQ(inquest.charges().at({0, 0}).outcome, status);
    }
}

TEST(EarlierWork, IsRebuiltFromItsNames) {
    const MockRun mock(false);
    const CaseIndex index(mock.cases);
    const std::vector<std::string> names = {MockGroup::id(3), MockGroup::id(1) + ":1-2,5"};
    EXPECT_EQ(names_of(packs_named(names, index), mock.cases), names);
    for (const std::string& name : {std::string("mock"), MockGroup::id(1) + ":", MockGroup::id(1) + ":9"})
        EXPECT_THROW(packs_named({name}, index), UserError) << name;
}

}  // namespace
}  // namespace clcheck
