#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/setup.hpp"
#include "harness/reports/console.hpp"
#include "harness/supervisor/worker.hpp"
#include "harness/worker/choose_device.hpp"

namespace clcheck {
namespace {

std::string describe(const FloatingConfig& config) {
    if (!config.supported) return "no";
    return text("{}, {}, {}{}", config.round_to_nearest ? "rounds to nearest" : "rounds toward zero",
                config.subnormals ? "subnormals" : "may flush subnormals",
                config.infinities ? "infinities and NaNs" : "no infinities or NaNs",
                config.correctly_rounded_divide_sqrt ? ", correctly rounded divide and sqrt" : "");
}

std::string details_of(const Capabilities& device) {
    std::vector<std::string> languages;
    for (const int language : device.languages) languages.push_back(version_name(language));
    std::vector<std::string> features;
    std::vector<std::string> extensions;
    for (const std::string& claim : device.claims)
        (claim.starts_with("__") ? features : extensions).push_back(claim);
    std::string lines;
    const auto add = [&](std::string_view name, const std::string& value) {
        lines += text("   {:<12}{}\n", name, value);
    };
    add("platform", text("{} ({})", device.platform, device.platform_version));
    add("driver", text("{}, {}, build {}", device.driver_version, device.library, device.build_id));
    add("device",
        text("{}, OpenCL {}, {} profile, {}-bit addresses", device.type, version_name(device.api_version),
             device.embedded ? "embedded" : "full", device.address_bits));
    add("OpenCL C", join(languages, ", "));
    add("routes", join(claimed_routes(device), ", "));
    add("long", device.has(Type::Long) ? "yes" : "no");
    for (const Type type : floating_types) add(name_of(type), describe(device.config(type)));
    add("limits", text("{} work-items a group; bytes: {} local, {} constant, {} of arguments, {} a buffer",
                       device.max_group_size, device.local_bytes, device.constant_bytes,
                       device.parameter_bytes, device.allocation_bytes));
    add("features", join(features, " "));
    add("extensions", join(extensions, " "));
    return lines;
}

}  // namespace

ExitCode devices_command(const CommandLine& command, const Catalogue& catalogue) {
    RunOptions options = command.run;
    options.driver_cache = true;
    const Setup setup(options, catalogue);
    DeviceChoice choice = device_choice("", setup.icd);
    choice.list_only = true;
    const Inventory inventory = list_devices(setup.site, choice, command.run.timeout);
    for (size_t index = 0; index < inventory.devices.size(); ++index) {
        const Capabilities& device = inventory.devices[index];
        print(printable(text("{}: {}{}\n{}", index, device.name,
                             index == inventory.chosen ? " (the default)" : "", details_of(device))));
    }
    for (const std::string& platform : inventory.empty_platforms)
        print(text("The platform {} has no device.\n", platform));
    return GatePassed;
}

}  // namespace clcheck
