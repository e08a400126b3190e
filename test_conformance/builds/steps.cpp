// The steps that many cases of this suite take.
#include <cstring>

#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {

HostCase& refuses(Api& api, std::string_view function, const Codes& codes, std::string_view situation,
                  const MakeCall& make) {
    const std::string code = code_name(codes.allowed.front());
    return api.add(function, code, situation,
                   text("{} refuses a call with {}: {}", function, code, replace_all(situation, "_", " ")),
                   [=](Builder& b) {
                       const Call call = b.attempt(function, make(b), codes);
                       // A link that has begun may give a program, for its log.
                       if (!call.result.is_null() && !codes.allows(CL_LINK_PROGRAM_FAILURE))
                           b.expect(call.result == nullptr, "what the refused call returns");
                   });
}

Described::Check answer_is(const Value& right) {
    return [right](Builder& b, const Reply& reply) { b.expect(reply.value == right, "the answer"); };
}

std::string answer_source(const Names& expressions) {
    std::string source = "kernel void answer(global uint* out) {\n";
    for (size_t index = 0; index < expressions.size(); ++index)
        source += text("    out[{}] = {};\n", index, expressions[index]);
    return source + "}\n";
}

std::string plain_source() { return answer_source({std::to_string(plain_answer)}); }

Value plain_program(Builder& b) { return b.program(plain_source()); }

Value unbuilt(Builder& b, const std::string& source) {
    return b.call("clCreateProgramWithSource", {b.context(), 1, list({source})});
}

Value buildable(Builder& b, const std::string& source) {
    Builder::need(b.capabilities().has_compiler, "a compiler");
    return unbuilt(b, source);
}

Value built(Builder& b, const std::string& source, const Value& options) {
    Value program = buildable(b, source);
    b.call("clBuildProgram", {program, 0, nullptr, options});
    return program;
}

Value compiled(Builder& b, const std::string& source, const Value& options,
               const std::vector<Header>& headers) {
    Value program = buildable(b, source);
    Values programs;
    Values names;
    for (const Header& header : headers) {
        programs.push_back(unbuilt(b, header.source));
        names.emplace_back(header.name);
    }
    b.call("clCompileProgram",
           {program, 0, nullptr, options, headers.size(), headers.empty() ? Value() : list(programs),
            headers.empty() ? Value() : list(names)});
    for (const Value& header : programs) b.release(header);
    return program;
}

Value linked(Builder& b, const Values& inputs, const Value& options) {
    Builder::need(b.capabilities().has_linker, "a linker");
    return b.call("clLinkProgram", {b.context(), 0, nullptr, options, inputs.size(), list(inputs)});
}

Answer binary_of(Builder& b, const Value& program) {
    const Value size = b.info("size_t", "clGetProgramInfo", {program, CL_PROGRAM_BINARY_SIZES});
    b.require(size > 0 && size < 1 << 28, "the size of the binary");
    const Value bytes = b.memory(size, Allocate::Placement::BeforeGuardPage);
    b.call("clGetProgramInfo", {program, CL_PROGRAM_BINARIES, sizeof(void*), list("void*", {bytes})});
    return {bytes, size};
}

Value loaded(Builder& b, const Answer& binary) {
    const Value status = b.variable("cl_int", 1);
    Value program = b.call(
        "clCreateProgramWithBinary",
        {b.context(), 1, list({b.device()}), list({binary.size}), list({binary.data}), address_of(status)});
    b.store(binary.data, binary.size, b.new_noise());
    b.expect(status == CL_SUCCESS, "binary_status");
    return program;
}

Value build_status(Builder& b, const Value& program) {
    return b.info("cl_build_status", "clGetProgramBuildInfo", {program, b.device(), CL_PROGRAM_BUILD_STATUS});
}

void expect_state(Builder& b, const Value& program, cl_build_status status, cl_program_binary_type type) {
    b.expect(build_status(b, program) == status, "CL_PROGRAM_BUILD_STATUS");
    b.expect(b.info("cl_program_binary_type", "clGetProgramBuildInfo",
                    {program, b.device(), CL_PROGRAM_BINARY_TYPE}) == type,
             "CL_PROGRAM_BINARY_TYPE");
}

