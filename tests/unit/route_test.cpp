#include "harness/route/route.hpp"

#include <cmath>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/rows/row_bulk.hpp"
#include "harness/rows/row_group.hpp"
#include "harness/rows/undefined_inputs.hpp"
#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

Capabilities modern_device() {
    Capabilities device = plain_device();
    device.api_version = device.language = 310;
    device.languages = {120, 200, 300, 310};
    device.claims.insert({"__opencl_c_subgroups", "__opencl_c_generic_address_space"});
    device.non_uniform_groups = device.has_linker = true;
    device.spir_v_version = 140;
    return device;
}

TEST(Routes, FeaturesAreThoseOfTheLanguage) {
    EXPECT_EQ(language_name(on_route(modern_device(), {})), "CL3.1");
    const Capabilities old = on_route(modern_device(), {"", "CL1.2"});
    EXPECT_FALSE(old.has("__opencl_c_generic_address_space") || old.non_uniform_groups);
    const Capabilities second = on_route(modern_device(), {"", "CL2.0"});
    EXPECT_TRUE(second.has("__opencl_c_atomic_order_seq_cst"));
    EXPECT_FALSE(second.has("__opencl_c_subgroups"));
}

TEST(Routes, CxxGoesOnlineWhereTheDriverHasIt) {
    Capabilities device = modern_device();
    EXPECT_EQ(on_route(device, {"", "CLC++"}).route, "spir-v");
    EXPECT_THROW(on_route(device, {"source", "CLC++"}), UserError);
    device.cxx_version = 1;
    EXPECT_EQ(on_route(device, {"", "CLC++"}).route, "source");
    EXPECT_EQ(describe_route(on_route(device, {"", "CLC++2021"})), "C++ for OpenCL 2021 through spir-v");
}

TEST(Routes, ThatAreNotClaimedAreRefused) {
    for (const RouteOptions& options : {RouteOptions{"spir-v"},
                                        {"link"},
                                        {"", "CL3.0"},
                                        {"", "CLC++"},
                                        {"", "", "-cl-std=CL1.1"},
                                        {"", "", "-cl-fp32-correctly-rounded-divide-sqrt"}})
        EXPECT_THROW(on_route(plain_device(), options), UserError);
}

Verdict verdict_with(const std::string& options, const std::string& id, std::vector<double> operands,
                     double result) {
    const Capabilities device = with_math_options(on_route(modern_device(), {"", "", options}));
    const auto [row, overload] = row_case(catalogue(), selected(id)[0]);
    const Type type = overload->gentype.element;
    std::vector<Scalar> arguments;
    for (const double operand : operands) arguments.push_back(Scalar::from_real(type, operand));
    return row->oracle({*overload, device, arguments}).verdict(Scalar::from_real(type, result).bits);
}

TEST(BuildOptions, WidenTheOracleEachByWhatItAllows) {
    const std::string product = "operators.multiply.float.buffer";
    for (const char* options : {"", "-cl-opt-disable", "-cl-mad-enable", "-cl-denorms-are-zero",
                                "-cl-finite-math-only", "-cl-no-signed-zeros", "-cl-fast-relaxed-math"}) {
        const auto expected = [&](std::string_view own) {
            return options == own || options == std::string_view("-cl-fast-relaxed-math") ? Verdict::Right
                                                                                          : Verdict::Wrong;
        };
        EXPECT_EQ(verdict_with(options, product, {0x1p-100, 0x1p-30}, 0), expected("-cl-denorms-are-zero"))
            << options;
        EXPECT_EQ(verdict_with(options, product, {INFINITY, 2}, 7), expected("-cl-finite-math-only"))
            << options;
        EXPECT_EQ(verdict_with(options, product, {-0.0, 2}, 0), expected("-cl-no-signed-zeros")) << options;
        EXPECT_EQ(verdict_with(options, product, {3, 2}, 7), Verdict::Wrong) << options;
    }
}

TEST(BuildOptions, OfMathReachOnlyTheOraclesThatFollowThem) {
    const Capabilities device =
        on_route(modern_device(), {"", "", " -cl-fast-relaxed-math\t-cl-opt-disable "});
    EXPECT_EQ(user_options(device, false), "-cl-opt-disable");
    EXPECT_EQ(user_options(device, true), "-cl-fast-relaxed-math -cl-opt-disable");
}

// Counts the results that nothing is demanded of.
class OpenResults : public Runner {
  public:
    size_t group_limit(const std::string& /*kernel*/) override { return 256; }
    void run(const Trial& trial) override {
        for (const Check& check : trial.checks)
            count += static_cast<size_t>(std::ranges::count(check.expectation->counts, 0));
    }

    size_t count = 0;
};

TEST(SpirV, IsGivenNoDivisorInTheBulkThatCouldLackAQuotient) {
    const auto [row, overload] =
        row_case(catalogue(), selected("operators.divide.char4.buffer", Level::Full).at(0));
    for (const char* route : {"source", "spir-v"}) {
        const Capabilities device = on_route(modern_device(), {route});
        Bytes divisors(16 * values_in_block);
        bulk_source(*row, *overload, {device, Level::Quick, 1})(1, 0, divisors.size(), divisors.data());
        EXPECT_EQ(std::ranges::count(divisors, 0), 0);
        EXPECT_EQ(std::ranges::count(divisors, 0xff) == 0, device.route == "spir-v");
    }
}

TEST(SpirV, IsGivenNoDivisionWithoutAQuotient) {
    for (const char* route : {"source", "spir-v"}) {
        const Capabilities device = on_route(modern_device(), {route});
        for (const char* function : {"divide", "remainder", "divide_assign", "remainder_assign"}) {
            OpenResults open;
            for (const char* signature : {"int", "short4", "short4_short", "long2_long"}) {
                for (const CaseRef place :
                     selected(text("operators.{}.{}.*", function, signature), Level::Full))
                    program_of(place, {device, Level::Quick, 1}).run(open);
            }
            EXPECT_EQ(open.count == 0, device.route == "spir-v") << function << " through " << route;
        }
    }
}

TEST(SpirV, KeepsWhatTheLanesOfACallHaveInCommon) {
    const Capabilities device = on_route(modern_device(), {"spir-v"});
    const auto [row, overload] = row_case(catalogue(), selected("operators.divide.char_char4.buffer")[0]);
    // The dividend is shared and the divisor is a constant, so neither may change in one lane alone.
    Tuples tuples{.arity = 2, .constant_argument = 1};
    for (const uint64_t dividend : {0x80, 7}) {
        for (const uint64_t divisor : {3, 0xff, 0, 2})
            tuples.add(std::array{Scalar{Type::Char, dividend}, Scalar{Type::Char, divisor}});
    }
    std::vector<uint64_t> bits;
    for (const Scalar value : without_undefined_inputs(tuples, *row, *overload, device).scalars)
        bits.push_back(value.bits);
    EXPECT_EQ(bits, (std::vector<uint64_t>{0x80, 3, 0x80, 1, 0x80, 1, 0x80, 2, 7, 3, 7, 1, 7, 1, 7, 2}));
}

TEST(SpirV, IsNotAskedAboutAFourthDimension) {
    for (const CaseRef place : selected("work_items.get_global_size.*.*")) {
        const Case& member = catalogue()[place];
        const Group& group = catalogue().group(place.group);
        EXPECT_EQ(group.lacks(member, on_route(modern_device(), {})), "");
        EXPECT_EQ(group.lacks(member, on_route(modern_device(), {"spir-v"})).empty(),
                  !member.id.ends_with("out_of_range"))
            << member.id;
    }
}

}  // namespace
}  // namespace clcheck
