#include "harness/results/merge.hpp"

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/results/folder.hpp"

namespace clcheck {
namespace {

struct Part {
    Path folder;
    RunRecord record;

    const Shard& shard() const { return record.options.shard; }
};

using Parts = std::vector<Part>;

[[noreturn]] void refuse(const Part& one, const Part& other, std::string_view difference) {
    throw UserError(text("cannot merge {} and {}: they differ in {}", one.folder.string(),
                         other.folder.string(), difference));
}

std::set<unsigned> shards_in(const Parts& parts) {
    std::set<unsigned> shards;
    for (const Part& part : parts) shards.insert(part.shard().index);
    return shards;
}

// Shards that ran on different builds would pass for two columns, each with holes.
void refuse_split_columns(const Parts& one, const Parts& other) {
    const unsigned count = one.front().shard().count;
    if (count != other.front().shard().count ||
        one.front().record.options.label != other.front().record.options.label ||
        one.front().record.device.platform != other.front().record.device.platform)
        return;
    std::set<unsigned> shards = shards_in(one);
    std::set<unsigned> twice = shards_in(other);
    shards.merge(twice);
    if (twice.empty())
        refuse(one.front(), other.front(), disagreement(one.front().record, other.front().record));
}

std::vector<Parts> columns_of(const std::vector<Path>& folders) {
    std::vector<Parts> columns;
    for (const Path& folder : folders) {
        refuse_without_verdict(folder);
        const Part part{folder, read_record(folder)};
        const auto column = std::ranges::find_if(columns, [&](const Parts& parts) {
            const Capabilities& device = parts.front().record.device;
            return parts.front().record.options.label == part.record.options.label &&
                   device.name == part.record.device.name &&
                   driver_build(device) == driver_build(part.record.device) &&
                   describe_route(device) == describe_route(part.record.device);
        });
        if (column == columns.end()) {
            columns.push_back({part});
            continue;
        }
        const std::string difference = disagreement(column->front().record, part.record);
        if (!difference.empty()) refuse(column->front(), part, difference);
        column->push_back(part);
    }
    for (size_t first = 0; first < columns.size(); ++first) {
        for (size_t second = first + 1; second < columns.size(); ++second)
            refuse_split_columns(columns[first], columns[second]);
    }
    return columns;
}

// Where two folders have one case, a failure is never hidden, and a verdict is better than none.
int weight(const Result& result) {
    if (result.outcome == Status::Missing) return 0;
    if (result.outcome == Status::Skip) return 1;
    if (result.outcome == Status::Pass && passes_gate(result.status)) return 2;
    return 3 + (result.outcome > Status::Skip ? 1 : 0) + (passes_gate(result.status) ? 0 : 2);
}

void keep_one_of_each(std::vector<Result>& results) {
    sort_by_id(results);
    size_t kept = 0;
    for (Result& result : results) {
        const bool is_new = kept == 0 || results[kept - 1].id != result.id;
        if (!is_new && weight(result) <= weight(results[kept - 1])) continue;
        Result& place = results[is_new ? kept++ : kept - 1];
        if (&place != &result) place = std::move(result);
    }
    results.resize(kept);
}

std::string why_missing(const Parts& parts) {
    const std::set<unsigned> present = shards_in(parts);
    const unsigned count = parts.front().shard().count;
    std::vector<std::string> absent;
    for (unsigned shard = 1; shard <= count; ++shard) {
        if (!present.contains(shard)) absent.push_back(text("{}/{}", shard, count));
    }
    return absent.empty() ? "its run did not finish"
                          : "no result; absent shards: " + shortened(join(absent, ", "), 100);
}

// Without its cases.txt, nothing says which cases a run lacks.
void refuse_unlisted_gaps(const Parts& parts, bool has_list, size_t results) {
    const bool lacks_shards = shards_in(parts).size() < parts.front().shard().count;
    for (const Part& part : parts) {
        if (results < part.record.selected || (!has_list && (lacks_shards || is_unfinished(part.folder)))) {
            throw UserError(text("some cases of {} are missing, and its cases.txt is gone or cut short: {}",
                                 part.folder.string(), why_missing(parts)));
        }
    }
}

// Empty unless the result names a C file of its own folder.
std::string reproducer_in(const Path& folder, const Path& named) {
    if (named.extension() != ".c") return {};
    const Path source = folder / named;
    return lies_within(folder, source) && lies_within(folder, Path(source).replace_extension(".cl"))
               ? source.string()
               : "";
}

RunResults merge(const Parts& parts) {
    RunResults merged{parts.front().record, {}};
    RunOptions& options = merged.record.options;
    std::vector<Result>& results = merged.results;
    std::vector<std::string> selected;
    for (const Part& part : parts) {
        std::vector<std::string> ids = read_case_ids(part.folder);
        if (part.shard().count == 1 || selected.empty()) {
            std::ranges::move(ids, std::back_inserter(selected));
        } else if (!ids.empty() && ids != selected) {
            refuse(parts.front(), part, "the selected cases");
        }
        std::vector<Result> own = read_results(part.folder).results;
        for (Result& result : own) result.reproducer = reproducer_in(part.folder, result.reproducer);
        merged.record.lost_claims.insert(part.record.lost_claims.begin(), part.record.lost_claims.end());
        if (results.empty()) results.swap(own);
        std::ranges::move(own, std::back_inserter(results));
        if (part.record.options.selectors != parts.front().record.options.selectors) {
            std::ranges::copy(part.record.options.selectors, std::back_inserter(options.selectors));
        }
    }
    options.shard = {};
    keep_one_of_each(results);

    const std::string reason = why_missing(parts);
    const bool has_list = !selected.empty();
    std::erase_if(selected, [&](const std::string& id) {
        return std::ranges::binary_search(results, id, {}, &Result::id);
    });
    for (std::string& id : selected) {
        results.emplace_back().id = std::move(id);
        results.back().conclude(Status::Missing, reason);
    }
    keep_one_of_each(results);
    refuse_unlisted_gaps(parts, has_list, results.size());
    return merged;
}

}  // namespace

std::vector<RunResults> merge_folders(const std::vector<Path>& folders, void (*warn)(std::string_view)) {
    std::vector<RunResults> merged;
    for (const Parts& parts : columns_of(folders)) {
        merged.push_back(merge(parts));
        for (const Part& part : parts) {
            const std::string difference = difference_in_environment(parts.front().record, part.record);
            if (difference.empty()) continue;
            warn(text("{} and {} become one column, but differ in {}; --label keeps runs apart",
                      parts.front().folder.string(), part.folder.string(), difference));
        }
    }
    return merged;
}

}  // namespace clcheck
