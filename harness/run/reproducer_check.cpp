#include "harness/run/reproducer_check.hpp"

#include "harness/base/text.hpp"
#include "harness/outcome/result.hpp"
#include "harness/supervisor/child.hpp"
#include "harness/supervisor/local_process.hpp"

namespace clcheck {
namespace {

constexpr int command_not_found = 127;
constexpr size_t max_quoted_bytes = 200;

struct Outcome {
    std::optional<int> code;
    // Its own first words, or else how it ended.
    std::string why;
};

Outcome run_script(const std::string& script, const Variables& variables, double seconds) {
    // Only a worker has any business with its channel.
    Child child(std::make_unique<LocalProcess>(
        "/bin/sh", std::vector<std::string>{"sh", "-c", "exec 3>&-; ulimit -c 0; " + script}, variables));
    const Child::Event event = child.wait({seconds});
    if (event.timed_out) return {std::nullopt, "--repro-seconds ran out"};
    const std::string output = child.output().take_text();
    return {event.ending.code, output.empty()
                                   ? event.ending.words
                                   : shortened(output.substr(0, output.find('\n')), max_quoted_bytes)};
}

}  // namespace

std::string check_reproducer(const Path& file, const std::string& prefix, bool with_cache, double seconds) {
    const TemporaryFolder folder;
    const std::string program = shell_quote((folder.path() / "reproducer").string());
    const Outcome compiled = run_script(text("exec ${{CC:-cc}} -w {} -o {} -lOpenCL",
                                             shell_quote(std::filesystem::absolute(file).string()), program),
                                        {}, seconds);
    if (compiled.code == command_not_found) return text("{}there is no C compiler", reproducer_untried);
    if (compiled.code != 0) return text("{}it does not compile here ({})", reproducer_untried, compiled.why);
    const Outcome ran = run_script(text("exec env {}{}", prefix, program),
                                   with_cache ? cache_variables(folder.path()) : Variables(), seconds);
    if (ran.code == 1) return std::string(reproducer_shows);
    if (ran.code == 0) return std::string(reproducer_misses);
    return text("{}{}", reproducer_untried, ran.why);
}

}  // namespace clcheck
