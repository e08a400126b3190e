#include "harness/route/offline.hpp"

#include <cstdlib>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr size_t max_log_bytes = 4096;
constexpr std::string_view spir_v_magic = "\x03\x02\x23\x07";

struct Outcome {
    bool succeeded;
    std::string output;
};

Outcome run_in(const Path& folder, const std::string& command) {
    const Path log = folder / "log";
    const int status =
        std::system(text("({}) </dev/null >{} 2>&1", command, shell_quote(log.string())).c_str());
    return {status == 0, printable(shortened(trim(read_file(log)), max_log_bytes))};
}

}  // namespace

OfflineCompiler::OfflineCompiler(const RouteOptions& options, const Capabilities& device)
    : cache_(options.offline_cache) {
    const bool is_own = options.offline_compiler.empty();
    command_ = text("export CLCHECK_ADDRESS_BITS={} CLCHECK_SPIRV_VERSION={} CLCHECK_CLAIMS={}; {}",
                    device.address_bits, version_name(device.spir_v_version),
                    shell_quote(join({device.claims.begin(), device.claims.end()}, " ")),
                    is_own ? text("sh -c {} offline.sh", shell_quote(asset_file("offline.sh")))
                           : options.offline_compiler);
    make_folder(cache_);
    const Outcome outcome = run_in(TemporaryFolder().path(), command_ + " --version");
    if (!outcome.succeeded)
        throw UserError("the offline compiler does not answer --version:\n" + indent(outcome.output, "  "));
    version_ = outcome.output;
}

std::string OfflineCompiler::compile(const std::string& source, const std::string& options) const {
    // An entry starts with its whole key, so neither a collision nor a torn file gives another's module.
    const std::string key = text("{}\n{}\n{}\n{}\n", command_, version_, options, source);
    const Path entry = cache_ / text("{:016x}", std::hash<std::string>()(key));
    const auto seal = [](std::string_view module) {
        return text("{:016x}", std::hash<std::string_view>()(module));
    };
    if (std::filesystem::exists(entry)) {
        const std::string kept = read_file(entry);
        const size_t start = std::min(kept.size(), key.size() + seal("").size());
        if (kept.starts_with(key + seal(std::string_view(kept).substr(start)))) return kept.substr(start);
    }

    const TemporaryFolder folder;
    const Path input = folder.path() / "kernel.cl";
    const Path output = folder.path() / "kernel.spv";
    write_file(input, source);
    std::string command =
        text("{} {} {}", command_, shell_quote(input.string()), shell_quote(output.string()));
    for (const std::string_view option : split(options, ' ')) command += " " + shell_quote(option);
    const Outcome outcome = run_in(folder.path(), command);
    if (!outcome.succeeded) throw OfflineFailure(outcome.output);
    std::string module = std::filesystem::exists(output) ? read_file(output) : "";
    if (!module.starts_with(spir_v_magic)) throw OfflineFailure("it wrote no SPIR-V\n" + outcome.output);
    write_file(entry, key + seal(module) + module);
    return module;
}

}  // namespace clcheck
