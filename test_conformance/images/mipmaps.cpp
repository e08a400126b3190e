// cl_khr_mipmap_image and cl_khr_mipmap_image_writes. A mipmapped image has several levels, each half as
// large as the one before.
#include <algorithm>

#include "harness/base/text.hpp"
#include "test_conformance/images/parts.hpp"

namespace clcheck::images {
namespace {

using host::list;

constexpr cl_uint level_count = 3;

enum class Choice : uint8_t { Implicit, Explicit, Gradients };

struct Mipmap {
    Value image;
    std::vector<Image> levels;
};

// The level follows the last axis in an origin.
void transfer(Builder& b, std::string_view function, const Mipmap& mipmap, size_t level,
              const Value& memory) {
    const Image& image = mipmap.levels[level];
    Values origin(4);
    origin[image.type->axes()] = level;
    const auto [width, height, depth] = image.extent;
    b.call(function,
           {b.queue(), mipmap.image, CL_TRUE, list(origin), list({width, height, depth}), 0, 0, memory});
}

Mipmap create_mipmap(Builder& b, const Target& target, cl_mem_flags access, cl_uint levels = level_count) {
    const ImageType& type = *target.type;
    Extent extent = {20, 12, 8};
    std::fill(extent.begin() + type.axes(), extent.end(), 1);
    Descriptor descriptor = Descriptor::of(type, extent);
    descriptor.mip_levels = levels;
    Mipmap mipmap{b.call("clCreateImage",
                         {b.context(), access, format_argument(b, target.format->order, target.format->type),
                          descriptor_argument(b, descriptor)}),
                  {}};
    for (size_t level = 0; level < levels; ++level) {
        const Image& image =
            mipmap.levels.emplace_back(random_image(type, *target.format, extent, Texels::Tame, b.random));
        const Value memory = b.memory(image.bytes());
        b.store(memory, image.bytes(), {0, image.cycle});
        transfer(b, "clEnqueueWriteImage", mipmap, level, memory);
        for (size_t& size : std::span(extent).first(type.dimensions)) size /= 2;
    }
    return mipmap;
}

// Gradients of 2^level texels along x and along y select that level.
std::string choice_arguments(const ImageType& type, Choice choice) {
    if (choice != Choice::Gradients) return choice == Choice::Explicit ? ", (float)level" : "";
    constexpr std::string_view across = "(float)(1 << level) / get_image_width(image)";
    if (type.dimensions == 1) return text(", {0}, {0}", across);
    return text(
        ",\n        (float{0})({1}, 0.0f{2}),\n        (float{0})(0.0f, (float)(1 << level) / "
        "get_image_height(image){2})",
        type.dimensions == 3 ? 4 : 2, across, type.dimensions == 3 ? ", 0.0f, 0.0f" : "");
}

void write_reads(Builder& b, const Target& target, Choice choice) {
    b.need("cl_khr_mipmap_image");
    need_target(b, target, CL_MEM_READ_ONLY);
    const Value kernel = kernel_for(b, target,
                                    text(R"(
kernel void sample_$F(read_only $IMAGE image, sampler_t sampler, int level, global const float4* coordinates,
                      global uint4* results, int count) {{
    const int i = get_global_id(0);
    if (i < count) results[i] = $WORDS(read_image$F(image, sampler, coordinates[i]$LANES{}));
}}
)",
                                         choice_arguments(*target.type, choice)),
                                    "sample_$F");
    const Mipmap mipmap = create_mipmap(b, target, CL_MEM_READ_ONLY);
    // A level past the last is clamped.
    for (size_t level = 0; level <= (choice == Choice::Implicit ? 0 : level_count); ++level) {
        for (const cl_addressing_mode addressing : {CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_REPEAT}) {
            b.scenario([&] {
                const Image& image = mipmap.levels[std::min<size_t>(level, level_count - 1)];
                const Reading reading = reading_of(b, target, Sampler{true, addressing}, false);
                const std::vector<Lookup> lookups =
                    lookups_of(b, coordinates_for(image, reading, 64, b.random));
                if (lookups.empty()) return;
                const Value results = result_buffer(b, lookups.size());
                launch(b, kernel,
                       {mipmap.image, create_sampler(b, *reading.sampler), level,
                        coordinate_buffer(b, lookups), results},
                       lookups.size());
                b.expect_results(read_back(b, results, lookups.size() * sizeof(Colour)),
                                 examiner_of_reads({image, reading}, lookups));
            });
        }
    }
}

constexpr std::string_view level_writing_source = R"(
kernel void store_$F(write_only $IMAGE image, int level, global const int4* coordinates,
                     global const uint4* colours, int count) {
    const int i = get_global_id(0);
    if (i < count) write_image$F(image, coordinates[i]$LANES, level, $COLOUR(colours[i]));
}
)";

