#pragma once

#include "test_conformance/images/inputs.hpp"

// The source and the calls that the cases of `images` share.
namespace clcheck::images {

using host::Builder;
using host::Value;
using host::Values;

// What a case is about.
struct Target {
    const ImageType* type;
    const ImageFormat* format;
    // Of the function's colours: Float, Half, Int or UInt.
    Type colour;

    std::string function(std::string_view verb) const;
    // Those whose kernels share a program with this one's. Halves and depth have programs of their own, as
    // a driver may lack them.
    std::vector<Target> siblings() const;
    // Replaces these words. $IMAGE is the image's type, $F the functions' suffix, and $LANES the swizzle that
    // takes a coordinate from four lanes. $WORDS(x) makes a uint4 of a colour, and $COLOUR(x) a colour of
    // one.
    std::string fill_in(std::string_view source) const;
};

// Throws Lacks unless kernels can have such an image with this access, which is as for `is_listed`.
void need_target(Builder& b, const Target& target, cl_mem_flags access);
bool has_access(const Builder& b, const ImageType& type, cl_mem_flags access);
// "read_only".
std::string_view qualifier_of(cl_mem_flags access);

// From a program that the cases of a pack share. It is built for the device's newest OpenCL C.
Value kernel_of(Builder& b, const std::string& source, const std::string& name);
// The source has one kernel, with $F in its name. The program has it for each sibling.
Value kernel_for(Builder& b, const Target& target, std::string_view source, std::string_view name);

// If `texels` is given, the others may be left 0. That keeps a reproducer short.
Value create_image(Builder& b, const Image& image, cl_mem_flags access,
                   const std::vector<Position>& texels = {});
// These give host memory with the content.
Value read_back(Builder& b, const Value& made, const Image& image);
Value read_back(Builder& b, const Value& buffer, size_t size);

Value create_sampler(Builder& b, const Sampler& sampler);
// A buffer of uint4s.
Value input_buffer(Builder& b, const std::vector<Coordinate>& vectors);
Value result_buffer(Builder& b, size_t vectors);

// Numbers are passed as ints. The kernel takes `count` after the arguments, as the launch may have more
// work-items: all launches have one local size, since some drivers compile a kernel again for each.
void launch(Builder& b, const Value& kernel, const Values& arguments, size_t count);
size_t local_size(const Builder& b);

// Those in the builder's window of items.
std::vector<Lookup> lookups_of(const Builder& b, const std::vector<Coordinate>& coordinates);
std::vector<Write> writes_of(const Builder& b, const std::vector<Position>& positions,
                             const std::vector<Colour>& colours);
Value coordinate_buffer(Builder& b, const std::vector<Lookup>& lookups);
// The buffers of their coordinates and of their colours.
Values write_buffers(Builder& b, const ImageType& type, const std::vector<Write>& writes);

Reading reading_of(const Builder& b, const Target& target, std::optional<Sampler> sampler,
                   bool has_integer_coordinates);
// Runs a kernel that takes the image, `arguments`, the coordinates and the results, and judges those.
void check_reads(Builder& b, const Value& kernel, const Image& image, const Reading& reading,
                 const std::vector<Coordinate>& coordinates, const Values& arguments);

}  // namespace clcheck::images
