#include <algorithm>
#include <utility>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/cli/output.hpp"
#include "harness/cli/verdict.hpp"
#include "harness/gate/gate.hpp"
#include "harness/reports/console.hpp"
#include "harness/results/merge.hpp"
#include "harness/worker/choose_device.hpp"

namespace clcheck {
namespace {

// `NAME_PART=FILE` is for the columns whose device, platform or build id has that part, or that have it as
// their label.
struct ScopedBaseline {
    std::string scope;
    std::string path;

    explicit ScopedBaseline(const std::string& written) : path(written) {
        const size_t equals = written.find('=');
        if (equals == std::string::npos || std::filesystem::exists(written)) return;
        scope = lower_case(written.substr(0, equals));
        path = written.substr(equals + 1);
    }

    bool is_for(const RunResults& column) const {
        const Capabilities& device = column.record.device;
        const std::string& label = column.record.options.label;
        if (!label.empty() && !scope.empty() && lower_case(label) == scope) return true;
        return is_named(device, scope) || device.build_id.starts_with(scope);
    }
};

// A column that is given no list keeps the statuses of its run.
GateOptions gate_options_for(const RunResults& column, const GateOptions& given) {
    GateOptions options = given;
    options.baselines.clear();
    for (const std::string& written : given.baselines) {
        if (const ScopedBaseline baseline(written); baseline.is_for(column))
            options.baselines.push_back(baseline.path);
    }
    options.update_baseline &= !options.baselines.empty() || given.baselines.empty();
    return options.for_label(column.record.options.label);
}

void refuse_stray_baselines(const std::vector<RunResults>& columns, const GateOptions& given) {
    for (const std::string& written : given.baselines) {
        const ScopedBaseline baseline(written);
        if (std::ranges::none_of(columns, [&](const RunResults& column) { return baseline.is_for(column); }))
            throw UserError(
                text("--baseline {}: no column's device has '{}' in its name", written, baseline.scope));
    }
    std::set<std::string> rewritten;
    for (const RunResults& column : columns) {
        const GateOptions own = gate_options_for(column, given);
        for (const std::string& path : own.baselines) {
            const bool is_rewritten = column.record.options.label.empty() || &path == &own.baselines.back();
            if (own.update_baseline && is_rewritten && !rewritten.insert(path).second)
                throw UserError(
                    text("several columns would rewrite {}; give each its own with --baseline "
                         "NAME_PART=FILE, or with "
                         "{{label}} in the path",
                         path));
        }
    }
}

// Of the labels that have one file before their own.
void share_what_labels_agree_on(const std::vector<RunResults>& columns) {
    std::map<Path, std::vector<Path>> files_by_shared;
    for (const RunResults& column : columns) {
        const RunOptions& options = column.record.options;
        const std::vector<std::string>& files = options.gate.baselines;
        if (options.gate.update_baseline && !options.label.empty() && files.size() > 1)
            files_by_shared[files[files.size() - 2]].emplace_back(files.back());
    }
    for (const auto& [shared, files] : files_by_shared) {
        if (files.size() > 1) share_common_entries(files, shared);
    }
}

// Returns the gate of each column, or null.
std::vector<std::unique_ptr<Gate>> apply_gates(std::vector<RunResults>& columns, const GateOptions& given,
                                               const CaseIndex& index) {
    refuse_stray_baselines(columns, given);
    // Every list is read before any is rewritten.
    std::vector<std::unique_ptr<Gate>> gates;
    for (RunResults& column : columns) {
        const GateOptions options = gate_options_for(column, given);
        gates.push_back(options.is_empty() ? nullptr : std::make_unique<Gate>(options, index));
        if (gates.back()) column.record.options.gate = options;
    }
    for (size_t each = 0; each < columns.size(); ++each) {
        if (!gates[each]) continue;
        Gate& gate = *gates[each];
        for (const std::string& warning : gate.bind(columns[each].record)) print_warning(warning);
        for (Result& result : columns[each].results) gate.apply(result);
        if (columns[each].record.options.gate.update_baseline) update_baseline(gate, columns[each]);
    }
    if (given.update_baseline) share_what_labels_agree_on(columns);
    return gates;
}

ExitCode write_report(const CommandLine& command, const Catalogue& catalogue, Output& output) {
    std::vector<RunResults> columns =
        merge_folders({command.folders.begin(), command.folders.end()}, print_warning);
    const CaseIndex index(catalogue);
    const std::vector<std::unique_ptr<Gate>> gates = apply_gates(columns, command.run.gate, index);

    output.write_columns(columns);
    for (size_t each = 0; each < columns.size(); ++each) {
        print(printable(text("{}Device: {}\n", each == 0 ? "" : "\n", describe(columns[each].record))));
        print_outcome(columns[each], gates[each].get());
    }
    print("\n");
    return output.close(columns, [&] { return close_with_verdict(columns, false); });
}

}  // namespace

void update_baseline(Gate& gate, RunResults& run) {
    print(text("Updated the baseline for {}\n", counted(gate.baseline().record(run.results), "case")));
    for (const std::string& claim : std::exchange(run.record.lost_claims, {}))
        print(printable(text("The baseline no longer expects the claim {}\n", claim)));
    for (Result& result : run.results) gate.apply(result);
}

void print_outcome(const RunResults& run, Gate* gate) {
    print_summary(run.results);
    std::vector<std::string> lines =
        gate == nullptr ? std::vector<std::string>() : gate->baseline().advice(run.results);
    if (const std::set<std::string>& lost = run.record.lost_claims; !lost.empty()) {
        lines.push_back(
            text("Fail: the device has lost {} that it had in the baseline:\n{}If that is intended, update "
                 "the baseline.",
                 counted(lost.size(), "claim"), indent(join({lost.begin(), lost.end()}, "\n"), "  ")));
    }
    for (const std::string& line : lines) print(printable(text("\n{}\n", line)));
}

ExitCode report_command(const CommandLine& command, const Catalogue& catalogue) {
    Output output(command);
    return output.guard([&] { return write_report(command, catalogue, output); });
}

}  // namespace clcheck
