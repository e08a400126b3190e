#pragma once

#include "test_conformance/objects/objects.hpp"

// What the suites share whose host cases judge kernels, such as `pipes`, `device_enqueue` and `clocks`.
namespace clcheck::objects {

// Host cases whose function is a built-in. They may share a pack, and so its programs.
class BuiltinCases {
  public:
    // `anchor` is the built-ins' section in the specification of OpenCL C.
    BuiltinCases(std::string suite, std::string anchor)
        : suite_(std::move(suite)), anchor_(std::move(anchor)) {}

    HostCase& add(std::string_view builtin, std::string_view subject, std::string_view situation,
                  std::string rule, std::function<void(Builder&)> write);
    void add_to(Catalogue& catalogue);

  private:
    std::string suite_;
    std::string anchor_;
    std::vector<HostCase> cases_;
};

// A type of OpenCL C whose values are moved about, and never computed with.
struct Cargo {
    std::string name;
    // The types of one batch share a program.
    std::string batch;
    Type element;
    size_t size;
    // The bytes after these are padding.
    size_t used;
    // Of a struct.
    std::string members{};
};

// Every scalar and vector type, and some structs.
const std::vector<Cargo>& cargoes();
const Cargo& cargo_named(std::string_view name);
// The code once for each type of that one's batch, which stands for $T in it.
std::string for_batch_of(const Builder& b, const Cargo& cargo, std::string_view code);
// Holds no NaN and no subnormal, which a copy might change.
Content new_values(Builder& b, const Cargo& cargo);
void expect_values(Builder& b, const Value& address, const Cargo& cargo, size_t count, const Content& content,
                   const std::string& about);

using Words = std::vector<uint32_t>;
Content content_of(const Words& words);
Value buffer_of(Builder& b, size_t size, const Content& content);
// Blocks, and gives the address of the copy.
Value read_back(Builder& b, const Value& buffer, size_t size);

bool has_sub_groups(const Builder& b);
// From a shared program in the device's newest OpenCL C.
Value newest_kernel(Builder& b, const std::string& source, const std::string& name,
                    const std::string& options = "");
// Handles are passed as what they are, and anything else as a uint.
void set_arguments(Builder& b, const Value& kernel, const Values& arguments);
// The wanted size of a work-group, or the device's largest.
size_t group_size_up_to(const Builder& b, size_t wanted);
// Gives the event. The case is a Skip if the kernel cannot have such work-groups.
Value launch_groups(Builder& b, const Value& kernel, const Values& arguments, size_t groups = 1,
                    size_t group_size = 1, const Values& waits = {});

}  // namespace clcheck::objects
