// read_image with a sampler that is an argument, and with none.
#include <algorithm>

#include "test_conformance/images/parts.hpp"

namespace clcheck::images {
namespace {

constexpr std::string_view sampling_source = R"(
kernel void sample_$F(read_only $IMAGE image, sampler_t sampler, int has_integers,
                      global const int4* coordinates, global uint4* results, int count) {
    const int i = get_global_id(0);
    if (i >= count) return;
    if (has_integers)
        results[i] = $WORDS(read_image$F(image, sampler, coordinates[i]$LANES));
    else
        results[i] = $WORDS(read_image$F(image, sampler, as_float4(coordinates[i])$LANES));
}
)";

constexpr std::string_view fetching_source = R"(
kernel void fetch_$F(read_only $IMAGE image, global const int4* coordinates, global uint4* results, int count) {
    const int i = get_global_id(0);
    if (i < count) results[i] = $WORDS(read_image$F(image, coordinates[i]$LANES));
}
)";

const Rule conversion_rule = {
    "conversion-rules",
    "a read gives the texel converted as its format prescribes, with 0 for a missing colour "
    "and 1 for a missing alpha"};

size_t lookup_count(const Builder& b) { return by_level<size_t>(b.level, 48, 128, 1024); }

Value sampling_kernel(Builder& b, const Target& target) {
    return kernel_for(b, target, sampling_source, "sample_$F");
}
Value fetching_kernel(Builder& b, const Target& target) {
    return kernel_for(b, target, fetching_source, "fetch_$F");
}

void check_sampler(Builder& b, const Value& kernel, const Image& image, const Reading& reading) {
    check_reads(b, kernel, image, reading, coordinates_for(image, reading, lookup_count(b), b.random),
                {create_sampler(b, *reading.sampler), reading.has_integer_coordinates});
}

// With each kind of coordinate that goes with the filter and the addressing mode.
std::vector<Reading> readings_of(const Builder& b, const Target& target, Sampler sampler) {
    std::vector<Reading> readings = {reading_of(b, target, sampler, false)};
    if (sampler.repeats()) return readings;
    sampler.is_normalised = false;
    readings.push_back(reading_of(b, target, sampler, false));
    if (sampler.is_exact()) readings.push_back(reading_of(b, target, sampler, true));
    return readings;
}

void write_sampled(Builder& b, const Target& target, const Sampler& sampler) {
    need_target(b, target, CL_MEM_READ_ONLY);
    const bool filters_floats =
        sampler.is_linear() && target.format->channels[0].encoding == Encoding::Floating;
    b.need(!filters_floats || !b.capabilities().embedded, "the full profile");
    const Value kernel = sampling_kernel(b, target);
    b.queue();
    for (Extent extent : small_extents(*target.type, b.level, b.random)) {
        // With a size of 1, a filter always reaches outside.
        if (sampler.is_linear() && sampler.addressing == CL_ADDRESS_NONE) {
            for (size_t& size : std::span(extent).first(target.type->dimensions))
                size = std::max<size_t>(size, 2);
        }
        for (const Reading& reading : readings_of(b, target, sampler)) {
            b.scenario([&] {
                const Texels texels = sampler.is_linear() ? Texels::Tame : Texels::Any;
                check_sampler(b, kernel, random_image(*target.type, *target.format, extent, texels, b.random),
                              reading);
            });
        }
    }
}

void check_every_texel(Builder& b, const Value& kernel, const Image& image, const Reading& reading) {
    std::vector<Coordinate> coordinates;
    for (size_t index = 0; index < image.texel_count(); ++index)
        coordinates.push_back(coordinate_of(*image.type, image.position_of(index), b.random));
    check_reads(b, kernel, image, reading, coordinates,
                reading.sampler ? Values{create_sampler(b, *reading.sampler), true} : Values());
}

void write_unsampled(Builder& b, const Target& target) {
    need_target(b, target, CL_MEM_READ_ONLY);
    const Value kernel = fetching_kernel(b, target);
    b.queue();
    for (const Extent& extent : small_extents(*target.type, b.level, b.random)) {
        b.scenario([&] {
            check_every_texel(b, kernel,
                              random_image(*target.type, *target.format, extent, Texels::Any, b.random),
                              reading_of(b, target, {}, true));
        });
    }
}

// A driver may convert in another way behind a sampler, which `full` tries too.
void write_all_codes(Builder& b, const Target& target) {
    need_target(b, target, CL_MEM_READ_ONLY);
    b.queue();
    for (const Image& image : images_of_all_codes(*target.type, *target.format, b.random)) {
        b.scenario([&] {
            check_every_texel(b, fetching_kernel(b, target), image, reading_of(b, target, {}, true));
        });
        if (b.level <= Level::Quick || target.type->is_buffer()) continue;
        b.scenario([&] {
            check_every_texel(b, sampling_kernel(b, target), image, reading_of(b, target, Sampler(), true));
        });
    }
}

void read_largest(Builder& b, const Target& target) {
    need_target(b, target, CL_MEM_READ_ONLY);
    b.queue();
    for_each_largest_image(b, target, [&](const Image& image) {
        const Reading plain = reading_of(b, target, {}, true);
        check_reads(b, fetching_kernel(b, target), image, plain,
                    coordinates_for(image, plain, lookup_count(b), b.random), {});
        if (target.type->is_buffer()) return;
        const cl_filter_mode filter = is_floating(target.colour) ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
        for (const Sampler& sampler :
             {Sampler{false, CL_ADDRESS_CLAMP_TO_EDGE}, Sampler{true, CL_ADDRESS_REPEAT, filter}})
            check_sampler(b, sampling_kernel(b, target), image, reading_of(b, target, sampler, false));
    });
}

// At `quick`, a target that is not prominent gets the border and one other sampler in turn.
void add_samplers(Family& family, const Target& target, size_t turn) {
    std::vector<Sampler> samplers = all_samplers();
    std::erase_if(samplers, [&](const Sampler& each) {
        return !each.is_normalised || (each.is_linear() && !is_floating(target.colour));
    });
    for (size_t index = 0; index < samplers.size(); ++index) {
        const Sampler sampler = samplers[index];
        const bool shows_border = sampler.addressing == CL_ADDRESS_CLAMP && !sampler.is_linear();
        const bool is_chosen = is_prominent(target) || shows_border || index == turn % samplers.size();
        const bool is_plain = target.format == plain_target(*target.type, target.colour).format;
        const Level least = !is_chosen ? Level::Full : is_plain || shows_border ? Level::Smoke : Level::Quick;
        family.add("read", target, sampler.name(), sampling_rule, std::max(least, level_of(target)),
                   [sampler](Builder& b, const Target& own) { write_sampled(b, own, sampler); });
    }
}

}  // namespace

void add_reads(Catalogue& catalogue) {
    size_t turn = 0;
    for (const ImageType& type : all_image_types) {
        Family family;
        for (const Target& target : targets_of(type, "read")) {
            family.add("read", target, "no_sampler", conversion_rule, level_of(target), write_unsampled);
            family.add("read", target, "every_code", conversion_rule, level_of_all_codes(target),
                       write_all_codes);
            if (!type.is_buffer()) add_samplers(family, target, turn++);
        }
        for (const Type colour : {Type::Float, Type::UInt})
            family.add("read", plain_target(type, colour), "largest_sizes", sampling_rule, Level::Quick,
                       read_largest);
        family.add_to(catalogue);
    }
}

}  // namespace clcheck::images
