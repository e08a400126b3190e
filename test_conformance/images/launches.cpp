#include "test_conformance/images/launches.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck::images {
namespace {

using host::Content;
using host::list;

// Only what the device claims is enabled.
std::string pragmas(const Capabilities& device) {
    std::string lines;
    for (const std::string_view extension : {"cl_khr_fp16", "cl_khr_3d_image_writes", "cl_khr_depth_images",
                                             "cl_khr_mipmap_image", "cl_khr_mipmap_image_writes"}) {
        if (device.has(extension)) lines += text("#pragma OPENCL EXTENSION {} : enable\n", extension);
    }
    return lines;
}

// Replaces `word(x)` by x between two texts.
std::string replace_calls(std::string source, const std::string& word, std::string_view before,
                          std::string_view after) {
    for (size_t start = 0; (start = source.find(word + "(")) != std::string::npos;) {
        size_t end = start + word.size();
        for (int depth = 0; (depth += (source[end] == '(') - (source[end] == ')')) > 0;) ++end;
        source.replace(end, 1, after);
        source.replace(start, word.size() + 1, before);
    }
    return source;
}

Value buffer_of(Builder& b, const Value& memory, size_t size, cl_mem_flags flags) {
    return b.call("clCreateBuffer", {b.context(), flags | CL_MEM_COPY_HOST_PTR, size, memory});
}

Value memory_with(Builder& b, size_t size, const Content& content) {
    Value memory = b.memory(size);
    b.store(memory, size, content);
    return memory;
}

// What stays of it shows a result that was never written.
Content filler() { return Content::repeating({0xda}); }

}  // namespace

std::string Target::function(std::string_view verb) const {
    return text("{}_image{}", verb, function_suffix(colour));
}

std::vector<Target> Target::siblings() const {
    if (colour == Type::Half || format->is_depth()) return {*this};
    return {{type, format, Type::Float}, {type, format, Type::Int}, {type, format, Type::UInt}};
}

std::string Target::fill_in(std::string_view source) const {
    constexpr std::array swizzles = {".x", ".xy", ""};
    std::string code =
        replace_all(source, "$IMAGE", text("{}{}_t", type->name, format->is_depth() ? "_depth" : ""));
    code = replace_all(replace_all(code, "$F", function_suffix(colour)), "$LANES",
                       swizzles.at(type->axes() - 1));
    if (format->is_depth())
        return replace_calls(replace_calls(code, "$WORDS", "(uint4)(as_uint(", "))"), "$COLOUR", "as_float(",
                             ".x)");
    if (colour == Type::Half)
        return replace_calls(replace_calls(code, "$WORDS", "convert_uint4(as_ushort4(", "))"), "$COLOUR",
                             "as_half4(convert_ushort4(", "))");
    return replace_calls(replace_calls(code, "$WORDS", "as_uint4(", ")"), "$COLOUR",
                         text("as_{}4(", name_of(colour)), ")");
}

bool has_access(const Builder& b, const ImageType& type, cl_mem_flags access) {
    const Capabilities& device = b.capabilities();
    if (access == CL_MEM_READ_ONLY) return true;
    const bool has_all = device.language == 200;
    if (type.dimensions == 3 && !has_all && !device.has("cl_khr_3d_image_writes") &&
        !device.has("__opencl_c_3d_image_writes"))
        return false;
    return access == CL_MEM_WRITE_ONLY || has_all || device.has("__opencl_c_read_write_images");
}

std::string_view qualifier_of(cl_mem_flags access) {
    if (access == CL_MEM_READ_ONLY) return "read_only";
    return access == CL_MEM_WRITE_ONLY ? "write_only" : "read_write";
}

void need_target(Builder& b, const Target& target, cl_mem_flags access) {
    const ImageFormat& format = *target.format;
    need_images(b);
    if (target.colour == Type::Half) b.need("cl_khr_fp16");
    if (format.is_depth() && b.capabilities().language < 200) b.need("cl_khr_depth_images");
    b.need(has_access(b, *target.type, access),
           text("{} {}images", qualifier_of(access), target.type->dimensions == 3 ? "3D " : ""));
    if (format.is_srgb() && access != CL_MEM_READ_ONLY) b.need("cl_khr_srgb_image_writes");
    need_format(b, *target.type, format, access);
    if (!format.has_unclear_size()) return;
    const Image sample = random_image(*target.type, format, {1, 1, 1}, Texels::Tame, b.random);
    b.scope([&] {
        const Value made = create_image(b, sample, access);
        b.assume(b.info("size_t", "clGetImageInfo", {made, CL_IMAGE_ELEMENT_SIZE}) == format.bytes,
                 "the usual size of a texel in a channel order with an x");
    });
}

Value kernel_of(Builder& b, const std::string& source, const std::string& name) {
    const Capabilities& device = b.capabilities();
    const Value program = b.program(pragmas(device) + source, "-cl-std=CL" + version_name(device.language));
    return b.call("clCreateKernel", {program, name});
}

Value kernel_for(Builder& b, const Target& target, std::string_view source, std::string_view name) {
    std::string kernels;
    for (const Target& sibling : target.siblings()) kernels += sibling.fill_in(source);
    return kernel_of(b, kernels, target.fill_in(name));
}

