#include "harness/route/route.hpp"

#include <algorithm>
#include <sstream>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

struct MathOption {
    std::string_view name;
    bool flushes = false;
    bool is_finite = false;
    BuildOptions effects{};
};

constexpr std::array<MathOption, 7> math_options = {{
    {"-cl-mad-enable"},
    {"-cl-denorms-are-zero", true},
    {"-cl-finite-math-only", false, true},
    {"-cl-no-signed-zeros", false, false, {.ignores_zero_signs = true}},
    {"-cl-unsafe-math-optimizations", true, false, {.relaxed_math = true}},
    {"-cl-fast-relaxed-math", true, true, {.relaxed_math = true}},
    {"-cl-fp32-correctly-rounded-divide-sqrt", false, false, {.rounds_divide_and_sqrt = true}},
}};

std::vector<std::string> words_of(const std::string& options) {
    std::istringstream stream(options);
    return {std::istream_iterator<std::string>(stream), {}};
}

const MathOption* math_option(std::string_view word) {
    const auto* found = std::ranges::find(math_options, word, &MathOption::name);
    return found == math_options.end() ? nullptr : found;
}

[[noreturn]] void refuse(const Capabilities& device, std::string_view what, std::string_view why) {
    throw UserError(text("{} does not claim {}: {}", device.name, what, why));
}

bool lists(const Capabilities& device, int language) {
    return std::ranges::count(device.languages, language) > 0;
}

void choose_language(Capabilities& device, const RouteOptions& options) {
    const std::string& name = options.language;
    device.is_cxx = name.starts_with("CLC++");
    if (device.is_cxx) {
        const int year = name == "CLC++" ? 1 : 2021;
        device.language = year == 1 ? 200 : 300;
        if (year == 1 ? generic_address_space.unmet_by(device).empty() : lists(device, 300)) {
            if (device.cxx_version >= year || device.route == "spir-v") return;
            if (options.route.empty() && device.spir_v_version != 0) {
                device.route = "spir-v";
                return;
            }
        }
        refuse(device, name,
               text("it needs {}, and cl_ext_cxx_for_opencl or the route spir-v",
                    year == 1 ? "the generic address space" : "OpenCL C 3.0"));
    }
    if (!name.empty()) {
        device.language = 100 * (name[2] - '0') + 10 * (name[4] - '0');
        std::vector<std::string> listed;
        for (const int language : device.languages) listed.push_back(version_name(language));
        if (!lists(device, device.language)) refuse(device, name, "it lists OpenCL C " + join(listed, ", "));
    } else if (device.route == "spir-v" && options.offline_compiler.empty()) {
        // No released Clang knows a later one.
        device.language = std::min(device.language, 300);
    }
}

// Feature macros mean nothing in an older language.
void restate_features(Capabilities& device) {
    if (device.language >= 300) return;
    const bool has_long = device.has(Type::Long);
    if (device.language < 200 || lists(device, 200))
        std::erase_if(device.claims,
                      [](const std::string& claim) { return claim.starts_with("__opencl_c_"); });
    if (device.embedded && has_long) device.claims.insert("cles_khr_int64");
    if (device.language == 200 && lists(device, 200))
        device.claims.insert(features_of_opencl_c_2.begin(), features_of_opencl_c_2.end());
    device.non_uniform_groups &= device.language >= 200;
}

void take_build_options(Capabilities& device, const std::string& options) {
    for (const std::string& word : words_of(options)) {
        if (word.starts_with("-cl-std")) throw UserError("--build-options: choose the language with --std");
        if (word == "-cl-single-precision-constant")
            throw UserError(
                "--build-options: -cl-single-precision-constant would change the inputs of cases");
        const MathOption* math = math_option(word);
        if (math != nullptr && math->effects.rounds_divide_and_sqrt &&
            !device.single.correctly_rounded_divide_sqrt)
            refuse(device, word, "it lacks CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
        device.non_uniform_groups &= word != "-cl-uniform-work-group-size";
    }
    device.build_options = join(words_of(options), " ");
}

}  // namespace

std::vector<std::string> claimed_routes(const Capabilities& device) {
    std::vector<std::string> routes;
    if (device.has_compiler) routes = {"source", "binary"};
    if (device.has_compiler && device.has_linker) routes.emplace_back("link");
    if (device.spir_v_version != 0) routes.emplace_back("spir-v");
    return routes;
}

Capabilities on_route(Capabilities device, const RouteOptions& options) {
    if (!options.route.empty()) device.route = options.route;
    choose_language(device, options);
    const std::vector<std::string> routes = claimed_routes(device);
    if (std::ranges::count(routes, device.route) == 0)
        refuse(device, "the route " + device.route,
               routes.empty() ? "it has no compiler" : "it has " + join(routes, ", "));
    restate_features(device);
    take_build_options(device, options.build_options);
    return device;
}

std::string language_name(const Capabilities& device) {
    if (!device.is_cxx) return "CL" + version_name(device.language);
    return device.language == 200 ? "CLC++" : "CLC++2021";
}

std::string describe_route(const Capabilities& device) {
    std::string words = !device.is_cxx ? "OpenCL C " + version_name(device.language)
                                       : text("C++ for OpenCL {}", device.language == 200 ? "1.0" : "2021");
    if (device.route != "source") words += " through " + device.route;
    return device.build_options.empty() ? words : text("{} with {}", words, device.build_options);
}

std::string user_options(const Capabilities& device, bool with_math) {
    std::vector<std::string> words = words_of(device.build_options);
    if (!with_math) std::erase_if(words, math_option);
    return join(words, " ");
}

Capabilities with_math_options(Capabilities device) {
    for (const std::string& word : words_of(device.build_options)) {
        const MathOption* math = math_option(word);
        if (math == nullptr) continue;
        device.options |= math->effects;
        for (FloatingConfig* config : {&device.half, &device.single, &device.doubles}) {
            config->subnormals &= !math->flushes;
            config->infinities &= !math->is_finite;
        }
    }
    return device;
}

}  // namespace clcheck
