#include "harness/run/pack_runner.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/reproducer/simplify.hpp"

namespace clcheck {
namespace {

// Keeps the evidence of the run that failed.
void compare_runs(Result& kept, Result again) {
    const bool was_flaky = kept.outcome == Status::Flake;
    const bool is_same = again.outcome == kept.outcome && again.phase.empty() == kept.phase.empty();
    if (was_flaky || is_same || kept.outcome == Status::Missing) return;
    if (again.outcome == Status::Flake || again.outcome == Status::Missing) {
        kept = std::move(again);
        return;
    }
    const std::string change =
        text("{}, then {} in the same pack", name_of(kept.outcome), name_of(again.outcome));
    if (!is_fault(kept.outcome)) kept = std::move(again);
    kept.conclude(Status::Flake, text("{}: {}", change, kept.reason));
}

}  // namespace

bool PackRunner::is_known(const Pack& alone, const Attempt& troubled) const {
    Result result = settle(alone, catalogue_, [&](const Pack&, Company) { return troubled; }).front();
    gate_.apply(result);
    return result.status == Status::ExpectedFail && gate_.known().expects_trouble(result.id);
}

// The short deadline is safe only where the gate would accept its running out.
bool PackRunner::is_known_to_hang_in_launch(const Job& job) const {
    Attempt hung;
    hung.trouble = hang(Phase::Launch, known_hang_timeout);
    return job.expects_hang && is_known(job.pack, hung);
}

Narrowed PackRunner::run_once(const Pack& pack, bool expects_hang, Pool::Seat& seat) const {
    // Trouble that is known needs no second look, which would keep all workers waiting.
    std::optional<Attempt> known;
    return narrow(pack, catalogue_, [&](const Pack& part, Company company) {
        if (known) return *known;
        Request request{part, options_.level, options_.seed, {}, options_.dump_kernels};
        for (const uint32_t member : part.members) {
            auto symptoms = gate_.known().known_mismatches(catalogue_[{part.group, member}].id);
            if (!symptoms.empty()) request.known_mismatches[member] = std::move(symptoms);
        }
        request.expects_hang = expects_hang;
        Attempt attempt = seat.attempt(request, options_.timeout, company);
        if (attempt.trouble && pack.members.size() == 1 && is_known(pack, attempt)) known = attempt;
        return attempt;
    });
}

void PackRunner::run_again(const Pack& part, const Pack& whole, Narrowed& kept, bool expects_hang,
                           Pool::Seat& seat) const {
    Narrowed again = run_once(part, expects_hang, seat);
    for (size_t index = 0; index < again.results.size(); ++index) {
        const auto place = std::ranges::find(whole.members, part.members[index]) - whole.members.begin();
        compare_runs(kept.results.at(place), std::move(again.results[index]));
    }
    merge_mishaps(kept.mishaps, again.mishaps, part.members == whole.members);
}

void PackRunner::annotate(Result& result, CaseRef place) const {
    if (result.status == Status::Pass) return;
    const Rule& rule = catalogue_.group(place.group).rule_of(catalogue_[place]);
    result.rule = rule.statement;
    result.link = rule.link();
    const bool was_alone = result.pack.find_first_of(",-") == std::string::npos;
    result.rerun = text("{} {}{}", command_, result.id, was_alone ? "" : " --pack-with " + result.pack);
}

std::vector<Result> PackRunner::run(const Job& job, Pool::Seat& seat) const {
    const Pack& pack = job.pack;
    const bool expects_hang = is_known_to_hang_in_launch(job);
    Narrowed narrowed = run_once(pack, expects_hang, seat);
    std::vector<Result>& results = narrowed.results;
    for (unsigned run = 1; run < options_.repeat; ++run) run_again(pack, pack, narrowed, expects_hang, seat);

    // Narrowing has already run a crash, hang or build error twice.
    std::map<std::string, Pack> unexpected;
    for (size_t index = 0; index < results.size() && options_.repeat == 1; ++index) {
        Result& result = results[index];
        gate_.apply(result);
        if (passes_gate(result.status) || !result.phase.empty() || result.outcome == Status::Missing)
            continue;
        unexpected.emplace(result.pack,
                           pack_with({pack.group, pack.members[index]}, result.pack, catalogue_));
    }
    for (const auto& [name, part] : unexpected) run_again(part, pack, narrowed, expects_hang, seat);
    narrowed.leave_traces(pack, options_.repeat > 1);

    for (size_t index = 0; index < results.size(); ++index) {
        Result& result = results[index];
        gate_.apply(result);
        if (!passes_gate(result.status) && is_fault(result.outcome)) {
            simplify(
                result, {{pack.group, {pack.members[index]}}, options_.level, options_.seed}, catalogue_,
                device_,
                [&](const Request& request) { return seat.attempt(request, options_.timeout, Company::Any); },
                options_.repro_seconds);
            gate_.apply(result);
        }
        annotate(result, {pack.group, pack.members[index]});
    }
    return std::move(results);
}

std::string rerun_prefix(const std::string& executable, const RunRecord& record, const Inventory& inventory) {
    const RunOptions& options = record.options;
    const RunOptions defaults;
    std::vector<std::string> words;
    for (const auto& [name, value] : record.environment) {
        // Library paths are long, and the shell's business.
        if (!name.starts_with("LD_")) words.push_back(text("{}={}", name, shell_quote(value)));
    }
    words.push_back(shell_quote(executable));
    if (!options.icd.empty()) words.push_back("--icd " + shell_quote(options.icd));
    if (inventory.devices.size() > 1) {
        words.push_back("--device " + shell_quote(options.device.empty() ? std::to_string(inventory.chosen)
                                                                         : options.device));
    }
    for (const auto& [name, value] : {std::pair("route", options.route.route),
                                      {"std", options.route.language},
                                      {"build-options", options.route.build_options},
                                      {"offline-compiler", options.route.offline_compiler}}) {
        if (!value.empty()) words.push_back(text("--{}={}", name, shell_quote(value)));
    }
    if (options.level != defaults.level) words.push_back(text("--level {}", name_of(options.level)));
    if (options.seed != defaults.seed) words.push_back(text("--seed {}", options.seed));
    if (options.timeout != defaults.timeout) words.push_back(text("--timeout {}", options.timeout));
    return join(words, " ");
}

}  // namespace clcheck
