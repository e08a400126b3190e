// The other ways in which images and samplers reach a built-in: declared in the source, passed through
// functions, and many in one kernel.
#include <algorithm>

#include "harness/base/text.hpp"
#include "test_conformance/images/parts.hpp"

namespace clcheck::images {
namespace {

enum class Declaration : uint8_t { ProgramScope, KernelScope, Literal };

std::string literal_of(const Sampler& sampler) {
    const auto in_kernels = [](std::string_view type, cl_uint constant) {
        return "CLK" + host::constant_name(type, constant).substr(2);
    };
    return text("CLK_NORMALIZED_COORDS_{} | {} | {}", sampler.is_normalised ? "TRUE" : "FALSE",
                in_kernels("cl_addressing_mode", sampler.addressing),
                in_kernels("cl_filter_mode", sampler.filter));
}

std::vector<Sampler> samplers_for(Type colour) {
    std::vector<Sampler> samplers = all_samplers();
    std::erase_if(samplers, [&](const Sampler& each) { return each.is_linear() && !is_floating(colour); });
    return samplers;
}

// The samplers of one image in one kernel must agree on whether they are normalised.
std::string declaring_source(const std::vector<Sampler>& samplers, Declaration declaration) {
    std::string outside;
    std::string kernels;
    for (const bool is_normalised : {false, true}) {
        std::string inside;
        std::string cases;
        for (size_t index = 0; index < samplers.size(); ++index) {
            if (samplers[index].is_normalised != is_normalised) continue;
            const std::string literal = literal_of(samplers[index]);
            if (declaration == Declaration::ProgramScope)
                outside += text("{} sampler_t sampler{} = {};\n", index % 2 == 0 ? "constant" : "const",
                                index, literal);
            if (declaration == Declaration::KernelScope)
                inside += text("    const sampler_t sampler{} = {};\n", index, literal);
            cases += text(
                "    if (choice == {})\n        results[i] = $WORDS(read_image$F(image, {}, at$LANES));\n",
                index, declaration == Declaration::Literal ? literal : text("sampler{}", index));
        }
        kernels += text(R"(
kernel void sample_{}(read_only $IMAGE image, int choice, global const float4* coordinates,
                      global uint4* results, int count) {{
{}    const int i = get_global_id(0);
    if (i >= count) return;
    const float4 at = coordinates[i];
{}}}
)",
                        is_normalised ? "normalised" : "unnormalised", inside, cases);
    }
    return outside + kernels;
}

Image sample_image(Builder& b, const Target& target) {
    const Extent extent = small_extents(*target.type, Level::Smoke, b.random).front();
    return random_image(*target.type, *target.format, extent, Texels::Tame, b.random);
}

// `run` gets the sampler's place in the list, and gives the kernel and its one argument after the image.
void check_each_sampler(Builder& b, const Target& target,
                        const std::function<Values(size_t, const Sampler&)>& run) {
    need_target(b, target, CL_MEM_READ_ONLY);
    b.queue();
    const std::vector<Sampler> samplers = samplers_for(target.colour);
    for (size_t index = 0; index < samplers.size(); ++index) {
        b.scenario([&] {
            const Image image = sample_image(b, target);
            const Reading reading = reading_of(b, target, samplers[index], false);
            const Values call = run(index, samplers[index]);
            check_reads(b, call[0], image, reading, coordinates_for(image, reading, 96, b.random), {call[1]});
        });
    }
}

void write_declared(Builder& b, const Target& target, Declaration declaration) {
    need_images(b);
    b.need(b.number(CL_DEVICE_MAX_SAMPLERS) >= 16, "16 samplers");
    const std::string source = target.fill_in(declaring_source(samplers_for(target.colour), declaration));
    check_each_sampler(b, target, [&](size_t index, const Sampler& sampler) {
        return Values{
            kernel_of(b, source, sampler.is_normalised ? "sample_normalised" : "sample_unnormalised"), index};
    });
}

constexpr std::string_view passing_source = R"(
__attribute__((noinline)) uint4 inner(float4 at, sampler_t sampler, read_only $IMAGE image) {
    return $WORDS(read_image$F(image, sampler, at$LANES));
}
uint4 outer(read_only $IMAGE image, sampler_t sampler, float4 at) { return inner(at, sampler, image); }
kernel void pass_on(read_only $IMAGE image, sampler_t sampler, global const float4* coordinates,
                    global uint4* results, int count) {
    const int i = get_global_id(0);
    if (i < count) results[i] = outer(image, sampler, coordinates[i]);
}
)";

