#include "harness/results/folder.hpp"

#include <fcntl.h>

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/json.hpp"
#include "harness/base/text.hpp"
#include "harness/worker/serialise.hpp"

namespace clcheck {
namespace {

constexpr std::array own_files = {"run.json", "results.jsonl", "results.csv"};

}  // namespace

void check_output_folder(const Path& folder, bool may_hold_results) {
    make_folder(folder);
    const TemporaryFolder proof_of_access(folder);
    for (const char* name : own_files) {
        if (!may_hold_results && std::filesystem::exists(folder / name)) {
            throw UserError(text("{} already holds results ({}); choose another folder, or pass --overwrite",
                                 folder.string(), name));
        }
    }
}

ResultLog::ResultLog(const Path& folder, const RunRecord& record) : path_(folder / "results.jsonl") {
    for (const char* name : own_files) std::filesystem::remove_all(folder / name);
    write_file(folder / "run.json", to_json_text(record));
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (!file_.is_open()) throw_file_error("write", path_);
}

void ResultLog::append(std::span<const Result> results) {
    std::string lines;
    for (const Result& result : results) lines += to_text(result) + "\n";
    if (!file_.write(lines)) throw_file_error("write", path_);
}

void write_results_csv(const Path& folder, std::vector<Result>& results) {
    std::ranges::sort(results, {}, &Result::id);
    std::string lines;
    for (const Result& result : results)
        lines += text("{},{},{:.6f}\n", result.id, name_of(result.status), result.seconds);
    write_file(folder / "results.csv", lines);
}

}  // namespace clcheck
