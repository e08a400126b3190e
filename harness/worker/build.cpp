#include "harness/worker/build.hpp"

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

// Not the bindings' own checks, where an error in asking for the log replaces the build's.
void check(cl_int error, const char* call, const cl::Program& program, const OpenDevice& device) {
    if (error == CL_SUCCESS) return;
    size_t size = 0;
    std::string log;
    if (program() != nullptr && clGetProgramBuildInfo(program(), device.handle(), CL_PROGRAM_BUILD_LOG, 0,
                                                      nullptr, &size) == CL_SUCCESS) {
        log.resize(std::min(size, size_t{16} << 20));
        clGetProgramBuildInfo(program(), device.handle(), CL_PROGRAM_BUILD_LOG, log.size(), log.data(),
                              nullptr);
    }
    throw cl::BuildError(error, call, {{device.handle, log.c_str()}});
}

cl::Program built(cl::Program program, const OpenDevice& device, const std::string& options) {
    check(clBuildProgram(program(), 1, &device.handle(), options.c_str(), nullptr, nullptr), "clBuildProgram",
          program, device);
    return program;
}

cl::Program linked(const cl::Program& source, const OpenDevice& device, const std::string& options) {
    check(clCompileProgram(source(), 1, &device.handle(), options.c_str(), 0, nullptr, nullptr, nullptr,
                           nullptr),
          "clCompileProgram", source, device);
    cl_int error = CL_SUCCESS;
    cl::Program program(
        clLinkProgram(device.context(), 1, &device.handle(), "", 1, &source(), nullptr, nullptr, &error));
    check(error, "clLinkProgram", program, device);
    return program;
}

cl::Program from_module(const std::string& module, const OpenDevice& device) {
    auto* create = &clCreateProgramWithIL;
    if (device.capabilities.api_version < 210) {
        cl_platform_id platform = nullptr;
        device.handle.getInfo(CL_DEVICE_PLATFORM, &platform);
        create = reinterpret_cast<decltype(create)>(
            clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR"));
    }
    cl_int error = CL_INVALID_OPERATION;
    cl::Program program(create == nullptr ? nullptr
                                          : create(device.context(), module.data(), module.size(), &error));
    check(error, "clCreateProgramWithIL", program, device);
    return program;
}

}  // namespace

OpenDevice::OpenDevice(cl::Device device, Capabilities capabilities, const RouteOptions& route)
    : handle(std::move(device)), capabilities(std::move(capabilities)), context(handle) {
    queues.emplace_back(context, handle);
    if (this->capabilities.route == "spir-v") offline.emplace(route, this->capabilities);
}

std::string build_options(const Program& program, const Capabilities& device) {
    std::vector<std::string> parts = {"-cl-std=" + language_name(device), program.options,
                                      user_options(device, program.follows_math_options)};
    std::erase(parts, "");
    return join(parts, " ");
}

cl::Program build(const OpenDevice& device, Observer& observer, const Program& program) {
    const std::string options = build_options(program, device.capabilities);
    if (device.offline) {
        observer.enter(Phase::Offline);
        const std::string module = device.offline->compile(program.source, options);
        observer.enter(Phase::Build);
        return built(from_module(module, device), device, without_language(options));
    }
    observer.enter(Phase::Build);
    const std::string& route = device.capabilities.route;
    if (route == "link") return linked({device.context, program.source}, device, options);
    if (route == "source") return built({device.context, program.source}, device, options);
    // The first program is released before the second is made, so nothing of it can serve.
    const cl::Program::Binaries binaries =
        built({device.context, program.source}, device, options).getInfo<CL_PROGRAM_BINARIES>();
    return built({device.context, {device.handle}, binaries}, device, options);
}

}  // namespace clcheck
