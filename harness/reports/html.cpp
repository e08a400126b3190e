#include "harness/reports/html.hpp"

#include <algorithm>
#include <unordered_map>

#include "harness/base/files.hpp"
#include "harness/base/json.hpp"
#include "harness/base/text.hpp"
#include "harness/outcome/failing_line.hpp"
#include "harness/reports/known_entry.hpp"
#include "harness/reports/markdown.hpp"
#include "harness/values/accuracy.hpp"

namespace clcheck {
namespace {

// Values and source take kilobytes a failure. Beyond this the page would be slow to open.
constexpr size_t max_evidence_bytes = size_t{12} << 20;

// Texts that many cases share are stored once.
class Strings {
  public:
    size_t index_of(const std::string& words) {
        const auto [entry, is_new] = indexes_.try_emplace(words, list.size());
        if (is_new) list.push_back(printable(words));
        return entry->second;
    }

    Json list = Json::array();

  private:
    std::unordered_map<std::string, size_t> indexes_;
};

Json evidence_of(const Result& result) {
    Json mismatches = Json::array();
    for (const Mismatch& each : result.mismatches)
        mismatches.push_back({each.inputs, each.lane, each.allowed, each.actual});
    return {{"mismatches", mismatches},
            {"picture", result.picture},
            {"input", result.input},
            {"stack", join(result.stack, "\n")},
            {"source", result.source},
            {"failing_line", failing_line(result)},
            {"build_log", result.build_log},
            {"driver_output", result.driver_output},
            {"rule", result.rule},
            {"link", result.link},
            {"reproducer", result.reproducer},
            {"reproducer_run", result.reproducer_run}};
}

bool are_two_builds(std::span<const RunResults> columns) {
    return columns.size() == 2 && columns[0].record.device.name == columns[1].record.device.name &&
           columns[0].record.device.platform == columns[1].record.device.platform &&
           driver_build(columns[0].record.device) != driver_build(columns[1].record.device);
}

Json verdict_of(const Differences& found) {
    const size_t losses = found.regressions.size() + found.lost_features.size() + found.lost_claims.size();
    if (losses > 0)
        return Json::array({"fail", text("WORSE: {}, {} fixed", counted(losses, "regression"),
                                         grouped(found.fixes.size()))});
    if (!found.untested.empty()) return Json::array({"warn", "NO VERDICT"});
    return Json::array({"pass", text("NO REGRESSION: {} fixed", grouped(found.fixes.size()))});
}

class Writer {
  public:
    explicit Writer(std::span<const RunResults> columns) : columns_(columns) {
        for (const RunResults& column : columns) {
            const auto middle = static_cast<ptrdiff_t>(ids_.size());
            for (const Result& result : column.results) ids_.emplace_back(result.id);
            std::inplace_merge(ids_.begin(), ids_.begin() + middle, ids_.end());
            ids_.erase(std::unique(ids_.begin(), ids_.end()), ids_.end());
        }
    }

    Json data(const Differences* comparison) {
        Json data = {{"version", clcheck_version()}, {"ids", ids_}, {"region_exponents", region_exponents}};
        for (auto status = Status::Pass; status <= Status::ImprovedToFail;
             status = static_cast<Status>(static_cast<int>(status) + 1)) {
            data["statuses"].push_back({{"name", name_of(status)}, {"passes", passes_gate(status)}});
        }
        for (const RunResults& column : columns_) data["columns"].push_back(column_data(column));
        if (comparison != nullptr) {
            data["comparison"] = changes_of(*comparison);
            data["comparison"]["verdict"] = verdict_of(*comparison);
        } else if (are_two_builds(columns_)) {
            data["comparison"] = changes_of(diff(columns_[0], columns_[1]));
        }
        data["strings"] = std::move(strings_.list);
        return data;
    }

  private:
    size_t row_of(const Result& result) const {
        return static_cast<size_t>(std::ranges::lower_bound(ids_, std::string_view(result.id)) -
                                   ids_.begin());
    }

    // A line about a case starts with its id.
    Json changes_of(const Differences& found) const {
        constexpr size_t most_lines = 20000;
        Json changes = Json::array();
        for (const auto& [title, lines] : found.sections()) {
            Json own = Json::array();
            for (const std::string& line : std::span(lines).first(std::min(lines.size(), most_lines))) {
                const std::string_view id = std::string_view(line).substr(0, line.find(':'));
                const auto row = std::ranges::lower_bound(ids_, id);
                own.push_back({row != ids_.end() && *row == id ? row - ids_.begin() : -1,
                               printable(shortened(line, 300))});
            }
            changes.push_back(Json::array({title, std::move(own)}));
        }
        return {{"changes", changes}};
    }

    static std::string column_name(const Capabilities& device) {
        const bool is_plain = device.route == "source" && !device.is_cxx && device.build_options.empty() &&
                              (device.languages.empty() || device.language == device.languages.back());
        return is_plain ? device.name : text("{}, {}", device.name, describe_route(device));
    }

