#include <re2/re2.h>

#include <cmath>

#include "harness/base/text.hpp"
#include "harness/judge/judge.hpp"
#include "harness/teams/stage.hpp"
#include "test_conformance/printf/conversion.hpp"
#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

using Links = std::vector<std::pair<uint64_t, uint64_t>>;

bool is_explained(uint64_t first, const Links& links, uint64_t last) {
    std::vector<uint64_t> memory = {last};
    for (const auto& [before, after] : links) memory.insert(memory.end(), {before, after});
    return flaw_in({{Type::UInt, first}, links.size()}, column_of(Type::UInt, memory).bytes()).empty();
}

bool some_order_fits(uint64_t first, Links links, uint64_t last) {
    std::ranges::sort(links);
    do {
        uint64_t at = first;
        bool fits = true;
        for (const auto& [before, after] : links) fits &= std::exchange(at, after) == before;
        if (fits && at == last) return true;
    } while (std::ranges::next_permutation(links).found);
    return false;
}

TEST(Chains, AreExplainedJustWhereSomeOrderFits) {
    Random random(1, "chains");
    std::array<size_t, 2> verdicts{};
    for (int trial = 0; trial < 3000; ++trial) {
        Links links;
        uint64_t last = 0;
        for (uint64_t count = 1 + random.below(5); count > 0; --count) {
            const uint64_t next = random.below(4);
            links.emplace_back(std::exchange(last, next), next);
        }
        random.shuffle(links);
        if (random.one_in(3)) links[0].first = links[0].second = random.below(4);
        if (random.one_in(4)) links[0].second = random.below(4);
        const bool fits = some_order_fits(0, links, last);
        ASSERT_EQ(is_explained(0, links, last), fits) << trial;
        ++verdicts[fits ? 1 : 0];
    }
    EXPECT_GT(std::ranges::min(verdicts), 500U);
}

TEST(Chains, RingThatTheFirstValueNeverReachesIsRefused) {
    EXPECT_FALSE(is_explained(0, {{0, 1}, {5, 6}, {6, 5}}, 1));
}

bool may_print(const char* options, char letter, double value, const std::string& printed) {
    return RE2::FullMatch(printed,
                          spelling_of({options, letter}, Scalar::from_real(Type::Double, value)).pattern);
}

TEST(Printf, AcceptsEachSpellingThatIsAllowedAndNoOther) {
    for (const char* printed : {"0x1.4p+1", "0x2.8p+0", "0x5p-1", "0xap-2", "0x1.4000p+1"})
        EXPECT_TRUE(may_print("", 'a', 2.5, printed)) << printed;
    for (const char* printed : {"0x1.4p+01", "0x1.4p1", "0x1.8p+1", "0X1.4P+1", "0x0.ap+2"})
        EXPECT_FALSE(may_print("", 'a', 2.5, printed)) << printed;
    EXPECT_TRUE(may_print(".3", 'A', -2.5, "-0XA.000P-2"));
    EXPECT_FALSE(may_print(".3", 'A', -2.5, "-0X1.4P+1"));
    for (const char* printed : {"-inf", "-infinity"}) EXPECT_TRUE(may_print("", 'f', -INFINITY, printed));
    for (const char* printed : {"inf", "-INF", "-infinit"})
        EXPECT_FALSE(may_print("", 'f', -INFINITY, printed));
    for (const char* printed : {"NAN", "-NAN", "NAN(ind)"}) EXPECT_TRUE(may_print("", 'G', NAN, printed));
    for (const char* printed : {"2", "3"}) EXPECT_TRUE(may_print(".0", 'f', 2.5, printed));
    EXPECT_FALSE(may_print(".0", 'f', 2.6, "2"));
    EXPECT_FALSE(may_print("", 'e', 1000, "1.000000e+003"));
    EXPECT_FALSE(may_print("", 'f', -0.0, "0.000000"));
    EXPECT_TRUE(may_print(".0", 'f', 0x1p70, "1180591620717410000000"));
    EXPECT_FALSE(may_print(".0", 'f', 0x1p70, "1180591620000000000000"));
}

std::string source_of(const std::string& selector, uint64_t seed, Level level,
                      std::vector<uint32_t> cuts = {}) {
    const Capabilities device = plain_device();
    std::string source;
    for (const CaseRef place : selected(selector, level))
        source += program_of(place, {device, level, seed, {.cuts = cuts}}).excerpts[0];
    return source;
}

// Known bugs and baselines name these by their ids.
TEST(RandomPrograms, OfQuickNeverChange) {
    EXPECT_EQ(Random(0, source_of("programs", 77, Level::Quick)).bits(), 9049930090234774612U);
}

TEST(RandomPrograms, OfFullChangeWithTheSeed) {
    EXPECT_NE(source_of("programs.control.n0042.buffer", 1, Level::Full),
              source_of("programs.control.n0042.buffer", 2, Level::Full));
}

TEST(RandomPrograms, AreCutDownToAFewLinesAroundAnyCall) {
    const Capabilities device = plain_device();
    for (const char* kind : {"lanes", "control", "arrays", "exchanges"}) {
        const std::string id = text("programs.{}.n0003.buffer", kind);
        const CaseRef place = selected(id)[0];
        std::string call;
        const std::string whole = source_of(id, 1, Level::Quick);
        ASSERT_TRUE(RE2::PartialMatch(whole.substr(whole.size() / 2), R"(\b([a-z]\w+\())", &call)) << id;
        Context context{device, Level::Quick, 1};
        std::set<uint32_t> tried;
        while (const auto cut = catalogue().group(place.group).next_cut(catalogue()[place], context, tried)) {
            tried.insert(*cut);
            context.focus.cuts.push_back(*cut);
            if (source_of(id, 1, Level::Quick, context.focus.cuts).find(call) == std::string::npos)
                context.focus.cuts.pop_back();
        }
        const std::string cut_down = source_of(id, 1, Level::Quick, context.focus.cuts);
        EXPECT_LE(std::ranges::count(cut_down, '\n'), 14) << cut_down;
    }
}

}  // namespace
}  // namespace clcheck