Value create_image(Builder& b, const Image& image, cl_mem_flags access, const std::vector<Position>& texels) {
    constexpr size_t short_bytes = 1024;
    // A driver that gives an x room of its own reads further.
    const size_t room = image.bytes() * (image.format->has_unclear_size() ? 2 : 1);
    const Value memory = b.memory(room);
    if (texels.empty() || image.cycle->size() <= short_bytes) {
        b.store(memory, image.bytes(), {0, image.cycle});
    } else {
        for (const Position& position : texels) {
            if (!image.holds(position)) continue;
            const size_t index = image.index_of(position);
            b.store(memory + index * image.format->bytes, image.format->bytes,
                    Content::repeating({image.texel(index), image.texel(index) + image.format->bytes}));
        }
    }
    const cl_mem_flags flags = access == CL_MEM_KERNEL_READ_AND_WRITE ? CL_MEM_READ_WRITE : access;
    Descriptor descriptor = Descriptor::of(*image.type, image.extent);
    const bool is_buffer = image.type->is_buffer();
    if (is_buffer) descriptor.memory_object = buffer_of(b, memory, room, flags);
    return b.call("clCreateImage", {b.context(), is_buffer ? flags : flags | CL_MEM_COPY_HOST_PTR,
                                    format_argument(b, image.format->order, image.format->type),
                                    descriptor_argument(b, descriptor), is_buffer ? Value() : memory});
}

Value read_back(Builder& b, const Value& made, const Image& image) {
    Value memory = memory_with(b, image.bytes(), filler());
    const auto [width, height, depth] = image.extent;
    b.call("clEnqueueReadImage",
           {b.queue(), made, CL_TRUE, list({0, 0, 0}), list({width, height, depth}), 0, 0, memory});
    return memory;
}

Value read_back(Builder& b, const Value& buffer, size_t size) {
    Value memory = memory_with(b, size, filler());
    b.call("clEnqueueReadBuffer", {b.queue(), buffer, CL_TRUE, 0, size, memory});
    return memory;
}

Value create_sampler(Builder& b, const Sampler& sampler) {
    return b.call("clCreateSampler",
                  {b.context(), sampler.is_normalised, sampler.addressing, sampler.filter});
}

Value input_buffer(Builder& b, const std::vector<Coordinate>& vectors) {
    const auto* first = reinterpret_cast<const uint8_t*>(vectors.data());
    const size_t size = vectors.size() * sizeof(Coordinate);
    return buffer_of(b, memory_with(b, size, Content::repeating({first, first + size})), size,
                     CL_MEM_READ_ONLY);
}

Value result_buffer(Builder& b, size_t vectors) {
    const size_t size = vectors * sizeof(Colour);
    return buffer_of(b, memory_with(b, size, filler()), size, CL_MEM_READ_WRITE);
}

size_t local_size(const Builder& b) {
    return std::min<size_t>({16, b.capabilities().max_group_size, b.capabilities().max_item_sizes.at(0)});
}

void launch(Builder& b, const Value& kernel, const Values& arguments, size_t count) {
    unsigned index = 0;
    for (const Value& argument : arguments)
        b.set_argument(kernel, index++, argument->type.empty() ? "cl_int" : argument->type, argument);
    b.set_argument(kernel, index, "cl_int", count);
    const size_t local = local_size(b);
    b.call("clEnqueueNDRangeKernel",
           {b.queue(), kernel, 1, nullptr, list({aligned(count, local)}), list({local})});
}

std::vector<Lookup> lookups_of(const Builder& b, const std::vector<Coordinate>& coordinates) {
    std::vector<Lookup> lookups;
    for (size_t item = 0; item < coordinates.size(); ++item) {
        if (b.items.holds(item)) lookups.push_back({coordinates[item], item});
    }
    return lookups;
}

std::vector<Write> writes_of(const Builder& b, const std::vector<Position>& positions,
                             const std::vector<Colour>& colours) {
    std::vector<Write> writes;
    for (size_t item = 0; item < positions.size(); ++item) {
        if (b.items.holds(item)) writes.push_back({positions[item], colours.at(item), item});
    }
    return writes;
}

Value coordinate_buffer(Builder& b, const std::vector<Lookup>& lookups) {
    std::vector<Coordinate> coordinates;
    for (const Lookup& lookup : lookups) coordinates.push_back(lookup.coordinate);
    return input_buffer(b, coordinates);
}

Values write_buffers(Builder& b, const ImageType& type, const std::vector<Write>& writes) {
    std::vector<Coordinate> coordinates;
    std::vector<Colour> colours;
    for (const Write& write : writes) {
        // The junk must not depend on which items a reproducer keeps.
        Random junk(write.item, "junk");
        coordinates.push_back(coordinate_of(type, write.position, junk));
        colours.push_back(write.colour);
    }
    return {input_buffer(b, coordinates), input_buffer(b, colours)};
}

Reading reading_of(const Builder& b, const Target& target, std::optional<Sampler> sampler,
                   bool has_integer_coordinates) {
    return {target.colour, sampler, has_integer_coordinates, b.capabilities().embedded};
}

void check_reads(Builder& b, const Value& kernel, const Image& image, const Reading& reading,
                 const std::vector<Coordinate>& coordinates, const Values& arguments) {
    std::vector<Lookup> lookups = lookups_of(b, coordinates);
    if (lookups.empty()) return;
    ReadOracle oracle(image, reading);
    const bool needs_few = lookups.size() == 1 && !reading.sampler;
    const Value results = result_buffer(b, lookups.size());
    Values all = {
        create_image(b, image, CL_MEM_READ_ONLY,
                     needs_few ? oracle.texels_involved(lookups[0].coordinate) : std::vector<Position>())};
    all.insert(all.end(), arguments.begin(), arguments.end());
    all.insert(all.end(), {coordinate_buffer(b, lookups), results});
    launch(b, kernel, all, lookups.size());
    const Value memory = read_back(b, results, lookups.size() * sizeof(Colour));
    b.expect_results(memory, examiner_of_reads(std::move(oracle), std::move(lookups)));
}

}  // namespace clcheck::images
