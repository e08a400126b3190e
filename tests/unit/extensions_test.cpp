#include "harness/catalogue/extensions.hpp"

#include "harness/base/text.hpp"
#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

using Names = std::vector<std::string>;

Capabilities extended_device(int language) {
    Capabilities device = plain_device();
    device.api_version = device.language = language;
    device.claims.insert(features_of_opencl_c_2.begin(), features_of_opencl_c_2.end());
    device.claims.insert({"cl_khr_icd", "cl_khr_subgroups", "__opencl_c_subgroups", "cl_khr_subgroup_ballot",
                          "cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative",
                          "cl_khr_subgroup_extended_types", "cl_khr_extended_bit_ops",
                          "cl_khr_integer_dot_product", "__opencl_c_integer_dot_product_input_4x8bit",
                          "__opencl_c_integer_dot_product_input_4x8bit_packed", "cl_khr_int64_base_atomics",
                          "cl_khr_int64_extended_atomics", "cl_khr_global_int32_base_atomics",
                          "cl_khr_extended_async_copies"});
    return device;
}

// For the first case that the selector picks.
Names enabled_for(const std::string& selector, int language = 300) {
    const CaseRef place = selected(selector, Level::Full).at(0);
    const std::string pragmas = extension_pragmas(catalogue().group(place.group),
                                                  std::array{&catalogue()[place]}, extended_device(language));
    Names names;
    for (const std::string_view line : split(pragmas, '\n')) {
        if (line.starts_with("#pragma OPENCL EXTENSION")) names.emplace_back(split(line, ' ').at(3));
    }
    return names;
}

TEST(Extensions, AreEnabledForTheCasesThatNeedThem) {
    for (const auto& [selector, names] : std::vector<std::pair<std::string, Names>>{
             {"integer.popcount.int.buffer", {}},
             {"math.sin.double.buffer", {}},
             {"integer.bit_reverse.int.buffer", {"cl_khr_extended_bit_ops"}},
             {"integer.dot.*.buffer", {"cl_khr_integer_dot_product"}},
             {"integer.dot_4x8packed_uu_uint.*.buffer", {"cl_khr_integer_dot_product"}},
             {"async_work_group_copy_2D2D", {"cl_khr_extended_async_copies"}},
             {"atomics.atom_add.*int*.*", {"cl_khr_global_int32_base_atomics"}},
             {"atomics.atomic_fetch_add.*long*.*",
              {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}},
             {"sub_group.sub_group_ballot.*.*", {"cl_khr_subgroup_ballot", "cl_khr_subgroups"}},
             {"sub_group.sub_group_shuffle_up.int.*",
              {"cl_khr_subgroup_shuffle_relative", "cl_khr_subgroups"}},
             {"sub_group.sub_group_broadcast.char.*",
              {"cl_khr_subgroup_extended_types", "cl_khr_subgroups"}}})
        EXPECT_EQ(enabled_for(selector), names) << selector;
}

TEST(Extensions, AreNotEnabledWhereTheyAreCore) {
    EXPECT_EQ(enabled_for("integer.bit_reverse.int.buffer", 310), Names());
}

}  // namespace
}  // namespace clcheck
