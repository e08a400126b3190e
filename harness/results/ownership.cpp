#include "harness/results/ownership.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/results/folder.hpp"

namespace clcheck {
namespace {

namespace fs = std::filesystem;

// run.json vouches for the others, so it is the last to go.
constexpr std::array own_files = {"cases.txt",    "results.jsonl", journal_file, "results.csv",
                                  "failures.csv", "report.html",   "junit.xml",  "run.json"};

bool opens_with(const Path& file, const std::string& expression) {
    if (!fs::is_regular_file(file)) return false;
    std::string opening(4096, '\0');
    std::ifstream(file).read(opening.data(), static_cast<std::streamsize>(opening.size()));
    return RE2::PartialMatch(opening, RE2(expression, RE2::Latin1));
}

bool has_own_record(const Path& folder) { return opens_with(folder / "run.json", "\"clcheck_version\""); }

// A link may lead anywhere, so none is followed.
std::vector<Path> entries_of(const Path& folder) {
    if (!fs::is_directory(fs::symlink_status(folder))) return {};
    return {fs::directory_iterator(folder), {}};
}

// The columns of a report of several devices.
std::vector<Path> columns_in(const Path& folder) {
    std::vector<Path> columns = entries_of(folder / "devices");
    std::erase_if(columns, [](const Path& column) {
        return fs::is_symlink(column) || !has_own_record(column) ||
               !RE2::FullMatch(column.filename().string(), "[0-9]+-[a-z0-9-]*");
    });
    return columns;
}

void remove_if_empty(const Path& folder) {
    if (!fs::is_symlink(folder) && fs::is_empty(folder)) fs::remove(folder);
}

// A reproducer's heading names its case, so a copy that the user keeps under another name stays.
void clear_reproducers(const Path& folder) {
    bool has_removed = false;
    for (const Path& file : entries_of(folder)) {
        const std::string heading =
            text(R"((?s)^/\*\n \* Written by clcheck .*\n \* {}: )", RE2::QuoteMeta(file.stem().string()));
        if (file.extension() != ".c" || !opens_with(file, heading)) continue;
        fs::remove(Path(file).replace_extension(".cl"));
        has_removed |= fs::remove(file);
    }
    if (has_removed) remove_if_empty(folder);
}

}  // namespace

void clear_markdown(const Path& folder) {
    std::vector<Path> files = entries_of(folder / "causes");
    const bool has_causes = !files.empty();
    files.push_back(folder / "summary.md");
    for (const Path& file : files) {
        if (file.extension() == ".md" && may_write_markdown(file)) fs::remove(file);
    }
    if (has_causes) remove_if_empty(folder / "causes");
}

bool may_write_markdown(const Path& file) {
    return !fs::exists(fs::symlink_status(file)) || opens_with(file, text("^{}", markdown_mark));
}

void refuse_foreign_files(const Path& folder) {
    const bool is_ours = has_own_record(folder) ||
                         opens_with(folder / "junit.xml", "<testsuites name=\"clcheck\"") ||
                         fs::exists(folder / no_verdict_file);
    for (const std::string_view name : own_files) {
        if (fs::exists(fs::symlink_status(folder / name)) &&
            !(name == "run.json" ? has_own_record(folder) : is_ours))
            throw UserError(text("{} holds a {} that clcheck did not write; choose another folder",
                                 folder.string(), name));
    }
}

bool holds_results(const Path& folder) {
    return holds_a_run(folder) || fs::exists(folder / "results.jsonl") || !columns_in(folder).empty();
}

bool would_replace(const Path& folder, const Path& path) {
    const auto holds = [&](const Path& own) { return lies_within(own, path); };
    const auto is_own_file = [&](const char* name) { return holds(folder / name); };
    return (holds(folder) && lies_within(path, folder)) || std::ranges::any_of(own_files, is_own_file) ||
           std::ranges::any_of(columns_in(folder),
                               [&](const Path& column) { return would_replace(column, path); });
}

void clear_results(const Path& folder) {
    const std::vector<Path> columns = columns_in(folder);
    for (const Path& column : columns) {
        clear_results(column);
        remove_if_empty(column);
    }
    if (!columns.empty()) remove_if_empty(folder / "devices");
    clear_reproducers(folder / "repro");
    clear_markdown(folder);
    // A run that was killed while it wrote a file has left its draft.
    const RE2 draft(text(R"(({})\.\d+\.tmp)", join({own_files.begin(), own_files.end()}, "|")));
    for (const Path& file : entries_of(folder / "")) {
        if (RE2::FullMatch(file.filename().string(), draft)) fs::remove(file);
    }
    for (const char* name : own_files) fs::remove(folder / name);
}

}  // namespace clcheck
