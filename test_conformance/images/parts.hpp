#pragma once

#include "harness/host/host_group.hpp"
#include "test_conformance/images/launches.hpp"

namespace clcheck::images {

// Cases that use the same few programs, and so should share a pack.
class Family {
  public:
    host::HostCase& add(std::string_view function, std::string_view subject, std::string_view variant,
                        Rule rule, Level level, std::function<void(Builder&)> write);
    // The function is that of the target and the verb, which is "read" or "write".
    host::HostCase& add(std::string_view verb, const Target& target, std::string_view variant, Rule rule,
                        Level level, std::function<void(Builder&, const Target&)> write);
    void add_to(Catalogue& catalogue);

  private:
    std::vector<host::HostCase> cases_;
};

// Each format that the type can hold, with each function that goes with it.
std::vector<Target> targets_of(const ImageType& type, std::string_view verb);
// Four channels of 8 bits, which every device with images has.
Target plain_target(const ImageType& type, Type colour);
// `quick` gives these all that it has, and the others a sample.
bool is_prominent(const Target& target);
// The level of a case that every target has: a few are in `smoke`.
Level level_of(const Target& target);
// Of a case that goes through all codes of a channel.
Level level_of_all_codes(const Target& target);

// For each axis, an image that has the device's maximum along it and 2 or 3 along the others.
void for_each_largest_image(Builder& b, const Target& target, const std::function<void(const Image&)>& check);

extern const Rule sampling_rule;
extern const Rule writing_rule;
extern const Rule query_rule;

void add_reads(Catalogue& catalogue);
void add_writes(Catalogue& catalogue);
void add_queries(Catalogue& catalogue);
void add_arguments(Catalogue& catalogue);
void add_mipmaps(Catalogue& catalogue);

}  // namespace clcheck::images
