// Clang, not a driver, says whether the generated kernels are OpenCL C. It also sees those that the driver of
// the tests would skip.
#include <cstdlib>

#include "harness/base/files.hpp"
#include "harness/base/text.hpp"
#include "harness/pack/pack.hpp"
#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

// Of extensions that are newer than Clang 15.
constexpr const char* declarations = R"(
#define COLLECTIVE(name) \
    int __attribute__((overloadable)) name(int); uint __attribute__((overloadable)) name(uint); \
    long __attribute__((overloadable)) name(long); ulong __attribute__((overloadable)) name(ulong); \
    float __attribute__((overloadable)) name(float); double __attribute__((overloadable)) name(double); \
    half __attribute__((overloadable)) name(half);
#define COLLECTIVES(operation) COLLECTIVE(work_group_reduce_##operation) \
    COLLECTIVE(work_group_scan_inclusive_##operation) COLLECTIVE(work_group_scan_exclusive_##operation)
#define COPIES(to, from) \
    event_t __attribute__((overloadable)) async_work_group_copy_2D2D(to void*, size_t, const from void*, \
        size_t, size_t, size_t, size_t, size_t, size_t, event_t); \
    event_t __attribute__((overloadable)) async_work_group_copy_3D3D(to void*, size_t, const from void*, \
        size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t, event_t);
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
COLLECTIVES(mul) COLLECTIVES(and) COLLECTIVES(or) COLLECTIVES(xor)
COLLECTIVES(logical_and) COLLECTIVES(logical_or) COLLECTIVES(logical_xor)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
COPIES(local, global) COPIES(global, local)
void async_work_group_copy_fence(cl_mem_fence_flags);
)";

Capabilities oldest_device() {
    Capabilities device = plain_device();
    device.address_bits = 32;
    device.printf_bytes = 1 << 20;
    device.claims.insert({"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
                          "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics"});
    return device;
}

Capabilities newest_device() {
    Capabilities device = plain_device();
    device.api_version = device.language = 310;
    device.half = device.single;
    device.single.correctly_rounded_divide_sqrt = true;
    device.printf_bytes = 1 << 20;
    device.non_uniform_groups = true;
    device.claims.insert({"__opencl_c_int64",
                          "__opencl_c_integer_dot_product_input_4x8bit",
                          "__opencl_c_integer_dot_product_input_4x8bit_packed",
                          "__opencl_c_subgroups",
                          "cl_khr_async_work_group_copy_fence",
                          "cl_khr_extended_async_copies",
                          "cl_khr_extended_bit_ops",
                          "cl_khr_fp16",
                          "cl_khr_int64_base_atomics",
                          "cl_khr_int64_extended_atomics",
                          "cl_khr_integer_dot_product",
                          "cl_khr_subgroup_ballot",
                          "cl_khr_subgroup_clustered_reduce",
                          "cl_khr_subgroup_extended_types",
                          "cl_khr_subgroup_non_uniform_arithmetic",
                          "cl_khr_subgroup_non_uniform_vote",
                          "cl_khr_subgroup_rotate",
                          "cl_khr_subgroup_shuffle",
                          "cl_khr_subgroup_shuffle_relative",
                          "cl_khr_subgroups",
                          "cl_khr_work_group_uniform_arithmetic"});
    device.claims.insert(features_of_opencl_c_2.begin(), features_of_opencl_c_2.end());
    return device;
}

bool is_valid(const std::vector<std::string>& sources, std::string_view flags) {
    const TemporaryFolder folder;
    write_file(folder.path() / "declarations.h", declarations);
    for (size_t index = 0; index < sources.size(); ++index)
        write_file(folder.path() / text("{}.cl", index), sources[index]);
    const std::string command =
        text("cd {} && clang-15 -fsyntax-only -w {} *.cl", shell_quote(folder.path().string()), flags);
    return std::system(command.c_str()) == 0;
}

// The programs of the cases that the device can run. It adds their ids to `written`.
std::vector<std::string> sources_for(const Capabilities& device, const std::vector<CaseRef>& cases,
                                     std::set<std::string>& written) {
    std::vector<std::string> sources;
    for (const Pack& block : blocks_of(cases, catalogue())) {
        const Group& group = catalogue().group(block.group);
        std::vector<const Case*> members;
        for (const uint32_t member : block.members) {
            if (group.lacks(group.cases[member], device).empty()) members.push_back(&group.cases[member]);
        }
        for (const Case* member : members) written.insert(member->id);
        if (!members.empty()) sources.push_back(group.program(members, {device, Level::Smoke, 1}).source);
    }
    return sources;
}

TEST(SmokeKernels, AreAllValidOpenClC) {
    if (!has_clang()) GTEST_SKIP() << "needs clang-15";
    std::vector<CaseRef> cases = selected("*", Level::Smoke);
    std::erase_if(cases, [](CaseRef place) { return catalogue().group(place.group).is_host; });
    std::set<std::string> written;
    EXPECT_TRUE(is_valid(sources_for(oldest_device(), cases, written), "-target spir -cl-std=CL1.2"));
    EXPECT_TRUE(is_valid(sources_for(newest_device(), cases, written),
                         "-target spir64 -cl-std=CL3.0 -include declarations.h"));
    for (const CaseRef place : cases) {
        const Case& member = catalogue()[place];
        EXPECT_TRUE(written.contains(member.id))
            << "no device here runs " << member.id << ": "
            << catalogue().group(place.group).lacks(member, newest_device());
    }
}

}  // namespace
}  // namespace clcheck
