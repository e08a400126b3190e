#include "harness/route/offline.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr size_t max_log_bytes = 4096;
constexpr std::string_view spir_v_magic = "\x03\x02\x23\x07";
constexpr std::string_view plain_kernel = "kernel void plain(global int* p) { *p = 0; }\n";

struct Outcome {
    // As a shell gives it: 128 and the signal, for a death.
    int code;
    std::string output;
    bool ran_short = false;
    // Empty unless it succeeded and wrote SPIR-V.
    std::string module{};

    // From 124 on, the codes are those of timeout, of a command that does not start, and of signals.
    // llvm-spirv gives 255 for some errors.
    bool is_refusal() const { return code != 0 && (code < 124 || code == 255) && !ran_short; }
};

// A compiler gives the same exit code for a full disk as for an error in the source.
bool tells_of_shortage(std::string_view output) {
    const std::string lower = lower_case(output);
    return lower.find("out of memory") != std::string::npos ||
           std::ranges::any_of(std::array{ENOSPC, EDQUOT, EFBIG, ENOMEM}, [&](int error) {
               return lower.find(lower_case(std::generic_category().message(error))) != std::string::npos;
           });
}

Outcome run_in(const Path& folder, const std::string& command) {
    const Path log = folder / "log";
    const int status =
        std::system(text("({}) </dev/null >{} 2>&1", command, shell_quote(log.string())).c_str());
    const std::string output = read_file(log);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            printable(shortened(trim(output), max_log_bytes)), tells_of_shortage(output)};
}

Outcome compile_once(const std::string& compiler, const std::string& source, const std::string& options) {
    const TemporaryFolder folder;
    const Path input = folder.path() / "kernel.cl";
    const Path output = folder.path() / "kernel.spv";
    write_file(input, source);
    std::string command =
        text("{} {} {}", compiler, shell_quote(input.string()), shell_quote(output.string()));
    for (const std::string_view option : split(options, ' ')) command += " " + shell_quote(option);
    Outcome outcome = run_in(folder.path(), command);
    if (outcome.code == 0 && std::filesystem::exists(output)) outcome.module = read_file(output);
    if (!outcome.module.starts_with(spir_v_magic)) outcome.module.clear();
    return outcome;
}

// A full disk also swallows the message that would tell of it. Throws UserError.
void demand_room(size_t source_bytes) {
    constexpr size_t growth = 32;
    write_file(TemporaryFolder().path() / "room", std::string((1 << 20) + growth * source_bytes, ' '));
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
    if (outcome.code != 0)
        throw UserError("the offline compiler does not answer --version:\n" + indent(outcome.output, "  "));
    version_ = outcome.output;
    name_ = is_own ? version_.substr(0, version_.find('\n')) : printable(options.offline_compiler);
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

    std::string module = translate(source, options);
    write_file(entry, key + seal(module) + module);
    return module;
}

// A refusal is believed only if it comes twice, with room on the disk, from a compiler that takes other
// source.
std::string OfflineCompiler::translate(const std::string& source, const std::string& options) const {
    Outcome outcome = compile_once(command_, source, options);
    if (outcome.is_refusal()) {
        const Outcome control = compile_once(command_, std::string(plain_kernel), options);
        if (control.module.empty()) throw OfflineFailure("it compiles nothing at all\n" + control.output);
        demand_room(source.size());
        outcome = compile_once(command_, source, options);
    }
    if (outcome.is_refusal()) throw Untranslatable(outcome.output);
    if (outcome.code != 0)
        throw OfflineFailure(text("it ended with status {}\n{}", outcome.code, outcome.output));
    if (outcome.module.empty()) throw OfflineFailure("it wrote no SPIR-V\n" + outcome.output);
    return outcome.module;
}

}  // namespace clcheck
