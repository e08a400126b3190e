// Plants other faults under every entry of known_bugs/, in the real inputs of its cases.

#include "harness/base/files.hpp"
#include "harness/base/text.hpp"
#include "harness/gate/known_bugs.hpp"
#include "harness/judge/judge.hpp"

#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

enum class Fault : uint8_t {
    Gives42,
    Gives42ForSmallInputs,
    GivesNan,
    DoesNothing,
    WritesBefore,
    WritesFarBehind
};
constexpr std::array<const char*, 6> fault_names = {
    "42",       "42 for ordinary inputs below 1", "NaN",
    "no write", "a write before the output",      "a write far behind it"};

// Stands in for one device for each fault, and right in all else.
class FaultyDevices : public Runner {
  public:
    size_t group_limit(const std::string& /*kernel*/) override { return 64; }
    std::vector<Bytes> observe(const Trial& /*trial*/) override { return {{}, {8, 0, 0, 0}}; }

    void run(const Trial& whole) override {
        Trial trial = whole;
        // No order of updates is made up for them.
        trial.chains.clear();
        // Describing wrong values is slow.
        for (Check& check : trial.checks) check.count = std::min<size_t>(check.count, 192);
        std::erase_if(trial.checks, [](const Check& check) { return check.repeated > 0; });
        for (size_t index = 0; index < tallies.size(); ++index) {
            const auto fault = static_cast<Fault>(index);
            judge(trial, buffers_after(trial, fault), std::span(&tallies[index], 1));
            if (trial.printout && fault == Fault::Gives42)
                judge_printout(*trial.printout, misprint(*trial.printout), tallies[index]);
        }
    }

    std::array<Tally, fault_names.size()> tallies;

  private:
    static std::string misprint(const Printout& printout) {
        std::string printed;
        for (const Printout::Part& part : printout.parts)
            printed += part.likely.ends_with('\n') ? "forty-two\n" : "forty-two";
        return printed;
    }

    static bool is_small(const std::string& inputs) {
        const double first = std::abs(std::strtod(inputs.c_str(), nullptr));
        return first > 0 && first < 1;
    }

    static uint64_t result_of(const Check& check, size_t index, Fault fault) {
        const Scalar right = check.expectation->likely[index];
        if (check.expectation->counts[index] == 0) return right.bits;
        if (fault == Fault::GivesNan && is_floating(right.type)) return format_of(right.type).nan();
        if (fault == Fault::Gives42 ||
            (fault == Fault::Gives42ForSmallInputs && is_small(check.origin(index).inputs)))
            return is_floating(right.type) ? Scalar::from_real(right.type, 42).bits : 42;
        return right.bits;
    }

    static std::vector<Bytes> buffers_after(const Trial& trial, Fault fault) {
        std::vector<Bytes> after;
        for (const Trial::Buffer& buffer : trial.buffers) after.push_back(buffer.content);
        if (fault == Fault::DoesNothing) return after;
        for (const Check& check : trial.checks) {
            const unsigned size = size_of(check.expectation->likely.type());
            for (size_t index = 0; index < check.count; ++index)
                store_bits(&after[check.buffer][check.offset + index * size], size,
                           result_of(check, check.first + index, fault));
        }
        for (const Fence& fence : trial.fences) {
            if (fault == (fence.follows_output ? Fault::WritesFarBehind : Fault::WritesBefore))
                ++after[fence.buffer][fence.offset + fence.size - 1];
        }
        return after;
    }
};

