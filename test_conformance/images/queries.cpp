// get_image_width and the other queries, for each type of image and each access qualifier.
#include <algorithm>

#include "harness/base/text.hpp"
#include "test_conformance/images/parts.hpp"

namespace clcheck::images {
namespace {

// One for each lane of a result.
using Answers = std::vector<size_t>;

struct Query {
    std::string_view function;
    // Of each lane of its result.
    std::string_view type;
    // Empty for a type of image that does not have the query.
    Answers (*answers)(const Image&);

    bool is_about_format() const { return type != "cl_int"; }
};

Answers size_along(const Image& image, bool has_axis, unsigned axis) {
    return has_axis ? Answers{image.extent.at(axis)} : Answers();
}

constexpr std::array<Query, 7> queries = {
    {{"get_image_width", "cl_int", [](const Image& image) { return size_along(image, true, 0); }},
     {"get_image_height", "cl_int",
      [](const Image& image) { return size_along(image, image.type->dimensions > 1, 1); }},
     {"get_image_depth", "cl_int",
      [](const Image& image) { return size_along(image, image.type->dimensions > 2, 2); }},
     {"get_image_array_size", "cl_int",
      [](const Image& image) { return size_along(image, image.type->is_array, image.type->dimensions); }},
     {"get_image_dim", "cl_int",
      [](const Image& image) {
          const auto [width, height, depth] = image.extent;
          if (image.type->dimensions == 1) return Answers();
          return image.type->dimensions == 2 ? Answers{width, height} : Answers{width, height, depth, 0};
      }},
     {"get_image_channel_order", "cl_channel_order",
      [](const Image& image) { return Answers{image.format->order}; }},
     {"get_image_channel_data_type", "cl_channel_type",
      [](const Image& image) { return Answers{image.format->type}; }}}};

Answers answers_for(const Query& query, const Target& target) {
    return query.answers({target.type, target.format, {1, 1, 1}, {}});
}

// An access qualifier, and the formats for it that the device's OpenCL C has names for.
struct Access {
    cl_mem_flags flags;
    std::vector<const ImageFormat*> formats;
};

std::vector<Access> accesses_for(const Builder& b, const Target& target) {
    const int language = b.capabilities().language;
    std::vector<Access> accesses;
    for (const cl_mem_flags flags : {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_KERNEL_READ_AND_WRITE}) {
        if (!has_access(b, *target.type, flags)) continue;
        std::vector<const ImageFormat*> formats = listed_formats(b, *target.type, flags);
        std::erase_if(formats, [&](const ImageFormat* format) {
            return format->is_depth() != target.format->is_depth() ||
                   (language < 200 && (format->is_srgb() || format->order == CL_ABGR)) ||
                   (language < 300 && format->type == CL_UNORM_INT_101010_2);
        });
        if (!formats.empty()) accesses.push_back({flags, std::move(formats)});
    }
    return accesses;
}

// A CLK_ constant need not have the value of its CL_ twin, so the kernel translates its answer.
std::string translation(const Query& query, const Target& target, const Access& access) {
    std::set<size_t> constants;
    for (const ImageFormat* format : access.formats)
        constants.insert(answers_for(query, {target.type, format, target.colour}).front());
    std::string expression;
    for (const size_t each : constants)
        expression += text("answer == CLK{} ? {:#x} : ",
                           host::constant_name(query.type, static_cast<int64_t>(each)).substr(2), each);
    return expression + "-answer";
}

// Each query has a kernel, with an image and four results for each access qualifier.
std::string source_of_queries(const Target& target, const std::vector<Access>& accesses) {
    std::string source;
    for (const Query& query : queries) {
        const size_t lanes = answers_for(query, target).size();
        if (lanes == 0) continue;
        std::string parameters;
        std::string statements;
        for (size_t index = 0; index < accesses.size(); ++index) {
            parameters += text("{} $IMAGE image{}, ", qualifier_of(accesses[index].flags), index);
            const std::string call = text("{}(image{})", query.function, index);
            statements +=
                lanes > 1
                    ? text("    vstore{}({}, 0, results + {});\n", lanes, call, 4 * index)
                    : text("    answer = {};\n    results[{}] = {};\n", call, 4 * index,
                           query.is_about_format() ? translation(query, target, accesses[index]) : "answer");
        }
        source += text(
            "kernel void try_{}({}global int* results, int count) {{\n"
            "    int answer;\n    if (get_global_id(0) >= count) return;\n{}}}\n",
            query.function, parameters, statements);
    }
    return target.fill_in(source);
}

void write_query(Builder& b, const Target& target, const Query& query) {
    need_target(b, target, CL_MEM_READ_ONLY);
    const std::vector<Access> accesses = accesses_for(b, target);
    const Value kernel = kernel_of(b, source_of_queries(target, accesses), text("try_{}", query.function));
    b.queue();
    // Each access goes through its own formats, by turns.
    const auto check = [&](const Extent& extent, std::optional<size_t> turn) {
        std::vector<Image> images;
        Values arguments;
        for (const auto& [flags, formats] : accesses) {
            const bool keeps_format = !turn && std::ranges::count(formats, target.format) > 0;
            const ImageFormat* format =
                keeps_format ? target.format : formats[turn.value_or(0) % formats.size()];
            images.push_back(random_image(*target.type, *format, extent, Texels::Tame, b.random));
            arguments.push_back(create_image(b, images.back(), flags));
        }
        arguments.push_back(result_buffer(b, accesses.size()));
        launch(b, kernel, arguments, 1);
        const Value memory = read_back(b, arguments.back(), accesses.size() * sizeof(Colour));
        for (size_t index = 0; index < images.size(); ++index) {
            const Answers answers = query.answers(images[index]);
            for (size_t lane = 0; lane < answers.size(); ++lane)
                b.expect(host::load(query.type, memory, 4 * index + lane) == answers[lane],
                         text("{}({} {}){}", query.function, qualifier_of(accesses[index].flags),
                              images[index].describe(), answers.size() > 1 ? text(".s{}", lane) : ""));
        }
    };
    const std::vector<Extent> extents = small_extents(*target.type, b.level, b.random);
    if (query.is_about_format()) {
        size_t turns = 0;
        for (const Access& access : accesses) turns = std::max(turns, access.formats.size());
        for (size_t turn = 0; turn < turns; ++turn) b.scenario([&] { check(extents.front(), turn); });
        return;
    }
    for (const Extent& extent : extents) b.scenario([&] { check(extent, {}); });
    if (b.level > Level::Smoke)
        for_each_largest_image(b, target, [&](const Image& image) { check(image.extent, {}); });
}

}  // namespace

const Rule query_rule = {"built-in-image-query-functions", "a query gives what the image was created with"};

void add_queries(Catalogue& catalogue) {
    for (const ImageType& type : all_image_types) {
        Family family;
        std::vector<Target> targets = {plain_target(type, Type::Float)};
        if (type.dimensions == 2) targets.push_back({&type, find_format(CL_DEPTH, CL_FLOAT), Type::Float});
        for (const Target& target : targets) {
            for (const Query& query : queries) {
                if (answers_for(query, target).empty()) continue;
                family.add(query.function, text("{}{}", type.name, target.format->is_depth() ? "_depth" : ""),
                           "each_access", query_rule, level_of(target),
                           [target, &query](Builder& b) { write_query(b, target, query); });
            }
        }
        family.add_to(catalogue);
    }
}

}  // namespace clcheck::images
