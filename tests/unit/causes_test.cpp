#include "harness/reports/causes.hpp"

#include "harness/base/text.hpp"
#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

Result failure(const std::string& id, const Mismatch& mismatch) {
    Result result;
    result.id = id;
    result.conclude(Status::Fail, "wrong");
    result.wrong = 1;
    result.mismatches = {mismatch};
    return result;
}

Result wrong_value(const std::string& id) {
    return failure(id,
                   {.inputs = "3 (0x3)", .allowed = "4 (0x4)", .actual = "5 (0x5)", .lanes = {"3 (0x3)"}});
}

Result wrong_bytes(const std::string& id) {
    Result result = failure(id, {"what was written to the target: byte 0 of 8", 0, "0x01", "0x02"});
    result.is_host_case = true;
    result.cause = text("{}: wrong: what was written to the target", parts_of(id)[1]);
    return result;
}

Result accepted(const std::string& function, const std::string& situation) {
    Result result = failure(case_id("buffers", function, "CL_INVALID_VALUE", situation),
                            {function, 0, "CL_INVALID_VALUE", "CL_SUCCESS"});
    result.is_host_case = true;
    result.cause = function + " returns CL_SUCCESS where CL_INVALID_VALUE is due";
    return result;
}

Result crash(const std::string& id, std::vector<std::string> stack, std::string output = "") {
    Result result;
    result.id = id;
    result.is_host_case = true;
    result.conclude(Status::Crash, "a signal in the host phase");
    result.cause = text("{}: {}", parts_of(id)[1], result.reason);
    result.phase = "host";
    result.signal = output.empty() ? "SIGSEGV" : "SIGABRT";
    result.stack = std::move(stack);
    result.driver_output = std::move(output);
    return result;
}

std::set<std::string> titles_of(const std::vector<Result>& results) {
    std::vector<const Result*> all;
    for (const Result& each : results) all.push_back(&each);
    std::set<std::string> titles;
    for (const Finding& finding : causes_of(all)) EXPECT_TRUE(titles.insert(finding.title).second);
    return titles;
}

TEST(Causes, OfConstantsStandApartUnlessTheSameOverloadFailsWithoutThem) {
    const Result loaded = wrong_value("integer.rotate.int.buffer");
    EXPECT_EQ(titles_of({loaded, wrong_value("integer.rotate.int.literal")}),
              std::set<std::string>{"rotate: gives a wrong value"});
    EXPECT_EQ(titles_of({loaded, wrong_value("integer.rotate.char.literal")}),
              (std::set<std::string>{"rotate: gives a wrong value",
                                     "rotate with constant arguments: gives a wrong value"}));
}

TEST(Causes, TellAFunctionFromTheOperatorOfItsName) {
    EXPECT_EQ(
        titles_of({wrong_value("math.remainder.float.buffer"), wrong_value("operators.remainder.int.buffer")})
            .size(),
        2U);
}

TEST(Causes, NameTheKindOfObjectOnlyWhereThePlainOneIsSound) {
    const Result of_part = wrong_bytes("buffers.clEnqueueCopyBuffer.sub_buffer.mixed_shapes");
    EXPECT_EQ(titles_of({of_part}),
              std::set<std::string>{
                  "clEnqueueCopyBuffer with a sub-buffer: what was written to the target is wrong"});
    EXPECT_EQ(titles_of({of_part, wrong_bytes("buffers.clEnqueueCopyBuffer.buffer.mixed_shapes")}),
              std::set<std::string>{"clEnqueueCopyBuffer: what was written to the target is wrong"});
}

TEST(Causes, OfMisusesFollowTheCheckThatIsMissing) {
    const Result first = accepted("clEnqueueReadBufferRect", "host_row_pitch_too_small");
    EXPECT_EQ(titles_of({first, accepted("clEnqueueCopyBufferRect", "source_slice_pitch_uneven")}).size(),
              1U);
    EXPECT_EQ(titles_of({first, accepted("clEnqueueReadBufferRect", "buffer_slice_pitch_past_end")}).size(),
              2U);
}

TEST(Causes, OfCrashesFollowTheirPlaceAndNotTheFunction) {
    const std::vector<std::string> here = {"libd.so+0x10", "libd.so+0x20"};
    const Result first = crash("buffers.clEnqueueCopyBuffer.buffer.megabytes", here);
    EXPECT_EQ(titles_of({first, crash("buffers.clEnqueueFillBuffer.buffer.mixed_shapes", here)}).size(), 1U);
    EXPECT_EQ(
        titles_of({first, crash("buffers.clEnqueueCopyBuffer.buffer.mixed_shapes", {"libd.so+0x30"})}).size(),
        2U);
}

TEST(Causes, OfAbortsFollowTheDriversOwnWords) {
    const auto abort = [](const char* situation, const char* words) {
        return crash(case_id("builds", "clBuildProgram", "program", situation), {"abort (libc.so.6+0x1)"},
                     text("panicked at '{}'\nfatal runtime error", words));
    };
    EXPECT_EQ(titles_of({abort("first", "no such kernel"), abort("second", "no such kernel")}).size(), 1U);
    EXPECT_EQ(titles_of({abort("first", "no such kernel"), abort("second", "out of range")}).size(), 2U);
}

}  // namespace
}  // namespace clcheck
