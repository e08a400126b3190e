// The oracle for images, against values worked out by hand and against a plain sampler in floats.

#include <gtest/gtest.h>

#include <cmath>

#include "harness/host/examiner.hpp"
#include "test_conformance/images/inputs.hpp"

namespace clcheck::images {
namespace {

uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }

const Channel& first_channel(cl_channel_type type, cl_channel_order order = CL_RGBA) {
    return find_format(order, type)->channels.front();
}

std::set<uint32_t> stored(cl_channel_type type, uint32_t component) {
    std::set<uint32_t> codes;
    const CodeSet allowed = storable_codes(first_channel(type), component);
    for (const auto& [low, high] : allowed.ranges()) codes.insert({low, high});
    return codes;
}

struct Outcome {
    size_t wrong = 0;
    size_t doubtful = 0;
    std::string first;
};

Outcome examined(const host::Examiner& examiner, const void* results) {
    Outcome outcome;
    host::Examination examination;
    examination.object = [&](const host::Objection& objection) {
        ++(objection.doubt.empty() ? outcome.wrong : outcome.doubtful);
        if (outcome.first.empty()) outcome.first = objection.describe().line();
    };
    examiner.examine(static_cast<const uint8_t*>(results), examination);
    return outcome;
}

bool meets_demands(const host::Examiner& examiner, const void* results) {
    return std::ranges::all_of(examiner.demands(100000), [&](const host::Examiner::Demand& demand) {
        const Channel place{0, static_cast<unsigned>(demand.first_bit), demand.bits, Encoding::Unsigned};
        const uint32_t code = place.code_in(static_cast<const uint8_t*>(results));
        return std::ranges::any_of(demand.ranges,
                                   [&](auto range) { return code >= range.first && code <= range.second; });
    });
}

// The specification's formulas for one axis: the texels and their weights, which are cut off at `steps`.
std::vector<std::pair<int64_t, float>> taps(const Sampler& sampler, float s, int64_t size, float steps) {
    if (sampler.addressing == CL_ADDRESS_REPEAT) s -= std::floor(s);
    if (sampler.addressing == CL_ADDRESS_MIRRORED_REPEAT) s = std::abs(s - 2 * std::rint(s / 2));
    const float u =
        (sampler.is_normalised ? s * static_cast<float>(size) : s) - (sampler.is_linear() ? 0.5F : 0);
    const float weight = std::floor((u - std::floor(u)) * steps) / steps;
    const auto first = static_cast<int64_t>(std::floor(u));
    std::vector<std::pair<int64_t, float>> all = {{first, 1}};
    if (sampler.is_linear()) all = {{first, 1 - weight}, {first + 1, weight}};
    for (auto& [place, share] : all) {
        if (sampler.addressing == CL_ADDRESS_REPEAT) place = (place + size) % size;
        if (sampler.addressing != CL_ADDRESS_CLAMP) place = std::clamp<int64_t>(place, 0, size - 1);
    }
    return all;
}

Colour plain_read(const Image& image, const Sampler& sampler, const Coordinate& coordinate, float steps) {
    std::array<std::vector<std::pair<int64_t, float>>, 3> axes;
    for (unsigned axis = 0; axis < 3; ++axis) {
        const auto s = std::bit_cast<float>(coordinate[axis]);
        const auto size = static_cast<int64_t>(image.extent[axis]);
        const int64_t layer =
            axis < image.type->axes() ? std::clamp<int64_t>(std::llrint(s), 0, size - 1) : 0;
        axes[axis] = {{layer, 1}};
        if (axis < image.type->dimensions) axes[axis] = taps(sampler, s, size, steps);
    }
    std::array<float, 4> sum{};
    for (const auto& [x, a] : axes[0]) {
        for (const auto& [y, b] : axes[1]) {
            for (const auto& [z, c] : axes[2]) {
                std::array<double, 4> colour = {0, 0, 0, image.format->order == CL_RG ? 1.0 : 0.0};
                if (image.holds({x, y, z}))
                    colour = decode(*image.format, image.texel(image.index_of({x, y, z})));
                for (size_t each = 0; each < 4; ++each)
                    sum[each] += a * b * c * static_cast<float>(colour[each]);
            }
        }
    }
    return std::bit_cast<Colour>(sum);
}

// The device may take another sampler than it is given.
Outcome sampled(const ImageType& type, const ImageFormat& format, const Sampler& given, const Sampler& taken,
                float steps) {
    Random random(7, given.name());
    const Image image =
        random_image(type, format, small_extents(type, Level::Smoke, random)[0], Texels::Tame, random);
    const Reading reading{Type::Float, given, false};
    std::vector<Lookup> lookups;
    std::vector<Colour> results;
    for (const Coordinate& coordinate : coordinates_for(image, reading, 200, random)) {
        lookups.push_back({coordinate, lookups.size()});
        results.push_back(plain_read(image, taken, coordinate, steps));
    }
    const auto examiner = examiner_of_reads({image, reading}, lookups);
    Outcome outcome = examined(*examiner, results.data());
    EXPECT_EQ(meets_demands(*examiner, results.data()), outcome.wrong == 0);
    return outcome;
}

TEST(ImageFormats, LieInMemoryAsTheSpecificationSays) {
    const Colour colour = {bits(1), bits(0), bits(0.2F), bits(0.4F)};
    EXPECT_EQ(encode(*find_format(CL_BGRA, CL_UNORM_INT8), colour), (Bytes{51, 0, 255, 102}));
    EXPECT_EQ(encode(*find_format(CL_ARGB, CL_UNORM_INT8), colour), (Bytes{102, 255, 0, 51}));
    EXPECT_EQ(encode(*find_format(CL_RA, CL_UNORM_INT8), colour), (Bytes{255, 102}));
    EXPECT_EQ(encode(*find_format(CL_sRGBA, CL_UNORM_INT8), colour), (Bytes{255, 0, 124, 102}));
    EXPECT_EQ(encode(*find_format(CL_RGB, CL_UNORM_SHORT_565), colour), (Bytes{0x06, 0xf8}));
    EXPECT_EQ(find_format(CL_RGB, CL_UNORM_INT_101010)->defined_bits(), (Bytes{0xff, 0xff, 0xff, 0x3f}));
    const uint8_t texel = 51;
    EXPECT_EQ(decode(*find_format(CL_LUMINANCE, CL_UNORM_INT8), &texel), (std::array{0.2, 0.2, 0.2, 1.0}));
    EXPECT_EQ(decode(*find_format(CL_A, CL_UNORM_INT8), &texel), (std::array{0.0, 0.0, 0.0, 0.2}));
}

TEST(ImageWrites, AllowOnlyTheNeighboursOfARoundingStep) {
    using Set = std::set<uint32_t>;
    EXPECT_EQ(stored(CL_UNORM_INT8, bits(10.39F / 255)), Set{10});
    EXPECT_EQ(stored(CL_UNORM_INT8, bits(10.45F / 255)), (Set{10, 11}));
    EXPECT_EQ(stored(CL_UNORM_INT16, bits(1e6F)), Set{65535});
    EXPECT_EQ(stored(CL_UNORM_INT16, bits(NAN)), Set{0});
    EXPECT_EQ(stored(CL_SNORM_INT8, bits(-1)), Set{0x81});
    EXPECT_EQ(stored(CL_SNORM_INT8, bits(-2)), (Set{0x80, 0x81}));
    EXPECT_EQ(stored(CL_HALF_FLOAT, bits(1.0004F)), Set{0x3c00});
    EXPECT_EQ(stored(CL_HALF_FLOAT, bits(1.0009F)), (Set{0x3c00, 0x3c01}));
    EXPECT_EQ(stored(CL_HALF_FLOAT, bits(1e6F)), (Set{0x7bff, 0x7c00}));
    EXPECT_EQ(stored(CL_HALF_FLOAT, bits(INFINITY)), Set{0x7c00});
    EXPECT_EQ(stored(CL_SIGNED_INT8, static_cast<uint32_t>(-129)), Set{0x80});
    EXPECT_EQ(stored(CL_UNSIGNED_INT16, 0x80000000), Set{0xffff});
}

TEST(ImageWrites, OfEveryFormatPassWhenRightAndFailForAnyOtherTexel) {
    Random random(7, "writes");
    for (const ImageFormat& format : all_formats()) {
        const Image before =
            random_image(image_type(CL_MEM_OBJECT_IMAGE2D), format, {7, 5, 1}, Texels::Tame, random);
        Bytes after = *before.cycle;
        std::vector<Write> writes;
        for (const Position& position : some_positions(before, 20, random)) {
            writes.push_back({position, some_colours(format, format.colour_type(), 1, random)[0], 0});
            std::ranges::copy(encode(format, writes.back().colour),
                              &after[before.index_of(position) * format.bytes]);
        }
        const auto examiner = examiner_of_writes(before, format.colour_type(), writes);
        EXPECT_EQ(examined(*examiner, after.data()).first, "");
        EXPECT_TRUE(meets_demands(*examiner, after.data()));
        for (size_t index = 0; index < before.texel_count(); ++index) {
            Bytes spoilt = after;
            const Channel& channel = format.channels.front();
            uint8_t* texel = &spoilt[index * format.bytes];
            channel.store(texel, channel.code_in(texel) ^ 1U << (channel.bits - 2));
            EXPECT_EQ(examined(*examiner, spoilt.data()).wrong, 1U) << format.name() << " " << index;
            EXPECT_FALSE(meets_demands(*examiner, spoilt.data()));
        }
    }
}

TEST(ImageReads, OfANormalisedCodeAllowOneAndAHalfUlpButExactEnds) {
    const Image image{&all_image_types[0],
                      find_format(CL_R, CL_UNORM_INT8),
                      {2, 1, 1},
                      std::make_shared<const Bytes>(Bytes{51, 255})};
    const ReadOracle oracle(image, {Type::Float});
    const CodeSet fifth = oracle.allowed({0}, Bound::Legal).at(0).components[0].bits;
    // 0.2 lies a fifth of an ulp below its float.
    for (const int steps : {-2, -1, 0, 1, 2})
        EXPECT_EQ(fifth.holds(bits(0.2F) + steps), std::abs(steps) < 2) << steps;
    const CodeSet one = oracle.allowed({1}, Bound::Legal).at(0).components[0].bits;
    EXPECT_TRUE(one.holds(bits(1)) && !one.holds(bits(1) - 1));
}

TEST(ImageReads, OfAnySamplerPassWithWeightsOfEightBits) {
    for (const ImageType& type : all_image_types) {
        for (const ImageFormat* format :
             {find_format(CL_RGBA, CL_FLOAT), find_format(CL_RG, CL_SNORM_INT8)}) {
            for (const Sampler& sampler : all_samplers())
                EXPECT_EQ(sampled(type, *format, sampler, sampler, 256).first, "");
        }
    }
}

TEST(ImageReads, WarnOfWeightsOfFourBitsAndFailThoseOfOne) {
    const Sampler sampler{false, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR};
    const ImageFormat& format = *find_format(CL_RGBA, CL_FLOAT);
    const Outcome coarse = sampled(all_image_types.back(), format, sampler, sampler, 16);
    EXPECT_TRUE(coarse.wrong == 0 && coarse.doubtful > 0) << coarse.first;
    EXPECT_GT(sampled(all_image_types.back(), format, sampler, sampler, 2).wrong, 0U);
}

TEST(ImageReads, TellEachSamplerFromEveryOther) {
    for (const Sampler& given : all_samplers()) {
        for (const Sampler& taken : all_samplers()) {
            // Without an addressing mode no coordinate leaves the image.
            const auto mode = [](const Sampler& each) {
                return std::max<cl_uint>(each.addressing, CL_ADDRESS_CLAMP_TO_EDGE);
            };
            const bool is_alike = given.is_normalised == taken.is_normalised &&
                                  given.filter == taken.filter &&
                                  (given.addressing == CL_ADDRESS_NONE || mode(given) == mode(taken));
            const Outcome outcome = sampled(image_type(CL_MEM_OBJECT_IMAGE2D),
                                            *find_format(CL_RGBA, CL_FLOAT), given, taken, 0x1p24F);
            EXPECT_EQ(outcome.wrong == 0, is_alike)
                << given.name() << " " << taken.name() << " " << outcome.first;
        }
    }
}

TEST(ImageReads, TakeTheEvenLayerAtATie) {
    Random random(7, "layers");
    const Image image = random_image(image_type(CL_MEM_OBJECT_IMAGE1D_ARRAY), *find_format(CL_R, CL_FLOAT),
                                     {1, 4, 1}, Texels::Tame, random);
    const ReadOracle oracle(image, {Type::Float, Sampler{true, CL_ADDRESS_REPEAT}, false});
    for (const auto& [coordinate, layer] : {std::pair{0.5F, 0}, {1.5F, 2}, {2.5F, 2}, {-3.0F, 0}, {9.0F, 3}})
        EXPECT_EQ(oracle.allowed({bits(0.5F), bits(coordinate)}, Bound::Legal).at(0).position[1], layer);
}

TEST(ImageInputs, HoldEveryCodeOfEightAndSixteenBits) {
    Random random(7, "codes");
    for (const ImageFormat* format :
         {find_format(CL_RGBA, CL_UNORM_INT8), find_format(CL_RG, CL_HALF_FLOAT)}) {
        std::set<uint32_t> codes;
        for (const Image& image : images_of_all_codes(image_type(CL_MEM_OBJECT_IMAGE2D), *format, random)) {
            for (size_t index = 0; index < image.texel_count(); ++index) {
                for (const Channel& channel : format->channels)
                    codes.insert(channel.code_in(image.texel(index)));
            }
        }
        EXPECT_EQ(codes.size(), size_t{1} << format->channels[0].bits);
    }
}

}  // namespace
}  // namespace clcheck::images
