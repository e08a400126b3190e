#include "harness/gate/diff.hpp"

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/reports/console.hpp"
#include "harness/results/folder.hpp"

namespace clcheck {
namespace {

std::string section(std::string_view title, const std::vector<std::string>& lines) {
    return lines.empty()
               ? ""
               : text("\n{} ({})\n{}", title, grouped(lines.size()), indent(join(lines, "\n"), "  "));
}

std::string section(std::string_view title, const std::map<std::string, size_t>& features) {
    std::vector<std::string> lines;
    lines.reserve(features.size());
    for (const auto& [need, cases] : features) lines.push_back(text("{}: {}", counted(cases, "case"), need));
    return section(title, lines);
}

}  // namespace

ExitCode diff_command(const CommandLine& command) {
    const RunResults old_run = read_results(command.folders.at(0));
    const RunResults new_run = read_results(command.folders.at(1));
    const Differences found = diff(old_run, new_run);
    if (found.compared == 0) throw UserError("the two runs have no case in common");

    std::string lines;
    for (const RunResults* run : {&old_run, &new_run}) {
        lines += text("{}: {}, build {}\n", run == &old_run ? "Old" : "New", describe(run->record.device),
                      run->record.device.build_id);
    }
    if (!found.same_inputs) lines += "The seed or the level differs, so only statuses are compared.\n";
    lines += section("Regressions", found.regressions) + section("Lost features", found.lost_features) +
             section("Fixes", found.fixes) + section("Gained features", found.gained_features) +
             section("Changes in worst error", found.error_changes) +
             section("Other changes", found.other_changes);
    lines += text("\n{} compared", counted(found.compared, "case"));
    if (found.only_old + found.only_new > 0) {
        lines += text("; with a verdict in one run only: {} old, {} new", grouped(found.only_old),
                      grouped(found.only_new));
    }
    print(printable(lines + (found.has_regression() ? ". The new run regresses.\n" : ". No regression.\n")));
    return found.has_regression() ? GateFailed : GatePassed;
}

}  // namespace clcheck