void write_passed(Builder& b, const Target& target) {
    check_each_sampler(b, target, [&](size_t /*index*/, const Sampler& sampler) {
        return Values{kernel_of(b, target.fill_in(passing_source), "pass_on"), create_sampler(b, sampler)};
    });
}

// Of several types and formats, which do not depend on the seed, as the program does not.
std::vector<Target> mixed_targets(Builder& b, Type colour, cl_mem_flags access, size_t count) {
    std::vector<Target> listed;
    for (const ImageType& type : all_image_types) {
        if (type.is_buffer() || !has_access(b, type, access)) continue;
        for (const ImageFormat* format : listed_formats(b, type, access)) {
            if (format->order == CL_RGBA && format->colour_type() == colour &&
                format->has_stated_conversion())
                listed.push_back({&type, format, colour});
        }
    }
    b.need(!listed.empty() && count > 0, "an image format with four channels");
    Random order(0, "mixed targets");
    order.shuffle(listed);
    std::vector<Target> targets;
    while (targets.size() < count) targets.push_back(listed[targets.size() % listed.size()]);
    return targets;
}

// The device's limit at `full`. An argument takes no more room than a pointer.
size_t argument_count(const Builder& b, cl_device_info limit, size_t at_quick, size_t others) {
    const size_t room = b.capabilities().parameter_bytes / (b.capabilities().address_bits / 8);
    return std::min<size_t>(
        {b.number(limit), b.level > Level::Quick ? 128 : at_quick, room - std::min(room, others)});
}

void write_many_reads(Builder& b, Type colour) {
    constexpr size_t lookups_each = 32;
    need_images(b);
    // A border colour may take further samplers of the driver's own, and an embedded device filters no
    // floats.
    std::vector<Sampler> samplers = samplers_for(b.capabilities().embedded ? Type::Int : colour);
    std::erase_if(samplers, [](const Sampler& each) { return each.addressing == CL_ADDRESS_CLAMP; });
    samplers.resize(std::clamp<size_t>(b.number(CL_DEVICE_MAX_SAMPLERS), 1, samplers.size()));
    const std::vector<Target> targets =
        mixed_targets(b, colour, CL_MEM_READ_ONLY,
                      argument_count(b, CL_DEVICE_MAX_READ_IMAGE_ARGS, 12, samplers.size() + 3));
    std::string parameters;
    std::string statements;
    Values arguments;
    std::vector<Coordinate> coordinates;
    std::vector<std::shared_ptr<const host::Examiner>> examiners;
    for (size_t index = 0; index < targets.size(); ++index) {
        const Target& target = targets[index];
        const size_t choice = index % samplers.size();
        parameters += target.fill_in(text("read_only $IMAGE image{},\n    ", index));
        statements +=
            target.fill_in(text("    results[{0} + i] = $WORDS(read_image$F(image{1}, sampler{2}, "
                                "coordinates[{0} + i]$LANES));\n",
                                index * lookups_each, index, choice));
        const Image image = sample_image(b, target);
        const Reading reading = reading_of(b, target, samplers[choice], false);
        std::vector<Lookup> lookups;
        for (const Coordinate& each : coordinates_for(image, reading, lookups_each, b.random)) {
            coordinates.push_back(each);
            lookups.push_back({each, 0});
        }
        arguments.push_back(create_image(b, image, CL_MEM_READ_ONLY));
        examiners.push_back(examiner_of_reads({image, reading}, std::move(lookups)));
    }
    for (size_t index = 0; index < samplers.size(); ++index) {
        parameters += text("sampler_t sampler{}, ", index);
        arguments.push_back(create_sampler(b, samplers[index]));
    }
    const Value results = result_buffer(b, coordinates.size());
    arguments.insert(arguments.end(), {input_buffer(b, coordinates), results});
    const std::string source = text(
        "kernel void read_many({}\n    global const float4* coordinates, global uint4* results, int count) "
        "{{\n"
        "    const int i = get_global_id(0);\n    if (i >= count) return;\n{}}}\n",
        parameters, statements);
    launch(b, kernel_of(b, source, "read_many"), arguments, lookups_each);
    const Value memory = read_back(b, results, coordinates.size() * sizeof(Colour));
    for (size_t index = 0; index < examiners.size(); ++index)
        b.expect_results(memory + index * lookups_each * sizeof(Colour), examiners[index]);
}