void expect_options(Builder& b, const Value& program, const std::string& options) {
    const Value given =
        b.answer("clGetProgramBuildInfo", {program, b.device(), CL_PROGRAM_BUILD_OPTIONS}).data;
    std::string words = "^ *";
    for (const std::string_view word : split(options, ' ')) {
        for (const char letter : word)
            words += std::isalnum(letter) != 0 ? text("{}", letter) : text("[{}]", letter);
        if (!word.empty()) words += " *";
    }
    b.expect(matches(given, words + "$"), "CL_PROGRAM_BUILD_OPTIONS");
}

void expect_kernels(Builder& b, const Value& program, const Names& names) {
    b.expect(b.info("size_t", "clGetProgramInfo", {program, CL_PROGRAM_NUM_KERNELS}) == names.size(),
             "CL_PROGRAM_NUM_KERNELS");
    const Value given = b.answer("clGetProgramInfo", {program, CL_PROGRAM_KERNEL_NAMES}).data;
    b.expect(count_words(given) == names.size(), "the number of CL_PROGRAM_KERNEL_NAMES");
    for (const std::string& name : names)
        b.expect(matches(given, text("(^|;){}(;|$)", name)), "CL_PROGRAM_KERNEL_NAMES");
}

void expect_answer(Builder& b, const Value& program, const Words& words, const std::string& about) {
    b.scope([&] {
        const Value kernel = b.call("clCreateKernel", {program, "answer"});
        const Value out = zeroed_buffer(b, 4 * words.size());
        b.set_argument(kernel, 0, "cl_mem", out);
        launch_one(b, kernel);
        expect_words(b, out, words, about);
    });
}

Bytes bytes_of(const Words& words) {
    Bytes bytes(4 * words.size());
    std::memcpy(bytes.data(), words.data(), bytes.size());
    return bytes;
}

Value buffer_of(Builder& b, const Words& words) {
    return b.call("clCreateBuffer",
                  {b.context(), CL_MEM_COPY_HOST_PTR, 4 * words.size(), data(bytes_of(words))});
}

Value zeroed_buffer(Builder& b, size_t size) {
    return b.call("clCreateBuffer", {b.context(), CL_MEM_COPY_HOST_PTR, size, b.memory(size)});
}

Value small_image(Builder& b, cl_mem_flags flags) {
    b.need("images");
    return b.call("clCreateImage2D", {b.context(), flags, list("cl_uint", {CL_RGBA, CL_UNORM_INT8}), 4, 4});
}

size_t alignment_of(const Builder& b) {
    return std::max<size_t>(b.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 64);
}

Value read(Builder& b, const Value& buffer, size_t size) {
    Value copy = b.memory(size);
    b.call("clEnqueueReadBuffer", {b.queue(), buffer, CL_TRUE, 0, size, copy});
    return copy;
}

void expect_words(Builder& b, const Value& buffer, const Words& words, const std::string& about) {
    const Value copy = read(b, buffer, 4 * words.size());
    for (size_t index = 0; index < words.size(); ++index)
        b.expect(load("cl_uint", copy, index) == words[index], about);
}

void launch_one(Builder& b, const Value& kernel, const Values& waits) {
    b.call("clEnqueueNDRangeKernel", {b.queue(), kernel, 1, nullptr, list({1}), list({1}), waits.size(),
                                      waits.empty() ? Value() : list(waits)});
}

Value group_limit(Builder& b, const Value& kernel) {
    return b.info("size_t", "clGetKernelWorkGroupInfo", {kernel, b.device(), CL_KERNEL_WORK_GROUP_SIZE});
}

Value local_bytes(Builder& b, const Value& kernel) {
    return b.info("cl_ulong", "clGetKernelWorkGroupInfo", {kernel, b.device(), CL_KERNEL_LOCAL_MEM_SIZE});
}

void need_group(Builder& b, const Value& kernel, const Sizes& local) {
    const std::string what = text("work-groups of {} x {} x {}", local[0], local[1], local[2]);
    for (size_t axis = 0; axis < 3; ++axis)
        Builder::need(local[axis] <= b.capabilities().max_item_sizes.at(axis), what);
    b.assume(group_limit(b, kernel) >= local[0] * local[1] * local[2], what);
}

Value smaller(const Value& one, const Value& other) { return one - (one > other) * (one - other); }

std::string language_option(int version) { return "-cl-std=CL" + version_name(version); }

}  // namespace clcheck::builds
