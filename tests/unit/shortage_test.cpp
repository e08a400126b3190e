#include "harness/supervisor/shortage.hpp"

#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

constexpr rlim_t mebibyte = 1 << 20;
constexpr Usage usage{
    .address_bytes = 600 * mebibyte, .data_bytes = 200 * mebibyte, .threads = 3, .cpu_seconds = 10};

// The letter of the ulimit that is taken for the cause.
std::string flag_behind(const ProcessLimits& limits, const std::string& signal,
                        const std::string& output = "") {
    Attempt attempt;
    attempt.trouble = {Trouble::Kind::Crash, Phase::Build, signal, signal};
    attempt.driver_output = output;
    const std::string cause = limit_behind(attempt, usage, limits);
    return cause.empty() ? "" : cause.substr(cause.find("ulimit -") + 8, 1);
}

TEST(Shortage, NamesTheLimitThatWasReached) {
    EXPECT_EQ(flag_behind({.address_bytes = 700 * mebibyte}, "SIGSEGV"), "v");
    EXPECT_EQ(flag_behind({.address_bytes = 1500 * mebibyte}, "SIGABRT", "LLVM ERROR: out of memory"), "v");
    EXPECT_EQ(flag_behind({.data_bytes = 250 * mebibyte}, "SIGABRT"), "d");
    EXPECT_EQ(flag_behind({.stack_bytes = mebibyte / 8}, "SIGSEGV"), "s");
    EXPECT_EQ(flag_behind({.file_bytes = 100 * mebibyte}, "SIGXFSZ"), "f");
    EXPECT_EQ(flag_behind({.file_bytes = 100 * mebibyte}, "SIGABRT", "ld: File size limit exceeded"), "f");
    EXPECT_EQ(flag_behind({.file_bytes = mebibyte}, "SIGABRT"), "f");
    EXPECT_EQ(flag_behind({.open_files = 1024}, "SIGABRT", "ld: Too many open files"), "n");
    EXPECT_EQ(flag_behind({.cpu_seconds = 10}, "SIGKILL"), "t");
}

TEST(Shortage, GenerousLimitsExcuseNothing) {
    const ProcessLimits generous{4096 * mebibyte, 4096 * mebibyte, 8 * mebibyte, 100 * mebibyte, 1024, 600};
    for (const char* signal : {"SIGSEGV", "SIGABRT", "SIGKILL"}) {
        for (const char* output : {"", "terminate called after throwing an instance of 'std::bad_alloc'"}) {
            EXPECT_EQ(flag_behind(generous, signal, output), "") << signal << output;
            EXPECT_EQ(flag_behind({}, signal, output), "") << signal << output;
        }
    }
}

TEST(Shortage, IsNoReasonToSkip) {
    for (const auto& [log, is_short] :
         {std::pair("No space left on device", true), {"unknown builtin", false}}) {
        Attempt attempt;
        attempt.results.emplace_back().conclude(Status::Skip, "the offline compiler cannot translate it");
        attempt.results.back().build_log = log;
        excuse_if_short(attempt, usage);
        EXPECT_EQ(attempt.trouble && status_of(*attempt.trouble) == Status::Missing, is_short) << log;
    }
}

TEST(Deadlines, LeaveOutTheTimeThatAWorkerWasQueued) {
    EXPECT_EQ(usable_seconds(10, {.running = 0, .queued = 0}), 10);
    EXPECT_EQ(usable_seconds(10, {.running = 2, .queued = 8}), 2);
    EXPECT_EQ(usable_seconds(10, {.running = 4, .queued = 16}), 4);
    EXPECT_EQ(usable_seconds(10, {.running = 20, .queued = 600}), 10);
    EXPECT_EQ(usable_seconds(10, {.running = 0, .queued = 600}), 0.5);
}

}  // namespace
}  // namespace clcheck