// Each write goes through a function.
void write_many_writes(Builder& b, Type colour) {
    constexpr size_t writes_each = 4;
    need_images(b);
    const std::vector<Target> targets =
        mixed_targets(b, colour, CL_MEM_WRITE_ONLY, argument_count(b, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 8, 3));
    std::set<std::string> functions;
    std::string parameters;
    std::string statements;
    Values arguments;
    std::vector<Coordinate> coordinates;
    std::vector<Colour> colours;
    std::vector<std::pair<Image, std::vector<Write>>> written;
    for (size_t index = 0; index < targets.size(); ++index) {
        const Target& target = targets[index];
        functions.insert(
            target.fill_in("void put_$IMAGE(int4 at, uint4 words, write_only $IMAGE image) {\n"
                           "    write_image$F(image, at$LANES, $COLOUR(words));\n}\n"));
        parameters += target.fill_in(text("write_only $IMAGE image{},\n    ", index));
        statements +=
            target.fill_in(text("    put_$IMAGE(coordinates[{0} + i], colours[{0} + i], image{1});\n",
                                index * writes_each, index));
        auto& [image, writes] = written.emplace_back(sample_image(b, target), std::vector<Write>());
        for (const Position& position : some_positions(image, writes_each, b.random)) {
            coordinates.push_back(coordinate_of(*target.type, position, b.random));
            colours.push_back(some_colours(*target.format, colour, 1, b.random).front());
            writes.push_back({position, colours.back(), 0});
        }
        arguments.push_back(create_image(b, image, CL_MEM_WRITE_ONLY));
    }
    arguments.insert(arguments.end(), {input_buffer(b, coordinates), input_buffer(b, colours)});
    const std::string source = text(
        "{}kernel void write_many({}global const int4* coordinates, global const uint4* colours, int count) "
        "{{\n"
        "    const int i = get_global_id(0);\n    if (i >= count) return;\n{}}}\n",
        join({functions.begin(), functions.end()}, ""), parameters, statements);
    launch(b, kernel_of(b, source, "write_many"), arguments, writes_each);
    for (size_t index = 0; index < written.size(); ++index) {
        const auto& [image, writes] = written[index];
        b.expect_results(read_back(b, arguments[index], image), examiner_of_writes(image, colour, writes));
    }
}

}  // namespace

void add_arguments(Catalogue& catalogue) {
    // Each of these builds a program of its own.
    constexpr float cost = 12;
    Family family;
    for (const Type colour : {Type::Float, Type::Int, Type::UInt}) {
        for (const ImageType& type : all_image_types) {
            if (type.is_buffer()) continue;
            const Target target = plain_target(type, colour);
            const auto add = [&](std::string_view variant, Type quick_colour, cl_mem_object_type quick_type,
                                 std::function<void(Builder&, const Target&)> write) -> host::HostCase& {
                const Level level =
                    colour == quick_colour && type.code == quick_type ? Level::Quick : Level::Full;
                return family.add("read", target, variant, sampling_rule, level, std::move(write))
                    .costs(cost);
            };
            const auto declared = [](Declaration declaration) {
                return [declaration](Builder& b, const Target& own) { write_declared(b, own, declaration); };
            };
            add("samplers_in_program_scope", Type::Float, CL_MEM_OBJECT_IMAGE2D,
                declared(Declaration::ProgramScope));
            add("samplers_in_kernel_scope", Type::UInt, CL_MEM_OBJECT_IMAGE3D,
                declared(Declaration::KernelScope));
            add("samplers_as_literals", Type::Int, CL_MEM_OBJECT_IMAGE2D_ARRAY,
                declared(Declaration::Literal))
                .only_warns("the specification names no sampler that is neither an argument nor a variable");
            add("passed_to_functions", Type::Float, CL_MEM_OBJECT_IMAGE2D, write_passed);
        }
        const Target any = plain_target(all_image_types[0], colour);
        family
            .add(any.function("read"), "mixed_images", "many_in_one_kernel", sampling_rule,
                 colour == Type::UInt ? Level::Quick : Level::Full,
                 [colour](Builder& b) { write_many_reads(b, colour); })
            .costs(cost);
        family
            .add(any.function("write"), "mixed_images", "many_in_one_kernel", writing_rule,
                 colour == Type::UInt ? Level::Quick : Level::Full,
                 [colour](Builder& b) { write_many_writes(b, colour); })
            .costs(cost);
    }
    family.add_to(catalogue);
}

}  // namespace clcheck::images
