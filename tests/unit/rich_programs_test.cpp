#include <re2/re2.h>

#include "harness/base/files.hpp"
#include "harness/base/text.hpp"
#include "harness/gate/known_bug_list.hpp"
#include "harness/reproducer/simplify.hpp"
#include "harness/run/plan.hpp"
#include "test_conformance/rich_programs/generate.hpp"
#include "tests/unit/support.hpp"

namespace clcheck::rich {
namespace {

using Kind = Statement::Kind;

Tree tree_with(std::vector<Feature> stressed, uint64_t seed) {
    return generate({std::move(stressed), seed % 2 == 0, seed % 3 == 0}, Random(seed, "test"));
}

std::vector<Feature> every_feature() {
    std::vector<Feature> features;
    for (size_t index = 0; index < all_features; ++index) features.push_back(static_cast<Feature>(index));
    return features;
}

// A device whose kernels take one work-item in a group.
class LoneItems : public Runner {
  public:
    size_t group_limit(const std::string& /*kernel*/) override { return 1; }
    void run(const Trial& trial) override {
        for (const size_t size : trial.launches.at(0).local) EXPECT_EQ(size, 1U);
    }
};

TEST(RichPrograms, KeepToTheKernelsLimitInBothDimensions) {
    LoneItems runner;
    const Capabilities device = plain_device();
    for (const CaseRef place : selected("rich_programs.loops.*.any_group", Level::Full))
        program_of(place, {device, Level::Quick, 1}).run(runner);
}

TEST(RichPrograms, AreDefinedForAnyMixAndAnyGrid) {
    for (uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed, "mix");
        std::vector<Feature> stressed = every_feature();
        random.shuffle(stressed);
        stressed.resize(1 + random.below(12));
        Tree tree = tree_with(stressed, seed);
        tree.grid = {1 + random.below(9), 1, 3};
        ASSERT_EQ(outcome_of(tree).flaw, "") << listing_of(tree, "");
    }
}

// The flaws that the host finds in some programs after this change to each of their statements.
std::set<std::string> flaws_after(const std::function<void(Statement&)>& change) {
    using enum Feature;
    std::set<std::string> flaws;
    for (uint64_t seed = 0; seed < 20; ++seed) {
        Tree tree = tree_with({LocalMemory, GlobalMemory, Exchange, Branch, Barrier}, seed);
        for_each_statement(tree.functions.back().body, change);
        flaws.insert(outcome_of(tree).flaw);
    }
    return flaws;
}

TEST(RichPrograms, AreRefusedWithARace) {
    for (const uint64_t fence : {local_fence, global_fence}) {
        EXPECT_TRUE(flaws_after([=](Statement& each) {
                        if (each.kind == Kind::Barrier) each.value = fence;
                    }).contains("a race"));
    }
}

TEST(RichPrograms, AreRefusedWithADivergentBarrier) {
    EXPECT_TRUE(flaws_after([](Statement& each) {
                    if (each.kind == Kind::If) each.operands = {work_item(Id::Local)};
                }).contains("a divergent barrier"));
}

TEST(RichPrograms, AreRefusedIfTheyReadWhatWasNeverWritten) {
    EXPECT_TRUE(flaws_after([](Statement& each) {
                    if (each.kind == Kind::Assign && is_integer(each.target[0].type)) each.symbol = "^";
                }).contains("uninitialised memory is read"));
}

TEST(RichPrograms, AreRefusedWithUndefinedArithmetic) {
    for (const auto& [symbol, right, flaw] : {std::tuple("+", 1, "a signed overflow"),
                                              {"<<", 1, "a signed overflow"},
                                              {"%", 0, "a division by zero"}}) {
        const Expression value = operation(symbol, {literal(INT32_MAX), literal(right)});
        EXPECT_TRUE(flaws_after([&](Statement& each) {
                        if (each.kind == Kind::If) each.operands = {value};
                    }).contains(flaw));
    }
}

const Capabilities device = plain_device();

std::string source_of(CaseRef place, uint64_t seed, const Focus& focus = {}) {
    return program_of(place, {device, Level::Full, seed, focus}).excerpts[0];
}

// Known bugs and baselines name these by their ids.
TEST(RichPrograms, OfQuickNeverChange) {
    std::string all;
    for (const CaseRef place : selected("rich_programs")) all += source_of(place, 77);
    EXPECT_EQ(Random(0, all).bits(), 8847439000435331876U);
}

TEST(RichPrograms, OfFullChangeWithTheSeed) {
    const CaseRef place = selected("rich_programs.jumps.n0020", Level::Full).at(0);
    EXPECT_NE(source_of(place, 1), source_of(place, 2));
}

// A way in which a pretended compiler dies of any source in which the expression is found.
struct Bug {
    const char* trigger;
    const char* signal;
    const char* output;
};

// Reduces the first program that has the first bug. Of several bugs in a program, the earliest strikes.
Result reduced(const std::vector<Bug>& bugs, std::vector<std::string>* sources = nullptr) {
    const auto has = [](const std::string& source, const Bug& bug) {
        return RE2::PartialMatch(source, bug.trigger);
    };
    const std::vector<CaseRef> places = selected("rich_programs", Level::Full);
    const auto place = std::ranges::find_if(places, [&](CaseRef each) {
        return std::ranges::all_of(bugs, [&](const Bug& bug) { return has(source_of(each, 1), bug); });
    });
    if (place == places.end()) throw std::logic_error("no program has these bugs");
    Result failure;
    failure.id = catalogue()[*place].id;
    failure.conclude(Status::Crash, text("{} in the build phase", bugs[0].signal));
    failure.phase = "build";
    failure.signal = bugs[0].signal;
    failure.driver_output = bugs[0].output;
    const auto run = [&](const Request& request) {
        Attempt attempt;
        attempt.source = source_of(*place, 1, request.focus);
        if (sources != nullptr) sources->push_back(attempt.source);
        const auto bug =
            std::ranges::find_if(bugs, [&](const Bug& each) { return has(attempt.source, each); });
        if (bug == bugs.end()) return attempt;
        attempt.trouble = {Trouble::Kind::Crash, Phase::Build, bug->signal, bug->signal};
        attempt.driver_output = bug->output;
        return attempt;
    };
    simplify(failure, {{place->group, {place->member}}, Level::Full, 1}, catalogue(), device, run, 600);
    return failure;
}

TEST(RichPrograms, AreCutDownToAFewValidLinesAroundAnyConstruct) {
    std::vector<std::string> sources;
    for (const char* trigger :
         {"case \\d+: barrier", "goto", "continue;", "atomic_cmpxchg", "->", "union U\\d+ v",
          "return \\w.*;\\n    ", "(?s)f0\\(.*f0\\(.*f0\\(", "\\*\\*", "t0\\[.* % "}) {
        const std::string source = reduced({{trigger, "SIGSEGV", ""}}, &sources).source;
        EXPECT_TRUE(RE2::PartialMatch(source, trigger)) << source;
        EXPECT_LE(std::ranges::count(source, '\n'), 10) << source;
    }
    if (!has_clang()) GTEST_SKIP() << "needs clang-15";
    const TemporaryFolder folder;
    const RE2 name(R"(\b(check|[fSU]\d+)\b)");
    std::string all;
    for (std::string& source : sources) {
        RE2::GlobalReplace(&source, name, text("\\1_{}", all.size()));
        all += source;
    }
    write_file(folder.path() / "all.cl", all);
    for (const char* language : {"CL1.2", "CL2.0", "CLC++"}) {
        const std::string command = text("clang-15 -fsyntax-only -w -target spir -cl-std={} {}", language,
                                         shell_quote((folder.path() / "all.cl").string()));
        EXPECT_EQ(std::system(command.c_str()), 0) << language;
    }
}

TEST(RichPrograms, AreKnownByShortCodeOrByAComplaintAlone) {
    const TemporaryFolder folder;
    write_file(folder.path() / "known.json", R"({"platform": "^", "version": "^", "bugs": [
        {"statuses": ["Crash"], "reduced": "goto", "reduced_evidence": "SIGSEGV", "reason": "a"},
        {"statuses": ["Crash"], "reduced": "^", "reduced_evidence": "no dominator", "reason": "b"}]})");
    const CaseIndex index(catalogue());
    KnownBugList known({folder.path()}, index);
    known.bind(device);
    const auto is_known = [&](const char* id, const char* reason, size_t lines, size_t cuts) {
        Result result;
        result.id = id;
        result.conclude(Status::Crash, reason);
        result.source = "goto" + std::string(lines, '\n');
        result.cuts.resize(cuts);
        known.apply(result);
        return result.status == Status::ExpectedFail;
    };
    const char* rich = "rich_programs.jumps.n0000.any_group";
    EXPECT_TRUE(is_known(rich, "SIGSEGV", 24, 1));
    EXPECT_FALSE(is_known(rich, "SIGSEGV", 25, 1));
    EXPECT_FALSE(is_known(rich, "SIGSEGV", 24, 0));
    EXPECT_TRUE(is_known(rich, "no dominator", 99, 0));
    EXPECT_FALSE(is_known(rich, "no exit", 9, 1));
    EXPECT_TRUE(is_known("programs.scalars.n0000.buffer", "SIGSEGV", 25, 1));
    EXPECT_FALSE(is_known("programs.scalars.n0000.buffer", "no dominator", 9, 0));
}