void write_writes(Builder& b, const Target& target) {
    b.need("cl_khr_mipmap_image_writes");
    need_target(b, target, CL_MEM_WRITE_ONLY);
    const Value kernel = kernel_for(b, target, level_writing_source, "store_$F");
    for (size_t level = 0; level < level_count; ++level) {
        b.scenario([&] {
            const Mipmap mipmap = create_mipmap(b, target, CL_MEM_WRITE_ONLY);
            const std::vector<Position> positions = some_positions(mipmap.levels[level], 64, b.random);
            const std::vector<Write> writes = writes_of(
                b, positions, some_colours(*target.format, target.colour, positions.size(), b.random));
            if (writes.empty()) return;
            const Values inputs = write_buffers(b, *target.type, writes);
            launch(b, kernel, {mipmap.image, level, inputs[0], inputs[1]}, writes.size());
            for (size_t each = 0; each < level_count; ++each) {
                const Value memory = b.memory(mipmap.levels[each].bytes());
                transfer(b, "clEnqueueReadImage", mipmap, each, memory);
                b.expect_results(memory, examiner_of_writes(mipmap.levels[each], target.colour,
                                                            each == level ? writes : std::vector<Write>()));
            }
        });
    }
}

constexpr std::string_view counting_source = R"(
kernel void count_levels(read_only $IMAGE image, global int* results, int count) {
    if (get_global_id(0) < count) results[0] = get_image_num_mip_levels(image);
}
)";

void write_count(Builder& b, const Target& target) {
    b.need("cl_khr_mipmap_image");
    need_target(b, target, CL_MEM_READ_ONLY);
    const Value kernel = kernel_of(b, target.fill_in(counting_source), "count_levels");
    for (const cl_uint levels : {2, 4}) {
        b.scenario([&] {
            const Value results = result_buffer(b, 1);
            launch(b, kernel, {create_mipmap(b, target, CL_MEM_READ_ONLY, levels).image, results}, 1);
            b.expect(host::load("cl_int", read_back(b, results, sizeof(cl_int))) == levels,
                     "the number of levels");
        });
    }
}

}  // namespace

void add_mipmaps(Catalogue& catalogue) {
    const Rule rule = {"cl_khr_mipmap_image",
                       "a read or write of a mipmapped image goes to the level that it names"};
    for (const ImageType& type : all_image_types) {
        if (type.is_buffer()) continue;
        Family family;
        for (const Type colour : {Type::Float, Type::Int, Type::UInt}) {
            const Target target = plain_target(type, colour);
            const auto add = [&](std::string_view variant, Choice choice) -> host::HostCase& {
                return family.add("read", target, variant, rule, Level::Quick,
                                  [choice](Builder& b, const Target& own) { write_reads(b, own, choice); });
            };
            add("first_mip_level", Choice::Implicit);
            add("named_mip_level", Choice::Explicit);
            add("mip_level_from_gradients", Choice::Gradients)
                .only_warns("the specification does not say how gradients select a level");
            family.add("write", target, "named_mip_level", rule, Level::Quick, write_writes);
        }
        family.add("get_image_num_mip_levels", type.name, "read_only", query_rule, Level::Quick,
                   [&type](Builder& b) { write_count(b, plain_target(type, Type::Float)); });
        family.add_to(catalogue);
    }
}

}  // namespace clcheck::images
