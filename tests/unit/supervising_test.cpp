#include "harness/supervisor/cores.hpp"
#include "harness/supervisor/driver_output.hpp"
#include "harness/supervisor/sanitizers.hpp"
#include "tests/unit/mock_run.hpp"

namespace clcheck {
namespace {

TEST(Quota, IsTheTightestOfTheGroupsAbove) {
    const TemporaryFolder root;
    make_folder(root.path() / "outer/inner");
    make_folder(root.path() / "cpu");
    write_file(root.path() / "outer/cpu.max", "250000 100000\n");
    write_file(root.path() / "outer/inner/cpu.max", "max 100000\n");
    write_file(root.path() / "cpu/cpu.cfs_quota_us", "50000\n");
    write_file(root.path() / "cpu/cpu.cfs_period_us", "100000\n");
    EXPECT_EQ(cpu_quota("0::/outer/inner\n", root.path()), 2.5);
    EXPECT_EQ(cpu_quota("3:cpuset:/\n2:cpu,cpuacct:/docker/1f\n", root.path()), 0.5);
    EXPECT_EQ(cpu_quota("0::/elsewhere\n", root.path()), HUGE_VAL);
}

std::vector<std::string> signatures_in(std::string_view output) {
    std::vector<std::string> signatures;
    for (const Report& report : reports_in(output)) signatures.push_back(report.signature);
    return signatures;
}

TEST(Reports, HaveTheKindAndTheDriversOwnPlace) {
    EXPECT_EQ(signatures_in(R"(chatter
==41==WARNING: AddressSanitizer failed to allocate 0xffff bytes
WARNING: ThreadSanitizer: data race (pid=12)
  Write of size 8 at 0x7b04 by thread T1:
    #0 memcpy ../sanitizer_common.inc:827 (libtsan.so.2+0x60)
    #1 copy_rows /src/lib/rows.c:10 (libdriver.so+0x12)
SUMMARY: ThreadSanitizer: data race
==41==ERROR: LeakSanitizer: detected memory leaks

Direct leak of 40 byte(s) in 1 object(s) allocated from:
    #0 0x7f1 in __interceptor_malloc asan.cpp:69
    #1 0x7f2 in allocate /src/lib/util.c:4
    #2 0x7f3  (/opt/lib/libdriver.so+0x99)

Indirect leak of 8 byte(s) in 1 object(s) allocated from:
    #0 0x7f1 in name_it /src/lib/util.c:9

==9== 24 bytes in 1 blocks are definitely lost in loss record 3 of 9
==9==    at 0x48: malloc (vg_replace_malloc.c:381)
==9==    by 0x49: make_event (event.c:5)
==9== 
)"),
              (std::vector<std::string>{"ThreadSanitizer: data race in copy_rows",
                                        "LeakSanitizer: a leak in allocate from libdriver.so+0x99",
                                        "Valgrind: definitely lost in make_event"}));
}

TEST(Reports, SurviveAFloodOfOutput) {
    DriverOutput output;
    output.add("queue.c:7:3: runtime error: load of null pointer\n\n");
    for (int block = 0; block < 64; ++block) output.add(std::string(65535, 'x') + "\n");
    EXPECT_LE(output.take_text().size(), 4096);
    EXPECT_EQ(output.take_reports().at(0).signature, "UndefinedBehaviorSanitizer: an error at queue.c:7");
}

// A driver that is busy for so long in the launch of each pack that has a case.
struct Spinner {
    Attempt operator()(const Request& request) {
        double needed = 0;
        for (const uint32_t member : request.pack.members) needed += seconds[member];
        Attempt attempt;
        const bool is_cut = needed > request.stall_seconds && request.on_stall && request.on_stall(true);
        const double taken = is_cut ? request.stall_seconds : std::min(needed, 30.0);
        spent += taken;
        if (taken < needed) {
            attempt.trouble = hang(Phase::Launch, taken);
            attempt.trouble->is_suspicion = is_cut;
            return attempt;
        }
        attempt.results.resize(request.pack.members.size());
        for (Result& result : attempt.results) result.conclude(Status::Pass, "");
        return attempt;
    }

    std::map<uint32_t, double> seconds;
    double spent = 0;
};

TEST(Deadlines, HangsOfOneFunctionCostOneWholeTimeout) {
    Spinner driver{{{1, 1e9}, {4, 1e9}, {6, 1e9}}};
    EXPECT_EQ(statuses_of(MockRun(false).run(std::ref(driver))),
              (std::map<uint32_t, Status>{{1, Status::Timeout}, {4, Status::Timeout}, {6, Status::Timeout}}));
    EXPECT_GT(driver.spent, 30);
    EXPECT_LT(driver.spent, 60);
}

TEST(Deadlines, SlowLaunchesLeaveNoTrace) {
    for (Spinner driver : {Spinner{{{3, 25}}}, Spinner{{{0, 1.5}, {1, 1.5}, {2, 1.5}}}})
        EXPECT_TRUE(statuses_of(MockRun(false).run(std::ref(driver))).empty());
}

}  // namespace
}  // namespace clcheck
