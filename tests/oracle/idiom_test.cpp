#include "harness/base/text.hpp"
#include "harness/rows/row_group.hpp"
#include "harness/rows/tuples.hpp"
#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

std::vector<uint64_t> results_of(const Row& row, const Overload& overload, const Tuples& tuples) {
    const Capabilities device = plain_device();
    std::vector<uint64_t> results;
    for (size_t index = 0; index < tuples.distinct; ++index)
        results.push_back(row.reference.allowed({overload, device, tuples[index]}).likely());
    return results;
}

// The host's code is the device's text, so UBSan here speaks for both.
TEST(Idioms, AreDefinedForTheirInputsAndDependOnThem) {
    const Capabilities device = plain_device();
    for (const CaseRef place : selected("idioms.*.u*.buffer")) {
        const auto [row, overload] = row_case(catalogue(), place);
        const Tuples tuples = varied_tuples(*row, *overload, {device, Level::Quick, 1}, "test", 1500);
        const std::vector<uint64_t> results = results_of(*row, *overload, tuples);
        EXPECT_NE(std::ranges::min(results), std::ranges::max(results)) << catalogue()[place].id;
    }
}

TEST(Idioms, NearMissesDifferFromWhatTheyResemble) {
    const Capabilities device = plain_device();
    const CaseIndex index(catalogue());
    size_t pairs = 0;
    for (const CaseRef place : selected("idioms.*_miss.uint.buffer")) {
        const std::string twin = replace_all(catalogue()[place].id, "_miss", "");
        const std::optional<CaseRef> found = index.find(std::string_view(twin));
        if (!found) continue;
        const auto [row, overload] = row_case(catalogue(), place);
        const RowCase other = row_case(catalogue(), *found);
        const Tuples tuples = loaded_tuples(*row, *overload, {device, Level::Quick, 1});
        EXPECT_NE(results_of(*row, *overload, tuples), results_of(*other.row, *other.overload, tuples))
            << twin;
        ++pairs;
    }
    EXPECT_GE(pairs, 15U);
}

}  // namespace
}  // namespace clcheck
