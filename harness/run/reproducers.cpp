#include "harness/run/reproducers.hpp"

#include <algorithm>
#include <cmath>

#include "harness/base/text.hpp"
#include "harness/outcome/earlier.hpp"
#include "harness/reports/console.hpp"
#include "harness/reproducer/c_program.hpp"
#include "harness/reproducer/reduce.hpp"
#include "harness/run/reproducer_check.hpp"

namespace clcheck {
namespace {

bool is_about_a_build(const Result& failure) {
    const auto names = [&](const char* function) {
        return failure.reason.find(function) != std::string::npos;
    };
    return failure.phase == name_of(Phase::Build) || !failure.build_log.empty() || names("clBuildProgram") ||
           names("clCompileProgram") || names("clLinkProgram");
}

// The user's variables, and then those that --icd stands for.
std::string whole_prefix(const RunRecord& record, const std::string& command_prefix) {
    std::string prefix;
    for (const auto& [name, value] : record.environment) {
        const bool is_replaced = command_prefix.find(name + "=") != std::string::npos ||
                                 (!command_prefix.empty() && name.starts_with("OCL_ICD_"));
        if (!is_replaced) prefix += text("{}={} ", name, shell_quote(value));
    }
    return prefix + command_prefix;
}

std::string c_file(const Result& failure, const RunRecord& record, const Request& request,
                   const std::vector<std::string>& blocks, const std::string& prefix) {
    // The whole program gets what each of its phases had.
    const double deadline =
        failure.outcome == Status::Timeout ? record.options.timeout : 4 * record.options.timeout;
    Result plain = failure;
    plain.note.clear();
    const std::string about =
        text("Written by clcheck {} for {}.\nCut down to {}; run_case() is at the end of this file.\n\n{}",
             record.version, describe(record.device), counted(request.pack.members.size(), "case"),
             explain(plain));
    return c_comment(about) + "\n" +
           c_program({record.device, prefix, static_cast<unsigned>(std::max(10.0, std::ceil(deadline))),
                      failure.id + ".c", is_about_a_build(failure)},
                     blocks);
}

// Empty if the failure does not show again in time.
std::string write_one(const Path& folder, Result& failure, const RunRecord& record, const std::string& prefix,
                      const CaseIndex& index, Pool::Seat& seat, const Stopwatch& watch) {
    const RunOptions& options = record.options;
    const CaseRef place = index.find(std::string_view(failure.id)).value();
    const auto run = [&](const Request& request) {
        return seat.attempt(request, options.timeout, Company::Any);
    };
    Request whole{pack_with(place, failure.pack, index.catalogue()), options.level, options.seed};
    whole.earlier = packs_named(failure.earlier, index);
    std::optional<Request> request =
        reduce(whole, place.member, failure, run, [&] { return watch.seconds() < options.repro_seconds; });
    if (!request) return {};
    const bool needs_its_input = depends_on_its_input(*request, place.member, failure, run);
    request->task =
        failure.phase == name_of(Phase::Build) ? Request::Task::WriteBuild : Request::Task::WriteTrials;
    request->subject = place.member;
    std::vector<std::string> blocks;
    // Each by itself, since writing one builds its program, and the driver may die of the next.
    for (const Pack& pack : request->earlier) {
        Request earlier{
            pack, options.level, options.seed, {{}, {}, true}, "", Request::Task::WriteTrials, UINT32_MAX};
        earlier.process = Request::Process::New;
        blocks.push_back(run(earlier).reproducer);
    }
    Request last = *request;
    last.earlier.clear();
    const Attempt written = run(last);
    blocks.push_back(written.reproducer);
    if (std::ranges::count(blocks, "") > 0) return {};
    if (needs_its_input) failure.input = written.inputs;
    const std::string stem = "repro/" + failure.id;
    make_folder(folder / "repro");
    write_file(folder / (stem + ".c"), c_file(failure, record, *request, blocks, prefix));
    if (!written.source.empty()) write_file(folder / (stem + ".cl"), written.source);
    return stem + ".c";
}

// As Result::reproducer_run has it.
std::string try_out(const Path& file, const Result& failure, const RunOptions& options,
                    const std::string& prefix, const CaseIndex& index, const Stopwatch& watch) {
    if (options.is_launched()) return text("{}it has to run where the launcher leads", reproducer_untried);
    // What is started gets the time to finish.
    constexpr double least_seconds = 15;
    const double left = options.repro_seconds - watch.seconds();
    if (left <= 0) return text("{}--repro-seconds ran out", reproducer_untried);
    const Group& group = index.catalogue().group(index.find(std::string_view(failure.id)).value().group);
    const double hanging = failure.outcome == Status::Timeout ? options.timeout : 0;
    return check_reproducer(file, prefix, group.needs_driver_cache, std::max(left, least_seconds + hanging));
}

}  // namespace

void write_reproducers(const Path& folder, RunResults& run, const CaseIndex& index, Pool& pool,
                       const std::string& command_prefix) {
    std::vector<Finding> findings = findings_in(run.results);
    std::erase_if(findings, [](const Finding& finding) {
        const Result& example = finding.example();
        return passes_gate(example.status) || !is_fault(example.outcome) || example.pack.empty() ||
               !example.reproducer.empty();
    });
    if (findings.empty() || run.record.options.repro_seconds == 0) return;
    // Each check of a hang takes a whole time-out.
    std::stable_partition(findings.begin(), findings.end(), [](const Finding& finding) {
        return finding.example().outcome != Status::Timeout;
    });
    print(text("Cutting down a reproducer for {}\n", counted(findings.size(), "cause")));

    const Stopwatch watch;
    const std::string prefix = whole_prefix(run.record, command_prefix);
    std::vector<std::string> files(findings.size());
    pool.run(
        findings.size(),
        [&](size_t each, Pool::Seat& seat) {
            files[each] = write_one(folder, run.results[&findings[each].example() - run.results.data()],
                                    run.record, prefix, index, seat, watch);
        },
        [] {});
    const bool had_time = watch.seconds() < run.record.options.repro_seconds;
    std::vector<std::string> runs(findings.size());
    pool.run(
        findings.size(),
        [&](size_t each, Pool::Seat&) {
            if (!files[each].empty())
                runs[each] = try_out(folder / files[each], findings[each].example(), run.record.options,
                                     prefix, index, watch);
        },
        [] {});
    for (size_t each = 0; each < findings.size(); ++each) {
        for (const Result* found : findings[each].results) {
            Result& result = run.results[found - run.results.data()];
            result.reproducer = files[each];
            result.reproducer_run = runs[each];
        }
    }
    if (const auto missing = std::ranges::count(runs, reproducer_misses); missing > 0)
        print_warning(text("the fault did not show when clcheck ran {}; the rerun command may still show it",
                           counted(missing, "reproducer")));
    if (const auto without = std::ranges::count(files, ""); without > 0) {
        print_warning(
            text("no reproducer for {}: {}", counted(without, "cause"),
                 had_time ? "it did not fail again, or needs too much data" : "--repro-seconds ran out"));
    }
}

}  // namespace clcheck
