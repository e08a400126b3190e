#include "harness/reports/junit.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <sstream>
#include <unordered_map>

#include "harness/base/files.hpp"
#include "harness/base/json.hpp"
#include "harness/base/text.hpp"
#include "harness/reports/findings.hpp"

namespace clcheck {
namespace {

// XML has no way to write control characters, broken UTF-8, U+FFFE or U+FFFF.
std::string xml_text(const std::string& foreign) {
    const auto valid = Json::parse(to_text(printable(foreign))).get<std::string>();
    return replace_all(replace_all(valid, "\xef\xbf\xbe", "?"), "\xef\xbf\xbf", "?");
}

// GitLab refuses a file of 30 MB. Messages and details get 8 MB of it, and the cases' own elements this.
constexpr size_t max_case_bytes = 20'500'000;

// At most, without a message.
size_t bytes_of_case(const std::string& prefix, const Result& result) {
    constexpr size_t markup_of_case = 50;
    constexpr size_t markup_of_verdict = 40;
    const IdParts id = parts_of(result.id);
    return markup_of_case + prefix.size() + id[0].size() + id[1].size() + result.id.size() +
           (result.status == Status::Pass ? 0 : markup_of_verdict + name_of(result.status).size());
}

class TextBudget {
  public:
    explicit TextBudget(size_t bytes) : left_(bytes) {}

    template <typename Write>
    std::string spend(Write write) {
        if (left_ == 0) return {};
        std::string words = xml_text(write());
        constexpr size_t longest_escape = 6;
        const auto escaped = std::ranges::count_if(words, [](char letter) {
            return std::string_view("<>&\"\n\t").find(letter) != std::string::npos;
        });
        left_ -= std::min(left_, words.size() + longest_escape * static_cast<size_t>(escaped));
        return words;
    }

  private:
    size_t left_;
};

void set(pugi::xml_node node, const char* name, const std::string& value) {
    node.append_attribute(name).set_value(value.c_str());
}

const char* element_for(Status status) {
    if (status == Status::Pass || status == Status::Warn) return "system-out";
    if (passes_gate(status)) return "skipped";
    const bool is_error = status == Status::Crash || status == Status::Timeout || status == Status::Missing;
    return is_error ? "error" : "failure";
}

class Writer {
  public:
    // Where not all cases fit, only those that fail the gate get an element each, as far as they fit.
    explicit Writer(bool fits) : lists_passes_(fits) {}

    void add_column(const RunResults& column, const std::string& prefix) {
        const std::vector<Finding> findings = findings_in(column.results);
        causes_.clear();
        for (const Finding& finding : findings) {
            for (const Result* result : finding.results) causes_[result] = &finding.title;
        }
        for (auto first = column.results.begin(); first != column.results.end();) {
            const std::string_view suite = parts_of(first->id)[0];
            const auto end = std::find_if(first, column.results.end(),
                                          [&](const Result& next) { return parts_of(next.id)[0] != suite; });
            add_suite(column.record, prefix, {first, end});
            first = end;
        }
        const std::vector<Result> objections = objections_to(column);
        if (!objections.empty()) add_suite(column.record, prefix, objections, true);
    }

    std::string finish() {
        set(root_, "name", "clcheck");
        set_counts(root_, all_);
        std::ostringstream file;
        document_.save(file, "");
        return std::move(file).str();
    }

  private:
    struct Counts {
        size_t tests = 0;
        double seconds = 0;
        std::map<std::string_view, size_t> elements;
    };

    static void set_counts(pugi::xml_node node, Counts counts) {
        set(node, "tests", std::to_string(counts.tests));
        set(node, "failures", std::to_string(counts.elements["failure"]));
        set(node, "errors", std::to_string(counts.elements["error"]));
        set(node, "time", text("{:.3f}", counts.seconds));
    }

    void add_suite(const RunRecord& record, const std::string& prefix, std::span<const Result> results,
                   bool lists_all = false) {
        pugi::xml_node suite = root_.append_child("testsuite");
        set(suite, "name", prefix + std::string(parts_of(results.front().id)[0]));
        pugi::xml_node device = suite.append_child("properties").append_child("property");
        set(device, "name", "device");
        set(device, "value", xml_text(describe(record)));
        Counts own;
        const auto add = [&](const Result& result) {
            add_case(suite.append_child("testcase"), prefix, result);
            for (Counts* counts : {&own, &all_}) {
                ++counts->tests;
                counts->seconds += result.seconds;
                ++counts->elements[element_for(result.status)];
            }
        };
        std::map<Status, Result> folded;
        for (const Result& result : results) {
            const size_t bytes = bytes_of_case(prefix, result);
            if (lists_all || ((lists_passes_ || !passes_gate(result.status)) && bytes <= case_bytes_left_)) {
                case_bytes_left_ -= std::min(bytes, case_bytes_left_);
                add(result);
            } else {
                ++folded[result.status].values;
                folded[result.status].seconds += result.seconds;
            }
        }
        for (auto& [status, rest] : folded) {
            rest.id = text("{}.unlisted.{}_cases.{}", parts_of(results.front().id)[0], rest.values,
                           name_of(status));
            rest.conclude(status, "too many to list; results.csv has each");
            add(rest);
        }
        set(suite, "skipped", std::to_string(own.elements["skipped"]));
        set_counts(suite, own);
    }

    // A CI system shows the failures of one message together.
    std::string message_of(const Result& result) const {
        const auto cause = causes_.find(&result);
        return shortened(
            passes_gate(result.status) || cause == causes_.end() ? result.full_reason() : *cause->second,
            200);
    }

    void add_case(pugi::xml_node node, const std::string& prefix, const Result& result) {
        const IdParts id = parts_of(result.id);
        set(node, "classname", text("{}{}.{}", prefix, id[0], id[1]));
        set(node, "name", result.id);
        set(node, "time", text("{:.3f}", result.seconds));
        if (result.status == Status::Pass) return;
        pugi::xml_node verdict = node.append_child(element_for(result.status));
        const bool passes = passes_gate(result.status);
        const std::string message = (passes ? remarks_ : messages_).spend([&] { return message_of(result); });
        if (result.status == Status::Warn) {
            verdict.text().set(("Warn: " + message).c_str());
            return;
        }
        set(verdict, "type", std::string(name_of(result.status)));
        if (!message.empty()) set(verdict, "message", message);
        if (passes) return;
        const std::string details = details_.spend([&] { return explain(result); });
        if (!details.empty()) verdict.text().set(details.c_str());
    }

    bool lists_passes_;
    std::unordered_map<const Result*, const std::string*> causes_;
    size_t case_bytes_left_ = max_case_bytes;
    pugi::xml_document document_;
    pugi::xml_node root_ = document_.append_child("testsuites");
    Counts all_;
    TextBudget remarks_{2 << 20};
    TextBudget messages_{3 << 20};
    TextBudget details_{3 << 20};
};

}  // namespace

std::string junit_xml(std::span<const RunResults> columns) {
    // CI systems merge cases of one class and name.
    const auto prefix_of = [](const RunResults& column) {
        const std::string label = Path(column.folder).parent_path().filename().string();
        return label.empty() ? "" : label + ".";
    };
    size_t bytes = 0;
    for (const RunResults& column : columns) {
        const std::string prefix = prefix_of(column);
        for (const Result& result : column.results) bytes += bytes_of_case(prefix, result);
    }
    Writer writer(bytes <= max_case_bytes);
    for (const RunResults& column : columns) writer.add_column(column, prefix_of(column));
    return writer.finish();
}

}  // namespace clcheck
