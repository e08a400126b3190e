#include "harness/gate/diff.hpp"

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/cli/output.hpp"
#include "harness/gate/regression.hpp"
#include "harness/reports/console.hpp"
#include "harness/results/folder.hpp"
#include "harness/results/merge.hpp"

namespace clcheck {
namespace {

std::string section(std::string_view title, const std::vector<std::string>& lines) {
    return lines.empty()
               ? ""
               : text("\n{} ({})\n{}", title, grouped(lines.size()), indent(join(lines, "\n"), "  "));
}

// A case that its run selected and did not reach is Missing. A shard lists the other shards' cases too.
RunResults read_run(const Path& folder) {
    refuse_without_verdict(folder);
    if (read_record(folder).options.shard.count == 1) return std::move(merge_folders({folder}).front());
    RunResults shard = read_results(folder);
    for (Result& result : shard.results) result.reproducer.clear();
    shard.unfinished = is_unfinished(folder) ? 1 : 0;
    return shard;
}

void write_page(std::vector<RunResults> runs, const Differences& found, Output& output) {
    for (RunResults& run : runs) {
        std::string& label = run.record.options.label;
        label = text("{}{}{}", &run == runs.data() ? "old" : "new", label.empty() ? "" : " ", label);
    }
    output.write_columns(runs);
    output.close(
        runs, [] { return GatePassed; }, &found);
}

ExitCode compare(const CommandLine& command, Output& output) {
    std::vector<RunResults> runs = {read_run(command.folders.at(0)), read_run(command.folders.at(1))};
    const RunResults& old_run = runs[0];
    const RunResults& new_run = runs[1];
    const Differences found = diff(old_run, new_run);
    if (found.compared == 0) throw UserError("the two runs have no case in common");

    if (const std::string other = other_device(old_run.record, new_run.record); !other.empty())
        print_warning("the old run is of another device: " + other);

    std::string lines;
    for (const RunResults* run : {&old_run, &new_run}) {
        lines += text("{}: {}, build {}\n", run == &old_run ? "Old" : "New", describe(run->record),
                      run->record.device.build_id);
    }
    const RunOptions& then = old_run.record.options;
    const RunOptions& now = new_run.record.options;
    if (then.seed != now.seed || then.level != now.level) {
        lines += "The seed or the level differs, so only statuses are compared.\n";
    } else if (!found.same_inputs) {
        lines += "--values differs, so only statuses are compared for the cases that it affects.\n";
    }
    for (const auto& [title, own] : found.sections()) lines += section(title, own);
    lines += text("\n{} compared", counted(found.compared, "case"));
    if (found.only_old + found.only_new > 0) {
        lines += text("; with a verdict in one run only: {} old, {} new", grouped(found.only_old),
                      grouped(found.only_new));
    }
    if (!output.folder().empty()) write_page(runs, found, output);
    if (found.has_regression()) {
        print(printable(lines + ". The new run regresses.\n"));
        return GateFailed;
    }
    const bool is_whole = found.untested.empty() && new_run.unfinished == 0;
    print(printable(lines + (is_whole ? ". No regression.\n" : ".\n")));
    if (is_whole) return GatePassed;
    throw UserError(found.untested.empty()
                        ? "no verdict: the new run did not finish"
                        : text("no verdict: the new run is missing the results of {}, such as {}",
                               counted(found.untested.size(), "case"), found.untested.front()));
}

}  // namespace

ExitCode diff_command(const CommandLine& command) {
    Output output(command);
    return command.out.empty() ? compare(command, output)
                               : output.guard([&] { return compare(command, output); });
}

}  // namespace clcheck
