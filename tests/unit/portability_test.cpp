#include "harness/base/text.hpp"
#include "harness/values/random.hpp"

#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

// Folds all that a device would be given, and all that it would be held to, into one number.
class Fingerprint : public Runner {
  public:
    size_t group_limit(const std::string& /*kernel*/) override { return 64; }

    std::vector<Bytes> observe(const Trial& /*trial*/) override { return {{}, {8, 0, 0, 0}}; }

    void run(const Trial& trial) override {
        for (const Trial::Buffer& buffer : trial.buffers) add_all(buffer.content);
        for (const Check& check : trial.checks) {
            // The oracle is slow, so a sample; an odd stride reaches every lane.
            for (size_t index = check.first; index < check.first + check.count;
                 index += check.count / 128 * 2 + 1) {
                const Allowed allowed = check.expectation->allowed(index);
                for (const Allowed::Range& range : allowed.ranges())
                    add_all(std::array{range.low, range.high});
            }
        }
        if (!trial.printout) return;
        for (const Printout::Part& part : trial.printout->parts) add_all(part.pattern);
    }

    template <typename List>
    void add_all(const List& list) {
        // As unsigned: char has a sign on some hosts only.
        for (const auto each : list)
            value = (std::rotl(value, 7) ^ std::make_unsigned_t<decltype(each)>(each)) * 0x100000001b3;
    }

    uint64_t value = 1;
};

struct Expected {
    const char* suite;
    uint64_t fingerprint;

    friend std::ostream& operator<<(std::ostream& out, const Expected& each) { return out << each.suite; }
};

class SameSeed : public testing::TestWithParam<Expected> {};

// Whoever changes a suite's kernels or inputs changes its number here. A compiler or a host must not.
TEST_P(SameSeed, GivesTheSameInputsAndAllowedResultsEverywhere) {
    Capabilities device = plain_device();
    device.api_version = device.language = 300;
    device.half = device.single;
    device.printf_bytes = 1 << 20;
    device.claims.insert({"cl_khr_fp16", "cl_khr_subgroups", "cl_khr_subgroup_non_uniform_arithmetic",
                          "cl_khr_subgroup_ballot", "cl_khr_subgroup_shuffle", "cl_khr_int64_base_atomics"});
    device.claims.insert(features_of_opencl_c_2.begin(), features_of_opencl_c_2.end());
    Fingerprint fingerprint;
    std::set<std::string> seen;
    for (const CaseRef place : selected(text("{}.*.*.*", GetParam().suite), Level::Full)) {
        const Group& group = catalogue().group(place.group);
        const Case& member = catalogue()[place];
        const IdParts id = parts_of(member.id);
        // Each function and each variant once, and every type now and then.
        const bool is_new =
            seen.insert(group.families_of(member).front()).second || seen.emplace(id[3]).second;
        if ((!is_new && !Random(0, member.id).one_in(100)) || !group.lacks(member, device).empty()) continue;
        const Program program = group.program(std::array{&member}, {device, Level::Quick, 7});
        fingerprint.add_all(program.source);
        program.run(fingerprint);
        RecordProperty(member.id, text("{:x}", fingerprint.value));
    }
    EXPECT_EQ(text("{:#018x}", fingerprint.value), text("{:#018x}", GetParam().fingerprint));
}

const std::vector<Expected> expected = {
    {"address_spaces", 0x8856227aa42afad9}, {"async_copy", 0x866bde872445ed3f},
    {"atomics", 0x1d48424be71c9eb1},        {"barriers", 0x830f44a4b146d395},
    {"common", 0xa1561aabf9b014ef},         {"conversions", 0xd1df484a19ae8a41},
    {"geometric", 0x44f4325f907beac7},      {"idioms", 0x0f8ae23fd0901397},
    {"integer", 0x007d85c67db3a750},        {"math", 0x83009cef3655a78a},
    {"operators", 0x1a7dc93a5496ef2c},      {"printf", 0x505cb27f8181ebf3},
    {"programs", 0x6c185b601312fd51},       {"reductions", 0x52589834d9ffcf38},
    {"relational", 0x87fc30bb2d681a57},     {"sub_group", 0xcd7a15885a826b41},
    {"vectors", 0x1192b4c8f376c5e2},        {"vload_vstore", 0xb99955346caaf432},
    {"work_group", 0xc73c3afa27864773},     {"work_items", 0xef57045974c7244a},
};

INSTANTIATE_TEST_SUITE_P(Suites, SameSeed, testing::ValuesIn(expected),
                         [](const auto& each) { return each.param.suite; });

}  // namespace
}  // namespace clcheck
