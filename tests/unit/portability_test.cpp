#include "harness/base/text.hpp"
#include "harness/values/random.hpp"

#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

struct Digest {
    template <typename List>
    void add_all(const List& list) {
        // As unsigned: char has a sign on some hosts only.
        for (const auto each : list)
            value = (std::rotl(value, 7) ^ std::make_unsigned_t<decltype(each)>(each)) * 0x100000001b3;
    }
    void add(std::initializer_list<uint64_t> numbers) { add_all(numbers); }
    // With its length, so that no entry can move to the next list unnoticed.
    template <typename List>
    void add_counted(const List& list) {
        add({list.size()});
        add_all(list);
    }

    uint64_t value = 1;
};

// Folds all that a device would be given, and all that it would be held to, into two numbers.
class Fingerprint : public Runner {
  public:
    size_t group_limit(const std::string& /*kernel*/) override { return 64; }

    std::vector<Bytes> observe(const Trial& trial) override {
        add_calls(trial);
        return {{}, {8, 0, 0, 0}};
    }

    void run(const Trial& trial) override {
        add_calls(trial);
        add_places(trial);
        for (const Trial::Buffer& buffer : trial.buffers) values.add_all(buffer.content);
        for (const Check& check : trial.checks) {
            // The oracle is slow, so a sample; an odd stride reaches every lane.
            for (size_t index = check.first; index < check.first + check.count;
                 index += check.count / 128 * 2 + 1) {
                const Allowed allowed = check.expectation->allowed(index);
                for (const Allowed::Range& range : allowed.ranges()) values.add({range.low, range.high});
            }
        }
        if (!trial.printout) return;
        for (const Printout::Part& part : trial.printout->parts) values.add_all(part.pattern);
    }

    void flood(const Flood& flood) override {
        calls.add({flood.lines, flood.items, flood.input_bytes, flood.output_bytes});
        Bytes inputs(flood.input_bytes);
        flood.write(flood.lines - 1, inputs.data());
        values.add_all(inputs);
    }

    // Sources, inputs and allowed results.
    Digest values;
    // Build options, buffers, launches and their arguments, and which bytes are judged.
    Digest calls;

  private:
    void add_calls(const Trial& trial) {
        for (const Trial::Buffer& buffer : trial.buffers) calls.add({buffer.content.size(), buffer.written});
        calls.add_counted(trial.at_page_ends);
        for (const Launch& launch : trial.launches) {
            calls.add_counted(launch.kernel);
            for (const auto& sizes : {launch.global, launch.local, launch.offset}) calls.add_counted(sizes);
            calls.add({launch.queue, launch.arguments.size()});
            for (const Argument& argument : launch.arguments) {
                calls.add({argument.index()});
                if (const auto* buffer = std::get_if<BufferHandle>(&argument)) calls.add({buffer->index});
                if (const auto* local = std::get_if<LocalBytes>(&argument)) calls.add({local->size});
                if (const auto* bytes = std::get_if<Bytes>(&argument)) calls.add_counted(*bytes);
            }
        }
    }

    void add_places(const Trial& trial) {
        for (const Check& check : trial.checks) calls.add({check.buffer, check.offset, check.count});
        for (const Fence& fence : trial.fences) calls.add({fence.buffer, fence.offset, fence.size});
        for (const Chain& chain : trial.chains)
            calls.add({chain.buffer, chain.offset, chain.links, chain.first.bits, chain.last.value_or(0)});
        if (trial.premise) calls.add({trial.premise->buffer, trial.premise->value});
    }
};

struct Expected {
    const char* suite;
    uint64_t values;
    uint64_t calls;

    friend std::ostream& operator<<(std::ostream& out, const Expected& each) { return out << each.suite; }
};

class SameSeed : public testing::TestWithParam<Expected> {};

// Whoever changes a suite's kernels, inputs or launches changes its numbers here. A compiler or a host must
// not.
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
        if (group.is_host) continue;
        const Case& member = catalogue()[place];
        const IdParts id = parts_of(member.id);
        // Each function and each variant once, and every type now and then.
        const bool is_new =
            seen.insert(group.families_of(member).front()).second || seen.emplace(id[3]).second;
        if ((!is_new && !Random(0, member.id).one_in(100)) || !group.lacks(member, device).empty()) continue;
        const Program program = group.program(std::array{&member}, {device, Level::Quick, 7});
        fingerprint.values.add_all(program.source);
        fingerprint.calls.add_counted(program.options);
        program.run(fingerprint);
        RecordProperty(member.id, text("{:x} {:x}", fingerprint.values.value, fingerprint.calls.value));
    }
    const auto written = [](uint64_t values, uint64_t calls) {
        return text("{{\"{}\", {:#018x}, {:#018x}}}", GetParam().suite, values, calls);
    };
    EXPECT_EQ(written(fingerprint.values.value, fingerprint.calls.value),
              written(GetParam().values, GetParam().calls));
}

const std::vector<Expected> expected = {
    {"address_spaces", 0x8856227aa42afad9, 0xc1b59dd92a2a3e68},
    {"async_copy", 0x866bde872445ed3f, 0x750f003333feb944},
    {"atomics", 0x1d48424be71c9eb1, 0x5dedf104841fd4d0},
    {"barriers", 0x4ec53c71e7fcd3e9, 0xaeccf79f7b312056},
    {"common", 0x7ac148d9be5610f6, 0xaaf8eb307e8d9594},
    {"conversions", 0x3532393d415d755c, 0xa66b109bdff9fbf9},
    {"geometric", 0x5321265a7f461c0c, 0xc90cb92a02e78e1f},
    {"idioms", 0x5e5724eaf95dacea, 0x64da68ac10996790},
    {"integer", 0x9f5f1efbb0f89597, 0x7814fd4ef6ab2c39},
    {"language", 0x49be609693ceabb5, 0xde25b325a88a2818},
    {"math", 0xe4972d95e638381d, 0xd14f04ecf99adc93},
    {"operators", 0x8c0dba54ad39a6f4, 0xb96855f5d73354b8},
    {"printf", 0x505cb27f8181ebf3, 0x03a5cfe02d2c9b7a},
    {"programs", 0x6c185b601312fd51, 0x3fbcb0a428ba2f6e},
    {"reductions", 0x52589834d9ffcf38, 0x61916d4f012c12b1},
    {"relational", 0x2adf0e2748fb3500, 0xa399a5db8bacb706},
    {"rich_programs", 0x6de9c4f3a2db91a8, 0x5b133d3f09ed8257},
    {"sub_group", 0xcd7a15885a826b41, 0xa84e2f7132d08280},
    {"vectors", 0xc6444aa3ac409e3d, 0x97f8343195e7b980},
    {"vload_vstore", 0x5ff51181674efec4, 0x311739e6cef0ce9b},
    {"work_group", 0xc73c3afa27864773, 0x8df29d0f61186c7c},
    {"work_items", 0xef57045974c7244a, 0xb28b791b0015ecfd},
};

INSTANTIATE_TEST_SUITE_P(Suites, SameSeed, testing::ValuesIn(expected),
                         [](const auto& each) { return each.param.suite; });

}  // namespace
}  // namespace clcheck
