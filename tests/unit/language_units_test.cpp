// Clang, not a driver, says whether the generated units are OpenCL C, with seeds that no run has used.
#include <cstdlib>

#include "harness/base/files.hpp"
#include "test_conformance/language_units/forms.hpp"
#include "tests/unit/support.hpp"

namespace clcheck::language_units {
namespace {

Capabilities device_with_globals() {
    Capabilities device = plain_device();
    device.api_version = device.language = 300;
    device.claims.insert("__opencl_c_program_scope_global_variables");
    return device;
}

Names units_of(const Family& family, size_t number, uint64_t seed) {
    static const Capabilities device = device_with_globals();
    Builder b(device, [](cl_device_info) { return Bytes{8, 0, 0, 0}; });
    b.random = Random(seed, family.name);
    const std::vector<Form> forms = draw_forms(b, family, number);
    Names units = {kernel_source(forms)};
    for (size_t unit = 1; unit < forms.front().unit_count; ++unit) units.push_back(unit_source(forms, unit));
    return units;
}

std::vector<Family> families_of_valid_programs() {
    std::vector<Family> all;
    for (const auto families : {initialiser_families, linking_families, macro_families, name_families})
        std::ranges::copy(families(), std::back_inserter(all));
    // It tells whether the compiler's macros agree with a real device.
    std::erase_if(all,
                  [](const Family& family) { return family.name == std::string_view("guarded_features"); });
    return all;
}

TEST(LanguageUnits, AreValidOpenClC) {
    if (!has_clang()) GTEST_SKIP() << "needs clang-15";
    const uint64_t first_seed =
        100 + (GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0);
    const TemporaryFolder folder;
    size_t files = 0;
    for (const Family& family : families_of_valid_programs()) {
        for (uint64_t seed = first_seed; seed < first_seed + 2; ++seed) {
            for (const std::string& unit : units_of(family, 1, seed))
                write_file(folder.path() / text("{}_{}_{}.cl", family.name, seed, files++), unit);
        }
    }
    EXPECT_GT(files, 80U);
    const std::string command = text(
        "clang-15 -fsyntax-only -target spir64 -cl-std=CL3.0 -Wno-everything -Werror=int-conversion "
        "-Werror=incompatible-pointer-types -Werror=excess-initializers -Werror=array-bounds {}/*.cl",
        shell_quote(folder.path().string()));
    EXPECT_EQ(std::system(command.c_str()), 0);
}

// Known bugs that crash a first case can then be listed by that case.
TEST(LanguageUnits, FollowTheSeedExceptInTheFirstCase) {
    for (const Family& family : families_of_valid_programs()) {
        EXPECT_EQ(units_of(family, 0, 1), units_of(family, 0, 2)) << family.name;
        EXPECT_NE(units_of(family, 1, 1), units_of(family, 1, 2)) << family.name;
    }
}

}  // namespace
}  // namespace clcheck::language_units
