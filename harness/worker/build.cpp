#include "harness/worker/build.hpp"

#include "harness/base/text.hpp"
#include "harness/worker/native.hpp"

namespace clcheck {

std::string describe_return(std::string_view call, int64_t code) {
    const std::string name = host::constant_name("error", code);
    return text("{} returned {} ({})", call, name.empty() ? "an error" : name, code);
}

ApiFailure::ApiFailure(const Flaw& flaw)
    : std::runtime_error(describe_return(flaw.mismatch.inputs, flaw.actual)),
      code(flaw.actual),
      build_log(flaw.build_log) {}

bool is_lack_of_resources(int64_t code) {
    return code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY ||
           code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

void run_or_throw(Interpreter& interpreter, const host::Sequence& steps) {
    try {
        interpreter.run(steps);
    } catch (const Interpreter::Stop& stop) {
        throw ApiFailure(stop.flaw);
    }
}

OpenDevice::OpenDevice(cl_platform_id platform, cl_device_id device, Capabilities claimed,
                       Capabilities capabilities, const RouteOptions& route)
    : claimed(std::move(claimed)),
      capabilities(std::move(capabilities)),
      opened(host::open_device(this->capabilities)),
      interpreter(platform, device, memory),
      device_(device) {
    run_or_throw(interpreter, opened.take());
    interpreter.references.forget();
    if (this->capabilities.route == "spir-v") offline.emplace(route, this->capabilities);
}

OpenDevice::~OpenDevice() {
    opened.end();
    try {
        interpreter.run(opened.take());
    } catch (const Interpreter::Stop&) {
        // The cases of these functions judge their codes.
    }
}

const Bytes& OpenDevice::fact(cl_device_info query) {
    const auto [entry, is_new] = facts_.try_emplace(query);
    Bytes& answer = entry->second;
    size_t size = 0;
    if (!is_new || clGetDeviceInfo(device_, query, 0, nullptr, &size) != CL_SUCCESS ||
        size > size_t{16} << 20)
        return answer;
    answer.resize(size);
    if (size > 0 && clGetDeviceInfo(device_, query, size, answer.data(), nullptr) != CL_SUCCESS)
        answer.clear();
    return answer;
}

const std::vector<cl_image_format>& OpenDevice::image_formats(cl_mem_flags flags, cl_mem_object_type type) {
    const auto [entry, is_new] = image_formats_.try_emplace({flags, type});
    std::vector<cl_image_format>& formats = entry->second;
    if (!is_new) return formats;
    auto* context = native::pointer<cl_context>(interpreter.evaluate(opened.context()));
    cl_uint count = 0;
    if (clGetSupportedImageFormats(context, flags, type, 0, nullptr, &count) != CL_SUCCESS || count > 1 << 16)
        return formats;
    formats.resize(count);
    if (count > 0 &&
        clGetSupportedImageFormats(context, flags, type, count, formats.data(), nullptr) != CL_SUCCESS)
        formats.clear();
    return formats;
}

host::Builder OpenDevice::host_builder() {
    return host::Builder(claimed, std::bind_front(&OpenDevice::fact, this),
                         std::bind_front(&OpenDevice::image_formats, this));
}

std::string build_options(const Program& program, const Capabilities& device) {
    std::vector<std::string> parts = {"-cl-std=" + language_name(device), program.options,
                                      user_options(device, program.follows_math_options)};
    std::erase(parts, "");
    return join(parts, " ");
}

host::Recipe recipe_of(const OpenDevice& device, Observer& observer, const Program& program) {
    const std::string options = build_options(program, device.capabilities);
    if (!device.offline) return {device.capabilities.route, program.source, options};
    observer.enter(Phase::Offline);
    return {"spir-v", device.offline->compile(program.source, options), without_language(options)};
}

}  // namespace clcheck