    Json column_data(const RunResults& column) {
        const RunRecord& record = column.record;
        Json data = {{"name", printable(record.options.label.empty() ? column_name(record.device)
                                                                     : record.options.label)},
                     {"device", printable(describe(record))},
                     {"library", printable(record.device.library)},
                     {"build", record.device.build_id},
                     {"level", name_of(record.options.level)},
                     {"seed", std::to_string(record.options.seed)},
                     {"started", printable(record.started)},
                     {"folder", column.folder},
                     {"objections", Json::array()}};
        for (const Result& objection : objections_to(column))
            data["objections"].push_back(
                {{"fails", is_fault(objection.status)}, {"text", printable(objection.reason)}});
        // -1 where the column does not have the case.
        std::vector<int> statuses(ids_.size(), -1);
        std::vector<size_t> reasons(ids_.size());
        std::vector<size_t> reruns(ids_.size());
        uint64_t values = 0;
        for (const Result& result : column.results) {
            const size_t row = row_of(result);
            statuses[row] = static_cast<int>(result.status);
            reasons[row] = strings_.index_of(shortened(result.full_reason(), 1000));
            reruns[row] = strings_.index_of(replace_all(result.rerun, result.id, "\t"));
            values += result.values;
        }
        data["status"] = statuses;
        data["reason"] = reasons;
        data["rerun"] = reruns;
        data["values"] = values;
        data["accuracy"] = accuracy_of(column.results);
        const std::vector<Finding> findings = findings_in(column.results);
        data["totals"] = totals_of(column.results, findings);
        add_findings(data, findings, record);
        return data;
    }

    // For each function, type and set of bounds: its worst case, and the worst in each region over all its
    // cases.
    Json accuracy_of(std::span<const Result> results) const {
        std::map<std::string, std::pair<const Result*, std::vector<double>>> worst;
        const auto share = [](const Result& result) {
            return result.worst_error->ulps / result.worst_error->bound;
        };
        for (const Result& result : results) {
            if (!result.worst_error) continue;
            const IdParts id = parts_of(result.id);
            const bool has_own_bounds = id[3] == "relaxed";
            auto& [example, profile] =
                worst[text("{}.{} {}{}", id[0], id[1], id[2].substr(0, id[2].find_first_of("123456789_")),
                           has_own_bounds ? " relaxed" : "")];
            if (example == nullptr || share(result) > share(*example)) example = &result;
            const std::vector<double>& own = result.worst_error->profile;
            profile.resize(std::max(profile.size(), own.size()), -1);
            for (size_t region = 0; region < own.size(); ++region)
                profile[region] = std::max(profile[region], own[region]);
        }
        Json lines = Json::object();
        for (const auto& [name, entry] : worst) {
            const auto& [example, profile] = entry;
            lines[name] = {{"row", row_of(*example)},
                           {"share", share(*example)},
                           {"error", describe(*example->worst_error)},
                           {"input", printable(example->worst_error->input)},
                           {"profile", profile}};
        }
        return lines;
    }

    // Every cause gets the evidence of its first case before any gets that of its second.
    void add_findings(Json& data, const std::vector<Finding>& findings, const RunRecord& record) {
        size_t spent = 0;
        data["findings"] = Json::array();
        std::vector<std::pair<size_t, const Result*>> by_rank;
        for (const Finding& finding : findings) {
            std::vector<size_t> rows;
            for (const Result* result : finding.results) {
                by_rank.emplace_back(rows.size(), result);
                rows.push_back(row_of(*result));
            }
            Json own = {{"title", strings_.index_of(shortened(finding.title, 1000))}, {"rows", rows}};
            const Result& example = finding.example();
            if (!passes_gate(example.status) && is_fault(example.outcome) &&
                spent < max_evidence_bytes / 4 / columns_.size()) {
                own["report"] = bug_report(finding, record);
                own["entry"] = known_entry(finding, record.device);
                spent += to_text(own).size();
            }
            data["findings"].push_back(std::move(own));
        }
        std::ranges::stable_sort(by_rank, {}, &std::pair<size_t, const Result*>::first);
        data["evidence"] = Json::object();
        for (const auto& [rank, result] : by_rank) {
            if (spent > max_evidence_bytes / columns_.size()) break;
            spent += to_text(data["evidence"][std::to_string(row_of(*result))] = evidence_of(*result)).size();
        }
    }

    std::span<const RunResults> columns_;
    std::vector<std::string_view> ids_;
    Strings strings_;
};

}  // namespace

std::string html_report(std::span<const RunResults> columns, const Differences* comparison) {
    std::string page(asset_file("report.html"));
    for (const char* name : {"report.css", "widgets.js", "filters.js", "evidence.js", "grid.js", "report.js",
                             "accuracy.js", "formats.js"})
        page = replace_all(page, text("@{}@", name), asset_file(name));
    // Without a `<`, no text can end the script element that holds it.
    return replace_all(page, "@data@",
                       replace_all(to_text(Writer(columns).data(comparison)), "<", "\\u003c"));
}

}  // namespace clcheck