// These bugs give arbitrary numbers, or none, or write to arbitrary places, whatever the inputs are.
bool is_the_bug_itself(std::string_view platform, const std::string& id, Fault fault) {
    using enum Fault;
    struct Likeness {
        const char* platform;
        const char* cases;
        std::vector<Fault> faults;
    };
    static const std::vector<Likeness> all = {
        {"Portable", "^barriers.reduce_modulo", {Gives42}},
        {"Portable", "literal_out_of_range$", {Gives42, DoesNothing}},
        {"Portable",
         "^sub_group.sub_group_(ballot|shuffle(_xor)?)[.].*divergent$",
         {Gives42, GivesNan, DoesNothing}},
        {"Portable", "^math.(pow[nr]?|rootn).double(8|16).*literal$", {Gives42ForSmallInputs}},
        {"Portable", "^language.control_flow.(if_else|switch_|nested_|early_)", {Gives42, DoesNothing}},
        {"Portable", "^language.control_flow.ragged_loop", {Gives42}},
        {"rusticl", "^language.control_flow.ragged_loop", {Gives42, DoesNothing}},
        {"Portable", "^rich_programs[.]", {Gives42, DoesNothing}},
        {"rusticl", "^rich_programs[.]", {Gives42, DoesNothing}},
        {"Intel", "^idioms.(copy_up_forward_miss|smaller_of_complements)[.]", {Gives42}},
        {"Intel", "^sub_group.sub_group_(clustered_)?rotate[.]", {DoesNothing}},
        {"Intel", "^math.sincos.(float|double)_global[.]", {WritesBefore, WritesFarBehind}},
        {"rusticl", "^vectors.struct_member.*(literal|mixed)$", {Gives42}},
        {"Intel", "^vectors.shuffle[.]", {Gives42, GivesNan}},
        {"Oclgrind", "^integer.m(in|ax)[.]", {Gives42}},
        {"Oclgrind", "^relational.bitselect.float", {Gives42, Gives42ForSmallInputs, GivesNan}},
    };
    return std::ranges::any_of(all, [&](const Likeness& each) {
        return platform.starts_with(each.platform) && std::ranges::count(each.faults, fault) > 0 &&
               Patterns::of(each.cases, "cases").matches(id);
    });
}

Capabilities rich_device() {
    Capabilities device = plain_device();
    device.api_version = device.language = 300;
    device.half = device.single;
    device.printf_bytes = 1 << 20;
    device.claims.insert("cl_khr_fp16");
    device.claims.insert(features_of_opencl_c_2.begin(), features_of_opencl_c_2.end());
    return device;
}

std::vector<Result> other_troubles() {
    std::vector<Result> troubles;
    const auto add = [&](Status status, const char* phase, const std::string& reason) {
        troubles.emplace_back().conclude(status, reason);
        troubles.back().phase = phase;
    };
    add(Status::Fail, "build", "valid source does not build");
    troubles.back().build_log = "program.cl:3:5: error: use of undeclared identifier 'planted'";
    add(Status::Fail, "launch", "CL_INVALID_KERNEL_ARGS from clEnqueueNDRangeKernel in the launch phase");
    add(Status::Crash, "build", "SIGFPE in the build phase");
    add(Status::Crash, "launch", "SIGFPE in the launch phase");
    add(Status::Crash, "read-back", "SIGSEGV in the read-back phase");
    add(Status::Crash, "host", "SIGFPE at clFinish in the host phase");
    add(Status::Crash, "host", "SIGSEGV at clCreateUserEvent in the host phase");
    add(Status::Timeout, "host", "no progress for 30 s at clCreateUserEvent in the host phase");
    add(Status::Timeout, "build", "no progress for 30 s in the build phase");
    return troubles;
}

class ShippedBugs : public testing::TestWithParam<const char*> {
  protected:
    // All files of one platform together, whatever their versions and devices.
    void SetUp() override {
        std::erase_if(bugs, [](const KnownBug& bug) { return !bug.platform.matches(GetParam()); });
        ASSERT_FALSE(bugs.empty());
        const CaseIndex index(catalogue());
        for (const KnownBug& bug : bugs) {
            for (const Selector& selector : bug.cases) {
                std::vector<CaseIndex::Hit> hits = index.find(selector);
                std::erase_if(hits, [](const CaseIndex::Hit& hit) {
                    return catalogue()[hit.place].level > Level::Full;
                });
                ASSERT_FALSE(hits.empty()) << bug.where << ": " << selector.written();
                for (const CaseIndex::Hit& hit : hits) bugs_of[catalogue()[hit.place].id].push_back(&bug);
                for (const CaseRef place : {hits.front().place, hits.back().place})
                    samples.emplace(catalogue()[place].id, place);
            }
        }
    }

    std::vector<KnownBug> bugs = read_known_bugs({CLCHECK_KNOWN_BUGS});
    std::map<std::string, std::vector<const KnownBug*>> bugs_of;
    // The first and the last case of each selector.
    std::map<std::string, CaseRef> samples;
};

