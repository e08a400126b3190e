#include "harness/results/folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "harness/base/error.hpp"
#include "harness/base/json.hpp"
#include "harness/base/text.hpp"
#include "harness/outcome/serialise.hpp"

namespace clcheck {
namespace {

constexpr size_t max_log_bytes = size_t{2} << 30;

// A results folder may come from anywhere, and must not make clcheck read the machine's other files.
Path file_in(const Path& folder, const char* name) {
    Path path = folder / name;
    if (std::filesystem::exists(path) &&
        !(lies_within(folder, path) && std::filesystem::is_regular_file(path)))
        throw UserError(text("{} is no plain file inside its folder", path.string()));
    return path;
}

}  // namespace

bool lies_within(const Path& folder, const Path& path) {
    const auto resolved = [](const Path& each) {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(each));
    };
    const Path relative = resolved(path).lexically_relative(resolved(folder));
    return !relative.empty() && *relative.begin() != "..";
}

void refuse_without_verdict(const Path& folder) {
    const Path path = file_in(folder, no_verdict_file);
    if (std::filesystem::exists(path))
        throw UserError(
            text("{} holds no verdict: {}", folder.string(), shortened(trim(read_file(path)), 2000)));
}

bool holds_a_run(const Path& folder) { return std::filesystem::exists(folder / "run.json"); }

RunRecord read_record(const Path& folder) {
    if (!holds_a_run(folder))
        throw UserError(text("{} is no results folder: it has no run.json", folder.string()));
    const Path path = file_in(folder, "run.json");
    const std::string content = read_file(path);
    try {
        return record_from_json_text(content);
    } catch (const std::exception& error) {
        throw UserError(text("{}: {}", path.string(), shortened(error.what(), 400)));
    }
}

std::vector<std::string> read_case_ids(const Path& folder) {
    std::vector<std::string> ids;
    const Path path = file_in(folder, "cases.txt");
    if (!std::filesystem::exists(path)) return ids;
    for (ListLine& line : read_list(path)) {
        // It goes into CSV files as it is.
        const auto is_plain = [](unsigned char letter) {
            return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
        };
        if (!std::ranges::all_of(line.text, is_plain))
            throw UserError(text("{}:{}: that is no case id", path.string(), line.number));
        ids.push_back(std::move(line.text));
    }
    return ids;
}

RunResults read_results(const Path& folder) {
    RunResults run{read_record(folder), {}};
    const Path path = file_in(folder, "results.jsonl");
    if (!std::filesystem::exists(path)) return run;
    if (std::filesystem::file_size(path) > max_log_bytes) {
        throw UserError(text("{} is larger than the limit of {} GiB", path.string(), max_log_bytes >> 30));
    }
    std::ifstream file(path);
    if (!file) throw_file_error("read", path);
    std::string torn;
    size_t number = 0;
    for (std::string line; std::getline(file, line);) {
        ++number;
        if (trim(line).empty()) continue;
        if (!torn.empty()) throw UserError(torn);
        try {
            run.results.push_back(parse_json(line).get<Result>());
        } catch (const Json::parse_error&) {
            torn = text("{}:{}: not JSON", path.string(), number);
        } catch (const std::exception& error) {
            throw UserError(text("{}:{}: {}", path.string(), number, shortened(error.what(), 400)));
        }
    }
    sort_by_id(run.results);
    const auto same_id = [](const Result& left, const Result& right) { return left.id == right.id; };
    run.results.erase(run.results.begin(),
                      std::unique(run.results.rbegin(), run.results.rend(), same_id).base());
    return run;
}

// run.json comes last: a folder that has it has the rest.
void write_record(const Path& folder, RunRecord record, const std::vector<std::string>& case_ids) {
    record.selected = case_ids.size();
    write_file(folder / "cases.txt", join(case_ids, "\n") + "\n");
    write_file(folder / "run.json", to_json_text(record));
}

std::string json_lines(std::span<const Result> results) {
    std::string lines;
    for (const Result& result : results) lines.append(to_text(result)) += '\n';
    return lines;
}

void write_results(const Path& folder, std::span<const Result> results) {
    write_file(folder / "results.jsonl", json_lines(results));
}

// A result is large, so the order is found first and each is then moved once.
void sort_by_id(std::vector<Result>& results) {
    if (std::ranges::is_sorted(results, {}, &Result::id)) return;
    std::vector<std::pair<std::string_view, size_t>> order;
    order.reserve(results.size());
    for (const Result& result : results) order.emplace_back(result.id, order.size());
    std::ranges::sort(order);
    std::vector<Result> sorted;
    sorted.reserve(results.size());
    for (const auto& [id, index] : order) sorted.push_back(std::move(results[index]));
    results = std::move(sorted);
}

DurableLog::DurableLog(Path path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    if (!file_.is_open()) throw_file_error("write", path_);
    opening_size_ = lseek(file_.number(), 0, SEEK_END);
    for (char last = 0;
         opening_size_ > 0 && pread(file_.number(), &last, 1, opening_size_ - 1) == 1 && last != '\n';) {
        --opening_size_;
    }
    roll_back();
}

void DurableLog::append(std::string_view lines) const {
    {
        const std::lock_guard lock(mutex_);
        const off_t size = lseek(file_.number(), 0, SEEK_END);
        if (!file_.write(lines)) {
            // Space may come free, and a later line must not follow a torn one.
            const int cause = errno;
            std::ignore = ftruncate(file_.number(), size);
            errno = cause;
            throw_file_error("write", path_);
        }
    }
    if (fdatasync(file_.number()) != 0 && errno != EINVAL) throw_file_error("write", path_);
}

void DurableLog::roll_back() const { std::ignore = ftruncate(file_.number(), opening_size_); }

}  // namespace clcheck
