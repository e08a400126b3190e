#include "harness/cli/output.hpp"

#include <fstream>
#include <utility>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/reports/console.hpp"
#include "harness/reports/files.hpp"
#include "harness/results/folder.hpp"
#include "harness/results/ownership.hpp"
#include "harness/supervisor/worker.hpp"

namespace clcheck {
namespace {

// A job that is retried would be gated against its own first try.
void refuse_to_replace_inputs(const CommandLine& command) {
    const GateOptions& gate = command.run.gate;
    for (const auto* inputs : {&command.folders, &gate.baselines, &gate.skips, &gate.flakes, &gate.known}) {
        for (const std::string& input : *inputs) {
            // `report` takes a baseline as NAME_PART=FILE too.
            const std::string scoped = input.substr(input.find('=') + 1);
            if (would_replace(command.out, input) || (!scoped.empty() && would_replace(command.out, scoped)))
                throw UserError(text("--out {} would replace {}, which is to be read", command.out, input));
        }
    }
}

std::string folder_name(size_t number, const RunRecord& record) {
    const Capabilities& device = record.device;
    const std::string& label = record.options.label;
    std::string name = lower_case(shortened(label.empty() ? device.name : label, 40) +
                                  (device.route == "source" ? "" : "-" + device.route));
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
    return text("devices/{}-{}/", number, name);
}

// The merge has made each reproducer's path lead from here to its run's folder.
void copy_reproducers(const Path& folder, std::vector<Result>& results) {
    std::set<Path> copied;
    for (Result& result : results) {
        const Path source = std::exchange(result.reproducer, {});
        if (source.empty() || !std::filesystem::is_regular_file(source)) continue;
        result.reproducer = ("repro" / source.filename()).string();
        if (!copied.insert(source).second) continue;
        make_folder(folder / "repro");
        for (const Path& file : {source, Path(source).replace_extension(".cl")}) {
            if (std::filesystem::is_regular_file(file))
                write_file(folder / "repro" / file.filename(), read_file(file));
        }
    }
}

}  // namespace

Output::Output(const CommandLine& command) : folder_(command.out) {
    if (folder_.empty()) return;
    refuse_to_replace_inputs(command);
    make_folder(folder_);
    lock_ = FolderLock::take(folder_);
    if (!lock_)
        throw UserError(text("{} is in use by another clcheck; give each its own folder", folder_.string()));
    refuse_foreign_files(folder_);
    is_resumed_ = command.resume && holds_a_run(folder_);
    if (holds_results(folder_) && !command.overwrite && !is_resumed_) {
        throw UserError(text("{} already holds results; choose another folder, or pass --overwrite{}",
                             folder_.string(), holds_a_run(folder_) ? " or --resume" : ""));
    }
}

// On a full disk this still leaves nothing that looks green, and the error at hand is the one to report.
void Output::say_no_verdict(const std::string& why) const {
    RunResults nothing;
    nothing.record.device.name = "no device";
    nothing.no_verdict = why;
    try {
        if (!folder_.empty()) {
            if (!holds_own_results_) std::ofstream(folder_ / no_verdict_file) << printable(why) << '\n';
            for (const char* name : {"junit.xml", "report.html"}) std::filesystem::remove(folder_ / name);
            if (may_write_markdown(folder_ / "summary.md")) std::filesystem::remove(folder_ / "summary.md");
            write_summaries(folder_, {&nothing, 1});
        }
        write_cts_results({&nothing, 1});
    } catch (const std::exception&) {
        return;
    }
}

ExitCode Output::guard(const std::function<ExitCode()>& command) {
    try {
        return command();
    } catch (const Stopped&) {
        say_no_verdict("it was interrupted");
        throw;
    } catch (const std::exception& error) {
        if (!has_reports_) say_no_verdict(error.what());
        throw;
    }
}

void Output::begin() {
    constexpr const char* why = "the run has not ended, or was killed";
    if (!folder_.empty() && !is_resumed_) {
        // First, so that a death in between leaves no part of the old results looking whole.
        write_file(folder_ / no_verdict_file, why);
        clear_results(folder_);
    }
    say_no_verdict(why);
}

void Output::take_over() {
    holds_own_results_ = true;
    if (!folder_.empty()) std::filesystem::remove(folder_ / no_verdict_file);
}

void Output::write_columns(std::span<RunResults> columns) {
    begin();
    for (size_t each = 0; each < columns.size(); ++each) {
        RunResults& column = columns[each];
        if (columns.size() > 1) column.folder = folder_name(each + 1, column.record);
        const Path own = folder_ / column.folder;
        make_folder(own);
        refuse_foreign_files(own);
        copy_reproducers(own, column.results);
        std::vector<std::string> ids;
        for (const Result& result : column.results) ids.push_back(result.id);
        write_record(own, column.record, ids);
        write_results(own, column.results);
    }
    take_over();
}

ExitCode Output::close(std::span<RunResults> columns, const std::function<ExitCode()>& decide,
                       const Differences* comparison) {
    const auto write = [&] {
        if (!folder_.empty()) write_reports(folder_, columns, comparison);
        if (comparison == nullptr) write_cts_results(columns);
    };
    write();
    if (!folder_.empty()) print(text("Report: {}\n", (folder_ / "report.html").string()));
    try {
        return decide();
    } catch (const UserError& error) {
        columns.front().no_verdict = error.what();
        write();
        has_reports_ = true;
        throw;
    }
}

}  // namespace clcheck
