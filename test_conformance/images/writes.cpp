// write_image, and images that one kernel reads and writes.
#include <algorithm>

#include "test_conformance/images/parts.hpp"

namespace clcheck::images {
namespace {

constexpr std::string_view writing_source = R"(
kernel void store_$F(write_only $IMAGE image, global const int4* coordinates, global const uint4* colours,
                     int count) {
    const int i = get_global_id(0);
    if (i < count) write_image$F(image, coordinates[i]$LANES, $COLOUR(colours[i]));
}
)";

constexpr std::string_view fenced_source = R"(
kernel void update_$F(read_write $IMAGE image, global const int4* coordinates, global const uint4* colours,
                      global uint4* results, int count) {
    const int i = get_global_id(0);
    if (i >= count) return;
    results[i] = $WORDS(read_image$F(image, coordinates[i]$LANES));
    write_image$F(image, coordinates[i]$LANES, $COLOUR(colours[i]));
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    results[count + i] = $WORDS(read_image$F(image, coordinates[i]$LANES));
}
)";

// Each work-item reads what its neighbour has written.
constexpr std::string_view barrier_source = R"(
kernel void update_$F(read_write $IMAGE image, global const int4* coordinates, global const uint4* colours,
                      global uint4* results, int count) {
    const int i = get_global_id(0), other = (i ^ 1) < count ? i ^ 1 : i;
    if (i < count) {
        results[i] = $WORDS(read_image$F(image, coordinates[i]$LANES));
        write_image$F(image, coordinates[i]$LANES, $COLOUR(colours[i]));
    }
    work_group_barrier(CLK_IMAGE_MEM_FENCE);
    if (i < count) results[count + other] = $WORDS(read_image$F(image, coordinates[other]$LANES));
}
)";

const Rule fence_rule = {
    "reading-and-writing-to-the-same-image-in-a-kernel",
    "a read of a read_write image gives the old texel before a write, and the new one after the "
    "write and an image fence"};

void check_writes(Builder& b, const Target& target, const Image& image,
                  const std::vector<Position>& positions, const std::vector<Colour>& colours) {
    std::vector<Write> writes = writes_of(b, positions, colours);
    if (writes.empty()) return;
    const Value made = create_image(b, image, CL_MEM_WRITE_ONLY);
    const Values inputs = write_buffers(b, *target.type, writes);
    launch(b, kernel_for(b, target, writing_source, "store_$F"), {made, inputs[0], inputs[1]}, writes.size());
    b.expect_results(read_back(b, made, image), examiner_of_writes(image, target.colour, std::move(writes)));
}

void check_some_writes(Builder& b, const Target& target, const Image& image) {
    const std::vector<Position> positions =
        some_positions(image, by_level<size_t>(b.level, 48, 128, 1024), b.random);
    check_writes(b, target, image, positions,
                 some_colours(*target.format, target.colour, positions.size(), b.random));
}

Image background(Builder& b, const Target& target, const Extent& extent) {
    return random_image(*target.type, *target.format, extent, Texels::Tame, b.random);
}

void check_steps(Builder& b, const Target& target, size_t most_steps) {
    const size_t most_texels = most_texels_of(*target.type);
    const std::vector<Colour> all = colours_at_steps(*target.format, target.colour, most_steps, b.random);
    for (size_t first = 0; first < all.size(); first += most_texels) {
        b.scenario([&] {
            const auto colours = std::span(all).subspan(first, std::min(most_texels, all.size() - first));
            const Image image = background(b, target, extent_for(*target.type, colours.size()));
            std::vector<Position> positions;
            for (size_t index = 0; index < colours.size(); ++index)
                positions.push_back(image.position_of(index));
            check_writes(b, target, image, positions, {colours.begin(), colours.end()});
        });
    }
}

void write_scattered(Builder& b, const Target& target) {
    need_target(b, target, CL_MEM_WRITE_ONLY);
    b.queue();
    for (const Extent& extent : small_extents(*target.type, b.level, b.random))
        b.scenario([&] { check_some_writes(b, target, background(b, target, extent)); });
    check_steps(b, target, 16);
}

void write_all_steps(Builder& b, const Target& target) {
    need_target(b, target, CL_MEM_WRITE_ONLY);
    b.queue();
    // An integer is not rounded, so `quick` takes a sample of those with 16 bits.
    check_steps(b, target, is_floating(target.colour) || b.level > Level::Quick ? 1 << 16 : 1 << 10);
}