TEST_P(ShippedBugs, ExcuseNoOtherResults) {
    const Capabilities device = rich_device();
    for (const auto& [id, place] : samples) {
        if (catalogue().group(place.group).is_host) continue;
        const Case& member = catalogue()[place];
        FaultyDevices devices;
        for (Tally& tally : devices.tallies) {
            for (const KnownBug* bug : bugs_of[member.id]) tally.evidence.known.push_back(bug->shows);
        }
        Focus focus;
        focus.isolates = true;
        program_of(place, {device, Level::Smoke, 1, focus}).run(devices);
        size_t planted = 0;
        for (size_t fault = 0; fault < fault_names.size(); ++fault) {
            Result result;
            conclude(result, devices.tallies[fault]);
            if (result.outcome != Status::Fail) continue;
            ++planted;
            if (is_the_bug_itself(GetParam(), id, static_cast<Fault>(fault))) continue;
            if (const KnownBug* bug = explanation_of(result, bugs_of[member.id]))
                ADD_FAILURE() << bug->where << " excuses " << fault_names[fault] << " in " << member.id;
        }
        EXPECT_GT(planted, 0U) << member.id;
    }
}

TEST_P(ShippedBugs, ExcuseNoOtherFlawOfAHostCase) {
    for (const auto& [id, place] : samples) {
        if (!catalogue().group(place.group).is_host) continue;
        const std::string function(parts_of(id)[1]);
        for (const Mismatch& planted :
             {Mismatch{function, 0, "CL_SUCCESS", "CL_INVALID_GL_OBJECT"},
              Mismatch{function, 0, "CL_INVALID_GL_OBJECT", "CL_SUCCESS"},
              Mismatch{"clCreateUserEvent", 0, "CL_SUCCESS", "CL_INVALID_VALUE"},
              Mismatch{"something else: byte 3 of 64", 0, "0x12", "0x34; 1 byte wrong"},
              Mismatch{"read_imagef(image2d_array r_float 3x2x2, no sampler, int (0, 1, 1)).x from texel (0, "
                       "1, 1)",
                       0, "1 (0x3f800000)", "42 (0x42280000)"},
              Mismatch{"x after write_imagef(image1d r_unorm_int8 3, (0), (0, 0, 0, 0)), which gives it 0", 0,
                       "0", "255"},
              Mismatch{"something else", 0, "1", "0"}}) {
            Result result;
            result.conclude(Status::Fail, planted.line());
            result.mismatches = {planted};
            if (const KnownBug* bug = explanation_of(result, bugs_of[id]))
                ADD_FAILURE() << bug->where << " excuses " << planted.line() << " in " << id;
        }
    }
}

TEST_P(ShippedBugs, ExcuseNoOtherTrouble) {
    for (const KnownBug& bug : bugs) {
        // An entry without cases covers only what is left of a program or a sequence.
        EXPECT_NE((bug.cases.empty() ? bug.reduced_shows : bug.shows).symptom(), Symptom()) << bug.where;
        if (bug.cases.empty()) continue;
        EXPECT_TRUE(!bug.stops_builds || bug.errors) << bug.where;
        for (const Result& trouble : other_troubles())
            EXPECT_EQ(explanation_of(trouble, {&bug}), nullptr) << bug.where << ": " << trouble.reason;
    }
}

TEST_P(ShippedBugs, ExcuseNoOtherFaultOfARandomProgram) {
    std::vector<Result> faults = other_troubles();
    for (const Mismatch& mismatch :
         {Mismatch{"v1 = 5 (0x05)", 0, "7 (0x07)", text("218 (0xda){}", unwritten_remark)},
          Mismatch{"guard byte 1 before the output", 0, "7 (0x07)", "0 (0x00)"}}) {
        faults.emplace_back().conclude(Status::Fail, mismatch.line());
        faults.back().mismatches = {mismatch};
    }
    for (KnownBug bug : bugs) {
        if (!bug.reduced) continue;
        bug.reduced = Patterns::of("^", "any program");
        for (const Result& fault : faults)
            EXPECT_FALSE(bug.explains_reduced_program(fault)) << bug.where << ": " << fault.reason;
    }
}

constexpr std::array platforms = {"Portable Computing Language", "Intel(R) OpenCL", "rusticl", "NVIDIA CUDA",
                                  "Oclgrind"};

INSTANTIATE_TEST_SUITE_P(Platforms, ShippedBugs, testing::ValuesIn(platforms));

TEST(ShippedFiles, AreAllForThePlatformsAbove) {
    for (const KnownBug& bug : read_known_bugs({CLCHECK_KNOWN_BUGS}))
        EXPECT_TRUE(std::ranges::any_of(platforms, [&](const char* name) {
            return bug.platform.matches(name);
        })) << bug.where;
}

}  // namespace
}  // namespace clcheck
