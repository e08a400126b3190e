#include <cstdlib>

#include "harness/base/files.hpp"
#include "harness/base/text.hpp"
#include "test_conformance/language/author.hpp"
#include "test_conformance/language/machine.hpp"
#include "tests/unit/support.hpp"

namespace clcheck::forms {
namespace {

std::vector<CaseRef> cases_with_forms(Level level) {
    std::vector<CaseRef> cases;
    for (const char* selector : {"language.control_flow", "language.kernel_arguments", "language.calls",
                                 "language.private_data", "language.aliasing", "barriers.live_from_*"})
        std::ranges::copy(selected(selector, level), std::back_inserter(cases));
    return cases;
}

// Launches nothing, and counts the results that would be judged.
struct CountingRunner : Runner {
    explicit CountingRunner(size_t limit) : limit(limit) {}

    size_t group_limit(const std::string& /*kernel*/) override { return limit; }
    void run(const Trial& trial) override {
        for (const Check& check : trial.checks) judged += std::ranges::count(check.expectation->counts, 1);
    }

    size_t limit;
    size_t judged = 0;
};

Capabilities least_embedded_device() {
    Capabilities device = plain_device();
    device.embedded = true;
    device.claims.clear();
    device.doubles = {};
    device.local_bytes = 1024;
    device.parameter_bytes = 256;
    return device;
}

TEST(Forms, AreDefinedWithAnySeedAndGroupSize) {
    const std::array devices = {plain_device(), least_embedded_device()};
    for (const CaseRef place : cases_with_forms(Level::Full)) {
        for (const size_t limit : {1, 5, 16}) {
            CountingRunner runner(limit);
            const Program program = program_of(place, {devices[limit % 2], Level::Full, limit});
            ASSERT_NO_THROW(program.run(runner)) << program.source;
            EXPECT_GT(runner.judged, 0U) << catalogue()[place].id;
        }
    }
}

TEST(Forms, AreValidOpenClC) {
    if (!has_clang()) GTEST_SKIP() << "needs clang-15";
    for (const int language : {120, 200}) {
        Capabilities device = plain_device();
        device.language = language;
        if (language == 200)
            device.claims.insert(features_of_opencl_c_2.begin(), features_of_opencl_c_2.end());
        std::string source;
        for (const CaseRef place : cases_with_forms(Level::Full)) {
            if (!catalogue().group(place.group).lacks(catalogue()[place], device).empty()) continue;
            source += replace_all(program_of(place, {device, Level::Full, 1}).source, "p0_",
                                  text("p{}_{}_", place.group, place.member));
        }
        const TemporaryFolder folder;
        write_file(folder.path() / "forms.cl", source);
        const std::string command =
            text("clang-15 -fsyntax-only -Werror -Wno-parentheses-equality -target spir -cl-std=CL{} {}",
                 version_name(language), shell_quote((folder.path() / "forms.cl").string()));
        EXPECT_EQ(std::system(command.c_str()), 0);
    }
}

// Known bugs and baselines name the forms of `quick` by their ids.
TEST(Forms, FollowTheSeedOnlyInFull) {
    const Capabilities device = plain_device();
    const auto follows_seed = [&](CaseRef place) {
        return program_of(place, {device, Level::Full, 1}).source !=
               program_of(place, {device, Level::Full, 2}).source;
    };
    for (const CaseRef place : cases_with_forms(Level::Quick))
        EXPECT_FALSE(follows_seed(place)) << catalogue()[place].id;
    for (const CaseRef place : selected("language.calls.*.*_n03", Level::Full))
        EXPECT_TRUE(follows_seed(place)) << catalogue()[place].id;
}

TEST(Forms, AreCutDownToAFewLinesAroundABarrier) {
    const Capabilities device = plain_device();
    const CaseRef place = selected("language.control_flow.switch_on_mask.barriers_in_a_loop").at(0);
    Context context{device, Level::Quick, 1};
    for (int pass = 0; pass < 3; ++pass) {
        std::set<uint32_t> tried;
        while (const auto cut = catalogue().group(place.group).next_cut(catalogue()[place], context, tried)) {
            tried.insert(*cut);
            context.focus.cuts.push_back(*cut);
            if (program_of(place, context).source.find("barrier(") == std::string::npos)
                context.focus.cuts.pop_back();
        }
    }
    const std::string left = program_of(place, context).excerpts.at(0);
    EXPECT_LE(std::ranges::count(left, '\n'), 10) << left;
}

// Why the host refuses these statements, or nothing.
std::string flaw_of(const std::function<void(Author&)>& write) {
    const Capabilities device = plain_device();
    Author author(device, Random(1, "flaws"), 64);
    write(author);
    try {
        run_on_host(author.finish(), 2);
        return "";
    } catch (const Undefined& flaw) {
        return flaw.what();
    }
}

TEST(HostRun, RefusesWhatIsUndefined) {
    const auto exchange = [](uint32_t fences) {
        return flaw_of([=](Author& a) {
            const Pointer tile = a.shared_array(scalar_type(), Space::Local);
            a.assign(element(tile, a.lid), 1);
            a.barrier_with(fences);
            a.note(load(element(tile, a.lid ^ 1)));
        });
    };
    EXPECT_EQ(exchange(local_fence), "");
    EXPECT_TRUE(exchange(global_fence).starts_with("a race"));
    EXPECT_TRUE(flaw_of([](Author& a) {
                    a.assign(element(a.buffer(scalar_type(), Space::Global, Object::Role::Result, 1), a.lid),
                             1);
                }).starts_with("a race"));
    EXPECT_TRUE(
        flaw_of([](Author& a) { a.note(load(a.variable(scalar_type()))); }).ends_with("has no value"));
    EXPECT_TRUE(flaw_of([](Author& a) {
                    a.assign(element(a.variable(array_of(scalar_type(), 2)), a.lid + 1), 1);
                }).starts_with("an access outside"));
    const std::string parting = "work-items part at a barrier";
    EXPECT_EQ(flaw_of([](Author& a) { a.branch(a.lid, [&] { a.barrier(); }); }), parting);
    EXPECT_EQ(flaw_of([](Author& a) {
                  a.loop(Loop::Style::For, 2, [&](const Loop& loop) {
                      a.branch(binary(loop.turn, "==", a.lid), [&] { a.barrier(); });
                  });
              }),
              parting);
}

}  // namespace
}  // namespace clcheck::forms
