#include <dlfcn.h>

#include <barrier>
#include <thread>

#include "harness/base/files.hpp"
#include "harness/base/text.hpp"
#include "harness/judge/judge.hpp"
#include "tests/unit/support.hpp"

// The random programs, compiled for the host under UBSan and run on their own inputs with a thread for each
// work-item. PoCL's library supplies the built-ins. The evaluator runs under UBSan too, as all of this
// target.
namespace {

// By dimension.
thread_local std::array<std::array<size_t, 5>, 2> ids;
thread_local std::barrier<>* group_barrier;

}  // namespace

extern "C" size_t host_id(unsigned which, unsigned dimension) {
    return dimension < ids.size() ? ids[dimension][which] : which % 2;
}
extern "C" void host_barrier() { group_barrier->arrive_and_wait(); }

namespace clcheck {
namespace {

constexpr const char* prelude = R"(
size_t host_id(uint which, uint dimension);
void host_barrier(void);
#define get_local_id(d) host_id(0, d)
#define get_local_size(d) host_id(1, d)
#define get_group_id(d) host_id(2, d)
#define get_num_groups(d) host_id(3, d)
#define get_global_id(d) host_id(4, d)
#define barrier(flags) host_barrier()
)";

constexpr size_t programs_of_a_kind = 24;

const Path library = "/usr/share/pocl/kernel-x86_64-pc-linux-gnu-sse2.bc";

class HostRunner : public Runner {
  public:
    explicit HostRunner(const std::string& source) {
        write_file(folder_.path() / "programs.cl", prelude + source);
        const std::string command = text(
            "cd {} && clang-15 -x cl -cl-std=CL1.2 -cl-no-stdinc -include {} -include opencl-c.h -Xclang "
            "-mlink-builtin-bitcode "
            "-Xclang {} -O0 -w -fsanitize=undefined,float-cast-overflow -fsanitize-trap=all -fPIC -shared "
            "programs.cl -o programs.so",
            shell_quote(folder_.path().string()),
            (library.parent_path() / "include/_builtin_renames.h").string(), library.string());
        if (std::system(command.c_str()) == 0)
            module_ = dlopen((folder_.path() / "programs.so").c_str(), RTLD_LAZY);
        if (module_ == nullptr) throw std::runtime_error("cannot build or load " + command);
    }

    size_t group_limit(const std::string& /*kernel*/) override { return 256; }

    void run(const Trial& trial) override {
        struct alignas(Trial::alignment) Block {
            std::array<uint8_t, Trial::alignment> bytes;
        };
        std::vector<std::vector<Block>> buffers;
        for (const Trial::Buffer& buffer : trial.buffers)
            std::memcpy(buffers.emplace_back(buffer.content.size() / sizeof(Block) + 1).data(),
                        buffer.content.data(), buffer.content.size());
        const Launch& launch = trial.launches.at(0);
        // All travel in registers, so those that a kernel lacks do no harm. Its numbers are 0.
        std::array<void*, 6> arguments{};
        for (size_t index = 0; index < launch.arguments.size(); ++index) {
            if (const auto* buffer = std::get_if<BufferHandle>(&launch.arguments[index]))
                arguments.at(index) = buffers[buffer->index].data();
            if (const auto* local = std::get_if<LocalBytes>(&launch.arguments[index]))
                arguments.at(index) = buffers.emplace_back(local->size / sizeof(Block) + 1).data();
        }
        const auto kernel = reinterpret_cast<void (*)(void*, void*, void*, void*, void*, void*)>(
            dlsym(module_, launch.kernel.c_str()));
        const size_t width = launch.local.at(0);
        const size_t height = launch.local.size() > 1 ? launch.local[1] : 1;
        const size_t size = width * height;
        const size_t groups = launch.global[0] / width;
        for (size_t group = 0; group < groups; ++group) {
            std::barrier barrier(static_cast<ptrdiff_t>(size));
            std::vector<std::jthread> items;
            for (size_t item = 0; item < size; ++item) {
                items.emplace_back([&, item] {
                    ids = {{{item % width, width, group, groups, group * width + item % width},
                            {item / width, height, 0, 1, item / width}}};
                    group_barrier = &barrier;
                    std::apply(kernel, arguments);
                });
            }
        }
        std::vector<Bytes> after;
        for (const Trial::Buffer& buffer : trial.buffers) {
            const uint8_t* start = buffers[after.size()].data()->bytes.data();
            after.emplace_back(start, start + buffer.content.size());
        }
        judge(trial, after, tallies);
        ++launches;
    }

    size_t launches = 0;
    std::array<Tally, programs_of_a_kind> tallies;

  private:
    TemporaryFolder folder_;
    void* module_ = nullptr;
};

class HostPrograms : public testing::TestWithParam<const char*> {
  protected:
    void SetUp() override {
        if (!std::filesystem::exists(library) || !has_clang())
            GTEST_SKIP() << "needs clang-15 and the system's PoCL for x86-64";
    }

    // The fixed ones, and some that change with the seed.
    Program programs(const char* suite = "programs") const {
        const std::vector<CaseRef> places = selected(text("{}.{}", suite, GetParam()), Level::Full);
        std::vector<const Case*> members;
        for (const CaseRef place : std::span(places).first(programs_of_a_kind))
            members.push_back(&catalogue()[place]);
        return catalogue().group(places[0].group).program(members, {device_, Level::Full, 5});
    }

    const Capabilities device_ = plain_device();
};

TEST_P(HostPrograms, HaveNoUndefinedBehaviour) {
    const Program program = programs();
    HostRunner runner(program.source);
    program.run(runner);
    EXPECT_EQ(runner.launches, programs_of_a_kind);
}

INSTANTIATE_TEST_SUITE_P(Kinds, HostPrograms,
                         testing::Values("scalars", "lanes", "control", "arrays", "exchanges", "reals"));

// Their oracle knows no built-in that PoCL's library could get wrong, so the results must agree too.
class RichHostPrograms : public HostPrograms {};

TEST_P(RichHostPrograms, AreDefinedAndGiveWhatTheOracleSays) {
    const Program program = programs("rich_programs");
    HostRunner runner(program.source);
    program.run(runner);
    for (size_t member = 0; member < programs_of_a_kind; ++member) {
        Result result;
        conclude(result, runner.tallies[member]);
        EXPECT_EQ(result.outcome, Status::Pass) << result.reason << "\n" << program.excerpts[member];
    }
}

INSTANTIATE_TEST_SUITE_P(Kinds, RichHostPrograms,
                         testing::Values("jumps", "loops", "records", "routines", "sharing"));

class UntamedPrograms : public HostPrograms {};

TEST_P(UntamedPrograms, AreStopped) {
    const Program program = programs();
    HostRunner runner(replace_all(program.source, " & 32767)", ")"));
    EXPECT_EXIT(program.run(runner), testing::KilledBySignal(SIGILL), "");
}

INSTANTIATE_TEST_SUITE_P(Kinds, UntamedPrograms, testing::Values("scalars"));

}  // namespace
}  // namespace clcheck
