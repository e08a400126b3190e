#pragma once

#include "harness/catalogue/capabilities.hpp"

// How kernels reach the driver.
namespace clcheck {

inline const std::vector<std::string> route_names = {"source", "binary", "link", "spir-v"};
inline const std::vector<std::string> language_names = {"CL1.2", "CL2.0", "CL3.0",
                                                        "CL3.1", "CLC++", "CLC++2021"};

// As the user gave them. Empty stands for the default.
struct RouteOptions {
    std::string route{};
    std::string language{};
    std::string build_options{};
    std::string offline_compiler{};
    std::string offline_cache{};
};

// The device with what it claims in that language. Throws UserError if it does not claim the route.
Capabilities on_route(Capabilities device, const RouteOptions& options);

// "source" and "spir-v" for what a device can be given, and so on.
std::vector<std::string> claimed_routes(const Capabilities& device);

// As --std and -cl-std name it.
std::string language_name(const Capabilities& device);

// "OpenCL C 3.0", and the route and the build options unless they are the plain ones.
std::string describe_route(const Capabilities& device);

// The user's build options. Those that change floating-point results are only for an oracle that follows
// them.
std::string user_options(const Capabilities& device, bool with_math);

// The device as the user's math options leave it.
Capabilities with_math_options(Capabilities device);

// What a driver is given with a module, which has no language.
inline std::string without_language(const std::string& options) {
    return options.substr(std::min(options.find(' '), options.size() - 1) + 1);
}

}  // namespace clcheck
