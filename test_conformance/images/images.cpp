// The built-ins that read, write and query images.
#include <algorithm>

#include "test_conformance/images/parts.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace images {

const Rule sampling_rule = {
    "addressing-and-filter-modes",
    "a read gives the texel, the border colour or the weighted sum that the sampler selects, "
    "converted as its format prescribes"};
const Rule writing_rule = {
    "conversion-rules", "a write converts the colour as the format prescribes, and changes no other texel"};

host::HostCase& Family::add(std::string_view function, std::string_view subject, std::string_view variant,
                            Rule rule, Level level, std::function<void(Builder&)> write) {
    // It is low enough that a family is one pack, and builds its programs once.
    constexpr float cost = 0.05F;
    return cases_.emplace_back(host::HostCase{case_id("images", function, subject, variant), std::move(rule),
                                              std::move(write), level, cost});
}

host::HostCase& Family::add(std::string_view verb, const Target& target, std::string_view variant, Rule rule,
                            Level level, std::function<void(Builder&, const Target&)> write) {
    return add(target.function(verb), subject_of(*target.type, *target.format), variant, std::move(rule),
               level, [target, write = std::move(write)](Builder& b) { write(b, target); });
}

void Family::add_to(Catalogue& catalogue) {
    auto group = std::make_unique<host::HostGroup>(std::move(cases_));
    group->weight = 2;
    cases_.clear();
    catalogue.add(std::move(group));
}

std::vector<Target> targets_of(const ImageType& type, std::string_view verb) {
    std::vector<Target> targets;
    for (const ImageFormat& format : all_formats()) {
        if (!can_hold(type, format)) continue;
        targets.push_back({&type, &format, format.colour_type()});
        // read_imageh is undefined for floats.
        if (format.colour_type() == Type::Float && !format.is_depth() &&
            (verb == "write" || format.type != CL_FLOAT))
            targets.push_back({&type, &format, Type::Half});
    }
    return targets;
}

Target plain_target(const ImageType& type, Type colour) {
    const cl_channel_type whole = colour == Type::Int ? CL_SIGNED_INT8 : CL_UNSIGNED_INT8;
    return {&type, find_format(CL_RGBA, is_floating(colour) ? CL_UNORM_INT8 : whole), colour};
}

bool is_prominent(const Target& target) {
    const bool is_2d = target.type->code == CL_MEM_OBJECT_IMAGE2D;
    const bool is_rgba = target.format->order == CL_RGBA;
    return target.colour == Type::Half ? is_2d && is_rgba : is_2d || is_rgba || target.format->is_depth();
}

Level level_of(const Target& target) {
    const bool is_rgba = target.format->order == CL_RGBA;
    if (target.colour == Type::Half)
        return is_rgba || target.type->code == CL_MEM_OBJECT_IMAGE2D ? Level::Quick : Level::Full;
    return is_rgba && target.type->code == CL_MEM_OBJECT_IMAGE2D ? Level::Smoke : Level::Quick;
}

Level level_of_all_codes(const Target& target) {
    return target.type->code == CL_MEM_OBJECT_IMAGE2D && is_prominent(target) ? Level::Quick : Level::Full;
}

void for_each_largest_image(Builder& b, const Target& target,
                            const std::function<void(const Image&)>& check) {
    const ImageType& type = *target.type;
    // Only a 1D buffer image comes near this.
    const size_t most_bytes =
        std::min<size_t>(b.capabilities().allocation_bytes, b.level > Level::Quick ? 1 << 28 : 1 << 24);
    for (unsigned axis = 0; axis < type.axes(); ++axis) {
        b.scenario([&] {
            Extent extent = {3, 2, 2};
            std::fill(extent.begin() + type.axes(), extent.end(), 1);
            extent.at(axis) = 1;
            const size_t across = extent[0] * extent[1] * extent[2] * target.format->bytes;
            extent.at(axis) = std::clamp<size_t>(type.limits(b).at(axis), 1, most_bytes / across);
            check(random_image(type, *target.format, extent, Texels::Tame, b.random));
        });
    }
}

}  // namespace images

void add_images(Catalogue& catalogue) {
    for (const auto add : {images::add_reads, images::add_writes, images::add_queries, images::add_arguments,
                           images::add_mipmaps})
        add(catalogue);
}

}  // namespace clcheck