void write_largest(Builder& b, const Target& target) {
    need_target(b, target, CL_MEM_WRITE_ONLY);
    b.queue();
    for_each_largest_image(b, target, [&](const Image& image) { check_some_writes(b, target, image); });
}

// The colours are those of another image's texels, so what the second read must give is known.
void check_updates(Builder& b, const Target& target, const Extent& extent, std::string_view source) {
    const Image before = background(b, target, extent);
    const Image after = background(b, target, extent);
    const std::vector<Position> positions = some_positions(before, 128, b.random);
    std::vector<Colour> colours;
    for (const Position& position : positions) {
        colours.push_back(colour_of(*target.format, after.texel(after.index_of(position))));
        if (target.colour != Type::Half) continue;
        for (uint32_t& each : colours.back())
            each = static_cast<uint32_t>(Scalar{Type::Float, each}.to_floating(Type::Half).bits);
    }
    const std::vector<Write> writes = writes_of(b, positions, colours);
    if (writes.empty()) return;
    std::vector<Lookup> lookups;
    for (const Write& write : writes)
        lookups.push_back({coordinate_of(*target.type, write.position, b.random), write.item});

    const Value made = create_image(b, before, CL_MEM_KERNEL_READ_AND_WRITE);
    const Values inputs = write_buffers(b, *target.type, writes);
    const Value results = result_buffer(b, 2 * writes.size());
    launch(b, kernel_for(b, target, source, "update_$F"), {made, inputs[0], inputs[1], results},
           writes.size());
    const size_t size = writes.size() * sizeof(Colour);
    const Value memory = read_back(b, results, 2 * size);
    const Reading reading = reading_of(b, target, {}, true);
    b.expect_results(memory, examiner_of_reads({before, reading}, lookups));
    b.expect_results(read_back(b, made, before), examiner_of_writes(before, target.colour, writes));
    b.expect_results(memory + size, examiner_of_reads({after, reading}, lookups));
}

void write_updates(Builder& b, const Target& target, std::string_view source) {
    need_target(b, target, CL_MEM_KERNEL_READ_AND_WRITE);
    b.queue();
    for (const Extent& extent : small_extents(*target.type, b.level, b.random))
        b.scenario([&] { check_updates(b, target, extent, source); });
}

void add_updates(Catalogue& catalogue, const ImageType& type) {
    Family family;
    for (const Target& target : targets_of(type, "read")) {
        // A half cannot name each of these codes.
        const Channel& channel = target.format->channels[0];
        if (target.colour == Type::Half && channel.bits > 8 && channel.encoding != Encoding::Floating)
            continue;
        const bool is_common =
            is_prominent(target) || target.format->order == CL_RGBA || target.format->order == CL_R;
        family.add("read", target, "read_write_with_fence", fence_rule,
                   is_common ? std::max(level_of(target), Level::Quick) : Level::Full,
                   [](Builder& b, const Target& own) { write_updates(b, own, fenced_source); });
    }
    for (const Type colour : {Type::Float, Type::Int, Type::UInt}) {
        const bool is_first = colour == Type::Float && type.code == CL_MEM_OBJECT_IMAGE2D;
        family.add("read", plain_target(type, colour), "read_write_with_barrier", fence_rule,
                   is_first ? Level::Quick : Level::Full, [](Builder& b, const Target& own) {
                       b.need(local_size(b) % 2 == 0, "work-groups of an even size");
                       write_updates(b, own, barrier_source);
                   });
    }
    family.add_to(catalogue);
}

}  // namespace

void add_writes(Catalogue& catalogue) {
    for (const ImageType& type : all_image_types) {
        Family family;
        for (const Target& target : targets_of(type, "write")) {
            family.add("write", target, "scattered_texels", writing_rule, level_of(target), write_scattered);
            family.add("write", target, "every_step", writing_rule, level_of_all_codes(target),
                       write_all_steps);
        }
        for (const Type colour : {Type::Float, Type::UInt})
            family.add("write", plain_target(type, colour), "largest_sizes", writing_rule, Level::Quick,
                       write_largest);
        family.add_to(catalogue);
        add_updates(catalogue, type);
    }
}

}  // namespace clcheck::images
