#include "harness/gate/baseline.hpp"

#include <algorithm>
#include <set>

#include "harness/base/error.hpp"
#include "harness/base/lines.hpp"
#include "harness/base/text.hpp"
#include "harness/gate/terms.hpp"

namespace clcheck {
namespace {

// A status of the gate stands for what the case did, so that any results.csv or failures.csv is a baseline.
Status underlying(Status status) {
    switch (status) {
        case Status::ImprovedToFail:
            return Status::Fail;
        case Status::ImprovedToPass:
            return Status::Pass;
        case Status::ImprovedToWarn:
            return Status::Warn;
        case Status::ImprovedToSkip:
            return Status::Skip;
        default:
            return status;
    }
}

bool is_number(std::string_view field) {
    return field.find_first_not_of("0123456789.e+-") == std::string_view::npos;
}

// The name and the status; after that, results.csv has the seconds. Empty for a row of separators.
std::vector<std::string_view> columns_of(std::string_view entry) {
    std::vector<std::string_view> fields = fields_of(entry);
    const size_t comma = entry.find(',');
    if (fields.size() < 3 || status_named(fields[1]) || comma == std::string_view::npos) return fields;
    // Mesa's lists also hold other suites, whose names have spaces.
    fields = fields_of(entry.substr(comma));
    fields.insert(fields.begin(), entry.substr(0, comma));
    return fields;
}

// `plain` is the line with plain spaces.
std::string rewritten_line(std::string_view line, std::string_view plain, const BaselineChange& change) {
    const std::string_view entry = list_entry(plain);
    const auto start = static_cast<size_t>(entry.data() - plain.data());
    const std::string_view before = line.substr(0, start);
    const std::string_view after = line.substr(start + entry.size());
    if (change.status) return text("{}{},{}{}\n", before, change.id, name_of(*change.status), after);
    const size_t comment = after.find('#');
    return comment == std::string_view::npos ? "" : text("{}{}\n", before, after.substr(comment));
}

}  // namespace

std::unordered_map<std::string, BaselineEntry> read_baseline(const Path& path) {
    std::unordered_map<std::string, BaselineEntry> entries;
    for (const ListLine& line : read_list(path)) {
        const auto refuse = [&](std::string_view why) {
            throw UserError(text("{}:{}: {}", path.string(), line.number, why));
        };
        const std::vector<std::string_view> fields = columns_of(line.text);
        if (fields.empty()) continue;
        if (fields.size() < 2 || !std::all_of(fields.begin() + 2, fields.end(), is_number)) {
            refuse(text("expected 'id,Status', found '{}'", shortened(line.text, 200)));
        }
        const std::optional<Status> status = status_named(fields[1]);
        if (!status)
            refuse(
                text("'{}' is no status; write Fail, Crash, Timeout or Missing", shortened(fields[1], 200)));
        const BaselineEntry entry{std::string(fields[0]), underlying(*status), line.number};
        const BaselineEntry& first = entries.try_emplace(lower_case(entry.id), entry).first->second;
        // Other suites tell names apart by their letter case.
        if (first.status != entry.status && (first.id == entry.id || split(entry.id, '.').size() == 4)) {
            refuse(text("{} is {} here and {} on line {}", entry.id, name_of(entry.status),
                        name_of(first.status), first.line));
        }
    }
    return entries;
}

void update_baselines(const std::vector<Path>& files, const BaselineChanges& changes,
                      const std::vector<std::string>& terms) {
    std::set<std::string> placed;
    for (const Path& path : files) {
        const bool exists = std::filesystem::exists(path);
        const std::string old = exists ? read_file(path) : "";
        const std::string_view line_end = old.find("\r\n") == std::string::npos ? "\n" : "\r\n";
        const bool takes_terms = &path == &files.back() && !terms.empty();

        std::string updated;
        std::optional<size_t> place_of_terms;
        for_each_line(old, [&](std::string_view line) {
            if (takes_terms && is_line_of_terms(line)) {
                place_of_terms = place_of_terms.value_or(updated.size());
                return;
            }
            const std::string plain = with_plain_spaces(line);
            const std::vector<std::string_view> fields = columns_of(list_entry(plain));
            const auto change = fields.empty() ? changes.end() : changes.find(lower_case(fields[0]));
            if (change == changes.end()) {
                updated.append(line) += '\n';
            } else {
                placed.insert(change->first);
                updated += rewritten_line(line, plain, change->second);
            }
        });
        if (takes_terms) {
            const std::string_view byte_order_mark = "\ufeff";
            const size_t start = updated.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
            updated.insert(place_of_terms.value_or(start), join(terms, line_end).append(line_end));
        }
        std::set<std::string> added;
        for (const auto& [key, change] : changes) {
            if (&path == &files.back() && change.status && !placed.contains(key)) {
                added.insert(text("{},{}{}", change.id, name_of(*change.status), line_end));
            }
        }
        for (const std::string& line : added) updated += line;
        if (!exists || updated != old) write_file(path, updated);
    }
}

void share_common_entries(const std::vector<Path>& files, const Path& shared) {
    std::unordered_map<std::string, BaselineEntry> common = read_baseline(files.front());
    for (const Path& file : files) {
        const auto own = read_baseline(file);
        std::erase_if(common, [&](const auto& each) {
            return !own.contains(each.first) || own.at(each.first).status != each.second.status;
        });
    }
    BaselineChanges added;
    BaselineChanges removed;
    for (const auto& [key, entry] : common) {
        added[key] = {entry.id, entry.status == Status::Pass ? std::nullopt : std::optional(entry.status)};
        removed[key] = {entry.id, std::nullopt};
    }
    // In this order, a death in between changes no verdict.
    update_baselines({shared}, added);
    for (const Path& file : files) update_baselines({file}, removed);
}

}  // namespace clcheck
