#pragma once

#include <array>

#include "test_conformance/objects/objects.hpp"

// What the files of this suite share.
namespace clcheck::builds {

using namespace host;
using objects::complete;
using objects::sub_buffer;

using Words = std::vector<uint32_t>;
using Names = std::vector<std::string>;
using Sizes = std::array<uint64_t, 3>;

void add_sources(Api& api);
void add_options(Api& api);
void add_building(Api& api);
void add_linking(Api& api);
void add_binaries(Api& api);
void add_built_in_kernels(Api& api);
void add_modules(Api& api);
void add_program_queries(Api& api);
void add_caches(Api& api);
void add_sub_devices(Api& api);
void add_kernel_objects(Api& api);
void add_lifetimes(Api& api);
void add_kernel_queries(Api& api);
void add_sub_group_queries(Api& api);
void add_suggested_sizes(Api& api);
void add_argument_queries(Api& api);
void add_arguments(Api& api);
void add_argument_histories(Api& api);
void add_geometry(Api& api);
void add_launch_errors(Api& api);
void add_native_kernels(Api& api);

// Declaring cases

// The cost of a case that builds a program of its own.
constexpr float a_build = 16;

// An error case with no valid call before it, for where that would take a build or cannot succeed.
HostCase& refuses(Api& api, std::string_view function, const Codes& codes, std::string_view situation,
                  const MakeCall& make);
// For a query of one scalar.
Described::Check answer_is(const Value& right);

// Programs

// The kernel `answer`, which stores the value of each expression.
std::string answer_source(const Names& expressions);
// A built program, shared by the pack, whose `answer` gives `plain_answer`.
Value plain_program(Builder& b);
std::string plain_source();
constexpr uint32_t plain_answer = 1234567;
constexpr const char* broken_source = "kernel void answer(global uint* out) {\n    out[0] = undeclared;\n}\n";

Value unbuilt(Builder& b, const std::string& source);
// Likewise, but skips the case on a device without a compiler.
Value buildable(Builder& b, const std::string& source);
Value built(Builder& b, const std::string& source, const Value& options = {});
struct Header {
    std::string name;
    std::string source;
};
Value compiled(Builder& b, const std::string& source, const Value& options = {},
               const std::vector<Header>& headers = {});
Value linked(Builder& b, const Values& inputs, const Value& options = {});

// It ends before a page that cannot be touched.
Answer binary_of(Builder& b, const Value& program);
// `binary` is overwritten right after the call.
Value loaded(Builder& b, const Answer& binary);

Value build_status(Builder& b, const Value& program);
void expect_state(Builder& b, const Value& program, cl_build_status status, cl_program_binary_type type);
void expect_options(Builder& b, const Value& program, const std::string& options);
void expect_kernels(Builder& b, const Value& program, const Names& names);
// Runs the kernel `answer`, and releases it.
void expect_answer(Builder& b, const Value& program, const Words& words, const std::string& about);

// Launches and their results

Bytes bytes_of(const Words& words);
Value buffer_of(Builder& b, const Words& words);
Value zeroed_buffer(Builder& b, size_t size);
Value small_image(Builder& b, cl_mem_flags flags);
// Of a sub-buffer's origin, in bytes.
size_t alignment_of(const Builder& b);
// Blocks, and gives the host's copy.
Value read(Builder& b, const Value& buffer, size_t size);
void expect_words(Builder& b, const Value& buffer, const Words& words, const std::string& about);
void launch_one(Builder& b, const Value& kernel, const Values& waits = {});
Value group_limit(Builder& b, const Value& kernel);
Value local_bytes(Builder& b, const Value& kernel);
// Skips the case where the device or the kernel allows no such work-group.
void need_group(Builder& b, const Value& kernel, const Sizes& local);
Value smaller(const Value& one, const Value& other);
// "-cl-std=CL1.2" for 120.
std::string language_option(int version);

}  // namespace clcheck::builds
