// The errors of the three commands on rectangles, other than overlaps.
#include "test_conformance/buffers/parts.hpp"

namespace clcheck::objects {
namespace {

// The parameters of one end of a transfer. `buffer` is empty for host memory.
struct Side {
    std::string_view name;
    std::string_view buffer;
    std::string_view origin;
    std::string_view row_pitch;
    std::string_view slice_pitch;
};

constexpr Side buffer_side = {"buffer", "buffer", "buffer_origin", "buffer_row_pitch", "buffer_slice_pitch"};
constexpr Side host_side = {"host", "", "host_origin", "host_row_pitch", "host_slice_pitch"};
constexpr Side source_side = {"source", "src_buffer", "src_origin", "src_row_pitch", "src_slice_pitch"};
constexpr Side destination_side = {"destination", "dst_buffer", "dst_origin", "dst_row_pitch",
                                   "dst_slice_pitch"};

// Each valid call moves 4 x 3 x 2 bytes from the corner, with pitches of 8 and 32, in buffers of 128. Its
// last row needs no padding.
constexpr size_t rectangle_reach = 32 + 2 * 8 + 4;

Arguments valid_transfer(Builder& b) {
    return {b.queue(), b.buffer(128), CL_FALSE, list({0, 0, 0}), list({0, 0, 0}), list({4, 3, 2}), 8, 32, 8,
            32,        b.noise(256)};
}

Arguments valid_copy(Builder& b) {
    return {
        b.queue(), b.buffer(128), b.buffer(128), list({0, 0, 0}), list({0, 0, 0}), list({4, 3, 2}), 8, 32, 8,
        32};
}

void add_errors_of_side(Described& command, const Side& side, bool is_copy) {
    const auto named = [&](const char* situation) { return text("{}_{}", side.name, situation); };
    const auto warn_if_older = [&] {
        if (!is_copy)
            command.only_warns("older wording refuses only a slice pitch that breaks both its rules", 310);
    };
    command.fails(CL_INVALID_VALUE, text("null_{}_origin", side.name), {side.origin, nullptr})
        .fails(CL_INVALID_VALUE, named("row_pitch_too_small"), {{side.row_pitch, 3}, {side.slice_pitch, 0}})
        .but_accepts({{side.row_pitch, 4}, {side.slice_pitch, 0}})
        .fails(CL_INVALID_VALUE, named("slice_pitch_too_small_and_uneven"), {side.slice_pitch, 23})
        .but_accepts({side.slice_pitch, 24})
        .fails(CL_INVALID_VALUE, named("slice_pitch_too_small"), {side.slice_pitch, 16});
    warn_if_older();
    command.fails(CL_INVALID_VALUE, named("slice_pitch_uneven"), {side.slice_pitch, 28});
    warn_if_older();
    if (side.buffer.empty()) return;
    const Change last_place = {side.origin, list({4, 1, 2})};
    command.fails(CL_INVALID_VALUE, named("column_past_end"), {side.origin, list({5, 1, 2})})
        .but_accepts(last_place)
        .fails(CL_INVALID_VALUE, named("row_past_end"), {side.origin, list({4, 2, 2})})
        .fails(CL_INVALID_VALUE, named("slice_past_end"), {side.origin, list({0, 0, 3})})
        .fails(CL_INVALID_VALUE, named("slice_pitch_past_end"), {side.slice_pitch, 112})
        .but_accepts({side.slice_pitch, 104});
    add_errors_of_buffer(command, side.buffer, rectangle_reach);
}

// Sums and products that come round to a place inside the buffer. A driver that lets one pass lets most pass,
// so they share a case.
void add_overflows(Api& api, std::string_view function, const MakeCall& make,
                   const std::vector<Side>& sides) {
    api.add(function, "CL_INVALID_VALUE", "offset_overflows",
            "a region whose offset does not fit a size_t is out of bounds", [=](Builder& b) {
                constexpr size_t top_bit = SIZE_MAX / 2 + 1;
                for (const Side& side : sides) {
                    const std::vector<std::pair<std::string_view, Value>> changes = {
                        {side.origin, list({-2, 0, 0})},
                        {side.origin, list({0, top_bit, 0})},
                        {side.origin, list({0, 0, top_bit})},
                        {side.slice_pitch, -8}};
                    for (const auto& change : changes) {
                        b.scenario([&] {
                            Named call = named_call(function, make(b));
                            call[change.first] = change.second;
                            b.attempt(function, call.arguments, CL_INVALID_VALUE);
                        });
                    }
                }
            });
}

// Any shape, with and without pitches, in a buffer that just holds it and in one that is a byte short.
void write_tight_fit(Builder& b, std::string_view function, const MakeCall& make, const Side& tight,
                     const Side& roomy) {
    const auto draw = [&](int low, int high) { return static_cast<size_t>(b.random.between(low, high)); };
    const std::array<size_t, 3> region = {draw(2, 9), draw(1, 4), draw(1, 3)};
    const std::array<size_t, 3> origin = {draw(0, 3), draw(0, 2), draw(0, 2)};
    const bool has_row_pitch = !b.random.one_in(3);
    const bool has_slice_pitch = !b.random.one_in(3);
    const size_t row = region[0] + (has_row_pitch ? draw(0, 5) : 0);
    const size_t slice = row * (region[1] + (has_slice_pitch ? draw(0, 2) : 0));
    const size_t needed =
        (origin[2] + region[2] - 1) * slice + (origin[1] + region[1] - 1) * row + origin[0] + region[0];
    Named call = named_call(function, make(b));
    call["region"] = list({region[0], region[1], region[2]});
    call[tight.origin] = list({origin[0], origin[1], origin[2]});
    call[tight.row_pitch] = has_row_pitch ? row : 0;
    call[tight.slice_pitch] = has_slice_pitch ? slice : 0;
    call[roomy.row_pitch] = call[roomy.slice_pitch] = 0;
    call[tight.buffer] = b.buffer(needed);
    b.call(function, call.arguments);
    call[tight.buffer] = b.buffer(needed - 1);
    b.attempt(function, call.arguments, CL_INVALID_VALUE);
}

Described add_command(Api& api, std::string_view function, const MakeCall& make, const Side& first,
                      const Side& second) {
    const bool is_copy = !second.buffer.empty();
    Described command = api.function(function);
    command.valid(make)
        .valid(held_back(function, make))
        .fails(CL_INVALID_VALUE, "null_region", {"region", nullptr})
        .fails(CL_INVALID_VALUE, "zero_width", {"region", list({0, 3, 2})})
        .but_accepts({"region", list({1, 3, 2})})
        .fails(CL_INVALID_VALUE, "zero_height", {"region", list({4, 0, 2})})
        .but_accepts({"region", list({4, 1, 2})})
        .fails(CL_INVALID_VALUE, "zero_depth", {"region", list({4, 3, 0})})
        .but_accepts({"region", list({4, 3, 1})})
        .fails(CL_INVALID_VALUE, "too_deep", {"region", list({4, 3, 5})})
        .but_accepts({"region", list({8, 4, 4})});
    add_errors_of_side(command, first, is_copy);
    add_errors_of_side(command, second, is_copy);
    const std::vector<Side> bounded = is_copy ? std::vector{first, second} : std::vector{first};
    add_overflows(api, function, held_back(function, make), bounded);
    for (const Side& tight : bounded) {
        api.add(function, "CL_INVALID_VALUE", text("{}_one_byte_short", tight.name),
                "a region is in bounds exactly if its last byte is",
                [=, roomy = tight.name == first.name ? second : first](Builder& b) {
                    b.queue();
                    for (int each = 0; each < by_level(b.level, 10, 40, 400); ++each)
                        b.scenario([&] { write_tight_fit(b, function, make, tight, roomy); });
                });
    }
    return command;
}

void add_transfer_of_rectangle(Api& api, std::string_view function, cl_mem_flags allowing) {
    Described command = add_command(api, function, valid_transfer, buffer_side, host_side);
    command.fails(CL_INVALID_VALUE, "null_pointer", {"ptr", nullptr}).valid(valid_transfer);
    add_errors_of_host_access(command, 128, allowing);
    add_blocking_behind_failure(api, function, valid_transfer);
}

}  // namespace

void add_rectangle_errors(Api& api) {
    add_transfer_of_rectangle(api, "clEnqueueReadBufferRect", CL_MEM_HOST_READ_ONLY);
    add_transfer_of_rectangle(api, "clEnqueueWriteBufferRect", CL_MEM_HOST_WRITE_ONLY);
    const std::string recent = "older wording refuses only a copy in which both pitches differ";
    add_command(api, "clEnqueueCopyBufferRect", valid_copy, source_side, destination_side)
        .valid([](Builder& b) {
            const Value buffer = b.buffer(512);
            return Arguments{b.queue(), buffer, buffer, list({0, 0, 0}), list({0, 0, 4}), list({4, 2, 2}), 8,
                             32,        8,      32};
        })
        .fails(CL_INVALID_VALUE, "one_buffer_with_unequal_pitches",
               {{"dst_row_pitch", 16}, {"dst_slice_pitch", 64}})
        .fails(CL_INVALID_VALUE, "one_buffer_with_unequal_row_pitches", {"dst_row_pitch", 16})
        .only_warns(recent, 310)
        .fails(CL_INVALID_VALUE, "one_buffer_with_unequal_slice_pitches", {"dst_slice_pitch", 64})
        .only_warns(recent, 310);
}

}  // namespace clcheck::objects
