// The validator, not a driver, says whether the generated sequences are defined.
#include "harness/base/text.hpp"
#include "harness/host/command_buffer_constants.hpp"
#include "harness/host/host_group.hpp"
#include "harness/images/format.hpp"
#include "tests/unit/support.hpp"
#include "tests/unit/validator/validator.hpp"

namespace clcheck::validator {
namespace {

template <typename Plain>
Bytes bytes_of(const Plain& value) {
    const auto* start = reinterpret_cast<const uint8_t*>(&value);
    return {start, start + sizeof value};
}

struct Pretended {
    host::Builder builder() const {
        return host::Builder(
            claims,
            [this](cl_device_info query) { return facts.contains(query) ? facts.at(query) : Bytes(); },
            [this](cl_mem_flags, cl_mem_object_type) -> const std::vector<cl_image_format>& {
                return formats;
            });
    }
    void answer(std::initializer_list<std::pair<cl_device_info, uint64_t>> numbers) {
        for (const auto& [query, number] : numbers) facts[query] = bytes_of(number);
    }

    Capabilities claims = plain_device();
    std::map<cl_device_info, Bytes> facts{};
    std::vector<cl_image_format> formats{};
    Driver driver{};
};

Pretended least_device() {
    Pretended device;
    device.driver.completes_blocking_writes = false;
    device.answer({{CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024},
                   {CL_DEVICE_MAX_MEM_ALLOC_SIZE, device.claims.allocation_bytes},
                   {CL_DEVICE_MAX_COMPUTE_UNITS, 1},
                   {CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL}});
    return device;
}

Pretended richest_device(cl_version command_buffers) {
    Pretended device = least_device();
    device.driver = {true, command_buffers < CL_MAKE_VERSION(0, 9, 8)};
    device.claims.api_version = device.claims.language = 300;
    device.claims.claims.insert({"cl_khr_command_buffer", "cl_khr_image2d_from_buffer",
                                 "cl_khr_3d_image_writes", "cl_khr_depth_images", "__opencl_c_images"});
    device.claims.abilities = {"out-of-order queues", "native kernels", "sub-devices", "images",
                               "shared virtual memory"};
    constexpr uint64_t queue_properties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
    device.answer(
        {{CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL},
         {CL_DEVICE_QUEUE_PROPERTIES, queue_properties},
         {CL_DEVICE_MAX_COMPUTE_UNITS, 8},
         {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 8},
         {CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
                                          CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS},
         {CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR,
          CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR},
         {CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR, queue_properties},
         {CL_DEVICE_IMAGE_SUPPORT, CL_TRUE},
         {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 16},
         {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 16},
         {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 65536}});
    for (const cl_device_info limit :
         {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_WIDTH,
          CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE})
        device.answer({{limit, 2048}});
    device.facts[CL_DEVICE_PARTITION_PROPERTIES] = bytes_of(std::array<cl_device_partition_property, 2>{
        CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS});
    device.facts[CL_DEVICE_EXTENSIONS_WITH_VERSION] =
        bytes_of(cl_name_version{command_buffers, "cl_khr_command_buffer"});
    for (const images::ImageFormat& format : images::all_formats())
        device.formats.push_back({format.order, format.type});
    return device;
}

// Empty if the device lacks something for it.
host::Sequence written(CaseRef place, const Pretended& device, const Context& context) {
    host::Builder builder = device.builder();
    const auto& group = dynamic_cast<const host::HostGroup&>(catalogue().group(place.group));
    try {
        group.write(catalogue()[place], context, builder);
    } catch (const host::Lacks& lacks) {
        EXPECT_TRUE(device.claims.api_version < 300 || !context.focus.cuts.empty() ||
                    !context.avoided.empty())
            << catalogue()[place].id << " " << lacks.reason;
        return {};
    }
    builder.end();
    return builder.take();
}

// Gives the number of its commands.
size_t expect_valid(CaseRef place, const Pretended& device, const Context& context) {
    const Verdict verdict = validate(written(place, device, context), device.driver);
    if (!verdict.breaches.empty())
        ADD_FAILURE() << text("{} at {} with seed {} and {} cuts, on OpenCL {}: {}: {}",
                              catalogue()[place].id, name_of(context.level), context.seed,
                              context.focus.cuts.size(), version_name(device.claims.api_version),
                              verdict.breaches[0].rule, verdict.breaches[0].details);
    return verdict.commands;
}

// Of the two rich ones, each case meets one in turn.
std::array<const Pretended*, 2> devices_for(size_t turn) {
    static const Pretended least = least_device();
    static const std::array rich = {richest_device(CL_MAKE_VERSION(0, 9, 4)),
                                    richest_device(CL_MAKE_VERSION(1, 0, 0))};
    return {&least, &rich[turn % 2]};
}

// With --gtest_shuffle, each run and each repetition draws other sequences.
uint64_t seed() {
    return 1 + (GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0);
}

void expect_all_valid(const std::vector<CaseRef>& cases) {
    size_t commands = 0;
    for (size_t turn = 0; turn < cases.size(); ++turn) {
        for (const Pretended* device : devices_for(turn + seed()))
            commands += expect_valid(cases[turn], *device, {device->claims, Level::Quick, 1});
    }
    testing::Test::RecordProperty("commands", std::to_string(commands));
    EXPECT_GT(commands, 10 * cases.size());
}

TEST(ValidSequences, TheTableOfWritersAndReaders) {
    expect_all_valid(selected("sequences.writer_and_reader"));
}

TEST(ValidSequences, TheRestOfQuick) {
    std::vector<CaseRef> cases = selected("sequences");
    std::erase_if(cases,
                  [](CaseRef place) { return parts_of(catalogue()[place].id)[1] == "writer_and_reader"; });
    expect_all_valid(cases);
}

TEST(ValidSequences, SomeOfFull) {
    const std::vector<CaseRef> cases = selected("sequences.*.n????.*", Level::Full);
    Random random(seed(), "full");
    size_t commands = 0;
    for (size_t turn = 0; turn < 60; ++turn) {
        const CaseRef place = random.pick(cases);
        for (const Pretended* device : devices_for(turn))
            commands += expect_valid(place, *device, {device->claims, Level::Full, random.below(1000000)});
    }
    RecordProperty("commands", std::to_string(commands));
    EXPECT_GT(commands, 1000U);
}

// Known bugs take commands out of a sequence, as a cut does.
TEST(ValidSequences, SteeredAroundCommands) {
    const std::vector<CaseRef> cases = selected("sequences");
    const std::vector<std::string> words = {"Map",        "Copy",    "Fill",  "Kernel",
                                            "sub_buffer", "Barrier", "Write", "Image"};
    Random random(seed(), "steering");
    size_t shortened = 0;
    for (size_t turn = 0; turn < 60; ++turn) {
        const CaseRef place = random.pick(cases);
        const Pretended& device = *devices_for(turn)[1];
        const std::array avoided = {random.pick(words)};
        shortened += expect_valid(place, device, {device.claims, Level::Quick, 1, {}, avoided}) !=
                     expect_valid(place, device, {device.claims, Level::Quick, 1});
    }
    EXPECT_GT(shortened, 5U);
}

// As a reducer would cut them, for which some cuts keep the failure and others lose it.
TEST(ValidSequences, CutAtRandom) {
    const std::vector<CaseRef> cases = selected("sequences.*.n????.*");
    Random random(seed(), "cuts");
    size_t shortened = 0;
    for (size_t turn = 0; turn < 40; ++turn) {
        const CaseRef place = random.pick(cases);
        const Pretended& device = *devices_for(turn)[turn % 5 == 0 ? 0 : 1];
        Context context{device.claims, Level::Quick, 1};
        size_t commands = expect_valid(place, device, context);
        std::set<uint32_t> tried;
        for (size_t cuts = 0; commands > 0 && cuts < 10;) {
            const auto cut = catalogue().group(place.group).next_cut(catalogue()[place], context, tried);
            if (!cut) break;
            tried.insert(*cut);
            if (!random.one_in(3)) continue;
            context.focus.cuts.push_back(*cut);
            ++cuts;
            const size_t left = expect_valid(place, device, context);
            shortened += left < std::exchange(commands, left) ? 1 : 0;
        }
    }
    EXPECT_GT(shortened, 40U);
}

// A validator that had lost track of what the generator writes would accept anything.
TEST(ValidSequences, AreRejectedWithoutWhatOrdersThem) {
    const Pretended& device = *devices_for(0)[1];
    const std::pair<const char*, const char*> losses[] = {
        {"two_queues", "clFlush"},
        {"two_queues", "clFinish"},
        {"unordered_queues", "clEnqueueBarrierWithWaitList"},
        {"unordered_queues", "num_events_in_wait_list"},
        {"held_back", "clSetUserEventStatus"},
        {"one_queue", "clEnqueueUnmapMemObject"}};
    for (const auto& [theme, lost] : losses) {
        const std::vector<CaseRef> cases = selected(text("sequences.{}.n000*.mixed_objects", theme));
        const auto is_rejected = [&, name = std::string_view(lost)](CaseRef place) {
            host::Sequence sequence = written(place, device, {device.claims, Level::Quick, 1});
            for (host::Step& step : sequence) {
                auto* call = std::get_if<host::Call>(&step);
                if (call == nullptr) continue;
                if (const auto parameter = call->function->find(name)) call->arguments[*parameter] = 0;
                if (call->function->name == name) step = host::Remark{};
            }
            return !validate(sequence, device.driver).breaches.empty();
        };
        EXPECT_TRUE(std::ranges::any_of(cases, is_rejected)) << theme << " without " << lost;
    }
}

}  // namespace
}  // namespace clcheck::validator