TEST(Fuzzing, LetsTheGroupsTakeTurns) {
    std::vector<Job> jobs = {{{7, {0}}}, {{7, {1}}}, {{7, {2}}}, {{3, {0}}}, {{5, {0}}}, {{5, {1}}}};
    take_turns(jobs);
    std::string order;
    for (const Job& job : jobs) order += text("{}.{} ", job.pack.group, job.pack.members[0]);
    EXPECT_EQ(order, "7.0 3.0 5.0 7.1 5.1 7.2 ");
}

TEST(Reduction, DoesNotSlideToAnotherSignalOrComplaint) {
    const Bug rare{"goto", "SIGABRT", "a.cc:12: Assertion `is_dominated' failed."};
    for (const Bug& common : {Bug{"barrier", "SIGSEGV", rare.output},
                              {"barrier", "SIGABRT", "a.cc:12: Assertion `has_exit' failed."},
                              {"barrier", "SIGABRT", ""}}) {
        const Result failure = reduced({rare, common});
        EXPECT_TRUE(RE2::PartialMatch(failure.source, "goto")) << failure.source;
        EXPECT_FALSE(RE2::PartialMatch(failure.source, "barrier")) << failure.source;
    }
}

TEST(Reduction, OverlooksTheNamesAndNumbersInAComplaint) {
    const Result failure = reduced({{"goto", "SIGABRT", "/tmp/ab.cl:9: error: bad use of %v12\n3 warnings"},
                                    {"barrier", "SIGABRT", "/tmp/cd.cl:71: error: bad use of %phi.i"}});
    EXPECT_LE(std::ranges::count(failure.source, '\n'), 4) << failure.source;
    EXPECT_EQ(failure.cause, "rich_programs: SIGABRT in the build phase: _ error: bad use of _");
}

}  // namespace
}  // namespace clcheck::rich
